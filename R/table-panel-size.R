# What a smaller panel of the same kind of voters would be worth.

# The effective votes of each `size`, from the row `error` of effective_votes().
size_worth <- function(size, error) {
  at_size <- function(votes) {
    r <- share(error$n_voters / votes - 1, error$n_voters - 1)
    ifelse(size == 1, 1, kish(size, r))
  }
  list(
    effective_votes = at_size(error$estimate),
    effective_votes_lower = at_size(error$lower),
    effective_votes_upper = at_size(error$upper)
  )
}

# The correlation with gold of the mean of that many standardised voters, each
# turned to rise with gold. It follows from the voters' mean correlation with
# gold, and with each other. With independent errors two voters correlate by the
# product of their correlations with gold.
score_size_curves <- function(panel, error) {
  counts <- pair_counts(panel, "gold")
  own <- counts$with_gold
  pairs <- voter_pairs(length(own))
  size <- seq_len(vote_coverage(panel, "gold")$most_votes)
  at_size <- function(between) {
    worth <- ifelse(size == 1, 1, kish(size, mean_defined(between)))
    pmin(mean_defined(own) * sqrt(worth), 1)
  }
  correlation <- at_size(counts$agreement)
  tibble(
    size = size, correlation = correlation,
    correlation_independent = at_size(own[pairs$a] * own[pairs$b]),
    !!!size_worth(size, error),
    note = first_reason("No voter has a correlation." = is.na(correlation))
  )
}
