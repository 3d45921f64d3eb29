#' Is one system better than another?
#'
#' Estimates the difference between the means of each pair of slices, by each
#' estimator of [estimate_mean()]. Items of one `group`, such as the outputs for
#' one prompt, are paired, so that the prompt's difficulty cancels. Labels on
#' the same prompts for all systems, as [sample_items()] draws them, gain most
#' from that.
#'
#' A system that lacks some of the prompts gains nothing from that, as
#' [estimate_mean()] describes.
#'
#' The intervals hold for all pairs at once, so you can pick out the pairs that
#' differ. For one pair that you chose beforehand, `simultaneous = FALSE` gives
#' a narrower one. To ask again and again as labels come in, use
#' [check_release()].
#'
#' @inheritParams estimate_mean
#' @param by A character vector of item columns, whose values define from 2 to
#'   1,000 slices. The default is the columns of a [dplyr::group_by()].
#' @param simultaneous `TRUE` or `FALSE`: whether `level` is the chance that the
#'   intervals of all pairs hold together, by Tukey and Kramer's method.
#'
#' @return A tibble with a row for each pair of slices and `estimator`, after
#'   the columns of `within`: the slices `a` and `b`, the `estimate` of `a`
#'   minus `b`, its interval from `lower` to `upper`, its `se`, and a `note` on
#'   why a figure is `NA` or what to mind. The values of several columns of `by`
#'   are joined by commas.
#' @references
#' Zou and Donner (2008). Construction of confidence limits about effect
#' measures: a general approach. *Statistics in Medicine* 27, 1693-1702.
#' @export
#' @examples
#' # Three systems, scored by two judges on 300 prompts.
#' set.seed(1)
#' items <- expand.grid(prompt = 1:300, system = c("a", "b", "c"))
#' quality <- rnorm(300)[items$prompt] + c(0, 0.2, 0.8)[items$system]
#' gold <- quality + rnorm(900, sd = 0.4)
#' panel <- vote_panel(
#'   replicate(2, gold + rnorm(900)),
#'   gold = replace(gold, items$prompt > 40, NA),
#'   group = items$prompt, item_data = items["system"], scale = "score"
#' )
#' pairs <- estimate_difference(panel, by = "system")
#' pairs[pairs$estimator == "corrected", ]
estimate_difference <- function(panel, by = NULL, value = NULL, level = 0.95,
                                method = "auto", simultaneous = TRUE,
                                within = NULL) {
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  check_flag(simultaneous)
  call <- current_env()
  panel <- as_graded_panel(panel, by, within)
  compared_slices(panel)
  over_questions(panel, within, function(panel) {
    value <- class_values(panel, value, call)
    grading <- new_grading(panel, panel_slices(panel, NULL), method, call)
    figures <- grade_outcome(grading, grading$outcomes$of(value))
    difference_table(grading, figures, level, simultaneous)
  })
}

compared_slices <- function(panel, call = caller_env()) {
  slices <- panel_slices(panel, NULL, call)
  if (nrow(slices$keys) < 2) {
    stop_voteworth(
      c(
        "A difference needs two slices, and there is only one.",
        i = "Name the item column that has the systems, as in
        {.code by = \"system\"}."
      ),
      "one_slice",
      call = call
    )
  }
  slices
}

difference_table <- function(grading, figures, level, simultaneous) {
  names <- key_names(grading$keys)
  n <- length(names)
  a <- rep(seq_len(n), n - seq_len(n))
  b <- a + sequence(n - seq_len(n))
  tables <- lapply(figures, function(own) {
    if (simultaneous) level <- simultaneous_level(own, level)
    vctrs::data_frame(
      difference_intervals(own, a, b, level),
      se = difference_se(own, a, b),
      note = difference_notes(own$note, names, a, b)
    )
  })
  slices <- if (ncol(grading$keys) == 1) grading$keys[[1]] else names
  name <- function(at) vctrs::vec_slice(slices, rep(at, each = length(figures)))
  graded_result(
    c(list(a = name(a), b = name(b)), interleave_estimators(tables)),
    "estimate_difference", figures$corrected,
    level = level, simultaneous = simultaneous
  )
}

# A note that both slices have stands once. Any other names its slice.
difference_notes <- function(notes, names, a, b) {
  named <- note_where(!is.na(notes), paste0(names, ": ", notes))
  shared <- vctrs::vec_equal(notes[a], notes[b], na_equal = TRUE)
  replace(
    notes[a], !shared, add_note(named[a[!shared]], named[b[!shared]])
  )
}
