# The bias and coverage of each voter's and pair's figures from labels, for each
# way of drawing them, and on few items or groups.
#
# Usage: Rscript bench/scorecard-designs.R [RUNS] [PATTERN OF SETTINGS]
#
# The truth is each figure on 100,000 labelled items. Effective votes are given
# as their dependence. A line has the largest bias and the mean coverage of
# the figures of its kind, in points, and how often they have an interval.
package <- new.env(parent = asNamespace("voteworth"))
sys.source("tests/testthat/helper-designs.R", package)
options(cli.progress_show_after = Inf)
given <- commandArgs(TRUE)
n_runs <- as.integer(c(given, 300)[1])

figures <- function(panel) {
  rows <- function(kind, table, name = NULL) {
    columns <- c("estimate", "lower", "upper")
    if (!is.null(name)) columns <- paste0(name, c("", "_lower", "_upper"))
    if (!is.null(table)) data.frame(kind, stats::setNames(table[columns], 1:3))
  }
  methods <- c("error", if (has_classes(panel)) "conditional")
  votes <- effective_votes(panel, methods, 200)
  gap <- condorcet_tables(panel, votes[1, ], 200, 0.95)$condorcet
  m <- length(panel$voters)
  votes[c("estimate", "upper", "lower")] <-
    (m / votes[c("estimate", "lower", "upper")] - 1) / (m - 1)
  votes$lower[is.na(votes$lower) & !is.na(votes$upper)] <- -1
  contrast <- contrast_rows(panel, "gold", "phi", 200, 0.95)
  contrast$estimate <- contrast$difference
  metrics <- voter_metrics(panel)
  # These scores are not on gold's scale, and have no bias.
  left_out <- c("^self|answered", if (!has_classes(panel)) "|bias")
  metrics <- metrics[!grepl(paste(left_out, collapse = ""), metrics$metric), ]
  influence <- voter_influence(panel)
  rbind(
    rows(metrics$metric, metrics), rows(methods, votes),
    rows("contrast", contrast), rows(gap$figure, gap),
    rows("own figure", influence, answer_kind(panel)$measure),
    rows("gain_without", influence, "gain_without")
  )
}
environment(figures) <- package

draw <- function(scale, way, n, group) {
  suppressWarnings(figures(package$design_panel(
    package$design_world(n, scale, group = group), way, min(n, 200),
    source = c("x", "x", "y", "y", "z")
  )))
}

settings <- expand.grid(
  way = c("strata", "by_votes", "by_gold", "40 items", "6 groups"),
  scale = c("class", "score"), stringsAsFactors = FALSE
)
settings$name <- paste(settings$scale, settings$way)
settings <- settings[grepl(c(given[-1], "")[1], settings$name), ]
set.seed(1)
for (scale in unique(settings$scale)) {
  truth <- draw(scale, "all", 1e5, 1)
  for (way in settings$way[settings$scale == scale]) {
    runs <- replicate(n_runs, as.matrix(switch(way,
      "40 items" = draw(scale, "all", 40, 1),
      "6 groups" = draw(scale, "all", 120, 20),
      draw(scale, way, 3000, 1)
    )[-1]))
    true <- truth[[2]]
    covered <- runs[, 2, ] <= true & true <= runs[, 3, ]
    bias <- rowMeans(runs[, 1, ], na.rm = TRUE) - true
    by_kind <- function(x, f) {
      100 * tapply(x, factor(truth$kind, unique(truth$kind)), f)
    }
    cat(scale, way, "\n")
    print(round(cbind(
      bias = by_kind(bias, \(x) x[which.max(abs(x))]),
      covered = by_kind(rowMeans(covered, na.rm = TRUE), mean),
      given = by_kind(rowMeans(!is.na(covered)), mean)
    ), 1))
  }
}
