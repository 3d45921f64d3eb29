# ellmer and vitals, in a library of their own with the newer packages that they
# need, so that every other step keeps the system's:
#
#   Rscript .ci/ellmer.R install   installs them there, if they are lacking
#   Rscript .ci/ellmer.R test      runs the tests and the vignette that use them

own <- file.path(getwd(), ".build", "ellmer")
dir.create(own, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(own, .libPaths()))
# vitals uses dplyr, whose old versions fail with the vctrs that ellmer needs.
packages <- c("ellmer", "dplyr", "vitals")
lacking <- setdiff(packages, dir(own))

if (commandArgs(trailingOnly = TRUE) == "test") {
  # Without them the tests would skip, and the step would pass.
  for (package in packages) loadNamespace(package)
  testthat::test_dir(
    "tests/testthat",
    filter = "^(ask|ellmer)$", reporter = "check",
    package = "voteworth", load_package = "installed"
  )
  folder <- file.path(getwd(), ".build", "production")
  dir.create(folder, showWarnings = FALSE)
  file.copy("vignettes/production.Rmd", folder, overwrite = TRUE)
  rmarkdown::render(file.path(folder, "production.Rmd"), quiet = TRUE)
} else if (length(lacking) > 0) {
  stopifnot(system2("Rscript", c(".ci/needs.R", "libcurl4-openssl-dev")) == 0)
  # Compiling takes longer than all the code ever runs.
  flags <- tempfile()
  writeLines(paste0(c("C", "CXX", "CXX14", "CXX17"), "FLAGS = -O0"), flags)
  Sys.setenv(R_MAKEVARS_USER = flags, MAKEFLAGS = "-s")
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  utils::install.packages(
    lacking, own,
    quiet = TRUE, Ncpus = as.integer(Sys.getenv("JOBS", "1")),
    INSTALL_opts = c("--no-docs", "--no-byte-compile", "--no-test-load")
  )
  stopifnot(packages %in% dir(own))
}
