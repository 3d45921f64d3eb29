# Cascades that earlier releases stored.

# They called the agreement at which they stop their confidence.
#' @export
to_version_3.voteworth_cascade <- function(x) { # nolint: object_name_linter.
  names(x)[names(x) == "confidence"] <- "agreement"
  names(x$settings)[names(x$settings) == "confidence"] <- "agreement"
  x$release_at <- x$give_up_at <- numeric(length(x$voters))
  x <- with_stored_gap(with_reliance(x, typical_items(x$baseline)))
  if (has_label_gap(x)) {
    figures <- setdiff(names(x$settings), c("agreement", "n_asked", "cost"))
    x$settings[figures] <- NA_real_
    x$settings$note <- gap_note(x$gap)
  }
  x
}
