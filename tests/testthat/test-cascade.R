judges <- c(a = 0.88, b = 0.85, c = 0.8, d = 0.75, e = 0.7, f = 0.5)

judged <- function(n_items = 400, seed = 1, ...) {
  withr::with_seed(seed, simulate_panel(n_items, judges, ...))
}

cascade <- fit_cascade(judged(n_gold = 150), max_size = 4)

test_that("a replay stops at the first step whose rule is sure enough", {
  for (n_classes in c(3, 40)) {
    panel <- judged(150, n_classes = n_classes, abstention = 0.15)
    votes <- text_votes(panel)
    panel <- vote_panel(votes, gold = text_gold(panel))
    cost <- set_names(6:1, names(judges))
    own <- fit_cascade(panel, cost, agreement = 0.95, max_size = 4)
    expected <- data.frame(answer = rep(NA, 150), agreement = NA, n_asked = 0)
    open <- rep(TRUE, 150)
    for (step in 1:4) {
      rule <- own$rules[[step]]
      decided <- apply_rule(keep_voters(panel, rule$voters), rule)
      voted <- open & !is.na(votes[, own$voters[step]])
      expected$answer[voted] <- panel$answers[decided$answer[voted]]
      expected$agreement[voted] <- decided$confidence[voted]
      expected$n_asked[open] <- step
      open <- open & !(voted & decided$confidence >= own$stop_at[step])
    }
    replayed <- predict(own, votes, ties = "first")
    expect_equal(as.list(replayed)[names(expected)], as.list(expected))
    expect_equal(
      replayed$cost, unname(cumsum(cost[own$voters]))[expected$n_asked]
    )
    chosen <- own$settings[own$settings$agreement == 0.95, ]
    expect_equal(chosen$cost, mean(replayed$cost))
    expect_equal(sum(tidy(own)$asked), mean(replayed$n_asked))
  }
})

test_that("a cascade asks few voters and keeps the full fit's accuracy", {
  new <- judged(4000, seed = 2)
  accuracy <- function(vote) mean(vote$answer == text_gold(new))
  replayed <- predict(cascade, new)
  full <- predict(fit_vote(judged(n_gold = 150)), new)
  expect_gt(accuracy(replayed), accuracy(full) - 0.02)
  expect_lt(mean(replayed$n_asked), 3)
  expect_false("f" %in% cascade$voters)
  expect_true(all(replayed$agreement[replayed$n_asked < 4] >= 0.9))
  expect_false(is.unsorted(cascade$settings$n_asked))
  own <- cascade$settings[cascade$settings$agreement == 0.9, ]
  expect_true(own$lower < accuracy(replayed) && accuracy(replayed) < own$upper)
})

test_that("`confidence` is the chance of being right, after any step", {
  new <- judged(8000, seed = 2)
  replayed <- predict(fit_cascade(judged(2000)), new)
  gap <- replayed$confidence - (replayed$answer == text_gold(new))
  common <- tabulate(replayed$n_asked)[replayed$n_asked] > 300
  expect_lt(max(abs(tapply(gap[common], replayed$n_asked[common], mean))), 0.05)
})

test_that("a dear voter is asked late", {
  cost <- c(a = 50, b = 1, c = 1, d = 1, e = 1, f = 1)
  priced <- fit_cascade(judged(), cost)
  expect_false(priced$voters[1] == "a")
  spent <- function(cascade) sum(tidy(cascade)$asked * cost[cascade$voters])
  expect_lt(spent(priced), spent(fit_cascade(judged())) * 0.6)
})

test_that("held-out accuracy on noise is that of chance", {
  noise <- withr::with_seed(1, simulate_panel(200, rep(0.5, 30)))
  expect_lt(max(fit_cascade(noise)$settings$accuracy), 0.6)
})

test_that("a cascade doesn't depend on seeds, threads or the voters' order", {
  panel <- judged(n_gold = 150)
  withr::local_options(voteworth.threads = 1)
  withr::local_seed(5)
  seed <- .Random.seed
  expect_identical(fit_cascade(panel, max_size = 4), cascade)
  expect_identical(.Random.seed, seed)
  turned <- fit_cascade(keep_voters(panel, rev(panel$voters)), max_size = 4)
  expect_equal(
    predict(turned, panel), predict(cascade, panel), tolerance = 1e-3
  )
})

test_that("tiny panels give a cascade, and unfit ones a clear error", {
  one <- fit_cascade(vote_panel(cbind(a = c(1, 2, 1)), gold = c(1, NA, NA)))
  expect_equal(predict(one, c(a = 1))$n_asked, 1)
  expect_match(one$settings$note, "No accuracy")
  expect_output(print(one), "No accuracy")
  expect_draws(autoplot(one))
  expect_error(
    fit_cascade(judged(n_gold = 0)),
    class = "voteworth_error_no_gold"
  )
  expect_error(
    fit_cascade(judged(scale = "score")),
    class = "voteworth_error_score_panel"
  )
  expect_error(
    fit_cascade(judged(), agreement = 90),
    class = "voteworth_error_argument"
  )
  expect_error(fit_cascade(judged(), c(a = 1)), class = "voteworth_error_cost")
  for (field in c("voters", "rules", "calibrations", "stop_at", "cost")) {
    damaged <- cascade
    damaged[[field]] <- damaged[[field]][-1]
    expect_error(predict(damaged, judged()), class = "voteworth_error_damaged")
  }
})

test_that("a refusal is no vote, and doesn't stop the cascade", {
  eager <- fit_cascade(judged(), agreement = 0, max_size = 2)
  result <- quiet(predict(eager, set_names(c("Can't say", "1"), eager$voters)))
  expect_equal(c(result$n_asked, result$n_votes), c(2, 1))
})

test_that("a cascade for a promise keeps it, and what its full fit keeps", {
  new <- judged(4000, seed = 9)
  for (seed in 1:3) {
    panel <- judged(600, seed, n_gold = 300)
    cost <- set_names(6:1, names(judges))
    own <- fit_cascade(panel, cost, error = 0.05, level = 0.99)
    full <- fit_vote(panel)
    promise <- choose_threshold(full, 0.05, 0.99)
    kept <- predict(full, new, threshold = promise)$answer
    decided <- predict(own, new)
    expect_gt(mean(!is.na(decided$answer)), mean(!is.na(kept)) - 0.05)
    expect_lt(mean(decided$answer != text_gold(new), na.rm = TRUE), 0.05)
    expect_lt(mean(decided$n_asked), 5)
  }
  promise <- choose_threshold(own, 0.05, 0.99)
  expect_equal(predict(own, new, threshold = promise), decided)
  expect_false(anyNA(predict(own, new, threshold = 0)$answer))
  early <- decided[is.na(decided$answer) & decided$n_asked < 6, ]
  expect_true(all(early$confidence < own$give_up_at[early$n_asked]))
  expect_output(print(own), "At most 5.0% wrong")
  expect_output(print(own), '"[ab]" does best alone')
  expect_fits_column(autoplot(own))
  # Without its first voter it asks on, and still keeps the promise.
  down <- quiet(predict(own, keep_voters(new, own$voters[-1])))
  expect_true(all(down$n_asked[is.na(down$answer)] > 2))
  expect_gt(mean(down$n_asked), mean(decided$n_asked))
  expect_lt(mean(down$answer != text_gold(new), na.rm = TRUE), 0.05)
})

test_that("asked to its end, such a cascade is the full fit", {
  for (n_classes in c(3, 40)) {
    panel <- seeded(simulate_panel(
      120, rep(0.6, 14),
      n_classes = n_classes, abstention = 0.1
    ))
    panel <- vote_panel(text_votes(panel), gold = text_gold(panel))
    own <- quiet(fit_cascade(panel, error = 0.2))
    own$stop_at[] <- 2
    own$give_up_at[] <- 0
    columns <- c("answer", "confidence", "n_votes")
    last_voted <- !is.na(text_votes(panel)[, own$voters[13]])
    expect_equal(
      predict(own, panel, "first", threshold = 0)[last_voted, columns],
      predict(fit_vote(panel), panel, "first")[last_voted, columns]
    )
  }
})

test_that("a promise that can't be made is an error in use", {
  expect_message(
    own <- fit_cascade(judged(60), error = 0.001),
    class = "voteworth_message_no_promise"
  )
  expect_match(choose_threshold(cascade, 0.001)$note, "Refit with `fit_cas")
  expect_error(predict(own, judged(5)), class = "voteworth_error_no_promise")
})

test_that("samples of one model are counted, and prompts are named", {
  fitted <- function(accuracy) {
    names(accuracy) <- paste0("model.", 1:12)
    panel <- seeded(simulate_panel(400, accuracy, rep("model", 12), copy = 0.3))
    fit_cascade(panel, max_size = 3)
  }
  samples <- fitted(rep(0.7, 12))
  expect_equal(samples$voters, paste0("model.", 1:3))
  expect_output(print(samples), 'Ask up to 3 of "model"')
  prompts <- fitted(rep(c(0.55, 0.9), c(11, 1)))
  expect_equal(prompts$voters[1], "model.12")
  expect_true(all(is.na(tidy(prompts)$sample_of)))
})

test_that("held-out figures weigh the labels as they were drawn", {
  withr::local_seed(1)
  world <- design_world(4000)
  truth <- design_panel(world, "all")
  panel <- quiet(design_panel(world, "strata", 600))
  own <- fit_cascade(panel, max_size = 3)
  row <- own_setting(own)
  right <- predict(own, truth, "first")$answer == truth$answers[truth$gold]
  expect_true(row$lower < mean(right) && mean(right) < row$upper)
  expect_gt(abs(mean(own$held_out$credit) - mean(right)), 0.03)
  curve <- coverage_curve(held_out_items(fit_vote(panel)))
  expect_equal(curve$accuracy[nrow(curve)], mean(right), tolerance = 0.04)
})

test_that("print and plots show the order and the costs", {
  own <- cascade$settings[cascade$settings$agreement == 0.9, ]
  expect_output(print(cascade), sprintf("%.2f calls", own$n_asked))
  expect_output(print(cascade), paste(cascade$voters, collapse = " .*\n  "))
  points <- drawn(autoplot(cascade), "point")
  expect_equal(points$x, c(cascade$settings$cost, own$cost))
  expect_equal(points$y, c(cascade$settings$accuracy, own$accuracy))
  order <- autoplot(cascade, type = "order")
  expect_equal(row_names(order, drawn(order, "col")), cascade$voters)
  expect_equal(drawn(order, "col")$x, tidy(cascade)$asked)
  expect_fits_column(autoplot(cascade))
  expect_fits_column(order)
})
