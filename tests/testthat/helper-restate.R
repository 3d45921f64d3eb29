# The definitions again in plain R, on a matrix of items by voters.

ten_with_gold <- function() {
  votes <- voteworth::ten_voters
  votes[!is.na(votes$gold), ]
}

# Votes with gaps, in which hard items make the voters err together.
random_votes <- function(n_items, n_voters, n_classes, gaps = 0.1) {
  gold <- sample.int(n_classes, n_items, replace = TRUE)
  ease <- stats::runif(n_items, 0.2, 0.9)
  n_cells <- n_items * n_voters
  cells <- ifelse(
    stats::runif(n_cells) < ease, gold,
    sample.int(n_classes, n_cells, replace = TRUE)
  )
  cells[stats::runif(n_cells) < rep(gaps, each = n_items)] <- NA
  votes <- matrix(cells, n_items, dimnames = list(
    sprintf("item%05d", seq_len(n_items)), sprintf("v%03d", seq_len(n_voters))
  ))
  list(votes = votes, gold = gold)
}

plain_totals <- function(row, weights = rep(1, length(row))) {
  tapply(weights, row, sum)
}

plain_winners <- function(row, ...) {
  totals <- plain_totals(row, ...)
  as.integer(names(totals)[totals > max(totals, 0) - 1e-12])
}

plain_plurality <- function(votes) {
  unname(apply(votes, 1, function(row) plain_winners(row)[1]))
}

plain_credit <- function(votes, gold) {
  vapply(seq_along(gold), function(item) {
    winners <- plain_winners(votes[item, ])
    if (gold[item] %in% winners) 1 / length(winners) else 0
  }, 0)
}

plain_cor <- function(x, y) {
  if (length(x) > 1 && stats::sd(x) > 1e-9 && stats::sd(y) > 1e-9) {
    stats::cor(x, y)
  } else {
    NA_real_
  }
}

plain_pairs <- function(votes, reference) {
  rows <- apply(utils::combn(ncol(votes), 2), 2, function(pair) {
    used <- stats::complete.cases(votes[, pair], reference)
    a <- votes[used, pair[1]]
    b <- votes[used, pair[2]]
    truth <- reference[used]
    both <- a != truth & b != truth
    centred <- function(wrong) wrong - stats::ave(as.double(wrong), truth)
    c(
      n_items = sum(used), agreement = mean(a == b),
      n_both = sum(both), n_same = sum(both & a == b),
      rate = sum(both & a == b) / sum(both),
      correctness = mean((a == truth) == (b == truth)),
      phi = plain_cor(a != truth, b != truth),
      conditional = plain_cor(centred(a != truth), centred(b != truth))
    )
  })
  rows[is.nan(rows)] <- NA
  as.data.frame(t(rows))
}

plain_kish <- function(values, m) m / (1 + (m - 1) * mean(values, na.rm = TRUE))

expect_no_nan <- function(table) {
  numbers <- unlist(Filter(is.double, as.list(table)))
  testthat::expect_false(any(is.nan(numbers) | is.infinite(numbers)))
}

seeded <- function(code) withr::with_seed(1, code)
