# The speed of the core against base R and poLCA, as ratios within one run.
#
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/speed.R [VOTES.csv]
#
# VOTES.csv is a wide table of a closed panel, for the Dawid-Skene comparison,
# which also needs the package poLCA.
library(voteworth)

seconds <- function(work, times) {
  min(replicate(times, system.time(work())[["elapsed"]]))
}

on_threads <- function(threads, work, times = 15) {
  old <- options(voteworth.threads = threads)
  on.exit(options(old))
  seconds(work, times)
}

report <- function(task, rival, work) {
  one <- on_threads(1, work)
  two <- on_threads(2, work)
  cat(sprintf(
    "%-22s rival %6.3f s, one thread %6.3f s (%5.1fx), two %6.3f s (%.2fx)\n",
    task, rival, one, rival / one, two, one / two
  ))
}

random_votes <- function(gold, n_voters, n_classes) {
  vapply(seq_len(n_voters), function(voter) {
    guess <- sample.int(n_classes, length(gold), replace = TRUE)
    ifelse(runif(length(gold)) < 0.6, gold, guess)
  }, gold)
}

# No vote is missing, so the common items need no product.
base_counts <- function(x) {
  indicators <- lapply(1:4, function(class) (x == class) + 0)
  plurality <- max.col(sapply(indicators, rowSums), "first")
  agree <- Reduce(`+`, lapply(indicators, crossprod))
  same <- Reduce(`+`, lapply(1:4, function(class) {
    crossprod(indicators[[class]] * (plurality != class))
  }))
  list(agree = agree, both = crossprod((x != plurality) + 0), same = same)
}

time_counts <- function() {
  x <- random_votes(sample.int(4, 5e5, replace = TRUE), 100, 4)
  rival <- system.time(counts <- base_counts(x))[["elapsed"]]
  rival <- min(rival, seconds(function() base_counts(x), 1))
  pairs <- shared_errors(vote_panel(x))
  lower <- lapply(counts, function(count) count[lower.tri(count)])
  stopifnot(
    pairs$n_both == lower$both, pairs$n_same == lower$same,
    all.equal(pairs$agreement, lower$agree / nrow(x))
  )
  report("counts 500,000 x 100", rival, function() shared_errors(vote_panel(x)))
}

base_resamples <- function(errors) {
  replicate(1000, {
    drawn <- errors[sample.int(nrow(errors), replace = TRUE), ]
    both <- crossprod(drawn) / nrow(drawn)
    phi <- cov2cor(both - tcrossprod(diag(both)))
    ncol(drawn) / (1 + (ncol(drawn) - 1) * mean(phi[lower.tri(phi)]))
  })
}

time_resamples <- function() {
  gold <- sample.int(4, 1e4, replace = TRUE)
  x <- random_votes(gold, 30, 4)
  panel <- vote_panel(x, gold = gold)
  errors <- (x != gold) + 0
  report(
    "resamples 10,000 x 30", seconds(function() base_resamples(errors), 2),
    function() effective_votes(panel, "error", resamples = 1000)
  )
}

set.seed(1)
cat("BLAS:", sessionInfo()$BLAS, "\n")
time_counts()
time_resamples()
