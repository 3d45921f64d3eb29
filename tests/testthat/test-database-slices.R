on_each_engine("slices equal memory", \(engine) {
  withr::local_seed(1)
  data <- gappy_votes(c("x", "y", "z"), letters[1:4], 60)
  data$task <- c("b", "C", "a\\'", NA)[data$item %% 4 + 1]
  data$round <- as.integer(data$item %% 4 == 0 & data$item > 30)
  data$gold[data$task %in% "C"] <- NA
  data$answer[data$task %in% "b" & data$voter == "d"] <- NA
  data$answer[data$round == 1] <- NA
  data$task[data$item == 4] <- "B "
  data$task[data$item == 7] <- ""
  data <- data[order(data$voter), ]
  table <- store_table(test_database(engine), data)
  by <- c("task", "round")
  votes <- function(...) suppressMessages(effective_votes(..., resamples = 0))
  expected <- votes(data, by = by)
  expect_equal(nrow(expected), 5 * 3)
  grouped <- dplyr::group_by(table, task, round)
  expect_equal(votes(grouped), expected)
  expect_warning(
    rounds <- votes(grouped, "agreement", by = "round"), "task",
    class = "voteworth_warning_pooled"
  )
  expect_equal(rounds, votes(data, "agreement", by = "round"))
})

test_that("a grouping that is ignored is named in a warning", {
  data <- rbind(one_ballot(c("x", "y"), run = 1), one_ballot("x", run = 2))
  fit <- suppressMessages(
    fit_vote(vote_panel(data, repeats = "agree"), "majority")
  )
  con <- test_database("SQLite")
  grouped <- dplyr::group_by(store_table(con, data), run)
  expect_warning(
    predict(fit, grouped), "run",
    class = "voteworth_warning_pooled"
  )
  first <- dplyr::filter(grouped, run == 1)
  for (analyse in c(shared_errors, voter_weights, corrected_vote)) {
    expect_warning(analyse(first), "run", class = "voteworth_warning_pooled")
  }
  expect_warning(
    effective_votes(dplyr::group_by(first, voter)), "voter",
    class = "voteworth_warning_pooled"
  )
})

test_that("slices that can't be counted are refused", {
  data <- expand.grid(voter = 1:2, item = 1:1001, answer = "x")
  table <- dplyr::copy_to(test_database("SQLite"), data, "many_slices")
  faults <- list(
    argument = 1, unknown_name = "task", conflict = "voter", query_size = "item"
  )
  for (fault in names(faults)) {
    expect_error(
      effective_votes(table, by = faults[[fault]]),
      class = paste0("voteworth_error_", fault)
    )
  }
})

on_each_engine("dates and times slice as they do once collected", \(engine) {
  withr::local_seed(2)
  data <- gappy_votes(c("x", "y"), letters[1:3])
  data <- data[order(data$voter), ]
  data$on_day <- paste0("2024-03-0", data$item %% 2 + 1)
  data$at_time <- data$zoned <- paste(data$on_day, "10:00:00")
  types <- c(on_day = "DATE", at_time = "TIMESTAMP")
  if (engine %in% c("PostgreSQL", "DuckDB")) types[["zoned"]] <- "TIMESTAMPTZ"
  if (engine == "MariaDB") types[["at_time"]] <- "DATETIME"
  skip_if(engine == "Spark", "It takes no text for a date")
  table <- store_table(test_database(engine), data, types)
  votes <- function(x) {
    by <- c("on_day", "at_time", "zoned")
    suppressMessages(effective_votes(x, resamples = 0, by = by))
  }
  expect_equal(votes(table), votes(dplyr::collect(table)))
})
