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
      # Without gold, the odd classes would be asked about.
      lapply(
        methods[5:6], fit_quietly,
        data = train[1:3], open = open, abstain = NA
      )
    )
    for (fit in fits) expect_same_prediction(fit, table, new, ties = "first")
    expect_same_prediction(fits[[1]], table, new)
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
  suppressWarnings(
    expect_same_prediction(fits[[1]], table, new, threshold = 0.1)
  )
  said <- function(x) suppressWarnings(conditions_of(predict(fits[[1]], x)))
  expect_match(said(table), "answers outside the fit's classes", all = FALSE)
  expect_equal(said(table), said(new))
  expect_warning(
    suppressMessages(predict(fits[[1]], table)),
    class = "voteworth_warning_unknown_voter"
  )
})

on_each_engine("failed calls are no open answers", \(engine) {
  failures <- c(
    "API_ERROR", "HTTP 503", "Error: 429 for 7f3a", "Rate limit", "unparsed",
    "Too many requests", "timed out", "Service Unavailable", "Bad gateway",
    "content_filter", "call failed", "JSON exception", "invalid output"
  )
  data <- data.frame(
    item = rep(seq_along(failures), each = 3), voter = c("a", "b", "c"),
    answer = c(rbind(failures, failures, "terror"))
  )
  fit <- fit_quietly(one_ballot(c("x", "y", "y")), "majority", open = TRUE)
  table <- store_table(test_database(engine), data)
  said <- conditions_of(vote <- predict(fit, table))
  expect_equal(dplyr::pull(vote, "answer"), rep("terror", length(failures)))
  expect_match(said, "26 answers")
  expect_same_prediction(fit, table, data)
})

on_each_engine("answers keep the fit's type and its order of ties", \(engine) {
  withr::local_seed(3)
  con <- test_database(engine)
  numbers <- gappy_votes(c(-1, 0.1, 2, 10), 1:4)
  table <- store_table(con, numbers)
  for (open in c(FALSE, TRUE)) {
    fit <- fit_quietly(numbers, "majority", abstain = -1, open = open)
    expect_same_prediction(fit, table, numbers, ties = "first")
  }
  truths <- gappy_votes(c(TRUE, FALSE), 1:4)
  expect_same_prediction(fit_quietly(truths), store_table(con, truths), truths)

  tie <- one_ballot(c("high", "low"))
  ordered <- transform(tie, answer = factor(answer, rev(answer)))
  fit <- fit_quietly(ordered, "majority")
  vote <- predict(fit, store_table(con, tie), ties = "first")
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
  expect_equal(vote$answer, c("x", "y", "x"))
  expect_equal(vote$n_votes, c(1, 3, 1))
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

on_each_engine("a threshold withholds what it does in memory", \(engine) {
  withr::local_seed(5)
  data <- gappy_votes(c("x", "y", "z"), letters[1:5])
  table <- store_table(test_database(engine), data)
  fit <- fit_quietly(data)
  # An item whose confidence is the threshold keeps its answer.
  reached <- sort(predict(fit, data)$confidence)[20]
  for (threshold in c(reached, Inf)) {
    expect_same_prediction(fit, table, data, threshold = threshold)
  }
  majority <- fit_quietly(data, "majority")
  expect_same_prediction(majority, table, data, "first", threshold = 0.4)
})

# Five voters, of whom the best is down on half of the new items.
outage <- function(n_items = 300, ...) {
  accuracy <- c(a = 0.9, b = 0.8, c = 0.75, d = 0.7, e = 0.7)
  draw <- function(n) as.data.frame(simulate_panel(n, accuracy, ...))
  new <- draw(80)[c("item", "voter", "answer")]
  down <- new$voter == "a" & match(new$item, unique(new$item)) %% 2 == 0
  list(train = draw(n_items), new = new[!down & runif(nrow(new)) < 0.85, ])
}

on_each_engine("a promise keeps to its class and its usual voters", \(engine) {
  withr::local_seed(10)
  votes <- outage()
  table <- store_table(test_database(engine), votes$new)
  fit <- fit_quietly(votes$train)
  class <- fit$answers[2]
  promises <- list(
    choose_threshold(fit, 0.05), choose_threshold(fit, 0.08, class = class)
  )
  for (promise in promises) {
    expect_same_prediction(fit, table, votes$new, threshold = promise)
    vote <- suppressMessages(predict(fit, table, threshold = promise))
    vote <- dplyr::collect(vote)
    expect_true(any(is.na(vote$answer) & vote$confidence > promise$threshold))
  }
  expect_setequal(vote$answer, c(class, NA))
  open <- fit_quietly(votes$train, open = TRUE)
  expect_same_prediction(open, table, votes$new, threshold = 0.8)
  expect_error(
    predict(open, table, threshold = promises[[1]]),
    class = "voteworth_error_other_fit"
  )
})

on_each_engine("a cascade keeps the promise it was built for", \(engine) {
  withr::local_seed(11)
  votes <- outage(600)
  table <- store_table(test_database(engine), votes$new)
  cascade <- suppressMessages(fit_cascade(votes$train, error = 0.06))
  expect_gt(max(cascade$release_at), 0)
  expect_same_prediction(cascade, table, votes$new)
  expect_same_prediction(cascade, table, votes$new, "first", threshold = 0.7)
})

on_each_engine("every method on scores equals memory", \(engine) {
  withr::local_seed(6)
  train <- gappy_scores(hostile_names[1:6])
  new <- gappy_scores(hostile_names[1:6])
  new$answer <- new$answer * ifelse(new$item %% 7 == 0, 4, 1)
  new$answer[1:5] <- -99
  table <- store_table(test_database(engine), new)
  fit_scores <- function(data, method = "auto") {
    fit_quietly(data, method, scale = "score", abstain = -99)
  }
  methods <- c("mean", "best_voter", "stacked", "auto")
  fits <- c(
    lapply(methods, fit_scores, data = train),
    list(fit_scores(train[1:3]), fit_scores(transform(train, gold = gold > 0)))
  )
  for (fit in fits) expect_same_prediction(fit, table, new)
  expect_same_prediction(fits[[4]], table, new, level = 0.8)
  expect_same_prediction(fits[[6]], table, new, threshold = 0.8)
  said <- conditions_of(predict(fits[[4]], table))
  expect_match(said, "far off the scale", all = FALSE)
  expect_equal(said, conditions_of(predict(fits[[4]], new)))
})

on_each_engine("ratings may be whole numbers, and repeat", \(engine) {
  withr::local_seed(7)
  twice <- function() {
    data <- gappy_scores(1:3)
    data$answer <- as.integer(round(data$answer))
    rbind(data, transform(data, answer = answer + (item %% 4L == voter)))
  }
  fit <- fit_quietly(twice(), scale = "score", repeats = "agree")
  new <- twice()
  expect_same_prediction(fit, store_table(test_database(engine), new), new)
})

test_that("scores are never taken for classes", {
  withr::local_seed(8)
  con <- test_database("SQLite")
  data <- gappy_scores(1:3)
  table <- store_table(con, data)
  expect_error(
    vote_panel(table, scale = "score"), "collect",
    class = "voteworth_error_database"
  )
  fit <- fit_quietly(data, scale = "score")
  expect_error(
    predict(fit, table, threshold = 0.5),
    class = "voteworth_error_score_panel"
  )
  data$answer <- as.character(data$answer)
  expect_error(
    predict(fit, store_table(con, data)), "stored as numbers",
    class = "voteworth_error_scores"
  )
  data$answer[1] <- "refused"
  mixed <- store_table(con, data[c(2:90, 1), ], c(answer = "REAL"))
  expect_same_prediction(fit, mixed, data[c(2:90, 1), ])
  expect_match(conditions_of(predict(fit, mixed)), "1 answer with", all = FALSE)
})

on_each_engine("a cascade equals memory, closed and open", \(engine) {
  withr::local_seed(9)
  voters <- hostile_names[1:4]
  train <- gappy_votes(c("x", "y", "it's"), voters, 200)
  new <- gappy_votes(c("x", "y", "it's", "refused"), voters, 60)
  table <- store_table(test_database(engine), new)
  for (open in c(FALSE, TRUE)) {
    cascade <- fit_cascade(
      vote_panel(train, open = open), set_names(1:4 / 3, voters), 0.6, 3
    )
    suppressWarnings({
      n_asked <- suppressMessages(predict(cascade, new))$n_asked
      expect_same_prediction(cascade, table, new, threshold = if (open) 0.5)
    })
    expect_gt(length(unique(n_asked)), 1)
  }
})

test_that("fits of every format version predict as in memory", {
  paths <- Sys.glob(test_path("fixtures", "stored", "format-*.rds"))
  for (case in unlist(lapply(paths, readRDS), FALSE)) {
    votes <- case$votes[c("item", "voter", "answer")]
    name <- basename(tempfile("votes"))
    table <- dplyr::copy_to(test_database("SQLite"), votes, name)
    for (fit in case$fits) expect_same_prediction(fit, table, votes)
  }
})
