# Intervals for the means of several slices, their differences and their ranks.
# Unlike those of stat-intervals.R, each mean has its own degrees of freedom,
# and the means are correlated through the groups that they share.
#
# `figures` has the slices' `estimate`s, their `covariance` and `df`. For values
# with a known `range` it also has the `worth` of each in labels of 0 or 1.
# For others it may have the `skew` of each estimate.

# Student's interval, or within a range Wilson's.
slice_intervals <- function(figures, level) {
  estimate <- figures$estimate
  tail <- (1 + level) / 2
  critical <- stats::qt(tail, figures$df)
  if (is.null(figures$range)) {
    sd <- sqrt(diag(figures$covariance))
    # A sample that missed the long tail is off and looks precise too. The limit
    # on that side moves out by Cornish and Fisher's term.
    shift <- (figures$skew %||% 0) * (2 * stats::qnorm(tail)^2 + 1) / 6
    return(vctrs::data_frame(
      estimate = estimate,
      lower = estimate - (critical + pmax(-shift, 0)) * sd,
      upper = estimate + (critical + pmax(shift, 0)) * sd
    ))
  }
  least <- figures$range[1]
  width <- diff(figures$range)
  limits <- wilson_interval(
    (estimate - least) / width, figures$worth,
    z = critical
  )
  vctrs::data_frame(
    estimate = estimate,
    lower = pmin(least + width * limits$lower, estimate),
    upper = pmax(least + width * limits$upper, estimate)
  )
}

# Slices `a` minus slices `b`. Each side of the interval combines the facing
# sides of the two slices' own (Zou and Donner 2008), and so keeps their skew.
difference_intervals <- function(figures, a, b, level) {
  # All slices' residuals lean the same way, which cancels in a difference.
  figures$skew <- NULL
  own <- slice_intervals(figures, level)
  below <- own$estimate - own$lower
  above <- own$upper - own$estimate
  correlation <- correlations(figures$covariance)[cbind(a, b)]
  reach <- function(x, y) sqrt(pmax(x^2 + y^2 - 2 * correlation * x * y, 0))
  estimate <- own$estimate[a] - own$estimate[b]
  vctrs::data_frame(
    estimate = estimate,
    lower = estimate - reach(below[a], above[b]),
    upper = estimate + reach(above[a], below[b])
  )
}

# 0 for what doesn't vary.
correlations <- function(covariance) {
  sd <- sqrt(diag(covariance))
  correlation <- share(covariance, outer(sd, sd))
  replace(correlation, is.na(correlation), 0)
}

# The level for each pair at which the intervals of all pairs hold together,
# from the range of normal means (Tukey and Kramer).
simultaneous_level <- function(figures, level) {
  n <- max(sum(!is.na(figures$estimate)), 2)
  range <- stats::uniroot(
    \(q) stats::ptukey(q, n, Inf) - level, c(0, 15),
    tol = 1e-9
  )$root
  2 * stats::pnorm(range / sqrt(2)) - 1
}

# Whether the slice of each row is surely above that of each column, with all
# pairs compared at once.
surely_above <- function(figures, level) {
  n <- length(figures$estimate)
  lower <- difference_intervals(
    figures, rep(seq_len(n), n), rep(seq_len(n), each = n),
    simultaneous_level(figures, level)
  )$lower
  # Means that differ only by rounding are equal.
  rounding <- 1e-12 * max(abs(figures$estimate), 0, na.rm = TRUE)
  matrix(!is.na(lower) & lower > rounding, n)
}

# The highest estimate ranks 1. A slice with no estimate might rank anywhere,
# which the others' `rank_upper` allows for.
rank_intervals <- function(figures, level) {
  above <- surely_above(figures, level)
  unknown <- is.na(figures$estimate)
  known <- function(x) replace(as.integer(x), unknown, NA)
  vctrs::data_frame(
    rank = known(rank(-signif(figures$estimate, 12), ties.method = "min")),
    rank_lower = known(1 + colSums(above)),
    rank_upper = known(nrow(above) - rowSums(above))
  )
}
