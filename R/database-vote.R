# The rules of src/core/methods as queries that stay lazy.
#
# They start from the step `votes_`: an `item`, a `voter` as a position in the
# rule, and an `answer` that sorts as ties are settled, NULL for no vote. They
# end in `shares_`: each `item` and `answer` in question, with its `confidence`,
# whether it `leads` (1 or 0), the item's `n_votes`, and the `sway` of those who
# gave them (see new_reliance()). An item's abstentions are one row with no
# confidence.

# As kTieTolerance in the core.
tie_tolerance <- 1e-10

# The table of corrected_vote().
database_vote <- function(panel, weights, ties) {
  panel$table |>
    add_voter_codes(panel$voter_keys) |>
    add_step(
      "votes_",
      "SELECT item, code AS voter, answer
      FROM rows_ LEFT JOIN voters_ ON rows_.voter = voters_.voter"
    ) |>
    add_shares(list(weight = weights)) |>
    add_leaders("shares_", "item") |>
    lazy_vote(answer_sql(panel, panel$table$con), ties)
}

# As the core chooses a rule. `sway` is NULL or has a number for each voter.
add_shares <- function(table, parameters, n_classes = 0, sway = NULL) {
  sway <- sway_sql(sway)
  if (has_name(parameters, "table")) {
    add_softmax(add_class_scores(table, parameters, n_classes, sway))
  } else if (has_name(parameters, "none")) {
    weight <- lookup_sql("voter", quote_numbers(parameters$weight))
    add_softmax(add_answer_scores(table, weight, sway), parameters$none)
  } else {
    add_weighted_shares(table, parameters, n_classes, sway)
  }
}

sway_sql <- function(sway) {
  if (is.null(sway)) "0" else lookup_sql("voter", quote_numbers(sway))
}

# Adds `scores_`: each answer given, its `n` votes, and their summed `weight`
# and `sway`.
add_answer_scores <- function(table, weight, sway) {
  add_step(
    table, "scores_",
    "SELECT item, answer, COUNT(answer) AS n,
      SUM(CASE WHEN answer IS NOT NULL THEN %s END) AS score,
      SUM(CASE WHEN answer IS NOT NULL THEN %s ELSE 0 END) AS sway
    FROM votes_ GROUP BY item, answer",
    weight, sway
  )
}

item_totals_sql <- "SUM(n) OVER (PARTITION BY item) AS n_votes,
  SUM(sway) OVER (PARTITION BY item) AS sway"

add_weighted_shares <- function(table, parameters, n_classes, sway) {
  # Scaling keeps the sums of huge weights finite.
  weights <- parameters$weight / max(parameters$weight, .Machine$double.xmin)
  weight <- lookup_sql("voter", quote_numbers(weights)) |>
    sprintf(fmt = "NULLIF(%s, 0)")
  if (has_name(parameters, "lean")) {
    cell <- sprintf("(voter - 1) * %d + answer", n_classes)
    lean <- lookup_sql(cell, quote_numbers(parameters$lean))
    weight <- paste(weight, "*", lean)
  }
  add_step(
    add_answer_scores(table, weight, sway), "shares_",
    "SELECT item, answer, %s,
      score / SUM(score) OVER (PARTITION BY item) AS confidence,
      CASE WHEN score >= %s * MAX(score) OVER (PARTITION BY item)
        THEN 1 ELSE 0 END AS leads
    FROM scores_",
    item_totals_sql, quote_numbers(1 - tie_tolerance)
  )
}

# Adds `scores_` by a table of each class's score for each voter and answer. A
# vote has a row for each class, and an abstention one row.
add_class_scores <- function(table, parameters, n_classes, sway) {
  gains <- quote_numbers(parameters$table)
  cell <- sprintf("((voter - 1) * %1$d + answer - 1) * %1$d + label", n_classes)
  classes <- paste("SELECT", seq_len(n_classes), "AS label")
  name <- if (parameters$n_labelled > 0) "scores_" else "sums_"
  table <- table |>
    add_step("classes_", paste(classes, collapse = " UNION ALL ")) |>
    add_step(
      "gains_",
      "SELECT item, CASE WHEN answer IS NOT NULL THEN label END AS answer,
        CASE WHEN answer = label THEN %s END AS given, %s AS gain
      FROM votes_ CROSS JOIN classes_ WHERE label = 1 OR answer IS NOT NULL",
      sway, lookup_sql(cell, utils::head(gains, -n_classes))
    ) |>
    add_step(
      name,
      "SELECT item, answer, COUNT(given) AS n, SUM(gain) + %s AS score,
        COALESCE(SUM(given), 0) AS sway
      FROM gains_ GROUP BY item, answer",
      lookup_sql("answer", utils::tail(gains, n_classes))
    )
  if (parameters$n_labelled > 0) {
    return(table)
  }
  # Only gold can show that all the voters are wrong.
  add_step(
    table, "scores_",
    "SELECT item, answer, n, sway,
      CASE WHEN n > 0 AND n = n_votes AND score < least_score
        THEN least_score ELSE score END AS score
    FROM (
      SELECT sums_.*, SUM(n) OVER (PARTITION BY item) AS n_votes,
        MAX(CASE WHEN n = 0 THEN score END) OVER (PARTITION BY item) + 1e-6
          AS least_score
      FROM sums_
    ) AS rivals_"
  )
}

# `none` is the score for no voter being right, if the rule has one.
add_softmax <- function(table, none = NULL) {
  table |>
    add_step(
      "gaps_",
      "SELECT item, answer, n, score, sway,
        MAX(score) OVER (PARTITION BY item) AS best
      FROM scores_"
    ) |>
    add_step(
      "shares_",
      "SELECT item, answer, %4$s,
        %1$s / (SUM(%1$s) OVER (PARTITION BY item) + %2$s) AS confidence,
        CASE WHEN score >= best - %3$s THEN 1 ELSE 0 END AS leads
      FROM gaps_",
      exp_sql("score - best"),
      if (is.null(none)) "0" else exp_sql(paste(quote_numbers(none), "- best")),
      quote_numbers(tie_tolerance), item_totals_sql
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

# Adds `leaders_`: for each value of the `keys`, the leading row `from` a step
# of shares, and the `n_tied` that lead.
add_leaders <- function(table, from, keys) {
  add_step(
    table, "leaders_",
    "SELECT * FROM (
      SELECT %1$s.*, SUM(leads) OVER (PARTITION BY %2$s) AS n_tied,
        ROW_NUMBER() OVER (PARTITION BY %2$s ORDER BY leads DESC, answer)
          AS place
      FROM %1$s
    ) AS ranked_ WHERE place = 1",
    from, keys
  )
}

# The table of verdicts `from` a step of leaders, with `more` columns as SQL.
# `answer` gives an answer's value, and `promised` says whether it may go out.
lazy_vote <- function(table, answer, ties, promised = NULL, from = "leaders_",
                      more = NULL) {
  decided <- decided_sql(ties)
  columns <- c(
    item = "item", answer = when_sql(c(decided, promised), answer),
    confidence = when_sql(decided, "confidence"),
    n_votes = sprintf(table$dialect$integer, "n_votes"),
    tied = "n_tied > 1", more
  )
  lazy_result(table, columns, from)
}

decided_sql <- function(ties) {
  if (ties == "abstain") "n_tied = 1" else "n_tied > 0"
}

# As keep_promise(): the conditions on which a verdict goes out. The others are
# SQL for its `class` as a code, and as in assured_sql().
promise_sql <- function(promise, reliance, lack, confidence = "confidence",
                        class = "answer", is_single = "n_tied = 1") {
  if (!binds(promise)) {
    return(NULL)
  }
  assured <- assured_sql(confidence, lack, reliance)
  c(
    is_single, sprintf("%s = %d", class, promise$class),
    paste(assured, ">=", least_sql(promise$threshold))
  )
}

binds <- function(promise) {
  isTRUE(promise$threshold > 0) || !is.null(promise$class)
}

# As missing_sway().
lack_sql <- function(sway) paste(quote_numbers(sum(sway)), "- sway")

# As assured_confidence().
assured_sql <- function(confidence, lack, reliance) {
  excess <- sprintf(
    "CASE WHEN %1$s > %2$s THEN %1$s - %2$s ELSE 0 END",
    lack, quote_numbers(reliance$slack)
  )
  if (!reliance$odds) {
    return(sprintf("%s * (1 - %s)", confidence, excess))
  }
  sprintf("%1$s / (%1$s + (1 - %1$s) * %2$s)", confidence, exp_sql(excess))
}

# As least_confidence(), and finite.
least_sql <- function(threshold) {
  quote_numbers(pmin(pmax(threshold, 0), 2) * (1 - tie_tolerance))
}
