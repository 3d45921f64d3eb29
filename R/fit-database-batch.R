# New votes in a lazy table, read as the panel of a fit or cascade was read.

# The stored_table() of new votes, for a fit or cascade with these `rules`.
stored_batch <- function(fit, lazy, rules, call) {
  size <- length(unlist(lapply(rules, `[[`, "parameters")))
  check_query_size(size, "parameters", "Fit fewer voters", call)
  columns <- vote_columns(lazy, call)
  grouping <- slice_columns(lazy, NULL, call)
  table <- stored_table(lazy, columns, grouping)
  check_stored_ids(table, call)
  check_stored_lengths(table, call)
  if (!repeats_agree(fit)) check_stored_repeats(table, call)
  # Items are decided one by one, so this only warns of groups that cut one.
  stored_slicing(table, grouping, FALSE, call)
  table$abstain <- told_of(lazy)$rules$abstain
  table
}

repeats_agree <- function(fit) identical(encoding_of(fit)$repeats, "agree")

with_told_abstain <- function(fit, table) {
  fit["abstain"] <- list(c(as_label(fit$abstain), as_label(table[["abstain"]])))
  fit
}

# Adds the votes for classes or open answers as the step `name`, and
# `answer_sql`, which gives an answer's value.
add_answer_votes <- function(table, fit, encode, call, name = "votes_") {
  fit <- with_told_abstain(fit, table)
  is_coded <- needs_codes(table, fit$open)
  if (!is_coded) check_stored_open(table, call)
  pairs <- stored_pairs(table, fit, is_coded, call)
  values <- stored_values(table, "answer", pairs$answer_key)
  values[is.na(voting_labels(values, fit, call))] <- NA
  seen <- encode_pairs(table, pairs, values, fit, encode)
  seen$is_coded <- is_coded
  report_unusable(count_unusable(seen$pairs, values, fit, call), NULL, fit)
  # The table may gain the fit's own classes before the result is collected.
  known <- !is.na(seen$pairs$position)
  later <- c(as_label(fit$answers), setdiff(clean_label(fit$abstain), NA))
  answer <- encoded_sql(
    table, "answer", seen, c(pairs$answer_key[known], later),
    c(seen$pairs$code[known], seq_along(fit$answers)[seq_along(later)]), call
  )
  table <- add_fit_votes(table, seen$pairs, fit, answer, name)
  table$answer_sql <- answer_sql(seen, table$con)
  table
}

# Whatever failed_call() matches holds one of these. SQLite has no regex.
failed_call_parts <- c(
  "err", "exception", "fail", "time", "limit", "http", "pars", "invalid",
  "too%many", "unavailable", "gateway", "filter"
)

# The keys of each voter and answer, and their count `n`. An open panel may have
# as many answers as votes. Those that encoding leaves as they are stay in the
# database, but for one example from each voter.
stored_pairs <- function(table, fit, is_coded, call) {
  key <- key_sql(table, "answer")
  changes <- if (!is_coded && is_text(table$examples$answer)) {
    abstain <- quote_text(setdiff(clean_label(fit$abstain), NA), table$con)
    changes <- c(
      "answer <> TRIM(answer)", sprintf(table$dialect$unusual, "answer"),
      sprintf("answer = %s", abstain),
      sprintf("LOWER(answer) LIKE '%%%s%%'", failed_call_parts)
    )
    paste(changes, collapse = " OR ")
  }
  query_rows(
    table, call,
    "SELECT %s AS voter_key, MIN(answer_key) AS answer_key, COUNT(*) AS n
    FROM (SELECT voter, %s AS answer_key, %s AS spelling FROM rows_) AS spelt_
    GROUP BY voter, spelling",
    key_sql(table, "voter"), key, when_sql(changes, key)
  )
}

# The stored `pairs` with each `voter`'s name and `position` in the fit, and the
# `code` of its one of the `values` among the `answers`.
encode_pairs <- function(table, pairs, values, fit, encode) {
  voter <- as_label(stored_values(table, "voter", pairs$voter_key))
  names <- unique(voter)
  own <- if (fit$repeats == "voters") match_first_repeats(names, fit) else names
  pairs$voter <- voter
  pairs$position <- match(own, fit$voters)[match(voter, names)]
  pairs$code <- rep(NA_integer_, nrow(pairs))
  if (nrow(pairs) == 0) {
    return(list(pairs = pairs, answers = fit$answers))
  }
  # Its count would be of these pairs, and not of the table's rows.
  panel <- suppressMessages(
    encode(tibble(item = seq_along(voter), voter = voter, answer = values)),
    "voteworth_message_unusable_answer"
  )
  votes <- list_votes(panel)
  pairs$code[votes$item] <- votes$answer
  list(pairs = pairs, answers = panel$answers)
}

# As report_unusable() takes them, from the `pairs` that have these `values`.
count_unusable <- function(pairs, values, fit, call) {
  unusable <- match_answers(fit, values, NULL, call)$unusable &
    !pairs$voter %in% fit$unused
  n <- split(as.double(pairs$n)[unusable], as_label(values[unusable]))
  vapply(n, sum, 1)
}

# Adds the votes as the step `name`, with `answer` as SQL. Every row stays, so
# that an item without votes keeps its row.
add_fit_votes <- function(table, pairs, fit, answer, name) {
  pairs <- pairs[!is.na(pairs$position), ]
  keys <- c(pairs$voter_key, fit$voters)
  codes <- c(pairs$position, seq_along(fit$voters))[!duplicated(keys)]
  table <- table |>
    add_voter_codes(unique(keys), codes) |>
    add_step(
      if (repeats_agree(fit)) "repeats_" else name,
      "SELECT item, code AS voter,
        CASE WHEN code IS NOT NULL THEN %s END AS answer
      FROM rows_ LEFT JOIN voters_ ON rows_.voter = voters_.voter",
      answer
    )
  if (!repeats_agree(fit)) {
    return(table)
  }
  add_step(
    table, name,
    "SELECT item, voter,
      CASE WHEN MIN(answer) = MAX(answer) THEN MIN(answer) END AS answer
    FROM repeats_ GROUP BY item, voter"
  )
}
