# The rule of src/core/methods/score_rule.h as a query that stays lazy.

# One score of each voter, in the form of stored_pairs().
stored_scores <- function(table, fit, call) {
  example <- table$examples$answer
  if (length(example) > 0 && !is.numeric(example)) {
    stop_voteworth(
      c(
        "Scores in a database must be stored as numbers.",
        i = "Convert {.field answer} with {.fn dplyr::mutate}."
      ),
      "scores",
      call = call
    )
  }
  # Infinite values, and the words that SQLite allows among numbers, must be
  # the fit's abstentions.
  strays <- query(
    table, "SELECT DISTINCT %s AS stray FROM rows_ WHERE NOT (%s) LIMIT 1000",
    key_sql(table, "answer"), finite_sql
  )
  as_scores(as.character(strays$stray), fit$abstain, "scores", call)
  query(
    table,
    "SELECT voter, %s AS voter_key, MIN(%s) AS answer, 1 AS n
    FROM rows_ GROUP BY voter",
    key_sql(table, "voter"), score_sql(fit)
  )
}

finite_sql <- "answer BETWEEN -1.797e308 AND 1.797e308"

# The stored answer, or NULL for an abstention.
score_sql <- function(fit) {
  abstain <- parse_score(clean_label(fit$abstain))
  votes <- sprintf("answer <> %s", quote_numbers(abstain[is.finite(abstain)]))
  sprintf(
    "CASE WHEN %s THEN answer END",
    paste(c(finite_sql, votes), collapse = " AND ")
  )
}

# The table of predict(), from the step `votes_`. An interval is `width` spreads
# on either side.
lazy_scores <- function(table, parameters, width) {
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
        %s + SUM(CASE WHEN answer IS NOT NULL THEN %s END) AS presence
      FROM votes_ GROUP BY item",
      lookup_sql("voter", terms), quote_numbers(parameters$base),
      lookup_sql("voter", quote_numbers(parameters$share))
    ) |>
    add_step(
      "combined_",
      "SELECT item, n_votes, CASE WHEN presence > 0 THEN total / presence END
          AS combined,
        CASE WHEN presence > 0 AND presence < 1 THEN 1 / presence - 1 ELSE 0 END
          AS gaps
      FROM sums_"
    ) |>
    add_step(
      "linked_",
      "SELECT item, n_votes, %s AS answer, SQRT(POWER(%s, 2) + %s * gaps)
        AS spread
      FROM combined_",
      clamp_sql(link(parameters$link_answer), parameters$limits),
      link(parameters$link_spread), quote_numbers(parameters$gap_variance)
    )
  columns <- c(
    item = "item", answer = "answer", bounds_sql(width, parameters$limits),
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
