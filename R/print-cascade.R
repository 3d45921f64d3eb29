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
  own <- own_setting(x)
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
      Promise = describe_promise(x),
      `Held out` = describe_cascade_accuracy(own, x),
      `One voter` = describe_single_voter(x[["single"]]),
      Samples = describe_samples(steps$sample_of)
    )),
    "", "Order:", format_steps(steps),
    if (nrow(settings) > 1) {
      table <- format_settings(settings, x$agreement)
      c("", "By agreement (* this one):", table)
    }
  )
}

max_shown_steps <- 10

format_steps <- function(steps) {
  n_more <- nrow(steps) - max_shown_steps
  shown <- utils::head(steps, max_shown_steps)
  c(
    format_columns(
      voter = encodeString(step_names(shown)),
      cost = as_cost(shown$cost), `asked on` = as_percent(shown$asked, 0),
      `stops at` = if (all(steps$release_at == 0)) as_percent(shown$stop_at, 0)
    ),
    if (n_more > 0) paste0("  and ", n_more, " more; see tidy().")
  )
}

format_settings <- function(settings, own) {
  format_columns(
    agreement = paste0(
      settings$agreement, ifelse(settings$agreement == own, "*", "")
    ),
    calls = as_decimal(settings$n_asked), cost = as_cost(settings$cost),
    accuracy = if (!anyNA(settings$accuracy)) as_percent(settings$accuracy)
  )
}

own_setting <- function(cascade) {
  cascade$settings[cascade$settings$agreement == cascade$agreement, ]
}

step_names <- function(steps) {
  sample <- paste(shorten(steps$sample_of, 30), "(a sample)")
  ifelse(is.na(steps$sample_of), shorten(steps$voter, 40), sample)
}

describe_promise <- function(cascade) {
  row <- cascade[["promise"]]
  if (is.null(row) || is.infinite(row$threshold)) {
    return(row$note)
  }
  sprintf(
    "At most %s wrong, at level %s. %s of the items get a verdict, against %s
    from all voters.",
    as_percent(cascade$aim$error), as_label(cascade$aim$level),
    as_percent(row$coverage, 0), as_percent(cascade$aim$coverage, 0)
  )
}

describe_single_voter <- function(single) {
  if (is.null(single)) {
    return(NULL)
  }
  sentences(
    sprintf(
      "%s does best alone, at a cost of %s. A voter picked so is right on %s.",
      if (is.na(single$sample_of)) {
        first_few(single$voter)
      } else {
        paste("One sample of", first_few(single$sample_of))
      },
      as_cost(single$cost), as_percent(single$accuracy)
    ),
    if (!is.null(single$coverage)) {
      if (single$coverage > 0) {
        "It can keep the promise by itself."
      } else {
        "It can't make the promise."
      }
    }
  )
}

describe_samples <- function(sample_of) {
  sources <- setdiff(sample_of, NA)
  if (length(sources) > 0) {
    counts <- paste(
      tabulate(match(sample_of, sources)), "of", vapply(sources, first_few, "")
    )
    paste0("Ask up to ", join_few(counts), ". Any samples will do.")
  }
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
    stop_at = x$stop_at, asked = x$asked, release_at = x$release_at,
    give_up_at = x$give_up_at, sample_of = x[["sample_of"]] %||% NA_character_
  )
}

as_cost <- function(x) format_count(signif(x, 3))

describe_cascade_accuracy <- function(row, cascade) {
  figures <- if (!is.na(row$accuracy)) {
    sprintf(
      "%s on %s of %s, which is %s against all voters.",
      if (has_name(cascade, "aim")) "With none withheld, right" else "Right",
      figure_text(row$accuracy, row$lower, row$upper, as_percent),
      count_of(cascade$n_gold, "item"), gain_text(row)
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
