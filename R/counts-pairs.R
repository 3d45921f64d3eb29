# Pair counts, from which every statistic of dependence follows. A source of
# counts has the methods below, and a panel's `voters`, `source`, `open`,
# `answers` (their number matters) and `gold` (NULL or not).

# Five numbers for each pair of voter_pairs(), as PairCounts in the core names
# them: `common`, `wrong_a`, `wrong_b`, `both` and `same`. `against` is
# "majority" or "gold"; `class` keeps the items with that gold. Weighted labels
# give sums of weights, and the `plain` counts beside them. For scores see
# count_pairs.score().
pair_counts <- function(panel, against, class = NULL) {
  UseMethod("pair_counts")
}

# The `n_items` that have a reference, the `n_voters` who voted on any of them,
# and the `most_votes` on one.
vote_coverage <- function(panel, against) UseMethod("vote_coverage")

# The distinct gold answers, as pair_counts() takes them.
gold_classes <- function(panel) UseMethod("gold_classes")

#' @export
pair_counts.voteworth_panel <- function(panel, against, class = NULL) {
  count_pairs(panel, against, class)
}

#' @export
vote_coverage.voteworth_panel <- function(panel, against) {
  run_core(core_coverage, panel, reference_of(panel, against))
}

#' @export
gold_classes.voteworth_panel <- function(panel) sort(unique(panel$gold))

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

# The core takes NULL for the plurality.
reference_of <- function(panel, against) if (against == "gold") panel$gold

# A measure of pair_measures.h for each pair; NA where it is undefined.
pair_values <- function(counts, measure) {
  if (has_name(counts, "agreement")) {
    return(counts[[measure]] %||% rep(NA_real_, length(counts$common)))
  }
  core_pair_values(function(stratum) counts, 1L, measure)
}

# Phi of the errors, centred within each gold class.
conditional_phi <- function(panel) {
  classes <- gold_classes(panel)
  core_pair_values(
    function(stratum) pair_counts(panel, "gold", classes[stratum]),
    length(classes), "phi"
  )
}

count_pairs <- function(panel, against, class) {
  UseMethod("count_pairs", answer_kind(panel))
}

count_pairs.default <- function(panel, against, class) {
  count <- function(panel) {
    reference <- reference_of(panel, against)
    if (!is.null(class)) reference[which(reference != class)] <- NA
    run_core(core_pair_counts, panel, reference, task = "Counting pairs")
  }
  plain <- count(panel)
  if (against != "gold" || !is_weighted(panel)) {
    return(plain)
  }
  items <- which(panel$gold %in% (class %||% gold_classes(panel)))
  labelled <- take_items(panel, items)
  weight <- label_weights(panel, items)
  sums <- lapply(plain, `*`, 0)
  for (at in split(seq_along(items), label_cells(panel, items))) {
    labelled$gold <- replace(NA * items, at, panel$gold[items[at]])
    sums <- Map(\(sum, n) sum + weight[at[1]] * n, sums, count(labelled))
  }
  c(sums, list(plain = plain))
}

# A correlation this many standard errors from 0 has a clear sign.
clear_sign <- 2.5

# As pair_counts(), with the measures worked out: each pair's `common` items,
# `agreement` and, against gold, `phi` and each voter's correlation `with_gold`.
# Each voter is turned by its `sign`.
count_pairs.score <- function(panel, against, class) {
  items <- reference_items(panel, against)
  weight <- if (against == "gold" && is_weighted(panel)) label_weights(panel)
  scores <- correlate_scores(panel, items, FALSE, weight)$pairs
  lean <- lean_with_others(scores, length(panel$voters))
  errors <- if (against == "gold") correlate_scores(panel, items, TRUE, weight)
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

correlate_scores <- function(panel, items, errors = FALSE, weight = NULL) {
  plan <- list(items = items, weight = weight, weighted = !is.null(weight))
  run_core(core_score_pairs, panel, plan, errors, task = "Counting pairs")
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
