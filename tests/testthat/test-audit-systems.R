withr::local_options(voteworth.threads = 1)

audit_by <- function(panel, ...) {
  seeded(audit_panel(panel, resamples = 20, by = "system", ...))
}

favour <- function(audit) {
  audit$findings[audit$findings$code == "favoured_system", ]
}

test_that("an audit ranks the systems, and names the one that is favoured", {
  panel <- seeded(class_systems(c(0.8, 0.6, 0.5), c(0.1, 0.1, 0.55), 80, 200))
  audit <- audit_by(panel)
  expect_equal(audit$estimate_mean, estimate_mean(panel, "system"))
  expect_equal(
    audit$estimate_difference,
    estimate_difference(panel, "system", simultaneous = TRUE)
  )
  expect_identical(audit$favoured_slices$slice, "c")
  expect_identical(favour(audit)$severity, "warning")
  expect_match(favour(audit)$message, "judges favour \"c\"")
  expect_match(format(audit), "\"a\" has the highest", all = FALSE)
  expect_match(format(audit, full = TRUE), "Could rank", all = FALSE)
  expect_lte(length(format(audit, width = 80)), 30)
})

test_that("judges who are merely noisy favour nobody", {
  withr::local_seed(1)
  found <- replicate(15, {
    panel <- class_systems(c(0.95, 0.6, 0.2), 0.25, 100, 150)
    grading <- suppressWarnings(
      new_grading(panel, panel_slices(panel, "system"), "majority")
    )
    nrow(favoured_slices(grading, grading$outcomes$of(0:1), 0.95))
  })
  expect_lte(sum(found > 0), 2)
})

test_that("classes that are words are ranked by a share that is named", {
  votes <- as.data.frame(seeded(class_systems(c(0.9, 0.4), 0.2, 50, 100)))
  for (column in c("answer", "gold")) {
    votes[[column]] <- c("fail", "pass")[1 + votes[[column]]]
  }
  expect_match(
    audit_by(votes)$verdict$message[1],
    "\"a\" has the highest corrected pass rate"
  )
  failing <- audit_by(votes, value = c(fail = 1, pass = 0))
  expect_match(failing$verdict$message[1], "\"b\" has the highest")
})

test_that("without labels or means, no system is called the best", {
  audit <- audit_by(seeded(class_systems(c(0.9, 0.4), c(0, 0.5), 0, 100)))
  expect_match(audit$verdict$message[1], "can't rank")
  expect_equal(nrow(favour(audit)), 0)
  votes <- ten_voters
  votes$system <- match(votes$item, unique(votes$item)) %% 2
  expect_warning(open <- audit_by(votes), class = "voteworth_warning_pooled")
  expect_null(open$estimate_mean)
})

test_that("the report has the leaderboard, and a system's name stays text", {
  skip_if_not_installed("htmltools")
  skip_if_not_installed("base64enc")
  panel <- seeded(class_systems(c(0.4, 0.7), c(0.55, 0.05), 80, 150))
  levels(panel$item_data$system)[1] <- "<b>{x}</b> 100%"
  file <- withr::local_tempfile(fileext = ".html")
  page <- readLines(seeded(report_panel(panel, file)))
  expect_match(grep("<h2>", page, value = TRUE)[1], "Which system is best")
  expect_match(page, "judges favour \"&lt;b&gt;{x}", fixed = TRUE, all = FALSE)
  expect_no_match(page, "<b>{x}", fixed = TRUE)
  expect_match(page, "by = \"system\"", all = FALSE)
  audit <- seeded(audit_panel(panel, resamples = 20, by = character()))
  expect_error(
    report_panel(audit, file, by = "system"),
    class = "voteworth_error_argument"
  )
})

test_that("a rubric's systems are ranked within each criterion", {
  withr::local_seed(1)
  items <- expand.grid(
    prompt = 1:100, system = c("a", "b"), criterion = c("fluent", "true")
  )
  leads <- (items$system == "a") == (items$criterion == "fluent")
  gold <- stats::rbinom(400, 1, ifelse(leads, 0.85, 0.3))
  panel <- vote_panel(
    binary_votes(gold, 3, 0.85),
    gold = gold, item_data = items[-1]
  )
  audit <- audit_panel(panel, resamples = 20)
  expect_equal(
    audit$estimate_mean, estimate_mean(panel, "system", within = "criterion")
  )
  expect_match(audit$verdict$message[1], '"a" on "fluent"; "b" on "true"')
  columns <- question_columns(audit$estimate_mean)
  expect_named(columns, c("system", "fluent", "true"))
  expect_match(columns$true[2], as_percent(mean(gold[301:400])))
})
