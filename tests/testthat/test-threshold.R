judges <- c(a = 0.8, b = 0.75, c = 0.7, d = 0.7, e = 0.6)

# The error and the share of the verdicts that a promise lets out on new items.
outcome <- function(fit, promise, new, class = NULL) {
  if (is.infinite(promise$threshold)) {
    return(c(error = NA, kept = 0))
  }
  answer <- quiet(predict(fit, new, threshold = promise))$answer
  kept <- !is.na(answer) & answer %in% (class %||% answer)
  c(error = mean(answer[kept] != text_gold(new)[kept]), kept = mean(kept))
}

test_that("the test and the limit are the exact binomial ones", {
  exact <- binom.test(7, 120, 0.1, alternative = "less", conf.level = 0.9)
  expect_equal(exact_p_value(7 / 120, 120, 0.1), exact$p.value)
  expect_equal(exact_upper(7 / 120, 120, 0.9), exact$conf.int[2])
})

test_that("the row describes the held-out verdicts above the threshold", {
  withr::local_seed(1)
  fit <- fit_vote(simulate_panel(800, judges))
  promise <- choose_threshold(fit, 0.1)
  kept <- fit$held_out$confidence >= promise$threshold - 1e-12
  wrong <- sum(fit$held_out$credit[kept] < 1)
  exact <- binom.test(wrong, sum(kept), alternative = "less", conf.level = 0.9)
  expect_equal(
    as.list(promise[c("coverage", "error", "upper", "n_items")]),
    list(
      coverage = mean(kept), error = wrong / sum(kept),
      upper = exact$conf.int[2], n_items = 800
    )
  )
  expect_lte(promise$upper, 0.1)
  expect_equal(choose_threshold(fit, 0.4)$coverage, 1)
})

test_that("the promise holds on new items, and lets many out", {
  withr::local_seed(1)
  new <- simulate_panel(10000, judges)
  draws <- replicate(40, {
    fit <- fit_vote(simulate_panel(400, judges))
    outcome(fit, choose_threshold(fit, 0.1), new)
  })
  expect_lte(sum(draws["error", ] > 0.1, na.rm = TRUE), 4)
  expect_gt(mean(draws["kept", ]), 0.4)
})

test_that("it holds for a cascade, and for a confidence that is a share", {
  withr::local_seed(1)
  panel <- simulate_panel(1000, judges)
  new <- simulate_panel(10000, judges)
  for (fit in list(fit_cascade(panel), fit_vote(panel, "majority"))) {
    result <- outcome(fit, choose_threshold(fit, 0.14), new)
    expect_lt(result[["error"]], 0.14)
    expect_gt(result[["kept"]], 0.2)
  }
})

test_that("for one class it promises precision", {
  withr::local_seed(1)
  draw <- function(n) simulate_panel(n, judges + 0.05, prevalence = c(8, 2))
  fit <- fit_vote(draw(3000))
  new <- draw(20000)
  overall <- outcome(fit, choose_threshold(fit, 0.12), new, class = 2)
  promise <- choose_threshold(fit, 0.12, class = "2")
  expect_gt(overall[["error"]], 0.12)
  expect_lt(outcome(fit, promise, new)[["error"]], 0.12)
  expect_setequal(predict(fit, new, threshold = promise)$answer, c(2, NA))
  expect_true(is.finite(promise$threshold))
  expect_lt(promise$n_items, 1000)
})

test_that("copies of an item count once where they are a group", {
  withr::local_seed(1)
  votes <- matrix(sample(2, 15, replace = TRUE), 15, 3)[rep(1:15, 20), ]
  promise <- function(...) {
    choose_threshold(fit_vote(vote_panel(votes, gold = votes[, 1], ...)), 0.05)
  }
  expect_equal(promise()$coverage, 1)
  grouped <- promise(group = rep(1:15, 20))
  expect_equal(grouped$threshold, Inf)
  expect_match(grouped$note, "more labels in new groups")
})

test_that("where nothing can be promised, it says what would help", {
  withr::local_seed(1)
  note <- function(panel, error) {
    promise <- choose_threshold(fit_vote(panel), error)
    expect_equal(unlist(promise[1:2]), c(threshold = Inf, coverage = 0))
    promise$note
  }
  expect_match(note(simulate_panel(30, rep(0.97, 5)), 0.05), "[0-9] more label")
  expect_match(note(simulate_panel(1, judges), 0.1), "[0-9] more labels")
  expect_match(note(simulate_panel(500, rep(0.5, 5)), 0.1), "unlikely to help")

  fit <- fit_vote(simulate_panel(300, judges))
  row <- choose_threshold(fit, 0.005)
  laxer <- as.double(sub(".*`error = ([0-9.]+)`.*", "\\1", row$note))
  expect_gte(choose_threshold(fit, laxer)$coverage, 0.1)
  expect_error(
    predict(fit, c(a = 1), threshold = row), "would keep",
    class = "voteworth_error_no_promise"
  )
})

test_that("the further labels that it asks for do help", {
  withr::local_seed(1)
  helped <- replicate(40, {
    world <- simulate_panel(800, judges + 0.05)
    promise <- \(n) choose_threshold(fit_vote(take_items(world, 1:n)), 0.06)
    n_more <- promise(60)$n_more
    if (is.na(n_more)) NA else is.finite(promise(60 + n_more)$threshold)
  })
  expect_gte(sum(!is.na(helped)), 10)
  expect_gte(mean(helped, na.rm = TRUE), 0.7)
})

test_that("a laxer error never keeps fewer items", {
  withr::local_seed(1)
  for (draw in 1:5) {
    fit <- fit_vote(simulate_panel(120, judges, rep(1:2, 3:2), copy = 0.5))
    kept <- sapply(seq(0.1, 0.3, 0.013), \(x) choose_threshold(fit, x)$coverage)
    expect_false(is.unsorted(kept))
  }
})

test_that("a row belongs to its fit, also when both were stored", {
  withr::local_seed(1)
  panels <- replicate(2, simulate_panel(400, judges), FALSE)
  for (method in c("auto", "majority")) {
    fits <- lapply(panels, fit_vote, method)
    row <- choose_threshold(fits[[1]], 0.2, class = 2)
    expect_error(
      predict(fits[[2]], panels[[1]], threshold = row),
      class = "voteworth_error_other_fit"
    )
    file <- withr::local_tempfile()
    utils::write.csv(row, file)
    stored <- unserialize(serialize(fits[[1]], NULL))
    expect_equal(
      predict(stored, panels[[2]], threshold = utils::read.csv(file)),
      predict(fits[[1]], panels[[2]], threshold = row)
    )
  }
})

test_that("the promise holds with the best voter down, and spares a poor one", {
  withr::local_seed(1)
  accuracy <- c(a = 0.92, b = 0.72, c = 0.7, d = 0.7, e = 0.5)
  panel <- simulate_panel(1000, accuracy)
  new <- simulate_panel(4000, accuracy)
  without <- function(voter) keep_voters(new, setdiff(new$voters, voter))
  for (fit in list(fit_vote(panel), fit_cascade(panel, max_size = 4))) {
    promise <- choose_threshold(fit, 0.12)
    down <- outcome(fit, promise, without("a"))
    expect_true(down[["kept"]] == 0 || down[["error"]] < 0.12)
    expect_gt(outcome(fit, promise, without("e"))[["kept"]], 0.9)
  }
  fit <- fit_vote(panel)
  promise <- choose_threshold(fit, 0.12)
  unguarded <- quiet(predict(fit, without("a")))
  sure <- unguarded$confidence >= promise$threshold
  expect_gt(mean((unguarded$answer != text_gold(new))[sure]), 0.15)
  said <- capture_messages(predict(fit, without("a"), threshold = promise))
  expect_match(said, "Withheld [0-9,]+ verdicts", all = FALSE)
})

test_that("a panel that always had gaps keeps its share of verdicts", {
  withr::local_seed(1)
  for (abstention in c(0.2, 0.6)) {
    draw <- function(n) simulate_panel(n, judges + 0.1, abstention = abstention)
    fit <- fit_vote(draw(1000))
    promise <- choose_threshold(fit, 0.1)
    result <- outcome(fit, promise, draw(4000))
    expect_equal(result[["kept"]], promise$coverage, tolerance = 0.1)
    expect_gt(result[["kept"]], 0.4)
    expect_lt(result[["error"]], 0.1)
  }
})

test_that("labels drawn by stratum promise what holds on all items", {
  withr::local_seed(1)
  world <- function(n) {
    easy <- simulate_panel(0.2 * n, judges + 0.18)
    hard <- simulate_panel(0.8 * n, judges)
    list(
      votes = unname(rbind(text_votes(easy), text_votes(hard))),
      gold = c(text_gold(easy), text_gold(hard)),
      kind = rep(c("easy", "hard"), c(0.2, 0.8) * n)
    )
  }
  new <- with(world(10000), vote_panel(votes, gold = gold))
  draws <- replicate(15, with(world(3000), {
    gold[-c(1:400, 601:1000)] <- NA
    panel <- quiet(vote_panel(votes, gold = gold, item_data = data.frame(kind)))
    fit <- fit_vote(panel)
    promise <- choose_threshold(fit, 0.1)
    c(outcome(fit, promise, new), said = promise$coverage)
  }))
  expect_lte(sum(draws["error", ] > 0.1, na.rm = TRUE), 2)
  expect_gt(mean(draws["kept", ]), 0.45)
  expect_lt(abs(mean(draws["kept", ] - draws["said", ])), 0.04)
})

test_that("labels that miss items give verdicts, and no figure or promise", {
  world <- seeded(simulate_panel(1000, judges))
  panel <- quiet(vote_panel(
    text_votes(world),
    gold = replace(text_gold(world), 501:1000, NA),
    item_data = data.frame(half = rep(1:2, each = 500)), strata = "half"
  ))
  fit <- fit_vote(panel)
  expect_false(anyNA(predict(fit, panel)$answer))
  expect_false(fit$calibrated)
  expect_null(fit$held_out)
  expect_match(choose_threshold(fit, 0.2)$note, "strata without labels")
  expect_true(all(is.na(fit_cascade(panel)$settings$accuracy)))
  gap <- "voteworth_error_label_gap"
  expect_error(autoplot(fit, "reliability"), class = gap)
  expect_error(fit_cascade(panel, error = 0.2), class = gap)
  expect_equal(choose_threshold(fit_vote(ten_voters), 0.6)$threshold, Inf)
})

test_that("nothing is learned from labels that were plainly chosen", {
  world <- seeded(simulate_panel(1000, judges))
  easy <- corrected_vote(world)$confidence == 1
  panel <- quiet(
    vote_panel(text_votes(world), gold = ifelse(easy, text_gold(world), NA))
  )
  gap <- "voteworth_error_label_gap"
  for (method in c("auto", "best_voter", "dawid_skene")) {
    expect_error(fit_vote(panel, method), "`labelled`", class = gap)
  }
  expect_error(fit_cascade(panel), class = gap)
  expect_equal(choose_threshold(fit_vote(panel, "majority"), 0.2)$coverage, 0)
})

test_that("scores with gold of 0 and 1 have a promise", {
  withr::local_seed(1)
  gold <- rbinom(20000, 1, 0.4)
  votes <- sapply(c(a = 1.5, b = 1, c = -1), \(gap) rnorm(20000, gap * gold))
  panel <- vote_panel(votes[1:800, ], gold = gold[1:800], scale = "score")
  fit <- fit_vote(panel)
  for (class in list(NULL, 1)) {
    promise <- choose_threshold(fit, 0.15, 0.99, class)
    decided <- predict(fit, votes[-(1:800), ], threshold = promise)
    verdict <- round(decided$answer)
    expect_lt(mean(verdict != gold[-(1:800)], na.rm = TRUE), 0.15)
    expect_setequal(verdict, c(class %||% 0:1, NA))
  }
})

test_that("a fit of format version 1 gets a threshold with a caveat", {
  withr::local_seed(1)
  fit <- fit_vote(simulate_panel(500, judges))
  fit$held_out <- fit$held_out[c("confidence", "credit")]
  fit$baseline <- NULL
  fit$format_version <- 1L
  expect_match(choose_threshold(fit, 0.3)$note, "refit")
  expect_error(
    choose_threshold(fit, 0.3, class = 1),
    class = "voteworth_error_refit"
  )
})

test_that("what has no threshold is refused", {
  withr::local_seed(1)
  refused <- function(cause, panel, ...) {
    expect_error(
      choose_threshold(fit_vote(panel), ...),
      class = paste0("voteworth_error_", cause)
    )
  }
  panel <- simulate_panel(50, judges)
  scores <- simulate_panel(50, judges, scale = "score")
  refused("no_gold", with_gold_on(panel, NULL), 0.1)
  refused("score_panel", scores, 0.1)
  refused("open_panel", ten_voters, 0.1, class = "x")
  refused("argument", panel, 0.1, class = "x")
  refused("argument", panel, 10)
  refused("argument", panel, 0)
  refused("argument", panel)
  expect_error(choose_threshold(panel, 0.1), class = "voteworth_error_argument")
  expect_error(
    predict(fit_vote(scores), scores, threshold = 0.5),
    class = "voteworth_error_score_panel"
  )
})
