# The arguments of read_votes().

is_columns <- function(x, most = Inf) {
  is_position <- is.numeric(x) && isTRUE(all(x >= 1 & x == trunc(x)))
  (is.character(x) || is_position) && !anyNA(x) &&
    length(x) >= 1 && length(x) <= most
}

check_given_column <- function(x, arg, call) {
  takes_table <- arg %in% c("gold", "source", "group")
  is_valid <- is_columns(x, if (arg == "answer") 1 else Inf) ||
    (isFALSE(x) && (takes_table || arg == "item")) ||
    (is.data.frame(x) && takes_table)
  if (!is_valid) {
    stop_argument(x, paste0(
      if (arg == "answer") "one column" else "columns",
      " by name or position",
      if (takes_table) ", a file's path, a data frame or FALSE"
    ), arg, call)
  }
}

check_given_columns <- function(given, call) {
  for (arg in names(given)) check_given_column(given[[arg]], arg, call)
  if (has_name(given, "voters") && any(has_name(given, c("voter", "answer")))) {
    stop_voteworth(
      "Give {.arg voters} for a wide table, or {.arg voter} and {.arg answer}
       for a long one, not both.",
      "argument",
      call = call
    )
  }
}

# Names and positions are known before the file is read, so that they can be
# paths. Any other selection waits for selected_columns().
named_columns <- function(selection) {
  value <- tryCatch(eval_tidy(selection), error = function(cnd) NULL)
  if (is_columns(value)) value
}

selected_columns <- function(selection, table, call) {
  if (quo_is_null(selection)) {
    return(NULL)
  }
  named <- which(nzchar(names(table$cells)) & !duplicated(names(table$cells)))
  chosen <- try_fetch(
    tidyselect::eval_select(selection, table$cells[named], error_call = call),
    error = function(cnd) {
      stop_voteworth(
        "Can't select {.arg item_data} among {list_columns(table)}.", "column",
        parent = cnd, call = call
      )
    }
  )
  if (length(chosen) > 0) set_names(named[chosen], names(chosen))
}

table_format <- function(sheet, delim, skip, encoding, header, quote, call) {
  check_string(encoding, call = call)
  if (is.numeric(sheet)) {
    check_number(sheet, min = 1, whole = TRUE, call = call)
  } else if (!is.null(sheet)) {
    check_string(sheet, call = call)
  }
  if (!is.null(delim) && !(is_string(delim) && nchar(delim, "bytes") == 1)) {
    stop_argument(delim, "one character", "delim", call)
  }
  if (!is_string(quote) || nchar(quote, "bytes") > 1) {
    stop_argument(quote, "one character, or \"\" for none", "quote", call)
  }
  if (!is.null(skip)) check_number(skip, min = 0, whole = TRUE, call = call)
  if (!is.null(header)) check_flag(header, call = call)
  list(
    sheet = sheet, delim = delim, skip = skip, encoding = encoding,
    header = header, quote = quote
  )
}
