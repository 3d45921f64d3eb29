quick_audit <- function(panel, resamples = 100) {
  seeded(audit_panel(panel, resamples = resamples))
}

finding_of <- function(audit, code) audit_row(audit$findings, code, "code")

warnings_of <- function(audit) {
  audit$findings$code[audit$findings$severity == "warning"]
}

# Independent voters who say 1 with these chances on the 1s and on the 0s.
binary_votes <- function(gold, n_voters, on_one, on_zero = 1 - on_one) {
  chance <- ifelse(gold == 1, on_one, on_zero)
  replicate(n_voters, stats::rbinom(length(gold), 1, chance))
}

# A panel that has `gold` on the `labelled` items alone.
partly_labelled <- function(votes, gold, labelled, ...) {
  vote_panel(votes, gold = replace(gold, -labelled, NA), ...)
}
