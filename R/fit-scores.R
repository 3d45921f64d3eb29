# Applies a rule for scores.

# Each item's `answer`, its `spread`, the answer in `standard` form (see
# src/core/methods/credit.h), and `n_votes`.
estimate_scores <- function(panel, rule) {
  run_core(core_estimate, panel, rule, task = "Voting")
}

# The panel's answers as the numbers that the fit would have read.
match_scores <- function(panel, fit, call) {
  scores <- as_scores(panel$answers, fit$abstain, "scores", call)
  if (!anyNA(scores)) {
    return(recode_answers(panel, seq_along(scores), scores))
  }
  voting <- !is.na(scores)
  recode_answers(panel, replace(cumsum(voting), !voting, NA), scores[voting])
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
  )$confidence
}

# A fit to constant gold gives that value to every item.
warn_constant_gold <- function(panel, rule) {
  if (has_gold(panel) && !has_interval(rule)) {
    warn_voteworth(
      c(
        "The gold doesn't vary on the items with votes, so every item gets the
        same answer and no interval.",
        i = "Label more items, or leave the gold out to rank the items."
      ),
      "constant_gold"
    )
  }
}
