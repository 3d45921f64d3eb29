# How a cascade is shown.

#' @export
print.voteworth_cascade <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_cascade <- function(x, ...) {
  x <- as_cascade(x)
  steps <- tidy(x)
  settings <- x$settings
  own <- settings[settings$confidence == x$confidence, ]
  c(
    paste0(
      "<voteworth cascade> up to ", length(x$voters), " of ",
      count_of(x$n_voters, "voter"), ", from ", count_of(x$n_items, "item")
    ),
    format_fields(c(
      Cost = sprintf(
        "%s calls and a cost of %s an item, against %s for all voters.",
        as_decimal(own$n_asked), as_cost(own$cost), as_cost(x$full_cost)
      ),
      `Held out` = describe_cascade_accuracy(own, x$n_gold),
      Confidence = "The chance that all voters would give the same verdict. The
      chance that it is right is the verdict's `probability`."
    )),
    "", "Order:",
    format_columns(
      voter = encodeString(shorten(steps$voter, 40)),
      cost = as_cost(steps$cost), `asked on` = as_percent(steps$asked, 0),
      `stops at` = as_percent(steps$stop_at, 0)
    ),
    "", "By confidence (* this one):",
    format_columns(
      confidence = paste0(
        settings$confidence,
        ifelse(settings$confidence == x$confidence, "*", "")
      ),
      calls = as_decimal(settings$n_asked), cost = as_cost(settings$cost),
      accuracy = if (!is.na(own$accuracy)) as_percent(settings$accuracy)
    )
  )
}

#' @rdname fit_cascade
#' @param x A cascade.
#' @param ... Must be empty.
#' @method tidy voteworth_cascade
#' @export
tidy.voteworth_cascade <- function(x, ...) {
  check_no_dots()
  x <- as_cascade(x)
  tibble(
    step = seq_along(x$voters), voter = x$voters, cost = x$cost,
    stop_at = x$stop_at, asked = x$asked
  )
}

as_cost <- function(x) format_count(signif(x, 3))

describe_cascade_accuracy <- function(row, n_gold) {
  figures <- if (!is.na(row$accuracy)) {
    sprintf(
      "Right on %s of %s, which is %s against all voters.",
      figure_text(row$accuracy, row$lower, row$upper, as_percent),
      count_of(n_gold, "item"), gain_text(row)
    )
  }
  join_notes(figures, row$note)
}

# A line for each row, with the first column to the left.
format_columns <- function(...) {
  columns <- Filter(length, list(...))
  sides <- c("left", rep("right", length(columns) - 1))
  cells <- Map(
    function(name, column, side) format(c(name, column), justify = side),
    names(columns), columns, sides
  )
  do.call(paste, c("", unname(cells), sep = "  "))
}
