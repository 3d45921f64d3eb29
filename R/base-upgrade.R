# The one step that every stored panel, fit, cascade and audit passes on its
# way in.

format_version <- 3L

# `migrations[[v]]` turns an object of format version v into one of v + 1.
migrations <- list(
  function(x) {
    if (inherits(x, "voteworth_audit")) {
      x$fit_vote <- upgrade(x$fit_vote)
      return(x)
    }
    # Version 1 had no scores, and didn't record how repeats were settled.
    x[c("scale", "repeats")] <- list("class", "error")
    if (inherits(x, "voteworth_panel")) {
      x[c("item_data", "by", "raters", "constant", "orders")] <- list(NULL)
    }
    x
  },
  function(x) to_version_3(x)
)

# Each class that changed has its method in the file `<stage>-upgrade.R`.
to_version_3 <- function(x) UseMethod("to_version_3")

#' @export
to_version_3.default <- function(x) x

upgrade <- function(x, call = caller_env()) {
  version <- if (is.list(x)) x[["format_version"]]
  if (!is_scalar_integerish(version, finite = TRUE) || version < 1) {
    stop_damaged("it has no format version", call)
  }
  if (version > format_version) {
    stop_voteworth(
      c(
        "This object has format version {version}, from a later voteworth.",
        i = "Update the package to open it."
      ),
      "format_version",
      call = call
    )
  }
  for (migrate in migrations[seq_along(migrations) >= version]) x <- migrate(x)
  x$format_version <- format_version
  x
}

# `intact` says for each field whether it holds what the package put there.
check_fields <- function(intact, call) {
  if (!all(intact)) {
    field <- first_few(names(intact)[!intact], 1)
    stop_damaged(paste("its field", field, "was changed"), call)
  }
}
