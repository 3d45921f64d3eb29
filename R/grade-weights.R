# A sample of items within slices, and the weighted means that it gives.

centre <- function(x) x - mean(x)

centre_by <- function(values, key, n_keys) {
  values - mean_by(values, key, n_keys)[key]
}

# `slice`, `stratum` and `unit` number all the items, and `items` are those that
# were drawn, at random within each stratum. A stratum lies within one slice.
# The `weight`s of a slice's drawn items add up to 1.
new_sample <- function(items, slice, stratum, unit, n_slices = max(slice)) {
  n_strata <- max(stratum, 1L)
  strata <- vctrs::data_frame(
    slice = slice[match(seq_len(n_strata), stratum)],
    size = tabulate(stratum, n_strata),
    n = tabulate(stratum[items], n_strata),
    n_units = count_units(unit[items], stratum[items], n_strata)$n
  )
  covered <- sum_by(strata$size * (strata$n > 0), strata$slice, n_slices)
  strata$weight <- ifelse(
    strata$n > 0, strata$size / strata$n / covered[strata$slice], 0
  )
  units <- count_units(unit[items], slice[items], n_slices)
  list(
    items = items, slice = slice, stratum = stratum, unit = unit,
    weight = strata$weight[stratum[items]], strata = strata,
    n_slices = n_slices, n_strata = n_strata,
    size = tabulate(slice, n_slices), covered = covered,
    n = tabulate(slice[items], n_slices),
    n_units = units$n, effective_units = units$effective
  )
}

# For each key, its number of units, and Kish's number of equal units.
count_units <- function(unit, key, n_keys) {
  cell <- pair_ids(unit, key)
  size <- tabulate(cell, max(cell, 0L))
  key <- key[!duplicated(cell)]
  list(
    n = tabulate(key, n_keys),
    effective = share(sum_by(size, key, n_keys)^2, sum_by(size^2, key, n_keys))
  )
}

# Each slice's weighted mean of `values`, which are on the drawn items.
sample_means <- function(values, sample) {
  sum_by(sample$weight * values, sample$slice[sample$items], sample$n_slices)
}

centre_in_strata <- function(values, sample) {
  centre_by(values, sample$stratum[sample$items], sample$n_strata)
}

over_strata <- function(values, sample) {
  sum_by(values, sample$strata$slice, sample$n_slices)
}

# The covariance of the slices' estimates, from each item's `part` in their
# errors, with groups as units.
slice_covariance <- function(part, sample) {
  covariance <- core_slice_covariance(
    part, sample$slice, sample$n_slices, sample$unit, max(sample$unit, 0L)
  )
  matrix(covariance, sample$n_slices)
}

# A slice's mean of `predicted`, on all items, plus its weighted mean of what
# they miss of `observed`, on the drawn items. Each item's part in the error is
# split into one from the `prediction` and one from the `residual`.
sample_estimate <- function(observed, predicted, sample) {
  items <- sample$items
  strata <- sample$strata
  miss <- observed - predicted[items]
  slice_miss <- sample_means(miss, sample)
  estimate <- mean_by(predicted, sample$slice, sample$n_slices) + slice_miss
  # A stratum with one unit shows no spread about its own mean.
  spread <- strata$n_units > 1
  shift <- ifelse(
    spread, mean_by(miss, sample$stratum[items], sample$n_strata),
    slice_miss[strata$slice]
  )[sample$stratum]
  unbias <- sqrt(strata$n_units / pmax(strata$n_units - 1, 1))
  residual <- (miss - shift[items]) * unbias[sample$stratum[items]]
  list(
    estimate = replace(estimate, sample$n == 0, NA),
    residual = residual,
    prediction_part = (predicted + shift - estimate[sample$slice]) /
      sample$size[sample$slice],
    residual_part = replace(
      numeric(length(predicted)), items, sample$weight * residual
    )
  )
}

# Satterthwaite's degrees of freedom for each slice's variance, when each
# stratum's rests on `borrowed` more than its own.
sample_df <- function(sample, borrowed = numeric(sample$n_strata)) {
  strata <- sample$strata
  part <- strata$n * strata$weight^2
  df <- share(
    over_strata(part, sample)^2,
    over_strata(part^2 / pmax(strata$n_units - 1 + borrowed, 1), sample)
  )
  most <- pmax(sample$effective_units - 1, 1) +
    over_strata(borrowed * strata$n * strata$weight, sample)
  replace(pmin(df, most), sample$n_units < 2, NA)
}
