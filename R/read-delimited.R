# CSV and TSV text as a table.

read_delimited <- function(text, path, format, call) {
  check_installed("readr", "to read CSV and TSV files.", call = call)
  delim <- format$delim %||% choose_delim(text, format$names, path, call)
  grid <- parse_delimited(text, delim, path, call)
  if (length(grid$bad_quotes) > 0) {
    stop_file(path, c(
      x = "Row {grid$bad_quotes[1]} has a quote that isn't closed at the end
           of its field.",
      i = "Put the field in quotes, and double each quote inside it."
    ), "format", call)
  }
  table <- grid_to_table(lapply(grid$columns, cell_text), path, format, call)
  check_row_widths(table, grid$widths[table$row], call)
  warn_if_rows_quoted(grid$columns, delim)
  table
}

# readr's first edition reports broken quotes; the second drops their rows.
parse_delimited <- function(text, delim, path, call, n_max = Inf) {
  widths <- suppressWarnings(readr::count_fields(
    charToRaw(text), readr::tokenizer_delim(delim, skip_empty_rows = FALSE),
    n_max = if (is.finite(n_max)) n_max else -1L
  ))
  width <- max(widths, 1)
  check_table_size(length(widths), width, path, call)
  # The added line fixes the number of columns, whatever is above the header.
  first_line <- paste0(paste0("x", seq_len(width), collapse = delim), "\n")
  columns <- suppressWarnings(readr::with_edition(1, readr::read_delim(
    I(paste0(first_line, text)), delim,
    col_types = strrep("c", width), na = character(), trim_ws = TRUE,
    n_max = n_max, skip_empty_rows = FALSE, progress = FALSE
  )))
  problems <- readr::problems(columns)
  list(
    columns = unname(as.list(columns)),
    widths = widths,
    bad_quotes = problems$row[grepl("quote", problems$expected, fixed = TRUE)]
  )
}

# The separator that reveals the most known column names, then the most columns.
choose_delim <- function(text, names, path, call) {
  delims <- c(",", ";", "\t", "|")
  start <- substr(text, 1, 2^20)
  fit <- vapply(delims, function(delim) {
    grid <- parse_delimited(start, delim, path, call, max_header_row)
    rows <- top_rows(lapply(grid$columns, cell_text))
    c(max(count_known_names(rows, names), 0), sum(utils::head(rows, 1) != ""))
  }, numeric(2))
  delims[order(-fit[1, ], -fit[2, ])[1]]
}

# A stray or missing separator would move votes to another column.
check_row_widths <- function(table, widths, call) {
  width <- max(which(nzchar(names(table$cells))))
  beyond <- Reduce(`|`, lapply(table$cells[-seq_len(width)], nzchar), FALSE)
  bad <- which(widths < width | beyond)
  if (length(bad) > 0) {
    stop_file(table$path, c(
      x = "Row {table$row[bad[1]]} has {count_of(widths[bad[1]], 'field')},
           but the header names {width}.",
      i = "Quote fields that hold the separator, keep the separators of empty
           cells, and delete notes below the table.",
      i = "If the header or separator was mistaken, set {.arg skip} or
           {.arg delim}."
    ), "format", call)
  }
}

# Two stray quotes in one column make a single field of the rows between them.
warn_if_rows_quoted <- function(columns, delim) {
  width <- length(columns)
  for (column in seq_len(width)) {
    at <- grep("\n", columns[[column]], fixed = TRUE)
    lines <- strsplit(sprintf("%s\n", columns[[column]][at]), "\n")
    holds_rows <- vapply(lines, function(line) {
      found <- nchar(line) - nchar(gsub(delim, "", line, fixed = TRUE))
      whole <- rep(width - 1, length(line) - 2)
      all(found == c(width - column, whole, column - 1))
    }, NA)
    if (width > 2 && any(holds_rows)) {
      return(warn_voteworth(c(
        "Row {at[holds_rows][1]} has a quoted field that looks like
         several rows, whose votes would be lost.",
        i = "If a quote is part of the text, put the field in quotes and double
             each quote inside it."
      ), "stray_quote"))
    }
  }
}
