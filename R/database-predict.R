# predict() on a lazy table. R encodes the table's distinct voters and answers
# as it would in memory, and the database applies those codes to every row.

# `encode` makes the fit's panel of a long data frame.
database_predict <- function(fit, lazy, encode, ties, type, threshold = NULL,
                             level = 0.95, call = caller_env()) {
  table <- stored_batch(fit, lazy, list(fit), call)
  if (is_score(fit)) {
    seen <- encode_pairs(stored_scores(table, fit, call), fit, encode)
    table <- add_fit_votes(table, seen, fit, score_sql(fit))
    return(lazy_scores(table, fit$parameters, interval_width(fit, level)))
  }
  table <- table |>
    add_answer_votes(fit, encode, call) |>
    add_shares(fit$parameters, length(fit$answers))
  if (type == "vote") {
    return(lazy_vote(table, ties, threshold))
  }
  columns <- c(
    item = "item", answer = table$answer_sql, probability = "confidence"
  )
  lazy_result(table, columns, "shares_ WHERE confidence IS NOT NULL")
}

# The stored_table() of new votes, for a fit or cascade with these `rules`.
stored_batch <- function(fit, lazy, rules, call) {
  size <- length(unlist(lapply(rules, `[[`, "parameters")))
  check_query_size(size, "parameters", "Fit fewer voters", call)
  grouping <- slice_columns(lazy, NULL, call)
  table <- stored_table(lazy, character(), call, grouping)
  check_stored_ids(table, call)
  check_stored_lengths(table, call)
  if (!repeats_agree(fit)) check_stored_repeats(table, call)
  # Items are decided one by one, so this only warns of groups that cut one.
  stored_slicing(table, grouping, FALSE, call)
  table
}

repeats_agree <- function(fit) identical(encoding_of(fit)$repeats, "agree")

# Adds the votes for classes or open answers, and the way back from their codes.
add_answer_votes <- function(table, fit, encode, call, name = "votes_") {
  seen <- encode_pairs(stored_pairs(table, fit), fit, encode)
  table <- table |>
    add_answer_codes(seen, fit, call) |>
    add_fit_votes(
      seen, fit, "answers_.code",
      "LEFT JOIN answers_ ON rows_.answer = answers_.answer", name
    )
  table$answer_sql <- "answer"
  if (has_classes(fit)) {
    values <- quote_values(seen$answers, table$con)
    table$answer_sql <- lookup_sql("answer", values)
    table$unread_sql <- paste("answer >", length(values))
    table$known_sql <- paste("answer <=", length(fit$answers))
  }
  table
}

# The stored `pairs` of a voter and an answer, with their keys, the `position`
# of the voter in the fit, and the `code` of the answer among the `answers`.
encode_pairs <- function(pairs, fit, encode) {
  if (nrow(pairs) == 0) {
    pairs[c("position", "code")] <- list(integer())
    return(list(pairs = pairs, answers = fit$answers))
  }
  # Counts choose the spelling of a class, and large ones do so in proportion.
  n <- as.double(pairs$n)
  rows <- rep(seq_along(n), ceiling(n / max(1, sum(n) / 1e5)))
  panel <- encode(tibble(
    item = seq_along(rows), voter = pairs$voter[rows],
    answer = pairs$answer[rows]
  ))
  votes <- list_votes(panel)
  at <- match(seq_along(n), rows[votes$item])
  pairs$position <- match(as_label(pairs$voter), fit$voters)
  pairs$position[!is.na(at)] <- votes$voter[at[!is.na(at)]]
  pairs$code <- votes$answer[at]
  list(pairs = pairs, answers = panel$answers)
}

# An open panel may have as many answers as votes. Those that encoding leaves
# as they are stay in the database, but for one example from each voter.
stored_pairs <- function(table, fit) {
  answer <- group <- "answer"
  key <- key_sql(table, "answer")
  if (!has_classes(fit) && is_text(table$examples$answer)) {
    answer <- key <- "MIN(answer)"
    abstain <- quote_text(setdiff(clean_label(fit$abstain), NA), table$con)
    changes <- c(
      "answer <> TRIM(answer)", sprintf(table$dialect$unusual, "answer"),
      sprintf("answer = %s", abstain)
    )
    group <- sprintf(
      "CASE WHEN %s THEN answer END", paste(changes, collapse = " OR ")
    )
  }
  query(
    table,
    "SELECT voter, %s AS voter_key, %s AS answer, %s AS answer_key,
      COUNT(*) AS n
    FROM (SELECT voter, answer, %s AS spelling FROM rows_) AS spelt_
    GROUP BY voter, %s",
    key_sql(table, "voter"), answer, key, group,
    if (answer == "answer") "answer" else "spelling"
  )
}

# The fit's own classes are coded too, as the table may gain them before the
# result is collected. What else it gains gets the code after the last.
add_answer_codes <- function(table, seen, fit, call) {
  pairs <- seen$pairs
  pairs <- pairs[!is.na(pairs$position) & !is.na(pairs$answer_key), ]
  abstain <- setdiff(clean_label(fit$abstain), NA)
  keys <- c(pairs$answer_key, as_label(fit$answers), abstain)
  codes <- c(pairs$code, seq_along(fit$answers), rep(NA, length(abstain)))
  needed <- !duplicated(keys)
  if (!has_classes(fit)) {
    # An open answer is its own code, so only one that changes needs a case.
    changes <- is_text(seen$answers) & as_label(seen$answers)[codes] != keys
    needed <- needed & (is.na(codes) | changes)
  }
  check_query_size(sum(needed), "spellings", "Clean the answers", call)
  codes <- codes[needed]
  sql <- rep("NULL", length(codes))
  voting <- codes[!is.na(codes)]
  sql[!is.na(codes)] <- if (has_classes(fit)) {
    voting
  } else {
    quote_text(as_label(seen$answers[voting]), table$con)
  }
  otherwise <- if (has_classes(fit)) length(seen$answers) + 1L else "answer"
  add_codes(table, "answers_", "answer", keys[needed], sql, otherwise)
}

# Adds the votes as the step `name`, with `answer` as SQL that may need a
# `join`. Every row stays, so that an item without votes keeps its row.
add_fit_votes <- function(table, seen, fit, answer, join = "",
                          name = "votes_") {
  pairs <- seen$pairs[!is.na(seen$pairs$position), ]
  keys <- c(pairs$voter_key, fit$voters)
  codes <- c(pairs$position, seq_along(fit$voters))[!duplicated(keys)]
  table <- table |>
    add_codes("voters_", "voter", unique(keys), codes) |>
    add_step(
      if (repeats_agree(fit)) "repeats_" else name,
      "SELECT item, voters_.code AS voter,
        CASE WHEN voters_.code IS NOT NULL THEN %s END AS answer
      FROM rows_ LEFT JOIN voters_ ON rows_.voter = voters_.voter %s",
      answer, join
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
