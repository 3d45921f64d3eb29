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
  UseMethod("with_consensus_gold", answer_kind(panel))
}

with_consensus_gold.score <- function(panel, raters) {
  gold <- mean_scores(raters)
  answers <- c(panel$answers, setdiff(gold, c(panel$answers, NA)))
  panel <- recode_answers(panel, seq_along(panel$answers), answers)
  panel["gold"] <- list(known_gold(match(gold, answers)))
  panel
}

# Raters tie on the hard items, so without those every voter would look better.
with_consensus_gold.default <- function(panel, raters) {
  plurality <- majority_vote(raters)
  gold <- plurality$answer
  tied <- which(plurality$n_tied > 1)
  if (length(tied) > 0) {
    gold[tied] <- settle_in_turn(take_items(raters, tied))
    inform_voteworth(
      "The reference raters are tied on {count_of(length(tied), 'item')}, where
      they take turns to give the gold.",
      "tied_raters"
    )
  }
  panel["gold"] <- list(known_gold(gold))
  panel
}

# For each item, one of the votes for its leading answers. The turns follow the
# ids of items and raters, and so favour no class and depend on no order.
settle_in_turn <- function(raters) {
  votes <- list_votes(raters, order_values(raters$voters))
  cell <- pair_ids(votes$item, votes$answer)
  count <- tabulate(cell)[cell]
  by_count <- order(votes$item, -count, votes$voter)
  first <- match(seq_along(raters$items), votes$item[by_count])
  leads <- count == count[by_count][first][votes$item]
  turn <- order(order_values(raters$items)[fixed_shuffle(length(first))]) - 1
  votes$answer[by_count][first + turn %% tabulate(votes$item[leads])]
}

mean_scores <- function(panel) {
  rows <- list_votes(panel)
  sums <- rowsum(cbind(panel$answers[rows$answer], 1), rows$item, FALSE)
  means <- rep(NA_real_, length(panel$items))
  replace(means, unique(rows$item), sums[, 1] / sums[, 2])
}
