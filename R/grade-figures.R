# A sample's means as the figures that stat-slice-intervals.R describes.

# The weighted means of `values`, which are on the sample's items.
sample_figures <- function(values, sample, range) {
  fit <- sample_estimate(values, numeric(length(sample$slice)), sample)
  fit$covariance <- slice_covariance(
    fit$prediction_part + fit$residual_part, sample
  )
  fit$df <- sample_df(sample)
  if (!is.null(range)) {
    fit$worth <- sample_worth(values, fit, sample, range)
  }
  new_figures(fit, sample, range, largest_weight(sample))
}

largest_weight <- function(sample) {
  strata <- sample$strata
  vapply(split(strata$weight, strata$slice), max, 0, USE.NAMES = FALSE)
}

# The number of independent labels of 0 or 1 that would give a mean's variance.
# Values that show no spread count their units.
sample_worth <- function(values, fit, sample, range) {
  n <- sample$n
  slice <- sample$slice[sample$items]
  spread <- sample_means((values - fit$estimate[slice])^2, sample)
  varies <- spread > 1e-12 * diff(range)^2
  kish <- share(1, sample_means(sample$weight, sample))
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
# `range` allows. It keeps slices that never differed from seeming equal.
new_figures <- function(fit, sample, range, weight, note = unit_notes(sample)) {
  figures <- list(
    estimate = fit$estimate, covariance = fit$covariance, df = fit$df,
    range = range, worth = fit$worth, skew = fit$skew, note = note
  )
  if (is.null(range)) {
    flat <- sqrt(diag(fit$covariance)) <= 1e-12 * abs(fit$estimate) &
      !is.na(fit$df)
    figures$df[which(flat)] <- NA
    figures$note[which(flat)] <- "No interval from values that are all equal."
    figures$note[is.na(fit$df)] <- one_unit_notes(sample)[is.na(fit$df)]
    return(figures)
  }
  figures$estimate <- pmin(pmax(fit$estimate, range[1]), range[2])
  figures$covariance <- add_diagonal(fit$covariance, (diff(range) * weight)^2)
  # Wilson's interval needs no variance to be estimated from single items.
  figures$df[sample$n_units == sample$n] <- Inf
  figures
}

one_unit_notes <- function(sample) {
  paste("No interval from one", ifelse(sample$n == 1, "item.", "group."))
}

unit_notes <- function(sample) {
  note_where(
    sample$n_units < pmin(sample$n, min_groups),
    ifelse(
      sample$n_units == 1, one_unit_notes(sample),
      sprintf("With %d groups the interval may be too narrow.", sample$n_units)
    )
  )
}

# The worth of estimates near `mean` with this variance, and never less than
# that of the labels alone.
worth_beyond <- function(gold, mean, variance) {
  widest <- widest_variance(mean, gold$range)
  pmax(share(widest, variance), gold$worth, na.rm = TRUE)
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
  figures$note <- ifelse(slices, note, figures$note)
  figures
}
