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

visible_text <- function(page) {
  body <- sub("(?s).*</head>", "", page, perl = TRUE)
  gsub("\\s+", " ", gsub("<[^>]*>", "", body))
}

test_that("it answers, warns and lists items, and folds the rest away", {
  at <- function(texts) vapply(texts, position, 1, page)
  leads <- audit$verdict$topic %in% leading_topics
  verdict <- split(audit$verdict$message, leads)
  findings <- split(audit$findings$plain, audit$findings$severity)
  expect_gt(length(findings$warning), 0)
  places <- c(
    at(audit$recommendation$plain), at(verdict$`TRUE`), at(findings$warning),
    at("Items to review"), regexpr("<details id", page), regexpr("<img", page),
    at(verdict$`FALSE`), at(findings$note), at("library(voteworth)")
  )
  expect_gt(min(places), 0)
  expect_false(is.unsorted(places))
  expect_no_match(page, "<details[^>]* open")
})

test_that("only the last section has R code, in stored audits too", {
  stored <- function(version, case) {
    file <- sprintf("format-%d.rds", version)
    write_page(readRDS(test_path("fixtures", "stored", file))[[case]]$audit)
  }
  with_systems <- stored(2, "scores")
  for (own in list(page, stored(1, 1), with_systems)) {
    body <- sub("(?s)id=\"how-to-reproduce.*", "", own, perl = TRUE)
    expect_no_match(visible_text(body), "[a-z]\\(|[a-z]_[a-z]| = |In R")
    expect_match(visible_text(own), "audit_panel(panel", fixed = TRUE)
    expect_match(own, "Is voting better")
  }
  expect_match(with_systems, "Which system is best")
  said <- c("Do so. Now. In R, use f().", "Ask \"x. In R, y\" alone.")
  expect_identical(former_wording(said), list(
    brief = c("Do so.", said[2]), plain = c("Do so. Now.", said[2]),
    hint = c("use f().", NA)
  ))
})

test_that("the learned vote has one name, and negative weights a reason", {
  expect_no_match(visible_text(page), "Stacked|auto\\)")
  expect_match(weight_notes(c(1, -0.2))[2], "negative weight")
  expect_length(weight_notes(c(1, 0.2)), 1)
})

test_that("items' text is in no audit or page unless asked for", {
  text <- paste("<b>A secret</b> that is number", 1:30)
  votes <- seeded(binary_votes(rep(0:1, 15), 3, 0.7))
  panel <- vote_panel(votes, item_data = data.frame(text))
  plain <- quick_audit(panel, 20)
  expect_length(grepRaw("A secret", serialize(plain, NULL)), 0)
  expect_no_match(write_page(plain), "secret")
  expect_error(
    write_page(plain, text = "text"),
    class = "voteworth_error_argument"
  )
  asked <- write_page(panel, text = "text")
  expect_match(asked, "&lt;b&gt;A secret&lt;/b&gt;")
  expect_no_match(asked, "<b>")
  rownames(votes) <- text
  expect_no_match(write_page(votes), "secret")
})

test_that("of many voters the plots show a few, and the tables all", {
  drawn <- plotted_voters(as.character(1:200), c(NA, 2:200))
  expect_identical(drawn$voters, as.character(c(200:171, 31:2)))
  expect_match(drawn$caveat, "of the 200 voters")
})

test_that("a failed write leaves the earlier file, and nothing else", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "report.html")
  writeLines("before", file)
  expect_error(write_whole(stop("no page"), file), "no page")
  # A file can't take the place of a folder.
  dir.create(file.path(folder, "taken"))
  expect_error(
    write_whole("after", file.path(folder, "taken")),
    class = "voteworth_error_file"
  )
  expect_identical(readLines(file), "before")
  expect_setequal(
    dir(folder, all.files = TRUE, no.. = TRUE), c("report.html", "taken")
  )
  write_whole("after", file)
  expect_identical(readLines(file), "after")
})

test_that("tables hold the audit's figures", {
  text <- visible_text(page)
  figures <- function(name, estimate, lower, upper) {
    sprintf(
      "%s %.1f%% (%.1f%% to %.1f%%)",
      htmltools::htmlEscape(name), 100 * estimate, 100 * lower, 100 * upper
    )
  }
  methods <- subset(audit$compare_votes, !method %in% c("shared_error", "auto"))
  voters <- subset(audit$voter_metrics, metric == "accuracy")
  rows <- c(
    with(methods, figures(label, accuracy, lower, upper)),
    with(voters, figures(voter, estimate, lower, upper))
  )
  for (row in c(rows, "1 b, c 50.0% 100.0%")) {
    expect_match(text, row, fixed = TRUE)
  }
  expect_false(grepl("\\b(NA|NaN|NULL)\\b", text))
})

test_that("the page loads nothing, and its images have alt text", {
  expect_match(matches("(?<=src=\")[^,]*", page), "^data:image/png;base64$")
  n_images <- length(matches("<img ", page))
  expect_length(matches("<img [^>]*alt=\"[^\"]", page), n_images)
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
  page <- write_page(binary_votes(rep(0:1, 20), 3, 0.8))
  expect_gt(position("How each voter votes", page), 0)
  expect_no_match(page, "Held-out|How many independent|Accuracy")
  expect_match(write_page(cbind(a = c(1, 2, NA), b = c(NA, NA, 1))), "No two")
})

test_that("a path that can't be written is refused", {
  folder <- withr::local_tempdir()
  for (file in c("", folder, file.path(folder, "absent", "report.html"))) {
    expect_error(report_panel(audit, file), class = "voteworth_error_file")
  }
  expect_error(report_panel(audit), class = "voteworth_error_argument")
  expect_error(report_panel(audit, NA), class = "voteworth_error_argument")
})
