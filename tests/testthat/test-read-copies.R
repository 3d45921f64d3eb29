example_file <- function(...) system.file("extdata", ..., package = "voteworth")

test_that("a copy of a log under another name votes once", {
  folder <- withr::local_tempdir()
  export <- example_file("label-studio.json")
  file.copy(export, file.path(folder, c("a.json", "b.json")))
  expect_equal(
    suppressMessages(read_label_studio(folder)),
    suppressMessages(read_label_studio(export))
  )

  file.copy(example_file("lm-eval"), folder, recursive = TRUE)
  logs <- file.path(folder, "lm-eval")
  once <- suppressMessages(read_lm_eval(logs))
  small <- Sys.glob(file.path(logs, "small", "*"))
  file.copy(small, sub("[.]jsonl$", " (1).jsonl", small))
  expect_equal(suppressMessages(read_lm_eval(logs)), once)
})

test_that("a text of several lines is not taken for stray quotes", {
  votes <- expand.grid(item = 1:10, voter = c("a", "b", "c"))
  votes$answer <- c("yes", "no")
  votes$rationale <- paste("because", 1:30)
  votes$rationale[3] <- "It is right.\nIt is clear, short, polite, and whole."
  path <- withr::local_tempfile(fileext = ".csv")
  for (write in list(readr::write_csv, write.csv)) {
    write(votes, path)
    expect_identical(nrow(suppressMessages(read_votes(path))), 30L)
  }
})
