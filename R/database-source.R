#' Votes that stay in a database
#'
#' [shared_errors()], [effective_votes()], [voter_weights()] and
#' [corrected_vote()] also take a lazy table from `dplyr::tbl()`. The database
#' counts the pairs, R gets the counts and a few distinct values, and the
#' statistics are those of a panel in memory. For any other function,
#' `dplyr::collect()` a random sample of the items.
#'
#' @section The table:
#' It is long, with columns `item`, `voter`, `answer` and, if present, `gold`
#' and `source`; use `dplyr::rename()` where yours differ. `NULL` and an answer
#' of nothing but spaces are abstentions. Two rows for one item and voter, two
#' golds for an item and two sources for a voter are errors.
#'
#' Each call runs several queries, so the table must not change meanwhile:
#' filter a growing log to a time that has passed. If the table is itself a
#' costly query, `dplyr::compute()` it first. The work grows with the items
#' times the square of the voters on each.
#'
#' @section What differs from memory:
#' * Voters come sorted.
#' * Answers are taken as stored, so `"Yes"` and `"yes "` are two answers. A
#'   warning names such spellings among the first 100 distinct values. Clean
#'   them with `dplyr::mutate()`.
#' * [effective_votes()] gives no interval.
#' * [corrected_vote()] gives a lazy table, in no particular order, which you
#'   can `collect()`, or `compute()` into the database. SQLite has no logical
#'   type, so `tied` is 0 or 1 there.
#'
#' @section Engines:
#' The tests run on SQLite and PostgreSQL. On both, a tie goes to the answer
#' that sorts first in the C locale, whatever the table's collation. The queries
#' only read, and need no more than `WITH`, window functions and `LIMIT`, but no
#' other engine has been run. There the table's own collation settles ties, with
#' a warning if it is seen to differ.
#'
#' @name voteworth-databases
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' votes <- dplyr::copy_to(con, ten_voters)
#'
#' effective_votes(votes)
#' corrected_vote(votes, voter_weights(votes, "source"))
#'
#' DBI::dbDisconnect(con)
NULL

# A panel, or the stand-in for one that pair-counts.R describes.
as_count_source <- function(panel, call = caller_env()) {
  if (is_database(panel)) {
    panel
  } else if (inherits(panel, "tbl_lazy")) {
    database_source(panel, call)
  } else {
    as_panel(panel, call)
  }
}

is_database <- function(x) inherits(x, "voteworth_database")

# `table` is a stored_table(), and `voter_ids` are the `voters` as stored.
database_source <- function(lazy, call) {
  check_installed("dbplyr", "to count votes in a database.", version = "2.3.0")
  table <- stored_table(lazy, call)
  check_stored_ids(table, call)
  voters <- stored_voters(table, call)
  check_stored_repeats(table, call)
  has_gold <- "gold" %in% table$roles
  if (has_gold) check_stored_gold(table, call)
  structure(
    c(
      list(table = table, gold = if (has_gold) TRUE),
      voters, stored_answers(table, has_gold, call)
    ),
    class = "voteworth_database"
  )
}

stored_voters <- function(table, call) {
  check_limits(
    voters = query_count(table, "SELECT DISTINCT voter FROM rows_"),
    call = call
  )
  found <- query(
    table,
    "SELECT %1$s, COUNT(answer) AS n FROM rows_ GROUP BY %1$s ORDER BY voter",
    toString(intersect(c("voter", "source"), table$roles))
  )
  ids <- vctrs::vec_unique(found$voter)
  at <- vctrs::vec_match(found$voter, ids)
  names <- as_label(ids)
  source <- names_of_owners(
    found[["source"]], at, names, "source", "voter", call
  )
  active <- seq_along(names) %in% at[found$n > 0]
  report_silent(names, active, call)
  list(
    voters = names[active], voter_ids = ids[active], source = source[active],
    silent = names[!active]
  )
}

# Well above max_guessed_classes, so that a closed panel's answers all show.
max_shown_values <- 100

# Whether the panel is `open`, and its `answers`: of an open one, only some.
stored_answers <- function(table, has_gold, call) {
  answers <- distinct_values(table, "answer", max_shown_values)
  open <- length(answers) == max_shown_values ||
    guess_open(clean_label(answers, call), NULL, NULL)
  warn_stored_order(answers)
  if (has_gold) {
    limit <- if (open) max_shown_values else panel_limits[["classes"]] + 1
    gold <- distinct_values(table, "gold", limit)
    warn_stored_overlap(table, answers, gold)
    answers <- unique(c(answers, gold))
  }
  check_limits(classes = length(answers), call = call)
  warn_stored_spellings(answers, open, call)
  list(answers = answers, open = open)
}

# The first `limit` values of a column, in the database's order.
distinct_values <- function(table, role, limit) {
  values <- query(
    table,
    "SELECT DISTINCT %1$s FROM rows_ WHERE %1$s IS NOT NULL
    ORDER BY %1$s LIMIT %2$d",
    role, limit
  )[[role]]
  # 64-bit integers neither sort nor combine as other numbers do.
  if (inherits(values, "integer64")) as.double(values) else values
}
