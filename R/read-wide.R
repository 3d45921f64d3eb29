# Tables with a column a voter, and the tables that resemble them.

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
    inform_voteworth(
      "Left out {first_few(summaries)} at the end, as a summary of the rows
       above. Move up any that is an item.",
      "summary_row"
    )
  }
  length(summaries)
}

# A table with a row a voter becomes one with a row an item.
transpose_table <- function(table, call) {
  header <- names(table$cells)
  if (length(table$nested) > 0) {
    check_not_nested(table, list(voters = seq_along(header)), call)
  }
  filled <- vapply(table$cells, function(x) any(nzchar(x)), NA)
  rest <- setdiff(which(filled | nzchar(header)), 1)
  described <- rest[is_known_name(header[rest])]
  row <- setdiff(rest, described)
  check_has_rows(row, table$path, call)
  check_table_size(length(row), length(table$row), table$path, call)
  grid <- do.call(rbind, unname(table$cells[row]))
  cells <- c(list(header[row]), lapply(seq_along(table$row), function(j) {
    grid[, j]
  }))
  names(cells) <- c("item", table$cells[[1]])
  notes <- c(table$notes, if (length(described) > 0) {
    paste0("Not taken for items: ", first_few(header[described]), ".")
  })
  list(cells = cells, row = row, path = table$path, notes = notes)
}

# Only a name such as "item" says that the rows are items; "id" doesn't.
check_not_transposed <- function(table, roles, call) {
  says_items <- setdiff(unlist(column_aliases[c("item", "weak_item")]), "id")
  key <- column_keys(table, roles$item)
  if (!isFALSE(table$oriented) || length(key) != 1 || key %in% says_items) {
    return(invisible())
  }
  rows <- table$cells[[roles$item]]
  columns <- names(table$cells)[roles$voters]
  by_number <- length(rows) > 1 && length(columns) > max(length(rows), 3)
  if (key %in% column_aliases$voter ||
    look_like_voters(rows, columns, by_number)) {
    stop_table(table, c(
      x = "The voters may be the columns {first_few(columns, 3)} or the rows
           {first_few(rows, 3)}.",
      i = "Set {.code transpose = FALSE} for the columns, or
           {.code transpose = TRUE} for the rows."
    ), "ambiguous", call)
  }
}
