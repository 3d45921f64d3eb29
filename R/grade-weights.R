# A sample of items within slices, and the weighted means that it gives.

centre <- function(x) x - mean(x)

centre_by <- function(values, key, n_keys) {
  values - mean_by(values, key, n_keys)[key]
}

# For each slice, why its labels don't stand for its items, or NULL.
slice_gaps <- function(panel, slices) {
  lapply(slices$items, function(items) {
    label_gap(if (is_weighted(panel)) take_items(panel, items) else panel)
  })
}

# The labelled `items` as a sample. The design's strata may cut across the
# slices, into cells. Where the design gives each cell of a slice enough labels,
# they stand for that cell's items. In any other slice they keep the design's
# weights, as weights from sparse cells would be biased.
label_sample <- function(panel, items, slice, unit) {
  if (!is_weighted(panel)) {
    return(new_sample(items, slice, slice, unit))
  }
  cell <- pair_ids(item_strata(panel), slice)
  first <- !duplicated(cell)
  size <- tabulate(cell)
  n <- tabulate(cell[items], length(size))
  design <- vctrs::vec_slice(panel$design$sizes, item_strata(panel)[first])
  dense <- size == design$n_items |
    (n > 0 & size * design$n_labels / design$n_items >= min_slice_labels)
  by_gold <- panel$design$labelled == "by_gold"
  sparse <- sum_by(!dense | by_gold, slice[first], max(slice)) > 0
  weight <- ifelse(
    sparse[slice[items]], label_weights(panel, items), (size / n)[cell[items]]
  )
  sample <- new_sample(
    items, slice, pair_ids(cell * !sparse[slice], slice), unit, weight
  )
  # A cell that the labels missed may differ from the rest as a label would.
  missed <- (n == 0) * size / sample$size[slice[first]]
  sample$missed <- sum_by(missed^2, slice[first], sample$n_slices)
  if (by_gold) sample$panel <- panel
  sample
}

# `slice`, `stratum` and `unit` number all the items, and `items` are those that
# were drawn. A stratum lies within one slice. The `weight`s of a slice's drawn
# items are scaled to add up to 1.
new_sample <- function(items, slice, stratum, unit,
                       weight = rep(1, length(items))) {
  n_slices <- max(slice)
  n_strata <- max(stratum)
  weight <- weight / sum_by(weight, slice[items], n_slices)[slice[items]]
  strata <- vctrs::data_frame(
    slice = slice[match(seq_len(n_strata), stratum)],
    size = tabulate(stratum, n_strata),
    n = tabulate(stratum[items], n_strata),
    n_units = count_units(unit[items], stratum[items], n_strata)$n,
    share = sum_by(weight, stratum[items], n_strata),
    squares = sum_by(weight^2, stratum[items], n_strata)
  )
  drawn <- count_units(unit[items], slice[items], n_slices)
  all <- count_units(unit, slice, n_slices)
  size <- tabulate(slice, n_slices)
  list(
    items = items, slice = slice, stratum = stratum, unit = unit,
    weight = weight, strata = strata, n_slices = n_slices, n_strata = n_strata,
    size = size, n = tabulate(slice[items], n_slices),
    n_units = drawn$n, effective_units = drawn$effective, missed = 0,
    all_units = all, drawn_stretch = drawn$stretch,
    most_df = ifelse(all$n < size, pmax(all$effective - 1, 1), Inf)
  )
}

# For each key, its number `n` of units, and Kish's `effective` number of equal
# ones. A large unit pulls the mean towards itself, and so seems closer to it
# than it is. Each item's `stretch` undoes that, and is 1 among equal units.
count_units <- function(unit, key, n_keys) {
  cell <- pair_ids(unit, key)
  key <- key[!duplicated(cell)]
  size <- tabulate(cell, length(key))
  part <- size / sum_by(size, key, n_keys)[key]
  n <- tabulate(key, n_keys)
  squares <- sum_by(part^2, key, n_keys)
  stretch <- share(1 - 1 / n[key], 1 - 2 * part + squares[key])
  list(
    n = n, effective = share(1, squares),
    stretch = sqrt(pmax(stretch, 1, na.rm = TRUE))[cell]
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

add_diagonal <- function(matrix, values) matrix + diag(values, nrow(matrix))

# A slice's mean of `predicted`, on all items, plus its weighted mean of what
# they miss of `observed`, on the drawn items. Each item's `part` in the error
# is one from the prediction and one from the residual. Those two are stretched,
# so that their squares give an unbiased variance.
sample_estimate <- function(observed, predicted, sample) {
  items <- sample$items
  strata <- sample$strata
  slice <- sample$slice
  miss <- observed - predicted[items]
  slice_miss <- sample_means(miss, sample)
  estimate <- mean_by(predicted, slice, sample$n_slices) + slice_miss
  # A stratum with one unit shows no spread about its own mean.
  shift <- ifelse(
    strata$n_units > 1,
    sum_by(sample$weight * miss, sample$stratum[items], sample$n_strata) /
      strata$share,
    slice_miss[strata$slice]
  )[sample$stratum]
  unbias <- sqrt(strata$n_units / pmax(strata$n_units - 1, 1))
  residual <- (miss - shift[items]) * unbias[sample$stratum[items]]
  on_all <- function(x) replace(numeric(length(slice)), items, x)
  from_prediction <- (predicted + shift - estimate[slice]) / sample$size[slice]
  units <- sample$all_units
  grouped <- ifelse(units$n < sample$size, units$n / pmax(units$n - 1, 1), 1)
  list(
    estimate = replace(estimate, sample$n == 0, NA), residual = residual,
    part = from_prediction + on_all(sample$weight * (miss - shift[items])),
    prediction_part = from_prediction * units$stretch * sqrt(grouped)[slice],
    residual_part = on_all(sample$weight * residual * sample$drawn_stretch)
  )
}

# The covariance of a fit's estimates, whose labels `miss` the predictions.
sample_covariance <- function(fit, miss, sample) {
  covariance <- slice_covariance(
    fit$prediction_part + fit$residual_part, sample
  )
  slice <- sample$slice[sample$items]
  spread <- mean(centre_by(miss, slice, sample$n_slices)^2)
  more <- if (length(miss) > 0) sample$missed * spread else 0
  # Weights that were solved for have an error of their own.
  if (!is.null(sample$panel)) {
    solved <- vapply(seq_len(sample$n_slices), function(own) {
      at <- which(slice == own)
      if (length(at) == 0) {
        return(0)
      }
      design_variance(miss[at], sample$panel, sample$items[at])
    }, 0)
    seen <- diag(slice_covariance(fit$residual_part, sample))
    more <- more + pmax(solved - seen, 0)
  }
  add_diagonal(covariance, more)
}

# Satterthwaite's degrees of freedom for each slice's variance, when each
# stratum's rests on `borrowed` more than its own. No borrowing makes up for few
# groups among the slice's items.
sample_df <- function(sample, borrowed = numeric(sample$n_strata)) {
  strata <- sample$strata
  df <- share(
    over_strata(strata$squares, sample)^2,
    over_strata(
      strata$squares^2 / pmax(strata$n_units - 1 + borrowed, 1), sample
    )
  )
  borrowed <- over_strata(borrowed * strata$share, sample)
  df <- pmin(df, pmax(sample$effective_units - 1, 1) + borrowed, sample$most_df)
  lone_label <- sample$n == 1 & borrowed > 0 & sample$all_units$n > 1
  replace(df, sample$n_units < 2 & !lone_label, NA)
}
