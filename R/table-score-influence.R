# The columns of voter_influence() that need gold, on a panel of scores.

correlation_influence <- function(panel, plan) {
  found <- run_core(core_score_influence, panel, jackknife_plan(plan))
  figure <- function(row) list(found$estimate[row, ], found$variance[row, ])
  list(
    own = exec(correlation_interval, !!!figure(1), plan),
    answered = exec(correlation_interval, !!!figure(2), plan),
    gain_without = exec(normal_interval, !!!figure(3), plan, -2, 2),
    baseline = found$mean
  )
}
