stored_cases <- function() {
  paths <- Sys.glob(test_path("fixtures", "stored", "format-*.rds"))
  unlist(lapply(paths, readRDS), FALSE)
}

# The default rule for ties when the case was stored.
ties_of <- function(case) {
  if (case$panel$format_version < 3) "first" else "abstain"
}

test_that("panels of every format version give their votes back", {
  for (case in stored_cases()) {
    expect_equal(as.data.frame(case$panel), case$votes)
    if (!is.null(case$audit$corrected_vote)) {
      expect_equal(
        corrected_vote(case$panel, ties = ties_of(case))$confidence,
        case$audit$corrected_vote$confidence
      )
    }
  }
})

test_that("stored panels keep their slices, reference raters and orders", {
  cases <- readRDS(test_path("fixtures", "stored", "format-2.rds"))
  expect_setequal(voter_metrics(cases$scores$panel)$system, c("old", "new"))
  columns <- c("voter", "metric", "estimate")
  metrics <- voter_metrics(cases$pairs$panel)
  expect_true("r1" %in% metrics$voter && "position_bias" %in% metrics$metric)
  expect_equal(metrics[columns], cases$pairs$audit$voter_metrics[columns])
})

test_that("stored cascades decide as they did, and keep their baseline", {
  cases <- Filter(function(case) !is.null(case$cascade), stored_cases())
  expect_gte(length(cases), 3)
  for (case in cases) {
    expected <- as.data.frame(case$verdicts)
    if (has_name(expected, "probability")) {
      renamed <- match(c("confidence", "probability"), names(expected))
      names(expected)[renamed] <- c("agreement", "confidence")
    }
    decided <- as.data.frame(
      predict(case$cascade, case$votes, ties = ties_of(case))
    )
    expect_equal(decided[names(expected)], expected)
    expect_s3_class(ggplot2::ggplotGrob(autoplot(case$cascade)), "gtable")
    expect_false(any(check_drift(case$cascade, case$panel)$drifted))
    expect_false(any(check_drift(case$fits[[1]], case$panel)$drifted))
  }
})

test_that("fits of every format version predict what they did", {
  for (case in stored_cases()) {
    for (at in seq_along(case$fits)) {
      fit <- case$fits[[at]]
      expected <- as.data.frame(case$predictions[[at]])
      predicted <- as.data.frame(if (identical(fit$scale, "score")) {
        predict(fit, case$votes)
      } else {
        predict(fit, case$votes, ties = ties_of(case))
      })
      expect_equal(predicted[names(expected)], expected, ignore_attr = "level")
      expect_setequal(tidy(fit)$voter, case$votes$voter)
      expect_output(print(fit), fit$method)
    }
  }
})

test_that("audits of every format version print, plot and tidy", {
  for (case in stored_cases()) {
    printed <- paste(trimws(format(case$audit)), collapse = " ")
    expect_match(printed, case$audit$recommendation$message, fixed = TRUE)
    expect_s3_class(ggplot2::ggplotGrob(autoplot(case$audit)), "gtable")
    expect_true("effective_votes" %in% tidy(case$audit)$figure)
  }
})

test_that("an upgrade keeps every stored field, and gives today's fields", {
  for (case in stored_cases()) {
    for (stored in list(case$panel, case$fits[[1]])) {
      kept <- setdiff(names(stored), "format_version")
      expect_identical(unclass(upgrade(stored))[kept], unclass(stored)[kept])
      expect_identical(upgrade(upgrade(stored)), upgrade(stored))
    }
    expect_setequal(names(upgrade(case$panel)), names(vote_panel(ten_voters)))
    fit <- upgrade(case$audit)$fit_vote
    expect_identical(fit$format_version, format_version)
  }
})
