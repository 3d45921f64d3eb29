# Checks for arguments at the public boundary.

stop_argument <- function(x, expected, arg, call) {
  stop_voteworth(
    "{.arg {arg}} must be {expected}, not {describe_value(x)}.",
    "argument",
    call = call
  )
}

describe_value <- function(x) {
  if (is.null(x)) {
    "NULL"
  } else if (is_string(x)) {
    first_few(x)
  } else if (is.atomic(x) && length(x) == 1) {
    format(x)
  } else {
    sprintf("a <%s> of length %d", class(x)[1], length(x))
  }
}

check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is_bool(x)) {
    stop_argument(x, "TRUE or FALSE", arg, call)
  }
}

check_string <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is_string(x)) {
    stop_argument(x, "one string", arg, call)
  }
}

check_function <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!is.function(x)) {
    stop_argument(x, "a function", arg, call)
  }
}

check_number <- function(x, min = -Inf, max = Inf, whole = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  is_number <- is.numeric(x) && length(x) == 1 && is.finite(x)
  if (is_number && all(x >= min, x <= max, !whole || x == trunc(x))) {
    return(invisible())
  }
  kind <- if (whole) "a whole number" else "a number"
  range <- if (is.finite(max)) {
    paste("from", format_count(min), "to", format_count(max))
  } else if (is.finite(min)) {
    paste("of at least", format_count(min))
  }
  stop_argument(x, paste(c(kind, range), collapse = " "), arg, call)
}

# Like match.arg(), but exact and classed. The whole of `choices`, as a
# function's default gives it, means the first.
match_choice <- function(x, choices, multiple = FALSE, arg = caller_arg(x),
                         call = caller_env()) {
  if (!multiple && identical(x, choices)) {
    return(choices[1])
  }
  most <- if (multiple) Inf else 1
  well_formed <- is.character(x) && length(x) >= 1 && length(x) <= most
  wrong <- if (well_formed) setdiff(x, choices) else list(x)
  if (length(wrong) > 0) {
    expected <- paste(
      if (multiple) "among" else "one of", first_few(choices, length(choices))
    )
    stop_argument(wrong[[1]], expected, arg, call)
  }
  unique(x)
}

# A misspelt argument would otherwise vanish into the dots.
check_no_dots <- function(..., call = caller_env()) {
  if (...length() > 0) {
    given <- names2(enexprs(...))
    stop_voteworth(
      "Unused argument{?s}: {.arg {ifelse(nzchar(given), given, '...')}}.",
      "argument",
      given = given,
      call = call
    )
  }
}
