skip_if_not_installed("readr")
skip_if_not_installed("jsonlite")

# The panels of one wide table, as a data frame and from each kind of file.
panels_of <- function(wide) {
  wide <- tibble::tibble(item = as.character(seq_along(wide[[1]])), !!!wide)
  records <- vapply(seq_len(nrow(wide)), function(i) as_json(c(wide[i, ])), "")
  cells <- lapply(wide, function(x) paste0("\"", gsub("\"", "\"\"", x), "\""))
  rows <- do.call(paste, c(unname(cells), sep = ","))
  files <- c(
    text_file(toString(names(wide)), rows), text_file(records, name = "v.jsonl")
  )
  voters <- names(wide)[-1]
  read <- function(path) vote_panel(read_votes(path, voters = voters))
  quiet(c(list(vote_panel(wide, voters = !!voters)), lapply(files, read)))
}

test_that("files and data frames merge the same spellings, in any locale", {
  wide <- list(
    a = c("0.5", "1", "caf\u00e9", "\u00c9", "Yes", "Yes", "C", "A+", "-1"),
    b = c(
      "0.50", "TRUE", "cafe\u0301", "\u00e9", "**Yes**", "\"Yes\"", "C++", "A",
      "1"
    ),
    c = c(".5", "1", "caf\u00e9", "\u00c9", "Yes.", "[[Yes]]", "C#", "A", "1")
  )
  expect_merged <- function() {
    for (panel in panels_of(wide)) {
      votes <- as.data.frame(panel)
      distinct <- lengths(lapply(split(votes$answer, votes$item), unique))
      expect_identical(unname(distinct), c(rep(1L, 6), 3L, 2L, 2L))
      expect_length(unique(votes$answer), 11)
    }
  }
  expect_merged()
  withr::local_locale(c(LC_CTYPE = "C", LC_COLLATE = "C"))
  withr::local_options(OutDec = ",")
  expect_merged()
})

test_that("a fit from a data frame predicts a file's spellings", {
  classes <- c("caf\u00e9", "0.5", "1")
  fit <- fit_vote(cbind(a = classes, b = classes))
  path <- text_file("item,a,b", "1,CAFE\u0301.,", "2,.50,0.5", "3,true,**1**")
  withr::local_locale(c(LC_CTYPE = "C", LC_COLLATE = "C"))
  withr::local_options(OutDec = ",")
  decided <- quiet(predict(fit, read_votes(path, voters = c("a", "b"))))
  expect_identical(decided$answer, classes)
})

test_that("decorated verdicts are two classes, all right", {
  votes <- as.data.frame(quiet(vote_panel(read_case("decorated.csv"))))
  expect_length(unique(votes$voter), 3)
  expect_length(unique(votes$answer), 2)
  expect_identical(votes$answer, votes$gold)
})

test_that("times a millisecond apart are different ids in a file", {
  skip_if_not_installed("nanoparquet", "0.5.1")
  skip_if_not_installed("bit64")
  times <- as.POSIXct("2026-01-05 10:00:00", tz = "UTC") + c(0, 0.001, 0.002)
  path <- tempfile(fileext = ".parquet")
  nanoparquet::write_parquet(data.frame(item = times, a = "x", b = "x"), path)
  expect_length(unique(quiet(read_votes(path))$item), 3)
})
