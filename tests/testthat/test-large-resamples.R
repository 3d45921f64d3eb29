# Past 20,000 units, resamples draw merged units, and the luck of picking a
# voter is measured on a part of the items.

test_that("merged units keep the binomial width, also on sorted items", {
  set.seed(1)
  n <- 50000
  right <- rep(c(TRUE, FALSE), c(0.8, 0.2) * n)
  gold <- rep(0:1, n / 2)
  panel <- vote_panel(cbind(a = ifelse(right, gold, 1 - gold)), gold = gold)
  row <- compare_votes(panel, "majority")
  expect_equal(row$accuracy, 0.8)
  expect_equal(
    (row$upper - row$lower) / (2 * 1.96 * sqrt(0.8 * 0.2 / n)), 1,
    tolerance = 0.1
  )
})

test_that("merged units keep the width of a correlation", {
  set.seed(1)
  gold <- rnorm(50000)
  x <- cbind(a = gold + rnorm(50000))
  row <- compare_votes(vote_panel(x, gold = gold, scale = "score"), "mean")
  classical <- cor.test(x[, 1], gold)
  expect_equal(row$correlation, classical$estimate[[1]], tolerance = 1e-3)
  expect_equal(
    (row$upper - row$lower) / diff(classical$conf.int), 1,
    tolerance = 0.1
  )
})

test_that("the luck of picking among equals falls with the items", {
  set.seed(1)
  n <- 80000
  panel <- simulate_panel(n, rep(0.7, 10))
  variance <- picking_variance(panel, labelled_plan(panel, 200, 0.95))
  # The best of ten standard normal draws is 1.54 on average, and the voters'
  # real leads in the sample only lower the optimism.
  optimism <- 1.54 * sqrt(0.7 * 0.3 / n)
  expect_gt(variance, 0.3 * 2 * optimism^2)
  expect_lt(variance, 1.2 * 2 * optimism^2)
})

test_that("a part of the items gives effective votes the width of the whole", {
  set.seed(1)
  panel <- simulate_panel(60000, c(0.7, 0.8))
  row <- effective_votes(panel, "agreement")
  r <- row$dependence
  expect_equal(
    (2 / row$lower - 2 / row$upper) / (3.92 * sqrt(r * (1 - r) / 60000)), 1,
    tolerance = 0.1
  )
})
