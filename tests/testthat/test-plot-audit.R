audit_of <- function(panel) {
  withr::with_seed(1, audit_panel(panel, resamples = 50))
}

audit <- audit_of(sourced_panel())

test_that("the summary has the weights beside the accuracies", {
  plot <- autoplot(audit)
  bars <- drawn(plot, "col")
  at <- match(audit$voter_weights$voter, summary_label(row_names(plot, bars)))
  expect_equal(bars$x[at], audit$voter_weights$weight)

  methods <- audit$compare_votes
  methods <- methods[order(match(methods$kind, c("vote", "voter"))), ]
  points <- drawn(plot, "point")[seq_len(nrow(methods)), ]
  expect_equal(points$x, methods$accuracy)
  expect_equal(points$y, rev(seq_len(nrow(methods))))
  expect_identical(substring(row_names(plot, points), 2), methods$label)
  expect_equal(drawn(plot, "linerange")$xmin, methods$lower)
  expect_length(unique(points$shape), 3)
  expect_draws(plot)
})

test_that("the size plot has these voters and independent ones", {
  plot <- autoplot(audit, type = "size")
  sizes <- audit$panel_size
  lines <- drawn(plot, "line")
  expect_equal(lines$y[order(lines$PANEL, lines$group, lines$x)], with(
    sizes, c(100 * accuracy, 100 * accuracy_independent, effective_votes, size)
  ))
  expect_equal(drawn(plot, "ribbon")$ymax, sizes$effective_votes_upper)
  expect_draws(plot)
})

test_that("a binary panel without gold shows what each voter says", {
  audit <- audit_of(sourced_panel(n_classes = 2, n_gold = 0))
  bars <- drawn(autoplot(audit), "col")
  shares <- subset(audit$voter_metrics, metric == "share")
  expect_equal(sort(bars$xmax - bars$xmin), sort(shares$estimate))
  expect_fits_column(autoplot(audit))
  expect_error(autoplot(audit, "size"), class = "voteworth_error_no_gold")
})

test_that("the audit of one voter draws", {
  audit <- audit_of(vote_panel(cbind(a = c(1, 2, 1)), gold = c(1, 2, 2)))
  expect_draws(autoplot(audit))
  expect_draws(autoplot(audit, "size"))
})

test_that("the size plot says why a line is missing", {
  caption <- function(votes, gold) {
    audit <- seeded(audit_panel(vote_panel(votes, gold = gold), resamples = 20))
    plot <- autoplot(audit, type = "size")
    ggplot2::ggplot_build(plot)
    unwrap(paste(plot$labels, collapse = " "))
  }
  votes <- cbind(a = c(1, 2, NA), b = c(1, 2, NA))
  expect_match(caption(votes, c(1, 1, 1)), "needs about 8 labels")
  expect_match(caption(votes, c(NA, NA, 1)), "No labelled item has a vote")
})

test_that("titles and legends fit a column, and a user's theme holds", {
  expect_fits_column(autoplot(audit))
  expect_fits_column(autoplot(audit, "size"))
  larger <- ggplot2::theme(plot.subtitle = ggplot2::element_text(size = 14))
  expect_fits_column(autoplot(audit) + larger)
})
