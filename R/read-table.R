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
    return(read_records(text, path, format, call))
  }
  table <- read_delimited(text, path, format, call)
  paths <- grep("[.]", setdiff(unlist(format$given), names(table$cells)))
  if (length(paths) > 0) follow_paths(table, format$given, call) else table
}

read_parquet_table <- function(path, format, call) {
  check_installed(c("nanoparquet", "bit64"), "to read Parquet.", call = call)
  unreadable <- function(cnd) {
    stop_file(
      path, c(x = "As Parquet, it fails with: {conditionMessage(cnd)}"),
      "format", call
    )
  }
  meta <- tryCatch(nanoparquet::read_parquet_metadata(path), error = unreadable)
  schema <- meta$schema[!is.na(meta$schema$type), ]
  check_table_size(meta$file_meta_data$num_rows, nrow(schema), path, call)
  # A double would round a long id.
  options <- nanoparquet::parquet_options(read_int64_type = "integer64")
  data <- tryCatch(
    nanoparquet::read_parquet(path, options = options),
    error = unreadable
  )
  check_has_rows(seq_len(nrow(data)), path, call)
  chunks <- meta$column_chunks
  cells <- Map(function(x, j) {
    if (is.list(x)) {
      return(lapply(lapply(x, stored_text, schema[j, ]), as.list))
    }
    n_null <- sum(chunks$null_count[chunks$column == j - 1])
    text <- stored_text(x, schema[j, ], has_nulls = !n_null %in% 0)
    is_rounded <- schema$converted_type[j] %in% "DECIMAL" && any(abs(x) >= 2^53)
    if (isTRUE(sum(is.na(text) & !is.nan(x)) > n_null || is_rounded)) {
      stop_file(path, c(
        x = "R can't hold the numbers under {first_few(names(data)[j])}.",
        i = "Write that column as text."
      ), "format", call)
    }
    text
  }, data, seq_along(data))
  table <- list(cells = cells, row = seq_len(nrow(data)), path = path)
  follow_paths(table, format$given, call)
}

# nanoparquet widens a float, which turns 0.1 into 0.100000001, and gives the
# bits of an unsigned integer as signed ones, of which one pattern is R's NA.
stored_text <- function(x, schema, has_nulls = TRUE) {
  if (is_bare_double(x)) {
    return(number_text(x, size = if (schema$type == "FLOAT") 4 else 8))
  }
  text <- as_label(x)
  if (!grepl("^UINT_(32|64)", schema$converted_type)) {
    return(text)
  }
  at <- which(x < 0)
  if (is.integer(x)) {
    text[at] <- as_label(x[at] + 2^32)
  } else {
    # 2^64 is 18446744073 billion and 709551616.
    billions <- x[at] %/% 1000000000L
    rest <- as.double(x[at] - billions * 1000000000L) + 709551616
    billions <- as.double(billions) + 18446744073 + rest %/% 1e9
    text[at] <- sprintf("%.0f%09.0f", billions, rest %% 1e9)
  }
  replace(text, is.na(x) & !has_nulls, as_label(2^(63 - 32 * is.integer(x))))
}
