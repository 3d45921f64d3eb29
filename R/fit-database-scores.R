# The rule of src/core/methods/score_rule.h as a query that stays lazy.

# Adds `votes_`, with the scores that the fit takes, and says what it doesn't.
add_score_votes <- function(table, fit, encode, call) {
  fit <- with_told_abstain(fit, table)
  pairs <- stored_scores(table, fit, call)
  voters <- encode_pairs(table, pairs, pairs$score, fit, encode)$pairs
  table <- add_fit_votes(table, voters, fit, score_sql(table, fit), "scored_")
  limits <- fit[["score_limits"]]
  within <- if (!is.null(limits)) {
    limits[] <- quote_numbers(sign(limits) * pmin(abs(limits), max_sql_number))
    sprintf(
      "answer BETWEEN %s AND %s",
      lookup_sql("voter", limits[, 1]), lookup_sql("voter", limits[, 2])
    )
  }
  off_scale <- if (!is.null(limits) && nrow(pairs) > 0) {
    query(
      table, "SELECT voter, COUNT(*) AS n FROM scored_ WHERE NOT (%s)
      GROUP BY voter", within
    )
  }
  report_unusable(
    count_unusable(voters, pairs$stray, fit, call),
    if (NROW(off_scale) > 0) {
      tibble(voter = rep(as.integer(off_scale$voter), as.double(off_scale$n)))
    },
    fit
  )
  add_step(
    table, "votes_", "SELECT item, voter, %s AS answer FROM scored_",
    when_sql(within, "answer")
  )
}

# For each voter one `score`, and a row for each `stray`: an infinite value, or
# a word, which SQLite allows among numbers.
stored_scores <- function(table, fit, call) {
  example <- table$examples$answer
  pairs <- if (length(example) == 0 || is.numeric(example)) {
    query_rows(
      table, call,
      "SELECT %s AS voter_key, stray, MIN(score) AS score, COUNT(*) AS n
      FROM (SELECT voter, %s AS stray, %s AS score FROM rows_) AS scores_
      GROUP BY voter, stray",
      key_sql(table, "voter"),
      when_sql(paste("NOT", finite_sql(table)), key_sql(table, "answer")),
      score_sql(table, fit)
    )
  }
  if (is.null(pairs) || any(is.finite(parse_number(pairs$stray)))) {
    stop_voteworth(
      c(
        "Scores in a database must be stored as numbers.",
        i = "Convert {.field answer} with {.fn dplyr::mutate}."
      ),
      "scores",
      call = call
    )
  }
  pairs
}

finite_sql <- function(table) {
  sprintf(
    "(%1$s BETWEEN -%2$s AND %2$s)",
    sprintf(table$dialect$double, "answer"), quote_numbers(max_sql_number)
  )
}

# The stored score, or NULL for an abstention.
score_sql <- function(table, fit) {
  score <- sprintf(table$dialect$double, "answer")
  abstain <- Filter(is.finite, parse_number(fit$abstain))
  votes <- sprintf("%s <> %s", score, quote_numbers(abstain))
  when_sql(c(finite_sql(table), votes), score)
}

# The table of predict(), from the step `votes_`. An interval is `width` spreads
# on either side.
lazy_scores <- function(table, fit, width, promise) {
  parameters <- fit$parameters
  owner <- rep(seq_along(parameters$n_knots), parameters$n_knots)
  terms <- unlist(Map(
    curve_sql, "answer", split(parameters$knot_vote, owner),
    split(parameters$knot_score * parameters$weight[owner], owner)
  ))
  link <- function(y) curve_sql("combined", parameters$link_score, y)
  table <- table |>
    add_step(
      "sums_",
      "SELECT item, COUNT(answer) AS n_votes, SUM(%s) AS total,
        %s + SUM(CASE WHEN answer IS NOT NULL THEN %s END) AS presence,
        SUM(CASE WHEN answer IS NOT NULL THEN %s ELSE 0 END) AS sway
      FROM votes_ GROUP BY item",
      lookup_sql("voter", terms), quote_numbers(parameters$base),
      lookup_sql("voter", quote_numbers(parameters$share)),
      sway_sql(if (binds(promise)) fit$reliance$sway)
    ) |>
    add_step(
      "combined_",
      "SELECT item, n_votes, sway,
        CASE WHEN presence > 0 THEN total / presence END AS combined,
        CASE WHEN presence > 0 AND presence < 1 THEN 1 / presence - 1 ELSE 0 END
          AS gaps
      FROM sums_"
    ) |>
    add_step(
      "linked_",
      "SELECT item, n_votes, sway, %s AS answer,
        SQRT(POWER(%s, 2) + %s * gaps) AS spread
      FROM combined_",
      clamp_sql(link(parameters$link_answer), parameters$limits),
      link(parameters$link_spread), quote_numbers(parameters$gap_variance)
    )
  # As round_probability().
  promised <- promise_sql(
    promise, fit$reliance, lack_sql(fit$reliance$sway),
    "(0.5 + ABS(answer - 0.5))", "CASE WHEN answer > 0.5 THEN 2 ELSE 1 END",
    "answer <> 0.5"
  )
  columns <- c(
    item = "item", answer = when_sql(promised, "answer"),
    bounds_sql(width, parameters$limits),
    n_votes = sprintf(table$dialect$integer, "n_votes")
  )
  lazy_result(table, columns, "linked_")
}

bounds_sql <- function(width, limits) {
  if (is.na(width)) {
    # A bare NULL would have no type.
    missing <- "NULLIF(answer, answer)"
    return(c(lower = missing, upper = missing))
  }
  bounds <- sprintf("answer + %s * spread", quote_numbers(c(-width, width)))
  set_names(clamp_sql(bounds, limits), c("lower", "upper"))
}

# Straight between the knots `x`, which rise, and flat beyond them.
curve_sql <- function(at, x, y) {
  last <- length(x)
  from <- quote_numbers(x)
  height <- quote_numbers(y)
  between <- sprintf(
    "WHEN %1$s < %2$s THEN %3$s + (%1$s - %4$s) * %5$s",
    at, from[-1], height[-last], from[-last], quote_numbers(diff(y) / diff(x))
  )
  sprintf(
    "CASE WHEN %1$s <= %2$s THEN %3$s WHEN %1$s >= %4$s THEN %5$s %6$s END",
    at, from[1], height[1], from[last], height[last],
    paste(between[diff(x) > 0], collapse = " ")
  )
}

# LEAST() and GREATEST() differ between engines in what they make of NULL.
clamp_sql <- function(x, limits) {
  sprintf(
    "CASE WHEN %1$s < %2$s THEN %2$s WHEN %1$s > %3$s THEN %3$s ELSE %1$s END",
    x, quote_numbers(limits[1]), quote_numbers(limits[2])
  )
}
