test_that("no query has what BigQuery or MySQL is known to reject", {
  withr::local_seed(1)
  data <- gappy_votes(c(0.5, 1.5), letters[1:3])
  data$task <- data$item %% 2L
  table <- store_table(test_database("SQLite"), data)
  sent <- character()
  record <- function(sql) sent <<- c(sent, sql)
  suppressMessages(trace(
    "query_sql",
    exit = call2(record, quote(returnValue())),
    where = asNamespace("voteworth"), print = FALSE
  ))
  withr::defer(suppressMessages(
    untrace("query_sql", where = asNamespace("voteworth"))
  ))
  effective_votes(table, c("deviation", "conditional"), by = "task")
  corrected_vote(table)
  predict(fit_vote(data), table)
  predict(fit_cascade(data), table)
  predict(fit_vote(vote_panel(data, scale = "score")), table)
  expect_gt(length(sent), 20)
  rejected <- c(
    "INTERSECT", "EXCEPT", "UNION (?!ALL)", "FILTER \\(", "NULLS ", "::",
    "VALUES", "PARTITION BY item, answer"
  )
  for (pattern in rejected) {
    expect_equal(grep(pattern, sent, perl = TRUE), integer())
  }
})

test_that("a driver that misquotes text is an error", {
  con <- test_database("SQLite")
  # Reads '' as two strings that touch, as Spark does.
  mangle <- function(con, sql) DBI::dbGetQuery(con, gsub("''", "", sql))
  quote <- quote_text
  echo <- echo_text
  environment(quote) <- environment(echo) <- env(run_query = mangle)
  environment(quote)$echo_text <- echo
  expect_error(quote("it's", con), "it's", class = "voteworth_error_quoting")
})

test_that("a lookup gives each value, however many there are", {
  con <- test_database("SQLite")
  for (n in c(1, 16, 17, 257, 5000)) {
    table <- store_table(con, data.frame(at = seq_len(n + 1)))
    value <- dbplyr::sql(lookup_sql("at", -seq_len(n)))
    expect_equal(dplyr::pull(dplyr::mutate(table, x = value)), c(-(1:n), NA))
  }
})
