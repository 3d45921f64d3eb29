# From a file of any format to a table of text.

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
