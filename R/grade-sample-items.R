#' Which items should I label, and how many?
#'
#' Draws unlabelled items at random, for people to label. Write them to a file,
#' add a column `gold`, and read it back with the `gold` argument of
#' [read_votes()]. Call [set.seed()] to repeat a draw.
#'
#' Strata that lack labels are served first, as figures from gold are `NA` while
#' one has none. The rest goes to the slices that have fewest labels, each of
#' which gets a simple random sample of its unlabelled items. Where slices share
#' groups they get the same ones, beginning with those that the best labelled
#' slice has. That narrows the intervals of [estimate_difference()]. The rows
#' come in the order of need, so you can stop labelling at any row.
#'
#' On battles, each label goes to the system that has fewest, and is a random
#' one of its battles. A battle that came in both orders is drawn once.
#'
#' `width` plans from the labels that the panel has, so label about 100 items
#' first. Without any, a closed panel gets the plan for the worst case, of
#' useless voters and an even split. The first labels say little of a rare
#' class, so for a rate near 0 or 1 label part of the draw and ask again. An
#' interval also covers the luck of which items the panel holds, so there is a
#' width that even labelling every item doesn't reach. Asking for less gives a
#' warning.
#'
#' @inheritParams estimate_mean
#' @param panel A panel from [vote_panel()], or anything that it accepts.
#' @param n A whole number of items to draw in all. A slice that runs out leaves
#'   its share to the others.
#' @param width In place of `n`, a positive number: draws as many items of each
#'   slice as should narrow its `"corrected"` interval to this distance from
#'   `lower` to `upper`. For 5 points either way of a rate, it is 0.1.
#' @param value For `width`, as in [estimate_mean()]. For classes that have
#'   no default, it plans for the rate of every class.
#' @param within A character vector of item columns, such as a rubric's
#'   criterion. Each of their values has its own slices, and its own plan.
#' @param between For battles, in place of `by`: the two item columns of the
#'   systems, as in [estimate_strength()]. They are found by their names unless
#'   `by` is given. `width` is then in log-odds.
#'
#' @return A tibble with a row for each item drawn: `item`, and the panel's item
#'   columns. Text that a spreadsheet would run as a formula gets an apostrophe
#'   in front, which [read_votes()] takes off again.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(5000, accuracy = rep(0.8, 3), n_gold = 100)
#' sample_items(panel, n = 5)
#' nrow(sample_items(panel, width = 0.06))
sample_items <- function(panel, n = NULL, width = NULL, by = NULL, value = NULL,
                         level = 0.95, method = "auto", within = NULL,
                         between = NULL) {
  if (is.null(n) == is.null(width)) {
    stop_voteworth("Give one of {.arg n} and {.arg width}.", "argument")
  }
  if (!is.null(n)) check_number(n, min = 0, whole = TRUE)
  if (!is.null(width)) check_positive(width)
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  call <- current_env()
  panel <- as_graded_panel(panel, by, within)
  if (is.null(by) && length(panel$by) == 0) {
    between <- between %||% battle_columns(panel)
  }
  drawn <- if (is.null(between)) {
    draw_slices(panel, within, n, width, value, level, method, call)
  } else {
    between <- check_between(panel, between, call)
    draw_battles(panel, between, within, n, width, value, level, call)
  }
  if (!is.null(n)) drawn <- first_drawn(drawn, n)
  columns <- panel$item_data[names(panel$item_data) != "item"]
  guard_table(tibble::as_tibble(vctrs::vec_slice(
    vctrs::data_frame(item = panel$items, columns), drawn
  )))
}

# The items in the order of need.
draw_slices <- function(panel, within, n, width, value, level, method, call) {
  questions <- panel_questions(panel, within, call = call)
  slice <- panel_slices(panel, c(within, panel$by), call)$slice
  queue <- draw_order(panel, slice)
  lacking <- lacking_items(panel, queue, slice)
  queue <- setdiff(queue, lacking)
  has <- tabulate(slice[c(labelled_items(panel), lacking)], max(slice))
  # How many labels an item's slice has once the item has one.
  turn <- has[slice[queue]] + occurrence(slice[queue])
  if (is.null(n)) {
    wanted <- unlist(lapply(questions$panels, function(panel) {
      slices <- panel_slices(panel, NULL)
      labels_for_width(panel, slices, width, value, level, method, call)
    }))
    turn[turn > wanted[slice[queue]]] <- NA
  }
  fair_order <- sample.int(max(slice))[slice[queue]]
  c(lacking, queue[order(turn, fair_order, na.last = NA)])
}

# The same for battles. Each label goes to the system that has fewest in its
# question, and is a random one of that system's battles.
draw_battles <- function(panel, between, within, n, width, value, level, call) {
  sides <- battle_sides(panel, between, call)
  at <- which(!is.na(sides$a))
  question <- panel_slices(panel, within %||% character(), call)$slice[at]
  panel <- only_battles(panel, between, call)
  sides <- lapply(sides[c("a", "b")], `[`, at)
  unit <- pair_ids(item_units(panel, seq_along(at)), question)
  first <- first_orders(panel, sides, unit)
  keys <- vctrs::data_frame(question = rep(question, 2), system = unlist(sides))
  key <- vctrs::vec_sort(vctrs::vec_unique(keys))
  system <- matrix(vctrs::vec_match(keys, key), ncol = 2)
  done <- unique(first[labelled_items(panel)])
  has <- tabulate(system[done, ], nrow(key))
  wanted <- if (is.null(n)) {
    battles_for_width(panel, between, within, width, value, level, call)
  }
  queue <- sample.int(length(at))
  queue <- queue[!duplicated(first[queue]) & !first[queue] %in% done]
  lacking <- if (!is.null(battle_design(panel, between, sides, first)$gap)) {
    lacking_items(panel, queue, question)
  }
  queue <- setdiff(queue, lacking)
  has <- has + tabulate(system[lacking, ], nrow(key))
  spread <- spread_labels(
    system[queue, , drop = FALSE], has, wanted %||% Inf, n %||% Inf
  )
  at[c(lacking, queue[spread])]
}

check_positive <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_number(x, arg = arg, call = call)
  if (x <= 0) stop_argument(x, "a positive number", arg, call)
}

first_drawn <- function(drawn, n) {
  if (n > length(drawn)) {
    warn_voteworth(
      "Drew all that {?is/are} left: {length(drawn)} unlabelled item{?s}.",
      "few_items"
    )
  }
  utils::head(drawn, n)
}

# The unlabelled items, in an order that is random within each slice. The first
# items of a group in all slices form a set, the second another, and so on. A
# set shares one random place, and no two items of a slice share a set.
draw_order <- function(panel, slice) {
  items <- sample.int(length(slice))
  unit <- item_units(panel, items)
  set <- pair_ids(unit, occurrence(pair_ids(unit, slice[items])))
  labelled <- items %in% labelled_items(panel)
  later <- !labelled_elsewhere(panel, items, labelled, slice[items], set)
  first <- order(later, sample.int(max(set))[set])
  items[first][!labelled[first]]
}

# Whether the set of each of `items` has a label in the best labelled slice.
# Those are a random sample of another slice only if they are one of their own,
# and it has all the other's sets.
labelled_elsewhere <- function(panel, items, labelled, slice, set) {
  best <- slice == which.max(tabulate(slice[labelled], max(slice)))
  is_random <- identical(panel$design$labelled, "at_random") &&
    length(unique(item_strata(panel)[items[best]])) == 1
  has_more <- slice[!set %in% set[best]]
  is_random & !slice %in% has_more & set %in% set[best & labelled]
}

# The first items of the `queue` that each stratum lacks, the emptiest first.
lacking_items <- function(panel, queue, slice) {
  if (!is_weighted(panel)) {
    return(integer())
  }
  lacking <- labels_to_add(panel)
  stratum <- item_strata(panel)
  # Across slices the queue would give a stratum the items of one group.
  n_slices <- tabulate(stratum[!duplicated(pair_ids(stratum, slice))])
  across <- which(n_slices[stratum[queue]] > 1)
  queue[across] <- queue[across][sample.int(length(across))]
  at <- match(stratum[queue], lacking$stratum)
  turn <- occurrence(at)
  chosen <- which(turn <= lacking$n_more[at])
  queue[chosen[order((lacking$n_labels[at] + turn)[chosen])]]
}
