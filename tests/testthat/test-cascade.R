judges <- c(a = 0.88, b = 0.85, c = 0.8, d = 0.75, e = 0.7, f = 0.5)

judged <- function(n_items = 400, seed = 1, ...) {
  withr::with_seed(seed, simulate_panel(n_items, judges, ...))
}

cascade <- fit_cascade(judged(n_gold = 150), max_size = 4)

# Answers from a panel, and a `log` of the calls.
asker <- function(panel) {
  votes <- text_votes(panel)
  log <- list()
  function(voter, items) {
    log[[voter]] <<- c(log[[voter]], items)
    votes[as.character(items), voter]
  }
}

calls_of <- function(ask) environment(ask)$log

test_that("a replay stops at the first step whose rule is sure enough", {
  for (n_classes in c(3, 40)) {
    panel <- judged(150, n_classes = n_classes, abstention = 0.15)
    votes <- text_votes(panel)
    panel <- vote_panel(votes, gold = text_gold(panel))
    cost <- set_names(6:1, names(judges))
    own <- fit_cascade(panel, cost, confidence = 0.95, max_size = 4)
    expected <- data.frame(answer = rep(NA, 150), confidence = NA, n_asked = 0)
    open <- rep(TRUE, 150)
    for (step in 1:4) {
      rule <- own$rules[[step]]
      decided <- apply_rule(keep_voters(panel, rule$voters), rule)
      voted <- open & !is.na(votes[, own$voters[step]])
      expected$answer[voted] <- panel$answers[decided$answer[voted]]
      expected$confidence[voted] <- decided$confidence[voted]
      expected$n_asked[open] <- step
      open <- open & !(voted & decided$confidence >= own$stop_at[step])
    }
    replayed <- predict(own, votes)
    expect_equal(as.list(replayed)[names(expected)], as.list(expected))
    expect_equal(
      replayed$cost, unname(cumsum(cost[own$voters]))[expected$n_asked]
    )
    chosen <- own$settings[own$settings$confidence == 0.95, ]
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
  expect_true(all(replayed$confidence[replayed$n_asked < 4] >= 0.9))
  expect_false(is.unsorted(cascade$settings$n_asked))
  own <- cascade$settings[cascade$settings$confidence == 0.9, ]
  expect_true(own$lower < accuracy(replayed) && accuracy(replayed) < own$upper)
})

test_that("`probability` is the chance of being right, after any step", {
  new <- judged(8000, seed = 2)
  replayed <- predict(fit_cascade(judged(2000)), new)
  gap <- replayed$probability - (replayed$answer == text_gold(new))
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
    fit_cascade(judged(), confidence = 90),
    class = "voteworth_error_argument"
  )
  expect_error(fit_cascade(judged(), c(a = 1)), class = "voteworth_error_cost")
  for (field in c("voters", "rules", "calibrations", "stop_at", "cost")) {
    damaged <- cascade
    damaged[[field]] <- damaged[[field]][-1]
    expect_error(predict(damaged, judged()), class = "voteworth_error_damaged")
  }
})

test_that("a live run equals the replay, and asks only what it pays for", {
  panel <- judged(60, seed = 3)
  ask <- asker(panel)
  live <- run_cascade(cascade, panel$items, ask, threshold = 0.9)
  replayed <- predict(cascade, panel, threshold = 0.9)
  expect_equal(live, replayed, ignore_attr = "votes")
  for (step in seq_along(calls_of(ask))) {
    expect_equal(calls_of(ask)[[step]], panel$items[replayed$n_asked >= step])
  }
  expect_equal(nrow(attr(live, "votes")), sum(live$n_asked))
  for (form in list(rev, as.list, function(x) factor(unname(x)))) {
    other <- run_cascade(cascade, panel$items, \(...) form(ask(...)))
    expect_equal(other$confidence, live$confidence)
  }
  expect_equal(nrow(run_cascade(cascade, integer(), stop)), 0)
  expect_error(
    run_cascade(cascade, c(1, 1), ask),
    class = "voteworth_error_duplicate_names"
  )
})

test_that("a voter that fails abstains, and the cascade goes on", {
  panel <- judged(30, seed = 3)
  ask <- asker(panel)
  first <- cascade$voters[1]
  votes <- text_votes(panel)
  votes[, first] <- NA
  for (fail in list(\(items) stop("{down}"), \(items) items * NA)) {
    failing <- function(voter, items) {
      if (voter == first) fail(items) else ask(voter, items)
    }
    expect_warning(
      live <- run_cascade(cascade, panel$items, failing),
      class = "voteworth_warning_ask"
    )
    expect_equal(live[-1], predict(cascade, votes)[-1], ignore_attr = "votes")
  }
})

test_that("a refusal doesn't stop the cascade", {
  eager <- fit_cascade(judged(), confidence = 0, max_size = 2)
  votes <- set_names(c("I can't say", "1"), eager$voters)
  expect_warning(
    result <- predict(eager, votes),
    class = "voteworth_warning_unseen_answer"
  )
  expect_equal(result$n_asked, 2)
})

test_that("an error's text never passes a threshold", {
  for (fit in list(cascade, fit_vote(judged()))) {
    votes <- set_names(rep("rate limit", length(fit$voters)), fit$voters)
    decide <- function(...) suppressWarnings(predict(fit, votes, ...))$answer
    expect_identical(decide(), "rate limit")
    expect_identical(decide(threshold = 0.1), NA_character_)
  }
})

test_that("a bad reply or an interrupt loses no answer", {
  panel <- judged(60, seed = 3)
  whole <- run_cascade(cascade, panel$items, asker(panel))
  halts <- list(
    voteworth_error_reply = function() "1",
    voteworth_error_interrupt = function() signal("", "interrupt")
  )
  for (class in names(halts)) {
    ask <- asker(panel)
    halting <- function(voter, items) {
      if (voter == cascade$voters[2]) halts[[class]]() else ask(voter, items)
    }
    error <- expect_error(
      run_cascade(cascade, panel$items, halting),
      class = class
    )
    expect_equal(nrow(error$votes), 60)
    expect_equal(run_cascade(cascade, panel$items, ask, error$votes), whole)
    expect_equal(sum(lengths(calls_of(ask))), sum(whole$n_asked))
  }
})

test_that("print and plots show the order and the costs", {
  own <- cascade$settings[cascade$settings$confidence == 0.9, ]
  expect_output(print(cascade), sprintf("%.2f calls", own$n_asked))
  expect_output(print(cascade), paste(cascade$voters, collapse = " .*\n  "))
  points <- drawn(autoplot(cascade), "point")
  expect_equal(points$x, c(cascade$settings$cost, own$cost))
  expect_equal(points$y, c(cascade$settings$accuracy, own$accuracy))
  order <- autoplot(cascade, type = "order")
  expect_equal(row_names(order, drawn(order, "col")), cascade$voters)
  expect_equal(drawn(order, "col")$x, tidy(cascade)$asked)
  expect_draws(autoplot(cascade))
})
