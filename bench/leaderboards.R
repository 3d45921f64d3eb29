# What judges add to 200 labels on real leaderboards, for
# vignette("grading-systems").
#
# Usage: Rscript bench/leaderboards.R FOLDER [DRAWS]
#
# FOLDER is as for bench/scores.R. Panels with 4 to 20 systems that share their
# prompts are used. A panel stands for all prompts to come, so prompts are drawn
# with replacement, and the truth is each system's mean over all its labels.
library(voteworth)
source("tests/testthat/helper-systems.R")

n_labels <- 200

draw_panel <- function(table) {
  prompts <- unique(table$prompt)
  drawn <- merge(
    data.frame(prompt = sample(prompts, replace = TRUE), group = prompts), table
  )
  with_gold <- function(gold) {
    vote_panel(
      as.matrix(drawn[names(table)[-(1:4)]], rownames.force = FALSE),
      gold = gold, group = drawn$group, item_data = drawn["system"],
      scale = "score", labelled = "at_random"
    )
  }
  labelled <- sample_items(with_gold(NULL), n_labels, by = "system")$item
  with_gold(replace(drawn$gold, -as.integer(labelled), NA))
}

grade_draw <- function(table, truth) {
  panel <- draw_panel(table)
  means <- estimate_mean(panel, by = "system")
  pairs <- estimate_difference(panel, by = "system", simultaneous = FALSE)
  sapply(c("vote", "gold", "corrected", "pooled"), function(estimator) {
    own <- rows_of(means, estimator)
    gaps <- rows_of(pairs, estimator)
    true_means <- truth[own$system]
    c(
      # An error that all systems share changes no comparison.
      # The judges' own figure is on another scale.
      error = if (estimator != "vote") var(own$estimate - true_means) else NA,
      kendall = cor(own$estimate, true_means, method = "kendall"),
      covered = mean(covers(own, true_means)),
      gaps_covered = mean(covers(gaps, truth[gaps$a] - truth[gaps$b])),
      decided = mean(!covers(gaps, 0))
    )
  })
}

grade_panel <- function(table, n_draws) {
  truth <- c(tapply(table$gold, table$system, mean))
  draws <- replicate(n_draws, grade_draw(table, truth))
  figures <- rowMeans(draws, dims = 2)
  rbind(
    label_worth = figures["error", "gold"] / figures["error", ],
    100 * figures[-1, ]
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
n_draws <- if (length(arguments) > 1) as.integer(arguments[2]) else 40
paths <- Sys.glob(file.path(arguments[1], "*", "votes.csv"))
tables <- lapply(
  setNames(paths, basename(dirname(paths))), read.csv,
  check.names = FALSE, na.strings = "", colClasses = c(system = "character")
)
tables <- Filter(function(table) {
  !anyNA(table[c("system", "prompt")]) && length(unique(table$system)) %in% 4:20
}, tables)

set.seed(1)
figures <- sapply(tables, grade_panel, n_draws, simplify = "array")
print(round(figures, 1))
means <- rowMeans(figures, dims = 2)
means["label_worth", ] <- exp(rowMeans(log(figures["label_worth", , ])))
least <- apply(figures["covered", , ], 1, min)
print(round(rbind(means, least_covered = least), 2))
