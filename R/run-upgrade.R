# Cascades that earlier releases stored.

# They called the agreement at which they stop their confidence.
#' @export
to_version_3.voteworth_cascade <- function(x) {
  names(x)[names(x) == "confidence"] <- "agreement"
  names(x$settings)[names(x$settings) == "confidence"] <- "agreement"
  x$release_at <- x$give_up_at <- numeric(length(x$voters))
  x <- with_stored_gap(with_reliance(x, typical_items(x$baseline)))
  if (has_label_gap(x)) {
    figures <- c("accuracy", "lower", "upper", "gain", "gain_lower", "gain_upper")
    x$settings[figures] <- NA_real_
    x$settings$note <- gap_note(x$gap)
  }
  x
}
