test_that("six copies count once, with or without gold", {
  set.seed(1)
  panel <- bloc_of_six(1000)
  expect_lt(rest_accuracy(panel, 0, "majority"), 0.6)
  expect_gt(rest_accuracy(panel, 0), 0.9)
  expect_gt(rest_accuracy(panel, 25), 0.9)
  expect_equal(tidy(fit_vote(panel))$voice, rep(c(1 / 6, 1), c(6, 4)))
})

test_that("near copies count once, and very good voters are no copies", {
  set.seed(2)
  expect_gt(rest_accuracy(bloc_of_six(2000, copy = 0.98), 0), 0.9)
  good <- simulate_panel(2000, rep(c(0.985, 0.5), c(3, 6)), n_classes = 10)
  expect_equal(tidy(fit_vote(good))$voice, rep(1, 9))
})

test_that("twenty more copies of a voter change nothing", {
  set.seed(3)
  for (n_classes in c(2, 5, 100)) {
    panel <- simulate_panel(
      400, c(0.6, 0.65, 0.7, 0.75, 0.8),
      n_classes = n_classes, abstention = 0.1, n_gold = 60
    )
    votes <- unname(text_votes(panel))
    decide <- function(voters, gold) {
      own <- vote_panel(votes[, voters], gold = gold)
      predict(fit_vote(own), own)
    }
    copied <- c(1:5, rep(1, 20))
    expect_equal(decide(copied, NULL)[1:3], decide(1:5, NULL)[1:3])
    expect_equal(
      decide(copied, text_gold(panel))$confidence,
      decide(1:5, text_gold(panel))$confidence,
      tolerance = 0.01
    )
  }
})

test_that("without gold, skill is found where voters err on their own", {
  set.seed(4)
  crowd <- simulate_panel(
    1500, rep(c(0.5, 0.9), 30),
    abstention = 0.9, n_classes = 2
  )
  majority <- rest_accuracy(crowd, 0, "majority")
  for (n_gold in c(0, 1, 25)) {
    expect_gt(rest_accuracy(crowd, n_gold), majority + 0.06)
  }
})

test_that("without gold, a rare class costs nothing against the majority", {
  set.seed(5)
  panel <- simulate_panel(3000, rep(0.8, 5), prevalence = c(0.9, 0.1))
  expect_gt(rest_accuracy(panel, 0), rest_accuracy(panel, 0, "majority") - 0.01)
})

test_that("gold makes shared errors count once", {
  set.seed(6)
  panel <- bloc_of_six(2000, n_classes = 2, copy = 0.9)
  expect_lt(rest_accuracy(panel, 0, "majority"), 0.62)
  expect_gt(rest_accuracy(panel, 100), 0.74)
})

test_that("with many labels the weights are the true log odds", {
  set.seed(7)
  accuracy <- c(0.55, 0.65, 0.75, 0.9)
  for (n_classes in c(2, 4)) {
    panel <- simulate_panel(20000, accuracy, n_classes = n_classes)
    expect_equal(
      tidy(fit_vote(panel, "stacked"))$weight,
      qlogis(accuracy) + log(n_classes - 1),
      tolerance = 0.05
    )
  }
})

test_that("gold corrects voters who mean another class", {
  set.seed(8)
  panel <- simulate_panel(1000, rep(0.85, 3), n_classes = 4)
  votes <- text_votes(panel)
  classes <- as.character(panel$answers)
  votes[] <- classes[c(2, 1, 3, 4)][match(votes, classes)]
  panel <- vote_panel(votes, gold = text_gold(panel))
  expect_lt(rest_accuracy(panel, 0), 0.55)
  expect_gt(rest_accuracy(panel, 500), 0.9)
})

test_that("confidence is calibrated, also where no voter is right", {
  set.seed(9)
  for (n_classes in c(2, 5, 500)) {
    panel <- simulate_panel(
      6000, c(0.4, 0.4, 0.4, 0.55, 0.6) + (n_classes == 2) / 5,
      source = c("a", "a", "a", "b", "c"), n_classes = n_classes, copy = 1
    )
    decided <- decide_rest(panel, 1500)
    bin <- cut(rank(decided$confidence, ties.method = "first"), 5)
    gaps <- tapply(decided$confidence - decided$right, bin, mean)
    expect_lt(mean(abs(gaps)), 0.04)
  }
  scores <- predict(fit_vote(panel), panel, type = "prob")
  left <- 1 - tapply(scores$probability, scores$item, sum)
  nobody <- rowSums(text_votes(panel) == text_gold(panel)) == 0
  expect_gt(mean(nobody), 0.04)
  expect_equal(mean(left), mean(nobody), tolerance = 0.05)
})

test_that("the stacked loss has the gradient that differences give", {
  set.seed(10)
  for (n_classes in c(2, 3, 5, 11, 60)) {
    panel <- as_evidence(simulate_panel(
      120, c(0.6, 0.6, 0.7, 0.8),
      source = c("a", "a", "b", "c"), copy = 1,
      n_classes = n_classes, abstention = 0.1, n_gold = 60
    ))
    at <- function(x) run_core(core_stacked_loss, panel, x)
    x <- rnorm(length(at(0)$gradient), sd = 0.3)
    # The terms that come first, and a sample of the many class terms.
    checked <- unique(c(1:10, sample(length(x), 10)))
    slopes <- vapply(checked, function(i) {
      step <- replace(0 * x, i, 1e-5)
      (at(x + step)$loss - at(x - step)$loss) / 2e-5
    }, numeric(1))
    expect_equal(at(x)$gradient[checked], slopes, tolerance = 1e-6)
  }
})

test_that("at the prior's centre, the loss is that of its weighted vote", {
  set.seed(11)
  panel <- simulate_panel(200, c(0.6, 0.7, 0.8, 0.9), n_classes = 100)
  weights <- tidy(fit_vote(with_gold_on(panel, NULL)))$weight
  weights <- 3 * weights / sum(weights)
  votes <- text_votes(panel)
  gold <- text_gold(panel)
  chance <- vapply(seq_along(gold), function(item) {
    odds <- exp(c(tapply(weights, votes[item, ], sum), 1.5))
    odds[match(gold[item], names(odds), length(odds))] / sum(odds)
  }, numeric(1))
  expect_equal(
    run_core(core_stacked_loss, as_evidence(panel), 0)$loss, -sum(log(chance))
  )
})
