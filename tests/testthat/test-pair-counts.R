# Sizes around a word, a vector and a block, in both layouts and counters.
shapes <- list(
  list(n_items = 63, n_voters = 5, n_classes = 2, gaps = 0),
  list(n_items = 65, n_voters = 9, n_classes = 4, gaps = 0.2),
  list(n_items = 513, n_voters = 4, n_classes = 9, gaps = c(0, 0.3, 0, 0.1)),
  list(n_items = 300, n_voters = 6, n_classes = 200, gaps = 0.1),
  list(n_items = 400, n_voters = 12, n_classes = 900, gaps = 0.1),
  list(n_items = 400, n_voters = 20, n_classes = 3, gaps = 0.9),
  list(n_items = 7700, n_voters = 3, n_classes = 5, gaps = c(0, 0, 0.1))
)

test_that("every kernel and thread count gives the counts of plain R", {
  withr::local_seed(1)
  for (shape in shapes) {
    data <- do.call(random_votes, shape)
    data$gold[sample(shape$n_items, 20)] <- NA
    panel <- vote_panel(data$votes, gold = data$gold)
    by_majority <- plain_pairs(data$votes, plain_plurality(data$votes))[1:5]
    by_gold <- plain_pairs(data$votes, data$gold)[c(1:5, 7)]
    for (kernel in core_kernels()) {
      withr::local_options(
        voteworth.kernel = kernel, voteworth.threads = sample(2, 1)
      )
      pairs <- as.data.frame(shared_errors(panel))
      expect_equal(pairs[names(by_majority)], by_majority)
      pairs <- as.data.frame(shared_errors(panel, "gold"))
      expect_equal(pairs[names(by_gold)], by_gold)
    }
  }
})

test_that("effective votes, weights and the vote are those of plain R", {
  withr::local_seed(2)
  for (shape in shapes[1:6]) {
    data <- do.call(random_votes, shape)
    panel <- vote_panel(data$votes, gold = data$gold, open = FALSE)
    majority <- plain_pairs(data$votes, plain_plurality(data$votes))
    gold <- plain_pairs(data$votes, data$gold)
    values <- list(
      agreement = majority$agreement, correctness = gold$correctness,
      error = gold$phi, conditional = gold$conditional
    )
    result <- effective_votes(panel, names(values), resamples = 0)
    expect_equal(result$dependence, unname(sapply(values, mean, na.rm = TRUE)))
    expect_equal(result$estimate[3], plain_kish(gold$phi, shape$n_voters))

    rates <- matrix(0, shape$n_voters, shape$n_voters)
    rates[lower.tri(rates)] <- replace(majority$rate, is.na(majority$rate), 0)
    weights <- 1 / (1 + rowSums(rates) + colSums(rates))
    expect_equal(voter_weights(panel)$weight, weights)

    winners <- apply(data$votes, 1, plain_winners, weights, simplify = FALSE)
    confidence <- apply(data$votes, 1, function(row) {
      if (all(is.na(row))) NA else max(prop.table(plain_totals(row, weights)))
    })
    vote <- corrected_vote(panel, ties = "first")
    expect_equal(vote$answer, unname(vapply(winners, `[`, 0L, 1)))
    expect_equal(vote$tied, unname(lengths(winners) > 1))
    expect_equal(vote$confidence, unname(confidence))
    expect_equal(vote$n_votes, unname(rowSums(!is.na(data$votes))))
  }
})

gold_resamples <- function(panel, measures, ...) {
  counts <- pair_counts(panel, "gold")
  values <- lapply(set_names(measures), pair_values, counts = counts)
  resample_pair_means(panel, "gold", counts, values, ...)
}

test_that("a resample's counts are those of the resampled rows", {
  withr::local_seed(3)
  for (shape in shapes[c(2, 3, 5, 6, 7)]) {
    data <- do.call(random_votes, shape)
    group <- sample(rep_len(1:30, shape$n_items))
    panel <- vote_panel(data$votes, gold = data$gold, group = group)
    plan <- pair_plan(panel, "gold", resamples = 1, level = 0.95)
    times <- run_core(core_resample_totals, diag(30), 30, plan)
    rows <- rep(seq_len(shape$n_items), times[plan$unit])
    expected <- colMeans(
      plain_pairs(data$votes[rows, ], data$gold[rows]),
      na.rm = TRUE
    )
    measures <- c("agreement", "correctness", "rate", "phi")
    for (kernel in core_kernels()) {
      withr::local_options(voteworth.kernel = kernel)
      draws <- gold_resamples(panel, measures, plan)
      expect_equal(sapply(draws, `[[`, "all"), expected[measures])
    }
    draws <- gold_resamples(panel, "phi", plan, by_class = TRUE)
    expect_equal(draws$phi$all, expected[["conditional"]])
  }
})

test_that("a sparse panel has the resamples of the same votes stored densely", {
  withr::local_seed(5)
  data <- random_votes(n_items = 300, n_voters = 40, n_classes = 3, gaps = 0.9)
  sparse <- vote_panel(data$votes, gold = data$gold, source = rep(1:4, 10))
  expect_null(sparse$votes$cells)
  dense <- sparse
  dense$votes <- list(cells = as.raw(replace(data$votes, is.na(data$votes), 0)))
  plan <- pair_plan(sparse, "gold", resamples = 70, level = 0.95)
  for (by_class in c(FALSE, TRUE)) {
    measures <- c("phi", if (!by_class) c("agreement", "correctness", "rate"))
    expect_equal(
      gold_resamples(sparse, measures, plan, by_class),
      gold_resamples(dense, measures, plan, by_class)
    )
  }
})

test_that("more than 255 voters are counted in full", {
  votes <- cbind(matrix(1L, 1100, 257), 2L, 2L)
  pairs <- shared_errors(votes)
  expect_equal(sum(pairs$n_both), 1100)
  expect_equal(pairs$n_same[nrow(pairs)], 1100)
})

test_that("a panel takes little more memory than its votes", {
  withr::local_seed(4)
  dense <- vote_panel(matrix(sample(255L, 1e5, replace = TRUE), ncol = 20))
  expect_lt(as.double(object.size(dense)), 2 * 1e5)
  sparse <- vote_panel(data.frame(
    item = rep(1:4000, each = 5),
    voter = (rep(1:4000, each = 5) + c(0, 3, 50, 170, 400)) %% 1000,
    answer = 1:2
  ))
  expect_lt(as.double(object.size(sparse)), 16 * 20000)
})
