# Vectors of answers and ids, whatever their type.

# Factor levels in their order, numbers by value, text in the C locale.
order_values <- function(x) {
  if (is.character(x)) x <- as_utf8(x)
  if (inherits(x, "integer64")) {
    # vctrs sorts them by value, also past the digits of a double.
    return(vctrs::vec_order(x))
  }
  order(x, method = "radix")
}

# 64-bit integers as doubles where that loses nothing, and as text otherwise.
from_integer64 <- function(x) {
  if (!inherits(x, "integer64")) {
    return(x)
  }
  number <- suppressWarnings(as.double(x))
  if (all(abs(number) < 2^53, na.rm = TRUE)) number else as.character(x)
}

sort_text <- function(x) x[order_values(x)]

# `x` in the type of `like` where that loses nothing, and as text otherwise.
cast_like <- function(x, like) {
  x <- from_integer64(x)
  like <- from_integer64(like)
  if (is.null(x) || is.object(like) || is.character(like)) {
    return(x)
  }
  number <- parse_number(x)
  cast <- suppressWarnings(as.vector(number, typeof(like)))
  labels <- clean_label(x)
  # A double rounds the whole numbers past 2^53.
  kept <- cast == number & (abs(number) < 2^53 | labels == as_label(number))
  if (isTRUE(all(is.na(labels) | kept))) cast else x
}

# The columns of a wide table as one vector. Factors match by label.
combine_columns <- function(columns) {
  columns <- unname(as.list(columns))
  if (!all(vapply(columns, inherits, NA, "integer64"))) {
    columns <- lapply(columns, from_integer64)
  }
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

# The distinct `values` of a column in order of appearance, and each row's
# position `at` among them.
index_values <- function(x) {
  found <- core_number_values(x)
  values <- unname(x[found$first])
  # The core compares bits, which differ for one text in two encodings.
  if (!vctrs::vec_duplicate_any(values)) {
    return(list(values = values, at = found$at))
  }
  distinct <- vctrs::vec_unique(values)
  list(values = distinct, at = vctrs::vec_match(values, distinct)[found$at])
}

# As index_values(), for `ids`, of which none may be missing.
index_ids <- function(x, what, call) {
  index <- index_values(x)
  ids <- index$values
  at <- index$at
  missing <- if (is_text(ids)) is.na(clean_label(ids, call)) else is.na(ids)
  if (any(missing)) {
    stop_voteworth(
      c(
        "Every row needs its {what}, and these have none:
        {join_few(utils::head(which(missing[at]), 5), sum(missing[at]))}.",
        i = "Fill them in or remove them."
      ),
      "missing_id",
      call = call
    )
  }
  list(ids = ids, at = at)
}

# A shuffle that draws no random numbers, and keeps classes that come in turn
# from filling a fold each.
fixed_shuffle <- function(n) {
  prime <- 1000003
  order((seq_len(n)^2 %% prime * 618033) %% prime)
}

pair_ids <- function(a, b) {
  as.vector(vctrs::vec_group_id(vctrs::data_frame(a = a, b = b)))
}
