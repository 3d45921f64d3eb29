# The pairs of a panel of scores, and which way each voter's scale runs.

# A correlation this many standard errors from 0 has a clear sign.
clear_sign <- 2.5

# As pair_counts(), with the measures worked out: each pair's `common` items,
# `agreement` and, against gold, `phi` and each voter's correlation `with_gold`.
# Each voter is turned by its `sign`.
score_pairs <- function(panel, against) {
  items <- reference_items(panel, against)
  scores <- correlate_scores(panel, items)$pairs
  lean <- lean_with_others(scores, length(panel$voters))
  errors <- if (against == "gold") correlate_scores(panel, items, TRUE)
  if (against == "gold") lean <- lean_with_gold(errors$gold, lean)
  sign <- ifelse(lean < 0, -1L, 1L)
  pairs <- voter_pairs(length(sign))
  turn <- sign[pairs$a] * sign[pairs$b]
  list(
    common = scores$n, sign = sign, is_turned = turn < 0,
    agreement = turn * scores$correlation,
    phi = if (against == "gold") turn * errors$pairs$correlation,
    with_gold = if (against == "gold") sign * errors$gold$correlation
  )
}

correlate_scores <- function(panel, items, errors = FALSE) {
  run_core(core_score_pairs, panel, items, errors, task = "Counting pairs")
}

# About the standard errors by which correlations differ from 0.
correlation_z <- function(found) {
  z <- found$correlation * sqrt(found$n)
  replace(z, is.na(z), 0)
}

# Each voter's mean z with the others, once they are turned by the signs of the
# first principal component. Most voters come out positive.
lean_with_others <- function(pairs, n_voters) {
  z <- as_square(correlation_z(pairs), n_voters)
  diag(z) <- max(abs(z), 1)
  # From this start, a voter's reversed scale changes nothing but its own sign.
  component <- z[, which.max(colSums(z^2))]
  for (step in 1:30) component <- z %*% (component / max(abs(component)))
  diag(z) <- 0
  sign <- sign(as.vector(component))
  lean <- sign * abs(as.vector(z %*% sign)) / max(n_voters - 1, 1)
  if (sum(sign) < 0) -lean else lean
}

# Few labels can show a weak voter backwards, and so hide the errors that it
# shares. Where gold is unclear and the other voters are not, they decide.
lean_with_gold <- function(gold, with_others) {
  own <- correlation_z(gold)
  if (sum(own * sign(with_others)) < 0) with_others <- -with_others
  follows <- abs(own) < clear_sign & abs(with_others) > clear_sign
  ifelse(follows, with_others, own)
}
