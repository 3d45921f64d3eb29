# What an audit's findings, verdicts and recommendation are made of, and the
# questions that they ask of its tables.

# `...` are sentences: what was seen, then what to do. `in_r` says how in R.
# The `message` has all, `plain` is for those without R, and `brief` the first.
wording <- function(..., in_r = NULL) {
  parts <- unwrap(c(...))
  hint <- unwrap(in_r %||% NA_character_)
  list(
    message = sentences(parts, if (!is.na(hint)) paste("In R,", hint)),
    brief = parts[1], plain = sentences(parts), hint = hint
  )
}

finding <- function(code, severity, ...) {
  tibble(code = code, severity = severity, !!!wording(...))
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

# How the audit's sentences give the measure of its kind of answer.
measure_format <- function(audit, digits = 1) {
  switch(answer_kind(audit$panel)$measure,
    accuracy = function(x) as_percent(x, digits),
    as_decimal
  )
}

# The plain way to combine the votes, as a sentence names it.
baseline_name <- function(audit) paste("the", answer_kind(audit$panel)$baseline)

# One row of an audit's table as a list, with NAs if the table lacks it.
audit_row <- function(table, key, column = "method") {
  as.list(vctrs::vec_slice(table, match(key, table[[column]])))
}

is_binary <- function(audit) {
  isTRUE(audit$panel$n_classes - audit$panel$n_stray == 2)
}

has_equal_weights <- function(weights) {
  diff(range(weights$weight)) <= 1e-10 * max(weights$weight)
}

has_telling_weights <- function(audit) {
  weights <- audit$voter_weights
  !is.null(weights) && !is_binary(audit) && !has_equal_weights(weights)
}

votes_per_item <- function(audit) {
  (audit$corrected_vote %||% audit$predict)$n_votes
}

# With fewer, an accuracy is mostly luck and the audit promises none.
min_labels <- 20

# Whether the labels give figures at all, however rough.
has_fair_labels <- function(audit) {
  audit$panel$n_gold > 0 && !audit$panel$label_fault %in% "selected"
}

# Whether a choice of voters can rest on those figures.
has_sound_labels <- function(audit) {
  audit$panel$n_gold > 0 && audit$panel$label_fault %in% c(NA, "solved_only")
}

has_no_signal <- function(audit) audit$panel$signal %in% "none"

# Whether the voters are samples of one model, and no choice among them is shown
# to beat their plain vote. Prompts of one model may well differ.
are_interchangeable <- function(audit) {
  learned <- audit_row(audit$compare_votes, "auto")
  gains <- c(learned$gain_lower, audit$select_voters$gain_lower)
  !is.null(audit[["samples"]]) && audit$panel$n_sources == 1 &&
    !any(gains > 0, na.rm = TRUE)
}

# The labels that would bring the panel to `total`, or to all its items.
labels_wanted <- function(audit, total = min_items) {
  max(min(total, audit$panel$n_items) - audit$panel$n_gold, 0)
}

sample_hint <- function(n) {
  if (n > 0) sprintf("sample_items(panel, n = %d) draws them.", n)
}

# Without labels, agreement and deviation give a range only on a panel so large
# that no voter has much say in the plurality.
has_worth_range <- function(worth) {
  low <- audit_row(worth, "agreement")
  high <- audit_row(worth, "deviation")
  isTRUE(high$estimate <= high$n_voters && high$estimate >= low$estimate)
}
