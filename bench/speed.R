# The speed of the core against base R, glmnet and poLCA, as ratios in one run.
#
# Usage: OPENBLAS_NUM_THREADS=1 Rscript bench/speed.R [VOTES.csv]
#
# VOTES.csv is a closed panel for the Dawid-Skene comparison, with `item`,
# `gold` and a column for each voter. That comparison needs the package poLCA.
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

# One product a resample gives gold's and the voters' covariances, and from
# those the covariances of the errors.
base_score_resamples <- function(x, gold) {
  both <- cbind(gold, x)
  replicate(1000, {
    drawn <- both[sample.int(nrow(both), replace = TRUE), ]
    sums <- crossprod(drawn) - tcrossprod(colSums(drawn)) / nrow(drawn)
    phi <- cov2cor(sums[-1, -1] - tcrossprod(sums[-1, 1]) / sums[1, 1])
    ncol(x) / (1 + (ncol(x) - 1) * mean(phi[lower.tri(phi)]))
  })
}

time_score_resamples <- function() {
  gold <- rnorm(1e4)
  x <- gold + rnorm(1e4) + matrix(rnorm(3e5, sd = 2), 1e4)
  panel <- vote_panel(x, gold = gold, scale = "score")
  work <- function() effective_votes(panel, "error", resamples = 1000)
  drawn <- base_score_resamples(x, gold)
  stopifnot(all.equal(work()$estimate, median(drawn), tolerance = 0.01))
  report(
    "scores 10,000 x 30", seconds(function() base_score_resamples(x, gold), 2),
    work
  )
}

# fit_vote() stops when it has converged, so equal iterations need the binding.
time_dawid_skene <- function(path, iterations = 50) {
  table <- read.csv(path)
  votes <- as.matrix(table[!names(table) %in% c("item", "gold")])
  classes <- sort(unique(as.vector(votes)))
  manifest <- as.data.frame(apply(votes, 2, match, classes))
  formula <- as.formula(sprintf("cbind(%s) ~ 1", toString(names(manifest))))
  rival <- seconds(times = 3, function() {
    fit <- poLCA::poLCA(
      formula, manifest, length(classes),
      maxiter = iterations, tol = -Inf, na.rm = FALSE, calc.se = FALSE,
      verbose = FALSE
    )
    stopifnot(fit$numiter == iterations)
  })
  core <- asNamespace("voteworth")
  report("Dawid-Skene", rival, function() {
    evidence <- core$as_evidence(vote_panel(votes))
    core$run_core(core$core_dawid_skene, evidence, 0.01, iterations)
  })
}

# The ridge regression sees only the labelled items, and the fit all 1,500.
time_score_fit <- function(n_fits = 10) {
  gold <- rnorm(1500)
  x <- replicate(20, gold + rnorm(1500, sd = 2))
  gold[-(1:100)] <- NA
  panel <- vote_panel(x, gold = gold, scale = "score")
  ridge <- function() glmnet::cv.glmnet(x[1:100, ], gold[1:100], alpha = 0)
  report(
    "10 fits, 100 labels", seconds(function() replicate(n_fits, ridge()), 3),
    function() replicate(n_fits, fit_vote(panel))
  )
}

set.seed(1)
cat("BLAS:", sessionInfo()$BLAS, "\n")
time_counts()
time_resamples()
time_score_resamples()
time_score_fit()
for (path in commandArgs(TRUE)) time_dawid_skene(path)
