# Intervals on a plan whose labels were drawn within strata.

world <- withr::with_seed(1, design_world(20000))
panel <- withr::with_seed(1, design_panel(world, "strata", 600))
plan <- withr::with_seed(1, labelled_plan(panel, 2000, 0.95))
hard <- world$slice[plan$items] == "hard"

# The textbook's stratified mean and its standard error.
stratified <- function(x) {
  shares <- c(mean(world$slice == "easy"), mean(world$slice == "hard"))
  c(
    mean = sum(shares * tapply(x, hard, mean)),
    se = sqrt(sum(shares^2 * tapply(x, hard, var) / table(hard)))
  )
}

standard_error <- function(interval) (interval$upper - interval$lower) / 3.92

test_that("a share has the stratified mean and error, resampled or not", {
  x <- withr::with_seed(1, rbinom(600, 1, ifelse(hard, 0.1, 0.8)))
  closed <- share_interval(mean_sums(x, plan), plan)
  drawn <- mean_intervals(array(x, c(600, 1, 1)), plan, FALSE)
  for (interval in list(closed, drawn)) {
    expect_equal(interval$estimate, stratified(x)[["mean"]])
    expect_equal(
      standard_error(interval) / stratified(x)[["se"]], 1,
      tolerance = 0.06
    )
  }
})

test_that("a mean within one stratum is its plain mean", {
  x <- world$gold[plan$items]
  interval <- share_interval(mean_sums(x, plan, hard), plan)
  wilson <- prop.test(sum(x[hard]), sum(hard), correct = FALSE)
  expect_equal(interval$estimate, mean(x[hard]))
  expect_equal(interval$lower, wilson$conf.int[1], tolerance = 0.005)
})

test_that("a correlation is the weighted one", {
  gold <- panel$answers[panel$gold[plan$items]]
  x <- world$votes[plan$items, 2:3]
  values <- array(x, c(600, 1, 2))
  table <- correlation_table(
    list(credit = values, score = values), x[, 2], panel, plan
  )
  plain <- cov.wt(cbind(gold, x), label_weights(panel, plan$items), cor = TRUE)
  expect_equal(table$correlation, unname(plain$cor[1, -1]))
  expect_true(all(table$lower < table$correlation))
  expect_equal(table$gain_upper[2], 0)
})
