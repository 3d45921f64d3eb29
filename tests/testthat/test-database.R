on_each_engine("ten_voters gives the published values", \(engine) {
  table <- store_table(test_database(engine), ten_voters)
  labelled <- dplyr::filter(table, !is.na(gold))
  result <- effective_votes(labelled)
  expect_equal(result$estimate, c(1.475919213, 2.807470329, 1.640115775))
  expect_equal(result$lower, rep(NA_real_, 3))
  expect_match(result$note, "No interval from a database")

  panel <- suppressMessages(sorted_panel(ten_voters))
  suppressMessages(expect_same_results(table, panel))
  expect_same_results(labelled, sorted_panel(subset(ten_voters, !is.na(gold))))
  expect_equal(voter_weights(table, "source"), voter_weights(panel, "source"))
})

on_each_engine("text with gaps and hostile names equals memory", \(engine) {
  withr::local_seed(1)
  voters <- hostile_names
  data <- gappy_votes(c("a", "B", "_c", "it's", "\\"), voters)
  data$item <- c(hostile_names, 1:40)[data$item]
  data$source <- c("x", "y", NA)[match(data$voter, voters) %% 3 + 1]
  data$answer[1:6] <- c("", " ")
  table <- store_table(test_database(engine), data)
  expect_same_results(table, sorted_panel(data))
  expect_same_vote(table, sorted_panel(data))
})

on_each_engine("numbers sort by value, as answers and as voters", \(engine) {
  withr::local_seed(2)
  data <- gappy_votes(c(-3, 2.5, 10), c(2L, 10L, -3L, 1L))
  table <- store_table(test_database(engine), data)
  expect_same_results(table, sorted_panel(data))
})

on_each_engine("logical answers and one voter are counted", \(engine) {
  withr::local_seed(3)
  data <- gappy_votes(c(TRUE, FALSE), letters[1:4])
  table <- store_table(test_database(engine), data)
  expect_equal(
    shared_errors(table, "gold"), shared_errors(sorted_panel(data), "gold")
  )
  expect_equal(
    effective_votes(dplyr::filter(table, voter == "a"))$estimate, c(1, 1, 1)
  )
})

on_each_engine("a tie ignores the table's collation", \(engine) {
  skip_if(engine == "Spark", "It has no collations")
  own <- engine %in% c("SQLite", "DuckDB")
  table <- store_table(
    test_database(engine), one_ballot(c("a", "B")),
    c(answer = if (own) "TEXT COLLATE NOCASE" else "TEXT")
  )
  expect_equal(dplyr::pull(dplyr::arrange(table, answer)), c("a", "B"))
  for (table in list(table, vote_panel(table, open = TRUE))) {
    vote <- corrected_vote(table, ties = "first")
    expect_equal(dplyr::pull(vote, "answer"), "B")
  }
})

on_each_engine("weights tie within rounding, or are zero or huge", \(engine) {
  data <- one_ballot(c("y", "y", "x", "z"))
  data <- rbind(data, data.frame(item = 2L, voter = "d", answer = "z"))
  table <- store_table(test_database(engine), data)
  weights <- c(a = 0.1, b = 0.2, c = 0.3, d = 0)
  vote <- corrected_vote(table, weights, "first")
  vote <- dplyr::collect(dplyr::arrange(vote, item))
  expect_equal(vote$answer, c("x", NA))
  expect_equal(as.logical(vote$tied), c(TRUE, FALSE))
  expect_same_vote(table, vote_panel(data), weights * 1e308 * 5)
  expect_same_vote(table, vote_panel(data), weights + c(1e-8, 0, 0, 0))
  expect_error(
    corrected_vote(table, -weights),
    class = "voteworth_error_weights"
  )
})

on_each_engine("a voter who never votes is left out", \(engine) {
  table <- store_table(test_database(engine), one_ballot(c("x", NA, "x")))
  expect_warning(
    weights <- voter_weights(table), "\"b\"",
    class = "voteworth_warning_silent_voter"
  )
  expect_equal(weights$voter, c("a", "c"))
})

on_each_engine("gold may be on one row of an item, or on none", \(engine) {
  con <- test_database(engine)
  data <- one_ballot(c("x", "y", "y"), gold = c(NA, "x", ""), source = NA)
  expect_equal(
    shared_errors(store_table(con, data), "gold"), shared_errors(data, "gold")
  )
  data$gold <- NA
  expect_error(
    shared_errors(store_table(con, data), "gold"),
    class = "voteworth_error_no_gold"
  )
})

on_each_engine("a grouped table with other columns works", \(engine) {
  data <- one_ballot(c("x", "y", "y"), score = 1:3, weight = 2)
  table <- store_table(test_database(engine), data) |>
    dplyr::rename(Voter = "voter") |>
    dplyr::group_by(score)
  expect_warning(
    expect_same_vote(table, vote_panel(data)),
    class = "voteworth_warning_pooled"
  )
})

on_each_engine("a faulty table is refused, with the cause", \(engine) {
  con <- test_database(engine)
  data <- one_ballot(c("x", "y"))
  faulty <- list(
    columns = data[-2],
    no_votes = data[0, ],
    no_votes = transform(data, answer = ""),
    missing_id = transform(data, item = c(1, NA)),
    missing_id = transform(data, voter = ""),
    repeats = transform(data, voter = "{a}", answer = c("x", NA)),
    conflict = transform(data, gold = c("x", "y")),
    conflict = transform(data, item = 1:2, voter = "a", source = c("s", "t")),
    gold_mismatch = transform(data, answer = c("yes", "no"), gold = 1),
    gold_type = data.frame(
      item = 1:30, voter = "a", answer = c("x", 2:30), gold = 1:30
    )
  )
  for (i in seq_along(faulty)) {
    expect_error(
      shared_errors(store_table(con, faulty[[i]])),
      class = paste0("voteworth_error_", names(faulty)[i])
    )
  }
  expect_error(
    fit_vote(store_table(con, data)), "collect",
    class = "voteworth_error_database"
  )
})

test_that("SQLite: an empty cell among numbers is no vote", {
  table <- store_table(
    test_database("SQLite"), one_ballot(c("", "", "1")), c(answer = "INTEGER")
  )
  expect_warning(
    vote <- dplyr::collect(corrected_vote(table)),
    class = "voteworth_warning_silent_voter"
  )
  expect_equal(vote$answer, 1)
})

test_that("a voter who appears while the table is counted is an error", {
  con <- test_database("SQLite")
  table <- store_table(con, one_ballot(c("x", "y")))
  source <- as_count_source(table)
  append_rows(con, dbplyr::remote_name(table), data.frame(1L, "c", "x"))
  expect_error(shared_errors(source), class = "voteworth_error_table_changed")
})

test_that("open answers are refused where text doesn't compare by bytes", {
  lazy <- store_table(test_database("SQLite"), one_ballot(c("a", "B")))
  table <- stored_table(lazy, vote_columns(lazy, NULL))
  expect_no_error(check_stored_open(table, NULL))
  table$with <- gsub("BINARY", "NOCASE", table$with)
  expect_error(
    check_stored_open(table, NULL),
    class = "voteworth_error_collation"
  )
})
