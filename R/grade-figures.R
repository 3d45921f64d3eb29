# A sample's means as the figures that stat-slice-intervals.R describes.

# The weighted means of `values`, which are on the sample's items.
sample_fit <- function(values, sample) {
  fit <- sample_estimate(values, numeric(length(sample$slice)), sample)
  fit$covariance <- sample_covariance(fit, values, sample)
  fit$df <- sample_df(sample)
  fit
}

largest_weight <- function(sample) {
  rising <- order(sample$weight)
  slice <- sample$slice[sample$items][rising]
  replace(numeric(sample$n_slices), slice, sample$weight[rising])
}

# The number of independent labels of 0 or 1 that would give a mean's variance.
# Values that show no spread count their units.
sample_worth <- function(values, fit, sample, range) {
  n <- sample$n
  slice <- sample$slice[sample$items]
  spread <- sample_means((values - fit$estimate[slice])^2, sample)
  varies <- spread > 1e-12 * diff(range)^2
  kish <- share(1, sample_means(sample$weight, sample) + sample$missed)
  independent <- ifelse(
    varies, share(spread * n / (n - 1), diag(fit$covariance)),
    sample$effective_units
  )
  # Values between the ends, such as ties, vary less than 0 and 1 do. Two
  # made-up labels at the ends keep a few ties from proving that.
  widest <- widest_variance(fit$estimate, range)
  narrowing <- share(widest * (n + 2), n * spread + 2 * widest)
  pmin(independent, kish, na.rm = TRUE) * pmax(narrowing, 1, na.rm = TRUE)
}

# `weight` is that of one made-up item on which two slices differ as far as the
# outcome's `range` allows. It keeps slices that never differed from seeming
# equal.
new_figures <- function(fit, sample, outcome, weight = 1 / sample$size) {
  range <- outcome$range
  figures <- list(
    estimate = clamp(fit$estimate, range %||% outcome$limits),
    se = sqrt(diag(fit$covariance)), covariance = fit$covariance, df = fit$df,
    range = range, limits = outcome$limits, worth = fit$worth, skew = fit$skew,
    measure = outcome$measure
  )
  flat <- figures$se <= 1e-12 * abs(fit$estimate) & !is.na(fit$estimate)
  if (!is.null(range)) {
    figures$covariance <- add_diagonal(fit$covariance, (diff(range) * weight)^2)
    figures$se[flat] <- sqrt(diag(figures$covariance))[flat]
    # Wilson's interval needs no variance to be estimated from single items.
    single <- sample$n_units == sample$n
    figures$df[single] <- sample$most_df[single]
    flat <- FALSE
  }
  figures$note <- first_reason(
    "No interval from one item." = is.na(figures$df) & sample$n == 1,
    "No interval from one group." = is.na(figures$df),
    "No interval from values that are all equal." = flat
  )
  figures$df[flat] <- NA
  figures$se[is.na(figures$df)] <- NA
  figures
}

# Half the width of Wilson's interval at one standard error. Unlike the values'
# own spread, it doesn't vanish where a stratum's few labels are all equal.
wilson_se <- function(figures) {
  span <- diff(figures$range)
  rate <- (figures$estimate - figures$range[1]) / span
  limits <- wilson_interval(rate, figures$worth, z = 1)
  span * (limits$upper - limits$lower) / 2
}

# The worth of estimates near `mean` with this variance, and never less than
# that of the labels alone.
worth_beyond <- function(gold, mean, variance) {
  widest <- widest_variance(mean, gold$range)
  pmax(share(widest, variance), gold$worth, na.rm = TRUE)
}

# The worth that the figures' own variance shows. An estimate at an end of the
# range is as unsure as one just inside it.
worth_inside <- function(figures, range = figures$range) {
  variance <- diag(figures$covariance)
  inset <- pmin(sqrt(variance), diff(range) / 2)
  inside <- pmin(pmax(figures$estimate, range[1] + inset), range[2] - inset)
  share(widest_variance(inside, range), variance)
}

# That of values with this mean which all lie at the ends of the range. A mean
# that misses an end only by rounding is at it.
widest_variance <- function(mean, range) {
  variance <- (mean - range[1]) * (range[2] - mean)
  variance * (variance > 1e-12 * diff(range)^2)
}

# No figure for these slices, and the reason.
withhold <- function(figures, slices, note) {
  slices <- rep_len(slices, length(figures$estimate))
  figures$estimate[slices] <- NA
  figures$se[slices] <- NA
  figures$note <- ifelse(slices, note, figures$note)
  figures
}

note_where <- function(where, note) ifelse(where, note, NA_character_)
