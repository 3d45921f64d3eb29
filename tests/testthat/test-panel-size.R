test_that("samples get the accuracy of all their subsets, with gaps paid for", {
  withr::local_seed(1)
  gold <- sample(3, 300, TRUE)
  votes <- replicate(4, ifelse(runif(300) < 0.5, gold, sample(3, 300, TRUE)))
  votes[runif(1200) < 0.15] <- NA
  panel <- vote_panel(votes, gold = gold, source = rep("m", 4))
  credit <- function(row, gold) {
    n <- tabulate(row, 3)
    (max(n) > 0 && n[gold] == max(n)) / sum(n == max(n))
  }
  plain <- vapply(1:4, function(size) {
    mean(combn(4, size, function(at) {
      mean(mapply(credit, asplit(votes[, at, drop = FALSE], 1), gold))
    }))
  }, 0)
  found <- colMeans(credit_by_size(panel, sample_orders(panel)))
  expect_equal(found[c(1, 3, 4)], plain[c(1, 3, 4)])
  expect_equal(found[2], plain[2], tolerance = 0.01)
  audit <- audit_panel(panel, resamples = 20)
  expect_equal(audit$panel_size$accuracy, plain, tolerance = 0.01)
  expect_equal(audit$samples$gain, plain[4] - plain[1])
})

test_that("copies are worth one sample, and good ones a few", {
  withr::local_seed(2)
  panel <- simulate_panel(
    2000, rep(c(0.7, 0.9), c(4, 9)), rep(c("copy", "good"), c(4, 9)),
    copy = rep(1:0, c(4, 9))
  )
  samples <- samples_worth(panel, 0.95)
  # Of independent votes at 90%, 3 get 97.2%, 5 get 99.1% and 9 get 99.9%.
  expect_equal(samples$estimate, c(1, 5))
  expect_equal(samples$upper[1], 1)
  expect_equal(samples$lower[2], 5)
})

test_that("the worth of samples honours the labels' weights", {
  withr::local_seed(3)
  world <- design_world(6000)
  worth <- function(way) {
    panel <- design_panel(world, way, 1200, source = rep("m", 5))
    samples_worth(panel, 0.95)[c("with_one", "with_all")]
  }
  expect_equal(worth("by_votes"), worth("all"), tolerance = 0.02)
})

test_that("of one model's samples, the advice is how many and not which", {
  audit <- quick_audit(seeded(simulate_panel(1000, 0.97, rep("m", 9))), 20)
  n <- audit$samples$estimate
  expect_equal(n, 3)
  advice <- audit$recommendation
  expect_match(advice$message, '^Ask "m" for 3 samples')
  expect_length(advice$voters[[1]], n)
  expect_equal(advice$accuracy, 3 * 0.97^2 - 2 * 0.97^3, tolerance = 0.005)
  expect_true("recommended" %in% tidy(audit)$method)

  prompts <- seeded(simulate_panel(300, c(0.95, rep(0.55, 4)), rep("m", 5)))
  audit <- quick_audit(prompts, 20)
  expect_identical(audit$recommendation$method, "auto")
  expect_false("Samples" %in% audit$verdict$topic)
})
