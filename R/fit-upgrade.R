# Fits that earlier releases stored.

# They gain what can be found from their baseline, which version 1 lacks.
#' @export
to_version_3.voteworth_fit <- function(x) { # nolint: object_name_linter.
  x$reliance <- new_reliance(x, x[["regular"]], typical_items(x[["baseline"]]))
  x$score_limits <- score_limits(x[["baseline"]])
  with_stored_gap(x)
}

# The baseline has no item columns, and names those with `uneven` labels.
with_stored_gap <- function(x) {
  baseline <- x[["baseline"]]
  if (!is.null(baseline[["uneven"]])) {
    x$gap <- list(code = "chosen", differs = first_few(baseline$uneven, 2))
  } else if (has_gold(baseline)) {
    if (!is.null(baseline$group)) baseline$group <- as_label(baseline$group)
    x$gap <- recorded_gap(suppressMessages(upgrade(baseline)))
  }
  x
}
