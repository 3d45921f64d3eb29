# From a file of any format to a table of text. `format` holds the arguments of
# read_votes() that concern the file, and the column names that were `given`.

read_table_file <- function(path, format, call) {
  if (is_zip(path)) {
    return(read_sheet(path, format, call))
  }
  if (identical(readBin(path, "raw", 4), charToRaw("PAR1"))) {
    return(read_parquet_table(path, format, call))
  }
  text <- read_text(path, call,
    encoding = format$encoding,
    hint = "Save it as CSV UTF-8 or xlsx, or set {.arg encoding}: Excel on
            Windows writes {.val windows-1252} or {.val UTF-16}."
  )
  is_json <- grepl("[.](jsonl?|ndjson)([.]gz)?$", path, ignore.case = TRUE) ||
    grepl("^\\s*(\\[\\s*)?\\{\\s*\"", text, perl = TRUE, useBytes = TRUE)
  if (is_json) {
    read_records(text, path, format, call)
  } else {
    read_delimited(text, path, format, call)
  }
}

read_parquet_table <- function(path, format, call) {
  check_installed(c("nanoparquet", "bit64"), "to read Parquet.", call = call)
  unreadable <- function(cnd) {
    stop_file(
      path, c(x = "As Parquet, it fails with: {conditionMessage(cnd)}"),
      "format", call
    )
  }
  info <- tryCatch(nanoparquet::read_parquet_info(path), error = unreadable)
  check_table_size(info$num_rows, info$num_cols, path, call)
  # A double would round a long id.
  options <- nanoparquet::parquet_options(read_int64_type = "integer64")
  data <- tryCatch(
    nanoparquet::read_parquet(path, options = options),
    error = unreadable
  )
  check_has_rows(seq_len(nrow(data)), path, call)
  as_text <- function(x) if (is_bare_double(x)) number_text(x) else as_label(x)
  cells <- lapply(data, function(x) {
    if (is.list(x)) lapply(lapply(x, as_text), as.list) else as_text(x)
  })
  table <- list(cells = cells, row = seq_len(nrow(data)), path = path)
  follow_paths(table, format$given, call)
}
