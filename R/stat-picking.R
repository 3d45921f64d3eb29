# The luck in picking the best of several voters.

max_contenders <- 30
max_picking_resamples <- 200

# The variance that picking a voter adds to its cross-validated accuracy. A
# voter who leads by luck leads in every fold, so the folds' errors go together.
# The optimism of the pick measures that luck; with twice its square, simulated
# intervals cover from panels of equal voters to those with a clear leader.
picking_variance <- function(panel, plan) {
  if (plan$resamples == 0) {
    return(0)
  }
  ranked <- order(
    -voter_records(panel)$n_right, panel$voters,
    method = "radix"
  )
  contenders <- utils::head(ranked, max_contenders)
  votes <- list_votes(panel)
  hits <- which(votes$answer == panel$gold[votes$item])
  cells <- cbind(
    match(votes$item[hits], plan$items), match(votes$voter[hits], contenders)
  )
  right <- matrix(0, length(plan$items), length(contenders))
  right[cells[stats::complete.cases(cells), , drop = FALSE]] <- 1
  plan$resamples <- min(plan$resamples, max_picking_resamples)
  draws <- resample_ratios(
    t(rowsum(cbind(1, right), plan$unit)), length(contenders), plan
  )
  picked <- max.col(t(draws), "first")
  optimism <- draws[cbind(picked, seq_along(picked))] - colMeans(right)[picked]
  2 * mean(optimism)^2
}
