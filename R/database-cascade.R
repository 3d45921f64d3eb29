# The replay of src/core/analysis/cascade.h as a query that stays lazy. Every
# step decides every item, and an item keeps the first verdict that settles it.

# The table of predict(). `encode` is as in database_predict().
database_cascade <- function(cascade, lazy, ties, threshold, encode,
                             call = caller_env()) {
  rules <- c(cascade$rules, cascade$calibrations)
  table <- stored_batch(cascade, lazy, rules, call) |>
    add_answer_votes(cascade, encode, call, "replies_")
  settles <- c(
    "leads = 1",
    paste("confidence >=", lookup_sql("step", least_sql(cascade$stop_at))),
    table$known_sql
  )
  n_asked <- sprintf("COALESCE(settled_at, %d)", length(cascade$voters))
  more <- c(
    n_asked = sprintf(table$dialect$integer, n_asked),
    cost = lookup_sql(n_asked, quote_numbers(cumsum(cascade$cost)))
  )
  add_verdicts(table, cascade) |>
    add_step(
      "kept_",
      "SELECT * FROM (
        SELECT verdicts_.*, MAX(step) OVER (PARTITION BY item) AS last_step,
          MIN(CASE WHEN %s THEN step END) OVER (PARTITION BY item) AS settled_at
        FROM verdicts_
      ) AS ends_ WHERE step = COALESCE(settled_at, last_step)",
      paste(settles, collapse = " AND ")
    ) |>
    lazy_vote(ties, threshold, "kept_", more, "probability")
}

# Adds `verdicts_`: the shares by each `step`'s rule, with the `probability` by
# its calibration. Step 0 keeps the row of an item on which nobody voted.
add_verdicts <- function(table, cascade) {
  steps <- seq_along(cascade$voters)
  for (step in steps) {
    table <- table |>
      add_step_shares("rule", step, cascade$rules[[step]], cascade) |>
      add_step_shares("check", step, cascade$calibrations[[step]], cascade)
  }
  parts <- sprintf(
    "SELECT item, %1$d AS step, answer, n_votes, confidence, leads,
      NULL AS probability FROM rule_%1$d_
    UNION ALL
    SELECT item, %1$d, answer, n_votes, NULL, 0, confidence FROM check_%1$d_",
    steps
  )
  add_step(
    table, "verdicts_",
    "SELECT item, step, answer, MAX(n_votes) AS n_votes, MAX(leads) AS leads,
      MAX(confidence) AS confidence,
      COALESCE(MAX(probability), 0) AS probability
    FROM (
      %s UNION ALL SELECT item, 0, NULL, 0, NULL, 0, NULL FROM replies_
    ) AS steps_ GROUP BY item, step, answer",
    paste(parts, collapse = "\nUNION ALL ")
  )
}

# Adds the shares by a `rule`, on the items where the step's voter votes. They
# have a WITH clause of their own, so that the rules can share their names.
add_step_shares <- function(table, name, step, rule, cascade) {
  place <- match(cascade$voters[seq_len(step)], rule$voters)
  votes <- sprintf(
    "WITH votes_ AS (
      SELECT item, %1$s AS voter, answer FROM (
        SELECT replies_.*, MAX(voter) OVER (PARTITION BY item) AS latest
        FROM replies_ WHERE voter <= %2$d AND answer IS NOT NULL
      ) AS asked_ WHERE latest = %2$d
    )",
    lookup_sql("voter", place), step
  )
  own <- list(with = votes) |>
    add_shares(rule$parameters, length(cascade$answers))
  add_step(
    table, sprintf("%s_%d_", name, step), "%s SELECT * FROM shares_", own$with
  )
}
