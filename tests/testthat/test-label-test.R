design_of <- function(panel, items, ...) {
  suppressMessages(settle_design(with_gold_on(panel, items), ...))$design
}

is_chosen <- function(panel, labelled) {
  design_of(panel, labelled)$labelled == "unknown"
}

panels <- seeded(list(
  balanced = simulate_panel(400, rep(0.75, 5)),
  skewed = simulate_panel(400, rep(0.9, 3), prevalence = c(19, 1)),
  gappy = simulate_panel(400, rep(0.6, 9), n_classes = 6, abstention = 0.4),
  open = vote_panel(
    as.data.frame(simulate_panel(400, rep(0.6, 5), n_classes = 40)),
    open = TRUE
  ),
  score = simulate_panel(400, rep(0.7, 5), scale = "score")
))

test_that("random labels are taken for chosen in about 1% of draws at most", {
  withr::local_seed(1)
  alarms <- vapply(panels, function(panel) {
    panel$item_data <- data.frame(slice = rep_len(1:8, 400))
    sizes <- rep(c(10, 30, 100, 350), 10)
    sum(vapply(sizes, \(n) is_chosen(panel, sample(400, n)), NA))
  }, 1)
  expect_lte(sum(alarms), 3)
})

test_that("labels on the closest votes or on one class are found", {
  for (panel in panels[c("balanced", "gappy", "open")]) {
    expect_true(is_chosen(panel, order(majority_vote(panel)$confidence)[1:40]))
  }
  for (panel in panels[c("balanced", "gappy")]) {
    expect_true(is_chosen(panel, which(panel$gold == 1)[1:40]))
  }
  score <- panels$score
  expect_true(is_chosen(score, order(score$answers[score$gold])[1:60]))
})

test_that("labels that were chosen in one slice alone are found", {
  withr::local_seed(4)
  panel <- simulate_panel(3000, rep(0.8, 5))
  panel$item_data <- data.frame(system = rep(1:10, each = 300))
  disputed <- order(majority_vote(panel)$confidence[1:300])[1:40]
  others <- outer(1:40, 1:9 * 300, `+`)
  expect_true(is_chosen(panel, c(disputed, others)))
  expect_false(is_chosen(panel, c(1:40, others)))
})

test_that("labels drawn a whole group at a time are random", {
  withr::local_seed(2)
  group <- rep(1:60, each = 10)
  gold <- stats::rbinom(60, 1, 0.5)[group]
  panel <- vote_panel(binary_votes(gold, 5, 0.8), gold = gold, group = group)
  alarms <- replicate(100, is_chosen(panel, which(group %in% sample(60, 15))))
  expect_lte(mean(alarms), 0.02)
})

test_that("the test of two sets agrees with Fisher's", {
  labelled <- rep(c(TRUE, FALSE, TRUE, FALSE), c(30, 170, 70, 730))
  part <- rep(1:2, c(200, 800))
  test <- test_labels(part, rep(1L, 1000), labelled, NULL)
  exact <- stats::fisher.test(part, labelled)$p.value
  expect_equal(test[["p"]] / exact, 1, tolerance = 0.25)
  expect_equal(test[["excess"]] * mean(!labelled), 0.3 - 0.2)
})

test_that("settling the design draws no random number", {
  withr::local_seed(3)
  before <- .Random.seed
  design_of(panels$balanced, 1:50)
  design_of(panels$balanced, 1:50, labelled = "by_votes")
  expect_identical(.Random.seed, before)
})

test_that("gold that only solved items have allows no forecast", {
  panel <- vote_panel(ten_voters)
  expect_null(label_gap(panel))
  expect_error(
    require_fair_labels(panel, "This"),
    class = "voteworth_error_label_gap"
  )
  expect_match(
    compare_votes(panel, "majority", resamples = 0)$note, "some voter is right"
  )
  expect_null(forecast_gap(vote_panel(ten_voters, labelled = "at_random")))
  strong <- seeded(simulate_panel(300, rep(0.9, 5), n_classes = 40))
  strong <- vote_panel(as.data.frame(strong), open = TRUE)
  expect_false(design_of(strong, 1:100)$solved_only)
})
