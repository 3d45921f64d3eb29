# How well are systems graded, on simulated panels with known means?
#
# Usage: Rscript bench/grading.R [coverage|width|speed] [RUNS]
library(voteworth)
options(cli.progress_show_after = Inf, width = 140, voteworth.threads = 1)
source("tests/testthat/helper-systems.R")

arguments <- commandArgs(TRUE)
parts <- if (length(arguments) > 0) {
  arguments[1]
} else {
  c("coverage", "width", "speed")
}
n_runs <- if (length(arguments) > 1) as.integer(arguments[2]) else 200

rates <- seq(0.75, 0.45, length.out = 6)
backwards <- seq(0.05, 0.5, length.out = 6)
rare <- c(0.99, 0.98, 0.97, 0.95, 0.9, 0.6)
means <- seq(1, 0, length.out = 6)

# Three systems on groups of these `sizes`, which hold half of the variance.
grouped_systems <- function(sizes) {
  function(means, bias, labels, ...) {
    size <- sizes()
    group <- rep(seq_along(size), size)
    items <- expand.grid(group = group, system = letters[1:3])
    effect <- function(key) stats::rnorm(max(key), sd = 0.5)[key]
    gold <- means[items$system] + stats::rnorm(nrow(items), sd = sqrt(0.5)) +
      effect(items$group) + effect(as.integer(interaction(items)))
    turn <- stats::ave(stats::runif(nrow(items)), items$system, FUN = rank)
    vote_panel(
      replicate(3, gold + stats::rnorm(nrow(items))),
      gold = replace(gold, turn > labels, NA), group = items$group,
      item_data = items["system"], scale = "score", labelled = "at_random"
    )
  }
}
unequal <- grouped_systems(\() ceiling(exp(stats::rnorm(40, 1, 1.6))))
five <- grouped_systems(\() rep(30, 5))

# The last system lacks the harder half of the prompts.
skipping <- function(rates, bias, labels, n_prompts, ...) {
  items <- system_items(n_prompts, length(rates))
  hard <- stats::rnorm(n_prompts)[items$prompt]
  ease <- sqrt(0.5) * (hard + stats::rnorm(nrow(items)))
  right <- as.integer(ease < stats::qnorm(rates)[items$system])
  kept <- as.integer(items$system) < length(rates) | hard < 0
  suppressMessages(vote_panel(
    replicate(5, stats::rbinom(nrow(items), 1, bias + 0.6 * right))[kept, ],
    gold = keep_labels(right, items, labels, FALSE)[kept],
    group = items$prompt[kept], item_data = items[kept, "system", drop = FALSE],
    labelled = "at_random"
  ))
}

design <- function(make, truth, bias, labels, paired = FALSE) {
  list(truth = truth, draw = function(n_prompts = 300, n = labels) {
    make(truth, bias, n, n_prompts, paired)
  })
}
designs <- list(
  `classes, ranked backwards` = design(class_systems, rates, backwards, 30),
  `classes, same prompts` = design(class_systems, rates, backwards, 30, TRUE),
  `classes, rare failures` = design(class_systems, rare, 0.3, 15),
  `scores, ranked backwards` = design(score_systems, means, -2 * means, 15),
  `scores, same prompts` = design(score_systems, means, 0, 15, TRUE),
  `scores, one favoured` = design(score_systems, means, c(rep(0, 5), 1), 30),
  `scores, uneven labels` = design(score_systems, means, -means, c(8, 20, 150)),
  `classes, one favoured` = design(class_systems, rates, 0.5 * (1:6 == 6), 30),
  `classes, hard prompts skipped` = design(skipping, rates, 0.2, 60),
  `scores, unequal groups` = design(unequal, means[1:3], 0, 20),
  `scores, five groups` = design(five, means[1:3], 0, 20)
)

one_coverage <- function(design) {
  panel <- design$draw()
  truth <- stats::setNames(design$truth, letters[seq_along(design$truth)])
  grades <- estimate_mean(panel, by = "system")
  pairs <- estimate_difference(panel, by = "system", simultaneous = FALSE)
  overall <- estimate_mean(panel)
  # The mean of all items is that of the systems only if they have equally many.
  is_even <- length(unique(table(panel$item_data$system))) == 1
  t(vapply(c("gold", "corrected", "pooled"), function(estimator) {
    own <- rows_of(grades, estimator)
    gaps <- rows_of(pairs, estimator)
    true_rank <- rank(-truth)
    c(
      covered = mean(covers(own, truth)),
      last_covered = covers(own, truth)[length(truth)],
      gaps_covered = mean(covers(gaps, truth[gaps$a] - truth[gaps$b])),
      ranks_covered = all(
        own$rank_lower <= true_rank & true_rank <= own$rank_upper
      ),
      overall_covered = covers(
        rows_of(overall, estimator), if (is_even) mean(truth) else NA
      ),
      width = mean(width_of(own)), gap_width = mean(width_of(gaps))
    )
  }, numeric(7)))
}

if ("coverage" %in% parts) {
  for (name in names(designs)) {
    set.seed(1)
    runs <- replicate(n_runs, one_coverage(designs[[name]]))
    cat("\n", name, "\n", sep = "")
    print(round(rowMeans(runs, dims = 2), 3))
  }
}

# The width reached over the width asked for, after 30 labels a system.
one_width <- function(design, width) {
  full <- design$draw(2000, 2000)
  panel <- reveal_gold(NULL, full, NULL)
  panel <- reveal_gold(panel, full, sample_items(panel, 180, by = "system"))
  more <- sample_items(panel, width = width, by = "system")
  panel <- reveal_gold(panel, full, more)
  width_of(rows_of(estimate_mean(panel, by = "system"), "corrected")) / width
}

if ("width" %in% parts) {
  cat("\nWidth reached over width asked for\n")
  for (case in list(c(1, 0.12), c(3, 0.08), c(4, 0.3))) {
    set.seed(1)
    ratio <- suppressWarnings(
      replicate(n_runs / 5, one_width(designs[[case[1]]], case[2]))
    )
    cat(sprintf(
      "%-28s mean %.2f, within 20%% in %.0f%%\n", names(designs)[case[1]],
      mean(ratio), 100 * mean(abs(ratio - 1) <= 0.2)
    ))
  }
}

if ("speed" %in% parts) {
  cat("\nCPU seconds for 100 systems, 5 voters and 5,000 labels\n")
  for (n_items in c(1e5, 1e6)) {
    set.seed(1)
    system <- rep(1:100, each = n_items / 100)
    right <- stats::rbinom(n_items, 1, 0.3 + system / 250)
    votes <- replicate(5, stats::rbinom(n_items, 1, 0.2 + 0.6 * right))
    for (scale in c("class", "score")) {
      panel <- vote_panel(
        votes,
        gold = replace(right, -sample(n_items, 5000), NA), scale = scale,
        group = rep(seq_len(n_items / 100), 100), item_data = data.frame(system)
      )
      seconds <- function(run) sum(system.time(run)[1:2])
      cat(sprintf(
        "%9.0f items, %s: means %.1f, differences %.1f, sample %.1f\n",
        n_items, scale, seconds(estimate_mean(panel, "system")),
        seconds(estimate_difference(panel, "system")),
        seconds(sample_items(panel, n = 1000, by = "system"))
      ))
    }
  }
}
