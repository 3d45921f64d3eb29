# The rules of src/core/methods as queries that stay lazy.
#
# They start from the step `votes_`: an `item`, a `voter` as a position in the
# rule, and an `answer` that sorts as ties are settled, NULL for no vote. They
# end in `shares_`: each `item` and `answer` in question, with its `confidence`,
# whether it `leads` (1 or 0), and the item's `n_votes`. An item's abstentions
# are one row with no confidence.

# As kTieTolerance in the core.
tie_tolerance <- 1e-10

# The table of corrected_vote().
database_vote <- function(panel, weights, ties) {
  panel$table |>
    add_codes("voters_", "voter", panel$voter_keys, seq_along(weights)) |>
    add_step(
      "votes_",
      "SELECT item, code AS voter, answer
      FROM rows_ LEFT JOIN voters_ ON rows_.voter = voters_.voter"
    ) |>
    add_weighted_shares(list(weight = weights)) |>
    lazy_vote(ties)
}

# As the core chooses a rule. Answers above `n_classes` are those that the fit
# never saw.
add_shares <- function(table, parameters, n_classes) {
  if (has_name(parameters, "table")) {
    add_softmax(add_class_scores(table, parameters, n_classes))
  } else if (has_name(parameters, "none")) {
    weight <- lookup_sql("voter", quote_numbers(parameters$weight))
    add_softmax(add_answer_scores(table, weight), parameters$none)
  } else {
    add_weighted_shares(table, parameters, n_classes)
  }
}

# Adds `scores_`: each answer given, its `n` votes and their summed `weight`.
add_answer_scores <- function(table, weight) {
  add_step(
    table, "scores_",
    "SELECT item, answer, COUNT(answer) AS n,
      SUM(CASE WHEN answer IS NOT NULL THEN %s END) AS score
    FROM votes_ GROUP BY item, answer",
    weight
  )
}

add_weighted_shares <- function(table, parameters, n_classes = 0) {
  # Scaling keeps the sums of huge weights finite.
  weights <- parameters$weight / max(parameters$weight, .Machine$double.xmin)
  weight <- lookup_sql("voter", quote_numbers(weights)) |>
    sprintf(fmt = "NULLIF(%s, 0)")
  if (has_name(parameters, "lean")) {
    cell <- sprintf("(voter - 1) * %d + answer", n_classes)
    weight <- sprintf(
      "%s * CASE WHEN answer <= %d THEN %s ELSE 1 END",
      weight, n_classes, lookup_sql(cell, quote_numbers(parameters$lean))
    )
  }
  add_step(
    add_answer_scores(table, weight), "shares_",
    "SELECT item, answer, SUM(n) OVER (PARTITION BY item) AS n_votes,
      score / SUM(score) OVER (PARTITION BY item) AS confidence,
      CASE WHEN score >= %s * MAX(score) OVER (PARTITION BY item)
        THEN 1 ELSE 0 END AS leads
    FROM scores_",
    quote_numbers(1 - tie_tolerance)
  )
}

# Adds `scores_` by a table of each class's score for each voter and answer. A
# vote has a row for each class, and one (class 0) for itself, which counts it
# and scores an answer that the fit never saw.
add_class_scores <- function(table, parameters, n_classes) {
  gains <- quote_numbers(parameters$table)
  cell <- sprintf("((voter - 1) * %1$d + answer - 1) * %1$d + label", n_classes)
  classes <- paste("SELECT", 0:n_classes, "AS label", collapse = " UNION ALL ")
  table <- table |>
    add_step("classes_", classes) |>
    add_step(
      "gains_",
      "SELECT item, CASE WHEN label = 0 THEN answer ELSE label END AS answer,
        CASE WHEN label = 0 THEN answer END AS given,
        CASE WHEN label > 0 AND answer <= %1$d THEN %2$s
          WHEN label = 0 AND answer > %1$d THEN %3$s ELSE 0 END AS gain
      FROM votes_ CROSS JOIN classes_ WHERE label = 0 OR answer IS NOT NULL",
      n_classes, lookup_sql(cell, utils::head(gains, -n_classes)),
      lookup_sql("voter", quote_numbers(pmax(parameters$weight, 0)))
    ) |>
    add_step(
      "sums_",
      "SELECT item, answer, COUNT(given) AS n, SUM(gain) + %s AS score
      FROM gains_ GROUP BY item, answer",
      recode_sql(
        "answer", seq_len(n_classes), utils::tail(gains, n_classes), "0"
      )
    ) |>
    add_step(
      "levelled_",
      "SELECT item, answer, n, score + CASE WHEN answer <= %1$d THEN 0
        WHEN answer > %1$d THEN MIN(CASE WHEN answer <= %1$d THEN score END)
          OVER (PARTITION BY item) END AS score
      FROM sums_",
      n_classes
    )
  if (parameters$n_labelled > 0) {
    return(add_step(table, "scores_", "SELECT * FROM levelled_"))
  }
  # Only gold can show that all the voters are wrong.
  add_step(
    table, "scores_",
    "SELECT item, answer, n,
      CASE WHEN n > 0 AND n = n_votes AND score < least_score
        THEN least_score ELSE score END AS score
    FROM (
      SELECT levelled_.*, SUM(n) OVER (PARTITION BY item) AS n_votes,
        MAX(CASE WHEN n = 0 THEN score END) OVER (PARTITION BY item) + 1e-6
          AS least_score
      FROM levelled_
    ) AS rivals_"
  )
}

# `none` is the score for no voter being right, if the rule has one.
add_softmax <- function(table, none = NULL) {
  table |>
    add_step(
      "gaps_",
      "SELECT item, answer, n, score,
        MAX(score) OVER (PARTITION BY item) AS best
      FROM scores_"
    ) |>
    add_step(
      "shares_",
      "SELECT item, answer, SUM(n) OVER (PARTITION BY item) AS n_votes,
        %1$s / (SUM(%1$s) OVER (PARTITION BY item) + %2$s) AS confidence,
        CASE WHEN score >= best - %3$s THEN 1 ELSE 0 END AS leads
      FROM gaps_",
      exp_sql("score - best"),
      if (is.null(none)) "0" else exp_sql(paste(quote_numbers(none), "- best")),
      quote_numbers(tie_tolerance)
    )
}

# Some engines raise an error where the result is too small or large to hold.
exp_sql <- function(x) {
  sprintf(
    "EXP(CASE WHEN %1$s < -300 THEN -300 WHEN %1$s > 300 THEN 300
      ELSE %1$s END)",
    x
  )
}

# The confidence that reaches a threshold. SQL has no infinite number.
least_sql <- function(threshold) {
  quote_numbers(pmin(pmax(threshold, 0), 2) * (1 - tie_tolerance))
}

# A row for each item `from` a step of shares, with `more` columns as SQL. The
# `threshold` applies to the column `measure`. If the table has them, its
# `answer_sql` turns an answer into its value, and an item with an answer for
# which its `unread_sql` holds is not decided. Only an answer for which its
# `known_sql` holds can reach a threshold.
lazy_vote <- function(table, ties, threshold = NULL, from = "shares_",
                      more = NULL, measure = "confidence") {
  decided <- paste(
    if (ties == "abstain") "n_tied = 1" else "leads = 1", "AND n_unread = 0"
  )
  if_decided <- function(x) sprintf("CASE WHEN %s THEN %s END", decided, x)
  table <- add_step(
    table, "ranked_",
    "SELECT %1$s.*, SUM(leads) OVER (PARTITION BY item) AS n_tied,
      COUNT(CASE WHEN %2$s THEN 1 END) OVER (PARTITION BY item) AS n_unread,
      ROW_NUMBER() OVER (PARTITION BY item ORDER BY leads DESC, answer) AS place
    FROM %1$s",
    from, table$unread_sql %||% "1 = 0"
  )
  passes <- c(
    decided, paste(measure, ">=", least_sql(threshold %||% 0)),
    if (isTRUE(threshold > 0)) table$known_sql
  )
  columns <- c(
    item = "item",
    answer = sprintf(
      "CASE WHEN %s THEN %s END", paste(passes, collapse = " AND "),
      table$answer_sql %||% "answer"
    ),
    confidence = if_decided("confidence"),
    n_votes = sprintf(table$dialect$integer, "n_votes"),
    tied = "n_tied > 1", more
  )
  columns[[measure]] <- if_decided(measure)
  lazy_result(table, columns, "ranked_ WHERE place = 1")
}
