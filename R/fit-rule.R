# Fits a rule, and turns its decisions into a table.

fit_rule <- function(panel, method) {
  parameters <- run_core(core_fit, as_evidence(panel), method, task = "Fitting")
  new_rule(panel, method, parameters, if (has_classes(panel)) panel$answers)
}

vote_table <- function(panel, rule, ties) {
  verdict_table(panel, apply_rule(panel, rule), ties)
}

# `decided` is as apply_rule() gives it.
verdict_table <- function(panel, decided, ties) {
  tied <- decided$n_tied > 1
  if (ties == "abstain") {
    decided$answer[tied] <- NA
    decided$confidence[tied] <- NA
  }
  new_result(
    list(
      item = panel$items, answer = panel$answers[decided$answer],
      confidence = decided$confidence, n_votes = decided$n_votes, tied = tied
    ),
    "vote"
  )
}

# Each item's `answer`, its `spread`, the answer in `standard` form (see
# src/core/methods/credit.h), and `n_votes`.
estimate_scores <- function(panel, rule) {
  run_core(core_estimate, panel, rule, task = "Voting")
}
score_table <- function(panel, rule, level) {
  estimates <- estimate_scores(panel, rule)
  reach <- interval_width(rule, level) * estimates$spread
  limits <- rule$parameters$limits
  new_result(
    list(
      item = panel$items, answer = estimates$answer,
      lower = pmax(estimates$answer - reach, limits[1]),
      upper = pmin(estimates$answer + reach, limits[2]),
      n_votes = estimates$n_votes
    ),
    "scores",
    level = level
  )
}

# Each item's answer by a rule that was fitted without its fold, and NA for an
# item with no vote. With gold on fewer than two items or groups there is one
# rule for all.
cross_fitted_answers <- function(panel, method) {
  if (count_labelled_units(panel) < 2) {
    return(estimate_scores(panel, fit_rule(panel, method))$answer)
  }
  run_core(
    core_cross_validate, as_evidence(panel), method,
    cross_fitting_folds(panel, default_folds(panel)), seq_along(panel$items),
    task = "Cross-fitting"
  )$score
}
