withr::local_options(voteworth.threads = 1)

grading_case <- function(name, ...) {
  testthat::skip_if_not_installed("readr")
  path <- testthat::test_path("fixtures", "grading", paste0(name, ".csv"))
  suppressMessages(vote_panel(read_votes(path), ...))
}

# Systems a, b and c, of which c lacks the prompts that `lacks(hardness)` picks.
skipping_systems <- function(lacks, labels = 1, n = 200, steepness = 1) {
  items <- system_items(n, 3)
  hardness <- stats::rnorm(n)[items$prompt]
  items$y <- c(0, 0.5, 0)[items$system] + stats::rnorm(3 * n, sd = 0.5) -
    hardness * rep_len(steepness, 3)[items$system]
  items <- items[!(items$system == "c" & lacks(hardness)), ]
  panel <- vote_panel(
    cbind(judge = items$y + stats::rnorm(nrow(items), sd = 0.5)),
    gold = replace(items$y, stats::runif(nrow(items)) > labels, NA),
    group = items$prompt, item_data = items["system"], scale = "score",
    strata = character(), labelled = "at_random"
  )
  list(items = items, panel = panel)
}

test_that("a system that skipped the hard prompts gains nothing", {
  panel <- grading_case("different-prompts")
  pairs <- estimate_difference(panel, "system")
  expect_lt(max(abs(pairs$estimate) - c(0.05, 0.1, 0.1, 0.1)), 0)
  expect_true(all(covers(pairs[-1, ], 0)))
  means <- estimate_mean(panel, "system")
  corrected <- rows_of(means, "corrected")
  expect_equal(c(corrected$rank_lower, corrected$rank_upper), c(1, 1, 2, 2))
  expect_output(print(means), "\"brittle\": Lacks 60 of the 120 groups")
  rates <- estimate_rate(panel, "system")
  own <- rows_of(rates[rates$class == 1, ], "corrected")$estimate
  expect_gt(own[1] - own[2], 0.3)
})

test_that("items that no judge scored are shown, and lift nobody", {
  means <- estimate_mean(grading_case("board-hides-unscored"), "system")
  expect_output(print(means), "Unscored")
  table <- tidy(means)
  expect_equal(table$n_unscored[order(table$system)], c(60, 0))
  expect_lt(abs(diff(table$vote)), 0.05)
})

test_that("the judges' figure is on their scale, and flips cancel", {
  scores <- grading_case("score-mean-without-gold", scale = "score")
  expect_equal(
    tidy(estimate_mean(scores, "system"))$vote, c(7.883, 5.45),
    tolerance = 1e-4
  )
  flips <- grading_case("position-flips", repeats = "voters")
  wins <- estimate_mean(flips, value = c(win = 1, tie = 0.5, loss = 0))
  expect_equal(wins$estimate[1], 0.7)
})

test_that("lacking prompts are completed as lm() predicts them", {
  made <- seeded(skipping_systems(\(hardness) hardness > 0, n = 60))
  fit <- stats::lm(y ~ system + factor(prompt), made$items)
  all <- system_items(60, 3)
  expect_equal(
    rows_of(estimate_mean(made$panel, "system"), "gold")$estimate,
    as.vector(tapply(stats::predict(fit, all), all$system, mean))
  )
})

test_that("two systems differ by the paired test on what they share", {
  made <- seeded(skipping_systems(\(hardness) hardness > 0))
  panel <- take_items(made$panel, which(made$items$system != "b"))
  wide <- with(made$items, tapply(y, list(prompt, system), mean))
  paired <- t.test(wide[, "a"], wide[, "c"], paired = TRUE)
  gap <- rows_of(estimate_difference(panel, "system"), "gold")
  expect_equal(gap$estimate, unname(paired$estimate))
  expect_equal(gap$se, paired$stderr, tolerance = 0.02)
})

test_that("differences cover though prompts are harder for some systems", {
  withr::local_seed(1)
  covered <- replicate(25, {
    made <- skipping_systems(\(x) x > 0, 0.4, 300, steepness = c(1, 2, 1))
    pairs <- estimate_difference(made$panel, "system", method = "mean")
    covers(rows_of(pairs, "corrected"), c(-0.5, 0, 0.5))
  })
  expect_gte(mean(covered), 0.92)
})

test_that("the arms of an A/B test keep their own means", {
  withr::local_seed(1)
  gold <- stats::rbinom(200, 1, 0.5)
  arm <- rep(1:2, each = 100)
  panel <- vote_panel(
    cbind(judge = gold),
    gold = gold, group = c(1:100, 91:190), item_data = data.frame(arm)
  )
  means <- estimate_mean(panel, "arm")
  own <- as.vector(tapply(gold, arm, mean))
  expect_equal(means$estimate, rep(own, each = 4))
})

test_that("slices by a trait of the outputs keep their own means", {
  withr::local_seed(1)
  for (n_systems in c(2, 4)) {
    items <- system_items(150, n_systems)
    hard <- (stats::runif(150) < 0.4)[items$prompt]
    gold <- stats::rbinom(nrow(items), 1, ifelse(hard, 0.15, 0.95))
    items$long <- stats::runif(nrow(items)) < ifelse(hard, 0.75, 0.15)
    items$rare <- stats::runif(nrow(items)) < 0.1 * hard
    panel <- vote_panel(
      cbind(judge = gold),
      gold = gold, group = items$prompt,
      item_data = items[c("system", "long", "rare")]
    )
    for (by in list("long", "rare", c("system", "long"))) {
      own <- as.vector(tapply(gold, rev(items[by]), mean))
      means <- estimate_mean(panel, by)
      expect_equal(rows_of(means, "vote")$estimate, own)
      expect_equal(rows_of(means, "corrected")$estimate, own)
    }
  }
})

test_that("runs are completed whatever their number of items for a prompt", {
  withr::local_seed(1)
  cells <- system_items(60, 2)
  cells <- cells[cells$system == "a" | cells$prompt <= 30, ]
  sizes <- list(
    samples = c(3, 1)[cells$system], sentences = 1 + cells$prompt %/% 7,
    few_lost = 4 - stats::rbinom(90, 1, 0.2), system = sample(5, 90, TRUE)
  )
  # Only a column's name shows that the last are runs.
  for (by in names(sizes)) {
    items <- cells[rep(1:90, sizes[[by]]), ]
    gold <- as.integer(items$prompt <= 30)
    panel <- vote_panel(
      cbind(judge = gold),
      gold = gold, group = items$prompt,
      item_data = set_names(items["system"], by)
    )
    gap <- rows_of(estimate_difference(panel, by), "gold")
    expect_lt(abs(gap$estimate), 0.05)
  }
})
