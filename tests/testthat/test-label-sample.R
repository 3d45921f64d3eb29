is_selected <- function(panel, labelled) {
  !is.null(test_label_sample(with_gold_on(panel, labelled)))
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

test_that("random labels are taken for selected in under 2% of draws", {
  withr::local_seed(1)
  alarms <- vapply(panels, function(panel) {
    sizes <- rep(c(10, 30, 100, 350), 20)
    mean(vapply(sizes, \(n) is_selected(panel, sample(400, n)), NA))
  }, 1)
  expect_lt(mean(alarms), 0.02)
})

test_that("labels on the closest votes or on one class are found", {
  for (panel in panels[c("balanced", "gappy", "open")]) {
    expect_true(
      is_selected(panel, order(majority_vote(panel)$confidence)[1:40])
    )
  }
  for (panel in panels[c("balanced", "gappy")]) {
    expect_true(is_selected(panel, which(panel$gold == 1)[1:40]))
  }
  score <- panels$score
  expect_true(is_selected(score, order(score$answers[score$gold])[1:60]))
})

test_that("labels drawn a whole group at a time are random", {
  withr::local_seed(2)
  group <- rep(1:60, each = 10)
  gold <- stats::rbinom(60, 1, 0.5)[group]
  panel <- vote_panel(binary_votes(gold, 5, 0.8), gold = gold, group = group)
  alarms <- replicate(100, is_selected(panel, which(group %in% sample(60, 15))))
  expect_lte(mean(alarms), 0.02)
})

test_that("the test needs labelled and unlabelled items, and draws nothing", {
  expect_null(test_label_sample(panels$balanced))
  expect_false(is_selected(panels$balanced, integer()))
  withr::local_seed(3)
  before <- .Random.seed
  is_selected(panels$balanced, 1:50)
  expect_identical(.Random.seed, before)
})
