# Runs lintr on every R and R Markdown file, and fails on any lint.

pattern <- "[.](R|Rmd)$"
folders <- c(
  ".ci", "bench", "data-raw", "demo", "inst", "R", "tests", "vignettes"
)
files <- c(
  list.files(".", pattern),
  list.files(folders, pattern, full.names = TRUE, recursive = TRUE)
)

# Tests run with testthat attached and the helper files loaded.
library(testthat)
helpers <- new.env(parent = asNamespace("voteworth"))
invisible(source_test_helpers("tests/testthat", helpers))
attach(helpers, warn.conflicts = FALSE)

library(lintr)
lints <- parallel::mclapply(
  files, lint,
  mc.cores = as.integer(Sys.getenv("JOBS", "1"))
)
for (found in lints[lengths(lints) > 0]) print(found)
cat(sum(lengths(lints)), "lints in", length(files), "files\n")

quit(status = as.integer(any(lengths(lints) > 0)))
