# PostgreSQL runs only beside the server of .ci/with-postgres.
local_database <- function(engine, env = parent.frame()) {
  skip_if_not_installed("dbplyr", "2.3.0")
  if (engine == "SQLite") {
    skip_if_not_installed("RSQLite")
    con <- DBI::dbConnect(RSQLite::SQLite())
  } else {
    socket <- Sys.getenv("VOTEWORTH_POSTGRES_SOCKET")
    skip_if(socket == "", "No PostgreSQL server was started for the tests")
    con <- DBI::dbConnect(
      RPostgreSQL::PostgreSQL(),
      host = socket, port = 5432, user = "voteworth", dbname = "postgres"
    )
    # On first use, dbplyr warns that this driver has an old interface.
    suppressWarnings(dplyr::tbl(con, dbplyr::sql("SELECT 1 AS one")))
  }
  withr::defer(DBI::dbDisconnect(con), env)
  con
}

# A temporary table. `types` are SQL types for some of the columns.
store_table <- function(con, data, types = NULL) {
  name <- basename(tempfile("votes"))
  declared <- vapply(data, function(x) DBI::dbDataType(con, x), "")
  declared[names(types)] <- types
  DBI::dbExecute(con, sprintf(
    "CREATE TEMPORARY TABLE %s (%s)",
    name, toString(paste(DBI::dbQuoteIdentifier(con, names(data)), declared))
  ))
  if (nrow(data) > 0) {
    values <- lapply(data, dbplyr::escape, FALSE, NULL, con)
    DBI::dbExecute(con, sprintf(
      "INSERT INTO %s VALUES %s",
      name, toString(paste0("(", do.call(paste, c(values, sep = ", ")), ")"))
    ))
  }
  dplyr::tbl(con, name)
}

# The database sorts the voters, and a panel keeps their order.
sorted_panel <- function(data) {
  vote_panel(data[order(data$voter, method = "radix"), ])
}

expect_same_vote <- function(table, panel, ...) {
  by_item <- function(vote) {
    vote$tied <- as.logical(vote$tied)
    as.data.frame(vote[order(vote$item, method = "radix"), ])
  }
  lazy <- corrected_vote(table, ...)
  expect_s3_class(lazy, "tbl_lazy")
  expect_equal(
    by_item(dplyr::collect(lazy)), by_item(corrected_vote(panel, ...))
  )
}

expect_same_results <- function(table, panel) {
  for (against in c("majority", if (!is.null(panel$gold)) "gold")) {
    expect_equal(shared_errors(table, against), shared_errors(panel, against))
  }
  methods <- c("agreement", "correctness", "error", "conditional", "deviation")
  expect_equal(
    effective_votes(table, methods, resamples = 0),
    effective_votes(panel, methods, resamples = 0)
  )
  expect_same_vote(table, panel)
}
