# The replay of src/core/analysis/cascade.h as a query that stays lazy. Every
# step decides every item, and an item keeps the first verdict that settles it.

# The table of predict(). `encode` is as in database_predict().
database_cascade <- function(cascade, lazy, ties, promise, encode,
                             call = caller_env()) {
  rules <- c(cascade$rules, cascade$calibrations)
  table <- stored_batch(cascade, lazy, rules, call) |>
    add_answer_votes(cascade, encode, call, "replies_")
  totals <- quote_numbers(vapply(cascade$reliance$sway, sum, 1))
  lack <- paste(lookup_sql("step", totals), "- sway")
  n_asked <- sprintf("COALESCE(settled_at, %d)", length(cascade$voters))
  table <- add_verdicts(table, cascade) |>
    add_leaders("verdicts_", "item, step") |>
    add_step(
      "kept_",
      "SELECT * FROM (
        SELECT leaders_.*, MAX(step) OVER (PARTITION BY item) AS last_step,
          MIN(%s) OVER (PARTITION BY item) AS settled_at
        FROM leaders_
      ) AS ends_ WHERE step = COALESCE(settled_at, last_step)",
      when_sql(c("leads = 1", settles_sql(cascade, lack)), "step")
    )
  more <- c(
    n_asked = sprintf(table$dialect$integer, n_asked),
    cost = lookup_sql(n_asked, quote_numbers(cumsum(cascade$cost))),
    agreement = when_sql(decided_sql(ties), "agreement")
  )
  # An item that no step settles is asked to the end, whoever voted last.
  lack <- sprintf(
    "CASE WHEN settled_at IS NULL THEN %s - last_sway ELSE %s END",
    totals[length(totals)], lack
  )
  promised <- promise_sql(promise, cascade$reliance, lack)
  lazy_vote(table, table$answer_sql, ties, promised, "kept_", more)
}

# Whether a step's verdict ends the asking.
settles_sql <- function(cascade, lack) {
  least <- function(field) lookup_sql("step", least_sql(cascade[[field]]))
  agrees <- paste("agreement >=", least("stop_at"))
  if (all(cascade$release_at == 0)) {
    return(agrees)
  }
  sprintf(
    "((%1$s AND %2$s >= %3$s)
      OR (%3$s > 0 AND confidence < %4$s AND %5$s <= %6$s))",
    agrees, assured_sql("confidence", lack, cascade$reliance),
    least("release_at"), least("give_up_at"),
    # The lack is a difference of sums here, and may be off by rounding.
    lack, quote_numbers(cascade$reliance$slack + 1e-9)
  )
}

# Adds `verdicts_`: the `agreement` by each `step`'s rule, with the `confidence`
# by its calibration, and the votes' `sway` at that step and at the last. Step 0
# keeps the row of an item on which nobody voted.
add_verdicts <- function(table, cascade) {
  steps <- seq_along(cascade$voters)
  sway <- cascade$reliance$sway
  for (step in steps) {
    table <- table |>
      add_step_shares("rule", step, cascade$rules, sway[[step]], cascade) |>
      add_step_shares(
        "check", step, cascade$calibrations, sway[[length(sway)]], cascade
      )
  }
  parts <- sprintf(
    "SELECT item, %1$d AS step, answer, n_votes, sway, 0 AS last_sway, leads,
      confidence AS agreement, NULL AS confidence FROM rule_%1$d_
    UNION ALL
    SELECT item, %1$d, answer, n_votes, 0, sway, 0, NULL, confidence
    FROM check_%1$d_",
    steps
  )
  add_step(
    table, "verdicts_",
    "SELECT item, step, answer, MAX(n_votes) AS n_votes, MAX(sway) AS sway,
      MAX(last_sway) AS last_sway, MAX(leads) AS leads,
      MAX(agreement) AS agreement, COALESCE(MAX(confidence), 0) AS confidence
    FROM (
      %s UNION ALL SELECT item, 0, NULL, 0, 0, 0, 0, NULL, NULL FROM replies_
    ) AS steps_ GROUP BY item, step, answer",
    paste(parts, collapse = "\nUNION ALL ")
  )
}

# Adds the shares by the step's one of the `rules`, on the items where its voter
# votes. They have a WITH clause of their own, so that they can share names.
add_step_shares <- function(table, name, step, rules, sway, cascade) {
  rule <- rules[[step]]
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
    add_shares(rule$parameters, length(cascade$answers), sway[order(place)])
  add_step(
    table, sprintf("%s_%d_", name, step), "%s SELECT * FROM shares_", own$with
  )
}
