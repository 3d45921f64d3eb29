# CSV and TSV text as a table.

read_delimited <- function(text, path, format, call) {
  check_installed("readr", "to read CSV and TSV files.", call = call)
  format$quote <- format$quote %||% "\""
  format$delim <- format$delim %||% choose_delim(text, format, path, call)
  grid <- parse_delimited(text, format, path, call)
  if (length(grid$bad_quotes) > 0) {
    stop_file(path, c(
      x = "Row {grid$bad_quotes[1]} has a quote that isn't closed at the end
           of its field.",
      i = quote_advice
    ), "format", call)
  }
  table <- grid_to_table(lapply(grid$columns, cell_text), path, format, call)
  table <- fit_row_widths(table, grid$widths[table$row], call)
  warn_if_rows_quoted(grid$columns, format$delim)
  table
}

quote_advice <- "If quotes are plain text in this file, set
  {.code quote = \"\"}. Otherwise put the field in quotes, and double each quote
  inside it."

# readr's first edition reports broken quotes; the second drops their rows.
parse_delimited <- function(text, format, path, call, n_max = Inf) {
  delim <- format$delim
  widths <- suppressWarnings(readr::count_fields(
    charToRaw(text),
    readr::tokenizer_delim(delim, format$quote, skip_empty_rows = FALSE),
    n_max = if (is.finite(n_max)) n_max else -1L
  ))
  width <- max(widths, 1)
  check_table_size(length(widths), width, path, call)
  # The added line fixes the number of columns, whatever is above the header.
  first_line <- paste0(paste0("x", seq_len(width), collapse = delim), "\n")
  columns <- suppressWarnings(readr::with_edition(1, readr::read_delim(
    I(paste0(first_line, text)), delim, format$quote,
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
# The comma loses a tie, as it also occurs in text and in decimals.
choose_delim <- function(text, format, path, call) {
  delims <- c("\t", ";", ",", "|")
  start <- substr(text, 1, 2^20)
  fit <- vapply(delims, function(delim) {
    format$delim <- delim
    grid <- parse_delimited(start, format, path, call, max_header_row)
    rows <- top_rows(lapply(grid$columns, cell_text))
    known <- count_known_names(rows, unlist(format$given))
    filled <- rowSums(rows != "")
    usual <- stats::median(filled[filled > 0])
    c(max(known, 0), min(filled[1], usual), usual)
  }, numeric(3))
  delims[order(-fit[1, ], -fit[2, ], -fit[3, ])[1]]
}

# A stray or missing separator would move votes to another column. Rows may all
# stop at the same column, as Mechanical Turk's do.
fit_row_widths <- function(table, widths, call) {
  width <- max(which(nzchar(names(table$cells))))
  if (all(widths == widths[1]) && widths[1] > 2 && widths[1] < width) {
    unreached <- first_few(names(table$cells)[(widths[1] + 1):width])
    table$notes <- c(table$notes, paste0("No row reaches ", unreached, "."))
    table$cells <- table$cells[seq_len(widths[1])]
    return(table)
  }
  beyond <- Reduce(`|`, lapply(table$cells[-seq_len(width)], nzchar), FALSE)
  bad <- which(widths < width | beyond)
  if (length(bad) > 0) {
    stop_file(table$path, c(
      x = "Row {table$row[bad[1]]} has {count_of(widths[bad[1]], 'field')},
           but the table has {count_of(width, 'column')}.",
      i = "Quote fields that hold the separator, keep the separators of empty
           cells, and delete notes below the table.",
      i = "If the header, separator or quote was mistaken, set {.arg skip},
           {.arg delim} or {.arg quote}."
    ), "format", call)
  }
  table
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
        i = quote_advice
      ), "stray_quote"))
    }
  }
}
