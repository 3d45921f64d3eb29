# Bias and coverage of the figures from labels, for each way of drawing them.
#
# Usage: Rscript bench/labels.R [RUNS [WAY...]]
#
# Each run has 2,000 items of three systems, five judges and 200 labels. The
# truth is the figure on 100,000 labelled items; that of a fit is what it does
# on them. Only `labelled` is passed, so the strata have to be found.
library(voteworth)
options(cli.progress_show_after = Inf, width = 120)
n_runs <- as.integer(c(commandArgs(TRUE), 200)[1])
n_labels <- 200
promised <- 0.1

# Judges err together, and most on the rarest system.
draw_world <- function(n) {
  system <- sample(3, n, replace = TRUE, prob = c(0.7, 0.2, 0.1))
  gold <- rbinom(n, 1, c(0.2, 0.35, 0.5)[system])
  shared <- rnorm(n, sd = c(0.4, 0.9, 1.6)[system])
  noise <- matrix(rnorm(5 * n), n) * rep(c(0.6, 0.8, 0.9, 1, 1.2), each = n)
  votes <- 1 * (2 * gold - 0.9 + shared + noise > 0)
  colnames(votes) <- letters[1:5]
  list(votes = votes, gold = gold, system = paste0("s", system))
}

panel_of <- function(world, at = seq_along(world$gold), ...) {
  suppressMessages(vote_panel(
    world$votes,
    gold = replace(world$gold, !seq_along(world$gold) %in% at, NA),
    item_data = data.frame(system = world$system), ...
  ))
}

by_votes <- function(chance) {
  function(world) {
    n_flags <- rowSums(world$votes)
    at <- sample(length(n_flags), n_labels, prob = chance(n_flags))
    panel_of(world, at, labelled = "by_votes")
  }
}

ways <- list(
  at_random = \(world) panel_of(world, sample(length(world$gold), n_labels)),
  by_system = function(world) {
    drawn <- sample_items(panel_of(world, NULL), n_labels, by = "system")
    panel_of(world, as.integer(drawn$item))
  },
  flagged = by_votes(\(n_flags) 1 + 2 * (n_flags >= 3)),
  disputed = by_votes(\(n_flags) 1 + 3 * (n_flags %in% 1:4)),
  by_gold = function(world) {
    classes <- split(seq_along(world$gold), world$gold)
    at <- unlist(lapply(classes, sample, n_labels / 2))
    panel_of(world, at, labelled = "by_gold")
  }
)

figure <- function(rows, column = "estimate", limits = c("lower", "upper")) {
  unname(unlist(rows[1, c(column, limits)]))
}

# Figures whose truth is the same in every run.
fixed_figures <- function(panel, resamples) {
  metrics <- voter_metrics(panel)
  own <- \(metric) metrics[metrics$voter == "a" & metrics$metric == metric, ]
  compared <-
    compare_votes(panel, "majority", repeats = 1, resamples = resamples)
  worth <- effective_votes(panel, "error", resamples = resamples)
  means <- estimate_mean(panel, by = "system")
  mean <- estimate_mean(panel)
  pairs <- shared_errors(panel, "gold")
  rbind(
    voter_accuracy = figure(own("accuracy")),
    voter_kappa = figure(own("kappa")),
    majority = figure(compared, "accuracy"),
    shared_error_phi = c(pairs$phi[1], NA, NA),
    # As a share of the five votes.
    effective_votes = figure(worth) / 5,
    mean = figure(mean[mean$estimator == "corrected", ]),
    system_mean = figure(means[means$estimator == "corrected", ])
  )
}

# Figures about a fit, each less what that fit does on the population.
fitted_figures <- function(panel, population, whole) {
  right <- function(decided) (decided$answer == population$gold) %in% TRUE
  fit <- tryCatch(fit_vote(panel), voteworth_error_label_gap = \(cnd) NULL)
  if (is.null(fit)) {
    rows <- c("learned_vote", "selection", "confidence", "promise")
    return(matrix(NA, 4, 3, dimnames = list(rows, NULL)))
  }
  decided <- predict(fit, whole, ties = "first")
  selection <- select_voters(panel, 2, resamples = 200)[2, ]
  selected <- fit_vote(panel, voters = selection$voters[[1]])
  compared <- compare_votes(panel, "auto", repeats = 1, resamples = 200)
  rbind(
    learned_vote = figure(compared, "accuracy") - mean(right(decided)),
    selection = figure(selection, "accuracy") -
      mean(right(suppressWarnings(predict(selected, whole, ties = "first")))),
    confidence = c(mean(decided$confidence - right(decided)), NA, NA),
    # A promise covers where the error among its verdicts is within it.
    promise = tryCatch(
      {
        kept <- predict(fit, whole, threshold = choose_threshold(fit, promised))
        c(NA, mean(!right(kept)[!is.na(kept$answer)]) - promised, Inf)
      },
      voteworth_error = function(cnd) rep(NA, 3)
    )
  )
}

set.seed(1)
population <- draw_world(1e5)
truth <- fixed_figures(panel_of(population), 0)[, 1]
population <- draw_world(2e4)
whole <- panel_of(population, NULL)

asked <- commandArgs(TRUE)[-1]
for (way in if (length(asked) > 0) asked else names(ways)) {
  misses <- replicate(n_runs, {
    panel <- ways[[way]](draw_world(2000))
    rbind(
      fixed_figures(panel, 200) - truth,
      fitted_figures(panel, population, whole)
    )
  })
  percent <- function(x) round(100 * rowMeans(x, na.rm = TRUE), 1)
  cat("\n", way, "\n", sep = "")
  print(cbind(
    bias = percent(misses[, 1, ]),
    covered = percent(misses[, 2, ] <= 0 & misses[, 3, ] >= 0),
    missing = percent(is.na(misses[, 1, ]) & is.na(misses[, 2, ]))
  ))
}
