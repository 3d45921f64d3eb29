#' Which items should I label, and how many?
#'
#' Draws unlabelled items at random, for people to label. Write them to a file,
#' add a column `gold`, and read it back with the `gold` argument of
#' [read_votes()]. Call [set.seed()] to repeat a draw.
#'
#' Each slice gets a simple random sample of its unlabelled items. Where slices
#' share groups, they get the same groups as far as possible, which narrows the
#' intervals of [estimate_difference()]. The rows come in turns of one for each
#' slice, in random order, so the first rows are a random sample too.
#'
#' `width` plans from the labels that the panel has, so label about 100 items
#' first. Without any, a closed panel gets the plan for the worst case, of
#' useless voters and an even split. An interval also covers the luck of which
#' items the panel holds, so there is a width that even labelling every item
#' doesn't reach. Asking for less gives a warning.
#'
#' In the simulations of `bench/grading.R`, over 90% of the widths reached were
#' within 20% of the one asked for. For a rate near 0 or 1 only half were: the
#' first labels say little about a rare class, so the plan errs towards more
#' labels, and the intervals came out 15% narrower on average. There, label part
#' of the draw and ask again.
#'
#' @inheritParams estimate_mean
#' @param panel A panel from [vote_panel()], or anything that it accepts.
#' @param n A whole number of items to draw in all, spread evenly over the
#'   slices. A slice that runs out leaves its share to the others.
#' @param width In place of `n`, a positive number: draws as many items of each
#'   slice as should narrow its `"corrected"` interval to this distance from
#'   `lower` to `upper`. For 5 points either way of a rate, it is 0.1.
#' @param value For `width`, as in [estimate_mean()]. For classes that are not
#'   numbers, the default plans for the rate of every class.
#'
#' @return A tibble with a row for each item drawn: `item`, and the panel's item
#'   columns.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(5000, accuracy = rep(0.8, 3), n_gold = 100)
#' sample_items(panel, n = 5)
#' nrow(sample_items(panel, width = 0.06))
sample_items <- function(panel, n = NULL, width = NULL, by = NULL, value = NULL,
                         level = 0.95, method = "auto") {
  if (is.null(n) == is.null(width)) {
    stop_voteworth("Give one of {.arg n} and {.arg width}.", "argument")
  }
  if (!is.null(n)) check_number(n, min = 0, whole = TRUE)
  if (!is.null(width)) check_positive(width)
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  slices <- panel_slices(panel, by)
  unlabelled <- setdiff(seq_along(panel$items), labelled_items(panel))
  counts <- if (is.null(n)) {
    labels_for_width(panel, slices, width, value, level, method)
  } else {
    even_counts(n, tabulate(slices$slice[unlabelled], nrow(slices$keys)))
  }
  drawn <- draw_items(
    unlabelled, counts, slices$slice, item_units(panel, seq_along(panel$items))
  )
  columns <- panel$item_data[names(panel$item_data) != "item"]
  tibble::as_tibble(vctrs::vec_slice(
    vctrs::data_frame(item = panel$items, columns), drawn
  ))
}

check_positive <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_number(x, arg = arg, call = call)
  if (x <= 0) stop_argument(x, "a positive number", arg, call)
}

# `n` items dealt in turn to the slices that still have some `available`.
even_counts <- function(n, available) {
  if (n > sum(available)) {
    warn_voteworth(
      "Drew all that {?is/are} left: {sum(available)} unlabelled item{?s}.",
      "few_items"
    )
  }
  slice <- rep(seq_along(available), available)
  dealt <- order(sequence(available), sample.int(length(available))[slice])
  tabulate(slice[utils::head(dealt, n)], length(available))
}

# `counts` of the `items` of each slice. The first items of a group in all
# slices share one random priority, the second another, and so on. No two items
# of a slice share one, so each slice's sample is a simple random one.
draw_items <- function(items, counts, slice, unit) {
  items <- items[sample.int(length(items))]
  set <- pair_ids(unit[items], occurrence(pair_ids(unit, slice)[items]))
  items <- items[order(sample.int(max(set, 0L))[set])]
  turn <- occurrence(slice[items])
  drawn <- turn <= counts[slice[items]]
  items[drawn][order(turn[drawn])]
}
