test_that("balanced accuracy and the gain over the constant are as defined", {
  gold <- rep(0:1, c(170, 30))
  votes <- seeded(binary_votes(gold, 5, 0.9, 0.4))
  panel <- vote_panel(votes, gold = gold)
  right <- (rowMeans(votes) > 0.5) == gold
  table <- seeded(compare_votes(panel, c("majority", "commonest_class")))
  recall <- tapply(right, gold, mean)
  expect_equal(table$balanced_accuracy, c(mean(recall), 0.5))
  expect_equal(table$gain_over_constant, c(mean(right) - 0.85, 0))
  plain_error <- sqrt(sum(recall * (1 - recall) / c(170, 30))) / 2
  expect_equal(
    table$balanced_accuracy[1] - table$balanced_accuracy_lower[1],
    1.96 * plain_error,
    tolerance = 0.15
  )
  steps <- seeded(select_voters(panel, method = "majority", resamples = 0))
  expect_equal(steps$balanced_accuracy[5], mean(recall))
  expect_equal(steps$gain_over_constant, steps$accuracy - 0.85)
})

test_that("balanced accuracy needs two classes", {
  open <- seeded(compare_votes(ten_voters, "majority", resamples = 0))
  expect_true(is.na(open$balanced_accuracy))
  one <- vote_panel(cbind(rep(0:1, 5), 1), gold = rep(1, 10))
  table <- seeded(compare_votes(one, "majority", resamples = 0))
  expect_true(is.na(table$balanced_accuracy))
  expect_match(table$note, "one class")
})

test_that("without gold, equal voters on skewed classes vote as the majority", {
  withr::local_seed(1)
  gold <- rep(0:1, c(255, 45))
  gains <- replicate(60, {
    votes <- binary_votes(gold, 5, 0.65)
    panel <- vote_panel(votes)
    mean(predict(fit_vote(panel), panel)$answer == gold) -
      mean((rowMeans(votes) > 0.5) == gold)
  })
  expect_gt(mean(gains), -0.01)
})

test_that("no vote picks a class that one voter gave once", {
  gold <- rep(0:1, 250)
  votes <- seeded(binary_votes(gold, 5, 0.8))
  votes[1, ] <- c(9, 0, 0, 0, 0)
  methods <- c("auto", "dawid_skene", "majority", "shared_error")
  for (known in list(NULL, replace(gold, 1:400, NA))) {
    panel <- vote_panel(votes, gold = known)
    for (method in methods) {
      expect_equal(predict(fit_vote(panel, method), panel)$answer[1], 0)
    }
  }
})
