# Two systems of 3,000 items. The judges err together on the second, in a way
# that their votes don't show.
two_systems <- function(n_labels) {
  system <- rep(c("a", "b"), each = 3000)
  truth <- rbinom(6000, 1, 0.5)
  seen <- ifelse(system == "b" & runif(6000) < 0.35, 1 - truth, truth)
  votes <- replicate(3, ifelse(runif(6000) < 0.88, seen, 1 - seen))
  labelled <- c(sample(3000, n_labels[1]), 3000 + sample(3000, n_labels[2]))
  data.frame(
    item = 1:6000, voter = rep(c("x", "y", "z"), each = 6000),
    answer = c(votes), gold = replace(truth, -labelled, NA), system
  )
}

test_that("nothing is promised from labels that favour a system", {
  withr::local_seed(1)
  votes <- two_systems(c(400, 40))
  for (fit in list(fit_vote(votes), fit_cascade(votes))) {
    promise <- choose_threshold(fit, 0.1)
    expect_identical(promise$threshold, Inf)
    expect_match(promise$note, "random sample")
  }
  audit <- audit_panel(votes, resamples = 50)
  expect_identical(audit$recommendation$accuracy, NA_real_)
  expect_match(
    audit$findings$message[audit$findings$code == "selected_gold"], "\"system\""
  )
  expect_lt(choose_threshold(fit_vote(two_systems(c(220, 220))), 0.3)[[1]], 1)
})

test_that("a table's overall mean allows for uneven labels unasked", {
  withr::local_seed(2)
  votes <- two_systems(c(400, 40))
  seeded <- function(x) withr::with_seed(1, estimate_mean(x))
  expect_no_warning(told <- seeded(vote_panel(votes, item_data = system)))
  expect_equal(seeded(votes), told)
  wide <- cbind(votes[1:6000, -(2:3)], matrix(votes$answer, ncol = 3))
  expect_named(vote_panel(wide, voters = 4:6)$item_data, "system")
})

test_that("a column is kept unasked only if it describes unevenly used items", {
  withr::local_seed(3)
  votes <- two_systems(c(200, 200))
  votes$rater <- ifelse(is.na(votes$gold), "none", "first")
  votes$retries <- rbinom(18000, 1, ifelse(is.na(votes$gold), 0.1, 0.6))
  votes$raw <- I(as.list(votes$answer))
  expect_identical(vote_panel(votes), vote_panel(votes[1:4]))
})
