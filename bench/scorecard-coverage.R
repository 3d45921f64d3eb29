# How often the 95% intervals of voter_metrics() and panel_agreement() cover.
#
# Usage: Rscript bench/scorecard-coverage.R [RUNS]
#
# The truth of each setting is its figure on 100,000 items. A group is 8 items
# that share their difficulty and a lean towards one class.
library(voteworth)
options(cli.progress_show_after = Inf)
n_runs <- as.integer(c(commandArgs(TRUE), 500)[1])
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

# Each run is a judge of its own, on its own items, so that one call scores all.
judge_figures <- function(n, n_runs, setting) {
  data <- draw_votes(n * n_runs, setting)
  item <- rep(seq_len(n * n_runs), 4)
  long <- data.frame(
    item = item, voter = rep(voters, each = n * n_runs),
    answer = c(data$votes), gold = data$gold[item]
  )
  long$group <- data$group[item]
  long$voter[seq_len(n * n_runs)] <- rep(seq_len(n_runs), each = n)
  metrics <- function(data, ...) {
    voter_metrics(suppressMessages(vote_panel(
      data,
      scale = setting$scale, classes = setting$classes, ...
    )))
  }
  judged <- long[!long$voter %in% voters, ]
  rows <- metrics(judged)
  rows <- rows[rows$metric != "accuracy", ]
  rated <- metrics(long, gold_from = voters[-1])
  if (isTRUE(setting$orders)) {
    # Each pair is seen in one random order, with a lean towards the first.
    judged$first <- sample(0:1, nrow(judged), replace = TRUE)
    swayed <- runif(nrow(judged)) < 0.3
    judged$answer[swayed] <- judged$first[swayed]
    ordered <- metrics(judged, shown_first = "first")
    rows <- rbind(rows, ordered[ordered$metric == "position_bias", ])
  }
  rbind(rows, rated[rated$metric == "gain_over_raters", names(rows)])
}

agreement_figures <- function(n, n_runs, setting) {
  data <- draw_votes(n * n_runs, setting)
  panel <- vote_panel(
    data$votes,
    group = data$group, scale = setting$scale, classes = setting$classes,
    item_data = data.frame(run = rep(seq_len(n_runs), each = n))
  )
  rows <- panel_agreement(panel, by = "run")
  transform(rows, metric = rows$method, class = NA)
}

coverage <- function(figures, setting) {
  truth <- figures(1e5, 1, setting)
  rows <- figures(setting$n, n_runs, setting)
  key <- function(rows) paste(rows$metric, rows$class)
  truth <- truth$estimate[match(key(rows), key(truth))]
  covered <- rows$lower <= truth & truth <= rows$upper
  tapply(covered, factor(rows$metric, unique(rows$metric)), mean, na.rm = TRUE)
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
  shares <- c(
    coverage(judge_figures, settings[[name]]),
    coverage(agreement_figures, settings[[name]])
  )
  cat(name, "\n", sprintf("  %-20s %.1f%%\n", names(shares), 100 * shares))
}
