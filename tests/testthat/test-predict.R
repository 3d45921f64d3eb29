training <- function(n_classes = 3) {
  set.seed(1)
  panel <- simulate_panel(
    200, c(a = 0.6, b = 0.7, c = 0.8, d = 0.9),
    source = c("x", "x", "y", "z"), n_classes = n_classes
  )
  vote_panel(
    text_votes(panel),
    gold = text_gold(panel), source = panel$source
  )
}

# A fit of each kind of rule.
each_fit <- function(panel) {
  c(
    lapply(class_methods, fit_vote, panel = panel),
    list(fit_vote(with_gold_on(panel, NULL)))
  )
}

test_that("voters match by name, and a missing one abstains", {
  for (panel in lapply(c(3, 60), training)) {
    votes <- text_votes(panel)[1:20, ]
    absent <- votes
    absent[, "b"] <- NA
    for (fit in each_fit(panel)) {
      expect_equal(predict(fit, votes[, 4:1]), predict(fit, panel)[1:20, ])
      expect_equal(
        quiet(predict(fit, votes[, -2])), quiet(predict(fit, absent))
      )
    }
  }
})

test_that("an unknown voter is left out with a warning", {
  fit <- fit_vote(training())
  votes <- text_votes(training())[1:5, ]
  expect_warning(
    decided <- predict(fit, cbind(votes, new = "1")), "new",
    class = "voteworth_warning_unknown_voter"
  )
  expect_equal(decided, predict(fit, votes))
  expect_error(
    predict(fit, cbind(new = "1")),
    class = "voteworth_error_unknown_name"
  )
})

test_that("an answer outside the classes abstains, and is counted", {
  votes <- rbind(rep("No.", 4), c("No.", "sorry", "No.", "2"), NA)
  colnames(votes) <- letters[1:4]
  blank <- replace(votes, votes != "2", NA)
  for (fit in c(each_fit(training()), list(fit_cascade(training())))) {
    for (given in list(votes, quiet(vote_panel(votes, open = TRUE)))) {
      said <- capture_messages(decided <- predict(fit, given))
      expect_match(said, "7 answers outside the fit's classes", all = FALSE)
      expect_equal(decided, quiet(predict(fit, blank)))
    }
  }
})

test_that("a spelling of a number is its class, whatever the batch", {
  fit <- fit_vote(training(), voters = c("a", "b", "c"))
  batch <- data.frame(item = 1:2, a = c("02", "no idea"), b = "+2.0", c = "1")
  expect_equal(quiet(predict(fit, batch))[1, ], predict(fit, batch[1, ]))
  expect_equal(predict(fit, batch[1, ])$n_votes, 3)
})

test_that("a score far off the scale abstains, and an extreme doesn't", {
  withr::local_seed(1)
  gold <- sample(5, 200, TRUE)
  rating <- pmin(pmax(gold + sample(-1:1, 200, TRUE), 1), 5)
  votes <- cbind(a = rating, b = 4 + (gold > 2), c = gold / 1000)
  fit <- fit_vote(vote_panel(votes, gold = gold, scale = "score"))
  for (off in list(0, -1, -99, 80, Inf, "refused")) {
    given <- list(a = off, b = 5, c = 0.004)
    said <- capture_messages(decided <- predict(fit, given))
    expect_match(said, "Counted as no vote: 1 ", all = FALSE)
    expect_equal(decided, quiet(predict(fit, c(b = 5, c = 0.004))))
  }
  expect_equal(predict(fit, c(a = 6, b = 1, c = 0.99))$n_votes, 3)
})

test_that("a fit or cascade holds no id or text of an item", {
  withr::local_seed(1)
  long <- as.data.frame(simulate_panel(200, rep(0.7, 3), n_classes = 90))
  long$system <- paste("secret", long$item %% 2)
  long$gold[long$item > ifelse(long$item %% 2 == 0, 30, 150)] <- NA
  long$group <- long$item %/% 4
  for (column in c("item", "group", "answer", "gold")) {
    long[[column]] <- sub("^", "secret ", long[[column]])
  }
  for (votes in list(long, within(long, gold[system == "secret 0"] <- NA))) {
    panel <- quiet(vote_panel(votes, strata = "system"))
    for (fit in list(fit_vote(panel), fit_cascade(panel))) {
      expect_length(grepRaw("secret", serialize(fit, NULL), fixed = TRUE), 0)
    }
  }
})

test_that("one new item is encoded as the fit's panel was", {
  for (panel in lapply(c(3, 60), training)) {
    fit <- fit_vote(panel)
    one <- text_votes(panel)[7, , drop = FALSE]
    expect_equal(predict(fit, one), predict(fit, panel)[7, ])
  }
})

test_that("probabilities agree with the vote", {
  panel <- training()
  for (fit in each_fit(panel)) {
    scores <- predict(fit, panel, type = "prob")
    item <- factor(scores$item, panel$items)
    expect_equal(as.vector(tapply(scores$probability, item, sum)), rep(1, 200))
    expect_equal(
      as.vector(tapply(scores$probability, item, max)),
      predict(fit, panel, ties = "first")$confidence
    )
  }
})

test_that("a tie is flagged, and settled or abstained from", {
  votes <- rbind(c("C", NA, "I"), c("I", NA, "C"), c("C", "C", "C"), "I")
  fit <- fit_vote(votes)
  expect_equal(predict(fit, votes, "first")$answer, c("C", "C", "C", "I"))
  expect_equal(predict(fit, votes)$tied, c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(predict(fit, votes)$answer, c(NA, NA, "C", "I"))
})

test_that("a stored fit predicts as before", {
  path <- withr::local_tempfile()
  panel <- training()
  for (fit in each_fit(panel)) {
    saveRDS(fit, path)
    expect_identical(predict(readRDS(path), panel), predict(fit, panel))
  }
})

test_that("an edited fit is an error", {
  panel <- training()
  fit <- fit_vote(panel)
  table <- fit$parameters$table
  edits <- list(
    list(method = "magic"), list(voters = c("a", "b")), list(open = TRUE),
    list(answers = c(fit$answers, "4")), list(parameters = "none"),
    list(parameters = list(table = table[-1])),
    list(parameters = list(table = NULL)),
    list(parameters = list(table = replace(table, 1, NA))),
    list(parameters = list(weight = letters[1:4]))
  )
  for (edit in edits) {
    expect_error(
      predict(utils::modifyList(fit, edit), panel),
      class = "voteworth_error_damaged"
    )
  }
})

test_that("a calibrated fit says which of its voters are missing", {
  panel <- seeded(simulate_panel(50, c(a = 0.8, b = 0.7, c = 0.7)))
  votes <- as.data.frame(panel)
  fewer <- votes[votes$voter != "a", ]
  expect_message(
    predict(fit_vote(panel), fewer), '"a"',
    class = "voteworth_message_absent_voter"
  )
  expect_silent(predict(fit_vote(panel, voters = c("b", "c")), fewer))
  seldom <- votes[votes$voter != "a" | votes$item %in% votes$item[1], ]
  expect_silent(predict(fit_vote(seldom), fewer))
})
