# How often the audit's advice is wrong, for vignette("reading-an-audit").
#
# Usage: Rscript bench/advice.R [PANELS] [OUT.csv]
#
# Audits seeded panels and follows each recommendation on fresh items. It fails
# where it ends over 3 points below the better of the majority and the constant.
# The environment variable MC_CORES sets the number of processes.
library(voteworth)

n_items <- 400
n_fresh <- 4000
max_loss <- 0.03
asked_labels <- 100

one_of <- function(...) sample(list(...), 1)[[1]]

# A third of the designs have no bias, no dependence and no useless voter.
draw_design <- function() {
  n_classes <- one_of(2, 2, 2, 3, 4)
  n_voters <- one_of(3, 5, 5, 7, 9)
  top <- one_of(1 / n_classes, 1 / n_classes, 0.7, 0.8, 0.9)
  plain <- runif(1) < 1 / 3
  typical <- if (plain) runif(1, 0.55, 0.85) else one_of(0, 0.2, 0.4, 0.6, 0.8)
  skill <- typical + runif(n_voters, -1, 1) *
    one_of(0, 0.1, if (plain) 0 else 0.3)
  list(
    plain = plain, n_classes = n_classes,
    prevalence = sample(
      c(top, rep((1 - top) / (n_classes - 1), n_classes - 1))
    ),
    # The chance of knowing the answer, and of guessing class 1 when not.
    skill = pmin(pmax(skill, 0), 0.95),
    bias = if (plain) 0 else one_of(0, 0, 0.5, 0.9),
    # The first voters copy the very first on this share of the items.
    copy = if (plain) 0 else one_of(0, 0.5, 0.9),
    n_copiers = sample(2:n_voters, 1),
    gaps = one_of(0, 0, 0.1, 0.3),
    n_labels = one_of(0, 10, 25, 50, 100, 100, 200, 400)
  )
}

draw_items <- function(design, n) {
  k <- design$n_classes
  gold <- sample(k, n, TRUE, design$prevalence)
  votes <- vapply(design$skill, function(skill) {
    guess <- ifelse(runif(n) < design$bias, 1L, sample(k, n, TRUE))
    ifelse(runif(n) < skill, gold, guess)
  }, integer(n))
  for (voter in 2:design$n_copiers) {
    copied <- runif(n) < design$copy
    votes[copied, voter] <- votes[copied, 1]
  }
  votes[runif(length(votes)) < design$gaps] <- NA
  colnames(votes) <- paste0("v", seq_len(ncol(votes)))
  list(gold = gold, votes = votes)
}

with_labels <- function(items, design, n_labels) {
  gold <- replace(items$gold, seq_along(items$gold) > n_labels, NA)
  source <- colnames(items$votes)
  if (design$copy > 0) source[seq_len(design$n_copiers)] <- "copied"
  suppressMessages(vote_panel(
    items$votes,
    gold = gold, source = source, classes = seq_len(design$n_classes)
  ))
}

# Ties are split, and an item without a vote is a miss.
majority_accuracy <- function(items, n_classes) {
  counts <- vapply(seq_len(n_classes), function(class) {
    rowSums(items$votes == class, na.rm = TRUE)
  }, numeric(length(items$gold)))
  wins <- counts > 0 & counts == do.call(pmax, as.data.frame(counts))
  mean(wins[cbind(seq_along(items$gold), items$gold)] / pmax(rowSums(wins), 1))
}

follow <- function(advice, panel, fresh, n_classes) {
  voters <- advice$voters[[1]]
  if (advice$code == "constant") {
    return(mean(fresh$gold == advice$answer))
  }
  # Whoever ignores the advice to rely on no voter yet takes the majority.
  if (advice$method %in% c("majority", NA)) {
    return(majority_accuracy(fresh, n_classes))
  }
  fit <- fit_vote(panel, advice$method, voters)
  votes <- fresh$votes[, voters, drop = FALSE]
  answer <- predict(fit, votes, ties = "first")$answer
  mean(!is.na(answer) & answer == fresh$gold)
}

try_panel <- function(seed) {
  set.seed(seed)
  design <- draw_design()
  items <- draw_items(design, n_items)
  fresh <- draw_items(design, n_fresh)
  majority <- majority_accuracy(fresh, design$n_classes)
  constant <- mean(fresh$gold == which.max(design$prevalence))
  try_labels <- function(n_labels) {
    panel <- with_labels(items, design, n_labels)
    audit <- audit_panel(panel, resamples = 200)
    advice <- audit$recommendation
    warned <- audit$findings$code[audit$findings$severity == "warning"]
    data.frame(
      loss = max(majority, constant) -
        follow(advice, panel, fresh, design$n_classes),
      method = advice$method, n_voters = length(advice$voters[[1]]),
      promised = advice$accuracy, warnings = toString(warned)
    )
  }
  first <- try_labels(design$n_labels)
  # Advice to label random items is followed too.
  asks <- is.na(first$promised)
  last <- if (asks) try_labels(design$n_labels + asked_labels) else first
  data.frame(
    seed = seed, labels = design$n_labels, asks = asks,
    healthy = design$plain && design$n_labels >= 100 && majority > constant,
    majority = majority, constant = constant,
    interim_loss = first$loss, loss = last$loss,
    last[c("method", "n_voters", "promised")], warnings = first$warnings
  )
}

report <- function(what, failed) {
  cat(sprintf(
    "%s: %.1f%% (%d of %d)\n",
    what, 100 * mean(failed), sum(failed), length(failed)
  ))
}

options(voteworth.threads = 1, cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
seeds <- seq_len(as.integer(c(arguments, 1000)[1]))
results <- do.call(rbind, parallel::mclapply(seeds, try_panel))
if (length(arguments) > 1) write.csv(results, arguments[2], row.names = FALSE)

with(results, {
  report("Advice ends over 3 points below the better baseline", loss > max_loss)
  report("A healthy panel gets a warning", nzchar(warnings[healthy]))
  report(
    "The same loss if the advice to label is ignored", interim_loss > max_loss
  )
  report("The same loss with the majority", constant - majority > max_loss)
  cat("\nPercent over 3 points below, by labels, with none added\n")
  print(round(100 * tapply(interim_loss > max_loss, labels, mean), 1))
})
