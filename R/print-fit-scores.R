# How a fit on scores is described.

score_fit_fields <- function(fit, weights) {
  reversed <- reversed_voters(weights)
  weights$weight <- abs(weights$weight)
  c(
    Method = describe_score_method(fit),
    Answers = describe_score_answers(fit),
    Weights = describe_weights(weights),
    Negative = if (length(reversed) > 0) {
      paste0("A higher score lowers the answer: ", first_few(reversed, 3), ".")
    },
    `Held out` = describe_held_out_scores(fit$held_out),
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

predicts_probability <- function(fit) {
  all(fit$held_out$gold %in% 0:1) && identical(fit$parameters$limits, c(0, 1))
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
    sprintf(
      "Correlation %s with gold, and a root mean squared error of %s, on %s.
      compare_votes() gives an interval.",
      as_decimal(stats::cor(scored$standard, scored$gold)),
      format(signif(sqrt(mean((scored$answer - scored$gold)^2)), 3)),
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
