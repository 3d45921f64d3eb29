# Findings on how the vote and the voters do against gold.

compared <- function(audit, method) audit_row(audit$compare_votes, method)

# A voter gets no credit for a gain that the constant would bring too.
beats_constant <- function(row, column = "gain_over_constant") {
  !isTRUE(row[[column]] <= 1e-9)
}

find_single_voter_better <- function(audit, panel) {
  advance <- compared(audit, "best_voter")
  hindsight <- compared(audit, "hindsight_voter")
  established <- isTRUE(advance$gain_lower > 0) &&
    beats_constant(advance, "gain_over_constant_lower")
  if (established) {
    return(finding(
      "single_voter_better", "warning",
      sprintf(
        "One voter, picked in advance, beats %s by %s.",
        baseline_name(audit), gain_text(advance, as_margin)
      ),
      "Don't use the plain vote."
    ))
  }
  if (isTRUE(hindsight$gain > 1e-9) && beats_constant(hindsight)) {
    finding(
      "single_voter_better", "note",
      sprintf(
        "The best voter in hindsight beats %s by %.1f points, which may be
        luck.",
        baseline_name(audit), 100 * hindsight$gain
      ),
      if (!is.na(advance$gain)) {
        sprintf("One picked in advance gets %s.", gain_text(advance))
      },
      "Label more items before you switch."
    )
  }
}

find_constant_better <- function(audit, panel) {
  constant <- compared(audit, "commonest_class")
  established <- isTRUE(constant$gain_lower > 0)
  if (isTRUE(constant$gain > 1e-9)) {
    finding(
      "constant_better", warning_if(established),
      sprintf(
        "Always giving the commonest class beats the majority by %s%s.",
        gain_text(constant, as_margin),
        if (established) "" else ", which may be luck"
      ),
      if (established) {
        "Check the prompt, and don't use the plain vote."
      } else {
        "Label more items."
      }
    )
  }
}

min_overconfidence <- 0.05

find_overconfidence <- function(audit, panel) {
  majority <- compared(audit, "majority")
  established <- isTRUE(majority$overconfidence_lower > 0)
  if (established && majority$overconfidence >= min_overconfidence) {
    finding(
      "overconfident",
      warning_if(majority$overconfidence_lower > min_overconfidence),
      sprintf(
        "The majority's vote share is above its accuracy by %s.",
        figure_text(
          majority$overconfidence, majority$overconfidence_lower,
          majority$overconfidence_upper, as_margin, " points"
        )
      ),
      "Take confidence from the learned vote."
    )
  }
}

find_no_signal <- function(audit, panel) {
  if (has_no_signal(audit)) {
    finding(
      "no_signal", "warning",
      "On the labelled items, no voter's answers can be told from guesses.",
      "Check the prompt, the parsing, and that gold is matched to the right
      items."
    )
  }
}

is_near_chance <- function(voters) {
  voters$balanced_accuracy_lower <= voters$chance &
    voters$balanced_accuracy_upper < voters$chance + chance_margin
}

find_voters_at_chance <- function(audit, panel) {
  voters <- audit$voter_signal
  upper <- voters$balanced_accuracy_upper - voters$chance
  # Among guessing voters, one falls below by luck now and then.
  below <- which(upper < 0 & !has_no_signal(audit))
  near <- setdiff(which(is_near_chance(voters)), below)
  name_voters <- function(rows, fault) {
    if (length(rows) > 0) {
      sprintf(
        "%s %s guessing (%s): %s.",
        count_of(length(rows), "voter"), fault,
        as_percent(mean(voters$chance[rows]), 0),
        name_lowest(voters, rows, "balanced_accuracy")
      )
    }
  }
  if (length(c(below, near)) > 0) {
    finding(
      "at_chance", warning_if(length(below) > 0),
      name_voters(below, "did worse than"),
      name_voters(near, "can't be shown to beat"),
      "That is by balanced accuracy. Check their prompts and label order, and
      keep them out of a plain vote."
    )
  }
}

find_biased_voters <- function(audit, panel) {
  voters <- audit$voter_signal
  # One whom the labels show to be guessing is reported as that.
  biased <- which(
    !is.na(voters$favours) & voters$balanced_accuracy > voters$chance &
      !is_near_chance(voters)
  )
  if (length(biased) == 0 || has_no_signal(audit)) {
    return(NULL)
  }
  excess <- (voters$class_share - voters$gold_share)[biased]
  ranked <- biased[order(-excess, voters$voter[biased], method = "radix")]
  worst <- voters[ranked[1], ]
  finding(
    "biased_voter", "warning",
    sprintf(
      "%s one class: %s answers %s on %s of the labelled items, and gold on
      %s.",
      count_of(
        length(biased), "voter carries signal but favours",
        "voters carry signal but favour"
      ),
      first_few(worst$voter), first_few(worst$favours),
      bare_percent(worst$class_share, 0), bare_percent(worst$gold_share, 0)
    ),
    "The learned vote corrects for that, and the majority does not."
  )
}
