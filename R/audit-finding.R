# What a finding is made of.

# The message is its sentences: what was seen, then what to do.
finding <- function(code, severity, ...) {
  tibble(code = code, severity = severity, message = unwrap(sentences(...)))
}

warning_if <- function(established) {
  if (isTRUE(established)) "warning" else "note"
}

# Those of the voters at `rows` who are lowest in `column`.
name_lowest <- function(voters, rows, column) {
  voters <- voters[rows, ]
  worst <- order(voters[[column]], voters$voter, method = "radix")
  first_few(voters$voter[worst], 2)
}
