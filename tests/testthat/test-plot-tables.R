panel <- sourced_panel()

test_that("the heat map has each pair twice, with the voters by source", {
  pairs <- shared_errors(panel, "gold")
  for (measure in c("rate", "phi", "capa", "agreement")) {
    plot <- autoplot(pairs, measure)
    tiles <- drawn(plot, "tile")
    voters <- c("e", "d", "b", "a", "c")
    at <- match(
      paste(c(pairs$voter_a, pairs$voter_b), c(pairs$voter_b, pairs$voter_a)),
      paste(voters[tiles$x], rev(voters)[tiles$y])
    )
    fill <- ggplot2::ggplot_build(plot)$plot$scales$get_scales("fill")
    expect_identical(tiles$fill[at], fill$map(rep(pairs[[measure]], 2)))
    expect_identical(
      drawn(plot, "text")$label[at], rep(as_decimal(pairs[[measure]]), 2)
    )
  }
  expect_identical(ggplot2::layer_scales(plot)$x$get_labels(), voters)
  expect_equal(drawn(plot, "rect")$xmax, c(2.5, 4.5, 5.5))
})

test_that("a binary panel's heat map shows phi, or agreement without gold", {
  binary <- sourced_panel(n_classes = 2)
  with_gold <- shared_errors(binary, "gold")
  expect_equal(autoplot(with_gold)$data$value, rep(with_gold$phi, 2))
  without <- shared_errors(binary)
  expect_equal(autoplot(without)$data$value, rep(without$agreement, 2))
  expect_setequal(autoplot(with_gold, "rate")$data$value, 1)
  expect_error(autoplot(without, "phi"), class = "voteworth_error_plot_columns")
  expect_error(autoplot(without, "n_same"), class = "voteworth_error_argument")
})

test_that("each voter's bar is its weight", {
  weights <- voter_weights(panel)
  plot <- autoplot(weights)
  bars <- drawn(plot, "col")
  at <- match(weights$voter, row_names(plot, bars))
  expect_equal(bars$x[at], weights$weight)
  expect_length(unique(bars$PANEL), 3)
})

test_that("each voter's point is its bloc's share", {
  votes <- cbind(a = rep(1:2, 50), b = rep(1:2, each = 50), c = rep(1:2, 50))
  plot <- autoplot(voter_blocs(votes))
  points <- drawn(plot, "point")
  expect_identical(row_names(plot, points), c("a", "c", "b"))
  expect_equal(points$x, c(2, 2, 1) / 3)
  expect_identical(as.integer(points$PANEL), c(1L, 1L, 2L))
})

test_that("influence shows accuracy, gain and effective votes", {
  influence <- voter_influence(panel)
  plot <- autoplot(influence)
  points <- drawn(plot, "point")
  shown <- influence[match(row_names(plot, points)[1:5], influence$voter), ]
  expect_equal(points$x, with(
    shown, c(100 * accuracy, 100 * gain_without, effective_votes_without)
  ))
  expect_equal(
    drawn(plot, "linerange")$xmin[1:10],
    100 * c(shown$accuracy_lower, shown$gain_without_lower)
  )
})

test_that("effective votes stand beside the number of voters", {
  withr::local_seed(1)
  votes <- effective_votes(panel, resamples = 100)
  plot <- autoplot(votes)
  lines <- drawn(plot, "linerange")
  expect_identical(row_names(plot, lines), votes$method)
  expect_equal(drawn(plot, "point")$x, votes$estimate)
  expect_equal(c(lines$xmin, lines$xmax), c(votes$lower, votes$upper))
  expect_equal(drawn(plot, "vline")$xintercept, 5)
})

test_that("the comparison sets single voters and the constant apart", {
  withr::local_seed(1)
  methods <- c("majority", "source", "hindsight_voter", "commonest_class")
  comparison <- compare_votes(panel, methods, resamples = 100)
  plot <- autoplot(comparison[4:1, ])
  points <- drawn(plot, "point")
  comparison <- comparison[c(2, 1, 3, 4), ]
  expect_equal(points$x, c(comparison$accuracy, comparison$confidence[1:2]))
  expect_identical(row_names(plot, points)[1:4], comparison$label)
  expect_identical(as.integer(points$PANEL[1:4]), c(1L, 1L, 2L, 3L))
  expect_equal(drawn(plot, "linerange")$xmax, comparison$upper)
})

test_that("rates are drawn by class and estimator", {
  rates <- estimate_rate(sourced_panel(n_gold = 60), method = "majority")
  plot <- autoplot(rates)
  lines <- drawn(plot, "linerange")
  lines <- lines[order(-lines$y), ]
  expect_identical(row_names(plot, lines), as.character(rates$class))
  expect_equal(lines$x, rates$estimate)
  expect_equal(lines$xmin, rates$lower)
})

test_that("the vote's bars count the items that have an answer", {
  votes <- rbind(c(1, 1, 1, 1), c(1, 1, 1, 1), c(1, 1, 2, 2), c(2, 1, 2, 2), NA)
  panel <- vote_panel(votes)
  weights <- voter_weights(panel, "equal")
  expect_match(
    autoplot(corrected_vote(panel, weights))$labels$caption, "2 items .* 1 tied"
  )
  plot <- autoplot(corrected_vote(panel, weights, ties = "first"))
  bars <- drawn(plot, "col")
  expect_equal(bars$x, c(0.5, 0.75, 1))
  expect_equal(bars$y, c(1, 1, 2))
  expect_false(bars$fill[1] == bars$fill[2])
  expect_match(plot$labels$caption, "1 item with no answer")
})

all_tables <- function(panel) {
  withr::local_seed(1)
  c(
    list(
      shared_errors(panel), voter_weights(panel), voter_blocs(panel),
      voter_influence(panel), corrected_vote(panel),
      effective_votes(panel, c("deviation", "error"), resamples = 50),
      estimate_rate(panel, method = "majority")
    ),
    if (has_gold(panel)) {
      list(compare_votes(panel, c("majority", "best_voter"), resamples = 0))
    }
  )
}

test_that("every table draws, with gaps, without gold and with one voter", {
  odd <- cbind(c(1, 2, NA, NA), c(NA, NA, 1, 2), c(1, 1, 1, NA))
  colnames(odd) <- c("<b>{x}</b> 100%", strrep("a", 99), strrep("a", 100))
  panels <- list(panel, vote_panel(odd), vote_panel(cbind(a = 1:2), gold = 1:2))
  for (table in unlist(lapply(panels, all_tables), recursive = FALSE)) {
    expect_draws(autoplot(table))
  }
})

test_that("tables draw without rows, and name the columns that they lost", {
  for (table in all_tables(panel)) {
    expect_s3_class(autoplot(table[0, ]), "ggplot")
    expect_error(autoplot(table[1]), class = "voteworth_error_plot_columns")
    expect_error(autoplot(table, typo = 1), class = "voteworth_error_argument")
  }
})

test_that("a row without a figure is named, with the reason", {
  votes <- effective_votes(
    sourced_panel(n_gold = 0), c("agreement", "error"),
    resamples = 0
  )
  expect_identical(
    autoplot(votes)$labels$caption, "No figure for \"error\". Needs gold."
  )
})
