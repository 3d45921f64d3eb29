# Panels that earlier releases stored.

# They have no design, so it is found as for a new panel.
#' @export
to_version_3.voteworth_panel <- function(x) { # nolint: object_name_linter.
  x[c("stratum", "design")] <- list(NULL)
  check_panel(x, NULL)
  settle_design(x, call = NULL)
}
