# Bootstrap intervals for accuracies and for differences between them.

# The mean of each column of `values`, an array of the plan's items by repeats
# by columns, with its interval. A column is a share from 0 to 1, or `paired`:
# a difference of two. `extra_variance` is what resampling items doesn't show.
mean_intervals <- function(values, plan, paired, extra_variance = 0) {
  estimate <- colMeans(values, dims = 2)
  if (plan$resamples == 0) {
    return(tibble(estimate = estimate, lower = NA_real_, upper = NA_real_))
  }
  draws <- resample_means(values, plan, paired)
  reach <- vapply(seq_along(estimate), function(column) {
    draw_limits(draws[column, ], plan, estimate[column]) - estimate[column]
  }, numeric(2))
  widen <- function(distance) {
    sqrt(pmax(distance, 0)^2 + critical_value(plan)^2 * extra_variance)
  }
  tibble(
    estimate = estimate,
    lower = pmax(estimate - widen(-reach[1, ]), -paired),
    upper = pmin(estimate + widen(reach[2, ]), 1)
  )
}

# A matrix of the columns by the resamples. Resampling can't vary what never
# occurred, so two made-up units join the real ones: a hit and a miss, as in the
# Agresti-Coull interval, or a gain and a loss.
resample_means <- function(values, plan, paired) {
  n_repeats <- dim(values)[2]
  # A split tie differs by a half, and shows as much as a whole difference.
  n_differing <- colSums(pmin(4 * values^2, 1), dims = 2) / n_repeats
  high <- ifelse(paired, made_up_difference(n_differing), 1)
  sums <- lapply(seq_len(n_repeats), function(version) {
    own <- cbind(1, matrix(values[, version, ], ncol = length(paired)))
    t(rbind(rowsum(own, plan$unit), c(1, high), c(1, -high * paired)))
  })
  plan$n_units <- plan$n_units + 2
  # The luck of one repeat's folds is averaged out of the estimate.
  luck <- t(colMeans(values)) - colMeans(values, dims = 2)
  resample_ratios(unlist(sums), length(paired), plan) -
    luck[, rep_len(seq_len(n_repeats), plan$resamples), drop = FALSE]
}

# It fades as the real differences show the spread.
made_up_difference <- function(n_differing) 1 / sqrt(1 + n_differing)

# `sums` has for each unit its number of items and then `n_columns` totals.
resample_ratios <- function(sums, n_columns, plan) {
  totals <- run_core(
    core_resample_totals, sums, n_columns + 1, plan,
    task = "Resampling"
  )
  dim(totals) <- c(n_columns + 1, plan$resamples)
  totals[-1, , drop = FALSE] / rep(totals[1, ], each = n_columns)
}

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
