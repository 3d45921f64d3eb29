test_that("a simulated panel has the accuracy and dependence asked for", {
  panel <- seeded(simulate_panel(
    20000,
    accuracy = c(a = 0.7, b = 0.7, c = 0.9), source = c("x", "x", "y"),
    n_classes = 4, copy = 0.8, abstention = c(0, 0, 0.25), n_gold = 15000
  ))
  voters <- voter_influence(panel)
  expect_equal(voters$voter, c("a", "b", "c"))
  expect_equal(voters$accuracy_answered, c(0.7, 0.7, 0.9), tolerance = 0.02)
  expect_equal(voters$coverage, c(1, 1, 0.75), tolerance = 0.02)
  pairs <- shared_errors(panel, "gold")
  expect_lt(max(abs(pairs$phi - c(0.64, 0, 0))), 0.03)
  expect_equal(pairs$n_items[1], 15000)
})

test_that("impossible settings are refused", {
  argument <- "voteworth_error_argument"
  expect_error(simulate_panel(10, 1.2), class = argument)
  expect_error(simulate_panel(10, numeric()), class = argument)
  expect_error(simulate_panel(10, rep(0.7, 3), source = 1:2), class = argument)
  expect_error(simulate_panel(10, 0.7, copy = 0.5), class = argument)
  expect_error(simulate_panel(10, 0.7, n_glod = 5), "n_glod", class = argument)
})

test_that("intervals on effective votes cover the simulated truth", {
  withr::local_seed(5)
  truth <- 6 / (1 + 5 * 0.49 * 6 / 15)
  covered <- replicate(100, {
    panel <- simulate_panel(200, 0.75, rep(1:2, 3), n_classes = 3, copy = 0.7)
    result <- effective_votes(panel, "error", resamples = 200)
    result$lower <= truth && truth <= result$upper
  })
  expect_gte(mean(covered), 0.88)
  expect_lte(mean(covered), 0.99)
})
