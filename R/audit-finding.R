# What a finding is made of.

# The message is its sentences: what was seen, then what to do. R code goes in a
# last sentence that starts "In R,", which the report leaves out.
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

# For a share that has no interval, where "100%" would read as a promise. It
# stands before "of the items".
bare_percent <- function(x, digits = 1) {
  text <- as_percent(x, digits)
  ifelse(startsWith(text, "100"), ifelse(x < 1, "nearly all", "all"), text)
}
