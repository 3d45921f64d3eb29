# The servers are those of .ci/with-servers.
server_socket <- function(...) {
  folder <- Sys.getenv("VOTEWORTH_SOCKETS")
  skip_if(folder == "", "No database server was started for the tests")
  file.path(folder, ...)
}

# How to connect to each engine. `make engines` sets the option to add more.
test_engines <- getOption("voteworth.test_engines", list(
  SQLite = function() {
    skip_if_not_installed("RSQLite")
    DBI::dbConnect(RSQLite::SQLite())
  },
  PostgreSQL = function() {
    socket <- server_socket()
    con <- DBI::dbConnect(
      RPostgreSQL::PostgreSQL(),
      host = socket, port = 5432, user = "voteworth", dbname = "postgres"
    )
    # On first use, dbplyr warns that this driver has an old interface.
    suppressWarnings(dplyr::tbl(con, dbplyr::sql("SELECT 1 AS one")))
    con
  },
  MariaDB = function() {
    socket <- server_socket("mariadb.sock")
    con <- DBI::dbConnect(RMySQL::MySQL(), "voteworth", unix.socket = socket)
    DBI::dbExecute(con, "SET NAMES utf8mb4")
    con
  }
))

# Runs `check(engine)` as a test on each.
on_each_engine <- function(claim, check) {
  for (engine in names(test_engines)) {
    test_that(paste0(engine, ": ", claim), {
      check(engine)
    })
  }
}

# One connection an engine, as Spark is slow to start.
test_connections <- new.env()
test_database <- function(engine) {
  skip_if_not_installed("dbplyr", "2.3.0")
  skip_if_not(engine %in% names(test_engines), paste(engine, "was not chosen"))
  if (is.null(test_connections[[engine]])) {
    con <- test_connections[[engine]] <- test_engines[[engine]]()
    withr::defer(DBI::dbDisconnect(con), teardown_env())
  }
  test_connections[[engine]]
}

# `types` are SQL types for some of the columns.
store_table <- function(con, data, types = NULL) {
  name <- basename(tempfile("votes"))
  is_spark <- inherits(con, "spark_connection")
  declared <- vapply(data, function(x) DBI::dbDataType(con, x), "")
  if (is_spark) {
    # sparklyr's FLOAT has single precision, and its INT takes no TRUE.
    declared[vapply(data, is.double, NA)] <- "DOUBLE"
    declared[vapply(data, is.logical, NA)] <- "BOOLEAN"
  }
  declared[names(types)] <- types
  DBI::dbExecute(con, sprintf(
    "CREATE TABLE %s (%s) %s", name, toString(paste(names(data), declared)),
    if (is_spark) "USING parquet" else ""
  ))
  if (nrow(data) > 0) append_rows(con, name, data)
  dplyr::tbl(con, name)
}

# Text gets there without the package's own quoting, which is under test.
append_rows <- function(con, name, data) {
  values <- lapply(unname(data), function(x) {
    sql <- if (!is.character(x)) {
      as.character(x)
    } else if (inherits(con, "spark_connection")) {
      bytes <- vapply(x, function(x) paste(charToRaw(x), collapse = ""), "")
      sprintf("CAST(X'%s' AS STRING)", bytes)
    } else {
      as.character(DBI::dbQuoteString(con, x))
    }
    replace(sql, is.na(x), "NULL")
  })
  rows <- paste0("(", do.call(paste, c(values, sep = ", ")), ")")
  DBI::dbExecute(con, paste("INSERT INTO", name, "VALUES", toString(rows)))
}

# Names that break a query or merge under a collation, if anything does.
hostile_names <- c(
  "<b>{x}</b> 100%s", "o'; DROP TABLE x; --", "a\\", "a\\'b\\n", "\"B\"", "b",
  "B", "?", "$1", "${spark.master}", "e", "\u00e9", "x\ny", "\U0001f600"
)

# Gaps are absent rows and missing answers; a third of the items lack gold.
gappy_votes <- function(answers, voters, n_items = 40) {
  data <- expand.grid(
    voter = voters, item = seq_len(n_items), stringsAsFactors = FALSE
  )
  gold <- sample(answers, n_items, replace = TRUE)
  data$answer <- sample(c(answers, answers, NA), nrow(data), replace = TRUE)
  is_right <- runif(nrow(data)) < seq(0, 0.5, length.out = length(voters))
  data$answer[is_right] <- gold[data$item[is_right]]
  data$answer[data$item == 1] <- NA
  data$gold <- replace(gold, seq(3, n_items, 3), NA)[data$item]
  data[sample(nrow(data), 0.8 * nrow(data)), ]
}

# Each voter has a scale of its own, and the first one's runs backwards.
gappy_scores <- function(voters, n_items = 90) {
  data <- gappy_votes(1, voters, n_items)
  truth <- round(rnorm(n_items), 3)[data$item]
  at <- match(data$voter, voters)
  noisy <- (truth + rnorm(nrow(data), sd = 0.6)) * ifelse(at == 1, -1, at)
  data$answer <- round(data$answer * noisy + at, 3)
  data$gold <- data$gold * truth
  data
}

# One item, with a voter for each answer.
one_ballot <- function(answer, ...) {
  data.frame(item = 1L, voter = letters[seq_along(answer)], answer, ...)
}

# The database sorts the voters, and a panel keeps their order.
sorted_panel <- function(data, ...) {
  vote_panel(data[order(data$voter, method = "radix"), ], ...)
}

fit_quietly <- function(data, method = "auto", ...) {
  suppressMessages(fit_vote(vote_panel(data, ...), method))
}

# Not every engine has logicals, factors or a type for an empty column, and none
# keeps an order.
expect_same_table <- function(lazy, expected) {
  expect_s3_class(lazy, "tbl_lazy")
  plain <- function(table) {
    table <- lapply(table, function(x) {
      if (is_text(x) && !all(is.na(x))) enc2utf8(paste(x)) else as.double(x)
    })
    rows <- order(table$item, table$answer, method = "radix")
    lapply(table, `[`, rows)
  }
  expect_equal(plain(dplyr::collect(lazy)), plain(expected), tolerance = 1e-9)
}

expect_same_vote <- function(table, panel, ...) {
  expect_same_table(corrected_vote(table, ...), corrected_vote(panel, ...))
}

expect_same_prediction <- function(fit, table, data, ...) {
  suppressMessages(
    expect_same_table(predict(fit, table, ...), predict(fit, data, ...))
  )
}

expect_same_results <- function(table, panel) {
  table <- as_count_source(table)
  for (against in c("majority", if (!is.null(panel$gold)) "gold")) {
    expect_equal(shared_errors(table, against), shared_errors(panel, against))
  }
  methods <- c("agreement", "correctness", "error", "conditional", "deviation")
  expect_equal(
    effective_votes(table, methods, resamples = 0),
    effective_votes(panel, methods, resamples = 0)
  )
  expect_same_vote(table, panel, ties = "first")
}

# Far quicker than store_table() for many rows, where the types don't matter.
copy_table <- function(data) {
  dplyr::copy_to(test_database("SQLite"), data, basename(tempfile("votes")))
}

# The classes of the package's conditions that `code` gives, and their texts.
conditions_of <- function(code) {
  found <- character()
  record <- function(cnd) {
    found <<- c(found, set_names(conditionMessage(cnd), class(cnd)[1]))
    tryInvokeRestart("muffleMessage")
  }
  tryCatch(
    withCallingHandlers(code, voteworth_message = record),
    voteworth_error = record
  )
  found
}
