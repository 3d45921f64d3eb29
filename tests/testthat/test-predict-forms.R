judges <- c(a = 0.85, b = 0.75, c = 0.7)

forms_fit <- function(method = "auto") {
  withr::local_seed(1)
  fit_vote(simulate_panel(200, judges), method)
}

test_that("one item can come as a vector, a list or a wide row", {
  fit <- forms_fit()
  votes <- set_names(fit$answers[c(1, 2, 2)], c("a", "b", "c"))
  expected <- predict(fit, t(votes))
  expect_equal(predict(fit, votes), expected)
  expect_equal(predict(fit, rev(votes)), expected)
  expect_equal(predict(fit, as.list(votes)), expected)
  row <- data.frame(prompt = "text", t(votes), item = "q7")
  expect_no_condition(wide <- predict(fit, row))
  expect_equal(wide[-1], expected[-1])
  expect_equal(wide$item, "q7")
  expect_equal(predict(fit, as.list(row[-1])), wide)
})

test_that("a misspelt voter is not dropped in silence", {
  fit <- forms_fit("majority")
  votes <- set_names(fit$answers[c(1, 2, 2)], c("a", "b", "cc"))
  for (given in list(votes, data.frame(t(votes)))) {
    expect_warning(
      result <- predict(fit, given), "cc",
      class = "voteworth_warning_unknown_voter"
    )
    expect_equal(result$n_votes, 2)
  }
  expect_error(predict(fit, c(x = 1)), class = "voteworth_error_unknown_name")
  expect_error(predict(fit, c(1, 2, 2)), class = "voteworth_error_argument")
})

test_that("an empty batch gives the columns and no rows", {
  fit <- forms_fit()
  long <- as.data.frame(simulate_panel(3, judges))
  for (type in c("vote", "prob")) {
    expect_no_condition(empty <- predict(fit, long[0, ], type = type))
    expect_equal(empty, predict(fit, long, type = type)[0, ])
  }
  expect_equal(nrow(predict(fit, matrix(1, 0, 3))), 0)
  expect_equal(nrow(predict(fit, data.frame())), 0)
  expect_equal(
    predict(fit_vote(ten_voters), ten_voters[0, ]),
    predict(fit_vote(ten_voters), ten_voters)[0, ]
  )
})

test_that("repeated votes are settled as in the fit's panel", {
  long <- data.frame(
    item = rep(1:2, each = 3), voter = c("a", "a", "b"),
    answer = c("x", "x", "y", "y", "y", "y")
  )
  decide <- function(repeats, votes) {
    panel <- suppressMessages(vote_panel(long, repeats = repeats))
    result <- suppressMessages(predict(fit_vote(panel, "majority"), votes))
    paste(result$answer, result$n_votes)
  }
  votes <- list(a = c("x", "y"), b = NULL)
  expect_equal(decide("first", votes), "x 1")
  expect_equal(decide("last", votes), "y 1")
  expect_equal(decide("agree", votes), "NA 0")
  expect_equal(decide("voters", votes), "NA 2")
  expect_equal(decide("voters", c(a = "y", b = "y")), "y 2")
  expect_equal(decide("voters", data.frame(a = "y", b = "y")), "y 2")
  expect_warning(
    expect_equal(decide("voters", list(b = c("y", "x"))), "y 1"),
    class = "voteworth_warning_unknown_voter"
  )
})

test_that("a threshold withholds the answers below it", {
  fit <- forms_fit("majority")
  panel <- simulate_panel(50, judges)
  all <- predict(fit, panel)
  kept <- predict(fit, panel, threshold = 0.9)
  expect_equal(is.na(kept$answer), all$confidence < 1)
  expect_equal(kept[-2], all[-2])
  expect_equal(predict(fit, panel, threshold = 2 / 3 + 1e-14), all)
  expect_true(all(is.na(predict(fit, panel, threshold = Inf)$answer)))
  for (wrong in list(NA, 80, "0.8", c(0.5, 0.6))) {
    expect_error(
      predict(fit, panel, threshold = wrong),
      class = "voteworth_error_argument"
    )
  }
  expect_error(
    predict(fit, panel, type = "prob", threshold = 0.5),
    class = "voteworth_error_argument"
  )
})

test_that("errors about the votes name `panel`", {
  wrong <- list(3, NULL, data.frame(x = 1), data.frame(row.names = 1), sum)
  for (votes in wrong) {
    expect_error(predict(forms_fit(), votes), "`panel`")
  }
})

test_that("scores come in the same forms", {
  withr::local_seed(1)
  fit <- fit_vote(simulate_panel(100, judges, scale = "score"))
  votes <- c(a = 0.3, b = -1, c = 2)
  expected <- predict(fit, t(votes))
  expect_equal(predict(fit, votes), expected)
  expect_equal(predict(fit, data.frame(t(votes))), expected)
  expect_equal(predict(fit, data.frame()), expected[0, ])
})

test_that("tidy() says when its weights are not the whole rule", {
  panel <- withr::with_seed(1, simulate_panel(200, judges, prevalence = 9:8))
  for (method in c("majority", "shared_error", "dawid_skene", "auto")) {
    fit <- fit_vote(panel, method)
    weights <- tidy(fit)
    plain <- corrected_vote(
      panel, set_names(abs(weights$weight), weights$voter)
    )
    is_whole <- isTRUE(all.equal(plain, predict(fit, panel)))
    expect_equal(is.na(weights$note), rep(is_whole, 3))
  }
  expect_match(weights$note, "export_rule")
})
