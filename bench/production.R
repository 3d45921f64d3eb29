# The cascade, the threshold and the check for drift on real panels, for
# vignette("production").
#
# Usage: Rscript bench/production.R FOLDER [DRAWS [PART ...]]
#
# FOLDER is as for bench/accuracy.R. Sparse crowds are left out. A PART is
# cascade, threshold, promise or drift; all by default.
library(voteworth)
`%||%` <- rlang::`%||%`

read_panel <- function(path) {
  cells <- trimws(as.matrix(read.csv(
    path,
    colClasses = "character", na.strings = "", check.names = FALSE
  )))
  list(
    gold = cells[, "gold"],
    votes = cells[, setdiff(colnames(cells), c("item", "gold"))]
  )
}

take <- function(data, items = TRUE, voters = TRUE) {
  list(gold = data$gold[items], votes = data$votes[items, voters])
}

with_labels <- function(data, n_labels = 0) {
  is.na(data$gold) <- seq_along(data$gold) > n_labels
  vote_panel(data$votes, gold = data$gold)
}

# The panel stands for all items to come, so items are drawn with replacement.
draw_items <- function(data, n) {
  take(data, sample.int(length(data$gold), n, TRUE))
}

is_right <- function(answer, data) (answer == data$gold) %in% TRUE

cascade_figures <- function(data) {
  data <- take(data, head(sample(length(data$gold)), 1500))
  panel <- with_labels(data, 100)
  test <- take(data, -(1:100))
  all <- predict(fit_vote(panel), test$votes, ties = "first")
  few <- predict(fit_cascade(panel), test$votes, ties = "first")
  c(
    voters = ncol(data$votes), calls = mean(few$n_asked),
    loss = 100 * mean(is_right(all$answer, test) - is_right(few$answer, test))
  )
}

# What a promise of at most 20% wrong does on all items.
outcome <- function(fit, data) {
  promise <- choose_threshold(fit, error = 0.2)
  if (is.infinite(promise$threshold)) {
    return(c(kept = 0, broken = 0, calls = NA))
  }
  decided <- predict(fit, data$votes, threshold = promise)
  n_kept <- sum(!is.na(decided$answer))
  c(
    kept = 100 * n_kept / nrow(decided),
    broken = 100 * (sum(is_right(decided$answer, data)) < 0.8 * n_kept),
    calls = mean(decided[["n_asked"]] %||% NA)
  )
}

nine_voters <- function(data) {
  take(data, voters = head(sample(ncol(data$votes)), 9))
}

# The second outcome is with the best voter down.
threshold_figures <- function(data) {
  data <- nine_voters(data)
  fit <- fit_vote(with_labels(draw_items(data, 600), 300))
  usual <- outcome(fit, data)
  data$votes[, which.max(colSums(data$votes == data$gold, na.rm = TRUE))] <- NA
  c(usual[1:2], down = outcome(fit, data)[1:2])
}

promise_figures <- function(data) {
  data <- nine_voters(data)
  panel <- with_labels(draw_items(data, 600), 150)
  c(
    full = outcome(fit_vote(panel), data)[1:2],
    cascade = outcome(fit_cascade(panel, error = 0.2), data)
  )
}

# A sixth model takes the place, and the name, of the first.
drift_figures <- function(data) {
  data <- take(data, voters = sample(ncol(data$votes), 6))
  fit <- fit_vote(with_labels(draw_items(take(data, voters = 1:5), 400), 100))
  new <- draw_items(data, 300)$votes
  flagged <- function(voters) {
    votes <- new[, voters]
    colnames(votes) <- colnames(new)[1:5]
    drift <- check_drift(fit, votes)
    drift$voter[drift$drifted]
  }
  blamed <- flagged(c(6, 2:5))
  caught <- length(blamed) > 0
  accuracy <- function(voter) mean(is_right(data$votes[, voter], data))
  100 * c(
    false_alarms = length(flagged(1:5)) > 0, caught = caught,
    caught_large = if (abs(accuracy(6) - accuracy(1)) >= 0.1) caught else NA,
    named = if (caught) all(blamed %in% colnames(new)[1]) else NA
  )
}

arguments <- commandArgs(trailingOnly = TRUE)
n_draws <- if (length(arguments) > 1) as.integer(arguments[2]) else 50
paths <- Sys.glob(file.path(arguments[1], "*", "votes.csv"))
panels <- lapply(setNames(paths, basename(dirname(paths))), read_panel)
panels <- Filter(function(data) mean(is.na(data$votes)) < 0.5, panels)

set.seed(1)
measures <- c(
  cascade = cascade_figures, threshold = threshold_figures,
  promise = promise_figures, drift = drift_figures
)
if (length(arguments) > 2) measures <- measures[arguments[-(1:2)]]
draws <- lapply(panels, function(data) {
  do.call(rbind, lapply(unname(measures), function(measure) {
    replicate(n_draws, suppressMessages(suppressWarnings(measure(data))))
  }))
})
draws$all <- do.call(cbind, draws)
print(round(t(sapply(draws, rowMeans, na.rm = TRUE)), 1), width = 100)
