# Runs the tests of the installed package whose file names match the argument.

filter <- commandArgs(trailingOnly = TRUE)
testthat::test_dir(
  "tests/testthat",
  filter = if (length(filter) > 0) filter,
  reporter = "check",
  package = "voteworth",
  load_package = "installed"
)
