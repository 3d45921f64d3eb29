# From a grid of cells to the table below its header.

# How far down the header may be.
max_header_row <- 30

top_rows <- function(columns) {
  do.call(cbind, lapply(columns, utils::head, max_header_row))
}

count_known_names <- function(rows, names) {
  known <- name_key(c(unlist(column_aliases), names))
  apply(rows, 1, function(row) sum(unique(name_key(row)) %in% known))
}

# A row that is plainly a header, or else the first that is as wide as the
# likeliest: a title or export details fill fewer cells than the header does.
find_header <- function(rows, names) {
  filled <- rowSums(rows != "")
  known <- count_known_names(rows, names) * (filled > 1)
  best <- order(-known, -filled)[1]
  names_items <- name_key(rows[best, 1]) %in% column_aliases$item
  if (known[best] >= 3 || (names_items && filled[best] == max(filled))) {
    return(best)
  }
  # R and pandas write row names under an empty corner.
  columns <- rows[best, ] != ""
  corner <- rows[, 1] == "" & filled > 1 &
    rowSums(rows[, columns, drop = FALSE] == "") == 1
  which(filled >= filled[best] | corner)[1]
}

grid_to_table <- function(columns, path, format, call) {
  row <- which(Reduce(`|`, lapply(columns, nzchar), FALSE))
  row <- row[row > (format$skip %||% 0)]
  check_has_rows(row, path, call)
  top <- top_rows(lapply(columns, `[`, utils::head(row, max_header_row)))
  header <- if (is.null(format$skip)) find_header(top, format$names) else 1
  names(columns) <- top[header, ]
  row <- row[-seq_len(header)]
  row <- setdiff(row, repeated_headers(columns, row, path, call))
  check_has_rows(row, path, call)
  notes <- if (header > 1) {
    paste("Skipped", count_of(header - 1, "row"), "above the header.")
  }
  list(cells = lapply(columns, `[`, row), row = row, path = path, notes = notes)
}

check_has_rows <- function(row, path, call) {
  if (length(row) == 0) {
    stop_file(path, c(x = "It has no rows below a header."), "no_votes", call)
  }
}

# Files pasted end to end repeat their header, perhaps in another order.
repeated_headers <- function(columns, row, path, call) {
  header <- name_key(names(columns))
  for (column in columns) {
    row <- row[name_key(column[row]) %in% header]
    if (length(row) == 0) {
      return(row)
    }
  }
  keys <- lapply(row, function(i) name_key(vapply(columns, `[`, "", i)))
  again <- vapply(keys, setequal, NA, header)
  moved <- row[again & !vapply(keys, function(key) all(key == header), NA)]
  if (length(moved) > 0) {
    stop_file(path, c(
      x = "Row {moved[1]} repeats the header with its columns in another
           order.",
      i = "Read the parts one at a time, and join them with {.fn rbind}."
    ), "format", call)
  }
  row[again]
}
