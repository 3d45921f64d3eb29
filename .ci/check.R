# Builds the package in the folder given and runs R CMD check --as-cran on it,
# with any further arguments. Any error, warning or note fails it, but for these
# notes, which depend on the machine or on a CRAN submission.

harmless_notes <- c(
  "CRAN incoming feasibility",
  "installed package size",
  "compilation flags used",
  "examples",
  "tests",
  "re-building of vignette outputs"
)

arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[1]
unlink(folder, recursive = TRUE)

# R CMD build would copy .build too, where other steps are writing.
package <- file.path(folder, "source")
dir.create(package, recursive = TRUE)
sources <- setdiff(dir(all.files = TRUE, no.. = TRUE), c(".build", ".git"))
stopifnot(file.copy(sources, package, recursive = TRUE, copy.date = TRUE))
setwd(folder)

# These two checks need a network.
Sys.setenv(
  "_R_CHECK_CRAN_INCOMING_REMOTE_" = "false",
  "_R_CHECK_SYSTEM_CLOCK_" = "false"
)
# The package must pass without ellmer, which `make ellmer` covers.
Sys.setenv("_R_CHECK_FORCE_SUGGESTS_" = "false")
# Only CRAN's site could say whether those absent packages are orphaned.
dir.create("cran/web/packages", recursive = TRUE)
saveRDS(
  data.frame(Package = character(), Maintainer = character()),
  "cran/web/packages/packages.rds"
)
Sys.setenv(R_CRAN_WEB = paste0("file://", normalizePath("cran")))
stopifnot(tools::Rcmd(c("build", "source")) == 0)
tarball <- Sys.glob("*.tar.gz")

# Tests and vignettes that ran from the sources must find their files here too.
needed <- dir(
  c("source/tests/testthat", "source/vignettes"),
  recursive = TRUE, full.names = TRUE
)
shipped <- sub("^[^/]*", "source", utils::untar(tarball, list = TRUE))
if (!all(needed %in% shipped)) {
  stop("The built package lacks ", toString(setdiff(needed, shipped)))
}

flags <- c("--as-cran", "--no-manual", arguments[-1])
stopifnot(tools::Rcmd(c("check", flags, tarball)) == 0)

results <- tools::check_packages_in_dir_details(".")
lacks_ellmer <- grepl(paste0(
  "^Packages? suggested but not available for checking:",
  "(\\W*(ellmer|httr2|vitals))+\\W*$"
), results$Output)
is_harmless <- results$Check %in% harmless_notes | lacks_ellmer
is_problem <- results$Status %in% c("ERROR", "FAILURE", "WARNING") |
  (results$Status == "NOTE" & !is_harmless)
# A warning about a missing tool belongs to no check, and shows only here.
log <- readLines(Sys.glob("*.Rcheck/00check.log"))
if (any(is_problem) || any(grepl("^Status:.*WARNING", log))) {
  print(results[is_problem, ])
  quit(status = 1)
}
