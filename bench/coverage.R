# How often do the 95% intervals cover the simulated truth?
#
# Usage: Rscript bench/coverage.R [RUNS [ITEMS...]]
#
# The truth is each figure on one panel of 400,000 items. For a fitted method it
# is the mean accuracy on new items of fits to as many labels as a training fold
# has, which is what cross-validation estimates.
library(voteworth)
options(cli.progress_show_after = Inf)

arguments <- commandArgs(TRUE)
n_runs <- if (length(arguments) > 0) as.integer(arguments[1]) else 1000
sizes <- if (length(arguments) > 1) arguments[-1] else c(60, 200, 1000)
sizes <- as.integer(sizes)

panels <- list(
  copying = function(n) {
    simulate_panel(
      n, rep(c(0.75, 0.7, 0.65), c(4, 3, 2)), rep(1:3, c(4, 3, 2)),
      n_classes = 4, copy = 0.7
    )
  },
  judges = function(n) {
    simulate_panel(
      n, c(0.85, 0.85, 0.75, 0.75, 0.7), c(1, 1, 2, 2, 3),
      copy = 0.8, abstention = 0.05
    )
  },
  independent = function(n) {
    simulate_panel(n, rep(0.7, 7), c(1, 1, 1, 2, 2, 3, 3), n_classes = 3)
  },
  leader = function(n) {
    accuracy <- c(0.85, 0.75, 0.72, 0.7, 0.7, 0.65, 0.6)
    simulate_panel(n, accuracy, c(1, 2, 2, 3, 3, 3, 4), n_classes = 4)
  }
)

votes <- c("majority", "shared_error", "source", "auto", "best_voter")
kish_methods <- c("agreement", "error", "conditional", "deviation")

interval <- function(figure, estimate, lower, upper) {
  data.frame(figure, estimate, lower, upper)
}

# The audit's own contrast, without the rest of the audit.
source_contrast <- utils::getFromNamespace("source_contrast", "voteworth")

dependence_figures <- function(panel, resamples) {
  worth <- effective_votes(panel, kish_methods, resamples)
  contrast <- source_contrast(panel, resamples, 0.95)
  # With two classes the rate is 1 for every pair.
  contrast <- contrast[contrast$measure != "rate" | length(panel$answers) > 2, ]
  voter <- voter_influence(panel)[1, ]
  rbind(
    interval(
      paste("effective votes:", worth$method),
      worth$estimate, worth$lower, worth$upper
    ),
    interval(
      paste("contrast:", contrast$measure, "against", contrast$against),
      contrast$difference, contrast$lower, contrast$upper
    ),
    interval(
      c("voter: accuracy", "voter: gain without"),
      c(voter$accuracy, voter$gain_without),
      c(voter$accuracy_lower, voter$gain_without_lower),
      c(voter$accuracy_upper, voter$gain_without_upper)
    )
  )
}

vote_figures <- function(panel) {
  columns <- c("accuracy", "lower", "upper", "gain", "gain_lower", "gain_upper")
  result <- rbind(
    as.data.frame(compare_votes(panel, votes)[columns]),
    as.data.frame(select_voters(panel, 3)[3, columns])
  )
  names <- c(votes, "three selected")
  rbind(
    interval(
      paste("accuracy:", names), result$accuracy, result$lower, result$upper
    ),
    interval(
      paste("gain:", names), result$gain, result$gain_lower, result$gain_upper
    )[-1, ]
  )
}

# Ties get their share of the credit, as in compare_votes().
true_accuracy <- function(fit, population) {
  scores <- predict(fit, population, type = "prob")
  best <- order(scores$item, -scores$probability)
  best <- best[!duplicated(scores$item[best])]
  top <- numeric(length(population$items))
  top[scores$item[best]] <- scores$probability[best]
  tied <- scores[scores$probability >= top[scores$item] * (1 - 1e-10), ]
  right <- tied$answer == population$gold[tied$item]
  sum(right / tabulate(tied$item)[tied$item]) / length(top)
}

vote_truth <- function(simulate, n) {
  accuracy <- replicate(200, {
    training <- simulate(round(0.9 * n))
    population <- simulate(10000)
    fits <- lapply(votes, fit_vote, panel = training)
    fewer <- simulate(round(0.8 * n))
    chosen <- select_voters(fewer, 3, resamples = 0)$voters[[3]]
    fits <- c(fits, list(fit_vote(fewer, voters = chosen)))
    vapply(fits, true_accuracy, 0, population)
  })
  accuracy <- rowMeans(accuracy)
  c(accuracy, (accuracy - accuracy[1])[-1])
}

coverage <- function(simulate, n, dependence_truth) {
  set.seed(n)
  truth <- c(dependence_truth, vote_truth(simulate, n))
  covered <- replicate(n_runs, {
    panel <- simulate(n)
    figures <- rbind(dependence_figures(panel, 1000), vote_figures(panel))
    upper <- ifelse(is.na(figures$upper), Inf, figures$upper)
    setNames(figures$lower <= truth & truth <= upper, figures$figure)
  })
  100 * rowMeans(covered, na.rm = TRUE)
}

for (name in names(panels)) {
  set.seed(1)
  truth <- dependence_figures(panels[[name]](4e5), 0)$estimate
  table <- sapply(sizes, coverage, simulate = panels[[name]], truth)
  colnames(table) <- paste(sizes, "items")
  cat("\nCoverage in percent:", name, "\n")
  print(round(table, 1))
}

# Pass rates: 1,000 items, 100 of them labelled, and five lenient judges.
rate_run <- function(sensitivity, specificity) {
  gold <- rbinom(1000, 1, 0.6)
  passes <- ifelse(gold == 1, sensitivity, 1 - specificity)
  votes <- replicate(5, rbinom(1000, 1, passes))
  panel <- vote_panel(votes, gold = replace(gold, -(1:100), NA))
  rates <- estimate_rate(panel)[5:6, ]
  c(
    covered = rates$lower <= 0.6 & 0.6 <= rates$upper,
    width = rates$upper - rates$lower
  )
}

set.seed(1)
judges <- list(useless = c(0.7, 0.3), weak = c(0.85, 0.5), good = c(0.9, 0.8))
table <- sapply(judges, function(judge) {
  100 * rowMeans(replicate(n_runs, rate_run(judge[1], judge[2])))
})
rownames(table) <- paste(
  rep(c("coverage:", "width:"), each = 2), c("gold", "corrected")
)
cat("\nPass rates, in percent\n")
print(round(table, 1))
