# How a fit on classes or open answers is described.

class_fit_fields <- function(fit, weights) {
  c(
    Method = describe_method(fit),
    Answers = describe_answers(fit),
    Weights = describe_weights(weights),
    Copies = describe_copies(weights),
    `Held out` = describe_held_out(fit$held_out),
    Confidence = describe_confidence(fit)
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
