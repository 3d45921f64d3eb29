# Agresti's ratings of 118 slides by seven pathologists.
carcinoma <- function() {
  counts <- c(
    "0000000" = 34, "0000100" = 2, "0100000" = 6, "0100001" = 1, "0100100" = 4,
    "0100101" = 5, "1000000" = 2, "1010101" = 1, "1100000" = 2, "1100001" = 1,
    "1100100" = 2, "1100101" = 7, "1100111" = 1, "1101001" = 1, "1101101" = 2,
    "1101111" = 3, "1110101" = 13, "1110111" = 5, "1111101" = 10, "1111111" = 16
  )
  vote_panel(do.call(rbind, strsplit(rep(names(counts), counts), "")))
}

run_em <- function(panel, smoothing, iterations) {
  run_core(core_dawid_skene, as_evidence(panel), smoothing, iterations)
}

# EM in plain R, from the shares of the votes. Gives the last probabilities.
restate_em <- function(votes, gold, classes, smoothing, iterations) {
  said <- lapply(seq_len(ncol(votes)), function(voter) {
    outer(votes[, voter], classes, function(a, b) !is.na(a) & a == b)
  })
  posterior <- proportions(Reduce(`+`, said), 1)
  known <- !is.na(gold)
  for (iteration in seq_len(iterations)) {
    posterior[known, ] <- outer(gold[known], classes, `==`)
    score <- outer(rep(1, nrow(votes)), log(colSums(posterior) + smoothing))
    for (own in said) {
      confusion <- proportions(crossprod(posterior, own) + smoothing, 1)
      score <- score + own %*% t(log(confusion))
    }
    posterior <- proportions(exp(score), 1)
  }
  posterior
}

test_that("the carcinoma ratings give the published fit", {
  fit <- run_em(carcinoma(), smoothing = 1e-12, iterations = 200)
  expect_equal(round(fit$log_likelihood, 4), -317.2568)
  expect_equal(round(exp(tail(fit$table, 2)), 4), c(0.4988, 0.5012))
})

test_that("the default smoothing barely moves that fit", {
  panel <- carcinoma()
  fit <- fit_vote(panel, "dawid_skene")
  expect_lt(abs(fit$parameters$log_likelihood + 317.2568), 0.2)
  scores <- predict(fit, panel, type = "prob")
  expect_lt(abs(mean(scores$probability[scores$answer == "1"]) - 0.5012), 0.002)
})

test_that("it equals EM in plain R, with abstentions and some gold", {
  set.seed(1)
  for (n_classes in c(2, 3, 7, 12)) {
    panel <- simulate_panel(
      150, c(0.5, 0.6, 0.7, 0.8, 0.9, 0.6),
      n_classes = n_classes, abstention = 0.1, n_gold = 30
    )
    fit <- fit_vote(panel, "dawid_skene")
    expected <- restate_em(
      text_votes(panel), text_gold(panel), as.character(panel$answers),
      smoothing = 0.01, iterations = fit$parameters$iterations
    )
    expect_equal(
      predict(fit, panel, type = "prob")$probability, as.vector(t(expected))
    )
  }
})

test_that("gold turns round voters who are mostly wrong", {
  set.seed(2)
  panel <- simulate_panel(600, c(0.15, 0.2, 0.25, 0.8))
  expect_lt(rest_accuracy(panel, 0, "dawid_skene"), 0.2)
  expect_gt(rest_accuracy(panel, 300, "dawid_skene"), 0.85)
})

test_that("with many classes it recovers each voter's accuracy", {
  set.seed(3)
  accuracy <- c(0.5, 0.6, 0.7, 0.8, 0.9)
  panel <- simulate_panel(4000, accuracy, n_classes = 40, n_gold = 0)
  panel <- vote_panel(text_votes(panel), open = FALSE)
  weights <- tidy(fit_vote(panel, "dawid_skene"))$weight
  expect_equal(plogis(weights - log(39)), accuracy, tolerance = 0.02)
})
