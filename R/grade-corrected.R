# The corrected estimator: each slice's mean prediction, plus its own mean
# residual. An outcome has `gold` on the labelled items and `predicted` on all.

# How many labels the figures of all slices together count for, against a
# slice's own: for its slope, and for its residual variance.
slope_prior_labels <- 60
variance_prior_labels <- 10

# What the labels say of how far to trust the predictions, and the labels of
# other slices. `outcome(k)` gives each of the outcomes. Treating all classes
# alike keeps their rates adding up to 1.
tune_correction <- function(outcome, n_outcomes, sample) {
  total <- function(terms) {
    Reduce(`+`, lapply(seq_len(n_outcomes), \(k) terms(outcome(k))))
  }
  slope <- slice_slopes(total(\(own) slope_terms(own, sample)), sample)
  items <- sample$items
  terms <- total(function(own) {
    miss <- own$gold - slope[sample$slice[items]] * own$predicted[items]
    correlation_terms(centre_in_strata(miss, sample), sample$unit[items])
  })
  list(slope = slope, correlation = unit_correlation(terms))
}

# By slice: the labels' cross-product with the predictions, and the squares of
# the predictions on the labelled items and, at their scale, on all items.
slope_terms <- function(outcome, sample) {
  items <- sample$items
  on_labels <- function(x) sum_by(x, sample$slice[items], sample$n_slices)
  labelled <- centre_in_strata(outcome$predicted[items], sample)
  all <- centre_by(outcome$predicted, sample$stratum, sample$n_strata)
  n <- length(items)
  df <- pmax(sample$strata$n - 1, 0) * n / max(n - 1, 1)
  cbind(
    cross = on_labels(centre_in_strata(outcome$gold, sample) * labelled),
    labelled = on_labels(labelled^2),
    all = over_strata(
      df * mean_by(all^2, sample$stratum, sample$n_strata), sample
    )
  )
}

# The slope of gold on the predictions within slices, moved towards each slice's
# own as its labels grow. Taking the larger sum of squares keeps labels on which
# the vote hardly varies from inflating it.
slice_slopes <- function(terms, sample) {
  total <- colSums(terms)
  squares <- max(total[c("labelled", "all")])
  # Predictions that differ only by rounding have no slope.
  if (total[["labelled"]] <= 1e-20 * abs(total[["cross"]]) || squares == 0) {
    return(numeric(sample$n_slices))
  }
  excess <- terms[, "cross"] -
    terms[, "labelled"] * total[["cross"]] / total[["labelled"]]
  evidence <- pmax(terms[, "labelled"], terms[, "all"]) +
    slope_prior_labels * squares / length(sample$items)
  unname(pmax(total[["cross"]] / squares + excess / evidence, 0))
}

# Sums over the pairs of residuals of one unit, and over single residuals.
correlation_terms <- function(residual, unit) {
  n_units <- max(unit, 0L)
  squares <- sum(residual^2)
  n_pairs <- sum(as.double(tabulate(unit, n_units))^2) - length(unit)
  # Thirty made-up uncorrelated pairs keep a few real ones from deciding.
  c(
    products = sum(sum_by(residual, unit, n_units)^2) - squares,
    squares = squares * (n_pairs + 30) / max(length(unit), 1)
  )
}

unit_correlation <- function(terms) {
  correlation <- share(terms[["products"]], terms[["squares"]])
  min(max(correlation, 0, na.rm = TRUE), 0.9)
}

# A prompt that the judges misjudge for one system they tend to misjudge for the
# others. The residuals of other slices in an item's group give a `hint` of its
# own, and the correction is how far the hints on a stratum's labelled items are
# from those on all its items. That is 0 on average, and exactly 0 if all slices
# have labels on the same groups. Returns each item's part in it.
group_correction <- function(miss, correlation, sample) {
  part <- numeric(length(sample$slice))
  if (correlation == 0 || sample$n_slices == 1) {
    return(part)
  }
  items <- sample$items
  cell <- pair_ids(sample$unit, sample$slice)
  of_others <- function(x) {
    sum_by(x, sample$unit[items], max(sample$unit))[sample$unit] -
      sum_by(x, cell[items], max(cell))[cell]
  }
  n_others <- of_others(rep(1, length(items)))
  hinted <- which(n_others > 0)
  stratum <- sample$stratum[hinted]
  hint <- of_others(centre_in_strata(miss, sample))[hinted] *
    correlation / (1 + (n_others[hinted] - 1) * correlation)
  weight <- replace(part, items, sample$weight)[hinted]
  part[hinted] <- -centre_by(weight, stratum, sample$n_strata) *
    centre_by(hint, stratum, sample$n_strata)
  part
}

# The `estimate`s, their `covariance` and `df`, and the pieces that the pooled
# estimator and the planning of samples start from.
corrected_means <- function(outcome, tuning, sample) {
  predicted <- tuning$slope[sample$slice] * outcome$predicted
  fit <- sample_estimate(outcome$gold, predicted, sample)
  miss <- outcome$gold - predicted[sample$items]
  from_groups <- group_correction(miss, tuning$correlation, sample)
  fit$part <- fit$part + from_groups
  fit$estimate <- fit$estimate +
    sum_by(from_groups, sample$slice, sample$n_slices)
  # The slope was fitted to these residuals, which makes them look smaller.
  df <- sum(pmax(sample$strata$n - 1, 0))
  unbias <- sqrt(max(df, 1) / max(df - 1, 1))
  fit$residual <- unbias * fit$residual
  fit$residual_part <- unbias * (fit$residual_part + from_groups)
  # Few labels often miss the rare large errors, so a variance below that of all
  # strata is raised towards it. One above it is left as it is.
  variance <- residual_variances(fit$residual, sample, variance_prior_labels)
  raised <- pmax(variance$moderated - variance$own, 0)
  fit$covariance <- add_diagonal(
    sample_covariance(fit, miss, sample),
    over_strata(raised * sample$strata$squares, sample)
  )
  fit$df <- sample_df(sample, variance$borrowed)
  fit$skew <- skewness(fit$residual) / sqrt(pmax(sample$n, 1))
  fit
}

skewness <- function(residual) {
  if (any(residual != 0)) mean(residual^3) / mean(residual^2)^1.5 else 0
}

# For each stratum: its `own` residual variance, and that variance `moderated`
# by up to `prior` degrees of freedom, `borrowed` from the `common` one.
residual_variances <- function(residual, sample, prior) {
  own <- mean_by(residual^2, sample$stratum[sample$items], sample$n_strata)
  df <- pmax(sample$strata$n_units - 1, 0)
  common <- sum(df * own) / max(sum(df), 1)
  borrowed <- pmin(prior, sum(df) - df)
  list(
    own = own, common = common, borrowed = borrowed,
    moderated = own + (common - own) * borrowed / pmax(df + borrowed, 1)
  )
}
