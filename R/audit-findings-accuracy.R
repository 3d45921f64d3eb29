# Findings on how the vote and the voters do against gold.

compared <- function(audit, method) {
  if (audit$panel$n_gold > 0) audit_row(audit$compare_votes, method)
}

find_single_voter_better <- function(audit, panel) {
  advance <- compared(audit, "best_voter")
  hindsight <- compared(audit, "hindsight_voter")
  if (isTRUE(advance$gain_lower > 0)) {
    return(finding(
      "single_voter_better", "warning",
      sprintf(
        "One voter, picked in advance, beats the majority by %s.",
        gain_text(advance, as_margin)
      ),
      "Don't use the plain vote: follow the recommendation."
    ))
  }
  if (isTRUE(hindsight$gain > 1e-9)) {
    finding(
      "single_voter_better", "note",
      sprintf(
        "The best voter in hindsight beats the majority by %.1f points, which
        may be luck.",
        100 * hindsight$gain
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
        "Check the prompt, and let fit_vote() learn the base rate."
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
      "overconfident", "warning",
      sprintf(
        "The majority's vote share is above its accuracy by %s.",
        figure_text(
          majority$overconfidence, majority$overconfidence_lower,
          majority$overconfidence_upper, as_margin, " points"
        )
      ),
      "Take confidence from fit_vote()."
    )
  }
}

# Gold that is picked from the voters' answers never shows them all wrong,
# which voters who share their mistakes are on some items.
find_selected_gold <- function(audit, panel) {
  suspect <- panel$open && audit$panel$n_gold < audit$panel$n_items &&
    !is.null(find_shared_mistakes(audit, panel))
  if (!suspect) {
    return(NULL)
  }
  votes <- list_votes(panel)
  solved <- votes$item[which(votes$answer == panel$gold[votes$item])]
  if (all(labelled_items(panel) %in% solved)) {
    finding(
      "selected_gold", "note",
      "Some voter is right on every labelled item. If only such items got gold,
      every accuracy is too high: label a random sample."
    )
  }
}

# Without it, a voter with few labels could never be told from chance.
chance_margin <- 0.15

find_voters_at_chance <- function(audit, panel) {
  if (panel$open || classes_in_use(audit) < 2) {
    return(NULL)
  }
  voters <- audit$voter_influence
  chance <- 1 / classes_in_use(audit)
  upper <- voters$accuracy_answered_upper
  below <- which(upper < chance)
  near <- which(
    voters$accuracy_answered_lower <= chance &
      upper >= chance & upper < chance + chance_margin
  )
  name_voters <- function(rows, fault) {
    if (length(rows) > 0) {
      sprintf(
        "%s %s guessing (%s): %s.",
        count_of(length(rows), "voter"), fault, as_percent(chance, 0),
        name_lowest(voters, rows, "accuracy_answered")
      )
    }
  }
  if (length(c(below, near)) > 0) {
    finding(
      "at_chance", warning_if(length(below) > 0),
      name_voters(below, "did worse than"),
      name_voters(near, "can't be shown to beat"),
      "Check the prompts and label order, and keep them out of a plain vote."
    )
  }
}
