# The one normaliser of labels, for files, data frames and predict(), in every
# locale. Values of any type compare through their labels: as_label() writes
# them as text, clean_label() evens out what a reader can't see, and
# fold_label() gives the key that the spellings of one class share.

as_label <- function(x) {
  if (inherits(x, "POSIXct")) {
    return(time_label(x))
  }
  if (!is.double(x) || is.object(x)) {
    return(enc2utf8(as.character(x)))
  }
  # Unlike as.character(), sprintf() ignores OutDec. Whole numbers are written
  # in full, so that long ids stay distinct, and adding 0 drops the sign of -0.
  whole <- x == trunc(x) & is.finite(x)
  labels <- sprintf(c("%.15g", "%.0f")[1 + whole], x + 0)
  replace(labels, is.na(x), NA)
}

# as.character() drops the fractions of a second, which may tell ids apart.
time_label <- function(x) {
  micro <- round(as.double(x) %% 1 * 1e6)
  if (all(micro == 0, na.rm = TRUE)) {
    return(as.character(x))
  }
  labels <- sprintf("%s.%06.0f", format(x, "%Y-%m-%d %H:%M:%S"), micro)
  replace(labels, is.na(x), NA)
}

# Accents as macOS stores them, and no-break spaces and minus signs as web pages
# have them, become the usual ones. Blanks are trimmed; NA if nothing is left.
clean_label <- function(x, call = caller_env()) {
  labels <- as_label(x)
  if (!all(validUTF8(labels))) {
    stop_voteworth(
      c(
        "Some values are not valid text.",
        i = "Read the data again with its {.arg encoding} stated."
      ),
      "encoding",
      call = call
    )
  }
  wide <- grep("[^\x01-\x7f]", labels, perl = TRUE, useBytes = TRUE)
  text <- gsub("\u00a0", " ", utf8::utf8_normalize(labels[wide]), fixed = TRUE)
  labels[wide] <- gsub("\u2212", "-", text, fixed = TRUE)
  # Looking behind keeps a long run of blanks from taking quadratic time.
  labels <- gsub("^\\s+|(?<!\\s)\\s++$", "", labels, perl = TRUE)
  replace(labels, !nzchar(labels), NA)
}

# Unicode's case folding, as tolower() depends on the locale.
fold_case <- function(text) {
  utf8::utf8_normalize(as.character(text), map_case = TRUE)
}

# What models put around a verdict. Each pattern captures what is inside.
decorations <- c(
  "\\*(.+)\\*", "`(.+)`", "\"(.+)\"", "'(.+)'", "\u201c(.+)\u201d",
  "\\[\\[([^],[]+)\\]\\]", "\\(([a-z])\\)", "\\[([a-z])\\]", "(.*[^.])\\."
)
max_decorations <- 6

# The key ignores letter case, decorations, and how a number or a logical is
# written. Other signs count, so that "C", "C++" and "C#" stay apart.
fold_label <- function(labels) {
  key <- fold_case(labels)
  outermost <- paste0("^(?|", paste(decorations, collapse = "|"), ")$")
  for (layer in seq_len(max_decorations)) {
    at <- grep(outermost, key, perl = TRUE)
    if (length(at) == 0) break
    key[at] <- sub(outermost, "\\1", key[at], perl = TRUE)
  }
  key <- sub("^(-?)\\.([0-9]+)$", "\\10.\\2", key, perl = TRUE)
  key <- sub("^(-?[0-9]++)(\\.[0-9]*[1-9]|\\.(?=0))0*$", "\\1\\2", key,
    perl = TRUE
  )
  key <- sub("^(-?[0-9]+)\\.$", "\\1", key, perl = TRUE)
  truth <- match(key, c("false", "true"))
  ifelse(is.na(truth), key, c("0", "1")[truth])
}

# Matches exactly where it can, and with `fold` by spelling otherwise.
match_label <- function(labels, table, fold) {
  at <- match(labels, table, incomparables = NA)
  loose <- is.na(at) & !is.na(labels)
  if (fold && any(loose) && length(table) > 0) {
    at[loose] <- match(
      fold_label(labels[loose]), fold_label(table),
      incomparables = NA
    )
  }
  at
}

max_guessed_classes <- 26

guess_open <- function(labels, classes, abstain) {
  spellings <- setdiff(fold_label(labels), c(fold_label(abstain), NA))
  length(classes) == 0 && length(spellings) > max_guessed_classes
}
