# Whether the means of some features differ between two samples of items.

min_shift_items <- 5
# The variance of this many made-up items is added to every feature. It keeps a
# rare event, or a rare gap between near copies, from passing for a sure change.
made_up_items <- 2

# `values` is a pair of matrices of items by features, with NA where a feature
# is undefined, and `groups` a pair of the items' groups or NULL. Gives the
# features' `change` and its `covariance`, their `ridge` within it, which of
# them are `usable`, and the degrees of freedom `df`.
measure_shift <- function(values, groups) {
  sides <- Map(shift_sums, values, groups)
  before <- sides[[1]]
  after <- sides[[2]]
  fewest <- pmin(before$n, after$n)
  reach <- 1 / pmax(before$n, 1) + 1 / pmax(after$n, 1)
  # New items without groups can't show how much they vary.
  lost_groups <- is.null(groups[[2]]) && !is.null(groups[[1]])
  pooled <- if (lost_groups) sides[1] else sides
  total <- function(name) Reduce(`+`, lapply(pooled, `[[`, name))
  covariance <- total("products") *
    tcrossprod(sqrt(reach / pmax(total("n"), 1)))
  if (!is.null(groups[[2]])) {
    # Pooling understates the variance where the two sides' groups differ in
    # size.
    apart <- diag(before$products) / pmax(before$n, 1)^2 +
      diag(after$products) / pmax(after$n, 1)^2
    covariance <- covariance *
      max(share(sum(apart), sum(diag(covariance))), 1, na.rm = TRUE)
  }
  change <- after$mean - before$mean
  list(
    change = change, covariance = covariance,
    ridge = made_up_items / pmax(fewest, 1)^2,
    usable = fewest >= min_shift_items &
      min(before$n_units, after$n_units) > 1 &
      (diag(covariance) > 0 | change != 0),
    df = total("n_units") - length(pooled)
  )
}

shift_sums <- function(x, group) {
  n <- colSums(!is.na(x))
  mean <- colSums(x, na.rm = TRUE) / pmax(n, 1)
  residuals <- x - rep(mean, each = nrow(x))
  residuals[is.na(residuals)] <- 0
  if (!is.null(group)) residuals <- rowsum(residuals, group, reorder = FALSE)
  n_units <- nrow(residuals)
  list(
    n = n, mean = mean, n_units = n_units,
    products = crossprod(residuals) * n_units / max(n_units - 1, 1)
  )
}

# Hotelling's statistic for the features at `at`, and how many they count as.
shift_distance <- function(shift, at) {
  if (length(at) == 0) {
    return(c(distance = 0, size = 0))
  }
  ridge <- shift$ridge[at]
  inverse <- chol2inv(chol(shift$covariance[at, at] + diag(ridge, length(at))))
  c(
    distance = sum(shift$change[at] * (inverse %*% shift$change[at])),
    size = sum(1 - ridge * diag(inverse))
  )
}

# Rao's test that the features `tested` moved more than those `given` explain.
# Its logarithm tells apart changes that are all beyond doubt.
shift_p_value <- function(shift, tested = TRUE, given = FALSE, log = FALSE) {
  if (!any(shift$usable & tested)) {
    return(NA_real_)
  }
  all <- shift_distance(shift, which(shift$usable & (tested | given)))
  rest <- shift_distance(shift, which(shift$usable & given))
  df <- shift$df - all[["size"]] + 1
  # With few groups, allowing for the others would use up the information.
  if (rest[["size"]] > 0 && df < shift$df / 2) {
    return(shift_p_value(shift, tested, log = log))
  }
  if (df < 1) {
    return(NA_real_)
  }
  size <- max(all[["size"]] - rest[["size"]], 1)
  gain <- (all[["distance"]] - rest[["distance"]]) /
    (shift$df + rest[["distance"]])
  stats::pf(gain * df / size, size, df, lower.tail = FALSE, log.p = log)
}
