# Resamples of means over items, and their intervals.

max_resampled_units <- 20000L

# Sums add, so many units can be dealt at random into fewer. Their resamples
# vary as much, and take less time and memory.
merge_units <- function(plan) {
  if (plan$n_units > max_resampled_units) {
    merged <- sample.int(plan$n_units) %% max_resampled_units + 1L
    plan$unit <- merged[plan$unit]
    plan$n_units <- max_resampled_units
  }
  plan
}

# A matrix of the columns by the units, of weighted sums. `column(i)` gives a
# value for each of the plan's items, so that only one column is held at a time.
unit_sums <- function(plan, n_columns, column) {
  do.call(rbind, lapply(seq_len(n_columns), function(i) {
    sum_by(plan$weight * column(i), plan$unit, plan$n_units)
  }))
}

# `sums` has for each unit its number of items and then `n_columns` totals.
resample_ratios <- function(sums, n_columns, plan) {
  totals <- run_core(
    core_resample_totals, sums, n_columns + 1, plan,
    task = "Resampling"
  )
  dim(totals) <- c(n_columns + 1, plan$resamples)
  totals[-1, , drop = FALSE] / rep(totals[1, ], each = n_columns)
}

# Resamples ignore strata, and take estimated weights for known. This gives each
# row of `draws` the spread that the design gives the mean of that column of
# `influence`. The `made_up` variance is in both, and stays.
with_design_spread <- function(draws, estimate, influence, plan, made_up = 0) {
  if (!plan$weighted) {
    return(draws)
  }
  centred <- sweep(influence, 2, plan_means(influence, plan))
  plain <- plan_variance(centred, replace(plan, "weighted", FALSE))
  ratio <- share(plan_variance(centred, plan) + made_up, plain + made_up)
  estimate + sqrt(replace(ratio, is.na(ratio), 1)) * (draws - estimate)
}

# A matrix of the columns by the resamples. Resampling can't vary what never
# occurred, so two made-up units join the real ones: a hit and a miss, as in the
# Agresti-Coull interval, or a gain and a loss.
resample_means <- function(values, plan, paired) {
  n_repeats <- dim(values)[2]
  merged <- merge_units(plan)
  # A split tie differs by a half, and shows as much as a whole difference.
  n_differing <- vapply(seq_along(paired), function(column) {
    sum(pmin(plan$weight, 1)^2 * pmin(4 * values[, , column]^2, 1)) / n_repeats
  }, 0)
  high <- ifelse(paired, made_up_difference(n_differing), 1)
  sizes <- unit_sums(merged, 1, \(column) 1)
  sums <- lapply(seq_len(n_repeats), function(version) {
    own <- unit_sums(merged, length(paired), \(i) values[, version, i])
    cbind(rbind(sizes, own), c(1, high), c(1, -high * paired))
  })
  merged$n_units <- merged$n_units + 2
  by_repeat <- t(plan_means(values, plan))
  estimate <- rowMeans(by_repeat)
  # The luck of one repeat's folds is averaged out of the estimate.
  draws <- resample_ratios(unlist(sums), length(paired), merged) -
    (by_repeat - estimate)[, rep_len(seq_len(n_repeats), plan$resamples)]
  with_design_spread(
    draws, estimate, matrix(values[, 1, ], ncol = length(paired)), plan,
    made_up_variance(sum(plan$weight), 1 + paired, high)
  )
}

# The mean of each column of `values`, an array of the plan's items by repeats
# by columns, with its interval. A column is a share from 0 to 1, or `paired`:
# a difference of two. `extra_variance` is what resampling items doesn't show.
mean_intervals <- function(values, plan, paired, extra_variance = 0) {
  draws <- if (plan$resamples > 0) resample_means(values, plan, paired)
  draw_intervals(
    colMeans(plan_means(values, plan)), draws, plan, extra_variance, -paired, 1
  )
}

# `draws` has a row for each estimate.
draw_intervals <- function(estimate, draws, plan, extra_variance, least, most) {
  if (plan$resamples == 0) {
    return(tibble(estimate = estimate, lower = NA_real_, upper = NA_real_))
  }
  reach <- vapply(seq_along(estimate), function(column) {
    draw_limits(draws[column, ], plan, estimate[column]) - estimate[column]
  }, numeric(2))
  widen <- function(distance) {
    sqrt(pmax(distance, 0)^2 + critical_value(plan)^2 * extra_variance)
  }
  tibble(
    estimate = estimate,
    lower = pmax(estimate - widen(-reach[1, ]), least),
    upper = pmin(estimate + widen(reach[2, ]), most)
  )
}
