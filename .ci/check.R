# Builds the package in the folder given and runs R CMD check --as-cran on it.
# Any error, warning or note fails it, but for these notes, which depend on the
# machine or on a CRAN submission.

harmless_notes <- c(
  "CRAN incoming feasibility",
  "installed package size",
  "compilation flags used",
  "examples",
  "tests",
  "re-building of vignette outputs"
)

package <- getwd()
folder <- commandArgs(trailingOnly = TRUE)
unlink(folder, recursive = TRUE)
dir.create(folder, recursive = TRUE)
setwd(folder)

# These two checks need a network.
Sys.setenv(
  "_R_CHECK_CRAN_INCOMING_REMOTE_" = "false",
  "_R_CHECK_SYSTEM_CLOCK_" = "false"
)
stopifnot(
  tools::Rcmd(c("build", shQuote(package))) == 0,
  tools::Rcmd(c("check", "--as-cran", "--no-manual", Sys.glob("*.tar.gz"))) == 0
)

results <- tools::check_packages_in_dir_details(".")
is_problem <- results$Status %in% c("ERROR", "FAILURE", "WARNING") |
  (results$Status == "NOTE" & !results$Check %in% harmless_notes)
# A warning about a missing tool belongs to no check, and shows only here.
log <- readLines(Sys.glob("*.Rcheck/00check.log"))
if (any(is_problem) || any(grepl("^Status:.*WARNING", log))) {
  print(results[is_problem, ])
  quit(status = 1)
}
