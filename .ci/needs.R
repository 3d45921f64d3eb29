# Installs what is lacking, and touches the network only then:
#
#   Rscript .ci/needs.R [--optional] NEED...
#
# A need names a set of R packages in DESCRIPTION or a system package below.
# Root on Debian gets binaries from apt; other R packages come from CRAN, and
# programs that Debian lacks from conda-forge, into .build/tools. With
# --optional, what can't be installed is reported but is no error.

description_fields <- list(
  package = c("Depends", "Imports", "LinkingTo"),
  suggests = "Suggests",
  lint = "Config/Needs/lint",
  docs = "Config/Needs/docs",
  ellmer = "Config/Needs/ellmer"
)

# These need a newer rlang than the oldest that the package is tested with, so
# .ci/ellmer.R installs them into a library of their own.
kept_apart <- c("ellmer", "httr2", "vitals")

# Debian's name for each system package, and whether it is there.
on_path <- function(program) nzchar(Sys.which(program))
find_system_packages <- function() {
  c(
    ccache = on_path("ccache")[[1]],
    "clang-format" = on_path("clang-format")[[1]],
    "clang-tidy" = on_path("clang-tidy")[[1]],
    "default-jre-headless" = on_path("java")[[1]],
    "libcurl4-openssl-dev" = on_path("curl-config")[[1]],
    "libsimde-dev" = dir.exists("/usr/include/simde"),
    "mariadb-server-core" = file.exists("/usr/sbin/mariadbd"),
    mypy = on_path("mypy")[[1]],
    pandoc = on_path("pandoc")[[1]],
    postgresql = length(Sys.glob("/usr/lib/postgresql/*/bin/initdb")) > 0,
    python3 = on_path("python3")[[1]],
    qpdf = on_path("qpdf")[[1]],
    ruff = on_path("ruff")[[1]] || file.exists(".build/tools/bin/ruff")
  )
}

# The R packages in these fields that are absent or too old.
lacking_r_packages <- function(fields) {
  text <- stats::na.omit(c(read.dcf("DESCRIPTION", fields = c(fields, ""))))
  entries <- trimws(unlist(strsplit(text, ",")))
  name <- sub("[ (].*", "", entries)
  least <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  is_there <- vapply(seq_along(name), function(i) {
    nzchar(system.file(package = name[i])) &&
      utils::packageVersion(name[i]) >= least[i]
  }, logical(1))
  setdiff(name[!is_there], c("R", kept_apart))
}

quietly <- function(...) {
  system2("bash", shQuote(c(".ci/quietly", ...))) == 0
}

install_from_apt <- function(system_packages, r_packages) {
  # Debian's binaries fit Debian's R alone.
  binaries <- if (R.home() == "/usr/lib/R") {
    sprintf("r-cran-%s", tolower(r_packages))
  }
  wanted <- c(system_packages, binaries)
  is_root <- Sys.info()[["effective_user"]] == "root"
  if (length(wanted) == 0 || !is_root || !on_path("apt-get")) {
    return(invisible())
  }
  apt <- c(
    "env", "DEBIAN_FRONTEND=noninteractive",
    "apt-get", "-o", "DPkg::Lock::Timeout=600"
  )
  quietly(apt, "update")
  known <- intersect(wanted, system2("apt-cache", "pkgnames", stdout = TRUE))
  if (length(known) > 0) {
    message("Installing from apt: ", toString(known))
    quietly(apt, "install", "--yes", "--no-install-recommends", known)
  }
  invisible()
}

install_from_conda_forge <- function(programs) {
  if (length(programs) > 0 && on_path("micromamba")) {
    message("Installing from conda-forge: ", toString(programs))
    quietly(
      "micromamba", "create", "--yes", "--channel", "conda-forge",
      "--prefix", file.path(getwd(), ".build", "tools"), programs
    )
  }
  invisible()
}

install_from_cran <- function(packages) {
  if (length(packages) == 0) {
    return(invisible())
  }
  message("Installing from CRAN: ", toString(packages))
  if ("@CRAN@" %in% getOption("repos")) {
    utils::chooseCRANmirror(ind = 1, local.only = TRUE)
  }
  logs <- file.path(getwd(), ".build", "install-logs")
  dir.create(logs, recursive = TRUE, showWarnings = FALSE)
  # Parallel installs go through make, which would echo each command.
  Sys.setenv(MAKEFLAGS = "-s")
  utils::install.packages(
    packages,
    quiet = TRUE, keep_outputs = logs,
    Ncpus = as.integer(Sys.getenv("JOBS", "1"))
  )
}

# R uses a personal library once it exists, but creates it only interactively.
ensure_writable_library <- function() {
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][1]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
needs <- setdiff(arguments, "--optional")
fields <- unlist(description_fields[needs])
lacking_system_packages <- function() {
  wanted <- setdiff(needs, names(description_fields))
  setdiff(wanted, names(which(find_system_packages())))
}

ensure_writable_library()
install_from_apt(lacking_system_packages(), lacking_r_packages(fields))
install_from_conda_forge(intersect(lacking_system_packages(), "ruff"))
install_from_cran(lacking_r_packages(fields))

lacking <- c(lacking_system_packages(), lacking_r_packages(fields))
if (length(lacking) > 0) {
  message(
    "Could not install: ", toString(lacking), ". Programs come from your ",
    "system's package manager; R packages log to .build/install-logs."
  )
  quit(status = if ("--optional" %in% arguments) 0 else 1)
}
