test_that("the plain mean's row is its correlation with gold", {
  withr::local_seed(1)
  data <- simulated_scores(c(0.8, 0.6, 0.4), 300, 300)
  table <- compare_votes(labelled_panel(data))
  expect_equal(
    table$method, c("mean", "best_voter", "auto", "hindsight_voter")
  )
  plain <- rowMeans(scale(data$votes))
  expect_equal(table$correlation[1], cor(plain, data$gold), tolerance = 0.01)
  expect_equal(table$rmse[1], sigma(lm(data$gold ~ plain)), tolerance = 0.02)
  expect_equal(table$correlation[4], max(cor(data$votes, data$gold)))
  expect_equal(table$gain, table$correlation - table$correlation[1])
  expect_gt(table$gain_lower[3], 0)
  # Fisher's interval, as the scores are normal.
  fisher <- cor.test(plain, data$gold)$conf.int
  expect_lt(max(abs(c(table$lower[1], table$upper[1]) - fisher)), 0.02)
  expect_draws(autoplot(table))
  expect_setequal(drawn(autoplot(table), "point")$x, table$correlation)
})

test_that("no method finds anything in noise", {
  withr::local_seed(2)
  found <- replicate(12, {
    panel <- simulate_panel(80, rep(0, 12), scale = "score")
    compare_votes(panel, c("mean", "best_voter", "auto"), repeats = 1)$lower
  })
  expect_lte(sum(found > 0), 2)
})

test_that("groups widen the interval of a correlation", {
  withr::local_seed(3)
  data <- simulated_scores(c(0.7, 0.6), 40, 40)
  copies <- rep(1:40, each = 9)
  width <- function(...) {
    panel <- vote_panel(
      unname(data$votes)[copies, ],
      gold = data$gold[copies], ..., scale = "score"
    )
    with(compare_votes(panel, "mean"), upper - lower)
  }
  expect_gt(width(group = copies), 2.3 * width())
})

test_that("a correlation that can't be computed is NA with a note", {
  withr::local_seed(4)
  data <- simulated_scores(c(0.7, 0.6), 30, 50)
  data$gold[] <- 2
  table <- compare_votes(labelled_panel(data))
  expect_identical(table$correlation, rep(NA_real_, 4))
  expect_match(table$note, "gold doesn't vary")
  expect_draws(autoplot(table))
  data$n_gold <- 1
  expect_identical(
    select_voters(labelled_panel(data))$correlation, rep(NA_real_, 2)
  )
})

test_that("selection prefers a reversed voter to a copy", {
  withr::local_seed(5)
  panel <- simulate_panel(
    600, c(a = 0.8, copy = 0.78, reversed = -0.7, noise = 0),
    source = c(1, 1, 2, 3), copy = 0.98, n_gold = 300, scale = "score"
  )
  steps <- select_voters(panel, max_size = 2)
  expect_true(steps$voters[[1]] %in% c("a", "copy"))
  expect_equal(steps$voters[[2]][2], "reversed")
  # Signal-to-noise ratios of independent voters add up.
  signal <- 0.8^2 / (1 - 0.8^2) + 0.7^2 / (1 - 0.7^2)
  expect_equal(
    steps$correlation, c(0.8, sqrt(signal / (1 + signal))),
    tolerance = 0.05
  )
  expect_equal(steps$rmse, sqrt(1 - steps$correlation^2), tolerance = 0.1)
  expect_draws(autoplot(steps))
  expect_equal(drawn(autoplot(steps), "point")$y, steps$correlation)
  cost <- c(a = 9, copy = 9, reversed = 1, noise = 1)
  cheap <- select_voters(panel, cost = cost, budget = 1)
  expect_equal(cheap$voters, list("reversed"))
})

test_that("results on scores don't depend on the threads", {
  panel <- withr::with_seed(6, {
    simulate_panel(200, c(0.8, 0.6, 0.5), n_gold = 60, scale = "score")
  })
  on_threads <- function(threads) {
    withr::local_options(voteworth.threads = threads)
    withr::local_seed(1)
    list(fit_vote(panel), compare_votes(panel), select_voters(panel))
  }
  expect_identical(on_threads(1), on_threads(3))
})
