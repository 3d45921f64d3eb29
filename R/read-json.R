# Parsing JSON and JSON Lines as harnesses write them.

# Replaces `pattern` outside strings, which must hold no escaped quote.
gsub_outside_strings <- function(pattern, replacement, text) {
  pattern <- paste0("\"[^\"]*+\"(*SKIP)(*FAIL)|", pattern)
  gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE)
}

# Python writes NaN and Infinity, which JSON lacks, and a double would round a
# long id. With `as_typed`, every scalar is text as typed, but 1.0 is 1. Neither
# jsonlite nor yyjsonr keeps a number's text, a NUL or half a surrogate pair.
standard_json <- function(text, as_typed) {
  escapes <- c(
    "\"" = "u0022", u0000 = "u2400",
    "ud[89ab]..\\\\ud[c-f]..(*SKIP)(*FAIL)|\\\\ud[89a-f][0-9a-f]{2}" = "ufffd"
  )
  has_escapes <- grepl("\\", text, fixed = TRUE, useBytes = TRUE)
  for (escape in names(escapes)[has_escapes]) {
    text <- gsub(
      paste0("(?i)\\\\\\\\(*SKIP)(*FAIL)|\\\\", escape),
      paste0("\\\\", escapes[[escape]]), text,
      perl = TRUE, useBytes = TRUE
    )
  }
  number <- if (as_typed) {
    "true|false|-?\\d[\\d.eE+-]*+"
  } else {
    "(?<![\\d.])-?\\d{16,}+(?![.eE])"
  }
  text <- gsub_outside_strings("NaN", "null", text)
  if (as_typed) {
    text <- gsub_outside_strings("(?<=\\d)\\.0++(?![\\deE])", "", text)
  }
  text <- gsub_outside_strings(
    paste0("(-?Infinity|", number, ")"), "\"\\1\"", text
  )
  Encoding(text) <- "UTF-8"
  text
}

# The values in `text`: one for a JSON document, one a line for JSON Lines.
# `slim` turns each batch of values into a list of what is to be kept.
parse_json_values <- function(text, path, call, as_typed = FALSE,
                              slim = identity) {
  check_installed("jsonlite", "to read JSON.", call = call)
  if (is_json_lines(text)) {
    return(parse_json_lines(text, path, call, as_typed, slim))
  }
  value <- try_json(text, as_typed)
  if (is_condition(value)) stop_json(value, "It", path, call)
  slim(list(value))
}

# Within one document, a comma stands between two values.
is_json_lines <- function(text) {
  has <- function(pattern) grepl(pattern, text, perl = TRUE, useBytes = TRUE)
  has("[]}][ \t]*+[\r\n]\\s*+[[{]") && !has("^\\s*+[[{][ \t]*+[\r\n]")
}

# Parsed values take many times the room of their text, hence the batches.
parse_json_lines <- function(text, path, call, as_typed, slim) {
  con <- rawConnection(charToRaw(text))
  on.exit(close(con))
  n_bytes <- nchar(text, "bytes")
  batch_bytes <- max(2^16, n_bytes / 100)
  collect_garbage(n_bytes)
  kept <- list()
  n_read <- 0
  size <- 16
  while (length(lines <- readLines(con, size, warn = FALSE)) > 0) {
    filled <- grep("\\S", lines, perl = TRUE, useBytes = TRUE)
    batch <- paste0("[", paste(lines[filled], collapse = ","), "]")
    values <- try_json(batch, as_typed)
    if (is_condition(values) || length(values) != length(filled)) {
      each <- lapply(lines[filled], try_json, as_typed)
      bad <- Position(is_condition, each, nomatch = 1)
      where <- paste("Line", format_count(n_read + filled[bad]))
      stop_json(Find(is_condition, each) %||% values, where, path, call)
    }
    kept[[length(kept) + 1]] <- slim(values)
    n_read <- n_read + length(lines)
    size <- min(8 * size, ceiling(size * batch_bytes / nchar(batch, "bytes")))
    values <- NULL
    collect_garbage(n_bytes)
  }
  unlist(kept, recursive = FALSE)
}

# The parser recurses, but minify() doesn't, and stops at 128 levels.
try_json <- function(text, as_typed) {
  text <- standard_json(text, as_typed)
  tryCatch(jsonlite::parse_json(jsonlite::minify(text)), error = identity)
}

stop_json <- function(cnd, where, path, call) {
  # Past its first line the parser's message quotes the file, keys and all.
  cause <- sub("(?s)\\.?\n.*", "", conditionMessage(cnd),
    perl = TRUE, useBytes = TRUE
  )
  if (grepl("client cancelled", cause, fixed = TRUE)) {
    stop_file(path, c(x = "It nests deeper than 126 levels."), "limit", call)
  }
  problem <- if (grepl("premature EOF", cause, fixed = TRUE)) {
    "{where} is cut short: its JSON ends too early."
  } else {
    "{where} isn't valid JSON ({cause})."
  }
  stop_file(path, c(x = problem), "format", call)
}

read_json_values <- function(path, call, slim = identity) {
  parse_json_values(read_text(path, call), path, call, slim = slim)
}
