#' What pass rate should I report?
#'
#' Estimates the share of items in each class of a closed panel. The share that
#' a vote passes carries the voters' shared bias, which can be 30 points. Gold
#' on a sample of the items measures that bias and removes it.
#'
#' A class's rate is the mean that [estimate_mean()] gives when that class
#' counts as 1 and the others as 0. Its help page describes the estimators,
#' `"vote"`, `"gold"` and `"corrected"`, **the one to report**, and how labels
#' are weighted. The rates add up to 1, unless one had to be cut off at 0 or 1.
#'
#' Each slice's rates are those of its own items. To compare systems, of which
#' some may lack prompts, use [estimate_mean()].
#'
#' @inheritParams estimate_mean
#' @param panel A closed panel from [vote_panel()], or anything that it accepts.
#'
#' @return A tibble with a row for each slice, `class` and `estimator`, after
#'   the columns of `by`: the `estimate`, its interval from `lower` to `upper`,
#'   its `se`, the slice's `n_items` and `n_gold`, and a `note` on why a figure
#'   is `NA` or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(
#'   2000,
#'   accuracy = rep(0.75, 5), n_gold = 100, prevalence = c(0.1, 0.9)
#' )
#' estimate_rate(panel)
estimate_rate <- function(panel, by = NULL, level = 0.95, method = "auto") {
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  require_closed(panel, "A rate for each class")
  slices <- panel_slices(panel, by)
  grading <- new_grading(panel, slices, method)
  tables <- lapply(seq_along(panel$answers), function(class) {
    figures <- grade_outcome(grading, grading$outcomes$basis(class), FALSE)
    interleave_estimators(lapply(figures, function(own) {
      vctrs::data_frame(
        slice_intervals(own, level),
        se = own$se, n_items = grading$n_items, n_gold = grading$n_gold,
        note = own$note
      )
    }))
  })
  rows <- vctrs::data_frame(
    class = rep(panel$answers, vctrs::list_sizes(tables)),
    vctrs::vec_rbind(!!!tables)
  )
  slice <- rep_len(rep(seq_along(grading$n_items), each = 3), nrow(rows))
  new_result(
    with_slice_keys(vctrs::vec_slice(rows, order(slice)), slices, sort(slice)),
    "estimate_rate",
    level = level, by = names(slices$keys)
  )
}
