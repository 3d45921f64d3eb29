# Figures of weighted scores. Each gives its `estimate`, and the `influence`
# values whose mean varies as it does.

weighted_mean <- function(x, weight) sum(weight * x) / sum(weight)

# For each of `x`, the mean of the others that have its `key`.
mean_of_others <- function(x, key) {
  share(sum_by(x, key, max(key, 0))[key] - x, tabulate(key)[key] - 1)
}

# The `z`-scores are NaN if the values are all equal.
standardise <- function(x, weight) {
  # From the first value, so that equal values have no spread by rounding.
  x <- x - x[1]
  x <- x - weighted_mean(x, weight)
  spread <- sqrt(weighted_mean(x^2, weight))
  list(z = x / spread, spread = spread)
}

# `extra(x, y, r)` is what else an item does to the correlation.
pearson <- function(x, y, weight, extra = function(x, y, r) 0) {
  x <- standardise(x, weight)
  y <- standardise(y, weight)
  r <- max(min(share(weighted_mean(x$z * y$z, weight), 1), 1), -1)
  square <- (x$z^2 + y$z^2) / 2
  plain <- x$z * y$z - r * square + extra(x, y, r)
  # As in a jackknife, an outlying item is held against the others alone.
  own <- weight / sum(weight)
  list(
    estimate = r, plain = plain,
    influence = plain / pmax(1 - own * (1 + square), own)
  )
}

# A function of weights, which gives for each of `x` the weight of the smaller
# values and half that of its ties.
weight_below <- function(x) {
  rank <- vctrs::vec_rank(x, ties = "dense")
  function(weight) {
    tied <- sum_by(weight, rank, max(rank, 0))
    (cumsum(tied) - tied / 2)[rank]
  }
}

spearman <- function(x, y, weight) {
  below_x <- weight_below(x)
  below_y <- weight_below(y)
  # An item also moves the ranks of all those above it.
  pearson(below_x(weight), below_y(weight), weight, function(x, y, r) {
    below_x(weight * (r * x$z - y$z)) / x$spread +
      below_y(weight * (r * y$z - x$z)) / y$spread
  })
}

# The chance that an item with a `y` of 1 has a higher `x` than one with 0, a
# tie counting half. The influence is DeLong's.
auc <- function(x, y, weight) {
  below <- weight_below(x)
  ones <- weighted_mean(y, weight)
  place <- ifelse(
    y == 1, below(weight * (1 - y)) / sum(weight * (1 - y)),
    1 - below(weight * y) / sum(weight * y)
  )
  estimate <- share(weighted_mean(place, weight * y), 1)
  list(
    estimate = estimate,
    influence = (place - estimate) / ifelse(y == 1, ones, 1 - ones)
  )
}

# The estimate and the variance of such a figure on the plan's items.
figure_on <- function(figure, plan) {
  known <- !is.na(figure$estimate)
  c(figure$estimate, if (known) plan_variance(figure$influence, plan) else NA)
}
