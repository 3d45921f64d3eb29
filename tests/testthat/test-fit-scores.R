predicted <- function(data, ..., level = 0.9) {
  panel <- labelled_panel(data)
  predict(fit_vote(panel, ...), panel, level = level)
}

test_that("simulated scores have the correlations asked for", {
  withr::local_seed(1)
  data <- simulated_scores(
    c(0.8, 0.5, -0.6), 0, 5000,
    source = c("a", "a", "b"), copy = 0.7
  )
  expect_equal(
    as.vector(cor(data$votes, data$gold)), c(0.8, 0.5, -0.6),
    tolerance = 0.04
  )
  errors <- cor(residuals(lm(data$votes ~ data$gold)))
  expect_lt(max(abs(errors[1, 2:3] - c(0.49, 0))), 0.04)
  rated <- simulate_panel(
    500, c(0.8, 0.5),
    n_classes = 5, abstention = 0.2, n_gold = 30, scale = "score"
  )
  expect_equal(rated$answers, 1:5)
  expect_equal(sum(!is.na(rated$gold)), 30)
  expect_equal(mean(is.na(score_matrix(rated))), 0.2, tolerance = 0.2)
  expect_error(simulate_panel(9, -0.5), class = "voteworth_error")
  expect_error(
    simulate_panel(9, 0.5, prevalence = 1:2, scale = "score"),
    class = "voteworth_error"
  )
})

test_that("the plain mean is that of the z-scores, over those who voted", {
  withr::local_seed(2)
  data <- simulated_scores(c(0.8, 0.6, 0.4), 0, 200, abstention = 0.1)
  plain <- unname(rowMeans(scale(data$votes), na.rm = TRUE))
  found <- predicted(data, "mean")
  expect_named(found, c("item", "answer", "lower", "upper", "n_votes"))
  expect_equal(found$answer, plain / sd(plain, na.rm = TRUE))
  expect_equal(found$n_votes, unname(rowSums(!is.na(data$votes))))
  expect_true(all(is.na(c(found$lower, found$upper))))
})

test_that("with many labels the fit is as good as least squares", {
  withr::local_seed(3)
  data <- simulated_scores(
    c(0.8, 0.6, 0.6, 0.6, 0, -0.5), 600,
    source = c(1, 2, 2, 2, 3, 4), copy = 0.9
  )
  data$gold <- 50 + 10 * data$gold
  line <- lm.fit(cbind(1, data$votes[1:600, ]), data$gold[1:600])
  error <- function(answer) sqrt(mean((answer - data$gold)[-(1:600)]^2))
  expect_lt(
    error(predicted(data)$answer),
    1.02 * error(cbind(1, data$votes) %*% line$coefficients)
  )
  fit <- fit_vote(labelled_panel(data), "best_voter")
  expect_equal(which(tidy(fit)$weight != 0), 1)
})

test_that("a voter's scale and direction, and the order, change nothing", {
  withr::local_seed(4)
  for (n_gold in c(0, 40)) {
    data <- simulated_scores(c(0.8, 0.7, 0.6, 0.6), n_gold, 400)
    expected <- predicted(data)
    changed <- data
    changed$votes[, 1] <- 1e6 + 1e3 * data$votes[, 1]
    changed$votes[, 2] <- -1e-3 * data$votes[, 2]
    changed$votes <- changed$votes[, 4:1]
    expect_equal(predicted(changed), expected, tolerance = 1e-3)
    panel <- labelled_panel(data)
    shuffled <- take_items(panel, sample(400))
    expect_equal(predict(fit_vote(shuffled), panel, level = 0.9), expected)
  }
})

test_that("an item's score doesn't depend on its batch", {
  withr::local_seed(5)
  data <- simulated_scores(c(0.8, 0.7, 0.6), 50, 200, abstention = 0.1)
  fit <- fit_vote(labelled_panel(data))
  all <- predict(fit, data$votes)
  expect_equal(predict(fit, data$votes[7, , drop = FALSE])[-1], all[7, -1])
  batch <- rbind(data$votes[1:3, ], wild = 1e6, none = NA)
  found <- quiet(predict(fit, batch))
  expect_equal(found[1:3, -1], all[1:3, -1])
  expect_equal(found$n_votes[4], 0)
  expect_identical(unlist(found[5, 2:5], use.names = FALSE), c(NA, NA, NA, 0))
  # A voter who is constant in a batch still votes.
  same <- cbind(data$votes[1:3, 1:2], 0.5)
  colnames(same) <- colnames(data$votes)
  expect_warning(panel <- vote_panel(same, scale = "score"), "never varies")
  expect_equal(predict(fit, panel), predict(fit, same))
})

test_that("new scores are read as the fit's were", {
  withr::local_seed(6)
  data <- simulated_scores(c(a = 0.8, b = 0.7), 50, 200, n_classes = 10)
  fit <- fit_vote(labelled_panel(data, abstain = -1))
  expected <- predict(fit, cbind(a = c(2.5, NA), b = c(3, 9)))
  expect_equal(
    predict(fit, cbind(b = c("3", "9"), a = c("2,5", "-1"))), expected
  )
  panel <- vote_panel(cbind(a = c(2.5, -1), b = c(3, 9)), scale = "score")
  expect_equal(predict(fit, panel), expected)
  classes <- vote_panel(cbind(a = c(2.5, -1), b = c(3, 9)))
  expect_equal(predict(fit, classes), expected)
  expect_message(
    predict(fit, vote_panel(cbind(a = "good", b = "bad"), open = TRUE)),
    class = "voteworth_message_unusable_answer"
  )
})

test_that("intervals cover, and widen where votes are missing", {
  withr::local_seed(7)
  covered <- replicate(20, {
    data <- simulated_scores(c(0.8, 0.6, 0.5), 60, 400, abstention = 0.1)
    found <- predicted(data)[-(1:60), ]
    gold <- data$gold[-(1:60)]
    mean(found$lower <= gold & gold <= found$upper, na.rm = TRUE)
  })
  expect_equal(mean(covered), 0.9, tolerance = 0.03)
  data <- simulated_scores(c(a = 0.9, b = 0.5), 200)
  found <- predict(
    fit_vote(labelled_panel(data)), cbind(a = c(0, NA), b = c(0, 0))
  )
  expect_gt(diff(found$upper - found$lower), 0.5)
})

test_that("gold of 0 and 1 gives calibrated probabilities", {
  withr::local_seed(8)
  data <- simulated_scores(c(0.8, 0.7, 0.6), 400, 4000)
  data$gold <- as.double(data$gold > 0.8)
  found <- predicted(data)[-(1:400), ]
  expect_true(all(found$lower >= 0 & found$answer > 0 & found$upper <= 1))
  bin <- cut(found$answer, c(0, 0.05, 0.3, 0.7, 1))
  gaps <- tapply(found$answer - data$gold[-(1:400)], bin, mean)
  expect_lt(max(abs(gaps)), 0.08)
  expect_output(print(fit_vote(labelled_panel(data))), "probability that gold")
})

test_that("few labels don't flip or spoil a weak panel", {
  withr::local_seed(9)
  gains <- replicate(20, {
    data <- simulated_scores(rep(0.2, 6), 25, 400)
    cor(cbind(predicted(data)$answer, rowMeans(data$votes)), data$gold)[, 1]
  })
  expect_gt(mean(gains[1, ] - gains[2, ]), -0.03)
  expect_true(all(gains[1, ] > 0))
})

test_that("without gold, noise doesn't take the vote from good voters", {
  withr::local_seed(13)
  gain <- function(...) {
    data <- simulated_scores(..., n_gold = 0)
    found <- cor(cbind(rowMeans(data$votes), predicted(data)$answer), data$gold)
    found[2] - found[1]
  }
  expect_gt(gain(rep(c(0.6, 0), c(3, 12))), 0.25)
  expect_gt(gain(rep(c(0.7, 0), c(1, 9))), -0.02)
  family <- c(1:3, rep(4, 6))
  gains <- replicate(
    10, gain(rep(c(0.5, 0), c(3, 6)), source = family, copy = 0.7)
  )
  expect_gt(mean(gains), 0)
})

test_that("gold that doesn't vary gives its value, with a warning", {
  withr::local_seed(10)
  data <- simulated_scores(c(0.8, 0.7), 5, 50)
  data$gold[] <- 3
  expect_warning(found <- predicted(data), "gold doesn't vary")
  expect_equal(unique(found$answer), 3)
  expect_true(all(is.na(found$lower)))
})

test_that("what has no meaning on scores is refused", {
  withr::local_seed(11)
  panel <- simulate_panel(60, c(0.8, 0.7), scale = "score")
  fit <- fit_vote(panel)
  refused <- "voteworth_error_score_panel"
  expect_error(voter_weights(panel), "fit_vote", class = refused)
  expect_error(corrected_vote(panel), "fit_vote", class = refused)
  expect_error(predict(fit, panel, type = "prob"), class = refused)
  expect_error(autoplot(fit, type = "coverage"), class = refused)
  expect_error(fit_vote(panel, "majority"), class = "voteworth_error_method")
  expect_error(fit_vote(ten_voters, "mean"), class = "voteworth_error_method")
  expect_error(predict(fit, panel, level = 1), class = "voteworth_error")
  fit$parameters$n_knots[1] <- 1e6
  expect_error(predict(fit, panel), class = "voteworth_error_damaged")
})

test_that("a fit on scores and its predictions are printed and drawn", {
  withr::local_seed(12)
  panel <- simulate_panel(
    300, c(a = 0.8, b = 0.7, c = -0.7),
    n_gold = 90, scale = "score"
  )
  fit <- fit_vote(panel)
  expect_output(print(fit), "lowers the answer: \"c\"")
  expect_equal(sign(tidy(fit)$weight), c(1, 1, -1))
  expect_draws(autoplot(fit))
  reliability <- autoplot(fit, type = "reliability")
  expect_draws(reliability)
  expect_equal(
    mean(drawn(reliability, "pointrange")$y), mean(fit$held_out$gold)
  )
  found <- predict(fit, panel)
  expect_draws(autoplot(found))
  expect_equal(drawn(autoplot(found), "point")$y, sort(found$answer))
})
