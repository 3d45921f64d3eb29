# For the tests of the readers of evaluation logs.

log_fixture <- function(...) {
  testthat::test_path("fixtures", "logs", ...)
}

# Each voter's answers as one string.
ballots <- function(votes) {
  vapply(split(votes$answer, votes$voter), paste, "", collapse = " ")
}

# For each item, the sizes of the camps that agree: "2+1" is two against one.
camps <- function(votes) {
  votes <- votes[!is.na(votes$answer), ]
  as.vector(tapply(votes$answer, votes$item, function(answer) {
    paste(sort(table(answer), decreasing = TRUE), collapse = "+")
  }))
}

# The votes that `code` reads, which must give these accuracies and no warning.
expect_accuracy <- function(code, accuracy, n_items) {
  votes <- testthat::expect_no_warning(suppressMessages(code))
  right <- tapply(votes$answer == votes$gold, votes$voter, sum, na.rm = TRUE)
  testthat::expect_length(unique(votes$item), n_items)
  testthat::expect_equal(as.vector(right) / n_items, accuracy)
  votes
}
