skip_if_not_installed("htmltools")
skip_if_not_installed("base64enc")

write_page <- function(x, ...) {
  file <- withr::local_tempfile(fileext = ".html")
  testthat::expect_identical(
    testthat::expect_invisible(report_panel(x, file, ...)), file
  )
  paste(readLines(file, encoding = "UTF-8"), collapse = "\n")
}

# Where the page has this text, or -1.
position <- function(text, page) {
  regexpr(htmltools::htmlEscape(text), page, fixed = TRUE)[[1]]
}

matches <- function(pattern, page) {
  regmatches(page, gregexpr(pattern, page, perl = TRUE))[[1]]
}

odd_name <- "<b>{x}</b> 100%"
audit <- withr::with_seed(1, {
  accuracy <- rlang::set_names(
    c(0.9, 0.6, 0.6, 0.65), c(odd_name, "b", "c", "caf\u00e9")
  )
  source <- c("<script>", "s", "s", "t")
  panel <- simulate_panel(150, accuracy, source, copy = 1, n_gold = 90)
  audit_panel(panel, resamples = 50)
})
page <- write_page(audit, title = "Judges <i>&")

test_that("the audit's sentences come in reading order", {
  at <- function(texts) vapply(texts, position, 1, page)
  verdict <- at(audit$verdict$message)
  findings <- at(audit$findings$message)
  expect_gt(min(verdict), 0)
  expect_false(is.unsorted(c(
    verdict, at(audit$recommendation$message), regexpr("<img", page),
    sort(findings), at(paste("voteworth", utils::packageVersion("voteworth")))
  )))
})

test_that("tables hold the audit's figures", {
  text <- gsub("\\s+", " ", gsub("<[^>]*>", "", page))
  rows <- with(audit$compare_votes, sprintf(
    "%s %.1f%% (%.1f%% to %.1f%%)",
    label, 100 * accuracy, 100 * lower, 100 * upper
  ))
  for (row in c(rows, "1 b, c 50.0% 100.0%")) {
    expect_match(text, row, fixed = TRUE)
  }
  expect_false(grepl("\\b(NA|NaN|NULL)\\b", text))
})

test_that("the page loads nothing, and its images have alt text", {
  expect_match(matches("(?<=src=\")[^,]*", page), "^data:image/png;base64$")
  expect_length(matches("<img [^>]*alt=\"[^\"]", page), 9)
  expect_length(matches("<img ", page), 9)
  expect_setequal(
    matches("(?<=href=\")[^\"]*", page),
    paste0("#", matches("(?<=id=\")[^\"]*", page))
  )
  expect_false(grepl("<link|@import|url\\(", page))
})

test_that("users' text stays text", {
  for (text in c(odd_name, "<script>", "Judges <i>&", "caf\u00e9")) {
    expect_gt(position(text, page), 0)
  }
  expect_false(grepl("<(b|i|script)>", page))
})

test_that("votes without gold are audited, and get no section that needs it", {
  withr::local_seed(1)
  page <- write_page(cbind(a = c(1, 2, NA), b = c(NA, NA, 1)))
  expect_gt(position("Who errs together?", page), 0)
  expect_identical(position("Held-out accuracy", page), -1L)
})

test_that("a path that can't be written is refused", {
  folder <- withr::local_tempdir()
  for (file in c("", folder, file.path(folder, "absent", "report.html"))) {
    expect_error(report_panel(audit, file), class = "voteworth_error_file")
  }
  expect_error(report_panel(audit), class = "voteworth_error_argument")
  expect_error(report_panel(audit, NA), class = "voteworth_error_argument")
})
