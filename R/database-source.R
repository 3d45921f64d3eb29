#' Votes that stay in a database
#'
#' [shared_errors()], [effective_votes()], [voter_weights()], [corrected_vote()]
#' and [predict()][predict.voteworth_fit()] also take a lazy table from
#' `dplyr::tbl()`. The database does the work on the rows. The result is that of
#' the same table in memory, or an error that names the cause. For any other
#' function, such as [fit_vote()], `dplyr::collect()` a random sample of the
#' items.
#'
#' @section The table:
#' It is long, with the columns `item`, `voter` and `answer`. Gold, sources and
#' groups are found as in [vote_panel()], and answers are judged as there:
#' spellings of one class merge, failed calls abstain, and scores or gold that
#' doesn't match are an error. Two rows for one item and voter are an error too.
#'
#' `vote_panel()` on a lazy table gives the table back, and it remembers
#' `abstain`, `classes`, `open`, `scale = "class"`, `strata`, `labelled` and the
#' name of one column for each role. Call it last, as `dplyr::compute()` and
#' `dplyr::collect()` forget them.
#'
#' Each call runs several queries, so the table must not change meanwhile:
#' filter a growing log to a time that has passed. If the table is itself a
#' costly query, `dplyr::compute()` it first. The work grows with the items
#' times the square of the voters on each.
#'
#' @section Labels:
#' Where only some items have gold, figures from it allow for how the labels
#' were drawn, as [vote_panel()] describes. Strata are found among the table's
#' other columns and weighted. If the votes show that labels were chosen, those
#' figures are `NA` until you say how, as in
#' `vote_panel(votes, labelled = "by_votes")`.
#'
#' For this, R gets a row for each item and the votes on up to 10,000 of them,
#' and the votes on all labelled items if they have weights. With `"by_votes"`
#' or `"by_gold"` it gets every vote.
#'
#' @section What differs from memory:
#' * Voters come sorted.
#' * [effective_votes()] gives no interval. Each slice takes its own queries.
#' * Only `predict()` takes scores, and they must be stored as numbers.
#' * [corrected_vote()] and `predict()` give a lazy table, in no particular
#'   order, which you can `collect()`, or `compute()` into the database. A
#'   factor comes back as text. SQLite, MariaDB and MySQL have no logical type,
#'   so logicals such as `tied` are 0 or 1 there.
#' * Numbers are read as the database writes them, which some drivers don't do:
#'   a 4-byte `0.1` is `0.1`, and long whole numbers keep every digit.
#'
#' @section Predicting:
#' `predict()` writes a fit or a cascade into a query, with its promise. It
#' reads the table's distinct voters and spellings, encodes them as in memory,
#' and counts those that are no vote in a message. Verdicts that are withheld
#' are not counted, as the query has not run yet.
#'
#' Repeated votes are combined if the fit's panel had `repeats = "agree"`. The
#' other rules depend on the order of the rows, which a database doesn't keep,
#' so there repeated votes are an error.
#'
#' A lazy result holds the spellings that the table had when it was made, so
#' make it again when the table has changed. In rows added since then, a class
#' in a new spelling is no vote, and open answers are taken as stored.
#'
#' @section Limits:
#' A query holds at most 100,000 parameters and 10,000 spellings, and sends at
#' most 10 million rows to R. There can be 1,000 slices. A fit with gold has
#' about the voters times the square of the classes as parameters. The query of
#' a cascade works out every step for every item, and on MariaDB it can have 28
#' steps.
#'
#' @section Engines:
#' The tests hold these engines equal to memory:
#'
#' | engine | driver | dbplyr |
#' | --- | --- | --- |
#' | SQLite 3.40 and 3.53 | RSQLite | 2.3.0 and 2.6.0 |
#' | PostgreSQL 15 | RPostgreSQL | 2.3.0 |
#' | MariaDB 10.11 | RMySQL and RMariaDB | 2.3.0 and 2.6.0 |
#' | DuckDB 1.5 | duckdb | 2.6.0 |
#' | Spark 3.5, last run with voteworth 0.2.0 | sparklyr | 2.6.0 |
#'
#' On each, voters and answers compare byte by byte whatever the table's
#' collation, and a tie is settled as in memory. The queries only read, and need
#' no more than `WITH`, window functions and `LIMIT`, but no other engine has
#' been run. There the table's own collation decides which texts are equal, and
#' open answers are an error if it is seen to sort them otherwise than by their
#' bytes. For BigQuery, whose windows can't be divided by floating-point
#' numbers, store the items as text or integers.
#'
#' MariaDB sorts by the start of a text only. Texts that differ only after about
#' 250 characters are an error there, until you raise `max_sort_length`.
#'
#' @name voteworth-databases
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' set.seed(1)
#' panel <- simulate_panel(300, c(a = 0.85, b = 0.75, c = 0.7), n_gold = 100)
#' votes <- dplyr::copy_to(con, as.data.frame(panel), "votes")
#'
#' effective_votes(votes)
#' shared_errors(vote_panel(votes, labelled = "at_random"), "gold")
#' corrected_vote(votes)
#' predict(fit_vote(panel), votes, threshold = 0.8)
#'
#' DBI::dbDisconnect(con)
NULL

# A panel, or the stand-in for one that counts-pairs.R describes. `sliced` and
# `by` are as in as_panel(). A caller that needs no figure from `labels` spares
# a database the work of finding how they were drawn.
as_count_source <- function(panel, call = caller_env(), sliced = FALSE,
                            by = NULL, labels = TRUE) {
  if (is_database(panel)) {
    panel
  } else if (inherits(panel, "tbl_lazy")) {
    database_source(panel, call, sliced, by, labels)
  } else {
    as_panel(panel, call, sliced, by)
  }
}

is_database <- function(x) inherits(x, "voteworth_database")

# `table` is a stored_table() whose answers and gold are as R encoded them, and
# `voter_keys` are the `voters` as stored.
database_source <- function(lazy, call, sliced, by, labels) {
  columns <- source_columns(lazy, call)
  slicing <- if (sliced) slice_columns(lazy, by, call) else character()
  table <- stored_table(lazy, columns$roles, slicing)
  warn_pooled(
    setdiff(dplyr::group_vars(lazy), slicing),
    "Filter the votes to one slice, or ungroup them."
  )
  check_stored_votes(table, call)
  check_stored_ids(table, call)
  check_stored_lengths(table, call)
  voters <- stored_voters(table, call)
  check_stored_repeats(table, call)
  encoded <- encode_stored(table, voters, told_of(lazy)$rules, call)
  table <- recode_rows(table, encoded)
  if (encoded$has_gold) check_stored_gold(table, call)
  report_silent(voters$voters, encoded$active, call)
  source <- structure(
    c(
      lapply(voters, `[`, encoded$active),
      encoded[c("answers", "open", "is_coded")],
      list(
        table = table, gold = if (encoded$has_gold) TRUE,
        silent = voters$voters[!encoded$active],
        by = stored_slicing(table, slicing, !is.null(by), call)
      )
    ),
    class = "voteworth_database"
  )
  if (!labels || !encoded$has_gold) {
    return(source)
  }
  with_labels(source, stored_labels(source, lazy, columns, encoded, call))
}

# The columns by their `roles`, found among the first rows as in memory, and the
# names of the `spare` ones.
source_columns <- function(lazy, call) {
  given <- as.list(told_of(lazy)$columns)
  needed <- vote_columns(lazy, call)
  given[c(names(needed), "group")] <- c(as.list(needed), FALSE)
  rows <- suppressWarnings(dplyr::collect(utils::head(lazy, 1000)))
  table <- list(
    cells = Filter(is_plain_vector, as.list(rows)), row = seq_len(nrow(rows))
  )
  at <- assign_columns(table, given, call)
  inform_guessed(table, at, given)
  header <- names(table$cells)
  list(
    roles = vapply(at, function(i) header[[i]], ""),
    spare = header[spare_columns(table, at, given)]
  )
}

# In the database's order.
stored_voters <- function(table, call) {
  check_limits(
    voters = query_count(table, "SELECT DISTINCT voter FROM rows_"),
    call = call
  )
  roles <- intersect(c("voter", "source"), table$roles)
  keys <- paste0(vapply(roles, key_sql, "", table = table), " AS key_", roles)
  found <- query(
    table, "SELECT %s FROM rows_ GROUP BY %s ORDER BY voter",
    toString(keys), toString(roles)
  )
  keys <- unique(found$key_voter)
  names <- as_label(stored_values(table, "voter", keys))
  check_unique_names(names, "Voters", call)
  source <- if ("source" %in% roles) {
    names_of_owners(
      stored_values(table, "source", found$key_source),
      match(found$key_voter, keys), names, "source", "voter", call
    )
  }
  list(voters = names, voter_keys = keys, source = source)
}
