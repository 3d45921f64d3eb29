# The published values of the base method, and hand-worked small cases.

test_that("effective votes on the ten voters are the published ones", {
  methods <- c("agreement", "correctness", "error", "deviation")
  result <- seeded(effective_votes(ten_with_gold(), methods))
  expect_equal(
    result$estimate, c(1.475919213, 1.234300563, 1.640115775, 2.807470329),
    tolerance = 1e-9
  )
  expect_equal(
    c(result$lower[1], result$upper[1]), c(1.32, 1.67),
    tolerance = 0.02
  )
  whole <- effective_votes(ten_voters, resamples = 0)
  expect_equal(whole$method, c("agreement", "deviation", "error"))
  expect_equal(whole$estimate[1], 1.488095238, tolerance = 1e-9)
  expect_equal(whole$n_items, c(80, 80, 57))
})

test_that("shared errors on the ten voters are the published ones", {
  pooled <- function(pairs) {
    by_kind <- rowsum(pairs[c("n_same", "n_both")], !pairs$same_source)
    by_kind$n_same / by_kind$n_both
  }
  pairs <- shared_errors(ten_with_gold())
  expect_equal(sum(pairs$same_source), 8)
  expect_equal(mean(pairs$rate[pairs$same_source]), 0.4282738095)
  expect_equal(mean(pairs$rate[!pairs$same_source]), 0.1854169104)
  expect_equal(pooled(pairs), c(0.4375, 0.2))
  expect_equal(
    pooled(shared_errors(ten_voters, "gold")), c(0.6433566434, 0.4621710526)
  )
})

test_that("the training half gives the published weights", {
  odd <- unique(ten_voters$item)[c(TRUE, FALSE)]
  training <- ten_with_gold()[ten_with_gold()$item %in% odd, ]
  expect_equal(
    voter_weights(training)$weight,
    c(3 / 14, 1 / 6, 1 / 6, 1 / 3, 1 / 5, 1 / 4, 3 / 11, 1 / 3, 1 / 5, 1 / 5)
  )
})

test_that("the alternate split gives the published accuracies", {
  methods <- c(
    "majority", "shared_error", "source", "hindsight_voter", "best_voter"
  )
  result <- compare_votes(ten_voters, methods, "alternate", ties = "first")
  expect_equal(result$accuracy, c(13, 15, 13, 17, 12) / 29)
  expect_equal(
    result$confidence, c(0.6206896552, 0.6181091172, 0.617816092, NA, NA)
  )
  expect_equal(result$overconfidence, result$confidence - result$accuracy)
  expect_equal(result$n_items, rep(29, 5))
})

test_that("weights change nothing among samples of one model", {
  expected <- c("gpt-4o-mini" = 11, "gpt-4.1-mini" = 15) / 29
  for (source in names(expected)) {
    result <- compare_votes(
      ten_voters[ten_voters$source == source, ],
      c("majority", "shared_error", "source"), "alternate", "first"
    )
    expect_equal(result$accuracy, rep(expected[[source]], 3))
  }
})

test_that("the small cases give their hand-worked values", {
  pair <- rbind(matrix(c(1, 1, 0, 0, 0), 4, 5, byrow = TRUE), 0)
  expect_equal(voter_weights(pair)$weight, c(0.5, 0.5, 1, 1, 1))
  five <- rbind(
    c(0, 0, 1, 1), c(1, 1, 0, 0), c(0, 1, 0, 1), c(1, 1, 1, 0), c(0, 0, 0, 1)
  )
  expect_equal(effective_votes(five, "agreement")$estimate, 20 / 11)
  digits <- function(text) strsplit(text, "")[[1]]
  panel <- vote_panel(
    cbind(digits("0123010012"), digits("0123020111")),
    gold = digits("0123012301")
  )
  expect_equal(shared_errors(panel, "gold")$capa, 43 / 88)
})

test_that("good independent voters look dependent by agreement alone", {
  worth <- function(accuracy) {
    panel <- seeded(simulate_panel(20000, rep(accuracy, 10)))
    effective_votes(panel, c("agreement", "error"), resamples = 0)$estimate
  }
  expect_equal(worth(0.7) / c(1.6, 10), c(1, 1), tolerance = 0.03)
  expect_equal(worth(0.9) / c(1.2, 10), c(1, 1), tolerance = 0.03)
})

test_that("the conditional figure tells leniency from shared mistakes", {
  withr::local_seed(2)
  gold <- rep(0:1, 20000)
  votes <- replicate(5, stats::rbinom(40000, 1, ifelse(gold == 1, 0.95, 0.5)))
  result <- effective_votes(
    vote_panel(votes, gold = gold), c("error", "conditional"),
    resamples = 0
  )
  expect_equal(result$estimate, c(2.5, 5), tolerance = 0.02)
})

test_that("a bloc with the majority keeps its weight and carries the vote", {
  panel <- seeded(simulate_panel(
    2000,
    accuracy = rep(c(0.55, 0.7), c(6, 4)), source = c(rep(1, 6), 2:5),
    n_classes = 10, copy = rep(1:0, c(6, 4))
  ))
  weights <- voter_weights(panel)$weight
  expect_equal(weights[1:6], rep(1, 6))
  expect_true(all(weights[7:10] < 1))
  expect_equal(
    corrected_vote(panel)$answer,
    corrected_vote(panel, voter_weights(panel, "equal"))$answer
  )
})

test_that("with two classes every rate is 1, and three voters weigh the same", {
  withr::local_seed(3)
  expect_true(all(shared_errors(simulate_panel(300, rep(0.7, 7)))$rate == 1))
  three <- simulate_panel(300, c(0.5, 0.7, 0.9))
  expect_equal(voter_weights(three)$weight, c(1, 1, 1))
})
