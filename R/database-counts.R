# The queries behind a database source: pair counts and coverage.
#
# An item's figures come from window functions. Joined back from a subquery, of
# whose size a planner knows little, they could take a nested loop.

# lintr knows a method only in the file of its generic.
# nolint start: object_name_linter, object_length_linter.

#' @export
pair_counts.voteworth_database <- function(panel, against, class = NULL) {
  found <- query(
    panel$table,
    ", judged_ AS (%s)
    SELECT a.voter AS voter_a, b.voter AS voter_b, COUNT(*) AS n_common,
      COUNT(CASE WHEN a.answer <> a.reference THEN 1 END) AS n_wrong_a,
      COUNT(CASE WHEN b.answer <> a.reference THEN 1 END) AS n_wrong_b,
      COUNT(CASE WHEN a.answer <> a.reference AND b.answer <> a.reference
        THEN 1 END) AS n_both,
      COUNT(CASE WHEN a.answer <> a.reference AND a.answer = b.answer
        THEN 1 END) AS n_same
    FROM judged_ AS a JOIN rows_ AS b ON a.item = b.item AND a.voter < b.voter
    WHERE b.answer IS NOT NULL
    GROUP BY a.voter, b.voter",
    judged_votes_sql(panel$table, against, class)
  )
  # The voters are in the database's order, so `a` comes before `b` here too.
  a <- match(as_label(found$voter_a), panel$voters)
  b <- match(as_label(found$voter_b), panel$voters)
  if (anyNA(c(a, b))) {
    stop_voteworth(
      c(
        "The database table gained a voter while it was being counted.",
        i = "Filter a growing log to a time that has passed."
      ),
      "table_changed",
      call = NULL
    )
  }
  m <- length(panel$voters)
  position <- choose(m, 2) - choose(m - a + 1, 2) + b - a
  counts <- set_names(c("common", "wrong_a", "wrong_b", "both", "same"))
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
  # A class goes by its rank, as a number written into a query may be rounded.
  of_class <- sprintf(
    "AND reference = (
      SELECT gold FROM (
        SELECT gold, ROW_NUMBER() OVER (ORDER BY gold) AS place
        FROM rows_ WHERE gold IS NOT NULL GROUP BY gold
      ) AS classes_ WHERE place = %d
    )",
    class
  )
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
  seq_len(query_count(
    panel$table, "SELECT DISTINCT gold FROM rows_ WHERE gold IS NOT NULL"
  ))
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
