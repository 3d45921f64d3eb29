# Gaps are absent rows and missing answers; a third of the items lack gold.
random_votes <- function(answers, voters, n_items = 40) {
  data <- expand.grid(
    voter = voters, item = seq_len(n_items), stringsAsFactors = FALSE
  )
  data$answer <- sample(c(answers, answers, NA), nrow(data), replace = TRUE)
  data$answer[data$item == 1] <- NA
  gold <- sample(answers, n_items, replace = TRUE)
  data$gold <- replace(gold, seq(3, n_items, 3), NA)[data$item]
  data[sample(nrow(data), 0.8 * nrow(data)), ]
}

# One item, with a voter for each answer.
one_ballot <- function(answer, ...) {
  data.frame(item = 1L, voter = letters[seq_along(answer)], answer, ...)
}

for (engine in c("SQLite", "PostgreSQL")) {
  on_engine <- function(claim) paste0(engine, ": ", claim)

  test_that(on_engine("ten_voters gives the published values"), {
    table <- store_table(local_database(engine), ten_voters)
    labelled <- dplyr::filter(table, !is.na(gold))
    result <- effective_votes(labelled)
    expect_equal(result$estimate, c(1.475919213, 2.807470329, 1.640115775))
    expect_equal(result$lower, rep(NA_real_, 3))
    expect_match(result$note, "No interval from a database")

    panel <- sorted_panel(ten_voters)
    expect_same_results(table, panel)
    expect_equal(voter_weights(table, "source"), voter_weights(panel, "source"))
  })

  test_that(on_engine("text with gaps and hostile names equals memory"), {
    withr::local_seed(1)
    voters <- c(
      "<b>{x}</b> 100%", "o'; DROP TABLE x; --", "a\\", "\"B\"", "b", "B", "?",
      "$1", "\u00e9"
    )
    data <- random_votes(c("a", "B", "_c", "it's"), voters)
    data$source <- c("x", "y", NA)[match(data$voter, voters) %% 3 + 1]
    data$answer[1:6] <- c("", " ")
    table <- store_table(local_database(engine), data)
    expect_same_results(table, sorted_panel(data))
    expect_same_vote(table, sorted_panel(data), ties = "abstain")
  })

  test_that(on_engine("numbers sort by value, as answers and as voters"), {
    withr::local_seed(2)
    data <- random_votes(c(-1, 2.5, 10), c(2L, 10L, -3L, 1L))
    table <- store_table(local_database(engine), data)
    expect_same_results(table, sorted_panel(data))
  })

  test_that(on_engine("logical answers and one voter are counted"), {
    withr::local_seed(3)
    data <- random_votes(c(TRUE, FALSE), letters[1:4])
    table <- store_table(local_database(engine), data)
    expect_equal(
      shared_errors(table, "gold"), shared_errors(sorted_panel(data), "gold")
    )
    expect_equal(
      effective_votes(dplyr::filter(table, voter == "a"))$estimate, c(1, 1, 1)
    )
  })

  test_that(on_engine("64-bit ids stay distinct"), {
    skip_if(engine == "PostgreSQL", "RPostgreSQL reads them as doubles")
    data <- one_ballot(c("x", "y", "y"))
    data$voter <- c("9007199254740993", "9007199254740992", "-5")
    table <- store_table(local_database(engine), data, c(voter = "BIGINT"))
    expect_equal(voter_weights(table)$voter, rev(data$voter))
    vote <- corrected_vote(table, set_names(c(3, 1, 1), data$voter))
    expect_equal(dplyr::pull(vote, "confidence"), 0.6)
  })

  test_that(on_engine("a tie ignores the table's collation"), {
    collation <- c(SQLite = "TEXT COLLATE NOCASE", PostgreSQL = "TEXT")
    table <- store_table(
      local_database(engine), one_ballot(c("a", "B")),
      c(answer = collation[[engine]])
    )
    expect_equal(dplyr::pull(dplyr::arrange(table, answer)), c("a", "B"))
    expect_equal(dplyr::pull(corrected_vote(table), "answer"), "B")
  })

  test_that(on_engine("weights tie within rounding, and may be zero or huge"), {
    data <- one_ballot(c("y", "y", "x", "z"))
    data <- rbind(data, data.frame(item = 2L, voter = "d", answer = "z"))
    table <- store_table(local_database(engine), data)
    weights <- c(a = 0.1, b = 0.2, c = 0.3, d = 0)
    vote <- dplyr::collect(dplyr::arrange(corrected_vote(table, weights), item))
    expect_equal(vote$answer, c("x", NA))
    expect_equal(as.logical(vote$tied), c(TRUE, FALSE))
    expect_same_vote(table, vote_panel(data), weights * 1e308 * 5)
    expect_same_vote(table, vote_panel(data), weights + c(1e-8, 0, 0, 0))
    expect_error(
      corrected_vote(table, -weights),
      class = "voteworth_error_weights"
    )
  })

  test_that(on_engine("a voter who never votes is left out"), {
    table <- store_table(local_database(engine), one_ballot(c("x", NA, "x")))
    expect_warning(
      weights <- voter_weights(table), "\"b\"",
      class = "voteworth_warning_silent_voter"
    )
    expect_equal(weights$voter, c("a", "c"))
  })

  test_that(on_engine("gold may be on one row of an item, or on none"), {
    con <- local_database(engine)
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

  test_that(on_engine("a grouped table with other columns works"), {
    data <- one_ballot(c("x", "y", "y"), score = 1:3, weight = 2)
    table <- store_table(local_database(engine), data) |>
      dplyr::rename(Voter = "voter") |>
      dplyr::group_by(score)
    expect_same_vote(table, vote_panel(data))
  })

  test_that(on_engine("what memory would merge is named in a warning"), {
    con <- local_database(engine)
    table <- store_table(con, one_ballot(c("Yes", "yes ", "no")))
    expect_warning(
      pairs <- shared_errors(table), "yes ",
      class = "voteworth_warning_spellings"
    )
    expect_equal(pairs$agreement, c(0, 0, 0))
    expect_warning(
      shared_errors(store_table(con, one_ballot(c("A", "B"), gold = "1"))),
      class = "voteworth_warning_gold_mismatch"
    )
  })

  test_that(on_engine("a faulty table is refused, with the cause"), {
    con <- local_database(engine)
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
      gold_type = transform(data, gold = 1)
    )
    for (i in seq_along(faulty)) {
      expect_error(
        shared_errors(store_table(con, faulty[[i]])),
        class = paste0("voteworth_error_", names(faulty)[i])
      )
    }
    expect_error(
      vote_panel(store_table(con, data)), "collect",
      class = "voteworth_error_database"
    )
  })
}

test_that("SQLite: an empty cell among numbers is no vote", {
  table <- store_table(
    local_database("SQLite"), one_ballot(c("", "", "1")), c(answer = "INTEGER")
  )
  expect_warning(
    vote <- dplyr::collect(corrected_vote(table)),
    class = "voteworth_warning_silent_voter"
  )
  expect_equal(vote$answer, 1)
})

test_that("a voter who appears while the table is counted is an error", {
  con <- local_database("SQLite")
  table <- store_table(con, one_ballot(c("x", "y")))
  source <- as_count_source(table)
  DBI::dbExecute(con, paste(
    "INSERT INTO", dbplyr::remote_name(table), "VALUES (1, 'c', 'x')"
  ))
  expect_error(shared_errors(source), class = "voteworth_error_table_changed")
})

test_that("another engine's collation is noticed", {
  expect_warning(
    warn_stored_order(c("a", "B")),
    class = "voteworth_warning_collation"
  )
})
