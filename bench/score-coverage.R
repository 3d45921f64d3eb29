# How often do the 95% intervals of effective votes on scores cover the truth?
#
# Usage: Rscript bench/score-coverage.R [RUNS [ITEMS...]]
#
# The truth is each figure on one panel of 400,000 items.
library(voteworth)
options(cli.progress_show_after = Inf)

arguments <- as.integer(commandArgs(TRUE))
n_runs <- c(arguments, 1000)[1]
sizes <- if (length(arguments) > 1) arguments[-1] else c(60, 200, 1000)

simulated <- function(...) function(n) simulate_panel(n, ..., scale = "score")

panels <- list(
  independent = simulated(rep(0.6, 7)),
  copying = simulated(
    rep(c(0.7, 0.6, 0.5), c(4, 3, 2)), rep(1:3, c(4, 3, 2)),
    copy = 0.7
  ),
  `ratings with gaps` = simulated(
    c(0.8, 0.8, 0.6, 0.6, -0.7), c(1, 1, 2, 2, 3),
    copy = 0.8, n_classes = 5, abstention = 0.2
  ),
  `long tails` = function(n) {
    gold <- rexp(n)
    x <- gold + rt(n, 5) / 2 + matrix(rt(6 * n, 5), n)
    vote_panel(x, gold = gold, scale = "score")
  }
)

worth <- function(panel, resamples) {
  effective_votes(panel, c("error", "agreement"), resamples)
}

coverage <- function(n, simulate, truth) {
  set.seed(n)
  100 * rowMeans(replicate(n_runs, {
    found <- worth(simulate(n), 1000)
    covered <- found$lower <= truth & !(found$upper < truth) %in% TRUE
    setNames(covered %in% TRUE, found$method)
  }))
}

for (name in names(panels)) {
  set.seed(1)
  truth <- worth(panels[[name]](4e5), 0)$estimate
  table <- sapply(sizes, coverage, panels[[name]], truth)
  colnames(table) <- paste(sizes, "items")
  cat("\nCoverage in percent:", name, "\n")
  print(round(table, 1))
}
