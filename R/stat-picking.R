# The luck in picking the best of several voters.

max_contenders <- 30
max_picking_resamples <- 200
max_picking_items <- 20000
min_picking_units <- 200

# The variance that picking a voter adds to its cross-validated accuracy. A
# voter who leads by luck leads in every fold, so the folds' errors go together.
# The optimism of the pick measures that luck; with twice its square, simulated
# intervals cover from panels of equal voters to those with a clear leader.
picking_variance <- function(panel, plan) {
  if (plan$resamples == 0) {
    return(0)
  }
  plan$resamples <- min(plan$resamples, max_picking_resamples)
  # The variance falls at least in proportion to the items, so a large panel
  # gets it from a part.
  n_items <- length(plan$items)
  n_kept <- max(
    floor(plan$n_units * max_picking_items / n_items), min_picking_units
  )
  if (n_kept < plan$n_units) {
    kept <- plan$items[plan$unit %in% sample.int(plan$n_units, n_kept)]
    plan <- bootstrap_plan(panel, kept, plan$resamples, plan$level)
  }
  found <- resample_contenders(take_items(panel, plan$items), plan)
  picked <- max.col(t(found$draws), "first")
  best <- found$draws[cbind(picked, seq_along(picked))]
  2 * mean(best - found$estimate[picked])^2 * (length(plan$items) / n_items)
}

# The accuracy of the best few voters on a panel of the plan's items: each one's
# `estimate`, and its `draws`.
resample_contenders <- function(panel, plan) {
  UseMethod("resample_contenders", answer_kind(panel))
}

resample_contenders.default <- function(panel, plan) {
  ranked <- order(
    -voter_records(panel)$n_right, panel$voters,
    method = "radix"
  )
  contenders <- utils::head(ranked, max_contenders)
  votes <- list_votes(panel)
  hits <- which(votes$answer == panel$gold[votes$item])
  cells <- cbind(votes$item[hits], match(votes$voter[hits], contenders))
  right <- matrix(0, length(plan$items), length(contenders))
  right[cells[stats::complete.cases(cells), , drop = FALSE]] <- 1
  draws <- resample_ratios(
    t(rowsum(plan$weight * cbind(1, right), plan$unit)), length(contenders),
    plan
  )
  list(estimate = plan_means(right, plan), draws = draws)
}

# The same of the size of their correlation with gold, a gap being the mean.
resample_contenders.score <- function(panel, plan) {
  gold <- panel$answers[panel$gold]
  votes <- list_votes(panel)
  z <- stats::ave(panel$answers[votes$answer], votes$voter, FUN = scale)
  z[!is.finite(z)] <- 0
  fit <- rowsum(cbind(z * (gold - mean(gold))[votes$item], z^2), votes$voter)
  ranked <- as.integer(rownames(fit))[order(-share(fit[, 1]^2, fit[, 2]))]
  column <- match(votes$voter, utils::head(ranked, max_contenders))
  scores <- array(0, c(length(gold), 1, max(column, 1, na.rm = TRUE)))
  kept <- which(!is.na(column))
  scores[votes$item[kept] + (column[kept] - 1) * length(gold)] <- z[kept]
  found <- resample_correlations(scores, gold, plan)
  lapply(found, function(r) abs(replace(r, is.na(r), 0)))
}
