# A panel as battles: who met whom, and the first one's share of each win.
#
# systems        their names, sorted
# schedule       as in stat-bradley-terry.R
# items, unit    each battle's item in the panel, and its group
# votes          a row for each verdict: its `battle`, `voter` and `share`
# gold, weight   each battle's label as a share, and its weight; NA without one
# gap            why the labels can't be used, or NULL
# solved         for labels drawn by gold: the `panel`, and each one's `battle`

# What a system is called in a column's name, and its output in a verdict.
side_nouns <- "model|system|candidate|player|assistant|response|answer|output"
side_marks <- list(c("a", "b"), c("1", "2"), c("left", "right"))
tie_pattern <- "^(tie.*|draw|equal|same|both(bad|good)?|neither|a=b|b=a|c)$"

# The two item columns that name the systems of battles, or NULL.
battle_columns <- function(panel) {
  header <- as.character(names(panel$item_data))
  key <- name_key(header)
  for (noun in c("model", "system", "modelname", "candidate", "player")) {
    for (sides in side_marks) {
      for (names in list(paste0(noun, sides), paste0(sides, noun))) {
        if (all(names %in% key)) {
          return(header[match(names, key)])
        }
      }
    }
  }
}

check_between <- function(panel, between, call) {
  between <- between %||% battle_columns(panel)
  if (is.null(between)) {
    stop_voteworth(
      c(
        "Found no item columns such as {.field model_a} and {.field model_b}.",
        i = "Name the columns of the two systems with {.arg between}."
      ),
      "no_battles",
      call = call
    )
  }
  if (!is_complete_text(between) || length(unique(between)) != 2) {
    stop_argument(between, "the names of two columns", "between", call)
  }
  unique(between)
}

# The `systems`, and each item's `a` and `b` among them. Both are NA for an item
# that doesn't set two systems against each other.
battle_sides <- function(panel, between, call = caller_env()) {
  columns <- item_columns(panel, between, "between", call)
  index <- index_values(unlist(lapply(columns, as_label), use.names = FALSE))
  names <- clean_label(slice_labels(index$values))
  systems <- sort(unique(names), method = "radix")
  side <- matrix(match(names, systems)[index$at], ncol = 2)
  side[!(side[, 1] != side[, 2]) %in% TRUE, ] <- NA
  used <- tabulate(side, length(systems)) > 0
  if (sum(used) > max_graded_slices) {
    stop_voteworth(
      "{.arg between} names {format_count(sum(used))} systems, and the limit is
      {format_count(max_graded_slices)}.",
      "too_large",
      call = call
    )
  }
  number <- cumsum(used)
  list(systems = systems[used], a = number[side[, 1]], b = number[side[, 2]])
}

# For each of the sides' battles, the first system of the set that chains of
# battles join it to.
battle_sets <- function(sides, n_systems) {
  met <- pair_sums(c(sides[c("a", "b")], n_systems = n_systems), sides$a)
  linked_sets(met + t(met) > 0)[sides$a]
}

# The same number for both orders of a pair.
pair_numbers <- function(a, b) pmin(a, b) + max(a, b) * (pmax(a, b) - 1L)

# Every item of the panel must have two systems.
new_battles <- function(panel, between, value, adjust, call = caller_env()) {
  sides <- battle_sides(panel, between, call)
  share_of <- verdict_shares(panel, value, sides, between, call)
  unit <- item_units(panel, seq_along(panel$items))
  first <- first_orders(panel, sides, unit)
  items <- which(first == seq_along(first))
  battle <- match(first, items)
  turned <- sides$a != sides$a[first]
  as_listed <- function(answer, item) abs(turned[item] - share_of(answer, item))
  labelled <- labelled_items(panel)
  by_battle <- function(x) {
    key <- battle[labelled]
    share(sum_by(x, key, length(items)), tabulate(key, length(items)))
  }
  votes <- list_votes(panel)
  design <- battle_design(panel, between, sides, first)
  list(
    systems = sides$systems, items = items, unit = unit[items],
    schedule = list(
      a = sides$a[items], b = sides$b[items], n_systems = length(sides$systems),
      z = adjusted_columns(panel, adjust, call)[items, , drop = FALSE]
    ),
    votes = list(
      battle = battle[votes$item], voter = votes$voter,
      share = as_listed(votes$answer, votes$item)
    ),
    gold = by_battle(as_listed(panel$gold[labelled], labelled)),
    weight = by_battle(design$weight), gap = design$gap,
    solved = if (design$panel$design$labelled == "by_gold") {
      list(panel = design$panel, battle = battle[labelled])
    }
  )
}

# For each item, the first item that holds its battle. Two systems may also meet
# in a group more than once, by chance in either order. So items are two orders
# of one battle only if nearly all such meetings come in both orders equally.
first_orders <- function(panel, sides, unit) {
  first <- seq_along(unit)
  if (max(unit) == length(unit)) {
    return(first)
  }
  columns <- panel$item_data
  parts <- name_key(names(columns)) %in%
    c("turn", "criterion", "aspect", "dimension")
  meeting <- vctrs::vec_group_id(vctrs::data_frame(
    unit = unit, pair = pair_numbers(sides$a, sides$b), parts = columns[parts]
  ))
  size <- tabulate(meeting)
  rising <- sides$a < sides$b
  even <- 2 * tabulate(meeting[rising], length(size)) == size
  if (sum(even) <= 0.9 * sum(size > 1)) {
    return(first)
  }
  battle <- pair_ids(as.vector(meeting), occurrence(meeting, rising))
  match(battle, battle)
}

# The labels' `weight`s and `gap`, and the `panel` that gives them. Where pairs
# of systems lack labels, the model carries over from those that have some.
battle_design <- function(panel, between, sides, first) {
  labelled <- labelled_items(panel)
  weight <- rep(1, length(labelled))
  if (has_gold(panel) && is_partly_labelled(panel)) {
    pair <- pair_ids(pair_numbers(sides$a, sides$b), 0L)
    panel <- without_side_strata(panel, between, pair)
    weight <- restratify(weight, pair_ids(tabulate(first)[first], 0L), panel)
    weight <- restratify(weight, pair, panel)
  }
  if (is_weighted(panel)) weight <- label_weights(panel, labelled)
  list(weight = weight, gap = label_gap(panel), panel = panel)
}

# With fewer battles to a pair, their votes can't show that labels were chosen.
min_tested_battles <- 10

# Strata that were found in one side's column would make the side matter. And
# labels that are uneven over the systems differ in their votes for that alone,
# so they count as chosen only if they do within each `pair` too.
without_side_strata <- function(panel, between, pair) {
  design <- panel$design
  is_side <- name_key(design$strata) %in% name_key(between)
  if (!any(is_side) || !is.null(design$told$strata)) {
    return(panel)
  }
  if (design$labelled == "unknown") {
    is_testable <- mean(tabulate(pair)[pair]) >= min_tested_battles
    if (!is_testable || !is.null(chosen_by(panel, pair, list()))) {
      return(panel)
    }
    design$labelled <- "at_random"
  }
  suppressMessages(
    settle_design(panel, design$strata[!is_side], design$labelled)
  )
}

# Weights by which each `cell`'s labelled battles stand for its battles, if all
# cells have labels and they are clearly uneven. Otherwise those given.
restratify <- function(weight, cell, panel) {
  labelled <- !is.na(panel$gold)
  size <- tabulate(cell)
  n <- tabulate(cell[labelled], length(size))
  if (length(size) == 1 || any(n < pmin(size, min_slice_labels))) {
    return(weight)
  }
  test <- test_labels(cell, rep(1L, length(cell)), labelled, group_codes(panel))
  if (!isTRUE(test[["p"]] < strata_test_level[["otherwise"]])) {
    return(weight)
  }
  (size / n)[cell[labelled]]
}

# A matrix of the columns that `adjust` names, each with a mean square of 1.
adjusted_columns <- function(panel, adjust, call) {
  if (length(adjust) == 0) {
    return(matrix(0, length(panel$items), 0))
  }
  columns <- item_columns(panel, adjust, "adjust", call)
  z <- do.call(cbind, lapply(columns, read_numbers, call))
  faulty <- colSums(!is.finite(z))
  if (any(faulty > 0)) {
    stop_voteworth(
      c(
        "{.arg adjust} needs a number for every battle, and
        {first_few(names(columns)[faulty > 0], 1)} lacks one for
        {count_of(faulty[faulty > 0][1], 'item')}.",
        i = "Fill them in, or leave those items out."
      ),
      "adjust",
      call = call
    )
  }
  size <- sqrt(colMeans(z^2))
  sweep(z, 2, size, "/")[, size > 0, drop = FALSE]
}

# A function that gives the first system's share of the win, for the codes of
# answers on these items.
verdict_shares <- function(panel, value, sides, between, call) {
  UseMethod("verdict_shares", answer_kind(panel))
}

verdict_shares.score <- function(panel, value, sides, between, call) {
  class_values(panel, value, call)
  if (any(panel$answers < 0 | panel$answers > 1)) {
    stop_voteworth(
      c(
        "Scores of battles must be the first system's share of the win, from 0
        to 1, and these run from {min(panel$answers)} to {max(panel$answers)}.",
        i = "Rescale them, or read them as classes and give {.arg value}."
      ),
      "class_values",
      call = call
    )
  }
  function(answer, item) panel$answers[answer]
}

verdict_shares.default <- function(panel, value, sides, between, call) {
  if (!is.null(value)) {
    shares <- class_values(panel, value, call)
    if (any(shares < 0 | shares > 1)) {
      stop_argument(value, "shares of the win, from 0 to 1", "value", call)
    }
    return(function(answer, item) shares[answer])
  }
  classes <- as_label(panel$answers)
  shares <- usual_shares(classes, between)
  if (!anyNA(shares)) {
    return(function(answer, item) shares[answer])
  }
  # Otherwise the verdicts may name the winner.
  winner <- match_label(classes, sides$systems, fold = TRUE)
  function(answer, item) {
    own <- winner[answer]
    won <- own == sides$a[item]
    known <- ifelse(
      is.na(own), shares[answer] %in% 0.5, won | own == sides$b[item]
    )
    if (!all(known)) {
      unknown <- unique(answer[!known])
      stop_verdicts(classes[unknown[order(!is.na(shares[unknown]))]], call)
    }
    ifelse(is.na(own), 0.5, won)
  }
}

knows_verdicts <- function(panel, sides, between) {
  votes <- list_votes(panel)
  labelled <- labelled_items(panel)
  item <- c(votes$item, labelled)
  answer <- c(votes$answer, panel$gold[labelled])
  is_battle <- !is.na(sides$a[item])
  tryCatch(
    {
      share_of <- verdict_shares(panel, NULL, sides, between, NULL)
      share_of(answer[is_battle], item[is_battle])
      TRUE
    },
    voteworth_error_class_values = function(cnd) FALSE
  )
}

# NA for a class that is no usual verdict. Bare numbers could mean either side,
# unless they end the columns' names.
usual_shares <- function(classes, between) {
  key <- name_key(fold_label(classes))
  columns <- name_key(between)
  word <- gsub(sprintf("^(winner)?(%s)?|(isbetter|wins)$", side_nouns), "", key)
  word[is_number_text(key) & !all(endsWith(columns, c("1", "2")))] <- ""
  # `between` may name the side that the verdicts call b first.
  suffix <- sub(sprintf("^(%1$s)(name)?|(%1$s)$", side_nouns), "", columns)
  is_turned <- any(vapply(side_marks, identical, NA, rev(suffix)))
  shares <- rep(NA_real_, length(key))
  shares[grepl(tie_pattern, key)] <- 0.5
  shares[word %in% c("a", "1", "left", "first", "a>b", "a>>b")] <- !is_turned
  shares[word %in% c("b", "2", "right", "second", "b>a", "b>>a")] <- is_turned
  shares[key %in% c(columns[1], "win")] <- 1
  shares[key %in% c(columns[2], "loss", "lose")] <- 0
  shares
}

stop_verdicts <- function(classes, call) {
  stop_voteworth(
    c(
      "Can't tell who won from {first_few(classes)}.",
      i = "Give the first system's share of the win for each class, as in
      {.code value = c(a = 1, tie = 0.5, b = 0)}."
    ),
    "class_values",
    call = call
  )
}
