# From a CSV, TSV, JSON Lines or xlsx file to a table of text. A table is a
# list of its `cells` (named columns, "" where empty), the file's number for
# each `row`, its `path`, and `notes` on what was passed over.

# How far down the header may be.
max_header_row <- 30
max_table_cells <- 2e8

read_table_file <- function(path, format, call) {
  if (is_zip(path)) {
    return(read_sheet(path, format, call))
  }
  text <- read_text(path, call,
    encoding = format$encoding,
    hint = "Save it as CSV UTF-8 or xlsx, or set {.arg encoding}: Excel on
            Windows writes {.val windows-1252} or {.val UTF-16}."
  )
  is_json <- grepl("[.](jsonl?|ndjson)([.]gz)?$", path, ignore.case = TRUE) ||
    grepl("^\\s*(\\[\\s*)?\\{\\s*\"", text, perl = TRUE, useBytes = TRUE)
  if (is_json) {
    read_records(text, path, call)
  } else {
    read_delimited(text, path, format, call)
  }
}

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
  table <- grid_to_table(grid$columns, path, format, call)
  check_row_widths(table, grid$widths[table$row], call)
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
    columns = lapply(unname(as.list(columns)), cell_text),
    widths = widths,
    bad_quotes = problems$row[grepl("quote", problems$expected, fixed = TRUE)]
  )
}

check_table_size <- function(n_rows, n_columns, path, call) {
  if (n_columns > 1e5 || as.numeric(n_rows) * n_columns > max_table_cells) {
    stop_file(path, c(
      x = "It has {count_of(n_columns, 'column')}. The limits are 100,000
           columns and {format_count(max_table_cells)} cells.",
      i = "Write a row a vote, with an item, a voter and an answer."
    ), "limit", call)
  }
}

cell_text <- function(x) {
  clean_text(x) %|% ""
}

# The separator that reveals the most known column names, then the most columns.
choose_delim <- function(text, names, path, call) {
  delims <- c(",", ";", "\t", "|")
  start <- substr(text, 1, 2^20)
  fit <- vapply(delims, function(delim) {
    grid <- parse_delimited(start, delim, path, call, max_header_row)
    rows <- top_rows(grid$columns)
    c(max(count_known_names(rows, names), 0), sum(utils::head(rows, 1) != ""))
  }, numeric(2))
  delims[order(-fit[1, ], -fit[2, ])[1]]
}

top_rows <- function(columns) {
  do.call(cbind, lapply(columns, utils::head, max_header_row))
}

count_known_names <- function(rows, names) {
  known <- name_key(c(unlist(column_aliases), names))
  apply(rows, 1, function(row) sum(unique(name_key(row)) %in% known))
}

# The first row with the most known names, unless a row above is as wide: a
# title or export details fill fewer cells than the header does.
find_header <- function(rows, names) {
  filled <- rowSums(rows != "")
  best <- order(-count_known_names(rows, names) * (filled > 1), -filled)[1]
  which(filled >= filled[best])[1]
}

grid_to_table <- function(columns, path, format, call) {
  row <- which(Reduce(`|`, lapply(columns, nzchar), FALSE))
  row <- row[row > (format$skip %||% 0)]
  if (length(row) < 2) {
    stop_file(path, c(x = "It has no rows below a header."), "no_votes", call)
  }
  top <- top_rows(lapply(columns, `[`, utils::head(row, max_header_row)))
  header <- if (is.null(format$skip)) find_header(top, format$names) else 1
  names(columns) <- top[header, ]
  row <- row[-seq_len(header)]
  # Files pasted end to end repeat their header.
  repeats_header <- Reduce(`&`, Map(
    function(x, name) x[row] == name, columns, names(columns)
  ))
  row <- row[!repeats_header]
  if (length(row) == 0) {
    stop_file(path, c(x = "It has no rows below a header."), "no_votes", call)
  }
  notes <- if (header > 1) {
    paste("Skipped", count_of(header - 1, "row"), "above the header.")
  }
  list(cells = lapply(columns, `[`, row), row = row, path = path, notes = notes)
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

read_sheet <- function(path, format, call) {
  check_installed("readxl", "to read xlsx files.", call = call)
  foreign <- function(cnd) {
    stop_file(
      path, c(x = "It is a zip archive, but not a whole xlsx workbook."),
      "format", call
    )
  }
  members <- tryCatch(utils::unzip(path, list = TRUE), error = foreign)
  check_size(sum(members$Length), path, call)
  read_columns <- function(sheet, last_row = NA) {
    cells <- tryCatch(readxl::read_xlsx(
      path, sheet,
      range = readxl::cell_limits(c(1, 1), c(last_row, NA)),
      col_names = FALSE, col_types = "text", .name_repair = "minimal",
      progress = FALSE
    ), error = foreign)
    lapply(unname(as.list(cells)), cell_text)
  }
  sheets <- tryCatch(readxl::excel_sheets(path), error = foreign)
  sheet <- choose_sheet(sheets, read_columns, path, format, call)
  table <- grid_to_table(read_columns(sheet), path, format, call)
  if (length(sheets) > 1) {
    table$notes <- c(paste0("Sheet: ", first_few(sheet), "."), table$notes)
  }
  table
}

choose_sheet <- function(sheets, read_columns, path, format, call) {
  if (!is.null(format$sheet)) {
    return(match_choice(format$sheet, sheets, arg = "sheet", call = call))
  }
  if (length(sheets) == 1) {
    return(sheets)
  }
  # Votes take three columns; a sheet of notes or of gold has fewer.
  tables <- Filter(function(sheet) {
    columns <- read_columns(sheet, max_header_row)
    length(columns) > 2 && any(rowSums(top_rows(columns) != "") > 2)
  }, sheets)
  if (length(tables) != 1) {
    stop_file(path, c(
      x = "It has the sheets {first_few(sheets, 10)}.",
      i = "Choose one with {.arg sheet}."
    ), "ambiguous", call)
  }
  tables
}

read_records <- function(text, path, call) {
  records <- as_records(parse_json_values(text, path, call, as_typed = TRUE))
  is_record <- vapply(records, is_json_object, NA)
  if (!all(is_record)) {
    stop_file(
      path, c(x = "Record {which(!is_record)[1]} isn't a JSON object."),
      "format", call
    )
  }
  row <- rep(seq_along(records), lengths(records))
  values <- unlist(unname(records), recursive = FALSE)
  if (length(values) == 0) {
    stop_file(path, c(x = "It has no records."), "no_votes", call)
  }
  key <- cell_text(names(values))
  check_table_size(length(records), vctrs::vec_unique_count(key), path, call)
  twice <- which(occurrence(row, key) > 1)[1]
  if (!is.na(twice)) {
    stop_file(
      path, c(x = "Record {row[twice]} has {first_few(key[twice])} twice."),
      "ambiguous", call
    )
  }
  text <- cell_text(vapply(values, scalar_text, "", USE.NAMES = FALSE))
  cells <- lapply(
    split(seq_along(key), factor(key, unique(key))),
    function(i) replace(character(length(records)), row[i], text[i])
  )
  nested <- unique(key[vapply(values, is.list, NA) & lengths(values) > 0])
  list(cells = cells, row = seq_along(records), path = path, nested = nested)
}
