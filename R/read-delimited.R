# CSV and TSV text as a table.

read_delimited <- function(text, path, format, call) {
  check_installed("readr", "to read CSV and TSV files.", call = call)
  quote <- format$quote %||% "\""
  delim <- format$delim %||% choose_delim(text, quote, unlist(format$given))
  widths <- suppressWarnings(readr::count_fields(
    charToRaw(text),
    readr::tokenizer_delim(delim, quote, skip_empty_rows = FALSE)
  ))
  width <- max(widths, 1)
  check_table_size(length(widths), width, path, call)
  # The added line fixes the number of columns, whatever is above the header.
  first_line <- paste0(paste0("x", seq_len(width), collapse = delim), "\n")
  # readr's first edition reports broken quotes; the second drops their rows.
  grid <- suppressWarnings(readr::with_edition(1, readr::read_delim(
    I(paste0(first_line, text)), delim, quote,
    col_types = strrep("c", width), na = character(), trim_ws = TRUE,
    skip_empty_rows = FALSE, progress = FALSE
  )))
  problems <- readr::problems(grid)
  columns <- unname(as.list(grid))
  stray <- c(
    problems$row[grepl("quote", problems$expected, fixed = TRUE)],
    if (!startsWith(text, quote)) quoted_rows(columns, delim, text)
  )
  if (length(stray) > 0) {
    stop_file(path, c(
      x = "Row {min(stray)} has a quote that isn't closed at the end of its
           field.",
      i = "If quotes are plain text in this file, set {.code quote = \"\"}.
           Otherwise put the field in quotes, and double each quote inside it."
    ), "format", call)
  }
  table <- grid_to_table(lapply(columns, cell_text), path, format, call)
  fit_row_widths(table, widths[table$row], call)
}

# The separator that reveals the most known `names`, then the most columns. The
# comma loses a tie, as it also occurs in text and in decimals. The guesses of
# vroom and data.table take it there, and vroom's fails under a title.
choose_delim <- function(text, quote, names) {
  delims <- c("\t", ";", ",", "|")
  start <- charToRaw(substr(text, 1, 2^18))
  fit <- vapply(delims, function(delim) {
    con <- rawConnection(start)
    on.exit(close(con))
    rows <- replicate(max_header_row, simplify = FALSE, suppressWarnings(scan(
      con, "",
      sep = delim, quote = quote, nlines = 1, na.strings = character(),
      strip.white = TRUE, quiet = TRUE, encoding = "UTF-8"
    )))
    filled <- vapply(rows, function(row) sum(nzchar(row)), 1)
    usual <- stats::median(filled[filled > 0])
    known <- vapply(rows, count_known_names, 1, names)
    c(max(known), min(filled[1], usual), usual)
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
# A text of several lines may have as many separators by chance. Unlike rows, it
# has blanks after them, or is in a file whose header is quoted too.
quoted_rows <- function(columns, delim, text) {
  spaced <- function(x) grepl(paste0(delim, " "), x, fixed = TRUE)
  rows_are_spaced <- spaced(sub("[\r\n].*", "", substr(text, 1, 1e4)))
  width <- length(columns)
  unlist(lapply(seq_len(width)[width > 1], function(column) {
    at <- grep("\n", columns[[column]], fixed = TRUE)
    at <- at[rows_are_spaced | !spaced(columns[[column]][at])]
    lines <- strsplit(sprintf("%s\n", columns[[column]][at]), "[\r\n]+")
    at[vapply(lines, function(line) {
      found <- nchar(line) - nchar(gsub(delim, "", line, fixed = TRUE))
      whole <- rep(width - 1L, max(length(line) - 2, 0))
      length(line) + width > 4 &&
        identical(found, c(width - column, whole, column - 1L))
    }, NA)]
  }))
}
