# The pooled estimator (Fay and Herriot 1979): the slices' true means scatter
# about a line in their mean predictions.

# The priors, in units of one label's residual standard deviation: the median
# scatter about the line, and the standard deviation of the line's slope on
# standardised predictions.
scatter_prior <- 0.15
line_slope_prior <- 0.5

can_pool <- function(sample) {
  sample$n_slices >= 4 && sum(sample$n > 0) >= 3 &&
    sum(pmax(sample$strata$n_units - 1, 0)) >= min_slice_labels
}

# `corrected` is from corrected_means(), and `least` a floor for the residual
# variance. Only the error that comes from labelling part of a slice is pooled
# away. That from drawing the panel's items stays, so a fully labelled slice
# keeps its own mean.
pooled_means <- function(outcome, corrected, tuning, sample, least) {
  variance <- residual_variances(
    corrected$residual, sample, 3 * variance_prior_labels
  )
  spread <- sqrt(max(variance$common, least))
  labelling <- labelling_covariance(corrected, variance, sample, least)
  drawing <- slice_covariance(
    corrected$prediction_part +
      sqrt(sample$n / sample$size)[sample$slice] * corrected$residual_part,
    sample
  )
  judged <- centre(mean_by(outcome$predicted, sample$slice, sample$n_slices))
  slope <- expected_slope(outcome, tuning, sample, spread)
  line <- mean(corrected$estimate, na.rm = TRUE) + slope * judged
  unlabelled <- sample$n == 0
  posterior <- shrink_to_line(
    replace(corrected$estimate - line, unlabelled, 0) / spread,
    add_diagonal(labelling / spread^2, 1e6 * unlabelled),
    judged / max(stats::sd(outcome$predicted), 1e-6 * spread)
  )
  # Labels on the same groups in every slice are no more groups for that.
  n_units <- vctrs::vec_unique_count(sample$unit[sample$items])
  df <- min(sum(pmax(sample$n_units - 1, 0)), max(n_units - 1, 1))
  list(
    estimate = line + spread * posterior$mean,
    covariance = add_diagonal(
      spread^2 * posterior$covariance + drawing,
      spread^2 * (sample$n_units < 2) / sample$size
    ),
    removed = labelling - spread^2 * posterior$covariance,
    judged = slope * outcome$predicted,
    df = rep(df, sample$n_slices),
    skew = rep(skewness(corrected$residual) / sqrt(n_units), sample$n_slices)
  )
}

# The judges' noise flattens the slope of gold on single predictions, and
# averages out of a slice's mean. So the slope between slices is expected to be
# steeper than that within them, by the share of gold that is left unexplained.
expected_slope <- function(outcome, tuning, sample, spread) {
  slope <- mean(tuning$slope)
  within <- centre_by(outcome$predicted, sample$slice, sample$n_slices)
  slope * (1 + spread^2 / (spread^2 + slope^2 * mean(within^2)))
}

# The covariance of the corrected estimates about the means of the panel's own
# items. Estimates are weighted by it, so it must not be as noisy as they are:
# each variance is moderated, and each correlation moved towards their mean.
labelling_covariance <- function(corrected, variance, sample, least) {
  strata <- sample$strata
  of_means <- function(x) over_strata(x * strata$squares, sample)
  seen <- slice_covariance(corrected$residual_part, sample)
  trust <- sample$n_units / (sample$n_units + 100)
  # What groups add to the variance of independent labels, or save.
  effect <- function(a, b) ifelse(b > 0, a / b, 1)
  independent <- of_means(variance$own)
  usable <- sample$n_units > 1
  design_effect <- trust * effect(diag(seen), independent) +
    (1 - trust) * effect(sum(diag(seen)[usable]), sum(independent[usable]))
  sd <- sqrt(
    design_effect * of_means(pmax(variance$moderated, least)) *
      (1 - sample$n / sample$size)
  )
  correlation <- correlations(seen)
  pairs <- upper.tri(seen) & outer(usable, usable)
  typical <- max(mean_defined(correlation[pairs]), 0, na.rm = TRUE)
  trust <- min(trust[usable], 1)
  correlation <- trust * correlation + (1 - trust) * typical
  diag(correlation) <- 1
  correlation * outer(sd, sd)
}

# The posterior mean and covariance of true values that were `observed` with
# errors of this `covariance`, and that scatter about a line in `x`. The unit is
# one label's residual standard deviation. The line's slope has a normal prior,
# and the scatter a half-Cauchy one, which is integrated over on a grid.
shrink_to_line <- function(observed, covariance, x) {
  # In the covariance's eigenvectors the errors are independent.
  basis <- eigen(covariance, symmetric = TRUE)
  noise <- pmax(basis$values, 0)
  y <- drop(crossprod(basis$vectors, observed))
  line <- crossprod(basis$vectors, cbind(1, x))
  widest <- 10 * max(1, abs(observed))
  scatters <- exp(seq(log(1e-3), log(widest), length.out = 60))
  fits <- lapply(scatters, function(scatter) {
    precision <- 1 / (noise + scatter^2)
    information <- crossprod(line, precision * line) +
      diag(c(0, 1 / line_slope_prior^2))
    root <- backsolve(chol(information), diag(2))
    score <- crossprod(root, crossprod(line, precision * y))
    pull <- noise * precision
    list(
      mean = y - pull * drop(y - line %*% root %*% score),
      variance = pull * scatter^2,
      from_line = pull * line %*% root,
      log_weight = sum(log(diag(root))) +
        (sum(log(precision) - precision * y^2) + sum(score^2)) / 2 +
        log(scatter) - log1p((scatter / scatter_prior)^2)
    )
  })
  log_weight <- vapply(fits, `[[`, 0, "log_weight")
  weight <- proportions(exp(log_weight - max(log_weight)))
  average <- function(name) drop(vapply(fits, `[[`, y, name) %*% weight)
  mean <- average("mean")
  factors <- do.call(cbind, Map(
    \(fit, weight) sqrt(weight) * cbind(fit$mean - mean, fit$from_line),
    fits, weight
  ))
  factors <- cbind(factors, diag(sqrt(average("variance"))))
  list(
    mean = drop(basis$vectors %*% mean),
    covariance = tcrossprod(basis$vectors %*% factors)
  )
}
