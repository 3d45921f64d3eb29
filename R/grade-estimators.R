# The estimators that estimate_rate(), estimate_mean(), estimate_difference()
# and check_release() all show. Each gives the figures that
# stat-slice-intervals.R describes.

# All pairs of slices are compared.
max_graded_slices <- 1000

# What all estimators share. For each slice its `keys`, its `names`, its counts
# and the `gap` note of why its labels can't be used. Then the labels that
# strata lack, the `outcomes`, the samples of `voted` and of usable `labelled`
# items, and the `tuning`.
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
  slice <- slices$slice
  unit <- item_units(panel, seq_along(slice))
  items <- labelled_items(panel)
  n_gold <- tabulate(slice[items], n_slices)
  gaps <- slice_gaps(panel, slices)
  gap <- vapply(gaps, \(gap) gap_note(gap) %||% NA_character_, "")
  items <- items[is.na(gap)[slice[items]]]
  outcomes <- panel_outcomes(panel, items, method, slice)
  voted <- new_sample(outcomes$voted, slice, slice, unit)
  voted$parallel <- parallel_slices(voted, slices$keys)
  grading <- list(
    keys = slices$keys, names = key_names(slices$keys), n_items = voted$size,
    n_gold = n_gold, n_unscored = voted$size - voted$n,
    gap = replace(gap, n_gold == 0 & length(items) > 0, NA),
    n_lacking = labels_lacking(panel), outcomes = outcomes, voted = voted
  )
  if (length(items) > 0) {
    grading$labelled <- label_sample(panel, items, slice, unit)
    grading$labelled$parallel <- voted$parallel
    grading$tuning <-
      tune_correction(outcomes$basis, outcomes$n_basis, grading$labelled)
  }
  grading
}

# NA where the labels have a fault that more of them won't mend.
labels_lacking <- function(panel) {
  if (identical(label_gap(panel)$code, "chosen")) {
    return(NA)
  }
  sum(labels_to_add(panel)$n_more)
}

# The figures of each estimator for one outcome. Slices that are not `compared`
# are neither pooled nor brought to the same prompts.
grade_outcome <- function(grading, outcome, compared = TRUE) {
  complete <- function(...) if (compared) complete_prompts(...)
  vote <- vote_figures(grading, outcome, complete)
  sample <- grading$labelled
  figures <- if (is.null(sample)) {
    unknown <- c(
      vote[c("estimate", "se", "covariance", "df", "note")],
      list(range = outcome$range, worth = NA, measure = outcome$measure)
    )
    unknown <-
      withhold(unknown, TRUE, "Needs gold on a random sample of the items.")
    list(gold = unknown, corrected = unknown, pooled = if (compared) unknown)
  } else {
    label_figures(grading, outcome, complete, compared)
  }
  c(
    list(vote = vote),
    lapply(Filter(length, figures), withhold, !is.na(grading$gap), grading$gap)
  )
}

# No label moves the judges' own figure, and it has no interval. Its `remark`s
# are those of its notes that a leaderboard must show.
vote_figures <- function(grading, outcome, complete) {
  voted <- grading$voted
  fit <- sample_fit(outcome$vote, voted)
  figures <- list(
    estimate = fit$estimate, covariance = fit$covariance,
    se = replace(sqrt(diag(fit$covariance)), is.na(fit$df), NA),
    df = NA, limits = outcome$vote_limits, scale = outcome$vote_scale,
    note = rep(NA_character_, voted$n_slices), judges_only = TRUE
  )
  figures <- like_with_like(figures, complete(fit, voted, voted$items))
  figures$remark <- figures$note
  unscored <- count_of(grading$n_unscored, "item")
  figures$note <-
    rep("No interval, as the judges' bias is not known.", voted$n_slices) |>
    add_note(standard_note, figures$scale == "standard") |>
    add_note(
      sprintf("Leaves out %s with no vote.", unscored), grading$n_unscored > 0
    ) |>
    add_note(figures$remark)
  withhold(figures, voted$n == 0, "No item has a vote.")
}

standard_note <-
  "The judges share no scale, so their figure is in standard deviations."

label_figures <- function(grading, outcome, complete, pool) {
  sample <- grading$labelled
  range <- outcome$range
  alone <- sample_fit(outcome$gold, sample)
  if (!is.null(range)) {
    alone$worth <- sample_worth(outcome$gold, alone, sample, range)
  }
  gold <- new_figures(alone, sample, outcome, largest_weight(sample))
  if (!is.null(range)) gold$se <- pmax(gold$se, wilson_se(gold))
  fit <- corrected_means(outcome, grading$tuning, sample)
  change <- complete(fit, sample)
  direct <- corrected_figures(fit, gold, sample, outcome)
  direct <- like_with_like(direct, change)
  # Wilson's interval holds for any number of labels of a whole panel.
  needed <- if (sample$n_slices > 1 || is.null(range)) min_slice_labels else 1
  corrected <- withhold(
    direct, sample$n < pmin(needed, sample$size),
    sprintf("Needs %d labels, and has %d.", needed, sample$n)
  )
  gold <- like_with_like(gold, complete(alone, sample))
  list(
    gold = withhold(gold, sample$n == 0, "No labels."), corrected = corrected,
    pooled = if (pool) {
      pooled_figures(grading, outcome, fit, direct, change) %||% corrected
    }
  )
}

corrected_figures <- function(fit, gold, sample, outcome) {
  range <- outcome$range
  if (!is.null(range)) {
    # One made-up miss of the vote stands for those that the labels didn't hit.
    fit$covariance <- add_diagonal(
      fit$covariance,
      (1 - sample$n / sample$size) * (diff(range) * largest_weight(sample))^2
    )
    fit$worth <- worth_beyond(gold, gold$estimate, diag(fit$covariance))
  }
  new_figures(fit, sample, outcome)
}

# NULL where there is nothing to pool. `direct` has the corrected figures of all
# slices that have a label, after the `change` that completes their prompts.
pooled_figures <- function(grading, outcome, fit, direct, change) {
  sample <- grading$labelled
  range <- outcome$range
  least <- if (is.null(range)) 0 else diff(range)^2 / length(sample$items)
  if (!can_pool(sample) || max(abs(fit$residual), least) == 0) {
    return(NULL)
  }
  fit <- pooled_means(outcome, fit, grading$tuning, sample, least)
  if (!is.null(range)) fit$worth <- worth_inside(fit, range)
  figures <- new_figures(fit, sample, outcome)
  unlabelled <- sample$n == 0
  figures$note <- ifelse(
    unlabelled,
    "A forecast: assumes that the judges treat this slice as they do the rest.",
    note_where(is.na(direct$df), direct$note)
  )
  if (any(unlabelled)) {
    change <- forecast_change(change, fit$judged, unlabelled, sample)
  }
  lean_on(like_with_like(figures, change), direct, fit$removed)
}

# A slice without labels has its prompts completed by what is `judged` of them.
forecast_change <- function(change, judged, unlabelled, sample) {
  all <- new_sample(seq_along(judged), sample$slice, sample$slice, sample$unit)
  all$parallel <- sample$parallel
  own <- complete_prompts(sample_fit(judged, all), all)
  if (is.null(own)) {
    return(change)
  }
  change <- change %||% lapply(own, `*`, 0)
  for (field in c("shift", "lacks", "of")) {
    change[[field]][unlabelled] <- own[[field]][unlabelled]
  }
  change
}

# A result of this `kind`, which knows what its `figures` measure.
graded_result <- function(rows, kind, figures, ...) {
  new_result(
    rows, kind, ...,
    is_share = identical(figures$range, c(0, 1)), measure = figures$measure
  )
}

# One table from a table for each estimator, with their first rows first.
interleave_estimators <- function(tables) {
  rows <- vctrs::vec_rbind(!!!tables, .names_to = "estimator")
  vctrs::vec_slice(rows, order(sequence(vctrs::list_sizes(unname(tables)))))
}
