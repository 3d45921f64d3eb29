condorcet_of <- function(panel) {
  condorcet_tables(panel, effective_votes(panel, "error", 50), 100, 0.95)
}

test_that("copies lose what Condorcet's theorem promises", {
  panel <- seeded(simulate_panel(4000, 0.7, rep("a", 5), copy = 1))
  p <- voter_influence(panel)$accuracy[1]
  jury <- function(size) stats::pbinom(size / 2, size, p, lower.tail = FALSE)
  result <- seeded(condorcet_of(panel))
  expect_equal(
    result$condorcet$estimate, c(jury(5), jury(5) - p, 1 - p),
    tolerance = 0.02
  )
  expect_gt(result$condorcet$lower[2], 0.1)
  expect_equal(result$panel_size$accuracy, rep(p, 5))
  expect_equal(
    result$panel_size$accuracy_independent, jury(c(1, 1, 3, 3, 5)),
    tolerance = 0.01
  )
  expect_equal(result$panel_size$effective_votes, rep(1, 5))
})

test_that("independent voters have no gap, though classes differ in ease", {
  withr::local_seed(2)
  gold <- rep(0:1, 1500)
  votes <- replicate(5, stats::rbinom(3000, 1, ifelse(gold == 1, 0.95, 0.5)))
  result <- condorcet_of(vote_panel(votes, gold = gold))
  expect_lt(result$condorcet$lower[2], 0)
  expect_gt(result$condorcet$upper[2], 0)
  expect_equal(result$panel_size$accuracy[5], mean(plain_credit(votes, gold)))
})

test_that("on an open panel, independent wrong answers never coincide", {
  votes <- matrix(rep(c("right", "wrong"), 200), 400, 3)
  panel <- vote_panel(votes, gold = rep("right", 400), open = TRUE)
  # Two or three right votes win, and one ties with two lone wrong ones.
  expect_equal(
    seeded(condorcet_of(panel))$condorcet$estimate[1], 4 / 8 + 3 / 8 / 3,
    tolerance = 0.02
  )
})

test_that("a lone vote is not unanimous", {
  votes <- rbind(c(1, 1), c(2, 2), c(2, NA), c(1, 2))
  row <- unanimous_row(vote_panel(votes, gold = rep(1, 4)), 0.95)
  expect_equal(c(row$estimate, row$n_items), c(0.5, 2))
})

test_that("few labels in a class give the gap of many, or none", {
  withr::local_seed(1)
  copying <- function(n) {
    simulate_panel(n, 0.6, rep(1:2, each = 4), n_classes = 10, copy = 0.8)
  }
  gap <- function(n) condorcet_of(copying(n))$condorcet$estimate[2]
  expect_lt(abs(mean(replicate(20, gap(100))) - gap(10000)), 0.02)
  audit <- audit_panel(copying(50), resamples = 20)
  expect_equal(is.na(audit$condorcet$estimate), c(TRUE, TRUE, FALSE))
  expect_true(all(is.na(audit$panel_size$accuracy_independent)))
  expect_match(audit$verdict$message[2], "needs about 8 labels")
})

test_that("a sample that gave no answer is paid for, and earns nothing", {
  votes <- withr::with_seed(1, matrix(sample(c(1, 1, 2, NA), 900, TRUE), 300))
  panel <- vote_panel(votes, gold = rep(1, 300))
  expect_equal(
    seeded(condorcet_of(panel))$panel_size$accuracy[1], mean(votes %in% 1),
    tolerance = 0.01
  )
})
