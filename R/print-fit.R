# How a fit is shown.

#' @export
print.voteworth_fit <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_fit <- function(x, ...) {
  x <- as_fit(x)
  describe <- if (is_score(x)) score_fit_fields else class_fit_fields
  c(
    paste0(
      "<voteworth fit> ", x$method, ", from ", count_of(x$n_items, "item"),
      " and ", count_of(length(x$voters), "voter")
    ),
    format_fields(c(
      describe(x, tidy(x)),
      Labels = if (!is.null(x$baseline)) label_sample_note(x$baseline)
    ))
  )
}

# Lines of "Name: text", wrapped and aligned.
format_fields <- function(fields) {
  labels <- format(paste0(names(fields), ":"))
  lines <- Map(function(label, text) {
    strwrap(
      text, getOption("width") - nchar(label),
      initial = paste0(label, " "), prefix = strrep(" ", nchar(label) + 1)
    )
  }, labels, fields)
  unlist(lines, use.names = FALSE)
}

#' The weights of a fit
#'
#' @param x A fit from [fit_vote()].
#' @param ... Must be empty.
#'
#' @return A tibble with a row for each voter:
#' * `voter`, `source`.
#' * `weight`. For `"dawid_skene"`, `"stacked"` and `"auto"` with gold, it is
#'   what a vote adds to the log odds of its answer against another, averaged
#'   over the classes. It is negative where the voter's answer, given the other
#'   votes, speaks against itself. Otherwise only the ratios of weights matter.
#'   On scores it is what one standard deviation of the voter's score adds to
#'   the combined score, whose own standard deviation is 1.
#' * `voice`: 1 over the number of the voter's copies, itself included. It is
#'   1 for methods that don't look for copies.
#' * `note`: what the weights leave out, and `NA` where they are the whole rule.
#'   To apply a fit elsewhere, use [export_rule()].
#' @method tidy voteworth_fit
#' @export
#' @examples
#' tidy(fit_vote(ten_voters))
tidy.voteworth_fit <- function(x, ...) {
  check_no_dots()
  x <- as_fit(x)
  tibble(
    voter = x$voters,
    source = voter_sources(x),
    weight = x$parameters[["weight"]],
    voice = x$parameters[["voice"]] %||% 1,
    note = weights_caveat(x)
  )
}

weights_caveat <- function(fit) {
  has <- function(name) has_name(fit$parameters, name)
  rest <- first_reason(
    "each voter's scale" = is_score(fit),
    "terms for each class" = has("table") || has("lean"),
    "a term for no voter being right, which moves the confidence" = has("none")
  )
  note <- "Not the whole rule, which also has %s. Use export_rule()."
  if (is.na(rest)) rest else sprintf(note, rest)
}
