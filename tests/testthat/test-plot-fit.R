panel <- sourced_panel(200)
fit <- fit_vote(panel, "shared_error")

test_that("a fit's bars are its weights", {
  plot <- autoplot(fit)
  bars <- drawn(plot, "col")
  weights <- tidy(fit)
  at <- match(weights$voter, row_names(plot, bars))
  expect_equal(bars$x[at], weights$weight)
  expect_draws(plot)
})

test_that("reliability bins hold each held-out item once", {
  plot <- autoplot(fit, "reliability")
  bins <- drawn(plot, "pointrange")
  n <- plot$data$n_items
  expect_equal(sum(n), 200)
  expect_equal(sum(n * bins$x), sum(fit$held_out$confidence))
  expect_equal(sum(n * bins$y), sum(fit$held_out$credit))
  expect_false(is.unsorted(bins$x, strictly = TRUE))
  expect_draws(plot)
})

test_that("equal confidences share a bin, with Wilson's interval", {
  fit$held_out <- tibble::tibble(
    confidence = rep(c(0.6, 1), c(60, 40)),
    credit = rep(c(1, 0, 1, 0), c(30, 30, 36, 4))
  )
  bins <- drawn(autoplot(fit, "reliability"), "pointrange")
  expect_equal(bins$x, c(0.6, 1))
  expect_equal(bins$y, c(0.5, 0.9))
  expect_equal(
    c(bins$ymin[2], bins$ymax[2]),
    stats::prop.test(36, 40, correct = FALSE)$conf.int[1:2]
  )
})

test_that("coverage is the accuracy of the items above each confidence", {
  fit$held_out <- tibble::tibble(
    confidence = c(0.6, 1, NA, 0.8, 0.6), credit = c(0, 1, 0, 0.5, 1)
  )
  plot <- autoplot(fit, "coverage")
  line <- drawn(plot, "line")
  expect_equal(line$x, c(1, 2, 4) / 5)
  expect_equal(line$y, c(1, 1.5 / 2, 2.5 / 4))
  expect_draws(plot)
})

test_that("a vote that is always as sure still draws", {
  fit <- fit_vote(panel, "majority", voters = "a")
  expect_draws(autoplot(fit, "coverage"))
  expect_draws(autoplot(fit, "reliability"))
})

test_that("the held-out plots need gold", {
  fit <- fit_vote(sourced_panel(n_gold = 0), "majority")
  for (type in c("reliability", "coverage")) {
    expect_error(autoplot(fit, type), class = "voteworth_error_no_gold")
  }
  expect_error(autoplot(fit, "size"), class = "voteworth_error_argument")
})

test_that("the frontier is accuracy against cost, and names each step", {
  withr::local_seed(1)
  cost <- c(a = 1, b = 0.5, c = 1, d = 2, e = 4)
  steps <- select_voters(panel, 3, cost, method = "majority", resamples = 100)
  plot <- autoplot(steps)
  points <- drawn(plot, "point")
  expect_equal(points$x, steps$cost)
  expect_equal(points$y, steps$accuracy)
  expect_equal(drawn(plot, "ribbon")$ymin, steps$lower)
  expect_identical(
    plot$scales$get_scales("x")$secondary.axis$labels,
    paste0(c("", "+ ", "+ "), steps$voters[[3]])
  )
  expect_draws(plot)
  expect_draws(autoplot(steps[2, ]))
  expect_error(autoplot(steps["size"]), class = "voteworth_error_plot_columns")
})
