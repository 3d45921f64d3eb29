# The estimators that estimate_rate(), estimate_mean() and estimate_difference()
# all show. Each gives the figures that stat-slice-intervals.R describes.

# All pairs of slices are compared.
max_graded_slices <- 1000

# What all estimators share: the `slices`, the `outcomes`, the samples of
# `voted` and of `labelled` items, the `tuning`, and the `doubts` by slice.
new_grading <- function(panel, slices, method, call = caller_env()) {
  require_method(method, panel, call)
  n_slices <- nrow(slices$keys)
  if (n_slices > max_graded_slices) {
    stop_voteworth(
      c(
        "{.arg by} makes {format_count(n_slices)} slices, and the limit is
        {format_count(max_graded_slices)}.",
        i = "Slice by a column with fewer values, such as the system."
      ),
      "too_large",
      call = call
    )
  }
  warn_few_groups(panel, if (has_gold(panel)) "gold" else "majority")
  slice <- slices$slice
  unit <- item_units(panel, seq_along(slice))
  outcomes <- panel_outcomes(panel, method, slice)
  grading <- list(
    slices = slices, outcomes = outcomes, names = key_names(slices$keys),
    voted = new_sample(outcomes$decided, slice, slice, unit),
    unscaled = is_score(panel) && !has_gold(panel)
  )
  if (!has_gold(panel)) {
    return(grading)
  }
  strata <- label_strata(panel, slice, unit)
  labelled <- new_sample(labelled_items(panel), slice, strata$stratum, unit)
  c(grading, list(
    labelled = labelled,
    tuning = tune_correction(outcomes$basis, outcomes$n_basis, labelled),
    doubts = label_doubts(panel, labelled, strata$columns, grading$names)
  ))
}

# The figures of each estimator for one outcome.
grade_outcome <- function(grading, outcome, pool = TRUE) {
  vote <- vote_figures(grading, outcome)
  sample <- grading$labelled
  if (is.null(sample)) {
    unknown <- withhold(
      vote, TRUE, "Needs gold on a random sample of the items."
    )
    figures <- list(
      vote = vote, gold = unknown, corrected = unknown, pooled = unknown
    )
    return(figures[seq_len(3 + pool)])
  }
  gold <- sample_figures(outcome$gold, sample, outcome$range)
  fit <- corrected_means(outcome, grading$tuning, sample)
  corrected <- corrected_figures(fit, gold, sample)
  corrected$note <- add_note(corrected$note, grading$doubts)
  gold$note <- add_note(gold$note, grading$doubts)
  c(
    list(
      vote = vote, gold = withhold(gold, sample$n == 0, "No labels."),
      corrected = corrected
    ),
    if (pool) {
      list(pooled = pooled_figures(grading, outcome, fit, corrected, gold))
    }
  )
}

unscaled_note <- "Without gold, the scores are standardised."

vote_figures <- function(grading, outcome) {
  voted <- grading$voted
  figures <- sample_figures(outcome$vote, voted, outcome$range)
  no_vote <- count_of(voted$size - voted$n, "item")
  figures$note <-
    rep("The interval ignores the vote's errors.", voted$n_slices) |>
    add_note(unscaled_note, grading$unscaled) |>
    add_note(
      sprintf("Leaves out %s with no vote.", no_vote), voted$n < voted$size
    ) |>
    add_note(figures$note)
  withhold(figures, voted$n == 0, "No item has a vote.")
}

corrected_figures <- function(fit, gold, sample) {
  range <- gold$range
  if (!is.null(range)) {
    # One made-up miss of the vote stands for those that the labels didn't hit.
    fit$covariance <- add_diagonal(
      fit$covariance,
      (1 - sample$n / sample$size) * (diff(range) * largest_weight(sample))^2
    )
    fit$worth <- worth_beyond(gold, gold$estimate, diag(fit$covariance))
  }
  # Wilson's interval holds for any number of labels of a whole panel.
  needed <- if (sample$n_slices > 1 || is.null(range)) min_slice_labels else 1
  withhold(
    new_figures(fit, sample, range, 1 / sample$size),
    sample$n < pmin(needed, sample$size),
    sprintf("Needs %d labels, and has %d.", needed, sample$n)
  )
}

pooled_figures <- function(grading, outcome, fit, corrected, gold) {
  sample <- grading$labelled
  range <- outcome$range
  least <- if (is.null(range)) 0 else diff(range)^2 / length(sample$items)
  if (!can_pool(sample) || max(abs(fit$residual), least) == 0) {
    return(corrected)
  }
  fit <- pooled_means(outcome, fit, grading$tuning, sample, least)
  if (!is.null(range)) {
    # An estimate at an end of the range is as unsure as one just inside it.
    inset <- pmin(sqrt(diag(fit$covariance)), diff(range) / 2)
    inside <- pmin(pmax(fit$estimate, range[1] + inset), range[2] - inset)
    fit$worth <- worth_beyond(gold, inside, diag(fit$covariance))
  }
  selected <- any(grepl(selected_gold_note, grading$doubts, fixed = TRUE))
  new_figures(fit, sample, range, 1 / sample$size, add_note(
    note_where(
      sample$n < pmin(min_slice_labels, sample$size),
      "Assumes that the judges treat this slice as they do the others."
    ),
    # Each figure rests on the labels of all slices.
    ifelse(is.na(grading$doubts) & selected, selected_gold_note, grading$doubts)
  ))
}

# One table from a table for each estimator, with their first rows first.
interleave_estimators <- function(tables) {
  rows <- vctrs::vec_rbind(!!!tables, .names_to = "estimator")
  vctrs::vec_slice(rows, order(sequence(vctrs::list_sizes(unname(tables)))))
}
