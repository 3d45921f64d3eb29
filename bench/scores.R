# What the learned vote gains on panels of scores, for ?`voteworth-results`.
#
# Usage: Rscript bench/scores.R [FOLDER] [DRAWS]
#
# FOLDER has a folder for each panel, with a `votes.csv` of `item`, `gold`, two
# other columns and a column for each voter. Without it, panels are simulated.
library(voteworth)

label_counts <- c(0, 25, 100)
max_items <- 1500

read_panel <- function(path) {
  table <- read.csv(path, check.names = FALSE)
  function() {
    drawn <- table[head(sample(nrow(table)), max_items), ]
    list(gold = drawn$gold, votes = as.matrix(drawn[-(1:4)]))
  }
}

simulated <- function(correlation, ...) {
  function() {
    long <- as.data.frame(
      simulate_panel(max_items, correlation, ..., scale = "score")
    )
    list(
      gold = tapply(long$gold, long$item, mean),
      votes = tapply(long$answer, long[c("item", "voter")], mean)
    )
  }
}

simulations <- list(
  `5 equal at 0.6` = simulated(rep(0.6, 5)),
  `8 weak at 0.15` = simulated(rep(0.15, 8)),
  `8 weak, errors shared` = simulated(rep(0.15, 8), rep(1, 8), copy = 0.7),
  `3 at 0.6, 12 noise` = simulated(rep(c(0.6, 0), c(3, 12))),
  `1 at 0.7, 9 noise` = simulated(rep(c(0.7, 0), c(1, 9))),
  `3 at 0.6, 6 alike at 0.2` = simulated(
    rep(c(0.6, 0.2), c(3, 6)), c(1:3, rep(4, 6)),
    copy = 0.9
  ),
  `3 at 0.5, 6 alike at 0` = simulated(
    rep(c(0.5, 0), c(3, 6)), c(1:3, rep(4, 6)),
    copy = 0.7
  ),
  `2 of 6 reversed` = simulated(rep(c(0.6, -0.6), c(4, 2))),
  `ratings, 30% missing` = simulated(
    seq(0.3, 0.8, 0.1),
    n_classes = 5, abstention = 0.3
  )
)

score_draw <- function(data) {
  test <- -seq_len(max(label_counts))
  gold <- data$gold[test]
  correlation <- function(x) {
    cor(replace(x, is.na(x), mean(x, na.rm = TRUE))[test], gold)
  }
  found <- lapply(label_counts, function(n_labels) {
    known <- replace(data$gold, seq_along(data$gold) > n_labels, NA)
    panel <- vote_panel(data$votes, gold = as.vector(known), scale = "score")
    predict(fit_vote(panel), panel, level = 0.9)
  })
  names(found) <- label_counts
  plain <- correlation(rowMeans(scale(data$votes), na.rm = TRUE))
  c(
    mean = plain,
    gain = vapply(found, function(own) correlation(own$answer), 1) - plain,
    covered = vapply(found[-1], function(own) {
      mean(own$lower[test] <= gold & gold <= own$upper[test], na.rm = TRUE)
    }, 1)
  )
}

arguments <- commandArgs(TRUE)
n_draws <- as.integer(c(arguments[-1], 20)[1])
panels <- simulations
if (length(arguments) > 0) {
  paths <- Sys.glob(file.path(arguments[1], "*", "votes.csv"))
  panels <- setNames(lapply(paths, read_panel), basename(dirname(paths)))
}

set.seed(2024)
scores <- t(vapply(panels, function(draw) {
  rowMeans(replicate(n_draws, score_draw(draw())))
}, numeric(2 * length(label_counts))))
print(round(100 * rbind(scores, mean = colMeans(scores)), 1))
