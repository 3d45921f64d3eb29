# How often the 95% intervals of voter_metrics() and panel_agreement() cover.
#
# Usage: Rscript bench/scorecard-coverage.R [RUNS]
#
# The truth of each setting is its figure on 200,000 items. A group is 8 items
# that share their difficulty and a lean towards one class.
library(voteworth)
options(cli.progress_show_after = Inf)
n_runs <- as.integer(c(commandArgs(TRUE), 1000)[1])
voters <- c("judge", "r1", "r2", "r3")

draw_votes <- function(n, setting) {
  group <- (seq_len(n) - 1) %/% setting$group
  shared <- function() rnorm(n)[group + 1] * (setting$group > 1) * 0.6
  quality <- rnorm(n) + shared()
  noise <- matrix(rnorm(4 * n), n, dimnames = list(NULL, voters))
  seen <- quality + 0.6 * noise * exp(shared() / 2)
  seen[, 1] <- seen[, 1] + 0.2 + shared() / 2
  seen[runif(4 * n) < 0.1] <- NA
  coded <- function(x) replace(x, TRUE, setting$code(x))
  list(
    votes = coded(seen), gold = coded(quality),
    group = if (setting$group > 1) group
  )
}

# One judge sees a pair in one random order, and leans towards the first.
order_rows <- function(n) {
  long <- data.frame(item = seq_len(n), voter = "judge")
  long$gold <- sample(2, n, replace = TRUE)
  long$first <- sample(2, n, replace = TRUE)
  long$answer <- ifelse(runif(n) < 0.3, long$first, long$gold)
  rows <- voter_metrics(vote_panel(long, shown_first = "first"))
  rows[rows$metric == "position_bias", ]
}

all_figures <- function(n, setting) {
  data <- draw_votes(n, setting)
  make <- function(...) {
    vote_panel(data$votes, group = data$group, scale = setting$scale, ...)
  }
  panel <- make(gold = data$gold, classes = setting$classes)
  rows <- voter_metrics(panel)
  rated <- voter_metrics(suppressMessages(make(gold_from = voters[-1])))
  agreement <- panel_agreement(panel)
  agreement$metric <- agreement$method
  kept <- c("metric", "estimate", "lower", "upper")
  rbind(
    rows[rows$voter == "judge", kept], agreement[kept],
    rated[rated$metric == "gain_over_raters", kept],
    if (isTRUE(setting$orders)) order_rows(n)[kept]
  )
}

classes <- function(n, cuts, group = 1, orders = FALSE) {
  list(
    n = n, group = group, scale = "class", classes = 0:length(cuts),
    code = function(x) findInterval(x, cuts), orders = orders
  )
}

scores <- function(n, code, group = 1) {
  list(n = n, group = group, scale = "score", code = code)
}

settings <- list(
  "2 even classes, 50 items" = classes(50, 0, orders = TRUE),
  "classes 90 to 10, 100 items" = classes(100, 1.28),
  "4 classes, 30 groups" = classes(240, c(-1, 0, 1), 8),
  "ratings 1 to 5, 50 items" = scores(50, \(x) findInterval(x, -1.5:1.5) + 1),
  "skewed scores, 100 items" = scores(100, \(x) exp(x / 2)),
  "scores, 30 groups" = scores(240, identity, 8)
)

set.seed(1)
for (name in names(settings)) {
  truth <- all_figures(2e5, settings[[name]])
  covered <- replicate(n_runs, {
    rows <- all_figures(settings[[name]]$n, settings[[name]])
    rows$lower <= truth$estimate & truth$estimate <= rows$upper
  })
  metric <- factor(truth$metric, unique(truth$metric))
  coverage <- tapply(rowMeans(covered, na.rm = TRUE), metric, mean)
  cat(name, "\n", sprintf("  %-20s %.1f%%\n", names(coverage), 100 * coverage))
}
