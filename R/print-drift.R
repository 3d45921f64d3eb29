# How a check for drift is shown.

#' @export
print.voteworth_drift <- function(x, ...) {
  if (all(c("check", "voter", "after", "p_value", "drifted") %in% names(x))) {
    writeLines(strwrap(drift_headline(x), getOption("width")))
  }
  NextMethod()
}

# It reads the rows alone, so that it stays true of a filtered table.
drift_headline <- function(rows) {
  n_tested <- sum(!is.na(rows$p_value))
  if (n_tested == 0) {
    return("Nothing could be tested.")
  }
  if (!any(rows$drifted)) {
    return(paste0("No drift found in ", count_of(n_tested, "check"), "."))
  }
  down <- rows$voter[rows$drifted & is_down(rows)]
  named <- setdiff(rows$voter[rows$drifted], c(NA, down))
  overall <- rows$check[rows$drifted & is.na(rows$voter)]
  sentences(
    "Drift:",
    if (length(down) > 0) paste("No vote from", paste0(first_few(down), ".")),
    if (isTRUE(attr(rows, "live")) && any(rows$drifted & hides_cause(rows))) {
      c("The votes changed.", unknown_cause)
    } else if ("all_voters" %in% overall) {
      common_cause
    } else if (length(named) > 0) {
      paste(first_few(named), "changed.")
    },
    if (any(overall != "all_voters")) "The verdicts' accuracy changed."
  )
}
