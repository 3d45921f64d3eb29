# The order in which pairs of voters are listed, and the items that they count.

# Positions `a` and `b` of the pairs (1, 2), (1, 3), ..., (2, 3), ...
voter_pairs <- function(n_voters) {
  first <- seq_len(n_voters - 1)
  list(
    a = rep(first, n_voters - first),
    b = sequence(n_voters - first, from = first + 1L)
  )
}

# The symmetric matrix of a value for each pair, with 0 on its diagonal.
as_square <- function(values, n_voters) {
  square <- matrix(0, n_voters, n_voters)
  square[lower.tri(square)] <- values
  square + t(square)
}

reference_items <- function(panel, against) {
  if (against == "gold") labelled_items(panel) else seq_along(panel$items)
}
