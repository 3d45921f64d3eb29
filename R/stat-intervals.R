# Every recipe for an interval. They differ because their figures do:
#
# wilson_interval()      a share, whose interval must not collapse at 0 or 1
# correlation_interval() a correlation, whose interval must stay within 1
# normal_interval()      any other figure with a known variance
# centred_interval()     a mean over pairs, which every resample shifts
# dependence_interval()  the same, on the scale where its spread is even
# mean_intervals()       held-out credit, whose repeats must add no precision
#
# A variance in closed form is the one that resampling the units would approach.

# `sums` has, over units, the sums of a total `y`, a count `n`, `yy`, `yn` and
# `nn`. Those of weighted labels have the design's `variance` too.
ratio_variance <- function(sums) {
  ratio <- share(sums$y, sums$n)
  sums[["variance"]] %||%
    share(pmax(sums$yy - 2 * ratio * sums$yn + ratio^2 * sums$nn, 0), sums$n^2)
}

# Those sums for the mean of each column of `values`, which has a row for each
# of the plan's items. `counted`, a vector or a like matrix, says which items
# the mean is over, or how often each counts.
mean_sums <- function(values, plan, counted = 1) {
  values <- as.matrix(values)
  counted <- array(as.double(counted), dim(values))
  values[counted == 0] <- 0
  weight <- counted * plan$weight
  by_column <- function(x) rep(replace(x, is.na(x), 0), each = nrow(values))
  # As in the plan, `n` is what the counted items are worth.
  weight <- weight *
    by_column(share(colSums(weight), colSums(weight * plan$weight)))
  y <- rowsum(weight * values, plan$unit)
  n <- rowsum(weight, plan$unit)
  sums <- list(y = y, n = n, yy = y^2, yn = y * n, nn = n^2)
  sums <- vctrs::new_data_frame(lapply(sums, \(x) unname(colSums(x))))
  if (!is.null(plan$design)) {
    apart <- counted * (values - by_column(share(sums$y, sums$n)))
    sums$variance <-
      unname(share(plan$design(apart), plan_means(counted, plan)^2))
    sums$n_items <- unname(colSums(counted))
  }
  sums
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
  n[which(n < 2)] <- NA
  stats::qt(tail, n - 1) * sqrt(n / (n - 1))
}

# The number of independent items that a share is worth, and never more than
# it has. A share of 0 or 1 shows no spread, and counts its units.
effective_items <- function(sums) {
  p <- share(sums$y, sums$n)
  n <- share(p * (1 - p), ratio_variance(sums))
  n <- ifelse(p * (1 - p) > 0, n, share(sums$n^2, sums$nn))
  # Strata can make it worth more, if it stays so with one made-up item.
  most <- share(p * (1 - p), (sums[["variance"]] %||% NA) + 1 / sums$n^2)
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

# On Fisher's scale, where a correlation's spread is even.
correlation_interval <- function(r, variance, plan) {
  z <- normal_interval(atanh(r), variance / pmax(1 - r^2, 1e-9)^2, plan)
  vctrs::data_frame(estimate = r, lower = tanh(z$lower), upper = tanh(z$upper))
}

# For a mean of paired differences. One made-up gain and one loss keep the
# interval from collapsing when few items differ.
difference_interval <- function(sums, plan) {
  made_up <- share(2 * made_up_difference(sums$yy)^2, sums$n^2)
  normal_interval(
    share(sums$y, sums$n), ratio_variance(sums) + made_up, plan, -1, 1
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
  n <- plan$n_units
  stretch <- stats::qt(tail, n - 1) / stats::qnorm(tail) * sqrt(n / (n - 1))
  limits <- stats::quantile(defined, c(1 - tail, tail), names = FALSE, type = 6)
  centre + stretch * (limits - centre)
}

# An interval of the draws' width around the estimate. A mean over pairs who
# share few items is shifted in every resample, and this leaves the shift out.
centred_interval <- function(estimate, draws, plan) {
  estimate + c(-0.5, 0.5) * diff(draw_limits(draws, plan, 0))
}

# Fisher's transformation for m voters makes the draws' spread nearly the same
# at every r. At the ends of the range it is infinite, and r itself serves.
dependence_interval <- function(r, m, draws, plan) {
  fisher <- function(r) log(pmax(1 + (m - 1) * r, 0)) - log(pmax(1 - r, 0))
  odds <- exp(centred_interval(fisher(r), fisher(draws), plan))
  if (all(is.finite(odds) & odds > 0)) {
    return((odds - 1) / (odds + m - 1))
  }
  pmin(range(r, draw_limits(draws, plan, r)), 1)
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

# The interval's columns as `name`, `name_lower` and `name_upper`.
name_interval <- function(interval, name) {
  set_names(as.list(interval), paste0(name, c("", "_lower", "_upper")))
}
