# The queries behind a database source: pair counts and coverage.
#
# An item's figures come from window functions. Joined back from a subquery, of
# whose size a planner knows little, they could take a nested loop.

# lintr knows a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
pair_counts.voteworth_database <- function(panel, against, class = NULL) {
  if (against == "gold" && is_weighted(panel)) {
    return(pair_counts(panel$labelled, against, class))
  }
  counts <- set_names(c("common", "wrong_a", "wrong_b", "both", "same"))
  found <- query(
    panel$table,
    ", judged_ AS (%s), pairs_ AS (
    SELECT a.voter AS voter_a, b.voter AS voter_b, COUNT(*) AS n_common,
      COUNT(CASE WHEN a.answer <> a.reference THEN 1 END) AS n_wrong_a,
      COUNT(CASE WHEN b.answer <> a.reference THEN 1 END) AS n_wrong_b,
      COUNT(CASE WHEN a.answer <> a.reference AND b.answer <> a.reference
        THEN 1 END) AS n_both,
      COUNT(CASE WHEN a.answer <> a.reference AND a.answer = b.answer
        THEN 1 END) AS n_same
    FROM judged_ AS a JOIN rows_ AS b ON a.item = b.item AND a.voter < b.voter
    WHERE b.answer IS NOT NULL
    GROUP BY a.voter, b.voter)
    SELECT %s AS key_a, %s AS key_b, %s FROM pairs_",
    judged_votes_sql(panel$table, against, class),
    key_sql(panel$table, "voter", "voter_a"),
    key_sql(panel$table, "voter", "voter_b"), toString(paste0("n_", counts))
  )
  # The voters are in the database's order, so `a` comes before `b` here too.
  a <- match_stored(found$key_a, panel$voter_keys)
  b <- match_stored(found$key_b, panel$voter_keys)
  m <- length(panel$voters)
  position <- choose(m, 2) - choose(m - a + 1, 2) + b - a
  lapply(counts, function(count) {
    n <- as.double(found[[paste0("n_", count)]])
    replace(numeric(choose(m, 2)), position, n)
  })
}

# The votes on the items that have a `reference`, each with it.
judged_votes_sql <- function(table, against, class) {
  if (against == "majority") {
    # BigQuery doesn't partition by floating-point numbers.
    return(sprintf(
      "SELECT item, voter, answer, FIRST_VALUE(answer)
        OVER (PARTITION BY item ORDER BY n DESC, answer) AS reference
      FROM (
        SELECT item, voter, answer,
          COUNT(*) OVER (PARTITION BY item, %s) AS n
        FROM rows_ WHERE answer IS NOT NULL
      ) AS tallied_",
      key_sql(table, "answer")
    ))
  }
  of_class <- sprintf("AND reference = %d", class)
  paste(
    "SELECT * FROM (
      SELECT item, voter, answer, FIRST_VALUE(gold) OVER (
        PARTITION BY item ORDER BY CASE WHEN gold IS NULL THEN 1 ELSE 0 END
      ) AS reference
      FROM rows_
    ) AS labelled_ WHERE answer IS NOT NULL AND reference IS NOT NULL",
    of_class
  )
}

#' @export
gold_classes.voteworth_database <- function(panel) {
  sort(as.integer(query(
    panel$table, "SELECT DISTINCT gold FROM rows_ WHERE gold IS NOT NULL"
  )$gold))
}

#' @export
vote_coverage.voteworth_database <- function(panel, against) {
  found <- query(
    panel$table,
    "SELECT COUNT(DISTINCT item) AS n_items,
      COUNT(DISTINCT CASE WHEN answer IS NOT NULL THEN voter END) AS n_voters,
      COALESCE(MAX(n_votes), 0) AS most_votes
    FROM (
      SELECT item, voter, answer,
        COUNT(answer) OVER (PARTITION BY item) AS n_votes,
        COUNT(%s) OVER (PARTITION BY item) AS n_references
      FROM rows_
    ) AS counted_ WHERE n_references > 0",
    if (against == "gold") "gold" else "answer"
  )
  lapply(found, as.double)
}

# nolint end
