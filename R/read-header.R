# From a grid of cells to the table below its header.

# How far down the header may be.
max_header_row <- 30

top_rows <- function(columns) {
  do.call(cbind, lapply(columns, utils::head, max_header_row))
}

count_known_names <- function(row, names) {
  row <- name_key(row[nchar(row, "bytes") < 200])
  sum(unique(row) %in% c(unlist(column_aliases, FALSE, FALSE), name_key(names)))
}

# A row that is plainly a header, or else the first that is as wide as the
# likeliest: a title or export details fill fewer cells than the header does.
find_header <- function(rows, names) {
  filled <- rowSums(rows != "")
  known <- apply(rows, 1, count_known_names, names) * (filled > 1)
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
  names <- unlist(format$given)
  top <- top_rows(lapply(columns, `[`, utils::head(row, max_header_row)))
  at <- if (is.null(format$skip)) find_header(top, names) else 1
  below <- row[-seq_len(at)]
  header <- format$header %||%
    is_header(top[at, ], columns, below, path, format, call)
  notes <- NULL
  if (header) {
    names(columns) <- top[at, ]
    row <- setdiff(below, repeated_headers(columns, below, path, call))
    if (at > 1) {
      notes <- paste("Skipped", count_of(at - 1, "row"), "above the header.")
    }
  } else {
    is_pair <- length(columns) == length(format$pair)
    names(columns) <- if (is_pair) format$pair else seq_along(columns)
  }
  check_has_rows(row, path, call)
  list(cells = lapply(columns, `[`, row), row = row, path = path, notes = notes)
}

# A row looks like those below it if its cells recur there, apart from their
# numbers. A second table has no argument to settle the doubt, and needs none.
is_header <- function(cells, columns, below, path, format, call) {
  shape <- function(x) gsub("-?[0-9][0-9.,]*(e-?[0-9]+)?", "0", x)
  below <- utils::head(below, 1000)
  recurs <- nzchar(cells) & vapply(seq_along(cells), function(j) {
    shape(cells[j]) %in% shape(columns[[j]][below])
  }, NA)
  names_columns <- cells[1] == "" ||
    count_known_names(cells[!recurs], unlist(format$given)) > 0
  # Columns are given by position mostly where they have no names.
  enough <- if (isTRUE(format$by_position)) 1 else min(2, length(cells) / 2)
  if (names_columns || sum(recurs) < enough) {
    return(TRUE)
  }
  if (is.null(format$pair)) {
    stop_file(path, c(
      x = "Its first row, {first_few(cells)}, looks like the rows below it.",
      i = "If it holds votes, set {.code header = FALSE} and give the columns
           by position, as in {.code voter = 1, item = 2, answer = 3}.",
      i = "If it names the columns, set {.code header = TRUE}."
    ), "ambiguous", call)
  }
  FALSE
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
