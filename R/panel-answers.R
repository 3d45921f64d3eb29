# Turns the distinct values of the answers and the gold into codes.

# `values` and `gold` are distinct values as given, and `uses` says how often
# (see panel-uses.R). Gives the panel's `answers`, whether it is `open`, the
# `codes` of the values and of the gold, and the values that `abstain`. This is
# where answers are judged, unless they are a batch of new votes.
encode_answers <- function(values, gold, rules, uses, call) {
  gold <- cast_like(gold, values)
  classes <- clean_label(cast_like(rules$classes, values), call)
  read <- read_labels(values, gold, classes, rules, uses, call)
  labels <- read$labels
  open <- read$open
  judged <- !rules$allow_silent && length(classes) == 0
  if (judged && is.null(rules$open) && !isTRUE(rules$scale_given)) {
    check_not_scores(labels, uses, call)
  }
  known <- if (length(classes) > 0) {
    check_classes(classes, c(labels, read$gold), call)
    unique(classes)
  } else if (open) {
    setdiff(c(labels, read$gold), NA)
  } else {
    choose_spellings(labels, read$gold, uses, call)
  }
  if (!open) check_limits(classes = length(known), call = call)
  answers <- restore_type(known, labels, values, classes)
  known <- known[answers$order]
  encoded <- list(
    answers = answers$values, open = open, abstain = read$abstain,
    codes = match_label(labels, known, fold = !open),
    gold = match_label(read$gold, known, fold = !open)
  )
  if (judged) check_answers(known, encoded, rules, uses, call)
  if (!open) {
    report_merges(
      c(as_label(values), as_label(gold)), known[c(encoded$codes, encoded$gold)]
    )
  }
  encoded
}

# The `labels` of the values and of the `gold`, with NA for those that abstain,
# whether they make an `open` panel, and what is to `abstain` in later votes.
read_labels <- function(values, gold, classes, rules, uses, call) {
  abstain <- c(
    clean_label(rules$abstain, call),
    clean_label(cast_like(rules$abstain, values), call)
  )
  abstain <- abstain[!is.na(abstain)]
  given <- lapply(list(labels = values, gold = gold), clean_label, call)
  without_listed <- function(open) {
    read <- lapply(given, function(x) {
      replace(x, !is.na(match_label(x, abstain, fold = !open)), NA)
    })
    c(read, list(open = open, abstain = if (length(abstain) > 0) rules$abstain))
  }
  if (!seeks_failures(rules)) {
    open <- rules$open %||% guess_open(given$labels, classes, abstain)
    return(without_listed(open))
  }
  read <- without_listed(isTRUE(rules$open))
  failed <- find_failures(read$labels, read$gold, classes, rules, uses, call)
  if (failed$open) read <- without_listed(TRUE)
  report_failures(read$labels, failed$votes, read$gold[failed$gold], uses)
  # A closed fit knows its classes. An open one must be told, but not of whole
  # messages, which may quote an item.
  markers <- read$labels[failed$votes]
  markers <- markers[failed$open & grepl("^\\S+$", markers)]
  if (length(markers) > 0) read$abstain <- c(as_label(read$abstain), markers)
  read$labels[failed$votes] <- NA
  read$gold[failed$gold] <- NA
  read
}

# Past this many classes, as with product codes, spellings tell nothing.
max_spelled_classes <- 100

check_answers <- function(known, encoded, rules, uses, call) {
  voted <- tabulate(encoded$codes, length(known)) > 0
  # Two classes that both have votes are what they seem.
  if (!any(voted) || (length(known) <= 2 && all(voted))) {
    return(invisible())
  }
  gold <- count_codes(encoded$gold, uses$gold(), length(known))
  if (encoded$open || length(known) > max_spelled_classes) {
    if (all(sum(gold) >= min_unmatched_gold, gold[voted] == 0)) {
      stop_gold_mismatch(known[voted], known[!voted], call)
    }
    if (is.null(rules$open)) check_habits(known, encoded, gold, uses, call)
    check_open_gold(known, encoded, gold, rules, uses, call)
    return(invisible())
  }
  counts <- count_by_voter(uses, encoded$codes, length(known))
  if (seeks_failures(rules)) {
    check_rating_codes(known, voted, max(rowSums(counts)), call)
  }
  check_spellings(known, counts, gold, voted, uses$voters, call)
  if (seeks_failures(rules)) {
    check_stray_gold(known, gold, voted, call)
    check_stray_votes(known, counts, gold, uses$voters, call)
  }
}

check_classes <- function(classes, labels, call) {
  # Where classes differ only in case, a third spelling could be either.
  classes <- unique(classes)
  single <- classes[!vctrs::vec_duplicate_detect(fold_label(classes))]
  strays <- setdiff(labels, c(classes, NA))
  strays <- strays[is.na(match_label(strays, single, fold = TRUE))]
  if (length(strays) > 0) {
    stop_voteworth(
      c(
        "Some answers or gold are not in {.arg classes}: {first_few(strays)}.",
        i = "Add them to {.arg classes}, or to {.arg abstain} if they mean no
        vote."
      ),
      "classes",
      call = call
    )
  }
}

# The labels as sorted `values` of the type that the answers came in, and the
# `order` that sorts them.
restore_type <- function(known, labels, values, classes) {
  given <- match(known, labels)
  typed <- if (is.factor(values)) {
    levels <- clean_label(levels(values))
    unused <- is.na(match_label(levels, known, fold = TRUE))
    levels <- c(levels[unused | levels %in% known], classes, sort_text(known))
    factor(known, setdiff(levels, NA), ordered = is.ordered(values))
  } else if (is.character(values)) {
    known
  } else if (!anyNA(given)) {
    values[given]
  } else {
    cast_like(known, values)
  }
  order <- order_values(typed)
  list(values = unname(typed[order]), order = order)
}
