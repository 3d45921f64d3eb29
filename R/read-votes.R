#' Read votes from a spreadsheet or text file
#'
#' Reads a CSV, TSV, JSON Lines or xlsx file, long (a row a vote) or wide (a row
#' an item and a column a voter). Text files may be gzipped. A message says
#' which columns were taken. Where a file can be read in two ways, the error
#' names both and the argument that decides.
#'
#' @section Column names:
#' Names match in any letter case, and with or without blanks and underscores.
#'
#' | role | usual names |
#' | --- | --- |
#' | item | `r list_aliases("item")` |
#' | voter | `r list_aliases("voter")` |
#' | answer | `r list_aliases("answer")` |
#' | gold | `r list_aliases("gold")` |
#' | source | `r list_aliases("source")` |
#' | group | `r list_aliases("group")` |
#'
#' A table with neither a voter nor an answer column is wide. Its voters are the
#' remaining columns, apart from such ones as `notes`, `category` and
#' `majority`. Where a name such as `gpt_confidence`, or a column's values,
#' leave doubt, you are asked for `voters`.
#'
#' A second table needs a column of items (for `source`, of voters), named as in
#' the votes or in the usual way, and a column of values.
#'
#' @section Values:
#' Everything is read as text, without the blanks around it, so the ids `007`
#' and `7` differ and `T` and `None` are answers. Empty rows and a title above
#' the header are passed over.
#'
#' A cell of a workbook gives its value and not its display: the number 7 shown
#' as `007` is `7`, a date is `2024-01-31`, and an error such as `#N/A` is
#' empty.
#'
#' @section Limits:
#' A file may unpack to 1 GB, and JSON may nest 126 levels deep.
#'
#' @section Wide tables:
#' A text file may have 100,000 columns and 200 million cells, empty ones
#' included. Last rows with names such as `Total`, `Mean` or `Accuracy` are left
#' out, with a warning.
#'
#' @param path The path of a file, as a string.
#' @param item,voter,answer The names of these columns, each a string. `NULL`
#'   looks for the usual names. `item = FALSE` numbers the rows of a wide table.
#' @param voters The names of the voters' columns in a wide table, as a
#'   character vector.
#' @param gold,source,group Each the name of a column; or a second table, as a
#'   data frame or the path of a file, with a row an item (for `source`, a row a
#'   voter); or `FALSE` for none. `NULL` looks for the usual names.
#' @param na All values that mean no vote, or no gold, source or group, as a
#'   character vector such as `c("NA", "-")`. An empty cell always does.
#' @param sheet The sheet of an xlsx file, as a string or a position. Needed
#'   only if several sheets hold a table.
#' @param delim The separator, as one character. `NULL` chooses among comma,
#'   semicolon, tab and `|`.
#' @param skip The number of rows above the header. `NULL` finds the header.
#' @param encoding The encoding of a text file, as a string that [iconv()]
#'   knows.
#' @returns The long table, which [vote_panel()] and every analysis take: a
#'   tibble with the character columns `item`, `voter` and `answer` (`NA` for an
#'   abstention) and, where known, `gold`, `source` and `group`. A wide table
#'   that is mostly empty doesn't get a row for each empty cell, but every item
#'   and voter keeps at least one.
#' @family readers
#' @examplesIf rlang::is_installed("readr")
#' files <- system.file("extdata", package = "voteworth")
#' read_votes(file.path(files, "judges-wide.csv"))
#'
#' read_votes(
#'   file.path(files, "crowd-labels.csv"),
#'   gold = file.path(files, "crowd-truth.csv")
#' )
#' @export
read_votes <- function(path, item = NULL, voter = NULL, answer = NULL,
                       voters = NULL, gold = NULL, source = NULL, group = NULL,
                       na = "NA", sheet = NULL, delim = NULL, skip = NULL,
                       encoding = "UTF-8") {
  call <- current_env()
  check_file(path)
  given <- Filter(Negate(is.null), list(
    item = item, voter = voter, answer = answer, voters = voters,
    gold = gold, source = source, group = group
  ))
  check_given_columns(given, call)
  if (!is.character(na)) {
    stop_argument(na, "a character vector", "na", call)
  }
  format <- table_format(sheet, delim, skip, encoding, call)
  format$names <- unlist(Filter(is.character, given), use.names = FALSE)

  table <- read_table_file(path, format, call)
  second <- Filter(
    function(x) is_second_table(x, table),
    given[intersect(names(given), c("gold", "source", "group"))]
  )
  given[names(second)] <- FALSE
  roles <- assign_columns(table, given, call)
  columns <- table_votes(table, roles, call)
  header <- lapply(roles, function(i) names(table$cells)[i])
  for (role in names(second)) {
    other <- second_table(second[[role]], role, encoding, call)
    columns[[role]] <- look_up(other, role, columns, header, na, call)
  }
  for (role in setdiff(names(columns), c("item", "voter"))) {
    columns[[role]][columns[[role]] %in% na] <- NA
  }
  votes <- exec(new_long_table, !!!columns)
  check_answers_read(votes, table, call)
  warn_if_case_differs(votes$item, "items")
  warn_if_case_differs(votes$voter, "voters")
  inform_columns(votes, table, roles)
  votes
}

is_column_argument <- function(x, arg) {
  switch(arg,
    voters = is.character(x) && length(x) > 0 && !anyNA(x),
    voter = ,
    answer = is_string(x),
    item = is_string(x) || isFALSE(x),
    is_string(x) || isFALSE(x) || is.data.frame(x)
  )
}

check_given_columns <- function(given, call) {
  for (arg in names(given)) {
    if (!is_column_argument(given[[arg]], arg)) {
      expected <- switch(arg,
        voters = "names of columns",
        gold = ,
        source = ,
        group = "a column's name, a file's path, a data frame or FALSE",
        "a column's name"
      )
      stop_argument(given[[arg]], expected, arg, call)
    }
  }
  if (has_name(given, "voters") && any(has_name(given, c("voter", "answer")))) {
    stop_voteworth(
      "Give {.arg voters} for a wide table, or {.arg voter} and {.arg answer}
       for a long one, not both.",
      "argument",
      call = call
    )
  }
}

table_format <- function(sheet, delim, skip, encoding, call) {
  check_string(encoding, call = call)
  if (is.numeric(sheet)) {
    check_number(sheet, min = 1, whole = TRUE, call = call)
  } else if (!is.null(sheet)) {
    check_string(sheet, call = call)
  }
  if (!is.null(delim) && !(is_string(delim) && nchar(delim, "bytes") == 1)) {
    stop_argument(delim, "one character", "delim", call)
  }
  if (!is.null(skip)) {
    check_number(skip, min = 0, whole = TRUE, call = call)
  }
  list(sheet = sheet, delim = delim, skip = skip, encoding = encoding)
}

# The arguments of new_long_table(), from a long or a wide table.
table_votes <- function(table, roles, call) {
  nested <- intersect(names(table$cells)[unlist(roles)], table$nested)
  if (length(nested) > 0) {
    stop_file(table$path, c(
      x = "The values of {first_few(nested)} are arrays or objects.",
      i = "Write one flat record a vote or an item, or name other columns."
    ), "format", call)
  }
  columns <- lapply(roles[names(roles) != "voters"], function(i) {
    table$cells[[i]]
  })
  columns$item <- columns$item %||% as.character(seq_along(table$row))
  for (role in intersect(c("item", "voter"), names(columns))) {
    check_ids(columns[[role]], role, table, call)
  }
  if (is.null(roles$voters)) {
    return(columns)
  }
  if (!is.null(roles$source)) {
    stop_voteworth(
      "A wide table has no place for sources: give {.arg source} a table with
       the columns {.field voter} and {.field source}.",
      "argument",
      call = call
    )
  }
  lengthen(columns, table$cells[roles$voters])
}

inform_columns <- function(votes, table, roles) {
  header <- names(table$cells)
  single <- roles[intersect(names(column_aliases), names(roles))]
  name <- vapply(header[unlist(single)], first_few, "")
  taken <- sprintf("%s = %s", names(single), sub("^\"\"$", "the first", name))
  # In a wide table an empty cell is as likely an item the voter never saw.
  abstentions <- if (is.null(roles$voters)) "answers empty or in {.arg na}"
  unused <- setdiff(header[free_columns(table, roles)], "")
  inform_read(votes, abstentions, c(
    i = if (length(taken) > 0) "Columns: {paste(taken, collapse = ', ')}.",
    i = if (length(unused) > 0) "Not used: {first_few(unused, 10)}.",
    i = if (!is.null(table$notes)) "{paste(table$notes, collapse = ' ')}"
  ))
}
