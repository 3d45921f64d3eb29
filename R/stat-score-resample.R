# Resamples of a panel of scores, from the jackknife's effect of each unit.

max_jackknife_units <- 2000

# The plan with its units dealt into at most max_jackknife_units. Sums of
# independent units vary as the units do, and more would add time only.
jackknife_plan <- function(plan) {
  if (plan$n_units > max_jackknife_units) {
    dealt <- fixed_shuffle(plan$n_units) %% max_jackknife_units + 1
    plan$unit <- as.integer(dealt)[plan$unit]
    plan$n_units <- max_jackknife_units
  }
  plan
}

# As core_resample_pairs(), for one measure and the panel's `counts`.
resample_score_pairs <- function(measure, panel, counts, plan) {
  source <- source_ids(panel)
  pairs <- voter_pairs(length(source))
  same <- source[pairs$a] == source[pairs$b]
  values <- split(pair_values(counts, measure), factor(same, c(TRUE, FALSE)))
  plan <- jackknife_plan(plan)
  effects <- run_core(
    core_pair_effects, panel, plan, measure == "phi", source, counts$sign,
    task = "Resampling"
  )
  dim(effects) <- c(2, plan$n_units)
  # The interval allows for few units itself, so the jackknife must not too.
  effects <- (effects - rowMeans(effects)) * (1 - 1 / plan$n_units)
  drawn <- run_core(core_resample_totals, effects, 2, plan, task = "Resampling")
  sums <- matrix(drawn, 2) + vapply(values, sum, 0, na.rm = TRUE)
  n_pairs <- vapply(values, function(x) sum(!is.na(x)), 0)
  rbind(sums[1, ], n_pairs[1], sums[2, ], n_pairs[2])
}
