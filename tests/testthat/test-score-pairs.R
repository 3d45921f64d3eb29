with_gaps <- function(drawn) {
  drawn$votes[runif(length(drawn$votes)) < 0.2] <- NA
  drawn$gold[runif(length(drawn$gold)) < 0.3] <- NA
  drawn
}

test_that("pairs of scores have the correlations of plain R", {
  set.seed(1)
  drawn <- with_gaps(dependent_scores(300, 5, 0.3))
  panel <- panel_of_scores(drawn)
  labelled <- drawn$votes[!is.na(drawn$gold), ]
  pairs <- shared_errors(panel, "gold")
  expect_equal(pairs$phi, pair_correlations(line_residuals(drawn)))
  expect_equal(pairs$agreement, pair_correlations(labelled))
  common <- crossprod(!is.na(labelled))
  expect_equal(pairs$n_items, common[lower.tri(common)])
  expect_equal(unique(pairs$note), "Scores have no rate or capa.")
  expect_equal(shared_errors(panel)$agreement, pair_correlations(drawn$votes))

  worth <- effective_votes(panel, resamples = 0)
  expect_equal(worth$method, c("agreement", "error"))
  expect_equal(
    worth$estimate,
    c(kish_of_columns(drawn$votes), kish_of_columns(line_residuals(drawn)))
  )
  expect_match(worth$note[2], "Noise in gold")
})

test_that("no figure depends on a voter's scale or its direction", {
  set.seed(2)
  drawn <- with_gaps(dependent_scores(200, 6, 0.3))
  rescaled <- drawn
  rescaled$votes[, 1] <- 1e9 - 1000 * drawn$votes[, 1]
  rescaled$votes[, 4] <- -1e-6 * drawn$votes[, 4]
  figures <- function(drawn) {
    set.seed(1)
    panel <- panel_of_scores(drawn)
    list(
      effective_votes(panel)[c("estimate", "lower", "upper")],
      shared_errors(panel, "gold")[c("agreement", "phi")],
      voter_influence(panel)$effective_votes_without
    )
  }
  expect_equal(figures(rescaled), figures(drawn), tolerance = 1e-6)
  expect_match(
    effective_votes(panel_of_scores(rescaled), resamples = 0)$note,
    "backwards: \"v1\" and \"v4\""
  )
})

test_that("few labels don't turn a weak voter and hide its shared errors", {
  set.seed(3)
  found <- replicate(20, {
    drawn <- dependent_scores(60, 8, 0.5, skill = 0.1)
    effective_votes(panel_of_scores(drawn), "error", resamples = 0)$estimate
  })
  expect_lt(max(found), 1.4 * 8 / (1 + 7 * 0.5))
})

test_that("the interval is as wide as that of a bootstrap in plain R", {
  set.seed(4)
  drawn <- dependent_scores(300, 5, 0.3)
  draws <- replicate(1000, {
    at <- sample.int(300, replace = TRUE)
    lines <- lm.fit(cbind(1, drawn$gold[at]), drawn$votes[at, ])
    kish_of_columns(lines$residuals)
  })
  worth <- effective_votes(panel_of_scores(drawn), "error")
  expect_equal(
    worth$upper - worth$lower, diff(quantile(draws, c(0.025, 0.975)))[[1]],
    tolerance = 0.12
  )
})

test_that("intervals resample groups, and narrow with many items", {
  set.seed(5)
  width <- function(drawn, ...) {
    worth <- effective_votes(panel_of_scores(drawn, ...), "error")
    worth$upper - worth$lower
  }
  drawn <- dependent_scores(200, 4, 0.3)
  at <- rep(1:200, 4)
  repeated <- list(votes = drawn$votes[at, ], gold = drawn$gold[at])
  expect_equal(width(repeated, group = at), width(drawn), tolerance = 0.12)
  expect_equal(
    width(dependent_scores(20000, 4, 0.3)) * 10 / width(drawn), 1,
    tolerance = 0.25
  )
})

test_that("what scores leave undefined is NA with a reason", {
  set.seed(6)
  drawn <- dependent_scores(50, 3, 0.3)
  drawn$votes[, 1] <- 3 * drawn$gold + 7
  worth <- effective_votes(panel_of_scores(drawn), "error")
  expect_equal(worth$n_voters, 2)
  expect_match(worth$note, "Left out.*v1")
  for (gold in list(rep(1, 50), c(1, 2, rep(NA, 48)))) {
    drawn$gold <- gold
    worth <- effective_votes(panel_of_scores(drawn), "error")
    expect_identical(worth$estimate, NA_real_)
    expect_match(worth$note, "whose gold varies")
    influence <- voter_influence(panel_of_scores(drawn))
    expect_identical(influence$correlation, rep(NA_real_, 3))
    expect_match(influence$note, "No correlation")
  }
  expect_error(
    effective_votes(panel_of_scores(drawn), "deviation"), "agreement",
    class = "voteworth_error_score_panel"
  )
})

test_that("influence on scores is that of plain R", {
  set.seed(7)
  drawn <- with_gaps(dependent_scores(200, 4, 0.3, skill = c(2, 1, 1, 0.3)))
  z <- scale(drawn$votes)
  with_gold <- function(x) {
    cor(replace(x, is.na(x), 0), drawn$gold, use = "complete.obs")[, 1]
  }
  without <- vapply(1:4, \(j) rowMeans(z[, -j], na.rm = TRUE), z[, 1])
  influence <- voter_influence(panel_of_scores(drawn))
  expect_equal(influence$correlation, unname(with_gold(z)))
  expect_equal(
    influence$correlation_answered,
    as.vector(cor(z, drawn$gold, use = "pairwise.complete.obs"))
  )
  expect_equal(influence$mean_correlation_without, with_gold(without))
  expect_equal(
    influence$effective_votes_without,
    vapply(1:4, \(j) kish_of_columns(line_residuals(drawn)[, -j]), 0)
  )
  normal <- cor.test(z[, 2], drawn$gold)$conf.int
  expect_lt(abs(influence$correlation_answered_lower[2] - normal[1]), 0.03)
  expect_lt(influence$gain_without_upper[1], 0)
})

test_that("near copies of a score are a bloc, and good voters are not", {
  set.seed(8)
  drawn <- dependent_scores(400, 7, 0)
  drawn$votes[, 2:3] <- drawn$votes[, 1] + rnorm(800, sd = 0.15)
  drawn$votes[, 3] <- 10 - drawn$votes[, 3]
  blocs <- voter_blocs(panel_of_scores(drawn))
  expect_equal(blocs$bloc_size, c(3, 3, 3, 1, 1, 1, 1))
  within <- abs(pair_correlations(drawn$votes[, 1:3]))
  expect_equal(blocs$agreement[1], mean(within))
  for (skill in list(5, c(3.3, 3.3, 3.3, 1, 1, 1, 1))) {
    good <- panel_of_scores(dependent_scores(400, 7, 0, skill))
    expect_equal(voter_blocs(good)$bloc_size, rep(1, 7))
  }
})

test_that("many distinct scores are the same panel as a matrix or a table", {
  set.seed(9)
  drawn <- with_gaps(dependent_scores(26000, 4, 0.3))
  drawn$votes[1:10, 2] <- -99
  panel <- panel_of_scores(drawn, abstain = -99)
  long <- as.data.frame(panel)
  expect_equal(sum(!is.na(long$answer)), sum(drawn$votes > -99, na.rm = TRUE))
  wide <- data.frame(drawn$votes, gold = drawn$gold)
  from_wide <- vote_panel(wide, v1:v4, scale = "score", abstain = -99)
  expect_equal(as.data.frame(from_wide), long)
  expect_equal(
    shared_errors(vote_panel(long, scale = "score"), "gold")$n_items |> sort(),
    shared_errors(panel, "gold")$n_items |> sort()
  )
  drawn$votes[1:10, 2] <- NA
  expect_equal(
    shared_errors(panel, "gold")$phi, pair_correlations(line_residuals(drawn))
  )
  drawn$votes[, 1] <- 0.5
  expect_warning(
    panel_of_scores(drawn), "v1",
    class = "voteworth_warning_constant_voter"
  )
  drawn$votes[, 1] <- NA
  expect_warning(
    panel_of_scores(drawn), "v1",
    class = "voteworth_warning_silent_voter"
  )
})

test_that("the plots of scores show the table's figures", {
  set.seed(10)
  panel <- panel_of_scores(dependent_scores(100, 3, 0.3))
  pairs <- shared_errors(panel)
  expect_setequal(ggplot2::autoplot(pairs)$data$value, pairs$agreement)
  influence <- voter_influence(panel)
  expect_setequal(
    ggplot2::autoplot(influence)$data$value[1:3], 100 * influence$correlation
  )
})
