# The audit on one screen. It shows what the audit holds, and decides nothing.

screen_lines <- 48

#' @export
print.voteworth_audit <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_audit <- function(x, ..., width = getOption("width")) {
  x <- upgrade(x)
  width <- min(max(width, 50), 100)
  above <- c(
    strwrap(paste("Audit of", audit_heading(x$panel)), width),
    "",
    hanging(paste0(x$verdict$topic, ":"), x$verdict$message, width),
    if (!is.null(x$compare_votes)) c("", comparison_lines(x$compare_votes))
  )
  below <- c(
    "", strwrap(paste("Recommendation:", x$recommendation$message), width)
  )
  room <- screen_lines - length(above) - length(below)
  c(above, finding_lines(x$findings, width, room), below)
}

audit_heading <- function(panel) {
  paste0(
    count_of(panel$n_items, "item"), " (",
    if (panel$n_gold == 0) "none" else format_count(panel$n_gold),
    " with gold), ", count_of(panel$n_voters, "voter"), ", ",
    if (panel$open) "open" else count_of(panel$n_classes, "class", "classes"),
    if (panel$n_gold > 0) paste0("; ", 100 * panel$level, "% intervals")
  )
}

# Each message wrapped beside its label.
hanging <- function(labels, messages, width) {
  labels <- paste0(format(labels), " ")
  indent <- strrep(" ", nchar(labels[1]))
  unlist(Map(function(label, message) {
    lines <- strwrap(message, width - nchar(label))
    paste0(c(label, rep(indent, length(lines) - 1)), lines)
  }, labels, messages), use.names = FALSE)
}

comparison_lines <- function(comparison) {
  rows <- comparison[method_field(comparison$method, "headline"), ]
  rows <- rows[!is.na(rows$accuracy), ]
  rows <- rows[order(rows$kind != "vote"), ]
  accuracy <- figure_text(rows$accuracy, rows$lower, rows$upper, as_percent)
  gain <- figure_text(rows$gain, rows$gain_lower, rows$gain_upper, as_points)
  gain[rows$method == "majority"] <- ""
  trimws(which = "right", paste(
    format(c("Cross-validated", rows$label)),
    format(c("accuracy", accuracy)), c("gain in points", gain),
    sep = "  "
  ))
}

# As many findings as there is `room` for, and the codes of the rest. The
# limits of the base method and the warnings come first.
finding_lines <- function(findings, width, room) {
  if (nrow(findings) == 0) {
    return(c("", "No findings."))
  }
  mark <- ifelse(findings$severity == "warning", "!", "i")
  lines <- Map(hanging, mark, findings$message, width)
  base <- c("majority_bloc", "single_voter_better", "inert", "binary_weights")
  urgency <- order(!findings$code %in% base, findings$severity != "warning")
  if (sum(lengths(lines)) > room - 1) room <- room - 2
  shown <- urgency[cumsum(lengths(lines)[urgency]) <= room - 1]
  shown <- union(shown, which(findings$code %in% base))
  rest <- findings$code[-shown]
  c(
    "",
    unlist(lines[shown[order(mark[shown] != "!", shown)]], use.names = FALSE),
    if (length(rest) > 0) {
      hanging("i", paste0("More in $findings: ", toString(rest), "."), width)
    }
  )
}
