#' How good is each system?
#'
#' Estimates the mean score, pass rate or win rate of each slice of a panel,
#' such as each system whose output was judged, and ranks the slices. A judge's
#' bias differs by system, so the judges' own means can put systems in the wrong
#' order. Gold on a random sample of each system's items measures that bias and
#' removes it. `vignette("grading-systems")` works through an example, and gives
#' the accuracy that was measured on real leaderboards.
#'
#' @section Estimators:
#' * `"vote"`: the mean of the voters' combined verdicts, over the items that
#'   have a vote. `method` combines them, by one rule for all slices that it
#'   learns from the labels; `"majority"` gives the plain vote. The interval
#'   covers sampling and not the vote's errors.
#' * `"gold"`: the mean of the labels alone.
#' * `"corrected"`, **the one to publish**: the slice's mean prediction, plus
#'   its own mean residual on its labelled items:
#'   \deqn{\bar y_L + \lambda (\bar f - \bar f_L).}{mean(y on labelled items) +
#'   lambda (mean(f on all items) - mean(f on labelled items)).}
#'   Here \eqn{y} is gold, \eqn{L} is the labelled items, and \eqn{f} is the
#'   prediction of a rule that was fitted on the labels of all slices, without
#'   the item's group. \eqn{\lambda} is the slope of \eqn{y} on \eqn{f} within
#'   slices, and at least 0, so a useless vote leaves the labels' own estimate.
#'   With one slice this is PPI++. With several, the residuals of other slices
#'   in an item's group improve its prediction. The estimate doesn't depend on
#'   the judges being fair to any slice. It needs 5 labels in the slice.
#' * `"pooled"`: the corrected estimates, moved towards a line in the mean
#'   predictions by as much as the slices seem to follow one (Fay and Herriot).
#'   From few labels it is much closer to the truth and ranks better, and a
#'   slice with no labels gets a wide interval. But its intervals cover only on
#'   average over the slices: a system that the judges favour unusually is
#'   pulled towards their opinion. With fewer than four slices, or three that
#'   have labels, it is `"corrected"`.
#'
#' Intervals describe the population that the items were drawn from, with groups
#' as units, so a fully labelled slice has one too. They are Wilson's for
#' classes and for gold of 0 and 1. For other scores they are Student's, and a
#' corrected or pooled one reaches further on the side where residuals have a
#' long tail.
#'
#' @section Which items have labels:
#' **Within a slice, the labelled items must be a random sample**, as
#' [sample_items()] draws them. Where their votes differ from those of the other
#' items, there is a warning and a `note`.
#'
#' Some slices may have more labels than others. That also holds for item
#' columns that are not in `by`, as for the overall mean of systems that were
#' labelled unevenly: where a column of the panel's `item_data` shows more
#' unevenness than chance would, each label is weighted by the number of items
#' that it stands for. If a value of such a column has no label at all, there is
#' a warning and a `note`. Unevenness by a column that the panel doesn't keep,
#' or that has under 5 labels a value on average, can't be allowed for.
#'
#' @section Win rates:
#' Let each item be one system's output against a baseline's, with the classes
#' `"win"`, `"tie"` and `"loss"`, and give
#' `value = c(win = 1, tie = 0.5, loss = 0)`. If each judge saw both orders,
#' first turn its verdicts of "first" and "second" into the system's win or
#' loss. Then `vote_panel(repeats = "agree")` keeps a verdict only where both
#' orders agree, and `repeats = "voters"` keeps both.
#'
#' @param panel A closed panel or a panel of scores from [vote_panel()], or
#'   anything that it accepts.
#' @param by A character vector of item columns, whose values define the slices,
#'   at most 1,000. `NA` is a value like any other. The default is the columns
#'   of a [dplyr::group_by()], or else one slice of all items.
#' @param value A named numeric vector with the number that each class counts
#'   as. By default, classes that are numbers or logical count as themselves.
#'   Scores take none.
#' @param level A number from 0.5 to 0.9999: the level of the intervals.
#' @param method A string: a method of [fit_vote()].
#'
#' @return A tibble with a row for each slice and `estimator`, after the columns
#'   of `by`. It prints as a leaderboard, until rows or columns are changed.
#' * `estimate`, and its interval from `lower` to `upper`.
#' * `rank`, which is 1 for the highest estimate, and the ranks from
#'   `rank_lower` to `rank_upper` that the slice could have. These hold for all
#'   slices at once, as they come from the simultaneous intervals of
#'   [estimate_difference()].
#' * `n_items` and `n_gold`: the slice's items, and those with a label.
#' * `note`: why a figure is `NA`, or what to mind.
#' @references
#' Angelopoulos, Duchi and Zrnic (2023). PPI++: Efficient prediction-powered
#' inference. arXiv:2311.01453.
#'
#' Fay and Herriot (1979). Estimates of income for small places. *Journal of the
#' American Statistical Association* 74, 269-277.
#' @export
#' @examples
#' # Three judges pass the worse system, "verbose", more often.
#' set.seed(1)
#' system <- rep(c("terse", "verbose"), each = 1000)
#' right <- rbinom(2000, 1, ifelse(system == "terse", 0.7, 0.5))
#' passes <- ifelse(system == "terse", 0.05 + 0.75 * right, 0.5 + 0.48 * right)
#' panel <- vote_panel(
#'   replicate(3, rbinom(2000, 1, passes)),
#'   gold = replace(right, sample(2000, 1700), NA),
#'   group = rep(1:1000, 2), item_data = data.frame(system)
#' )
#' estimate_mean(panel, by = "system")
#' estimate_difference(panel, by = "system")
estimate_mean <- function(panel, by = NULL, value = NULL, level = 0.95,
                          method = "auto") {
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  value <- class_values(panel, value)
  grading <- new_grading(panel, panel_slices(panel, by), method)
  mean_table(grading, grade_outcome(grading, grading$outcomes$of(value)), level)
}

mean_table <- function(grading, figures, level, call = caller_env()) {
  size <- grading$voted$size
  tables <- lapply(figures, function(own) {
    vctrs::data_frame(
      slice_intervals(own, level), rank_intervals(own, level),
      n_items = size, n_gold = grading$labelled$n %||% 0L, note = own$note
    )
  })
  rows <- interleave_estimators(tables)
  slice <- rep(seq_along(size), each = length(figures))
  columns <- with_slice_keys(rows, grading$slices, slice, call)
  new_result(
    columns, "estimate_mean",
    level = level, by = names(grading$slices$keys),
    is_share = identical(figures$vote$range, c(0, 1)),
    leaderboard = list(
      columns = hash_columns(columns),
      neighbours = close_neighbours(figures$corrected, level)
    )
  )
}

# Tells whether a result is still as it was made.
hash_columns <- function(table) hash(as.list(table)[names(table)])

# The slices `a` that rank just above `b`, and can't be told from them.
close_neighbours <- function(figures, level) {
  ranked <- order(-figures$estimate, na.last = NA)
  pairs <- cbind(a = utils::head(ranked, -1), b = ranked[-1])
  pairs[!surely_above(figures, level)[pairs], , drop = FALSE]
}

# Shares as percentages, and other means to the digits that their intervals
# call for.
mean_format <- function(x) {
  if (isTRUE(attr(x, "is_share"))) {
    return(as_percent)
  }
  width <- stats::median(x$upper - x$lower, na.rm = TRUE)
  digits <- if (isTRUE(width > 0)) max(1 - floor(log10(width)), 0) else 2
  function(value) sprintf("%.*f", as.integer(digits), round(value, digits) + 0)
}
