# How a fit is shown.

#' @export
print.voteworth_fit <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_fit <- function(x, ...) {
  x <- as_fit(x)
  weights <- tidy(x)
  fields <- c(
    Method = describe_method(x),
    Answers = describe_answers(x),
    Weights = describe_weights(weights),
    Copies = describe_copies(weights),
    `Held out` = describe_held_out(x$held_out),
    Confidence = describe_confidence(x)
  )
  labels <- format(paste0(names(fields), ":"))
  lines <- Map(function(label, text) {
    strwrap(
      text, getOption("width") - nchar(label),
      initial = paste0(label, " "), prefix = strrep(" ", nchar(label) + 1)
    )
  }, labels, fields)
  c(
    paste0(
      "<voteworth fit> ", x$method, ", from ", count_of(x$n_items, "item"),
      " and ", count_of(length(x$voters), "voter")
    ),
    unlist(lines, use.names = FALSE)
  )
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
#' * `voice`: 1 over the number of the voter's copies, itself included. It is
#'   1 for methods that don't look for copies.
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
    voice = x$parameters[["voice"]] %||% 1
  )
}

describe_method <- function(fit) {
  if (!is_calibrated(fit$method)) {
    return(paste0(vote_methods[[fit$method]]$label, "."))
  }
  if (fit$calibrated) {
    labelled <- count_of(fit$n_gold, "item")
    return(paste0("Stacked: fitted jointly to the gold of ", labelled, "."))
  }
  "No gold to learn from, so copies count once and voters are weighted by
  their agreement. Expect about the majority's accuracy; 100 labels often add
  much more."
}

describe_answers <- function(fit) {
  classes <- count_of(length(fit$answers), "class", "classes")
  if (fit$open) "Open." else paste0("Closed, with ", classes, ".")
}

describe_weights <- function(weights) {
  weight <- signif(weights$weight, 6)
  if (all(weight == weight[1])) {
    return("All equal.")
  }
  heaviest <- order(-weight)[seq_len(min(3, sum(weight > min(weight))))]
  paste0("Most on ", first_few(weights$voter[heaviest]), "; see tidy().")
}

describe_copies <- function(weights) {
  copies <- weights$voice < 1
  if (any(copies)) {
    paste0(
      count_of(sum(copies), "voter"), " count as ",
      format_count(round(sum(weights$voice[copies]), 1)), ": ",
      first_few(weights$voter[copies], 3), "."
    )
  }
}

describe_held_out <- function(held_out) {
  if (!is.null(held_out)) {
    sprintf(
      "Right on %s of %s. compare_votes() gives an interval.",
      as_percent(mean(held_out$credit), 0), count_of(nrow(held_out), "item")
    )
  }
}

# With fewer labels than this, confidence is mostly the prior's guess.
min_calibration_labels <- 50

describe_confidence <- function(fit) {
  if (!fit$calibrated) {
    return(vote_methods[[fit$method]]$confidence)
  }
  paste0(
    "A calibrated probability",
    if (!is.null(fit$parameters[["none"]])) {
      ", with room for no voter being right"
    },
    if (fit$n_gold < min_calibration_labels) {
      ". It is rough with so few labels"
    },
    "."
  )
}
