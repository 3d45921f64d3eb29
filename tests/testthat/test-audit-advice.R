skewed_gold <- rep(0:1, c(360, 40))

all_text <- function(audit) {
  c(audit$verdict$message, audit$findings$message, audit$recommendation$message)
}

test_that("coin flips get no voters, and no credit for the base rate", {
  votes <- seeded(binary_votes(skewed_gold, 5, 0.5))
  audit <- quick_audit(vote_panel(votes, gold = skewed_gold))
  expect_true("no_signal" %in% warnings_of(audit))
  expect_false("single_voter_better" %in% audit$findings$code)
  advice <- audit$recommendation
  expect_length(advice$voters[[1]], 0)
  expect_equal(advice$answer, "0")
  expect_equal(advice$accuracy, 0.9)
  expect_true(is.na(advice$gain))
})

test_that("guessing is told from weak signal and from too few labels", {
  withr::local_seed(1)
  guesses <- function(gold, votes) {
    attr(voter_signal(vote_panel(votes, gold = gold), 0.95), "signal") == "none"
  }
  how_often <- function(gold, on_one) {
    mean(replicate(20, guesses(gold, binary_votes(gold, 5, on_one))))
  }
  expect_gte(how_often(skewed_gold, 0.5), 0.95)
  expect_equal(how_often(skewed_gold, 0.62), 0)
  expect_equal(how_often(skewed_gold, 0.3), 0)
  few <- rep(0:1, c(27, 3))
  expect_identical(guesses(few, binary_votes(few, 5, 0.5)), NA)
  one_good <- cbind(
    binary_votes(skewed_gold, 20, 0.5), binary_votes(skewed_gold, 1, 0.8)
  )
  expect_false(guesses(skewed_gold, one_good))
})

test_that("lenient voters are biased, and not at chance", {
  votes <- seeded(binary_votes(skewed_gold, 5, 0.99, 0.65))
  audit <- quick_audit(vote_panel(votes, gold = skewed_gold))
  expect_match(finding_of(audit, "biased_voter")$message, '^5 voters.*"1"')
  expect_false(any(c("at_chance", "no_signal") %in% audit$findings$code))
})

test_that("a voter who nearly always gives the common class is at chance", {
  withr::local_seed(2)
  votes <- cbind(
    binary_votes(skewed_gold, 4, 0.85),
    binary_votes(skewed_gold, 1, 0.03, 0.03)
  )
  audit <- quick_audit(vote_panel(votes, gold = skewed_gold))
  expect_gt(audit$voter_influence$accuracy[5], 0.85)
  expect_match(finding_of(audit, "at_chance")$message, '^1 voter.*"V5"')
  expect_false("biased_voter" %in% audit$findings$code)
})

test_that("a recommendation says what the constant alone would bring", {
  gold <- rep(0:1, c(300, 100))
  votes <- seeded(binary_votes(gold, 5, 0.99, 0.5))
  audit <- quick_audit(vote_panel(votes, gold = gold))
  advice <- audit$recommendation
  expect_equal(advice$gain_over_constant, advice$accuracy - 0.75)
  share <- as_margin(advice$gain - advice$gain_over_constant)
  expect_match(advice$message, paste("75%, which is", share, "points of that"))
})

test_that("healthy binary panels get no warning, balanced or skewed", {
  withr::local_seed(3)
  for (prevalence in list(c(1, 1), c(4, 1))) {
    panel <- simulate_panel(400, rep(0.8, 5), 1:5, prevalence = prevalence)
    audit <- quick_audit(panel)
    expect_equal(warnings_of(audit), character())
    expect_length(audit$recommendation$voters[[1]], 5)
  }
})

test_that("under 20 labels promise nothing, and 100% has an interval", {
  panel <- seeded(simulate_panel(200, 0.97, c(1, 1, 2, 2, 3), n_gold = 12))
  audit <- quick_audit(panel)
  expect_true(is.na(audit$recommendation$accuracy))
  expect_match(audit$recommendation$message, "^Label about 88 more")
  text <- c(all_text(audit), format(audit, full = TRUE))
  expect_no_match(text, "100(\\.0)?%(?! \\(|\\))", perl = TRUE)
})

test_that("chosen labels promise nothing, and the advice names `labelled`", {
  gold <- rep(0:1, 300)
  votes <- seeded(binary_votes(gold, 12, 0.7))
  closest <- order(abs(rowMeans(votes) - 0.5))[1:100]
  for (labelled in list(closest, which(gold == 1)[1:100])) {
    panel <- suppressMessages(
      partly_labelled(votes, gold, labelled, source = rep(1:4, 3))
    )
    audit <- expect_silent(quick_audit(panel, 20))
    expect_identical(warnings_of(audit)[1], "selected_gold")
    expect_identical(audit$recommendation$accuracy, NA_real_)
    expect_match(audit$recommendation$message, 'labelled = "by_votes"')
    expect_no_match(audit$verdict$message, "by their errors|It is right on")
    expect_false("accuracy" %in% tidy(audit)$figure)
    expect_error(autoplot(audit, "size"), class = "voteworth_error_label_gap")
  }
})

test_that("labels drawn by slice are weighted, and none are asked for again", {
  withr::local_seed(1)
  system <- rep(c("easy", "hard"), c(1800, 200))
  gold <- stats::rbinom(2000, 1, 0.5)
  votes <- binary_votes(gold, 5, ifelse(system == "easy", 0.85, 0.4))
  labelling <- function(at) {
    suppressMessages(vote_panel(
      votes,
      gold = replace(gold, !seq_along(gold) %in% at, NA),
      item_data = data.frame(system)
    ))
  }
  drawn <- sample_items(labelling(NULL), 200, by = "system")
  audit <- quick_audit(labelling(drawn$item), 100)
  advice <- audit$recommendation
  truth <- mean((rowMeans(votes) > 0.5) == gold)
  expect_equal(advice$accuracy, truth, tolerance = 0.05)
  expect_no_match(all_text(audit), "random|again")
  expect_equal(
    audit$voter_signal$balanced_accuracy, colMeans(votes == gold),
    tolerance = 0.06
  )

  easy <- drawn$item[drawn$system == "easy"]
  advice <- quick_audit(labelling(easy), 20)$recommendation
  expect_identical(advice$accuracy, NA_real_)
  expect_match(advice$message, 'Add 5 labels: 5 in "hard"')
  more <- sample_items(labelling(easy), n = advice$n_more)
  topped_up <- quick_audit(labelling(c(easy, more$item)), 20)
  expect_identical(topped_up$recommendation$code, "vote")
})

test_that("gold of one class promises nothing, even on every item", {
  gold <- rep(1, 150)
  votes <- seeded(binary_votes(gold, 5, 0.8))
  audit <- quick_audit(vote_panel(votes, gold = gold))
  expect_true("one_class_gold" %in% warnings_of(audit))
  expect_true(is.na(audit$recommendation$accuracy))
})

test_that("without gold, a bloc of near copies is said to decide the vote", {
  withr::local_seed(4)
  gold <- rep(0:1, 300)
  leader <- binary_votes(gold, 1, 0.6)
  for (alike in c(0.95, 0.9)) {
    bloc <- binary_votes(leader, 6, alike)
    others <- binary_votes(gold, 4, 0.7)
    audit <- quick_audit(cbind(bloc, others), 20)
    outvoted <- sum((rowMeans(bloc) - 0.5) * (rowMeans(others) - 0.5) < 0)
    expect_match(
      finding_of(audit, "majority_bloc")$message,
      paste0("6 of the 10.*follows the bloc. On ", outvoted, " .*Only labels")
    )
    expect_no_match(all_text(audit), "once")
  }
  independent <- binary_votes(gold, 10, 0.88)
  expect_null(loose_majority(vote_panel(independent)))
})

test_that("a crowd with class codes gets no finding on gaps or order", {
  withr::local_seed(7)
  panel <- simulate_panel(400, rep(0.7, 30), n_classes = 4, abstention = 0.85)
  unwanted <- c("heavy_abstention", "minority_vote", "ordered_scores")
  expect_false(any(unwanted %in% quick_audit(panel, 20)$findings$code))
  # Names that are confused in pairs happen to have neighbouring codes.
  gold <- rep(0:3, 100)
  votes <- replicate(5, ifelse(stats::runif(400) < 0.8, gold, bitwXor(gold, 1)))
  expect_false(misses_by_one_step(vote_panel(votes)))
})

test_that("many warnings are cut to fit 30 lines, and none is lost", {
  audit <- quick_audit(ten_voters, 20)
  audit$findings <- finding(
    letters[1:26], "warning", 'Voter "Dr. X" errs.', strrep("More words. ", 16)
  )
  lines <- format(audit, width = 80)
  expect_length(lines, 30)
  shown <- sum(lines == '! Voter "Dr. X" errs.')
  expect_match(lines[30], paste(26 - shown, "more warning"))
  expect_equal(sum(startsWith(format(audit, full = TRUE), "!")), 26)
})

test_that("tidy() gives the audit's own figures", {
  audit <- quick_audit(seeded(simulate_panel(200, c(0.9, 0.7, 0.7))), 20)
  figures <- tidy(audit)
  pick <- function(figure, method) {
    row <- figures$figure == figure & figures$method == method
    unlist(figures[row, c("estimate", "lower", "upper")], use.names = FALSE)
  }
  auto <- audit_row(audit$compare_votes, "auto")
  expect_equal(
    pick("gain", "auto"), c(auto$gain, auto$gain_lower, auto$gain_upper)
  )
  expect_equal(
    pick("accuracy", "recommended")[1], audit$recommendation$accuracy
  )
  expect_equal(
    pick("effective_votes", "error")[1], audit$effective_votes$estimate[1]
  )
  unlabelled <- quick_audit(seeded(simulate_panel(50, 1:3 / 4, n_gold = 0)), 20)
  expect_setequal(tidy(unlabelled)$figure, c("effective_votes", "agreement"))
})
