# The cells of a wide table as a row a vote.

lengthen <- function(columns, voters) {
  n_items <- length(columns$item) - count_summary_rows(columns$item)
  rows <- lapply(voters, function(x) which(!x[seq_len(n_items)] %in% ""))
  sparse <- sum(lengths(rows)) < 0.5 * n_items * length(voters)
  if (sparse && !anyDuplicated(columns$item)) {
    # A full first row keeps the voters in the file's order.
    rows <- lapply(rows, union, 1L)
    rows[[1]] <- c(rows[[1]], setdiff(seq_len(n_items), unlist(rows)))
  } else {
    rows[] <- list(seq_len(n_items))
  }
  row <- unlist(rows, use.names = FALSE)
  by_row <- order(row)
  c(lapply(columns, `[`, row[by_row]), list(
    voter = rep(names(voters), lengths(rows))[by_row],
    answer = unlist(Map(`[`, voters, rows), use.names = FALSE)[by_row]
  ))
}

summary_names <- c(
  "total", "totals", "grandtotal", "sum", "count", "mean", "average", "avg",
  "overall", "accuracy", "agreement", "kappa"
)

count_summary_rows <- function(item) {
  last_item <- max(which(!name_key(item) %in% summary_names), 1)
  summaries <- item[-seq_len(last_item)]
  if (length(summaries) > 0) {
    warn_voteworth(
      "Left out {first_few(summaries)} at the end, as a summary of the rows
       above. Move up any that is an item.",
      "summary_row"
    )
  }
  length(summaries)
}
