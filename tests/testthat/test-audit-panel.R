codes <- function(panel) quick_audit(panel)$findings$code

ten <- quick_audit(ten_voters)

test_that("the audit holds each function's table", {
  expect_equal(ten$shared_errors, shared_errors(ten_voters, "gold"))
  expect_equal(ten$voter_weights, voter_weights(ten_voters))
  expect_equal(ten$corrected_vote, corrected_vote(ten_voters))
  expect_equal(ten$effective_votes$method[1], "error")
  expect_equal(ten$panel$source_share, 0.3)
  expect_null(ten$estimate_rate)
  expect_true(all(ten$findings$severity %in% c("note", "warning")))
})

test_that("the source contrast is the difference of the published rates", {
  contrast <- seeded(source_contrast(vote_panel(ten_with_gold()), 500, 0.95))
  expect_equal(contrast$difference[1], 0.4282738095 - 0.1854169104)
  expect_gt(contrast$lower[1], 0)
})

test_that("the print fits a screen and leads with what to do", {
  lines <- format(ten, width = 80)
  expect_lte(length(lines), 30)
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines[3], "^Recommendation")
  expect_lt(grep("are worth 1.64 independent", lines), grep("^!", lines)[1])
  expect_output(print(ten), "notes and details")
  expect_output(print(ten, full = TRUE), "tied on")
})

test_that("a voter picked in hindsight is only a note", {
  hindsight <- finding_of(ten, "single_voter_better")
  expect_equal(hindsight$severity, "note")
  expect_match(hindsight$message, "hindsight")
  audit <- quick_audit(seeded(simulate_panel(400, c(0.95, rep(0.55, 6)))))
  advance <- finding_of(audit, "single_voter_better")
  expect_equal(advance$severity, "warning")
  expect_match(advance$message, "in advance")
  expect_equal(audit$recommendation$voters[[1]][1], "V1")
  expect_gt(audit$recommendation$gain_lower, 0.05)
})

test_that("INERT says which of its causes holds", {
  one_model <- quick_audit(ten_voters[ten_voters$source == "gpt-4o-mini", ])
  expect_match(finding_of(one_model, "inert")$message, "INERT.*one source")
  three <- quick_audit(seeded(simulate_panel(100, c(0.6, 0.7, 0.8))))
  expect_match(finding_of(three, "inert")$message, "INERT.*equal")
  expect_true("binary_weights" %in% three$findings$code)
  expect_false(any(c("inert", "binary_weights") %in% ten$findings$code))
})

test_that("a majority bloc is found without sources or gold", {
  votes <- as.data.frame(seeded(simulate_panel(
    400, rep(c(0.55, 0.7), c(6, 4)), c(rep(1, 6), 2:5),
    n_classes = 4, copy = rep(c(0.97, 0), c(6, 4))
  )))
  audit <- quick_audit(votes[c("item", "voter", "answer")])
  expect_match(finding_of(audit, "majority_bloc")$message, "6 of the 10")
  expect_true(all(c("no_gold", "no_sources") %in% audit$findings$code))
  expect_match(finding_of(audit, "no_gold")$message, "everyone shares.*100")
})

test_that("independent, equally good voters raise no alarm", {
  withr::local_seed(4)
  for (accuracy in c(0.7, 0.85, 0.95)) {
    panel <- simulate_panel(300, rep(accuracy, 7), source = 1:7, n_classes = 4)
    expect_equal(setdiff(codes(panel), "many_ties"), character())
  }
})

test_that("shared leniency is told from shared mistakes", {
  withr::local_seed(5)
  gold <- rep(0:1, 400)
  votes <- replicate(5, stats::rbinom(800, 1, ifelse(gold == 1, 0.95, 0.5)))
  shared <- c("shared_leniency", "shared_mistakes")
  lenient <- vote_panel(votes, gold = gold)
  expect_equal(intersect(codes(lenient), shared), shared[1])
  copying <- simulate_panel(800, 0.7, rep(1, 5), copy = 0.7)
  expect_equal(intersect(codes(copying), shared), shared[2])
})

test_that("without gold, only a large panel gets a range of votes", {
  withr::local_seed(6)
  panel <- simulate_panel(
    300, 0.6, rep(1:4, 4),
    n_classes = 4, copy = 0.9, n_gold = 0
  )
  expect_match(quick_audit(panel, 20)$verdict$message[1], "rough range")
})

test_that("three judges, 40 items and no gold get what can be known", {
  votes <- cbind(a = rep(c("pass", "fail"), c(30, 10)), b = NA, c = NA)
  votes[, "b"] <- replace(votes[, "a"], 31:32, "pass")
  votes[, "c"] <- replace(votes[, "a"], 1:10, "fail")
  audit <- quick_audit(votes, 20)
  said <- set_names(audit$verdict$message, audit$verdict$topic)
  expect_named(said, c("Agreement", "Outlier"))
  expect_match(said[[1]], "unanimous on 28 of 40 items, and split on 12.*80%")
  expect_match(said[[2]], '^"c" is outvoted most, on 25% of .*odd one out')
  expect_match(format(audit), "^c +50% +50% +72% +25%$", all = FALSE)
  expect_setequal(as.integer(audit$review_items$item), c(1:10, 31:32))
  expect_match(audit$recommendation$message, "^Label all 40 items")
  expect_identical(audit$recommendation$n_more, 40L)
  expect_identical(audit$effective_votes$method, "agreement")
  expect_no_match(format(audit, full = TRUE), "100|independent vote|NA")
  expect_equal(drawn(autoplot(audit), "col")$xmax[1], 0.25)
})

test_that("the advice on ten_voters is true of all 80 items", {
  advice <- ten$recommendation
  expect_identical(advice$accuracy, NA_real_)
  expect_match(advice$message, "right on 4[2-7]% of all items.*labelled = ")
  expect_no_match(format(ten), "Expect|[56][0-9](\\.[0-9])?%")
})

test_that("faults in the votes are found", {
  withr::local_seed(7)
  gold <- rep(0:1, c(20, 180))
  noisy <- function(right) ifelse(stats::runif(200) < right, gold, 1 - gold)
  votes <- cbind(
    a = noisy(0.7), b = noisy(0.7), flipped = noisy(0.2), stuck = 1,
    absent = replace(noisy(0.7), 1:150, NA)
  )
  votes[1, ] <- NA
  votes[2, -1] <- NA
  audit <- quick_audit(vote_panel(votes, gold = gold, group = rep(1:10, 20)))
  expect_match(finding_of(audit, "at_chance")$message, "\"flipped\"")
  expect_match(finding_of(audit, "constant_voter")$message, "\"stuck\"")
  expect_match(finding_of(audit, "heavy_abstention")$message, "\"absent\"")
  expect_match(finding_of(audit, "minority_vote")$message, "1 item")
  others <- c("no_vote", "many_ties", "constant_better", "few_groups")
  expect_equal(setdiff(others, audit$findings$code), character())
  expect_lte(length(format(audit, width = 80)), 30)
})

test_that("small samples and overconfidence are found", {
  expect_true(all(c("few_items", "overconfident") %in% ten$findings$code))
  expect_match(finding_of(ten, "selected_gold")$message, "too high")
  expect_true(
    "few_labels" %in% codes(seeded(simulate_panel(200, 1:3 / 4, n_gold = 30)))
  )
})

test_that("numbers are taken for scores only if misses are near", {
  withr::local_seed(8)
  quality <- stats::runif(300, 1, 5)
  scores <- replicate(5, pmin(pmax(round(stats::rnorm(300, quality)), 1), 5))
  expect_true("ordered_scores" %in% codes(scores))
  names <- simulate_panel(300, rep(0.5, 5), n_classes = 5, n_gold = 0)
  expect_false("ordered_scores" %in% codes(names))
})

test_that("degenerate panels get an audit with no NA in its words", {
  x <- c(0, 1, 1, 0, 1, 0)
  panels <- list(
    cbind(x), vote_panel(cbind(x), gold = rev(x)),
    rbind(c(1, 1, 2)), vote_panel(rbind(c(1, 1, 2)), gold = 1),
    vote_panel(matrix(1, 4, 3), gold = rep(1, 4), source = c(1, 1, 2)),
    vote_panel(cbind(c(1, NA), c(NA, 2)), gold = 1:2),
    vote_panel(cbind(c(1, NA), c(2, NA)), gold = c(NA, 1)),
    vote_panel(matrix(c(x, 1 - x, x), 6), gold = sort(x), group = rep(1, 6))
  )
  for (panel in panels) {
    audit <- quick_audit(panel)
    for (table in Filter(is.data.frame, unclass(audit))) expect_no_nan(table)
    expect_false(any(grepl("\\b(NA|NaN|Inf)\\b", format(audit))))
  }
})

test_that("a voter's name stays text in the audit", {
  name <- "<b>{x}</b> 100%"
  accuracy <- setNames(c(0.95, 0.1, 0.6), c(name, "%s", "c"))
  audit <- quick_audit(seeded(simulate_panel(200, accuracy)))
  expect_match(audit$recommendation$message, name, fixed = TRUE)
  expect_match(finding_of(audit, "at_chance")$message, "\"%s\"", fixed = TRUE)
})

test_that("one stray answer is named, and leaves a binary panel binary", {
  withr::local_seed(4)
  votes <- as.data.frame(simulate_panel(
    400, c(0.8, 0.8, 0.8, 0.8, 0.5), c(1, 1, 2, 2, 3),
    copy = 0.7, n_gold = 300
  ))
  votes$answer[1] <- 9
  audit <- audit_panel(votes, resamples = 20)
  codes <- c("stray_class", "binary_weights", "at_chance")
  expect_true(all(codes %in% audit$findings$code))
  expect_match(audit$verdict$message, "errors correlate", all = FALSE)
  expect_match(audit$verdict$message, 'the items are "2"', all = FALSE)
})

test_that("a rare class that wins its items is not stray", {
  votes <- matrix(rep(1:3, c(600, 395, 5)), 1000, 3)
  expect_length(stray_classes(vote_panel(votes)), 0)
  votes[996:1000, 1:2] <- 1
  expect_equal(stray_classes(vote_panel(votes)), 3)
})

test_that("a difference of two shares has an interval within 100 points", {
  withr::local_seed(1)
  panel <- simulate_panel(
    200, 0.7, rep(1:2, 3),
    n_classes = 4, copy = 0.6, n_gold = 20
  )
  contrast <- source_contrast(panel, 1000, 0.95)
  expect_equal(max(contrast$upper[contrast$measure == "rate"]), 1)
})

test_that("a voter who is surely below chance is called so", {
  panel <- seeded(simulate_panel(300, c(flipped = 0.1, a = 0.7, b = 0.7)))
  audit <- seeded(audit_panel(panel, resamples = 20))
  expect_match(
    finding_of(audit, "at_chance")$message,
    'did worse than guessing (50%): "flipped"',
    fixed = TRUE
  )
})

test_that("a sample of a large panel gives the rates of the whole", {
  panel <- seeded(simulate_panel(70000, c(0.8, 0.7, 0.7), n_gold = 100))
  part <- around_labels(panel)
  expect_length(part$items, 30100)
  expect_length(labelled_items(part), 100)
  figures <- c("estimate", "lower", "upper")
  expect_equal(
    audit_rates(part, panel, 0.95)[figures], estimate_rate(panel)[figures],
    tolerance = 0.01
  )
})
