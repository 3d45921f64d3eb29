#' Votes that stay in a database
#'
#' [shared_errors()], [effective_votes()], [voter_weights()], [corrected_vote()]
#' and [predict()][predict.voteworth_fit()] also take a lazy table from
#' `dplyr::tbl()`. The database does the work on the rows, R gets counts and
#' distinct values, and the results are those of a panel in memory. For any
#' other function, such as [fit_vote()], `dplyr::collect()` a random sample of
#' the items.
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
#' * Except in `predict()`, answers are taken as stored, so `"Yes"` and `"yes "`
#'   are two answers. A warning names such spellings among the first 100
#'   distinct values. Clean them with `dplyr::mutate()`.
#' * [effective_votes()] gives no interval, and doesn't check whether the
#'   labelled items look like a random sample. Its `by` may name any column that
#'   has one value for each item. Each slice, of at most 1,000, takes its own
#'   queries.
#' * Only `predict()` takes scores, as its fit says that they are scores. The
#'   other functions compare answers as equal or not, numbers too. For scores,
#'   `collect()` the table and use `vote_panel(scale = "score")`.
#' * [corrected_vote()] and `predict()` give a lazy table, in no particular
#'   order, which you can `collect()`, or `compute()` into the database. A
#'   factor comes back as text. SQLite, MariaDB and MySQL have no logical type,
#'   so logicals such as `tied` are 0 or 1 there.
#'
#' @section Predicting:
#' `predict()` writes a fit or a cascade into a query, for classes, open answers
#' and scores. It reads the table's distinct voters and spellings, and encodes
#' them as in memory, with the same warnings. Of an open panel it reads only the
#' answers that may need cleaning. Scores must be stored as numbers.
#'
#' Repeated votes are combined if the fit's panel had `repeats = "agree"`. The
#' other rules depend on the order of the rows, which a database doesn't keep,
#' so there repeated votes are an error.
#'
#' Call `predict()` again when the table has changed. Rows added since then are
#' counted but not checked: an item with a class in a spelling that `predict()`
#' has not seen gets no answer, and open answers are taken as stored.
#'
#' A query holds at most 100,000 parameters and 10,000 spellings. A fit with
#' gold has about the voters times the square of the classes as parameters. The
#' query of a cascade works out every step for every item, and on MariaDB it can
#' have 28 steps.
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
#' | Spark 3.5 | sparklyr | 2.6.0 |
#'
#' On each, voters and answers compare byte by byte whatever the table's
#' collation, and a tie is settled as in memory. The queries only read, and need
#' no more than `WITH`, window functions and `LIMIT`, but no other engine has
#' been run. There the table's own collation decides which texts are equal and
#' which comes first, and the counts warn if its order is seen to differ. For
#' BigQuery, whose windows can't be divided by floating-point numbers, store the
#' items as text or integers.
#'
#' MariaDB sorts by the start of a text only. Texts that differ only after about
#' 250 characters are an error there, until you raise `max_sort_length`.
#'
#' @name voteworth-databases
#' @examplesIf rlang::is_installed(c("dbplyr", "RSQLite"))
#' con <- DBI::dbConnect(RSQLite::SQLite())
#' votes <- dplyr::copy_to(con, ten_voters)
#'
#' effective_votes(votes)
#' corrected_vote(votes, voter_weights(votes, "source"))
#' predict(fit_vote(ten_voters), votes)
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
