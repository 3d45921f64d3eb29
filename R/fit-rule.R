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
