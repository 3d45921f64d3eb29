# Krippendorff (2011), "Computing Krippendorff's alpha-reliability".
units <- cbind(
  a = c(1, 2, 3, 3, 2, 1, 4, 1, 2, NA, NA, NA),
  b = c(1, 2, 3, 3, 2, 2, 4, 1, 2, 5, NA, 3),
  c = c(NA, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, NA),
  d = c(1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, NA)
)

# Shrout and Fleiss (1979), table 2.
targets <- cbind(
  a = c(9, 6, 8, 7, 10, 6), b = c(2, 1, 4, 1, 5, 2),
  c = c(5, 3, 6, 2, 6, 4), d = c(8, 2, 8, 6, 9, 7)
)

test_that("the published examples are reproduced", {
  nominal <- panel_agreement(units)
  expect_identical(
    nominal$method, c("krippendorff_alpha", "fleiss_kappa", "gwet_ac1")
  )
  expect_equal(round(nominal$estimate[1], 3), 0.743)
  expect_identical(nominal$n_items, rep(11L, 3))
  interval <- panel_agreement(vote_panel(units, scale = "score"))
  expect_identical(interval$method, c("krippendorff_alpha", "icc"))
  expect_equal(round(interval$estimate[1], 3), 0.849)
  icc <- panel_agreement(vote_panel(targets, scale = "score"))$estimate[2]
  expect_equal(round(icc, 2), 0.29)
})

skewed <- outer(1:60, 1:5, function(i, j) {
  ifelse((i * j + i %/% 3) %% 7 == 0, (i + j) %% 3, (i %% 5 == 0) * 2)
})
gappy <- replace(skewed, seq(3, 300, by = 7), NA)

test_that("the figures are those of irrCAC 1.4 and irr 0.85", {
  estimates <- function(...) panel_agreement(vote_panel(...))$estimate
  expect_equal(estimates(units), c(0.7434210526, 0.7611692754, 0.7754440681))
  expect_equal(estimates(skewed), c(0.5005820722, 0.4989117781, 0.7181213786))
  expect_equal(estimates(gappy), c(0.5375851049, 0.5300620216, 0.7378134781))
  expect_equal(estimates(gappy, scale = "score")[1], 0.5705831354)
  expect_equal(estimates(skewed, scale = "score")[2], 0.5535626708)
  expect_equal(estimates(targets, scale = "score")[2], 0.2897637795)
  kappa <- voter_metrics(vote_panel(skewed, gold = skewed[, 2]))
  expect_equal(kappa$estimate[kappa$metric == "kappa"][1], 0.3680709534)
})

test_that("the intervals are as wide as irrCAC's standard errors imply", {
  width <- with(panel_agreement(gappy), upper - lower)
  expect_equal(width / 3.92, c(0.08025, 0.08178, 0.04482), tolerance = 0.05)
})

test_that("copies of an item in one group add no precision", {
  for (scale in c("class", "score")) {
    once <- panel_agreement(vote_panel(gappy, scale = scale, group = 1:60))
    rows <- rep(1:60, 4)
    copied <- panel_agreement(
      vote_panel(gappy[rows, ], scale = scale, group = rows)
    )
    expect_equal(
      copied$upper - copied$lower, once$upper - once$lower,
      tolerance = 0.05
    )
  }
})

test_that("with gaps, the intraclass correlation finds the true one", {
  withr::local_seed(1)
  lean <- c(-1, 0, 0, 1)
  scores <- outer(rnorm(5000), lean, `+`) + rnorm(20000)
  scores[runif(20000) < 0.4] <- NA
  icc <- panel_agreement(vote_panel(scores, scale = "score"))[2, ]
  expect_equal(icc$estimate, 1 / (2 + var(lean)), tolerance = 0.05)
  expect_identical(icc$note, NA_character_)
  for (factor in c(-1, 10)) {
    scaled <- vote_panel(t(t(scores) * c(1, 1, 1, factor)), scale = "score")
    expect_match(panel_agreement(scaled)$note, "scales differ")
  }
})

test_that("what can't be computed is NA with its reason", {
  for (scale in c("class", "score")) {
    for (votes in list(cbind(a = 1:3), cbind(a = rep(0.1, 3), b = 0.1))) {
      rows <- panel_agreement(vote_panel(votes, scale = scale))
      expect_identical(unique(c(rows$estimate, rows$lower)), NA_real_)
      expect_match(rows$note, "No item has two|vary too little")
    }
  }
})

test_that("open answers get their plain agreement", {
  rows <- panel_agreement(ten_voters)
  expect_equal(
    rows$estimate,
    rep(effective_votes(ten_voters, "agreement", 0)$dependence, 3)
  )
  expect_match(rows$note, "plain agreement")
})

test_that("each slice is measured on its own, and drawn", {
  half <- data.frame(half = rep(c("x", "y"), each = 30))
  rows <- panel_agreement(vote_panel(gappy, item_data = half), by = "half")
  expect_equal(
    rows$estimate[rows$half == "y"], panel_agreement(gappy[31:60, ])$estimate
  )
  expect_setequal(drawn(autoplot(rows), "point")$x, rows$estimate)
  expect_draws(autoplot(rows[1:3, -1]))
})
