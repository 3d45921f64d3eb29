# Every recipe for an interval. Three ideas make them hold on few labels:
#
# - Few units understate their own spread, so the critical value is Student's,
#   on as many units as bear the variance.
# - A bounded figure is measured where its spread is even: a share on Wilson's
#   scale, a correlation on Fisher's.
# - Data can't show the spread of what never occurred, so one or two made-up
#   items join the real ones. Their part fades as the items grow.
#
# Each function takes a vector of figures. A variance in closed form is the one
# that resampling the units would approach.

critical_value <- function(plan) {
  tail <- (1 + plan$level) / 2
  if (!plan$grouped) {
    return(stats::qnorm(tail))
  }
  n <- pmin(plan$n_units, pmax(plan[["n_steady"]] %||% NA, 2), na.rm = TRUE)
  n[which(n < 2)] <- NA
  stats::qt(tail, n - 1) * sqrt(n / (n - 1))
}

# The plan for a figure whose spread is estimated apart from its size, as a
# share's is not. Its items then need Student's t as groups do.
student_plan <- function(plan, n_steady = plan[["n_steady"]]) {
  replace(plan, c("grouped", "n_steady"), list(TRUE, n_steady))
}

# The units that a variance is worth, from each unit's `influence`: twice as
# many as bear it, by Satterthwaite. With skewed scores that can be a handful.
steady_units <- function(influence) {
  2 * share(sum(influence^2)^2, sum(influence^4))
}

# How much wider an interval gets when a few of the units bear its variance.
tail_stretch <- function(influence, plan) {
  steady <- critical_value(student_plan(plan, steady_units(influence)))
  max(steady / critical_value(student_plan(plan)), 1, na.rm = TRUE)
}

# What `count` made-up items of this `size` add to the mean of `n` items.
made_up_variance <- function(n, count = 1, size = 1) {
  share(count * size^2, n^2)
}

# The size of a made-up gain or loss. It fades as the real differences show the
# spread.
made_up_difference <- function(n_differing) 1 / sqrt(1 + n_differing)

# The share of the plan's items in a made-up unit of a kind that is `seen` on
# that share of the real ones. It fades in the same way. What densely labelled
# strata show says nothing of a thin one, so there a label's weight beyond the
# average doesn't fade.
made_up_share <- function(seen, plan) {
  thinnest <- max(plan$weight) / sum(plan$weight) - 1 / length(plan$weight)
  made_up_difference(seen * sum(plan$weight)) / plan$n_steady + thinnest
}

# For `sums` see mean_sums().
ratio_variance <- function(sums) {
  ratio <- share(sums$y, sums$n)
  sums[["variance"]] %||%
    share(pmax(sums$yy - 2 * ratio * sums$yn + ratio^2 * sums$nn, 0), sums$n^2)
}

# The number of independent items that a share is worth, and never more than
# it has. A share of 0 or 1 shows no spread, and counts its units.
effective_items <- function(sums) {
  p <- share(sums$y, sums$n)
  n <- share(p * (1 - p), ratio_variance(sums))
  n <- ifelse(p * (1 - p) > 0, n, share(sums$n^2, sums$nn))
  # Strata can make it worth more, if it stays so with one made-up item.
  padded <- (sums[["variance"]] %||% NA) + made_up_variance(sums$n)
  most <- share(p * (1 - p), padded)
  pmin(n, pmax(sums$n, most, na.rm = TRUE), na.rm = TRUE)
}

# Wilson's score interval for a share `p` of `n` independent items.
wilson_interval <- function(p, n, plan, z = critical_value(plan)) {
  pull <- share(z^2, n)
  centre <- (p + pull / 2) / (1 + pull)
  half <- sqrt(pull * p * (1 - p) + pull^2 / 4) / (1 + pull)
  vctrs::data_frame(
    estimate = p,
    lower = pmin(pmax(centre - half, 0), p),
    upper = pmax(pmin(centre + half, 1), p)
  )
}

share_interval <- function(sums, plan) {
  wilson_interval(share(sums$y, sums$n), effective_items(sums), plan)
}

normal_interval <- function(estimate, variance, plan, least = -Inf,
                            most = Inf) {
  half <- critical_value(plan) * sqrt(variance)
  vctrs::data_frame(
    estimate = estimate,
    lower = pmax(estimate - half, least), upper = pmin(estimate + half, most)
  )
}

# For a mean of values from -1 to 1, with a made-up item at `size` and one at
# minus that. By default the values are paired differences, mostly 0.
difference_interval <- function(sums, plan,
                                size = made_up_difference(sums$yy)) {
  estimate <- share(sums$y, sums$n)
  variance <- ratio_variance(sums) +
    made_up_variance(plan[["worth"]] %||% sums$n, 2, size)
  limit <- pmax(abs(estimate), 1)
  normal_interval(estimate, variance, plan, -limit, limit)
}

# For 1 - observed / expected, two shares of disagreement: Wilson's interval of
# the observed share, on as many items as give the coefficient its `variance`.
# The made-up item is an agreement on a rare class.
chance_corrected_interval <- function(observed, expected, variance, plan) {
  ratio <- share(observed, expected)
  made_up <- made_up_variance(
    plan$worth, 0.5, observed + 2 * ratio * (1 - expected)
  )
  n <- share(observed * (1 - observed), variance * expected^2 + made_up)
  n <- ifelse(observed > 0 & observed < 1, n, plan$n_units)
  limits <- wilson_interval(observed, n, plan)
  vctrs::data_frame(
    estimate = 1 - ratio,
    lower = pmin(pmax(1 - share(limits$upper, expected), -1), 1 - ratio),
    upper = 1 - share(limits$lower, expected)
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

# An AUC is worth at least as many items as its `rarer` class has.
auc_interval <- function(auc, variance, rarer, plan) {
  n <- share(auc * (1 - auc), variance + made_up_variance(rarer, size = 0.5))
  wilson_interval(auc, pmax(n, rarer), plan)
}

# Fisher's scale for a mean correlation among `m` voters, and the way back.
to_fisher <- function(r, m) log(pmax(1 + (m - 1) * r, 0)) - log(pmax(1 - r, 0))

from_fisher <- function(z, m) {
  odds <- exp(pmin(z, 100))
  (odds - 1) / (odds + m - 1)
}

# At the ends of its range the items show no spread, and there is no interval.
correlation_interval <- function(r, variance, plan, m = 2) {
  r <- pmin(r, 1)
  inside <- r < 1 - 1e-12 & 1 + (m - 1) * r > 1e-12 &
    (plan[["n_items"]] %||% length(plan$items)) > 3
  slope <- m / ((1 + (m - 1) * r) * (1 - r))
  z <- normal_interval(
    ifelse(inside, to_fisher(r, m), NA), variance * slope^2, plan
  )
  vctrs::data_frame(
    estimate = r,
    lower = from_fisher(z$lower, m), upper = from_fisher(z$upper, m)
  )
}

# The quantiles of the draws at the plan's level, moved away from `centre` as
# Student's t is from the normal: few units understate their own spread.
draw_limits <- function(draws, plan, centre) {
  defined <- draws[!is.na(draws)]
  if (plan$n_units < 2 || length(defined) < max(1, 0.9 * length(draws))) {
    return(c(NA_real_, NA_real_))
  }
  tail <- (1 + plan$level) / 2
  stretch <- critical_value(student_plan(plan)) / stats::qnorm(tail)
  limits <- stats::quantile(defined, c(1 - tail, tail), names = FALSE, type = 6)
  centre + stretch * (limits - centre)
}

# An interval of the draws' width around the estimate. A mean over pairs who
# share few items is shifted in every resample, and this leaves the shift out.
centred_interval <- function(estimate, draws, plan) {
  estimate + c(-0.5, 0.5) * diff(draw_limits(draws, plan, 0))
}

# That interval on Fisher's scale. At the ends of the range the scale is
# infinite, and r itself serves.
dependence_interval <- function(r, m, draws, plan) {
  z <- centred_interval(to_fisher(r, m), to_fisher(draws, m), plan)
  if (all(is.finite(z))) {
    return(from_fisher(z, m))
  }
  pmin(range(r, draw_limits(draws, plan, r)), 1)
}

# For each figure, why it has no interval.
no_interval_note <- function(interval) {
  first_reason(
    "No interval: too few items or groups, or no spread among them." =
      !is.na(interval$estimate) & is.na(interval$lower)
  )
}

# The interval's columns as `name`, `name_lower` and `name_upper`.
name_interval <- function(interval, name) {
  set_names(as.list(interval), paste0(name, c("", "_lower", "_upper")))
}
