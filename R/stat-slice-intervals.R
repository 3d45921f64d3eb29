# Intervals for the means of several slices, their differences and their ranks.
# Unlike those of stat-intervals.R, each mean has its own degrees of freedom,
# and the means are correlated through the groups that they share.
#
# `figures` has the slices' `estimate`s, their `se`, `covariance`, `df` and
# `note`. It may also have:
#
# range, worth  the ends of the values, and each estimate's worth in labels of 0
#               or 1, for Wilson's interval
# skew          of each estimate, for Student's interval
# limits        the least and the most that a mean can be
# direct        the unbiased figures that these were pooled from; see lean_on()
# chains        for strengths, whether a chain of wins or ties leads from each
#               system to each other; without one, an interval is open-ended
# judges_only   TRUE if no label went into them: they get no range of ranks

clamp <- function(x, limits) {
  if (is.null(limits)) x else pmin(pmax(x, limits[1]), limits[2])
}

slice_intervals <- function(figures, level) {
  intervals <- leaning_intervals(figures, level, own_intervals, diag)
  intervals[] <- lapply(intervals, clamp, figures$range %||% figures$limits)
  if (is.null(figures$chains)) {
    return(intervals)
  }
  open <- open_ends(figures$chains)
  open_intervals(intervals, open$below, open$above)
}

# The strengths that nothing ties to most of the others from `below` or `above`.
open_ends <- function(chains) {
  is_few <- function(chains) rowMeans(chains, na.rm = TRUE) <= 0.5
  list(below = is_few(chains) %in% TRUE, above = is_few(t(chains)) %in% TRUE)
}

open_intervals <- function(intervals, below, above) {
  intervals$lower[which(below & !is.na(intervals$lower))] <- -Inf
  intervals$upper[which(above & !is.na(intervals$upper))] <- Inf
  intervals
}

# Slices `a` minus slices `b`.
difference_intervals <- function(figures, a, b, level) {
  intervals <- leaning_intervals(
    figures, level, \(own, level) paired_intervals(own, a, b, level),
    \(covariance) difference_variance(covariance, a, b)
  )
  chains <- figures$chains
  if (is.null(chains)) {
    return(intervals)
  }
  open_intervals(intervals, !chains[cbind(a, b)], !chains[cbind(b, a)])
}

difference_variance <- function(covariance, a, b) {
  diag(covariance)[a] + diag(covariance)[b] - 2 * covariance[cbind(a, b)]
}

difference_se <- function(figures, a, b) {
  covariance <- figures$covariance
  diag(covariance) <- figures$se^2
  sqrt(pmax(difference_variance(covariance, a, b), 0))
}

# Student's interval, or within a range Wilson's.
own_intervals <- function(figures, level) {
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

# Each side of a difference's interval combines the facing sides of the two
# slices' own (Zou and Donner 2008), and so keeps their skew.
paired_intervals <- function(figures, a, b, level) {
  # All slices' residuals lean the same way, which cancels in a difference.
  figures$skew <- NULL
  own <- own_intervals(figures, level)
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

# `pooled` figures that take their intervals from the `direct` ones, from whose
# covariance pooling has `removed` a part. A pooled estimate is biased for a
# slice unlike the rest, so its own interval covers only on average.
lean_on <- function(pooled, direct,
                    removed = direct$covariance - pooled$covariance) {
  c(pooled, list(direct = direct, removed = removed))
}

# The share of a leaning interval's misses that falls on the far side of the
# other slices' forecast, and the least weight of a forecast that is leant to.
lean_share <- 0.8
min_forecast_weight <- 0.2

# The direct interval, leaning towards what the other slices forecast and
# stretched to hold the pooled estimate. The forecast is independent of the
# direct estimate, so the interval covers however wrong that is, and is narrower
# where it is near (Yu and Hoff 2018). Without a direct estimate, the figures'
# own `intervals()` stand. `variance()` takes theirs from a covariance.
leaning_intervals <- function(figures, level, intervals, variance) {
  own <- intervals(figures, level)
  direct <- figures[["direct"]]
  if (is.null(direct)) {
    return(own)
  }
  with_tail <- function(share) intervals(direct, 1 - 2 * share * (1 - level))
  even <- with_tail(0.5)
  near <- with_tail(lean_share)
  far <- with_tail(1 - lean_share)
  weight <- pmin(share(
    variance(figures$removed), variance(direct$covariance)
  ), 1)
  forecast <- even$estimate + (own$estimate - even$estimate) / weight
  leans <- weight >= min_forecast_weight & !is.na(weight)
  lower <- pmin(pmax(forecast, far$lower), near$lower)
  upper <- pmax(pmin(forecast, far$upper), near$upper)
  at <- !is.na(even$estimate)
  own$lower[at] <- pmin(ifelse(leans, lower, even$lower), own$estimate)[at]
  own$upper[at] <- pmax(ifelse(leans, upper, even$upper), own$estimate)[at]
  own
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
  n <- sum(!is.na(figures$estimate))
  if (n <= 2) {
    return(level)
  }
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
  unsure <- unknown | isTRUE(figures$judges_only)
  place <- rank(-signif(figures$estimate, 12), ties.method = "min")
  vctrs::data_frame(
    rank = replace(place, unknown, NA),
    rank_lower = replace(1L + as.integer(colSums(above)), unsure, NA),
    rank_upper = replace(nrow(above) - as.integer(rowSums(above)), unsure, NA)
  )
}
