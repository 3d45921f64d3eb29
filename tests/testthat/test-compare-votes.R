test_that("cross-validated majority and single voters are those of plain R", {
  data <- seeded(random_votes(120, 6, 3))
  panel <- vote_panel(data$votes, gold = data$gold)
  result <- compare_votes(panel, c("hindsight_voter", "majority"))
  majority <- mean(plain_credit(data$votes, data$gold))
  best <- max(colSums(data$votes == data$gold, na.rm = TRUE)) / 120
  expect_equal(result$accuracy, c(best, majority))
  expect_equal(result$gain, c(best - majority, 0))
  expect_equal(result$kind, c("voter", "vote"))
  expect_equal(
    compare_votes(panel, "majority", ties = "first")$accuracy,
    mean(plain_plurality(data$votes) == data$gold)
  )
})

test_that("the voter picked in advance has no hindsight, and its luck shows", {
  withr::local_seed(1)
  runs <- vctrs::vec_rbind(!!!replicate(40, simplify = FALSE, compare_votes(
    simulate_panel(100, rep(0.5, 30)), c("best_voter", "hindsight_voter"),
    resamples = 200
  )))
  accuracy <- tapply(runs$accuracy, runs$method, mean)
  expect_equal(accuracy[["best_voter"]], 0.5, tolerance = 0.06)
  expect_gt(accuracy[["hindsight_voter"]], 0.57)
  advance <- runs[runs$method == "best_voter", ]
  expect_gte(mean(advance$lower < 0.5 & 0.5 < advance$upper), 0.9)
})

test_that("groups stay together, so nothing is learned from a twin item", {
  withr::local_seed(1)
  group <- rep(1:24, each = 10)
  votes <- matrix(stats::rbinom(24 * 300, 1, 0.5), 24)[group, ]
  accuracy <- function(...) {
    panel <- vote_panel(votes, gold = rep(1, 240), ...)
    compare_votes(panel, "best_voter")$accuracy
  }
  expect_gt(accuracy(), accuracy(group = group) + 0.1)
  panel <- vote_panel(votes, gold = rep(c(1, NA), 120), group = group)
  for (folds in random_folds(panel, 10, 3)) {
    expect_true(all(tapply(folds, group, stats::sd) == 0))
  }
})

test_that("the commonest class is worth its share, as unsure as any share", {
  withr::local_seed(1)
  panel <- vote_panel(cbind(rep(1, 100)), gold = rep(1:4, each = 25))
  result <- compare_votes(panel, "commonest_class")
  expect_equal(result$accuracy, 0.25)
  expect_equal(
    c(result$lower, result$upper), stats::prop.test(25, 100)$conf.int[1:2],
    tolerance = 0.1
  )
  expect_error(
    compare_votes(ten_voters, "commonest_class"),
    class = "voteworth_error_open_panel"
  )
})

test_that("intervals reflect the items and groups, not the repeats", {
  withr::local_seed(2)
  data <- random_votes(400, 5, 2, gaps = 0)
  width <- function(panel, ...) {
    with(compare_votes(panel, "majority", ...), upper - lower)
  }
  panel <- vote_panel(data$votes, gold = data$gold)
  p <- mean(plain_credit(data$votes, data$gold))
  binomial <- diff(stats::prop.test(p * 400, 400, correct = FALSE)$conf.int)
  expect_equal(width(panel, repeats = 1) / binomial, 1, tolerance = 0.1)
  expect_equal(width(panel, repeats = 30) / binomial, 1, tolerance = 0.1)
  copies <- rep(1:400, 4)
  copied <- vote_panel(
    unname(data$votes[copies, ]),
    gold = data$gold[copies], group = copies
  )
  expect_equal(width(copied) / binomial, 1, tolerance = 0.1)
})

test_that("a flawless sample doesn't claim certainty", {
  result <- seeded(compare_votes(simulate_panel(60, rep(1, 3)), "majority"))
  expect_equal(result$accuracy, 1)
  expect_lt(result$lower, 0.96)
})

test_that("few groups bring a warning, and one leaves nothing to train on", {
  data <- seeded(random_votes(60, 4, 3))
  grouped <- function(n) {
    vote_panel(data$votes, gold = data$gold, group = rep_len(seq_len(n), 60))
  }
  few <- "voteworth_warning_few_groups"
  expect_warning(effective_votes(grouped(6)), "6 groups", class = few)
  expect_warning(result <- compare_votes(grouped(1)), class = few)
  expect_identical(result$accuracy[result$method == "best_voter"], NA_real_)
  expect_identical(result$lower[1], NA_real_)
  expect_silent(effective_votes(grouped(20)))
})

test_that("methods that don't apply are refused", {
  panel <- simulate_panel(20, rep(0.7, 3))
  expect_false("source" %in% compare_votes(panel)$method)
  expect_error(
    compare_votes(panel, "source"),
    class = "voteworth_error_no_sources"
  )
  expect_error(compare_votes(panel, "mode"), class = "voteworth_error_argument")
  expect_error(compare_votes(diag(2)), class = "voteworth_error_no_gold")
})

test_that("on pure noise a fitted vote is scored at chance", {
  withr::local_seed(1)
  accuracy <- replicate(300, {
    votes <- matrix(sample(2, 60, replace = TRUE), 20)
    panel <- vote_panel(votes, gold = sample(2, 20, replace = TRUE))
    compare_votes(panel, "auto", folds = 5, repeats = 1, resamples = 0)$accuracy
  })
  expect_lt(abs(mean(accuracy) - 0.5), 0.02)
})

test_that("the alternate split warns when it cuts through groups", {
  votes <- matrix(rep(1:2, 30), 20)
  alternate <- function(group) {
    panel <- vote_panel(votes, gold = rep(1, 20), group = group)
    compare_votes(panel, "majority", "alternate", resamples = 0)
  }
  expect_warning(
    alternate(rep(1:10, each = 2)),
    class = "voteworth_warning_split_groups"
  )
  expect_no_warning(alternate(1:20))
})

test_that("folds on a sample of the unlabelled items score as whole fits do", {
  set.seed(11)
  panel <- simulate_panel(
    12000, seq(0.45, 0.75, length.out = 20),
    source = rep(1:5, 4), n_classes = 3, copy = 0.7, n_gold = 120
  )
  methods <- c("shared_error", "auto")
  folds <- fixed_folds(panel, 2)
  held_out <- cross_validate(panel, methods, folds)
  first <- folds[[1]][held_out$items] == 1
  training <- take_items(panel, which(folds[[1]] != 1))
  tested <- take_items(panel, held_out$items[first])
  for (method in methods) {
    whole <- apply_rule(tested, fit_rule(training, method))$confidence
    expect_lt(mean(abs(held_out$confidence[first, 1, method] - whole)), 0.01)
  }
  shuffled <- take_items(panel, sample(12000))
  again <- cross_validate(shuffled, methods, fixed_folds(shuffled, 2))
  rows <- match(panel$items[held_out$items], shuffled$items[again$items])
  expect_equal(
    again$confidence[rows, , , drop = FALSE], held_out$confidence,
    tolerance = 1e-6
  )
})
