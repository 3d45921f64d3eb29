# The one normaliser of labels, for files, data frames and predict(), in every
# locale. Values of any type compare through their labels: as_label() writes
# them as text, clean_label() evens out what a reader can't see, and
# fold_label() gives the key that the spellings of one class share.
# parse_number() reads them as numbers.

as_label <- function(x) {
  if (inherits(x, "POSIXct")) {
    return(time_label(x))
  }
  if (!is.double(x) || is.object(x)) {
    return(as_utf8(as.character(x)))
  }
  # Unlike as.character(), sprintf() ignores OutDec. Whole numbers are written
  # in full, so that long ids stay distinct, and adding 0 drops the sign of -0.
  whole <- x == trunc(x) & is.finite(x)
  labels <- sprintf(c("%.15g", "%.0f")[1 + whole], x + 0)
  replace(labels, is.na(x), NA)
}

# In the C locale, enc2utf8() would write the bytes of unmarked UTF-8 as "<c3>".
as_utf8 <- function(text) {
  if (!l10n_info()[["UTF-8"]]) {
    unmarked <- which(Encoding(text) == "unknown" & validUTF8(text))
    if (length(unmarked) > 0) Encoding(text[unmarked]) <- "UTF-8"
  }
  enc2utf8(text)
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

undecorate <- function(text) {
  outermost <- paste0("^(?|", paste(decorations, collapse = "|"), ")$")
  for (layer in seq_len(max_decorations)) {
    at <- grep(outermost, text, perl = TRUE)
    if (length(at) == 0) break
    text[at] <- sub(outermost, "\\1", text[at], perl = TRUE)
  }
  text
}

# The key ignores letter case, decorations, and how a number or a logical is
# written. Other signs count, so that "C", "C++" and "C#" stay apart. So do
# lists such as "1,2" and "1,20", and codes too long for a double.
fold_label <- function(labels) {
  # East Asian keyboards type Latin letters in their full-width forms.
  key <- undecorate(chartr("\uff01-\uff5e", "!-~", fold_case(labels)))
  number <- plain_number(key)
  at <- which(abs(number) < 1e15)
  replace(key, at, as_label(number[at]))
}

# The one parser of numbers: a double for each of `x`, or NA. What a value gives
# never depends on the others. A comma marks decimals ("0,5") or thousands
# ("1,000,000"). Where it could be either ("1,000") the value is NA, unless
# `comma` says "decimal" or "thousands".
parse_number <- function(x, comma = "unknown") {
  if (is.numeric(x) || is.logical(x)) {
    return(as.double(x))
  }
  number <- plain_number(as_label(x))
  rest <- which(is.na(number) & !is.na(x))
  text <- undecorate(fold_case(clean_label(x[rest])))
  role <- comma_role(text)
  role[role == "unknown"] <- comma
  text[role == "decimal"] <- chartr(",", ".", text[role == "decimal"])
  text[role == "thousands"] <- gsub(",", "", text[role == "thousands"])
  replace(number, rest, plain_number(text))
}

# Whether each of `x` is written as a number, be it one that could be two.
is_number_text <- function(x) !is.na(parse_number(x, comma = "decimal"))

# parse_number() for values that belong together, so that one comma settles the
# others. Stops if none does.
read_numbers <- function(x, call = caller_env()) {
  number <- parse_number(x)
  open <- which(is.na(number) & !is.na(x))
  open <- open[is_number_text(x[open])]
  if (length(open) == 0) {
    return(number)
  }
  role <- intersect(comma_role(clean_label(x)), c("decimal", "thousands"))
  if (length(role) != 1) {
    stop_voteworth(
      c(
        "The comma in {first_few(unique(x[open]), 2)} may mark decimals or
        thousands.",
        i = "Convert the text to numbers first."
      ),
      "ambiguous_number",
      call = call
    )
  }
  replace(number, open, parse_number(x[open], role))
}

# as.double() alone would also take "0x1A" and "1d3".
plain_number <- function(text) {
  form <- "^[-+]?(inf(inity)?|([0-9]++\\.?[0-9]*+|\\.[0-9]++)(e[-+]?[0-9]+)?)$"
  at <- grep(form, text, perl = TRUE, useBytes = TRUE)
  truth <- match(text, c("false", "true")) - 1
  replace(truth, at, as.double(text[at]))
}

comma_role <- function(text) {
  has <- function(form) grepl(form, text, perl = TRUE)
  decimal <- has("^[-+]?[0-9]*+,[0-9]++(e[-+]?[0-9]+)?$")
  thousands <- has("^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})++(\\.[0-9]*)?$")
  c("none", "decimal", "thousands", "unknown")[1 + decimal + 2 * thousands]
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
  are_many <- function(labels) {
    spellings <- setdiff(fold_label(labels), c(fold_label(abstain), NA))
    length(spellings) > max_guessed_classes
  }
  # The first few mostly settle it, among what may be millions.
  length(classes) == 0 &&
    (are_many(utils::head(labels, 200)) || are_many(labels))
}
