judges <- c(a = 0.8, b = 0.75, c = 0.7, d = 0.7, e = 0.6)

# The error and the share of the verdicts that a promise lets out on new items.
outcome <- function(fit, promise, new, class = NULL) {
  answer <- predict(fit, new, threshold = promise)$answer
  kept <- !is.na(answer) & answer %in% (class %||% answer)
  c(error = mean(answer[kept] != text_gold(new)[kept]), kept = mean(kept))
}

test_that("the test and the limit are the exact binomial ones", {
  exact <- binom.test(7, 120, 0.1, alternative = "less", conf.level = 0.9)
  expect_equal(exact_p_value(7 / 120, 120, 0.1), exact$p.value)
  expect_equal(exact_upper(7 / 120, 120, 0.9), exact$conf.int[2])
})

test_that("the row describes the held-out verdicts above the threshold", {
  withr::local_seed(1)
  fit <- fit_vote(simulate_panel(800, judges))
  promise <- choose_threshold(fit, 0.1)
  kept <- fit$held_out$confidence >= promise$threshold - 1e-12
  wrong <- sum(fit$held_out$credit[kept] < 1)
  exact <- binom.test(wrong, sum(kept), alternative = "less", conf.level = 0.9)
  expect_equal(
    as.list(promise[c("coverage", "error", "upper", "n_items")]),
    list(
      coverage = mean(kept), error = wrong / sum(kept),
      upper = exact$conf.int[2], n_items = 800
    )
  )
  expect_lte(promise$upper, 0.1)
  expect_equal(choose_threshold(fit, 0.4)$coverage, 1)
})

test_that("the promise holds on new items, and lets many out", {
  withr::local_seed(1)
  new <- simulate_panel(10000, judges)
  draws <- replicate(40, {
    fit <- fit_vote(simulate_panel(400, judges))
    outcome(fit, choose_threshold(fit, 0.1), new)
  })
  expect_lte(sum(draws["error", ] > 0.1, na.rm = TRUE), 4)
  expect_gt(mean(draws["kept", ]), 0.4)
})

test_that("it holds for a cascade, and for a confidence that is a share", {
  withr::local_seed(1)
  panel <- simulate_panel(1000, judges)
  new <- simulate_panel(10000, judges)
  for (fit in list(fit_cascade(panel), fit_vote(panel, "majority"))) {
    result <- outcome(fit, choose_threshold(fit, 0.14), new)
    expect_lt(result[["error"]], 0.14)
    expect_gt(result[["kept"]], 0.2)
  }
})

test_that("for one class it promises precision", {
  withr::local_seed(1)
  draw <- function(n) simulate_panel(n, judges + 0.05, prevalence = c(8, 2))
  fit <- fit_vote(draw(3000))
  new <- draw(20000)
  overall <- outcome(fit, choose_threshold(fit, 0.12), new, class = 2)
  promise <- choose_threshold(fit, 0.12, class = "2")
  expect_gt(overall[["error"]], 0.12)
  expect_lt(outcome(fit, promise, new, class = 2)[["error"]], 0.12)
  expect_true(is.finite(promise$threshold))
  expect_lt(promise$n_items, 1000)
})

test_that("copies of an item count once where they are a group", {
  withr::local_seed(1)
  votes <- matrix(sample(2, 15, replace = TRUE), 15, 3)[rep(1:15, 20), ]
  promise <- function(...) {
    choose_threshold(fit_vote(vote_panel(votes, gold = votes[, 1], ...)), 0.05)
  }
  expect_equal(promise()$coverage, 1)
  grouped <- promise(group = rep(1:15, 20))
  expect_equal(grouped$threshold, Inf)
  expect_match(grouped$note, "more labels in new groups")
})

test_that("where nothing can be promised, it says what would help", {
  withr::local_seed(1)
  note <- function(panel, error) {
    promise <- choose_threshold(fit_vote(panel), error)
    expect_equal(unlist(promise[1:2]), c(threshold = Inf, coverage = 0))
    promise$note
  }
  expect_match(note(simulate_panel(30, rep(0.9, 5)), 0.02), "[0-9] more labels")
  expect_match(note(simulate_panel(1, judges), 0.1), "[0-9] more labels")
  expect_match(note(simulate_panel(500, rep(0.5, 5)), 0.1), "unlikely to help")
  panel <- simulate_panel(1000, judges)
  easy <- which(corrected_vote(panel)$confidence == 1)
  expect_match(note(with_gold_on(panel, easy), 0.2), "random sample")
})

test_that("a fit of format version 1 gets a threshold with a caveat", {
  withr::local_seed(1)
  fit <- fit_vote(simulate_panel(500, judges))
  fit$held_out <- fit$held_out[c("item", "confidence", "credit")]
  fit$baseline <- NULL
  fit$format_version <- 1L
  expect_match(choose_threshold(fit, 0.3)$note, "refit")
  expect_error(
    choose_threshold(fit, 0.3, class = 1),
    class = "voteworth_error_refit"
  )
})

test_that("what has no threshold is refused", {
  withr::local_seed(1)
  refused <- function(cause, panel, ...) {
    expect_error(
      choose_threshold(fit_vote(panel), ...),
      class = paste0("voteworth_error_", cause)
    )
  }
  panel <- simulate_panel(50, judges)
  scores <- simulate_panel(50, judges, scale = "score")
  refused("no_gold", with_gold_on(panel, NULL), 0.1)
  refused("score_panel", scores, 0.1)
  refused("open_panel", ten_voters, 0.1, class = "x")
  refused("argument", panel, 0.1, class = "x")
  refused("argument", panel, 10)
  refused("argument", panel, 0)
  refused("argument", panel)
  expect_error(choose_threshold(panel, 0.1), class = "voteworth_error_argument")
  expect_error(
    predict(fit_vote(scores), scores, threshold = 0.5),
    class = "voteworth_error_score_panel"
  )
})
