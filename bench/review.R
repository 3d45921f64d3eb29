# What review_items() and the audit's advice on samples and noise are worth, for
# vignette("reading-an-audit").
#
# Usage: Rscript bench/review.R [RUNS]
library(voteworth)
options(voteworth.threads = 1, cli.progress_show_after = Inf)
n_runs <- as.integer(c(commandArgs(TRUE), 100)[1])

# Unequal judges, half of them lenient, who share a part of their errors.
judged <- function(n_items, n_voters) {
  gold <- rbinom(n_items, 1, 0.65)
  shared <- 0.6 * rnorm(n_items)
  skill <- seq(1.6, 0.6, length.out = n_voters)
  votes <- vapply(seq_len(n_voters), function(voter) {
    lean <- 0.3 * (voter %% 2) + shared + 0.8 * rnorm(n_items)
    1 * ((2 * gold - 1) * skill[voter] + lean > 0)
  }, numeric(n_items))
  list(votes = votes, gold = gold, right = (rowMeans(votes) > 0.5) == gold)
}

show <- function(title, run, n = n_runs) {
  set.seed(1)
  cat("\n", title, ": percent over ", n, " runs\n", sep = "")
  print(round(100 * rowMeans(do.call(cbind, replicate(n, run(), FALSE))), 1))
}

show("5% of 1,000 labels changed, and the first tenth rechecked", function() {
  world <- judged(1000, 7)
  changed <- sample(1000, 50)
  gold <- replace(world$gold, changed, 1 - world$gold[changed])
  listed <- review_items(vote_panel(world$votes, gold = gold), 100, "gold")$item
  mended <- replace(gold, listed, world$gold[listed])
  error <- function(gold) {
    mean((rowMeans(world$votes) > 0.5) == gold) - mean(world$right)
  }
  c(
    found = mean(changed %in% listed),
    accuracy_error_before = error(gold), accuracy_error_after = error(mended)
  )
})

for (n_voters in c(3, 15)) {
  title <- "60 random labels, 100 unsure ones and 20 drawn, with %d judges"
  show(sprintf(title, n_voters), function() {
    world <- judged(2000, n_voters)
    labelling <- function(at, ...) {
      gold <- replace(world$gold, -at, NA)
      suppressMessages(vote_panel(world$votes, gold = gold, ...))
    }
    at <- sample(2000, 60)
    at <- c(at, review_items(labelling(at), 100, "unsure")$item)
    # Twenty more are drawn until every stratum has a label.
    for (round in 1:10) {
      at <- c(at, sample_items(labelling(at, labelled = "by_votes"), 20)$item)
      row <- compare_votes(
        labelling(at, labelled = "by_votes"), "majority",
        resamples = 200
      )
      if (!is.na(row$accuracy)) break
    }
    truth <- mean(world$right)
    c(
      unweighted_error = mean(world$right[at]) - truth,
      error = row$accuracy - truth, drew_again = round > 1,
      covered = row$lower <= truth && truth <= row$upper
    )
  })
}

samples_worth <- utils::getFromNamespace("samples_worth", "voteworth")

# Each item has its own chance of a right sample, and a tenth can't be parsed.
sampled <- function(n_items) {
  chance <- rbeta(n_items, 1.4, 0.6)
  votes <- replicate(12, ifelse(
    runif(n_items) < chance, 1, 1 + sample(3, n_items, TRUE)
  ))
  votes[runif(length(votes)) < 0.1] <- NA
  panel <- vote_panel(
    votes,
    gold = rep(1, n_items), source = rep("model", 12), open = TRUE
  )
  samples_worth(panel, 0.95)
}

set.seed(2)
truth <- colMeans(do.call(rbind, replicate(20, sampled(5000)[2:8], FALSE)))
show("Intervals that hold, for 12 samples and 150 labels", function() {
  row <- sampled(150)
  c(
    samples = row$lower <= round(truth[["estimate"]]) &&
      round(truth[["estimate"]]) <= row$upper,
    gain = row$gain_lower <= truth[["gain"]] &&
      truth[["gain"]] <= row$gain_upper
  )
})

for (correlation in c(0, 0.5)) {
  title <- "Five scorers that correlate %.1f with gold, and 25 labels"
  n <- if (correlation == 0) 2 * n_runs else n_runs %/% 2
  show(sprintf(title, correlation), n = n, function() {
    panel <- suppressMessages(simulate_panel(
      200, rep(correlation, 5),
      scale = "score", n_gold = 25
    ))
    advice <- audit_panel(panel, resamples = 200)$recommendation
    c(recommended = length(advice$voters[[1]]) > 0)
  })
}
