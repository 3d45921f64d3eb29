# Findings on the votes themselves, and on what the panel lacks.

min_constant_votes <- 20

find_constant_voters <- function(audit, panel) {
  records <- voter_records(panel)
  constant <- !records$varies & records$n_votes >= min_constant_votes
  if (any(constant)) {
    finding(
      "constant_voter", "warning",
      sprintf(
        "%s gave one answer on every item: %s.",
        count_of(sum(constant), "voter"),
        first_few(sort_text(panel$voters[constant]), 2)
      ),
      "Check the prompt and the parsing, or drop them."
    )
  }
}

find_heavy_abstention <- function(audit, panel) {
  voters <- audit$voter_influence
  absent <- which(voters$coverage < min_coverage)
  if (length(absent) > 0 && !is_crowd(panel)) {
    finding(
      "heavy_abstention", "note",
      sprintf(
        "%s answered under %s of the items: %s.",
        count_of(length(absent), "voter"), as_percent(min_coverage, 0),
        name_lowest(voters, absent, "coverage")
      ),
      "If that is not by design, check for failed calls."
    )
  }
}

find_minority_votes <- function(audit, panel) {
  n_votes <- votes_per_item(audit)
  n_thin <- sum(n_votes > 0 & n_votes < audit$panel$n_voters / 2)
  if (n_thin > 0 && !is_crowd(panel)) {
    finding(
      "minority_vote", "note",
      sprintf(
        "A minority of the panel decided %s.", count_of(n_thin, "item")
      ),
      "Their answers rest on few votes.",
      in_r = "read n_votes beside them."
    )
  }
}

find_items_without_vote <- function(audit, panel) {
  n_empty <- sum(votes_per_item(audit) == 0)
  if (n_empty > 0) {
    finding(
      "no_vote", "note",
      sprintf("Nobody voted on %s.", count_of(n_empty, "item")),
      "They get no verdict: ask again."
    )
  }
}

max_tied_share <- 0.05

find_many_ties <- function(audit, panel) {
  tied <- audit$panel$tied_share
  if (tied > max_tied_share) {
    finding(
      "many_ties", "note",
      sprintf(
        "The majority is tied on %s of the items.", bare_percent(tied, 0)
      ),
      "A tie gets no verdict. The learned vote settles most of them.",
      in_r = "use fit_vote()."
    )
  }
}

find_no_sources <- function(audit, panel) {
  if (!has_sources(panel) && audit$panel$n_voters > 1) {
    finding(
      "no_sources", "note",
      "The model behind each voter is not declared, so shared errors can't be
      compared within and across models.",
      in_r = "pass it to vote_panel() as source."
    )
  }
}
