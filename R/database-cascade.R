# The replay of src/core/analysis/cascade.h as a query that stays lazy. Every
# step decides every item, and an item keeps the first verdict that settles it.

# The table of predict(). `encode` is as in database_predict().
database_cascade <- function(cascade, lazy, encode, ties, threshold,
                             call = caller_env()) {
  parameters <- lapply(cascade$rules, `[[`, "parameters")
  table <- stored_batch(cascade, lazy, parameters, call) |>
    add_answer_votes(cascade, encode, call, "replies_")
  steps <- seq_along(cascade$voters)
  # Step 0 keeps the row of an item on which nobody voted.
  verdicts <- c(
    vapply(steps, step_sql, "", cascade),
    "SELECT item, 0, NULL, 0, NULL, 0 FROM replies_ GROUP BY item"
  )
  settles <- c(
    "leads = 1",
    paste("confidence >=", lookup_sql("step", least_sql(cascade$stop_at))),
    if (has_classes(cascade)) paste("answer <=", length(cascade$answers))
  )
  n_asked <- sprintf("COALESCE(settled_at, %d)", length(steps))
  table |>
    add_step("verdicts_", "%s", paste(verdicts, collapse = "\nUNION ALL ")) |>
    add_step(
      "kept_",
      "SELECT * FROM (
        SELECT verdicts_.*, MAX(step) OVER (PARTITION BY item) AS last_step,
          MIN(CASE WHEN %s THEN step END) OVER (PARTITION BY item) AS settled_at
        FROM verdicts_
      ) AS ends_ WHERE step = COALESCE(settled_at, last_step)",
      paste(settles, collapse = " AND ")
    ) |>
    lazy_vote(ties, threshold, from = "kept_", more = c(
      n_asked = sprintf(table$dialect$integer, n_asked),
      cost = lookup_sql(n_asked, quote_numbers(cumsum(cascade$cost)))
    ))
}

# The shares by a step's rule, on the items where its voter votes. The step has
# a WITH clause of its own, as MariaDB allows 64 tables in one.
step_sql <- function(step, cascade) {
  rule <- cascade$rules[[step]]
  place <- match(cascade$voters[seq_len(step)], rule$voters)
  own <- list(with = sprintf(
    "WITH votes_ AS (
      SELECT item, %1$s AS voter, answer FROM (
        SELECT item, voter, answer, MAX(voter) OVER (PARTITION BY item) AS latest
        FROM replies_ WHERE voter <= %2$d AND answer IS NOT NULL
      ) AS asked_ WHERE latest = %2$d
    )",
    lookup_sql("voter", place), step
  ))
  shares <- add_shares(own, rule$parameters, length(cascade$answers))
  sprintf(
    "SELECT item, %d AS step, answer, n_votes, confidence, leads
    FROM (%s) AS step_",
    step, query_sql(shares, "SELECT * FROM shares_")
  )
}
