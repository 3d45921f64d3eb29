# Safe access to parsed JSON.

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
    number_text(x)
  } else {
    NA_character_
  }
}

# The fewest digits that give the same number of `size` bytes back.
number_text <- function(x, size = 8) {
  text <- rep(NA_character_, length(x))
  left <- which(!is.na(x))
  for (digits in if (size == 4) 6:9 else 15:17) {
    text[left] <- sprintf("%.*g", digits, as.double(x[left]))
    back <- as.numeric(text[left])
    if (size == 4) back <- readBin(writeBin(back, raw(), 4), 0, length(back), 4)
    left <- left[back != x[left]]
    if (length(left) == 0) break
  }
  text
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
