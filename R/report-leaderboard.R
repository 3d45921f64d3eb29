# A report's section on the slices that the audit ranked.

leaderboard_section <- function(audit) {
  means <- audit[["estimate_mean"]]
  if (is.null(means)) {
    return(NULL)
  }
  board <- leaderboard(means)
  columns <- lapply(board$columns[-2], function(cells) {
    structure(replace(cells, cells == "-", NA), class = "figures")
  })
  list(
    html_paragraphs(c(
      audit$verdict$message[audit$verdict$topic == "Systems"],
      sprintf(
        "The judges' bias can differ by %s. The corrected figure removes it by
        each one's own labels, which must be a random sample of its items.",
        board$by
      )
    )),
    html_figure(
      autoplot(means),
      "The judges' own figure and the corrected one, with intervals. The next
      table has the figures.",
      rows_height(length(board$names), 0.45, 2)
    ),
    html_table(
      paste("Ranked by the", ranked_figure(means)),
      c(board$columns[2], columns), board$remarks
    )
  )
}

# The arguments of audit_panel() that gave the leaderboard, as R code.
leaderboard_arguments <- function(audit) {
  given <- attributes(audit[["estimate_mean"]])[c("by", "value")]
  given <- Filter(length, given)
  paste(
    sprintf(", %s = %s", names(given), vapply(given, deparse1, "")),
    collapse = ""
  )
}
