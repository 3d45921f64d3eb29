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
#' * `"vote"`: the judges' own figure, which no label moves. It is the mean of
#'   each item's votes, over the items that have any. Scores are on the judges'
#'   own scale, or in standard deviations if they share none. It carries their
#'   bias, so it has no interval and no range of ranks.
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
#'   From few labels it is much closer to the truth and ranks better, though it
#'   pulls a system that the judges favour unusually towards their opinion. Its
#'   interval covers for that system too: it is the corrected one, leaning
#'   towards what the other slices forecast (Yu and Hoff) and stretched to hold
#'   the estimate. For a slice with no labels both are only a forecast. With
#'   fewer than four slices, or three that have labels, it is `"corrected"`.
#'
#' Intervals describe the population that the items were drawn from, with groups
#' as units, so a fully labelled slice has one too. Few or very unequal groups
#' widen them. They are Wilson's for classes and for gold of 0 and 1. For other
#' scores they are Student's, reach further on the side where residuals have a
#' long tail, and stop at the ends of the labels' scale.
#'
#' @section Which items have labels:
#' Labels are weighted as the panel says they were drawn: see `strata` and
#' `labelled` in [vote_panel()]. The strata need not be the slices. A slice gets
#' `NA`, and the reason in `note`, where its labels can't stand for its items.
#' [sample_items()] draws labels that can.
#'
#' @section Systems that lack some prompts:
#' A system that skipped the hard prompts would lead unfairly. So where slices
#' were run on one set of groups, one that lacks some of them gets the mean that
#' it would have on all. That comes from a least-squares fit with an effect for
#' each slice and group, and its interval grows with how much the other slices
#' differ on the groups that it lacks. Its `note` says so. For `"vote"`, a group
#' with no vote is lacking too.
#'
#' Two slices count as run on one set if they share a quarter of the smaller
#' one's groups. Slices with prompts of their own, as in an A/B test, keep their
#' own means. So do all slices in [estimate_rate()], which compares nothing.
#'
#' Slices by a trait of the outputs, such as their length, keep their own means
#' too: a prompt with no long output is not missing. So slices are completed
#' only if they are runs. A column named `system`, `model`, `candidate` or
#' `release` holds runs. Any other does if each slice has a steady number of
#' items for a group, or each group the same number in all slices that have it,
#' and a group that a slice lacks is the smaller for it.
#'
#' @section Win rates:
#' Let each item be one system's output against a baseline's, with the classes
#' `"win"`, `"tie"` and `"loss"`. If each judge saw both orders,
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
#'   The usual verdicts count as 1 and 0: pass and fail, yes and no, correct and
#'   incorrect, right and wrong, good and bad, safe and unsafe, valid and
#'   invalid, accept and reject, relevant and irrelevant, win and loss, and
#'   Inspect's `C` and `I`. A tie and Inspect's `P` are 0.5. Scores take none.
#' @param level A number from 0.5 to 0.9999: the level of the intervals.
#' @param method A string: the method of [fit_vote()] that predicts gold from
#'   the votes.
#' @param within A character vector of item columns, such as a rubric's
#'   criterion, whose values are separate questions. Each gets its own fit, and
#'   slices are compared only within it.
#'
#' @return A tibble with a row for each slice and `estimator`, after the columns
#'   of `within` and `by`. It prints as a leaderboard, until rows or columns are
#'   changed, and [tidy()][tidy.voteworth_estimate_mean] gives that as a table.
#' * `estimate`, and its interval from `lower` to `upper`.
#' * `se`: its standard error. For `"vote"` that is the sampling error alone.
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
#'
#' Yu and Hoff (2018). Adaptive multigroup confidence intervals with constant
#' coverage. *Biometrika* 105, 319-335.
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
                          method = "auto", within = NULL) {
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  call <- current_env()
  over_questions(as_graded_panel(panel, by, within), within, function(panel) {
    value <- class_values(panel, value, call)
    grading <- new_grading(panel, panel_slices(panel, NULL, call), method, call)
    figures <- grade_outcome(grading, grading$outcomes$of(value))
    mean_table(grading, figures, level, call)
  })
}

# A leaderboard. Of `grading` it needs each slice's `keys`, `n_items`, `n_gold`
# and `n_unscored`. `figures` has those of each estimator.
mean_table <- function(grading, figures, level, call = caller_env()) {
  tables <- lapply(figures, function(own) {
    vctrs::data_frame(
      slice_intervals(own, level),
      se = own$se, rank_intervals(own, level),
      n_items = grading$n_items, n_gold = grading$n_gold, note = own$note
    )
  })
  slice <- rep(seq_along(grading$n_items), each = length(figures))
  rows <- with_slice_keys(interleave_estimators(tables), grading, slice, call)
  # What the print shows of each slice, and the rows don't hold.
  slices <- vctrs::data_frame(
    n_unscored = grading$n_unscored,
    close_to_next = close_to_next(figures$corrected, level),
    vote_scale = figures$vote$scale %||% "gold",
    vote_remark = figures$vote$remark %||% NA_character_
  )
  graded_result(
    rows, "estimate_mean", figures$corrected,
    level = level, by = names(grading$keys),
    leaderboard = list(columns = hash_columns(rows), slices = slices)
  )
}

# Whether each slice can't be told from the one that ranks just below it.
close_to_next <- function(figures, level) {
  ranked <- order(-figures$estimate, na.last = NA)
  pairs <- cbind(utils::head(ranked, -1), ranked[-1])
  close <- rep(FALSE, length(figures$estimate))
  replace(close, pairs[, 1], !surely_above(figures, level)[pairs])
}

# Shares as percentages, and other means to the digits that their intervals
# call for.
mean_format <- function(x, is_share = attr(x, "is_share")) {
  if (isTRUE(is_share)) {
    return(as_percent)
  }
  width <- x$upper - x$lower
  width <- stats::median(width[is.finite(width)])
  if (is.na(width)) width <- 4 * stats::median(c(x[["se"]], NA), na.rm = TRUE)
  digits <- if (isTRUE(width > 0)) max(1 - floor(log10(width)), 0) else 2
  function(value) sprintf("%.*f", as.integer(digits), round(value, digits) + 0)
}
