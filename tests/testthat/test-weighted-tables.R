# Weights that are whole numbers must give the figures of repeated items.

# Every hard item is labelled, and one easy item in three.
weighted_and_repeated <- function(scale, raters = NULL) {
  withr::local_seed(1)
  world <- design_world(600, scale)
  easy <- seq_len(600) <= 450
  times <- ifelse(easy, 3 * (seq_len(600) %% 3 == 0), 1)
  world$votes[times == 0, raters] <- NA
  gold <- if (is.null(raters)) replace(world$gold, times == 0, NA)
  make <- function(at, ...) {
    suppressMessages(vote_panel(
      world$votes[at, ],
      gold = !!gold[at], gold_from = raters,
      scale = scale, source = c("x", "x", "y", "y", "z"),
      item_data = data.frame(easy = easy[at], half = at %% 2), ...
    ))
  }
  list(
    weighted = make(1:600, strata = "easy", labelled = "at_random"),
    repeated = make(rep(1:600, times))
  )
}

expect_same_figures <- function(panels, figures, ...) {
  expect_true(is_weighted(panels$weighted))
  expect_equal(figures(panels$weighted), figures(panels$repeated), ...)
}

test_that("every table weights its labels", {
  for (scale in c("class", "score")) {
    panels <- weighted_and_repeated(scale)
    expect_same_figures(panels, function(panel) {
      rows <- voter_metrics(panel, by = "half")
      rows$estimate[!startsWith(rows$metric, "self")]
    })
    expect_same_figures(panels, function(panel) {
      pairs <- shared_errors(panel, "gold")
      pairs[c("agreement", "rate", "phi", "capa")]
    })
    methods <- c("error", if (scale == "class") c("conditional", "correctness"))
    expect_same_figures(panels, \(x) effective_votes(x, methods, 20)$estimate)
    expect_same_figures(panels, function(panel) {
      contrast_rows(panel, "gold", "phi", 20, 0.95)$difference
    })
    # Scores are standardised on all items, which the two panels don't share.
    expect_same_figures(
      panels, \(panel) unlist(voter_influence(panel)[4:8]),
      tolerance = if (scale == "class") 1e-8 else 0.005
    )
    expect_same_figures(weighted_and_repeated(scale, c("c", "d", "e")), \(x) {
      rows <- voter_metrics(x)
      rows$estimate[rows$role == "rater" | rows$metric == "gain_over_raters"]
    })
  }
})

test_that("the Condorcet gap weights its labels, and counts stay plain", {
  panels <- weighted_and_repeated("class")
  expect_same_figures(panels, tolerance = 0.01, function(panel) {
    error <- effective_votes(panel, "error", 0)
    seeded(condorcet_tables(panel, error, 100, 0.95))$condorcet$estimate
  })
  expect_equal(max(shared_errors(panels$weighted, "gold")$n_items), 300)
  expect_equal(voter_metrics(panels$weighted)$n_items[1], 300)
})

test_that("equal weights give the intervals of a random sample", {
  withr::local_seed(1)
  for (scale in c("class", "score")) {
    world <- design_world(3000, scale)
    make <- function(strata) {
      vote_panel(
        world$votes,
        gold = replace(world$gold, 1:3000 %% 5 > 0, NA), scale = scale,
        item_data = data.frame(half = 1:3000 > 1500),
        strata = !!strata, labelled = "at_random"
      )
    }
    panels <- list(weighted = make("half"), repeated = make(character()))
    width <- function(rows) rows$upper - rows$lower
    expect_same_figures(panels, \(x) width(voter_metrics(x)), tolerance = 0.01)
    expect_same_figures(panels, tolerance = 0.08, function(panel) {
      width(effective_votes(panel, "error", 2000))
    })
  }
})

test_that("chosen labels leave no figure from gold, and keep the counts", {
  withr::local_seed(1)
  world <- design_world(1000)
  split <- rowSums(world$votes, na.rm = TRUE) %in% 1:4
  panel <- suppressMessages(vote_panel(
    world$votes,
    gold = replace(world$gold, !split, NA), source = c(1, 1, 2, 2, 3)
  ))
  metrics <- voter_metrics(panel)
  metrics <- metrics[metrics$metric != "self_agreement", ]
  pairs <- shared_errors(panel, "gold")
  error <- effective_votes(panel, "error")
  influence <- voter_influence(panel)
  contrast <- contrast_rows(panel, "gold", "phi", 20, 0.95)
  gap <- condorcet_tables(panel, error, 20, 0.95)$condorcet
  for (table in list(metrics, pairs, error, influence, contrast, gap)) {
    figures <- Filter(is.double, table)
    figures[c("coverage", "class")] <- NULL
    expect_true(all(is.na(unlist(figures))))
    expect_match(table$note, "labelled")
  }
  expect_equal(c(error$n_items, max(pairs$n_items)), rep(sum(split), 2))
  expect_draws(autoplot(metrics))
})
