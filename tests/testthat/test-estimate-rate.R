lenient_panel <- function(n_items, n_gold, specificity) {
  gold <- stats::rbinom(n_items, 1, 0.4)
  passes <- ifelse(gold == 1, 0.95, 1 - specificity)
  votes <- replicate(4, stats::rbinom(n_items, 1, passes))
  gold <- replace(gold, -seq_len(n_gold), NA)
  vote_panel(votes, gold = gold, labelled = "at_random")
}

pass_rates <- function(panel, ...) {
  rates <- estimate_rate(panel, ...)
  rates[rates$class == 1, ]
}

test_that("the vote's and the labels' rates are those of plain R", {
  data <- seeded(random_votes(200, 4, 3))
  gold <- replace(data$gold, 81:200, NA)
  result <- estimate_rate(vote_panel(data$votes, gold = gold))
  expect_identical(unique(c(result$n_items, result$n_gold)), c(200L, 80L))
  expect_equal(result$class, rep(1:3, each = 3))
  expect_equal(result$estimator, rep(c("vote", "gold", "corrected"), 3))
  for (class in 1:3) {
    own <- result[result$class == class, ]
    shares <- rowMeans(data$votes == class, na.rm = TRUE)
    expect_equal(own$estimate[1], mean(shares, na.rm = TRUE))
    wilson <- stats::prop.test(sum(gold[1:80] == class), 80, correct = FALSE)
    expect_equal(c(own$lower[2], own$upper[2]), as.vector(wilson$conf.int))
  }
  expect_equal(c(rowsum(result$estimate, result$estimator)), c(1, 1, 1))
})

test_that("the correction is the regression estimator", {
  panel <- seeded(lenient_panel(400, 100, specificity = 0.6))
  votes <- as.data.frame(panel)
  share <- tapply(votes$answer, votes$item, mean)
  gold <- tapply(votes$gold, votes$item, mean)[1:100]
  spread <- function(x) mean((x - mean(x))^2)
  slope <- stats::cov(gold, share[1:100]) * 0.99 /
    max(spread(share), spread(share[1:100]))
  expect_equal(
    pass_rates(panel, method = "majority")$estimate[3],
    mean(gold) + slope * (mean(share) - mean(share[1:100]))
  )
})

test_that("the corrected interval covers where the vote misses", {
  withr::local_seed(1)
  runs <- vctrs::vec_rbind(!!!replicate(60, simplify = FALSE, {
    pass_rates(lenient_panel(600, 100, 0.55), method = "majority")
  }))
  covers <- tapply(runs$lower <= 0.4 & 0.4 <= runs$upper, runs$estimator, mean)
  width <- tapply(runs$upper - runs$lower, runs$estimator, mean)
  expect_gt(min(runs$estimate[runs$estimator == "vote"]), 0.55)
  expect_gte(covers[["corrected"]], 0.88)
  expect_lt(width[["corrected"]], width[["gold"]])
})

test_that("a good panel narrows the interval, and full gold needs no help", {
  withr::local_seed(2)
  good <- pass_rates(lenient_panel(3000, 100, 0.95))
  expect_lt(good$upper[3] - good$lower[3], (good$upper[2] - good$lower[2]) / 2)
  full <- pass_rates(lenient_panel(200, 200, 0.8))
  expect_equal(full$estimate[3], full$estimate[2])
  expect_equal(full$lower[3], full$lower[2], tolerance = 0.01)
})

test_that("without gold only the vote has a rate, and an open panel has none", {
  result <- estimate_rate(rbind(c(1, 1), c(1, 0), NA))
  expect_equal(result$estimate, c(0.25, NA, NA, 0.75, NA, NA))
  expect_match(result$note[2], "Needs gold")
  expect_error(estimate_rate(ten_voters), class = "voteworth_error_open_panel")
})

test_that("rates add up to 1 though some items have no vote", {
  withr::local_seed(1)
  votes <- as.data.frame(simulate_panel(500, rep(0.9, 3), n_gold = 100))
  votes$answer[votes$item %in% sample(unique(votes$item), 100)] <- NA
  rates <- estimate_rate(votes)
  expect_equal(as.vector(rowsum(rates$estimate, rates$estimator)), rep(1, 3))
})

test_that("many classes get the shares of their votes too", {
  votes <- seeded(matrix(sample(20, 200, TRUE), 100))
  rates <- estimate_rate(vote_panel(votes, classes = 1:20))
  expect_equal(rows_of(rates, "vote")$estimate, tabulate(votes, 20) / 200)
})
