# Intervals for coefficients of agreement and correlation, from their variances.
# Each function takes a vector of figures, with a plan from figure_plan().

# Each item's group, or itself, as a number.
unit_ids <- function(panel) {
  if (is.null(panel$group)) {
    return(seq_along(panel$items))
  }
  as.integer(vctrs::vec_group_id(panel$group))
}

# A plan with the units behind each figure, whose `sums` have `n` and `nn`.
# Groups of unequal size count as fewer.
figure_plan <- function(sums, panel, level) {
  list(
    n_units = share(sums$n^2, sums$nn), n_items = sums$n,
    grouped = !is.null(panel$group), level = level
  )
}

# The units that a variance is worth, from each unit's `influence`: twice as
# many as bear it, by Satterthwaite. With skewed scores that can be a handful.
steady_units <- function(influence) {
  2 * share(sum(influence^2)^2, sum(influence^4))
}

# The plan for Student's t on at most `n_steady` units.
student_plan <- function(plan, n_steady = NA) {
  plan$n_units <- pmin(plan$n_units, pmax(n_steady, 2), na.rm = TRUE)
  replace(plan, "grouped", TRUE)
}

# For 1 - observed / expected, two shares of disagreement: Wilson's interval of
# the observed share, on as many items as give the coefficient its `variance`.
# Resampling can't vary what never occurred, so one made-up agreement on a rare
# class adds to that.
chance_corrected_interval <- function(observed, expected, variance, plan) {
  ratio <- share(observed, expected)
  made_up <- (observed + 2 * ratio * (1 - expected)) / plan$n_items
  n <- share(observed * (1 - observed), variance * expected^2 + made_up^2 / 2)
  n <- ifelse(observed > 0 & observed < 1, n, plan$n_units)
  limits <- wilson_interval(observed, n, plan)
  vctrs::data_frame(
    estimate = 1 - ratio,
    lower = pmin(pmax(1 - share(limits$upper, expected), -1), 1 - ratio),
    upper = 1 - share(limits$lower, expected)
  )
}

# For a correlation among `m` voters, on Fisher's scale. At the ends of its
# range the items show no spread, and there is no interval.
fisher_interval <- function(r, variance, plan, m = 2) {
  r <- pmin(r, 1)
  inside <- r < 1 - 1e-12 & 1 + (m - 1) * r > 1e-12 & plan$n_items > 3
  odds <- ifelse(inside, (1 + (m - 1) * r) / (1 - r), NA)
  slope <- m / ((1 + (m - 1) * r) * (1 - r))
  half <- critical_value(student_plan(plan)) * sqrt(variance) * slope
  factor <- exp(pmin(half, 50))
  back <- function(odds) (odds - 1) / (odds + m - 1)
  vctrs::data_frame(
    estimate = r, lower = back(odds / factor), upper = back(odds * factor)
  )
}

# For the mean recall of each `voter`'s classes. Made-up hits and misses, as in
# Agresti and Caffo's interval, keep a rare class from seeming certain.
# `variance`, of the sum of the recalls, shows how far groups tie them together.
mean_recall_interval <- function(recall, voter, variance, plan) {
  total <- function(x) sum_by(x, voter, length(variance))
  k <- total(1 + 0 * voter)
  p <- recall$y / recall$n
  n <- effective_items(recall)
  padded <- (p * n + 1) / (n + 2)
  own <- total(padded * (1 - padded) / (n + 4 / k[voter]))
  shared <- pmax(variance - total(ratio_variance(recall)), 0)
  centre <- share(total((p * n + 2 / k[voter]) / (n + 4 / k[voter])), k)
  interval <- normal_interval(centre, share(own + shared, k^2), plan, 0, 1)
  estimate <- share(total(p), k)
  vctrs::data_frame(
    estimate = estimate,
    lower = pmin(interval$lower, estimate),
    upper = pmax(interval$upper, estimate)
  )
}

# For a mean of values from -1 to 1. Two made-up items, one at either end, keep
# it from collapsing where the real ones are alike.
padded_interval <- function(sums, plan) {
  variance <- ratio_variance(sums) + 2 / plan$n_items^2
  estimate <- share(sums$y, sums$n)
  limit <- pmax(abs(estimate), 1)
  normal_interval(estimate, variance, plan, -limit, limit)
}

# For each figure, why its interval is missing or not to be trusted.
figure_caveats <- function(interval, plan) {
  first_reason(
    "No interval: too few items or groups, or no spread among them." =
      !is.na(interval$estimate) & is.na(interval$lower),
    "With so few groups the interval may be too narrow." =
      !is.na(interval$estimate) & plan$grouped & plan$n_units < min_groups
  )
}
