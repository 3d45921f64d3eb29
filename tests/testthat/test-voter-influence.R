test_that("each row is the panel without that voter", {
  withr::local_seed(1)
  for (gaps in c(0.15, 0.7)) {
    data <- random_votes(150, 6, 4, gaps)
    result <- voter_influence(vote_panel(data$votes, gold = data$gold))
    right <- data$votes == data$gold
    expect_equal(result$coverage, unname(colMeans(!is.na(right))))
    expect_equal(result$accuracy, unname(colSums(right, na.rm = TRUE)) / 150)
    expect_equal(result$accuracy_answered, unname(colMeans(right, TRUE)))
    unlabelled <- voter_influence(data$votes)
    for (voter in 1:6) {
      rest <- data$votes[, -voter]
      expect_equal(
        result$majority_accuracy_without[voter],
        mean(plain_credit(rest, data$gold))
      )
      pairs <- plain_pairs(rest, data$gold)
      expect_equal(
        result$effective_votes_without[voter], plain_kish(pairs$phi, 5)
      )
      expect_equal(
        unlabelled$effective_votes_without[voter],
        plain_kish(pairs$agreement, 5)
      )
    }
  }
})

test_that("a voter's accuracy has Wilson's interval", {
  votes <- cbind(rep(1:0, c(33, 7)), 1)
  result <- voter_influence(vote_panel(votes, gold = rep(1, 40)))
  for (voter in 1:2) {
    wilson <- stats::prop.test(sum(votes[, voter]), 40, correct = FALSE)
    expect_equal(
      c(result$accuracy_lower[voter], result$accuracy_upper[voter]),
      as.vector(wilson$conf.int)
    )
  }
})

test_that("dropping a weak voter lowers the count and improves the vote", {
  panel <- seeded(simulate_panel(3000, c(0.8, 0.8, 0.8, 0.3)))
  weak <- voter_influence(panel)[4, ]
  expect_gt(weak$gain_without_lower, 0)
  expect_lt(
    weak$effective_votes_without, effective_votes(panel, "error", 0)$estimate
  )
})
