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

# rlang's own checks, with this package's classes on their errors.
with_argument_class <- function(check) {
  withCallingHandlers(check, rlang_error = function(cnd) {
    class(cnd) <- c("voteworth_error_argument", "voteworth_error", class(cnd))
    stop(cnd)
  })
}

match_choice <- function(x, choices, multiple = FALSE, arg = caller_arg(x),
                         call = caller_env()) {
  if (length(x) == 0) stop_argument(x, "a string", arg, call)
  unique(with_argument_class(
    arg_match(
      x, choices,
      multiple = multiple, error_arg = arg, error_call = call
    )
  ))
}

check_no_dots <- function(call = caller_env()) {
  with_argument_class(check_dots_empty(call, call = call))
}

check_values <- function(x, arg, call) {
  plain <- is.atomic(x) && !is.raw(x) && !is.complex(x) && length(dim(x)) < 2
  if (!is.null(x) && !plain) {
    stop_argument(x, "a vector of text, numbers or logicals", arg, call)
  }
  x
}

check_unique_names <- function(names, what, call) {
  twice <- unique(names[duplicated(names)])
  if (length(twice) > 0) {
    stop_voteworth(
      "{what} need distinct names, and these are repeated: {first_few(twice)}.",
      "duplicate_names",
      call = call
    )
  }
}

check_known <- function(names, known, arg, whose, call) {
  unknown <- setdiff(names, known)
  if (length(unknown) > 0) {
    stop_voteworth(
      c(
        "{.arg {arg}} names what is no {whose} of the panel:
        {first_few(unknown)}.",
        i = "Its {whose}s are {first_few(known)}."
      ),
      "unknown_name",
      call = call
    )
  }
}

is_text <- function(x) is.character(x) || is.factor(x)

is_complete_text <- function(x) is.character(x) && !anyNA(x)
