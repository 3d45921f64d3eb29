# Five voters at 80%, with gold on every item.
verdicts <- function(n_items = 60, classes = c("no", "yes")) {
  data <- expand.grid(
    item = seq_len(n_items), voter = letters[1:5], stringsAsFactors = FALSE
  )
  truth <- sample(2, n_items, replace = TRUE)[data$item]
  data$answer <- classes[ifelse(runif(nrow(data)) < 0.8, truth, 3 - truth)]
  data$gold <- classes[truth]
  data
}

on_each_engine("spellings merge and failures abstain as in memory", \(engine) {
  withr::local_seed(1)
  data <- verdicts()
  by_voter <- function(voter) data$voter == voter & data$answer == "yes"
  data$answer[by_voter("a")] <- "Yes"
  data$answer[by_voter("b")] <- "**YES** "
  data$answer[data$item <= 15 & data$voter != "a"] <- "API_ERROR"
  data$answer[data$item > 50 & data$voter == "c"] <- paste("Error: 429", 1:10)
  data$gold[data$gold == "no" & data$voter == "e"] <- "No"
  table <- store_table(test_database(engine), data)
  said <- conditions_of(shared_errors(table))
  expect_match(said, "Read 70 answers as failed calls", all = FALSE)
  expect_named(said, names(conditions_of(shared_errors(data))))
  suppressMessages(expect_same_results(table, vote_panel(data)))
})

on_each_engine("open answers are cleaned as in memory", \(engine) {
  withr::local_seed(2)
  data <- verdicts(classes = c("left", "caf\u00e9"))
  data[3:4] <- lapply(data[3:4], paste, sprintf("v%d", data$item))
  data$answer[data$voter == "a"] <- paste0(data$answer[data$voter == "a"], "\n")
  decomposed <- sub("\u00e9", "e\u0301", data$answer)
  data$answer <- ifelse(data$voter == "b", decomposed, data$answer)
  data$answer[data$item <= 20 & data$voter > "c"] <- "timeout"
  data$gold[data$item %% 2 == 0] <- NA
  table <- store_table(test_database(engine), data)
  suppressMessages(expect_same_results(table, vote_panel(data)))
})

test_that("what memory refuses is refused, and its hint settles it", {
  withr::local_seed(3)
  data <- verdicts(classes = c("fail", "pass"))
  ratings <- transform(data, answer = sample(7, 300, TRUE), gold = NULL)
  ratings$answer[1:9] <- -1
  cases <- list(
    scale = list(
      transform(data, answer = round(runif(300), 1), gold = NULL),
      scale = "class"
    ),
    scale = list(
      transform(ratings, answer = round(item + 20 + 4 * rnorm(300))),
      scale = "class"
    ),
    failure_marker = list(ratings, abstain = -1),
    spellings = list(
      transform(data, gold = sub("fail", "failed", gold)),
      classes = c("fail", "failed", "pass")
    ),
    gold_mismatch = list(transform(data, gold = item %% 2), gold = NULL)
  )
  for (i in seq_along(cases)) {
    data <- cases[[i]][[1]]
    table <- copy_table(data)
    said <- conditions_of(effective_votes(table))
    expect_named(said, paste0("voteworth_error_", names(cases)[i]))
    expect_named(said, names(conditions_of(effective_votes(data))))
    told <- function(x) exec(vote_panel, x, !!!cases[[i]][-1])
    expect_equal(shared_errors(told(table)), shared_errors(told(data)))
  }
})

test_that("what vote_panel() is told holds for every function", {
  withr::local_seed(4)
  data <- verdicts(classes = c("x", "y"))
  data$answer[1:40] <- "skip"
  fit <- fit_quietly(data, "majority", classes = c("x", "y", "skip"))
  stored <- set_names(data, c("id", "judge", "verdict", "human"))
  table <- copy_table(stored) |>
    vote_panel(item = id, voter = "judge", answer = verdict) |>
    vote_panel(abstain = "skip")
  panel <- vote_panel(data, abstain = "skip")
  expect_message(errors <- shared_errors(table, "gold"), "human")
  expect_equal(errors, shared_errors(panel, "gold"))
  expect_same_prediction(fit, table, panel)
  for (told in list(list(repeats = "first"), list(gold_from = "a"))) {
    expect_error(
      exec(vote_panel, table, !!!told), "collect",
      class = "voteworth_error_database"
    )
  }
  expect_error(
    vote_panel(table, item = c(id, human)), "one column",
    class = "voteworth_error_argument"
  )
})

on_each_engine("whole numbers past a double stay distinct", \(engine) {
  skip_if(engine == "Spark", "It takes no text for a number")
  con <- test_database(engine)
  cases <- list(BIGINT = c("-5", "1234567890123456781", "1234567890123456782"))
  unsigned <- c(MariaDB = "BIGINT UNSIGNED", DuckDB = "UBIGINT")[engine]
  if (!is.na(unsigned)) {
    cases[[unsigned]] <- c("3000000000", paste0("1844674407370955161", 4:5))
  }
  for (type in names(cases)) {
    ids <- cases[[type]]
    data <- data.frame(
      item = rep(ids, each = 3), voter = ids, task = rep(ids, each = 3),
      answer = ids[c(2, 3, 3, 1, 2, 3, 2, 2, 2)]
    )
    types <- set_names(rep(type, 4), names(data))
    table <- store_table(con, data, types)
    expect_equal(shared_errors(table)$agreement, c(1, 1, 2) / 3)
    expect_equal(voter_weights(table)$voter, ids)
    sliced <- effective_votes(table, "agreement", by = "task")
    expect_equal(as.character(sliced$task), ids)
    fit <- fit_vote(data[4:6, c("item", "voter", "answer")], "majority")
    votes <- list(
      corrected_vote(table, set_names(c(1, 1, 1), ids), "first"),
      predict(fit, table, "first")
    )
    for (vote in votes) {
      answers <- dplyr::pull(dplyr::arrange(vote, item), "answer")
      expect_equal(answers[-2], ids[c(3, 2)])
    }
  }
})

on_each_engine("a 4-byte float is the number that was stored", \(engine) {
  withr::local_seed(5)
  con <- test_database(engine)
  types <- c(answer = if (engine == "MariaDB") "FLOAT" else "REAL")
  scores <- gappy_scores(letters[1:3], 40)
  scores$answer[1:10] <- -9.9
  fit <- fit_vote(vote_panel(scores, scale = "score", abstain = -9.9))
  expect_same_prediction(fit, store_table(con, scores, types), scores)

  data <- gappy_votes(c(0.1, 0.7, -9.9), letters[1:4])
  table <- store_table(con, data, types)
  for (open in c(FALSE, TRUE)) {
    told <- list(abstain = -9.9, open = open, labelled = "at_random")
    panel <- exec(sorted_panel, data, !!!told)
    expect_same_results(exec(vote_panel, table, !!!told), panel)
    expect_same_prediction(fit_vote(panel), table, data)
  }
})

on_each_engine("an enum ties as it does once collected", \(engine) {
  con <- test_database(engine)
  values <- "ENUM ('pass', 'fail')"
  skip_if(engine %in% c("SQLite", "Spark"), "It has no enums")
  type <- if (engine == "PostgreSQL") basename(tempfile("kind")) else values
  if (engine == "PostgreSQL") {
    DBI::dbExecute(con, paste("CREATE TYPE", type, "AS", values))
  }
  data <- data.frame(
    item = rep(1:3, each = 2), voter = c("a", "b"),
    answer = c("pass", "fail", "fail", "pass", "fail", "fail"), gold = "pass"
  )
  # RPostgreSQL warns that it reads an enum as text.
  types <- c(answer = type, gold = type)
  table <- suppressWarnings(store_table(con, data, types))
  data <- suppressWarnings(dplyr::collect(table))
  for (open in c(FALSE, TRUE)) {
    panel <- vote_panel(data, open = open)
    expect_same_results(vote_panel(table, open = open), panel)
    expect_same_prediction(fit_vote(panel, "majority"), table, data, "first")
  }
})

on_each_engine("logical open answers may repeat", \(engine) {
  withr::local_seed(6)
  data <- do.call(rbind, replicate(2, gappy_votes(c(TRUE, FALSE), 1:3), FALSE))
  data$gold <- NULL
  fit <- fit_quietly(data, "majority", open = TRUE, repeats = "agree")
  table <- store_table(test_database(engine), data)
  expect_same_prediction(fit, table, data, ties = "first")
})
