# How a fit is shown.

#' @export
print.voteworth_fit <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @export
format.voteworth_fit <- function(x, ...) {
  x <- as_fit(x)
  c(
    paste0(
      "<voteworth fit> ", x$method, ", from ", count_of(x$n_items, "item"),
      " and ", count_of(length(x$voters), "voter")
    ),
    format_fields(c(fit_fields(x, tidy(x)), Labels = gap_note(x[["gap"]])))
  )
}

fit_fields <- function(fit, weights) UseMethod("fit_fields", answer_kind(fit))

fit_fields.default <- function(fit, weights) {
  c(
    Method = describe_method(fit),
    Answers = describe_answers(fit),
    Weights = describe_weights(weights),
    Copies = describe_copies(weights),
    `Held out` = describe_held_out(fair_record(fit)),
    Confidence = describe_confidence(fit)
  )
}

describe_method <- function(fit) {
  if (!is_calibrated(fit$method)) {
    return(paste0(vote_methods[[fit$method]]$label, "."))
  }
  if (has_name(fit$parameters, "n_labelled")) {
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
    weight <- held_out_weights(held_out)
    accuracy <- stats::weighted.mean(held_out$credit, weight)
    sprintf(
      "Right on %s of %s. compare_votes() gives an interval.",
      as_percent(accuracy, 0), count_of(nrow(held_out), "item")
    )
  }
}

# With fewer labels than this, confidence is mostly the prior's guess.
min_calibration_labels <- 50

describe_confidence <- function(fit) {
  if (is_calibrated(fit$method) && has_label_gap(fit)) {
    return("It ranks the verdicts, and is no probability with these labels.")
  }
  if (!fit$calibrated) {
    return(vote_methods[[fit$method]]$confidence)
  }
  paste0(
    "A calibrated probability",
    if (!is.null(fit[["gap"]])) " on items like the labelled ones",
    if (!is.null(fit$parameters[["none"]])) {
      ", with room for no voter being right"
    },
    if (fit$n_gold < min_calibration_labels) {
      ". It is rough with so few labels"
    },
    "."
  )
}

fit_fields.score <- function(fit, weights) {
  reversed <- reversed_voters(weights)
  weights$weight <- abs(weights$weight)
  c(
    Method = describe_score_method(fit),
    Answers = describe_score_answers(fit),
    Weights = describe_weights(weights),
    Negative = if (length(reversed) > 0) {
      paste0("A higher score lowers the answer: ", first_few(reversed, 3), ".")
    },
    `Held out` = describe_held_out_scores(fair_record(fit)),
    Intervals = describe_score_intervals(fit)
  )
}

# A slightly negative weight is mostly noise.
reversed_voters <- function(weights) {
  sorted <- weights[order(weights$weight), ]
  sorted$voter[sorted$weight < -max(abs(sorted$weight)) / 3]
}

describe_score_method <- function(fit) {
  if (!is_calibrated(fit$method)) {
    return(paste0(vote_methods[[fit$method]]$label, "."))
  }
  if (has_interval(fit)) {
    return(describe_method(fit))
  }
  "No gold to learn from, so voters are weighted by their agreement. Expect
  about the plain mean's correlation with gold; 25 to 100 labels often add
  more."
}

describe_score_answers <- function(fit) {
  if (!has_name(fit$parameters, "n_labelled")) {
    "Scores in standard deviations from the mean of the fit's items."
  } else if (!has_interval(fit)) {
    "The same for every item, as the gold doesn't vary."
  } else if (predicts_probability(fit)) {
    "The probability that gold is 1."
  } else {
    "Scores on gold's scale."
  }
}

describe_held_out_scores <- function(held_out) {
  scored <- held_out[!is.na(held_out$answer), ]
  if (length(unique(scored$gold)) > 1 && length(unique(scored$standard)) > 1) {
    weight <- held_out_weights(scored)
    pair <- stats::cov.wt(scored[c("standard", "gold")], weight, cor = TRUE)
    error <- stats::weighted.mean((scored$answer - scored$gold)^2, weight)
    sprintf(
      "Correlation %s with gold, and a root mean squared error of %s, on %s.
      compare_votes() gives an interval.",
      as_decimal(pair$cor[1, 2]),
      format(signif(sqrt(error), 3)),
      count_of(nrow(scored), "item")
    )
  }
}

describe_score_intervals <- function(fit) {
  if (!has_interval(fit)) {
    return("None, as they need gold that varies.")
  }
  paste0(
    "For the gold of items like the labelled ones.",
    if (fit$n_gold < min_calibration_labels) {
      " They are rough with so few labels."
    }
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
    "each voter's scale" = has("knot_vote"),
    "terms for each class" = has("table") || has("lean"),
    "a term for no voter being right, which moves the confidence" = has("none")
  )
  note <- "Not the whole rule, which also has %s. Use export_rule()."
  if (is.na(rest)) rest else sprintf(note, rest)
}
