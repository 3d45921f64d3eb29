# Values of different types are compared through their labels.

# Whole numbers are written out in full, so that long ids stay distinct.
as_label <- function(x) {
  if (!is.double(x) || is.object(x)) {
    return(enc2utf8(as.character(x)))
  }
  labels <- as.character(x)
  whole <- which(x == trunc(x) & is.finite(x))
  # Adding zero turns a negative zero into zero.
  labels[whole] <- sprintf("%.0f", x[whole] + 0)
  labels[is.na(x)] <- NA
  labels
}

# A label without the blanks around it; NA if nothing is left.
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
  blank <- "[\\s\u00a0]"
  labels <- trimws(labels, whitespace = blank)
  labels[!nzchar(labels)] <- NA
  labels
}

# What the spellings of one class share. A column with gaps often comes back
# from other software with "1.0" for "1".
fold_label <- function(labels) {
  tolower(sub("^(-?[0-9]+)\\.0+$", "\\1", labels))
}

# Matches exactly where it can, and with `fold` by spelling otherwise.
match_label <- function(labels, table, fold) {
  at <- match(labels, table, incomparables = NA)
  if (fold) {
    loose <- is.na(at)
    at[loose] <- match(
      fold_label(labels[loose]), fold_label(table),
      incomparables = NA
    )
  }
  at
}

# Factor levels in their order, numbers by value, text in the C locale.
order_values <- function(x) {
  if (is.character(x)) x <- enc2utf8(x)
  order(x, method = "radix")
}

# `x` in the type of `like` where that loses nothing, and as text otherwise.
cast_like <- function(x, like) {
  if (is.null(x) || is.object(like) || is.character(like)) {
    return(x)
  }
  number <- if (is.logical(x) || is.numeric(x)) {
    as.double(x)
  } else {
    parse_number(clean_label(x))
  }
  cast <- suppressWarnings(as.vector(number, typeof(like)))
  if (isTRUE(all(is.na(clean_label(x)) | cast == number))) cast else x
}

parse_number <- function(labels) {
  number <- suppressWarnings(as.double(labels))
  truth <- match(tolower(labels), c("false", "true")) - 1
  ifelse(is.na(number), truth, number)
}

# The columns of a wide table as one vector. Factors match by label.
combine_columns <- function(columns) {
  columns <- unname(as.list(columns))
  typed <- Filter(function(x) is.factor(x) || !all(is.na(x)), columns)
  classes <- unique(lapply(typed, class))
  is_plain_number <- function(x) !is.object(x) && !is.character(x)
  if (length(typed) > 0 && all(vapply(typed, is.factor, TRUE))) {
    return(factor(
      unlist(lapply(columns, as.character)), combine_levels(typed),
      ordered = all(vapply(typed, is.ordered, TRUE))
    ))
  }
  if (length(classes) > 1 && !all(vapply(typed, is_plain_number, TRUE))) {
    return(unlist(lapply(columns, as_label)))
  }
  vctrs::list_unchop(lapply(columns, function(x) {
    if (all(is.na(x))) rep(NA, length(x)) else x
  }))
}

# The levels' own order if the columns agree on one, so that the order of the
# columns never settles a tie.
combine_levels <- function(factors) {
  levels <- unique(lapply(factors, levels))
  longest <- levels[[which.max(lengths(levels))]]
  agrees <- function(own) identical(longest[longest %in% own], own)
  if (all(vapply(levels, agrees, TRUE))) {
    return(longest)
  }
  levels <- unique(unlist(levels))
  levels[order_values(levels)]
}
