audit_scores <- function(drawn, ...) {
  panel <- suppressMessages(panel_of_scores(drawn, ...))
  suppressWarnings(
    audit_panel(panel, resamples = 100),
    classes = "voteworth_warning_constant_gold"
  )
}

warning_codes <- function(audit) {
  audit$findings$code[audit$findings$severity == "warning"]
}

test_that("good independent raters get no warning, and a true expectation", {
  set.seed(1)
  drawn <- dependent_scores(400, 5, 0)
  audit <- audit_scores(drawn)
  expect_equal(warning_codes(audit), character())
  advice <- audit$recommendation
  # The mean of five voters has an error of variance 1/5.
  expect_lt(advice$lower, 1 / sqrt(1.2))
  expect_gt(advice$upper, 1 / sqrt(1.2))
  printed <- format(audit, width = 80)
  expect_lte(length(printed), 30)
  expect_no_match(format(audit, full = TRUE), "ccuracy|majority|NA")
  expect_equal(audit$predict, predict(audit$fit_vote, drawn$votes))
  expect_true(all(c("correlation", "effective_votes") %in% tidy(audit)$figure))
})

test_that("raters who only guess are not recommended", {
  set.seed(2)
  audit <- audit_scores(dependent_scores(200, 5, 0.5, skill = 0))
  expect_true("no_signal" %in% warning_codes(audit))
  expect_equal(audit$recommendation$voters[[1]], character())
  expect_identical(audit$recommendation$correlation, NA_real_)
})

test_that("25 labels recommend no noise, and do recommend good raters", {
  set.seed(2)
  advice <- function(skill) {
    drawn <- dependent_scores(60, 5, 0, skill = skill)
    drawn$gold[-(1:25)] <- NA
    audit_scores(drawn)$recommendation
  }
  for (run in 1:4) {
    noise <- advice(0)
    expect_identical(noise$voters[[1]], character())
    expect_match(noise$message, "Label the other 35 items")
  }
  expect_gt(advice(1)$lower, 0.5)
})

test_that("shared errors, reversed and useless voters are found", {
  set.seed(3)
  drawn <- dependent_scores(400, 6, 0.5, skill = c(1, 1, 1, 1, 1, 0))
  drawn$votes[, 2] <- -drawn$votes[, 2]
  audit <- audit_scores(drawn)
  said <- set_names(audit$findings$message, audit$findings$code)
  expect_true("shared_mistakes" %in% warning_codes(audit))
  expect_match(said[["reversed_voter"]], "1 voter fall as gold rises: \"v2\"")
  expect_match(said[["at_chance"]], "1 voter .*\"v6\"")
  expect_equal(audit$recommendation$method, "auto")
  expect_false(anyDuplicated(audit$findings$code) > 0)

  drawn$gold <- NULL
  audit <- audit_scores(drawn)
  said <- set_names(audit$findings$message, audit$findings$code)
  expect_match(said[["reversed_voter"]], "others' rise: \"v2\"")
  expect_identical(audit$recommendation$correlation, NA_real_)
})

test_that("labels that are few, alike or selected promise nothing", {
  set.seed(4)
  drawn <- dependent_scores(1000, 4, 0.2)
  top <- rank(-rowMeans(drawn$votes)) <= 150
  faults <- list(
    few_labels = replace(drawn$gold, -(1:10), NA),
    one_class_gold = replace(rep(5, 1000), -(1:100), NA),
    selected_gold = replace(drawn$gold, !top, NA)
  )
  for (code in names(faults)) {
    audit <- audit_scores(list(votes = drawn$votes, gold = faults[[code]]))
    expect_true(code %in% warning_codes(audit))
    expect_identical(audit$recommendation$correlation, NA_real_)
    expect_no_match(audit$recommendation$message, "ccuracy|class")
  }
})

test_that("the size curve is the correlation of smaller means", {
  set.seed(6)
  drawn <- dependent_scores(2000, 5, 0.4)
  sizes <- audit_scores(drawn)$panel_size
  of_pairs <- combn(5, 2, function(at) {
    cor(rowMeans(scale(drawn$votes[, at])), drawn$gold)
  })
  expect_equal(sizes$correlation[2], mean(of_pairs), tolerance = 0.002)
  expect_equal(
    sizes$correlation_independent, 1 / sqrt(1 + 1 / (1:5)),
    tolerance = 0.03
  )
})

test_that("a score that failed to come is paid for in the size curve", {
  set.seed(6)
  drawn <- dependent_scores(2000, 3, 0.4)
  drawn$votes[stats::runif(6000) < 0.3] <- NA
  z <- scale(drawn$votes)
  plain <- vapply(1:3, function(size) {
    mean(combn(3, size, function(at) {
      score <- rowMeans(z[, at, drop = FALSE], na.rm = TRUE)
      cor(replace(score, is.na(score), 0), drawn$gold)
    }))
  }, 0)
  audit <- audit_scores(drawn, source = rep("m", 3))
  expect_equal(audit$panel_size$correlation, plain, tolerance = 0.02)
  ends <- c(audit$samples$with_one, audit$samples$with_all)
  expect_equal(ends, plain[-2], tolerance = 0.01)
})

test_that("awkward panels of scores are audited, drawn and reported", {
  set.seed(7)
  drawn <- dependent_scores(40, 3, 0.3)
  drawn$votes[c(1, 41, 81, 2, 42)] <- NA
  cut_down <- function(items, voters, gold = drawn$gold[items]) {
    list(votes = drawn$votes[items, voters, drop = FALSE], gold = gold)
  }
  cases <- list(
    drawn, cut_down(1:40, 1), cut_down(3, 1:3), cut_down(3:5, 1:2),
    cut_down(1:40, 1:3, NULL), cut_down(1:40, 1:3, drawn$gold > 0)
  )
  for (case in cases) {
    source <- c("a", "a", "b")[seq_len(ncol(case$votes))]
    audit <- audit_scores(case, source = source)
    expect_no_match(format(audit, full = TRUE), "NA|NaN|ccuracy")
    expect_false(any(is.nan(tidy(audit)$estimate)))
    expect_s3_class(ggplot2::ggplotGrob(autoplot(audit)), "gtable")
  }
  skip_if_not_installed("htmltools")
  skip_if_not_installed("base64enc")
  for (case in cases[c(1, 5)]) {
    file <- withr::local_tempfile(fileext = ".html")
    report_panel(audit_scores(case), file)
    expect_no_match(gsub("data:image[^\"]*", "", readLines(file)), "ccuracy")
  }
})

test_that("advice on voters who all run backwards says to turn them", {
  set.seed(7)
  drawn <- dependent_scores(400, 4, 0)
  drawn$votes <- -drawn$votes
  advice <- audit_scores(drawn)$recommendation
  expect_identical(advice$method, "mean")
  expect_match(advice$message, "first turn round")
  drawn$votes <- drawn$votes[, 1, drop = FALSE]
  expect_no_match(audit_scores(drawn)$recommendation$message, "as they are")
})

test_that("a voter on a shifted scale is not shown as lenient", {
  set.seed(9)
  drawn <- dependent_scores(200, 3, 0)
  drawn$votes[, 2] <- drawn$votes[, 2] + 8
  metrics <- voter_metrics(panel_of_scores(drawn))
  bias <- metrics[metrics$metric == "bias", ]
  expect_equal(grepl("scale", bias$note), c(FALSE, TRUE, FALSE))
  marks <- autoplot(metrics, metric = "bias")$data
  expect_equal(is.na(marks$estimate), marks$voter == "v2")
})
