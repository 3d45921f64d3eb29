withr::local_options(voteworth.threads = 1)

test_that("one slice is PPI++", {
  withr::local_seed(1)
  gold <- stats::rbinom(6000, 1, 0.4)
  votes <- replicate(5, stats::rbinom(6000, 1, 0.25 + 0.6 * gold))
  n <- 600
  panel <- vote_panel(votes, gold = replace(gold, -seq_len(n), NA))
  y <- gold[1:n]
  f <- rowMeans(votes)[1:n]
  unlabelled <- rowMeans(votes)[-(1:n)]
  # Example 6.1 of arXiv:2311.01453.
  lambda <- stats::cov(y, f) /
    ((1 + n / length(unlabelled)) * stats::var(c(f, unlabelled)))
  estimate <- mean(y) + lambda * (mean(unlabelled) - mean(f))
  error <- sqrt(
    stats::var(y - lambda * f) / n +
      stats::var(lambda * unlabelled) / length(unlabelled)
  )
  ours <- rows_of(estimate_mean(panel, method = "majority"), "corrected")
  expect_lt(abs(ours$estimate - estimate), error / 20)
  expect_equal(width_of(ours) / (2 * 1.96 * error), 1, tolerance = 0.02)
})

test_that("the labels alone give Student's intervals, paired by group", {
  panel <- seeded(score_systems(c(0, 1), 0, 25, paired = TRUE))
  gold <- matrix(panel$answers[panel$gold], ncol = 2)
  own <- rows_of(estimate_mean(panel, "system"), "gold")
  expect_equal(c(own$lower[2], own$upper[2]), c(t.test(gold[, 2])$conf.int))
  gap <- rows_of(estimate_difference(panel, "system"), "gold")
  paired <- t.test(gold[, 1], gold[, 2], paired = TRUE)
  expect_equal(c(gap$lower, gap$upper), c(paired$conf.int))
})

test_that("independent rates differ by Newcombe's interval", {
  gold <- c(rep(1:0, c(56, 14)), rep(1:0, c(48, 32)))
  panel <- vote_panel(
    cbind(judge = gold),
    gold = gold, item_data = data.frame(arm = rep(1:2, c(70, 80)))
  )
  gap <- rows_of(estimate_difference(panel, "arm"), "gold")
  # Newcombe (1998), Statistics in Medicine 17, table II, method 10.
  expect_equal(round(c(gap$lower, gap$upper), 4), c(0.0524, 0.3339))
})

test_that("intervals cover where the judges rank the systems backwards", {
  withr::local_seed(1)
  rates <- c(0.8, 0.7, 0.6, 0.5)
  runs <- replicate(40, simplify = FALSE, estimate_mean(
    class_systems(rates, c(0, 0.18, 0.36, 0.54), 40), "system",
    method = "majority"
  ))
  runs <- vctrs::vec_rbind(!!!runs)
  mean_of <- function(estimator) {
    rowMeans(matrix(rows_of(runs, estimator)$estimate, 4))
  }
  expect_false(is.unsorted(mean_of("vote")))
  expect_lt(max(abs(mean_of("corrected") - rates)), 0.03)
  expect_gte(mean(covers(rows_of(runs, "corrected"), rates)), 0.91)
  expect_gte(mean(covers(rows_of(runs, "pooled"), rates)), 0.91)
})

test_that("labels on the same prompts don't hide what the prompts share", {
  # The judges can't see a prompt's effect, whose standard deviation is 0.8.
  panel <- seeded(score_systems(1:6 / 6, 0, 40, paired = TRUE))
  means <- estimate_mean(panel, "system")
  least <- 2 * 1.96 * 0.8 / sqrt(40)
  expect_gt(min(width_of(rows_of(means, "corrected"))), 0.9 * least)
  expect_gt(min(width_of(rows_of(means, "pooled"))), 0.8 * least)
})

test_that("labels that all pass get Wilson's interval, however many", {
  n <- 5:30
  system <- rep(n, n)
  panel <- vote_panel(
    cbind(judge = seq_along(system) %% 2),
    gold = rep(1, length(system)), item_data = data.frame(system)
  )
  gold <- rows_of(estimate_mean(panel, "system", method = "majority"), "gold")
  expect_equal(gold$lower, n / (n + stats::qnorm(0.975)^2))
})

test_that("an interval reaches further towards a long tail", {
  withr::local_seed(1)
  panel <- vote_panel(
    cbind(judge = stats::rnorm(400)),
    gold = replace(-stats::rexp(400)^2, 81:400, NA), scale = "score",
    item_data = data.frame(system = rep(1:4, 100))
  )
  own <- rows_of(estimate_mean(panel, "system"), "corrected")
  expect_true(all(own$estimate - own$lower > 1.2 * (own$upper - own$estimate)))
})

test_that("pooling is closer where the judges are fair", {
  withr::local_seed(1)
  means <- seq(0, 1, length.out = 8)
  runs <- vctrs::vec_rbind(!!!replicate(10, simplify = FALSE, {
    estimate_mean(score_systems(means, 0, 12), "system")
  }))
  error <- function(name) mean((rows_of(runs, name)$estimate - means)^2)
  expect_lt(error("corrected"), 0.75 * error("gold"))
  expect_lt(error("pooled"), 0.6 * error("corrected"))
  width <- function(name) mean(width_of(rows_of(runs, name)))
  expect_lt(width("pooled"), 0.95 * width("corrected"))
})

test_that("uneven labels bias nothing and raise nothing, also overall", {
  withr::local_seed(1)
  panel <- class_systems(c(0.9, 0.3), c(0, 0.5), c(900, 100), 1500)
  expect_no_warning(overall <- estimate_mean(panel))
  expect_no_warning(slices <- estimate_mean(panel, "system"))
  expect_equal(
    rows_of(overall, "gold")$estimate, mean(rows_of(slices, "gold")$estimate)
  )
  expect_true(covers(rows_of(overall, "corrected"), 0.6))
  expect_true(is.na(rows_of(overall, "corrected")$note))
  expect_equal(estimate_rate(panel)$estimate[6], overall$estimate[3])
})

test_that("a stratum without labels leaves no figure where it has items", {
  panel <- seeded(class_systems(c(0.9, 0.3), 0.2, c(100, 0)))
  overall <- estimate_mean(panel)
  expect_identical(is.na(overall$estimate), c(FALSE, TRUE, TRUE, TRUE))
  expect_match(overall$note[2:4], "50% of the items are in strata without")
  expect_identical(overall$n_gold, rep(100L, 4))
  slices <- rows_of(estimate_mean(panel, "system"), "corrected")
  expect_identical(is.na(slices$estimate), c(FALSE, TRUE))
})

test_that("labels picked by the votes count once the panel is told so", {
  withr::local_seed(1)
  gold <- stats::rbinom(6000, 1, 0.3)
  votes <- replicate(3, stats::rbinom(6000, 1, 0.2 + 0.6 * gold))
  kept <- stats::runif(6000) < ifelse(rowSums(votes) >= 2, 0.4, 0.05)
  grade <- function(...) {
    panel <- suppressMessages(vote_panel(
      votes,
      gold = replace(gold, !kept, NA), ...,
      item_data = data.frame(system = rep(1:2, 3000))
    ))
    estimate_mean(panel, "system", method = "majority")
  }
  untold <- grade()
  expect_identical(is.na(untold$estimate), untold$estimator != "vote")
  expect_match(untold$note[2:4], "`labelled`")
  expect_output(print(untold), "not drawn at random")
  told <- grade(labelled = "by_votes")
  expect_true(all(covers(told[told$estimator != "vote", ], 0.3)))
})

test_that("stratified means and their errors are those of survey", {
  skip_if_not_installed("survey")
  withr::local_seed(1)
  items <- data.frame(
    topic = rep(1:3, c(6000, 1500, 500)), system = 1:2,
    shard = sample(40, 8000, TRUE)
  )
  items$y <- stats::rnorm(8000, items$topic + items$system, items$topic)
  items$kept <- stats::ave(stats::runif(8000), items$topic, FUN = rank) <= 120
  panel <- suppressMessages(vote_panel(
    cbind(judge = items$y + stats::rnorm(8000)),
    gold = replace(items$y, !items$kept, NA), scale = "score",
    item_data = items[1:3], strata = "topic", labelled = "at_random"
  ))
  ours <- function(by) rows_of(estimate_mean(panel, by), "gold")
  # The items are themselves a sample, from which the labels are a second.
  design <- function(strata) {
    survey::twophase(
      list(~1, ~1),
      strata = list(NULL, strata), subset = ~kept, data = items,
      method = "approx"
    )
  }
  all <- survey::svymean(~y, design(~topic))
  expect_equal(ours(NULL)$estimate, unname(stats::coef(all)))
  expect_equal(ours(NULL)$se, c(survey::SE(all)), tolerance = 0.01)
  # Strata that cut across the slices: dense cells stand for their own items,
  # and sparse ones keep the design's weights.
  items$cell <- paste(items$topic, items$system)
  dense <- survey::svyby(~y, ~system, design(~cell), survey::svymean)
  expect_equal(ours("system")$estimate, dense$y)
  expect_equal(ours("system")$se, dense$se, tolerance = 0.02)
  sparse <- survey::svyby(~y, ~shard, design(~topic), survey::svymean)
  expect_equal(ours("shard")$estimate, sparse$y)
  expect_gte(stats::median(ours("shard")$se / sparse$se), 1)
})

test_that("the judges' figure is the mean of the votes, whatever the labels", {
  votes <- seeded(replicate(3, sample(c(1:5, NA), 200, TRUE)))
  votes[1, ] <- NA
  own <- rowMeans(votes, na.rm = TRUE)[-1]
  for (scale in c("class", "score")) {
    for (gold in list(NULL, rep(c(1, 5), 100))) {
      means <- estimate_mean(vote_panel(votes, gold = gold, scale = scale))
      vote <- rows_of(means, "vote")
      expect_equal(vote$estimate, mean(own))
      expect_equal(vote$se, stats::sd(own) / sqrt(199))
      expect_true(all(is.na(
        vote[c("lower", "upper", "rank_lower", "rank_upper")]
      )))
    }
  }
})

test_that("judges who share no scale are standardised, and turned one way", {
  withr::local_seed(1)
  system <- rep(1:2, 150)
  scores <- replicate(3, 2 * system + stats::rnorm(300))
  expected <- c(tapply(rowMeans(scale(scores)), system, mean))
  for (other in list(20 * scores[, 3], 6 - scores[, 3])) {
    means <- estimate_mean(by = "system", vote_panel(
      cbind(scores[, 1:2], other, deparse.level = 0),
      scale = "score", item_data = data.frame(system)
    ))
    expect_equal(
      rows_of(means, "vote")$estimate, unname(expected),
      tolerance = 0.01
    )
    expect_output(print(means), "standard deviations")
  }
})

test_that("pooled intervals cover for a system that games the judges", {
  withr::local_seed(1)
  means <- seq(1, 0, length.out = 6)
  runs <- vctrs::vec_rbind(!!!replicate(30, simplify = FALSE, {
    panel <- score_systems(means, c(rep(0, 5), 0.8), 20, 100)
    estimate_mean(panel, "system", method = "mean")
  }))
  pooled <- rows_of(runs, "pooled")
  gamer <- pooled[pooled$system == "f", ]
  unbiased <- rows_of(runs, "corrected")[pooled$system == "f", ]
  expect_gt(mean(gamer$estimate), mean(unbiased$estimate))
  expect_gte(mean(covers(gamer, 0)), 0.86)
  expect_true(all(covers(pooled, pooled$estimate)))
})

test_that("an interval that leans keeps its level wherever the truth is", {
  direct <- stats::qnorm(stats::ppoints(1000))
  for (forecast in c(-4, -1, 0.3, 2)) {
    figures <- function(estimate, variance) {
      list(estimate = estimate, covariance = diag(variance, 1000), df = Inf)
    }
    pooled <- lean_on(figures((direct + forecast) / 2, 0.5), figures(direct, 1))
    covered <- mean(covers(slice_intervals(pooled, 0.95), 0))
    expect_gte(covered, 0.949)
    expect_lte(covered, 0.991)
  }
})

test_that("intervals cover where one group holds half of the items", {
  withr::local_seed(1)
  group <- rep(rep(1:40, c(150, 50, rep(3, 38))), 4)
  system <- rep(1:4, each = 314)
  covered <- replicate(30, {
    gold <- stats::rnorm(160)[group + 40 * (system - 1)] + stats::rnorm(1256)
    kept <- stats::ave(stats::runif(1256), system, FUN = rank) <= 20
    panel <- vote_panel(
      cbind(judge = gold + stats::rnorm(1256, sd = 0.5)),
      gold = replace(gold, !kept, NA), group = group, scale = "score",
      item_data = data.frame(system), labelled = "at_random"
    )
    means <- estimate_mean(panel, "system", method = "mean")
    covers(rows_of(means, "corrected"), 0)
  })
  expect_gte(mean(covered), 0.92)
})

test_that("an interval stops at the end of the labels' scale", {
  gold <- c(rep(5, 9), 3, rep(1:5, 2))
  panel <- vote_panel(
    cbind(judge = rep(c(4, 5, 3, 5), 20)),
    gold = c(gold, rep(NA, 60)), scale = "score", labelled = "at_random",
    item_data = data.frame(system = rep(rep(1:2, each = 10), 4))
  )
  means <- estimate_mean(panel, "system")
  expect_gt(t.test(gold[1:10])$conf.int[2], 5)
  expect_equal(means$upper[2:4], rep(5, 3))
  few <- vote_panel(
    cbind(judge = rep(1:7, 4)),
    gold = c(3, 4, 4, 4, 4, rep(NA, 23)), scale = "score"
  )
  expect_gt(rows_of(estimate_mean(few), "gold")$upper, 4)
})

test_that("votes and labels that all pass get Wilson's interval", {
  panel <- vote_panel(matrix(TRUE, 50, 2), gold = rep(c(TRUE, NA), 25))
  means <- estimate_mean(panel)
  expect_equal(means$lower[2:4], rep(25 / (25 + stats::qnorm(0.975)^2), 3))
})

test_that("few labels give no corrected figure and a wide pooled one", {
  panel <- seeded(score_systems(1:5 / 5, 0, c(60, 60, 300, 3, 0)))
  means <- estimate_mean(panel, "system")
  corrected <- rows_of(means, "corrected")
  pooled <- rows_of(means, "pooled")
  expect_identical(corrected$n_gold, c(60L, 60L, 300L, 3L, 0L))
  expect_identical(is.na(corrected$estimate), 1:5 > 3)
  expect_match(corrected$note[4:5], "Needs 5 labels")
  expect_true(all(corrected$rank_upper[1:3] >= corrected$rank[1:3] + 2))
  expect_gt(min(width_of(pooled)[4:5]), max(width_of(pooled)[1:3]))
  # The third slice is fully labelled.
  gold <- rows_of(means, "gold")$estimate[3]
  expect_equal(c(corrected$estimate[3], pooled$estimate[3]), c(gold, gold))
})

test_that("under four slices, pooled is corrected", {
  means <- estimate_mean(seeded(score_systems(1:3, 0, 20)), "system")
  expect_equal(
    rows_of(means, "pooled")[-2], rows_of(means, "corrected")[-2],
    ignore_attr = TRUE
  )
})

test_that("a class that a slice's labels never show leaves room for it", {
  panel <- seeded(class_systems(c(1, 1, 0.5, 0.5), 0.3, 20, paired = TRUE))
  means <- estimate_mean(panel, "system")
  expect_true(all(means$lower[c(2:4, 6:8)] < 0.95))
  expect_true(all(means$upper <= 1, na.rm = TRUE))
  expect_true(all(width_of(estimate_difference(panel, "system"))[2:4] > 0.1))
})

test_that("awkward slices give figures or reasons, and never NaN", {
  withr::local_seed(1)
  system <- c(rep(c("a", "b", NA, "silent"), each = 30), "one", "lone")
  gold <- replace(stats::rbinom(122, 1, 0.5), c(1:10, 122), NA)
  votes <- replicate(3, stats::rbinom(122, 1, 0.5))
  votes[c(1, 15, 91:120), ] <- NA
  for (scale in c("class", "score")) {
    golds <- list(gold, 3 * gold, gold * 0 + 1, NULL, c(1, rep(NA, 121)))
    for (labels in golds) {
      panel <- suppressMessages(vote_panel(
        votes,
        gold = labels, scale = scale, item_data = data.frame(system),
        classes = if (scale == "class") c(0, 1, 3), labelled = "at_random"
      ))
      means <- estimate_mean(panel, "system")
      pairs <- estimate_difference(panel, "system")
      expect_identical(
        unique(means$system), c("a", "b", "lone", "one", "silent", NA)
      )
      for (table in list(means, pairs)) {
        figures <- as.matrix(
          as.data.frame(table)[c("estimate", "lower", "upper")]
        )
        expect_false(any(is.nan(figures) | is.infinite(figures)))
        expect_false(anyNA(table$note[is.na(rowSums(figures))]))
      }
      expect_output(print(means), "6 slices")
    }
  }
})

test_that("a win rate is the rates of the classes, weighted by their values", {
  withr::local_seed(1)
  classes <- c("loss", "tie", "win")
  gold <- sample(classes, 600, replace = TRUE)
  votes <- replicate(3, ifelse(stats::runif(600) < 0.7, gold, sample(gold)))
  panel <- vote_panel(
    votes,
    gold = replace(gold, 151:600, NA),
    item_data = data.frame(system = 1:600 %% 2)
  )
  wins <- estimate_mean(panel, "system", c(win = 1, tie = 0.5, loss = 0))
  rates <- estimate_rate(panel, by = "system")
  expect_named(rates, c("system", names(estimate_rate(panel))))
  for (estimator in c("vote", "gold", "corrected")) {
    shares <- matrix(rows_of(rates, estimator)$estimate, 3)
    expect_equal(colSums(shares), c(1, 1))
    expect_equal(rows_of(wins, estimator)$estimate, c(c(0, 0.5, 1) %*% shares))
  }
  expect_equal(estimate_mean(panel, "system"), wins)
  expect_error(
    estimate_mean(cbind(judge = c("pass", "fail", "vague"))),
    class = "voteworth_error_class_values"
  )
  said <- estimate_mean(cbind(judge = c("No", "Yes", "Yes", "Yes")))
  expect_equal(said$estimate[1], 0.75)
  expect_identical(attr(said, "measure"), "Share of \"Yes\"")
  expect_error(
    estimate_mean(panel, value = c(win = 1, loss = 0)), "tie",
    class = "voteworth_error_class_values"
  )
  expect_error(
    estimate_mean(panel, value = 1:3),
    class = "voteworth_error_argument"
  )
})

test_that("rank intervals come from the simultaneous differences", {
  panel <- seeded(score_systems(c(0, 0.1, 1, 1.4, 3), 0, 60, paired = TRUE))
  means <- rows_of(estimate_mean(panel, "system"), "corrected")
  each <- rows_of(
    estimate_difference(panel, "system", simultaneous = FALSE), "corrected"
  )
  all <- rows_of(estimate_difference(panel, "system"), "corrected")
  expect_equal(each$estimate, means$estimate[each$a] - means$estimate[each$b])
  tukey <- stats::qtukey(0.95, 5, Inf) / sqrt(2) / stats::qnorm(0.975)
  expect_equal(width_of(all) / width_of(each), rep(tukey, 10), tolerance = 0.03)
  beaten <- table(c(all$a[all$upper < 0], all$b[all$lower > 0]))
  beats <- table(c(all$a[all$lower > 0], all$b[all$upper < 0]))
  expect_equal(means$rank_lower, 1 + as.vector(beaten))
  expect_equal(means$rank_upper, 5 - as.vector(beats))
  expect_equal(means$rank, rank(-means$estimate))
})

test_that("the order of the items and gold's scale change nothing", {
  withr::local_seed(1)
  panel <- score_systems(1:4 / 4, c(0, 0.5), 25, 100)
  long <- as.data.frame(panel)
  long <- long[sample(nrow(long)), ]
  long$gold <- 100 * long$gold - 7
  other <- vote_panel(long, scale = "score", item_data = "system")
  figures <- c("estimate", "lower", "upper")
  from_labels <- function(panel) {
    means <- as.data.frame(estimate_mean(panel, "system"))
    as.matrix(means[means$estimator != "vote", figures])
  }
  expect_equal(
    from_labels(other), 100 * from_labels(panel) - 7,
    tolerance = 1e-4
  )
})

test_that("a table is sliced by its own columns, or by its grouping", {
  panel <- seeded(class_systems(c(0.4, 0.7), 0.2, 30, 60))
  votes <- as.data.frame(panel)
  expected <- estimate_mean(panel, "system")
  expect_equal(estimate_mean(votes, "system"), expected)
  skip_if_not_installed("dplyr")
  expect_equal(estimate_mean(dplyr::group_by(votes, system)), expected)
})

test_that("what can't be graded is refused", {
  expect_error(estimate_mean(ten_voters), class = "voteworth_error_open_panel")
  votes <- cbind(judge = rep(0:1, 501))
  panel <- vote_panel(votes, item_data = data.frame(id = 1:1002))
  expect_error(estimate_difference(panel), class = "voteworth_error_one_slice")
  expect_error(estimate_mean(panel, "id"), class = "voteworth_error_too_large")
})

test_that("the leaderboard prints best first, and as a tibble once changed", {
  panel <- seeded(class_systems(c(0.2, 0.9, 0.88, 0.5), 0.2, c(99, 99, 99, 2)))
  means <- estimate_mean(panel, "system", method = "majority")
  expect_snapshot(means)
  expect_output(print(means[means$estimator == "gold", ]), "A tibble")
  means$estimate <- 100 * means$estimate
  expect_output(print(means), "A tibble")
})

test_that("the plots show the tables' figures", {
  panel <- seeded(class_systems(c(0.3, 0.9, 0.6), 0.2, 80))
  means <- estimate_mean(panel, "system")
  plot <- autoplot(means)
  points <- drawn(plot, "point")
  points <- points[order(-points$y), ]
  expect_identical(row_names(plot, points), rep(c("b", "c", "a"), each = 2))
  expect_equal(points$x, means$estimate[c(5, 7, 9, 11, 1, 3)])
  expect_setequal(drawn(plot, "linerange")$xmin, means$lower[c(1, 3, 7, 11)])
  expect_identical(plot$labels$x, "Share of \"1\"")
  expect_fits_column(plot)
  pooled <- means[means$estimator == "pooled", ]
  expect_setequal(drawn(autoplot(pooled), "point")$x, pooled$estimate)
  pairs <- estimate_difference(panel, "system")
  expect_setequal(
    drawn(autoplot(pairs), "linerange")$xmax, pairs$upper[c(TRUE, FALSE)]
  )
  rates <- estimate_rate(panel, by = "system")
  expect_setequal(drawn(autoplot(rates), "point")$x, rates$estimate)
})

test_that("many differences are a grid, blank where the order is open", {
  panel <- seeded(class_systems(seq(0.1, 0.9, length.out = 10), 0.2, 60, 100))
  pairs <- estimate_difference(panel, "system", method = "majority")
  plot <- autoplot(pairs)
  tiles <- drawn(plot, "tile")
  open <- covers(rows_of(pairs, "corrected"), 0)
  expect_equal(c(nrow(tiles), sum(tiles$fill == "white")), 2 * c(45, sum(open)))
  expect_fits_column(plot)
})

test_that("tidy() gives what the leaderboard prints", {
  votes <- as.data.frame(seeded(class_systems(c(0.3, 0.9, 0.6), 0.2, 50, 100)))
  for (column in c("answer", "gold")) {
    votes[[column]] <- c("fail", "pass")[1 + votes[[column]]]
  }
  means <- estimate_mean(votes, "system")
  expect_output(print(means), "pass rate")
  table <- tidy(means)
  expect_identical(as.character(table$system), c("b", "c", "a"))
  shown <- c("estimate", "lower", "upper", "rank", "rank_upper", "n_gold")
  expect_equal(
    table[shown], rows_of(means, "corrected")[c(2, 3, 1), shown],
    ignore_attr = TRUE
  )
  expect_equal(table$vote, rows_of(means, "vote")$estimate[c(2, 3, 1)])
  expect_identical(autoplot(means)$labels$x, "Pass rate")
  expect_error(tidy(means[1:4, ]), class = "voteworth_error_changed_result")
})

test_that("a stratum of a few equal labels doesn't make gold look precise", {
  part <- rep(c("large", "small"), c(900, 100))
  truth <- c(rep(1, 900), rep(0:1, 50))
  panel <- vote_panel(
    cbind(judge = truth),
    gold = replace(truth, 6:900, NA), item_data = data.frame(part),
    strata = "part"
  )
  gold <- rows_of(estimate_mean(panel), "gold")
  expect_equal(gold$se, width_of(gold) / 3.92, tolerance = 0.25)
})

test_that("a leaderboard in the layout of version 2 is still whole", {
  means <- estimate_mean(
    seeded(class_systems(c(0.3, 0.32, 0.9), 0, 50, 100)), "system"
  )
  stored <- new_result(
    bare_table(means)[names(means) != "se"], "estimate_mean",
    level = 0.95, by = "system", is_share = TRUE
  )
  attr(stored, "leaderboard") <-
    list(columns = hash_columns(stored), neighbours = cbind(a = 1L, b = 2L))
  expect_equal(tidy(stored), tidy(means))
  expect_output(print(stored), "told apart: \"a\" from \"b\"")
  stored$estimate[1] <- 0
  expect_error(tidy(stored), class = "voteworth_error_changed_result")
})
