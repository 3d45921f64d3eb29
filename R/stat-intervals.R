# Intervals for ratios in closed form. The variance is the one that resampling
# the units would approach.

# `sums` has, over units, the sums of a total `y`, a count `n`, `yy`, `yn` and
# `nn`.
ratio_variance <- function(sums) {
  ratio <- share(sums$y, sums$n)
  share(pmax(sums$yy - 2 * ratio * sums$yn + ratio^2 * sums$nn, 0), sums$n^2)
}

ratio_sums <- function(values, unit) {
  totals <- rowsum(cbind(values, 1), unit, reorder = FALSE)
  y <- totals[, 1]
  n <- totals[, 2]
  list(y = sum(y), n = sum(n), yy = sum(y^2), yn = sum(y * n), nn = sum(n^2))
}

critical_value <- function(plan) {
  tail <- (1 + plan$level) / 2
  if (!plan$grouped) {
    return(stats::qnorm(tail))
  }
  n <- plan$n_units
  if (n < 2) NA_real_ else stats::qt(tail, n - 1) * sqrt(n / (n - 1))
}

# The number of independent items that a share is worth, and never more than
# it has. A share of 0 or 1 shows no spread, and counts its units.
effective_items <- function(sums) {
  p <- share(sums$y, sums$n)
  n <- share(p * (1 - p), ratio_variance(sums))
  pmin(ifelse(p * (1 - p) > 0, n, share(sums$n^2, sums$nn)), sums$n,
    na.rm = TRUE
  )
}

# Wilson's score interval for a share `p` of `n` independent items.
wilson_interval <- function(p, n, plan) {
  z <- critical_value(plan)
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

# For a mean of paired differences. One made-up gain and one loss keep the
# interval honest when few items differ.
difference_interval <- function(sums, plan) {
  padded <- sums
  padded$yy <- sums$yy + 2 * made_up_difference(sums$yy)^2
  half <- critical_value(plan) * sqrt(ratio_variance(padded))
  estimate <- share(sums$y, sums$n)
  vctrs::data_frame(
    estimate = estimate,
    lower = pmax(estimate - half, -1), upper = pmin(estimate + half, 1)
  )
}

# The interval's columns as `name`, `name_lower` and `name_upper`.
name_interval <- function(interval, name) {
  set_names(as.list(interval), paste0(name, c("", "_lower", "_upper")))
}
