# Findings on how the vote and the voters do against gold.

compared <- function(audit, method) {
  if (audit$panel$n_gold > 0) audit_row(audit$compare_votes, method)
}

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
