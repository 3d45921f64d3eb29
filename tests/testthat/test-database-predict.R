fit_quietly <- function(data, method = "auto", ...) {
  suppressMessages(fit_vote(vote_panel(data, ...), method))
}

on_each_engine("every method equals memory, closed and open", \(engine) {
  withr::local_seed(1)
  answers <- c("a", "B", "it's", "\\", "\u00e9")
  train <- gappy_votes(answers, hostile_names)
  train$source <- match(train$voter, hostile_names) %% 3
  new <- gappy_votes(answers, hostile_names)
  # Items with few votes tie, or are unanimous.
  new <- new[new$item > 25 | runif(nrow(new)) < 0.2, ]
  table <- store_table(test_database(engine), new)
  methods <- c(
    "majority", "shared_error", "source", "best_voter", "dawid_skene", "auto"
  )
  for (open in c(FALSE, TRUE)) {
    fits <- c(
      lapply(methods, fit_quietly, data = train, open = open),
      lapply(methods[5:6], fit_quietly, data = train[1:3], open = open)
    )
    for (fit in fits) expect_same_prediction(fit, table, new)
    expect_same_prediction(fits[[1]], table, new, ties = "abstain")
    expect_same_prediction(fits[[4]], table, new, type = "prob")
    expect_same_prediction(fits[[6]], table, new, type = "prob")
  }
})

on_each_engine("spellings, abstentions and strangers equal memory", \(engine) {
  withr::local_seed(2)
  train <- gappy_votes(c("Yes", "no", "skip"), letters[1:4])
  new <- gappy_votes(
    c("Yes", " YES\n", "Yes ", "no\u00a0", "skip", " Skip", "\t", "o'k", "z"),
    letters[2:5]
  )
  table <- store_table(test_database(engine), new)
  fits <- list(
    fit_quietly(train, abstain = "skip"),
    fit_quietly(train[1:3], abstain = "skip"),
    fit_quietly(train[1:3], "dawid_skene", abstain = "skip"),
    fit_quietly(train, abstain = "skip", open = TRUE)
  )
  for (fit in fits) suppressWarnings(expect_same_prediction(fit, table, new))
  expect_warning(
    expect_warning(
      suppressMessages(predict(fits[[1]], table)), "o'k",
      class = "voteworth_warning_unseen_answer"
    ),
    class = "voteworth_warning_unknown_voter"
  )
})

on_each_engine("answers keep the fit's type and its order of ties", \(engine) {
  withr::local_seed(3)
  con <- test_database(engine)
  numbers <- gappy_votes(c(-1, 0.1, 2, 10), 1:4)
  table <- store_table(con, numbers)
  for (open in c(FALSE, TRUE)) {
    fit <- fit_quietly(numbers, "majority", abstain = -1, open = open)
    expect_same_prediction(fit, table, numbers)
  }
  truths <- gappy_votes(c(TRUE, FALSE), 1:4)
  expect_same_prediction(fit_quietly(truths), store_table(con, truths), truths)

  tie <- one_ballot(c("high", "low"))
  ordered <- transform(tie, answer = factor(answer, rev(answer)))
  vote <- predict(fit_quietly(ordered, "majority"), store_table(con, tie))
  expect_equal(dplyr::pull(vote, answer), "low")
})

on_each_engine("a table may be empty, or grow before collect()", \(engine) {
  con <- test_database(engine)
  fit <- fit_quietly(one_ballot(c("x", "y", "y")), "majority")
  table <- store_table(con, one_ballot("x")[0, ])
  expect_equal(nrow(dplyr::collect(predict(fit, table))), 0)
  append_rows(con, dbplyr::remote_name(table), data.frame(1L, "b", "x"))
  lazy <- predict(fit, table)
  later <- data.frame(
    item = rep(2:3, each = 3), voter = c("a", "b", "c"),
    answer = c("y", "y", "x", "Y", "Y", "x")
  )
  append_rows(con, dbplyr::remote_name(table), later)
  vote <- dplyr::collect(dplyr::arrange(lazy, item))
  expect_equal(vote$answer, c("x", "y", NA))
  expect_equal(vote$confidence, c(1, 2 / 3, NA))
})

on_each_engine("repeats agree as in memory, or are refused", \(engine) {
  withr::local_seed(4)
  twice <- function() {
    votes <- replicate(2, gappy_votes(c("x", "X", "y"), 1:3)[1:3], FALSE)
    do.call(rbind, votes)
  }
  train <- twice()
  new <- twice()
  table <- store_table(test_database(engine), new)
  expect_same_prediction(fit_quietly(train, repeats = "agree"), table, new)
  for (repeats in c("first", "voters")) {
    expect_error(
      predict(fit_quietly(train, repeats = repeats), table), "no order",
      class = "voteworth_error_repeats"
    )
  }
})

on_each_engine("long texts that differ only at the end stay apart", \(engine) {
  data <- one_ballot(paste0(strrep("x", 3000), c("b", "a", "c", "c", "b")))
  data <- rbind(data, transform(data, item = 2L))
  data$item <- paste0(strrep("i", 3000), data$item)
  con <- test_database(engine)
  table <- store_table(con, data)
  fit <- fit_quietly(data, "majority", open = TRUE)
  if (engine == "MariaDB") {
    expect_error(predict(fit, table), class = "voteworth_error_long_text")
    expect_error(shared_errors(table), class = "voteworth_error_long_text")
    # The least that passes the check.
    DBI::dbExecute(con, "SET max_sort_length = 12012")
    withr::defer(DBI::dbExecute(con, "SET max_sort_length = DEFAULT"))
  }
  expect_same_prediction(fit, table, data)
  expect_equal(shared_errors(table), shared_errors(data))
})

test_that("a query that would be too large is refused", {
  answers <- paste0(seq_len(10001), "\n")
  data <- data.frame(item = seq_along(answers), voter = "a", answer = answers)
  table <- dplyr::copy_to(test_database("SQLite"), data, "untrimmed")
  fit <- fit_quietly(data[1:30, ], "majority")
  expect_error(predict(fit, table), class = "voteworth_error_query_size")
  trimmed <- dplyr::mutate(table, answer = replace(answer, "\n", ""))
  expect_same_prediction(fit, trimmed, data)
})
