figures <- function(rows, metric, voter = rows$voter, column = "estimate") {
  rows[[column]][rows$metric == metric & rows$voter %in% voter]
}

votes <- withr::with_seed(1, {
  gold <- sample(c("x", "y", "z"), 200, TRUE, c(0.6, 0.3, 0.1))
  answers <- replicate(5, {
    ifelse(runif(200) < 0.7, gold, sample(c("x", "y", "z"), 200, TRUE))
  })
  answers[runif(1000) < 0.1] <- NA
  dimnames(answers) <- list(NULL, c("b", "a", "h1", "h2", "h3"))
  list(gold = gold, answers = answers)
})

test_that("the metrics of classes are those of the confusion matrix", {
  rows <- voter_metrics(vote_panel(votes$answers, gold = votes$gold))
  expect_named(rows, c(
    "voter", "source", "metric", "class", "estimate", "lower", "upper",
    "n_items", "note"
  ))
  expect_identical(unique(rows$voter), colnames(votes$answers))
  counts <- unclass(unname(table(votes$answers[, "a"], votes$gold)))
  n <- sum(counts)
  right <- diag(counts)
  chance <- sum(rowSums(counts) * colSums(counts)) / n^2
  expected <- list(
    accuracy = sum(right) / 200, accuracy_answered = sum(right) / n,
    balanced_accuracy = mean(right / colSums(counts)),
    kappa = (sum(right) / n - chance) / (1 - chance),
    recall = right / colSums(counts), precision = right / rowSums(counts),
    bias = (rowSums(counts) - colSums(counts)) / n
  )
  for (metric in names(expected)) {
    expect_equal(figures(rows, metric, "a"), expected[[metric]])
  }
  expect_identical(figures(rows, "recall", "a", "class"), c("x", "y", "z"))
  wilson <- prop.test(right[3], sum(counts[, 3]), correct = FALSE)$conf.int
  expect_equal(figures(rows, "recall", "a", "lower")[3], wilson[1])
  expect_true(all(rows$lower <= rows$estimate & rows$estimate <= rows$upper))
})

test_that("accuracy is that of voter_influence(), on open answers too", {
  rows <- voter_metrics(ten_voters)
  expect_identical(unique(rows$metric), c("accuracy", "self_agreement"))
  rows <- rows[rows$metric == "accuracy", ]
  expect_match(rows$note, "some voter is right")
  expect_equal(rows$estimate, voter_influence(ten_voters)$accuracy)
  expect_equal(rows$lower, voter_influence(ten_voters)$accuracy_lower)
})

test_that("scores get their correlations and their bias", {
  withr::local_seed(1)
  gold <- round(rnorm(400), 1)
  scores <- cbind(a = round(gold + rnorm(400)) + 1, b = -20 * gold + rnorm(400))
  scores[1:9, "a"] <- NA
  rows <- voter_metrics(vote_panel(scores, gold = gold, scale = "score"))
  for (method in c("pearson", "spearman")) {
    plain <- function(at) {
      cor(scores[at, "a"], gold[at], "complete.obs", method)
    }
    own <- rows[rows$metric == method, ][1, ]
    expect_equal(own$estimate, plain(1:400))
    spread <- sd(replicate(300, plain(sample(400, replace = TRUE))))
    expect_equal((own$upper - own$lower) / 3.92 / spread, 1, tolerance = 0.15)
  }
  paired <- t.test(scores[, "a"] - gold)
  expect_equal(figures(rows, "bias", "a", "upper"), paired$conf.int[2])
  expect_identical(figures(rows, "bias", "a", "note"), NA_character_)
  expect_match(figures(rows, "bias", "b", "note"), "scale")
  expect_draws(autoplot(rows))
})

test_that("copies of an item in one group add no precision", {
  once <- voter_metrics(
    vote_panel(votes$answers, gold = votes$gold, group = 1:200)
  )
  at <- rep(1:200, 3)
  copied <- voter_metrics(
    vote_panel(votes$answers[at, ], gold = votes$gold[at], group = at)
  )
  expect_equal(copied$estimate, once$estimate)
  ratio <- (copied$upper - copied$lower) / (once$upper - once$lower)
  expect_lt(max(abs(ratio - 1)), 0.05)
})

test_that("what can't be computed is NA with its reason", {
  answers <- cbind(a = c(1, 1, 1, 2), b = c(NA, NA, NA, 1))
  for (scale in c("class", "score")) {
    for (gold in list(NULL, c(1, 1, 1, NA), c(1, 2, NA, NA))) {
      rows <- voter_metrics(
        suppressWarnings(vote_panel(answers, gold = gold, scale = scale))
      )
      expect_false(any(is.nan(c(rows$estimate, rows$lower, rows$upper))))
      expect_identical(anyNA(rows$estimate), !is.null(gold))
      expect_false(anyNA(rows$note[is.na(rows$lower)]))
      expect_draws(autoplot(rows))
    }
  }
})

test_that("rows grow with the votes, and not with voters times classes", {
  crowd <- data.frame(item = 1:1500, voter = 1:1500, answer = 1:1500)
  crowd$gold <- crowd$answer
  expect_lt(nrow(voter_metrics(vote_panel(crowd, open = FALSE))), 8 * 1500)
})

test_that("a voter on another scale has no bias, and a lenient one has", {
  withr::local_seed(1)
  gold <- sample(5, 200, TRUE)
  scores <- cbind(
    lenient = 4 + (gold > 1), percent = 20 * gold + rnorm(200),
    unit = gold / 5 + rnorm(200, sd = 0.01), backwards = 6 - gold
  )
  rows <- voter_metrics(vote_panel(scores, gold = gold, scale = "score"))
  expect_equal(figures(rows, "bias"), c(mean(scores[, 1] - gold), NA, NA, NA))
  expect_false("auc" %in% rows$metric)
})

test_that("scores against 0/1 gold get Wilcoxon's AUC with DeLong's error", {
  withr::local_seed(1)
  gold <- rbinom(1500, 1, 0.3)
  x <- round(gold + rnorm(1500), 1)
  rows <- voter_metrics(vote_panel(
    cbind(a = x, flawless = gold + runif(1500) / 2),
    gold = gold, scale = "score"
  ))
  wins <- (sign(outer(x[gold == 1], x[gold == 0], `-`)) + 1) / 2
  wilcoxon <- wilcox.test(x[gold == 1], x[gold == 0])$statistic[[1]]
  expect_equal(figures(rows, "auc"), c(wilcoxon / length(wins), 1))
  se <- sqrt(
    var(rowMeans(wins)) / nrow(wins) + var(colMeans(wins)) / ncol(wins)
  )
  auc <- rows[rows$metric == "auc", ]
  expect_equal((auc$upper - auc$lower)[1] / 3.92 / se, 1, tolerance = 0.02)
  expect_lt(auc$lower[2], 1)
})

test_that("without gold, each voter is held against the others", {
  rows <- voter_metrics(votes$answers)
  expect_false(anyNA(rows[c("estimate", "lower", "upper")]))
  expect_true(all(is.na(rows$note)))
  given <- votes$answers[!is.na(votes$answers[, "a"]), ]
  own <- given[, "a"]
  expect_equal(figures(rows, "share", "a"), as.vector(prop.table(table(own))))
  expect_equal(
    figures(rows, "agreement", "a"),
    mean(rowMeans(given[, -2] == own, na.rm = TRUE), na.rm = TRUE)
  )
  outvoted <- apply(given, 1, \(x) table(x)[[x[["a"]]]] < max(table(x)))
  expect_equal(
    figures(rows, "outvoted", "a"), mean(outvoted[rowSums(!is.na(given)) > 2])
  )
  expect_draws(autoplot(rows))
})

test_that("the odd one out is named, among classes and among scores", {
  withr::local_seed(1)
  noise <- rep(c(0.1, 3, 0.1), each = 40)
  scores <- rnorm(40) + matrix(rnorm(120, sd = noise), 40)
  colnames(scores) <- c("a", "odd", "c")
  for (panel in list(scores > 0, vote_panel(scores, scale = "score"))) {
    rows <- voter_metrics(panel)
    expect_identical(rows$voter[!is.na(rows$note)], "odd")
  }
  expect_equal(figures(rows, "mean"), unname(colMeans(scores)))
  expect_equal(figures(rows, "correlation", "a"), mean(cor(scores)[1, -1]))
})

test_that("a source that voted more than once is held against itself", {
  source <- c("x", "y", "x", "z", "x")
  rows <- voter_metrics(
    vote_panel(votes$answers, gold = votes$gold, source = source)
  )
  self <- rows[rows$metric == "self_agreement", ]
  expect_identical(self$voter, c("b", "h1", "h3"))
  alike <- votes$answers[, c("h1", "h3")] == votes$answers[, "b"]
  expect_equal(
    self$estimate[1], mean(rowMeans(alike, na.rm = TRUE), na.rm = TRUE)
  )
  scores <- withr::with_seed(1, rnorm(50) + matrix(rnorm(250), 50))
  rows <- voter_metrics(vote_panel(scores, source = source, scale = "score"))
  expect_equal(
    figures(rows, "self_correlation")[1], mean(cor(scores)[1, c(3, 5)])
  )
})

test_that("slices show a judge that favours one system", {
  skip_if_not_installed("dplyr")
  long <- expand.grid(item = 1:200, voter = c("fair", "partial"))
  long$system <- ifelse(long$item <= 100, "own", "other")
  long$gold <- long$item %% 2
  long$answer <- pmax(long$gold, long$voter == "partial" & long$item <= 40)
  rows <- voter_metrics(dplyr::group_by(long, system))
  expect_identical(rows, voter_metrics(long, by = "system"))
  bias <- rows[rows$metric == "bias" & rows$class %in% 1, ]
  expect_identical(bias$system, c("other", "other", "own", "own"))
  expect_equal(bias$estimate, c(0, 0, 0, 0.2))
  expect_equal(
    sort(drawn(autoplot(rows, metric = "bias"), "point")$x), c(0, 0, 0, 20)
  )
})

test_that("each rater is held against the others, and voters in its place", {
  raters <- c("h1", "h2", "h3")
  panel <- suppressMessages(vote_panel(votes$answers, gold_from = raters))
  rows <- voter_metrics(panel)
  others <- sapply(raters, function(rater) {
    apply(votes$answers[, setdiff(raters, rater)], 1, function(two) {
      two <- unique(two[!is.na(two)])
      if (length(two) == 1) two else NA
    })
  })
  right <- votes$answers[, raters] == others
  expect_equal(
    figures(rows, "accuracy", raters), unname(colMeans(right, na.rm = TRUE))
  )
  expect_equal(
    figures(rows, "gain_over_raters", "a"),
    mean((votes$answers[, "a"] == others) - right, na.rm = TRUE)
  )
  expect_identical(unique(rows$role[rows$voter %in% raters]), "rater")
  expect_draws(autoplot(rows))
})

test_that("the plurality of the others is that of a plain count", {
  withr::local_seed(1)
  item <- rep(1:200, sample(7, 200, TRUE))
  rows <- data.frame(item = item, answer = sample(4, length(item), TRUE))
  plain <- vapply(seq_along(item), function(at) {
    counts <- tabulate(rows$answer[-at][item[-at] == item[at]], 4)
    if (sum(counts == max(counts)) == 1) which.max(counts) else NA_integer_
  }, 1L)
  expect_identical(plurality_of_others(rows), plain)
})

test_that("raters of scores are held against the others' mean", {
  withr::local_seed(1)
  scores <- rnorm(50) + matrix(rnorm(200), 50, dimnames = list(NULL, 1:4))
  rated <- function(raters) {
    voter_metrics(vote_panel(scores, scale = "score", gold_from = raters))
  }
  rows <- rated(c("2", "3", "4"))
  against <- function(voter, rater) {
    cor(scores[, voter], rowMeans(scores[, -c(1, rater)]))
  }
  expect_equal(figures(rows, "pearson")[-1], mapply(against, 2:4, 2:4))
  expect_equal(
    figures(rows, "gain_over_raters"),
    mean(mapply(against, 1, 2:4) - mapply(against, 2:4, 2:4))
  )
  expect_match(figures(rated("4"), "pearson", "4", "note"), "No other rater")
})

test_that("position bias is measured before repeats are settled", {
  long <- expand.grid(
    item = 1:100, voter = c("fair", "some", "first"), first = c("A", "B"),
    stringsAsFactors = FALSE
  )
  swayed <- long$item <= c(fair = 0, some = 30, first = 100)[long$voter]
  long$answer <- ifelse(swayed, long$first, c("A", "B")[1 + long$item %% 2])
  long$answer[long$voter == "fair" & long$item > 90] <- "tie"
  rows <- voter_metrics(suppressWarnings(suppressMessages(
    vote_panel(long, shown_first = first, repeats = "agree")
  )))
  expect_equal(figures(rows, "position_bias"), c(0, 0.15, 0.5))
  expect_equal(figures(rows, "order_consistency"), c(1, 0.7, 0))
  expect_equal(figures(rows, "position_bias", "fair", "n_items"), 90)
  expect_draws(autoplot(rows))
})

test_that("showing the better candidate first is not taken for bias", {
  long <- data.frame(item = 1:200, voter = "right", gold = c("A", "B"))
  long$answer <- long$gold
  long$first <- ifelse(long$item <= 160, long$gold, rev(long$gold))
  rows <- voter_metrics(vote_panel(long, shown_first = first))
  expect_equal(figures(rows, "position_bias"), 0)
  expect_match(figures(rows, "order_consistency", column = "note"), "no item")
  long$first <- "A"
  rows <- voter_metrics(vote_panel(long, shown_first = first))
  expect_match(figures(rows, "position_bias", column = "note"), "both orders")
})

test_that("the plots of voters and pairs fit a journal's column", {
  panel <- vote_panel(votes$answers, gold = votes$gold)
  expect_fits_column(autoplot(voter_metrics(panel)))
  expect_fits_column(autoplot(voter_influence(panel)))
  expect_fits_column(autoplot(shared_errors(panel, "gold")))
})
