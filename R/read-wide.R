# Wide tables: which columns are voters, and their cells as a row a vote.

wide_columns <- function(table, roles, given, call) {
  header <- names(table$cells)
  # R and pandas write row names under an empty header.
  if (is.null(roles$item) && header[1] == "") {
    roles$item <- 1L
  }
  if (is.null(roles$item) && !isFALSE(given$item)) {
    stop_lacking(table, "item", call)
  }
  if (is.null(roles$voters)) {
    roles$voters <- possible_voters(table, roles)
    check_guessed_voters(table, roles, call)
  }
  roles
}

check_guessed_voters <- function(table, roles, call) {
  header <- names(table$cells)
  filled <- vapply(table$cells, function(x) any(nzchar(x)), NA)
  unnamed <- setdiff(which(header == "" & filled), 1)
  voters <- header[roles$voters]
  twice <- unique(voters[duplicated(voters)])
  item <- if (!is.null(roles$item)) table$cells[[roles$item]]
  again <- unique(item[duplicated(item) & nzchar(item)])
  odd <- odd_columns(table$cells[roles$voters], table$cells[roles$gold])
  problem <- if (length(voters) == 0) {
    "It has no column of votes, only {list_columns(table)}."
  } else if (length(unnamed) > 0) {
    "Column {unnamed[1]} has values but no name."
  } else if (length(twice) > 0) {
    "Several columns are called {first_few(twice)}."
  } else if (length(again) > 0) {
    "It names no voter column, like a wide table, but repeats the items
     {first_few(again)}, like a long one."
  } else if (length(odd) > 0) {
    "The values under {first_few(odd)} aren't the answers that the other
     columns hold."
  }
  if (!is.null(problem)) {
    stop_file(table$path, c(
      x = problem,
      i = "Name the voters' columns with {.arg voters}, or those of a long
           table with {.arg voter} and {.arg answer}."
    ), "ambiguous", call)
  }
}

# Where the other columns share a few classes, the names of those that hold
# something else, such as a note or a count.
odd_columns <- function(voters, gold) {
  columns <- lapply(c(voters, gold), function(x) {
    fold_label(x[!x %in% c("", "NA")])
  })
  seen <- unlist(lapply(columns, unique), use.names = FALSE)
  shared <- unique(seen[duplicated(seen)])
  fit <- vapply(columns, function(x) mean(x %in% shared), 1)
  odd <- fit < 0.25 & lengths(columns) > 2
  classes <- unique(unlist(columns[!odd], use.names = FALSE))
  if (length(shared) == 0 || length(classes) > max_guessed_classes) {
    return(character())
  }
  names(voters)[odd[seq_along(voters)]]
}

lengthen <- function(columns, voters) {
  n_items <- length(columns$item) - has_summary_row(columns$item)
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

has_summary_row <- function(item) {
  last <- item[length(item)]
  summaries <- c("total", "totals", "grandtotal", "mean", "average", "accuracy")
  found <- length(item) > 1 && name_key(last) %in% summaries
  if (found) {
    warn_voteworth(
      "Left out the last row, {first_few(last)}, as a summary of the others.
       If it is an item, move it up.",
      "summary_row"
    )
  }
  found
}
