graded <- function(n_items = 600, ...) {
  set.seed(1)
  simulate_panel(
    n_items, c(weak = 0.35, best = 0.85, fair = 0.65, good = 0.75),
    n_classes = 4, ...
  )
}

test_that("voters are taken in order of merit, with their true accuracy", {
  panel <- graded()
  steps <- select_voters(panel)
  expect_equal(steps$voters[[4]], c("best", "good", "fair", "weak"))
  expect_equal(steps$voters[[2]], c("best", "good"))
  expect_equal(steps$size, 1:4)
  expect_equal(steps$cost, 1:4)
  fresh <- simulate_panel(
    20000, c(weak = 0.35, best = 0.85, fair = 0.65, good = 0.75),
    n_classes = 4
  )
  truth <- vapply(steps$voters, function(voters) {
    decided <- predict(fit_vote(panel, voters = voters), fresh)
    mean(as.character(decided$answer) == text_gold(fresh))
  }, numeric(1))
  expect_lt(max(abs(steps$accuracy - truth)), 0.05)
  expect_true(all(steps$lower < steps$accuracy & steps$accuracy < steps$upper))
  expect_equal(
    steps$accuracy - steps$gain, rep(mean(majority_credit(panel)), 4)
  )
  three <- vote_panel(text_votes(panel)[, -1], gold = text_gold(panel))
  expect_equal(
    steps$effective_votes[c(1, 3)],
    c(1, effective_votes(three, "error", resamples = 0)$estimate)
  )
})

test_that("independent voters are taken before copies of the best", {
  set.seed(2)
  for (n_classes in c(2, 60)) {
    panel <- simulate_panel(
      1000, c(rep(0.82, 8), 0.75, 0.75),
      source = c(rep("big", 8), "y", "z"), copy = 1, n_classes = n_classes
    )
    chosen <- select_voters(panel, 3, resamples = 0)$voters[[3]]
    expect_equal(match(chosen[1], panel$voters), 1)
    expect_setequal(match(chosen[-1], panel$voters), 9:10)
  }
})

test_that("the accuracy is not flattered by the selection", {
  set.seed(3)
  runs <- replicate(8, {
    noise <- simulate_panel(60, rep(0.5, 80))
    step <- select_voters(noise, 1, resamples = 0)
    own <- text_votes(noise)[, step$voters[[1]]] == text_gold(noise)
    c(reported = step$accuracy, seen = mean(own))
  })
  expect_gt(mean(runs["seen", ]), 0.6)
  expect_lt(mean(runs["reported", ]), 0.56)
})

test_that("held-out gold reaches neither the selection nor its fit", {
  set.seed(4)
  panel <- simulate_panel(90, rep(0.6, 12))
  search <- plan_search(panel, rep(1, 12), "voter", "auto", NULL)
  folds <- random_folds(panel, 3, 1)
  hidden <- folds[[1]] == 1
  credit <- function(panel) {
    all <- run_core(
      core_validate_selection, as_evidence(panel), search, 1:3, folds
    )
    matrix(all$credit, 90)[hidden, ]
  }
  flipped <- panel
  flipped$gold[hidden] <- 3L - panel$gold[hidden]
  expect_equal(credit(flipped), 1 - credit(panel))
})

test_that("cost favours the cheap, and a budget is kept", {
  cost <- c(best = 20, good = 1, fair = 1, weak = 1)
  steps <- select_voters(graded(), cost = cost)
  expect_equal(steps$voters[[2]], c("good", "fair"))
  expect_equal(steps$cost, vapply(steps$voters, \(own) sum(cost[own]), 1))
  expect_lt(steps$accuracy[1], 0.8)
  within <- select_voters(graded(), cost = cost, budget = 2.5)
  expect_equal(within$voters, steps$voters[1:2])
})

test_that("a budget isn't spent on trifles that shut out the one good voter", {
  cost <- c(best = 10, good = 11, fair = 11, weak = 0.01)
  steps <- select_voters(graded(), cost = cost, budget = 10)
  expect_equal(steps$voters, list("best"))
})

test_that("free voters and sums that round are within a budget", {
  cost <- c(best = 0.1, good = 0.2, fair = 0, weak = 5)
  steps <- select_voters(graded(), cost = cost, budget = 0.3)
  expect_setequal(steps$voters[[3]], c("best", "good", "fair"))
})

test_that("sources are taken whole", {
  panel <- graded(source = c("x", "y", "x", "y"))
  steps <- select_voters(panel, by = "source")
  expect_equal(steps$voters[[1]], c("best", "good"))
  expect_equal(steps$size, c(2, 4))
  expect_equal(select_voters(panel, 3, by = "source")$size, 2)
  expect_error(
    select_voters(panel, 1, by = "source"),
    class = "voteworth_error_nothing_fits"
  )
})

test_that("every method can be selected for", {
  panel <- graded(900, source = letters[1:4], abstention = 0.05, n_gold = 800)
  for (method in class_methods) {
    steps <- select_voters(panel, 2, method = method, resamples = 0)
    expect_equal(steps$voters[[1]], "best")
    expect_equal(steps$accuracy[1], 0.85 * 0.95, tolerance = 0.07)
  }
})

test_that("threads and the order of items and voters change nothing", {
  panel <- graded(120, n_gold = 80)
  items <- sample(120)
  select <- function(items, voters, threads) {
    withr::local_options(voteworth.threads = threads)
    set.seed(5)
    select_voters(vote_panel(
      text_votes(panel)[items, voters],
      gold = text_gold(panel)[items]
    ))
  }
  expect_identical(select(1:120, 1:4, 2), select(1:120, 1:4, 1))
  expect_equal(select(items, 4:1, 2), select(1:120, 1:4, 1))
})

test_that("one label gives a selection, and a note in place of its accuracy", {
  steps <- select_voters(graded(20, n_gold = 1))
  expect_equal(steps$accuracy, rep(NA_real_, 4))
  expect_match(steps$note, "No accuracy")
})

test_that("wrong arguments are named", {
  panel <- graded(20)
  cost <- c(best = 2, good = 2, fair = 2, weak = 2)
  fails <- function(class, ...) {
    expect_error(select_voters(...), class = paste0("voteworth_error_", class))
  }
  fails("no_gold", with_gold_on(panel, NULL))
  fails("no_sources", vote_panel(text_votes(panel), gold = text_gold(panel)),
    by = "source"
  )
  fails("argument", panel, max_size = 0)
  fails("argument", panel, budget = -1)
  fails("argument", panel, cost = 1:4)
  fails("cost", panel, cost = cost[-1])
  fails("cost", panel, cost = -cost)
  fails("unknown_name", panel, cost = c(cost, other = 1))
  fails("nothing_fits", panel, cost = cost, budget = 1)
})

test_that("a dear voter's row has that voter's accuracy", {
  withr::local_seed(2)
  panel <- simulate_panel(200, c(big = 0.95, a = 0.62, b = 0.62, c = 0.62))
  cost <- c(big = 10, a = 1, b = 1, c = 1)
  best <- select_voters(panel, cost = cost, resamples = 0)
  expect_identical(best$voters[[1]], "big")
  expect_equal(best$accuracy[1], voter_influence(panel)$accuracy[1])
})
