# One sheet of an xlsx workbook as a table.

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
      col_names = FALSE, col_types = "list", .name_repair = "minimal",
      progress = FALSE
    ), error = foreign)
    lapply(unname(as.list(cells)), sheet_text)
  }
  sheets <- tryCatch(readxl::excel_sheets(path), error = foreign)
  sheet <- choose_sheet(sheets, read_columns, path, format, call)
  table <- grid_to_table(read_columns(sheet), path, format, call)
  if (length(sheets) > 1) {
    table$notes <- c(paste0(
      "Sheet: ", first_few(sheet), ", not ", first_few(setdiff(sheets, sheet)),
      "."
    ), table$notes)
  }
  table
}

# As stored, 1.1 is "1.1000000000000001" and a date a number of days.
sheet_text <- function(cells) {
  values <- vctrs::vec_unique(cells)
  text <- vapply(values, function(value) {
    if (is.object(value)) format(value) else as_label(value)
  }, "")
  cell_text(text)[vctrs::vec_match(cells, values)]
}

choose_sheet <- function(sheets, read_columns, path, format, call) {
  if (is.numeric(format$sheet)) {
    check_number(format$sheet, max = length(sheets), arg = "sheet", call = call)
    return(sheets[format$sheet])
  }
  if (!is.null(format$sheet)) {
    return(match_choice(format$sheet, sheets, arg = "sheet", call = call))
  }
  if (length(sheets) == 1) {
    return(sheets)
  }
  # Votes take three columns, and a second table two; notes have fewer.
  second <- !is.null(format$pair)
  tables <- Filter(function(sheet) {
    columns <- read_columns(sheet, max_header_row)
    length(columns) > 0 && any(rowSums(top_rows(columns) != "") >= 3 - second)
  }, sheets)
  if (length(tables) != 1) {
    stop_file(path, c(
      x = "It has the sheets {first_few(sheets, 10)}.",
      i = if (second) {
        "Give the one you mean as a data frame, from
         {.code readxl::read_xlsx(path, sheet, col_types = \"text\")}."
      } else {
        "Choose one with {.arg sheet}."
      }
    ), "ambiguous", call)
  }
  tables
}
