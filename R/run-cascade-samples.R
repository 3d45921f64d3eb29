# Samples of one model, of which a cascade says how many to ask and not which.

# For each voter its `set` of interchangeable samples, or NA, with the set's
# `source` and its `turn`. Prompts of one model share a source too, and differ.
sample_sets <- function(panel) {
  names <- panel$voters
  set <- pair_ids(source_ids(panel), gsub("[0-9]+", "", names))
  alike <- function(at) length(at) > 1 && do_equally_well(panel, at)
  sets <- Filter(alike, split(seq_along(set), set))
  set[!seq_along(set) %in% unlist(sets)] <- NA
  list(
    set = set, source = replace(voter_sources(panel), is.na(set), NA),
    turn = order(order(nchar(names), names, method = "radix"))
  )
}

# Cochran's test, of how often the voters at `at` give the gold, and of how
# often they give the answer of most voters.
do_equally_well <- function(panel, at) {
  labelled <- spread_items(labelled_items(panel), 2000)
  typical <- spread_items(seq_along(panel$items), 2000)
  p_value <- function(part, truth) {
    votes <- list_votes(part, at)
    hits <- vctrs::vec_slice(votes, which(votes$answer == truth[votes$item]))
    by_item <- as.double(tabulate(hits$item))
    by_voter <- tabulate(hits$voter, length(at))
    spread <- sum(by_item * (length(at) - by_item))
    q <- length(at) * (length(at) - 1) * sum((by_voter - mean(by_voter))^2)
    stats::pchisq(q / max(spread, 1), length(at) - 1, lower.tail = FALSE)
  }
  sample <- take_items(panel, typical)
  min(
    p_value(take_items(panel, labelled), panel$gold[labelled]),
    p_value(sample, majority_vote(sample)$answer)
  ) > 0.005
}

# The `voters` (positions), with the samples of a set replaced by its first.
first_samples <- function(voters, samples) {
  for (set in setdiff(samples$set[voters], NA)) {
    own <- which(samples$set[voters] == set)
    all <- which(samples$set == set)
    voters[own] <- all[order(samples$turn[all])][seq_along(own)]
  }
  voters
}
