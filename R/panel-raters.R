# Gold from voters who are the reference raters.

gold_from_raters <- function(panel, raters, call) {
  check_known(raters, c(panel$voters, panel$silent), "gold_from", "voter", call)
  raters <- intersect(panel$voters, raters)
  if (length(raters) %in% c(0, length(panel$voters))) {
    stop_voteworth(
      "{.arg gold_from} must name some of the voters who voted, and not all.",
      "argument",
      call = call
    )
  }
  if (has_gold(panel)) {
    inform_voteworth(
      "Gold comes from {.arg gold_from}, and the column of gold is not used.",
      "gold_replaced"
    )
  }
  panel <- with_consensus_gold(panel, keep_voters(panel, raters))
  set_aside(panel, raters, "raters")
}

# `panel` with gold from `raters`, a panel of the same items and answers.
with_consensus_gold <- function(panel, raters) {
  if (is_score(panel)) {
    return(with_score_gold(panel, mean_scores(raters)))
  }
  plurality <- majority_vote(raters)
  tied <- plurality$n_tied > 1
  # Settled by sort order, ties would bias the gold towards the first class.
  if (any(tied)) {
    inform_voteworth(
      "The reference raters are tied on {count_of(sum(tied), 'item')}, which
      therefore {cli::qty(sum(tied))}{?has/have} no gold.",
      "tied_raters"
    )
  }
  panel["gold"] <- list(known_gold(replace(plurality$answer, tied, NA)))
  panel
}

mean_scores <- function(panel) {
  rows <- list_votes(panel)
  sums <- rowsum(cbind(panel$answers[rows$answer], 1), rows$item, FALSE)
  means <- rep(NA_real_, length(panel$items))
  replace(means, unique(rows$item), sums[, 1] / sums[, 2])
}

with_score_gold <- function(panel, gold) {
  answers <- c(panel$answers, setdiff(gold, c(panel$answers, NA)))
  panel <- recode_answers(panel, seq_along(panel$answers), answers)
  panel["gold"] <- list(known_gold(match(gold, answers)))
  panel
}
