# What fewer votes would be worth: of the whole panel, and of one source. A call
# that gave no vote is paid for, and counts towards the size.

min_coverage <- 0.8

# In a crowd each voter sees a few items by design: a typical item has at most
# half of the voters, and most votes come from voters who skip many items.
min_crowd_size <- 6

is_crowd <- function(panel) {
  coverage <- voter_records(panel)$n_votes / length(panel$items)
  length(coverage) >= min_crowd_size && mean(coverage) <= 0.5 &&
    sum(coverage[coverage < min_coverage]) > sum(coverage) / 2
}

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
  cast <- votes_cast(panel)
  size <- seq_len(nrow(cast))
  at_size <- function(between) {
    worth <- ifelse(size == 1, 1, kish(size, mean_defined(between)))
    # An item without a vote gets the average score.
    spread <- sqrt(drop(cast %*% (1 / worth)))
    pmin(mean_defined(own) * share(rowSums(cast), spread), 1)
  }
  correlation <- at_size(counts$agreement)
  tibble(
    size = size, correlation = correlation,
    correlation_independent = at_size(own[pairs$a] * own[pairs$b]),
    !!!size_worth(size, error),
    note = first_reason("No voter has a correlation." = is.na(correlation))
  )
}

# The chance that asking as many voters as the row gives as many votes as the
# column. A crowd's gaps were never asked for.
votes_cast <- function(panel) {
  if (is_crowd(panel)) {
    return(diag(vote_coverage(panel, "gold")$most_votes))
  }
  m <- length(panel$voters)
  items <- labelled_items(panel)
  n_votes <- tabulate(list_votes(take_items(panel, items))$item, length(items))
  shares <- sum_by(label_weights(panel), n_votes + 1, m + 1) /
    sum(label_weights(panel))
  cast <- matrix(0, m, m)
  # Leaving out one of k voters at random loses a vote with the chance j / k.
  for (k in m:1) {
    cast[k, seq_len(k)] <- shares[-1]
    lost <- shares * 0:k / k
    shares <- (shares - lost)[-(k + 1)] + lost[-1]
  }
  cast
}

# A score panel's votes with their `z`, turned to run as the others do.
turned_votes <- function(panel) {
  votes <- list_votes(panel)
  votes$z <- standard_votes(votes, panel) *
    pair_counts(panel, "majority")$sign[votes$voter]
  votes
}

has_repeats <- function(panel) anyDuplicated(panel$source) > 0

# Fewer votes serve as well where they give up no more than this.
accuracy_slack <- 0.01

# A row for each source that voted more than once: the fewest of its samples
# that come within the slack of all of them, from `lower` to `upper`.
samples_worth <- function(panel, level) {
  if (!has_repeats(panel) || is_crowd(panel)) {
    return(NULL)
  }
  repeated <- sort_text(unique(panel$source[duplicated(panel$source)]))
  items <- thin_items(labelled_items(panel), panel)
  panel <- take_items(panel, items[order_values(panel$items[items])])
  plan <- bootstrap_plan(panel, seq_along(panel$items), 0, level)
  rows <- lapply(repeated, function(source) {
    own <- keep_voters(panel, sort_text(panel$voters[panel$source == source]))
    tibble(source = source, !!!enough_samples(own, plan))
  })
  vctrs::vec_cbind(
    vctrs::vec_rbind(!!!rows),
    n_items = length(items), note = join_notes(scope_note(panel))
  )
}

enough_samples <- function(panel, plan) {
  credit <- credit_by_size(panel, sample_orders(panel))
  m <- ncol(credit)
  merit <- design_means(credit, panel)
  # One made-up item keeps samples that never differed from seeming the same.
  variance <- design_variance(credit[, m] - credit, panel) +
    (seq_len(m) < m) / sum(plan$weight)^2
  loss <- normal_interval(merit[m] - merit, variance, plan)
  fewest <- function(loss) which(loss <= accuracy_slack)[1]
  enough <- fewest(loss$estimate)
  with_enough <- normal_interval(
    merit[enough],
    design_variance(credit[, enough], panel) + 1 / sum(plan$weight)^2,
    plan, -1, 1
  )
  list2(
    n_samples = m, estimate = enough,
    lower = fewest(loss$lower), upper = fewest(loss$upper),
    with_one = merit[1], with_all = merit[m],
    !!!name_interval(loss[1, ], "gain"),
    !!!name_interval(with_enough, "with_enough"),
    !!!name_interval(loss[enough, ], "loss")
  )
}

# Enough orders to keep their luck near a fifth of a point, within this work.
sample_order_limits <- c(orders = 20000, votes = 3e6)

# A matrix with a row for each order in which an item's samples may come, and
# the items in turn. It holds cells of the matrix of items by voters. Random
# orders are rotated, so that each sample comes first equally often.
sample_orders <- function(panel) {
  n <- length(panel$items)
  m <- length(panel$voters)
  n_shifts <- min(m, max(sample_order_limits[["votes"]] %/% (n * m), 1))
  wanted <- ceiling(sample_order_limits[["orders"]] / (n * n_shifts))
  n_rows <- n * min(wanted, factorial(min(m, 10) - 1))
  shuffled <- order(rep(seq_len(n_rows), each = m), stats::runif(n_rows * m))
  voter <- matrix((shuffled - 1L) %% m, n_rows, byrow = TRUE)
  cells <- voter * n + seq_len(n)
  do.call(rbind, lapply(seq_len(n_shifts), function(shift) {
    cells[, (seq_len(m) + shift) %% m + 1, drop = FALSE]
  }))
}

# A matrix of items by sizes whose weighted means say how good the plain vote of
# that many samples is, and whose spread is that of those figures.
credit_by_size <- function(panel, orders) {
  UseMethod("credit_by_size", answer_kind(panel))
}

credit_by_size.default <- function(panel, orders) {
  n <- length(panel$items)
  votes <- list_votes(panel)
  # An answer's count is kept with the first voter who gave it.
  id <- pair_ids(votes$item, votes$answer)
  column <- matrix(NA_integer_, n, ncol(orders))
  column[cbind(votes$item, votes$voter)] <- votes$voter[match(id, id)]
  is_right <- matrix(FALSE, n, ncol(orders))
  is_right[cbind(votes$item, votes$voter)] <-
    votes$answer == panel$gold[votes$item]
  counts <- integer(length(orders))
  most <- n_tied <- n_right <- integer(nrow(orders))
  credit <- matrix(0, n, ncol(orders))
  for (size in seq_len(ncol(orders))) {
    cell <- orders[, size]
    cast <- which(!is.na(column[cell]))
    slot <- (column[cell[cast]] - 1) * nrow(orders) + cast
    count <- counts[slot] <- counts[slot] + 1L
    n_tied[cast] <- n_tied[cast] * (count <= most[cast]) + (count >= most[cast])
    most[cast] <- pmax(most[cast], count)
    n_right <- n_right + is_right[cell]
    earned <- (n_right == most & most > 0) / pmax(n_tied, 1)
    credit[, size] <- rowMeans(matrix(earned, n))
  }
  credit
}

# The correlation with gold, plus each item's influence on it.
credit_by_size.score <- function(panel, orders) {
  n <- length(panel$items)
  votes <- turned_votes(panel)
  z <- cast <- matrix(0, n, ncol(orders))
  z[cbind(votes$item, votes$voter)] <- votes$z
  cast[cbind(votes$item, votes$voter)] <- 1
  standard <- function(x) {
    weight <- rep_len(label_weights(panel), length(x))
    x <- x - stats::weighted.mean(x, weight)
    share(x, sqrt(stats::weighted.mean(x^2, weight))) %|% 0
  }
  gold <- standard(panel$answers[panel$gold])
  if (design_means(gold * rowSums(z), panel) < 0) z <- -z
  total <- n_cast <- 0
  credit <- matrix(0, n, ncol(orders))
  for (size in seq_len(ncol(orders))) {
    total <- total + z[orders[, size]]
    n_cast <- n_cast + cast[orders[, size]]
    score <- matrix(standard(total / pmax(n_cast, 1)), n)
    product <- rowMeans(score) * gold
    r <- design_means(product, panel)
    credit[, size] <- r + product - r * (rowMeans(score^2) + gold^2) / 2
  }
  credit
}
