# The file to which answers are appended, a line each, as CSV or JSON Lines.
# It is read back exactly, ids and types included, which read_votes() doesn't
# promise: an id that came back trimmed would be paid for twice.

answer_fields <- c("item", "voter", "answer", "cost", "fingerprint")

check_answer_file <- function(file, call) {
  check_output_path(file, "votes.csv", call)
  if (grepl("[.](tsv|xlsx?|parquet|gz|zip|rds)$", file, ignore.case = TRUE)) {
    stop_argument(file, "the path of a CSV or JSON Lines file", "file", call)
  }
  if (is_jsonl_path(file)) {
    check_installed("jsonlite", "to write JSON Lines.", call = call)
  }
}

is_jsonl_path <- function(file) {
  grepl("[.](jsonl?|ndjson)$", file, ignore.case = TRUE)
}

# `opening` is how a line starts, and `unfinished` matches one that a killed
# process left incomplete. `parse` gives the `rows` and the `rest` of a text.
answer_format <- function(file) {
  if (is_jsonl_path(file)) {
    return(list(
      header = "", opening = "{\"item\":\"",
      unfinished = "^(?:\"(?:[^\"\\\\\n]++|\\\\.?)*+\"?|[^\"}\n])*+\\z",
      write = json_answer_lines, parse = parse_json_answers
    ))
  }
  list(
    header = paste0(paste(answer_fields, collapse = ","), "\n"), opening = "\"",
    unfinished = sprintf(
      "^(?:%s,){0,4}+(?:\"(?:[^\"]++|\"\")*+\"?|[^\",\n]*+)\\z", csv_field
    ),
    write = csv_answer_lines, parse = parse_csv_answers
  )
}

# The rows of `file`, which is made, or mended, so that more can be appended.
open_answer_file <- function(file, call) {
  format <- answer_format(file)
  size <- if (file.exists(file)) file.size(file) else 0
  bytes <- if (size > 0) readBin(file, "raw", size) else raw()
  header <- charToRaw(format$header)
  if (size <= length(header) && starts_alike(bytes, header)) {
    append_bytes(header[seq_along(header) > size], file, call)
    return(NULL)
  }
  # A machine that loses power may leave zeros at the end.
  bytes <- bytes[seq_len(max(0, which(bytes != 0)))]
  if (any(bytes == 0) || !starts_alike(bytes, header)) {
    stop_answer_file(file, 1, call)
  }
  text <- rawToChar(bytes[seq_along(bytes) > length(header)])
  Encoding(text) <- "bytes"
  found <- format$parse(text)
  n_kept <- length(bytes) - nchar(found$rest, "bytes")
  if (nzchar(found$rest) && !is_unfinished(found$rest, format)) {
    stop_answer_file(file, sum(bytes[seq_len(n_kept)] == 10) + 1, call)
  }
  end_file_at(file, n_kept, bytes, call)
  found$rows
}

starts_alike <- function(a, b) {
  shared <- seq_len(min(length(a), length(b)))
  identical(a[shared], b[shared])
}

is_unfinished <- function(rest, format) {
  starts_alike(charToRaw(rest), charToRaw(format$opening)) &&
    grepl(format$unfinished, rest, perl = TRUE, useBytes = TRUE)
}

# Keeps the first `n` of the file's `bytes`, and ends them with a newline.
end_file_at <- function(file, n, bytes, call) {
  if (n < file.size(file)) {
    con <- file(file, "r+b")
    seek(con, n, rw = "write")
    truncate(con)
    close(con)
    inform_voteworth(
      "Removed the last line of {.file {file}}, which was cut short.", "mended"
    )
  }
  if (n > 0 && bytes[n] != 10) append_bytes(as.raw(10), file, call)
}

stop_answer_file <- function(file, line, call) {
  stop_voteworth(
    c(
      "Line {format_count(line)} of {.file {file}} is not as
      {.fn collect_votes} and {.fn run_cascade} write it. Nothing was changed.",
      i = "Mend that line, or name a new {.arg file}. Answers from elsewhere go
      in {.arg votes}."
    ),
    "file",
    call = call
  )
}

write_answers <- function(file, rows, call) {
  lines <- answer_format(file)$write(rows[answer_fields])
  append_bytes(charToRaw(paste0(lines, "\n", collapse = "")), file, call)
}

append_bytes <- function(bytes, file, call) {
  write <- function() {
    con <- file(file, "ab")
    on.exit(close(con))
    writeBin(bytes, con)
  }
  # R only warns when a full disk cuts a file short.
  problem <- catch_cnd(write(), c("error", "warning"))
  if (!is.null(problem)) {
    stop_voteworth(
      "Writing to {.file {file}} failed.", "file",
      parent = problem, call = call
    )
  }
}

csv_field <- "(?:\"(?:[^\"]++|\"\")*+\"|[^\",\r\n]*+)"

# Only text is quoted, so an answer keeps its type. The last field is text, so
# a line is whole when its last quote is there.
csv_answer_lines <- function(rows) {
  fields <- lapply(rows, function(x) {
    if (is.character(x)) {
      paste0("\"", gsub("\"", "\"\"", x, fixed = TRUE), "\"")
    } else {
      as_label(x) %|% ""
    }
  })
  exec(paste, !!!unname(fields), sep = ",")
}

parse_csv_answers <- function(text) {
  line <- paste0(
    "\\G", strrep(paste0("(", csv_field, "),"), 4), "(\"\\w*+\")(?:\r?\n|\\z)"
  )
  found <- gregexpr(line, text, perl = TRUE, useBytes = TRUE)[[1]]
  if (found[1] < 0) {
    return(list(rest = text))
  }
  start <- attr(found, "capture.start")
  cells <- substring(text, start, start + attr(found, "capture.length") - 1)
  Encoding(cells) <- "UTF-8"
  quoted <- startsWith(cells, "\"")
  inside <- substr(cells[quoted], 2, nchar(cells[quoted]) - 1)
  cells[quoted] <- gsub("\"\"", "\"", inside, fixed = TRUE)
  column <- col(start)
  rows <- set_names(split(cells, column), answer_fields)
  rows$cost <- plain_number(rows$cost)
  if (!any(quoted[column == 3])) {
    rows$answer <- utils::type.convert(rows$answer, as.is = TRUE)
  }
  n_read <- sum(attr(found, "match.length"))
  list(
    rows = vctrs::new_data_frame(rows),
    rest = substring(text, n_read + 1, nchar(text, "bytes"))
  )
}

json_answer_lines <- function(rows) {
  con <- rawConnection(raw(), "wb")
  on.exit(close(con))
  jsonlite::stream_out(rows, con, verbose = FALSE, digits = NA, na = "null")
  sub("\n$", "", rawToChar(rawConnectionValue(con)), useBytes = TRUE)
}

parse_json_answers <- function(text) {
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  records <- lapply(lines, function(line) {
    if (jsonlite::validate(line)) jsonlite::parse_json(line)
  })
  is_answer <- function(x) identical(names(x), answer_fields)
  whole <- cumsum(!vapply(records, is_answer, NA)) == 0
  rows <- lapply(set_names(answer_fields), function(field) {
    combine_columns(lapply(records[whole], function(x) x[[field]] %||% NA))
  })
  n_read <- sum(nchar(lines[whole], "bytes") + 1)
  list(
    rows = if (any(whole)) vctrs::new_data_frame(rows),
    rest = substring(text, n_read + 1, nchar(text, "bytes"))
  )
}
