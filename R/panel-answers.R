# Turns the distinct values of the answers and the gold into codes.

# `values` and `gold` are distinct values as given. `count_values()` says how
# often each of `values` occurs. Gives the panel's `answers`, whether it is
# `open`, and the `codes` of the values and of the gold.
encode_answers <- function(values, gold, rules, count_values, call) {
  labels <- clean_label(values, call)
  gold <- cast_like(gold, values)
  gold_labels <- clean_label(gold, call)
  classes <- clean_label(cast_like(rules$classes, values), call)
  abstain <- c(
    clean_label(rules$abstain, call),
    clean_label(cast_like(rules$abstain, values), call)
  )
  open <- rules$open %||% guess_open(labels, classes, abstain)
  labels[!is.na(match_label(labels, abstain, fold = !open))] <- NA
  gold_labels[!is.na(match_label(gold_labels, abstain, fold = !open))] <- NA

  known <- if (length(classes) > 0) {
    check_classes(classes, c(labels, gold_labels), call)
    unique(classes)
  } else if (open) {
    setdiff(c(labels, gold_labels), NA)
  } else {
    choose_spellings(labels, gold_labels, count_values)
  }
  if (!open) check_limits(classes = length(known), call = call)
  answers <- restore_type(known, labels, values, classes)
  known <- known[answers$order]
  codes <- match_label(labels, known, fold = !open)
  gold_codes <- match_label(gold_labels, known, fold = !open)
  if (!open) {
    report_merges(
      c(as_label(values), as_label(gold)), known[c(codes, gold_codes)]
    )
  }
  check_overlap(known, codes, gold_codes)
  list(answers = answers$values, open = open, codes = codes, gold = gold_codes)
}

check_classes <- function(classes, labels, call) {
  strays <- unique(labels[is.na(match_label(labels, classes, fold = TRUE))])
  strays <- strays[!is.na(strays)]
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

# Each class goes by its commonest spelling among the votes.
choose_spellings <- function(labels, gold_labels, count_values) {
  spellings <- setdiff(c(labels, gold_labels), NA)
  if (!anyDuplicated(fold_label(spellings))) {
    return(spellings)
  }
  uses <- tapply(count_values(), factor(labels, spellings), sum, default = 0)
  spellings <- spellings[order(-uses, spellings, method = "radix")]
  spellings[!duplicated(fold_label(spellings))]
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

report_merges <- function(spellings, read_as) {
  changed <- which(spellings != read_as)
  changed <- changed[!duplicated(spellings[changed])]
  if (length(changed) == 0) {
    return(invisible())
  }
  shown <- utils::head(changed, 5)
  merges <- paste(
    encodeString(shorten(spellings[shown]), quote = "\""), "as",
    encodeString(shorten(read_as[shown]), quote = "\"")
  )
  inform_voteworth(
    c(
      "Merged spellings of one class, reading
      {join_few(merges, length(changed))}.",
      i = "If they differ in meaning, use {.code open = TRUE}."
    ),
    "merged",
    merges = merges
  )
}

check_overlap <- function(known, codes, gold_codes) {
  given <- sort(unique(codes))
  gold <- sort(unique(gold_codes))
  if (length(gold) > 0 && length(given) > 0 && !any(gold %in% given)) {
    warn_voteworth(
      c(
        "The gold shares no value with the answers, so every vote is wrong.",
        i = "Answers: {first_few(known[given])}.",
        i = "Gold: {first_few(known[gold])}.",
        i = "Write both in the same way."
      ),
      "gold_mismatch"
    )
  }
}
