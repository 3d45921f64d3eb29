# JSON as harnesses write it, and safe access to what comes back.

# Replaces `pattern` outside strings, which must hold no escaped quote.
gsub_outside_strings <- function(pattern, replacement, text) {
  pattern <- paste0("\"[^\"]*+\"(*SKIP)(*FAIL)|", pattern)
  gsub(pattern, replacement, text, perl = TRUE, useBytes = TRUE)
}

# Python writes NaN and Infinity, which JSON lacks, and a double would round a
# long id. With `as_typed`, every number keeps its spelling, but 1.0 is 1.
standard_json <- function(text, as_typed) {
  text <- gsub(
    "\\\\\\\\(*SKIP)(*FAIL)|\\\\\"", "\\\\u0022", text,
    perl = TRUE, useBytes = TRUE
  )
  number <- if (as_typed) {
    "-?\\d[\\d.eE+-]*+"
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
parse_json_values <- function(text, path, call, as_typed = FALSE) {
  check_installed("jsonlite", "to read JSON.", call = call)
  text <- standard_json(text, as_typed)
  whole <- try_json(text)
  if (!is_condition(whole)) {
    return(list(whole))
  }
  text <- gsub("\r\n?", "\n", text, perl = TRUE, useBytes = TRUE)
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  filled <- which(grepl("\\S", lines, perl = TRUE, useBytes = TRUE))
  if (length(filled) == 1 || !jsonlite::validate(lines[filled[1]])) {
    stop_json(whole, "It", path, call)
  }
  values <- try_json(paste0("[", paste(lines[filled], collapse = ","), "]"))
  if (is_condition(values) || length(values) != length(filled)) {
    line <- Find(function(i) is_condition(try_json(lines[i])), filled)
    stop_json(try_json(lines[line]), paste("Line", line), path, call)
  }
  values
}

# The parser recurses, but minify() doesn't, and stops at 128 levels.
try_json <- function(text) {
  tryCatch(jsonlite::parse_json(jsonlite::minify(text)), error = identity)
}

stop_json <- function(cnd, where, path, call) {
  # Past its first line the parser's message quotes the file, keys and all.
  cause <- sub("(?s)\\.?\n.*", "", conditionMessage(cnd),
    perl = TRUE, useBytes = TRUE
  )
  if (grepl("client cancelled", cause, fixed = TRUE)) {
    stop_file(
      path, c(x = "It nests too deeply: the limit is 126 levels."), "limit", call
    )
  }
  problem <- if (grepl("premature EOF", cause, fixed = TRUE)) {
    "{where} is cut short: its JSON ends too early."
  } else {
    "{where} isn't valid JSON ({cause})."
  }
  stop_file(path, c(x = problem), "format", call)
}

read_json_values <- function(path, call) {
  parse_json_values(read_text(path, call), path, call)
}

# Records, whether they came as lines or as one array.
as_records <- function(values) {
  if (length(values) == 1 && is_json_array(values[[1]])) values[[1]] else values
}

is_json_array <- function(x) {
  is.list(x) && is.null(names(x))
}

is_json_object <- function(x) {
  is.list(x) && !is.null(names(x))
}

# `x[[a]][[b]]`, or NULL where a step is missing or of another type.
dig <- function(x, ...) {
  for (step in list(...)) {
    if (!is.list(x) || (is.numeric(step) && step > length(x))) {
      return(NULL)
    }
    x <- x[[step]]
  }
  x
}

dig_list <- function(x, ...) {
  x <- dig(x, ...)
  if (is.list(x)) x else list()
}

dig_text <- function(x, ...) {
  scalar_text(dig(x, ...))
}

each_text <- function(records, ...) {
  vapply(records, dig_text, "", ..., USE.NAMES = FALSE)
}

# A JSON scalar as text; NA for null, "", arrays and objects.
scalar_text <- function(x) {
  if (is.character(x)) {
    if (nzchar(x)) x else NA_character_
  } else if (is.logical(x)) {
    tolower(x)
  } else if (is.numeric(x)) {
    # The fewest digits that give the same number back.
    text <- sprintf("%.*g", 15:17, as.double(x))
    text[match(x, as.numeric(text), 3)]
  } else {
    NA_character_
  }
}

# Any JSON value as text, such that equal values give equal text.
value_text <- function(x) {
  if (!is.list(x) || length(x) == 0) {
    return(scalar_text(x))
  }
  as.character(jsonlite::toJSON(
    sort_keys(x),
    auto_unbox = TRUE, digits = NA, null = "null"
  ))
}

sort_keys <- function(x) {
  if (!is.list(x)) {
    return(x)
  }
  if (is_json_object(x)) {
    x <- x[order(names(x), method = "radix")]
  }
  lapply(x, sort_keys)
}

# A short stand-in for an item's content, to tell whether two logs mean the
# same item.
fingerprint <- function(...) {
  content <- unlist(sort_keys(list(...)), use.names = FALSE)
  hash(charToRaw(enc2utf8(paste(content, collapse = "\037"))))
}
