# The tests behind choose_threshold().

# A row for each threshold, strictest first, with the `p_value` for an error
# above the allowed one. `planned` is a size that doesn't depend on the gold.
error_curve <- function(verdicts, error, level) {
  thresholds <- sort(unique(verdicts$held_out$confidence), decreasing = TRUE)
  curve <- errors_above(verdicts$held_out, thresholds, level)
  fitted <- errors_above(verdicts$fitted, thresholds, level)
  curve$planned <- pmin(curve$planned, fitted$planned)
  curve$p_value <- pmax(
    exact_p_value(curve$error, curve$worth, error),
    exact_p_value(fitted$error, fitted$worth, error)
  )
  curve
}

# Of the verdicts that reach each threshold: their number `n`, their `error`,
# the error that their confidence `expected`, and their `worth` in independent
# items.
errors_above <- function(verdicts, thresholds, level) {
  verdicts <- verdicts[order(-verdicts$confidence), ]
  n <- findInterval(-least_confidence(thresholds), -verdicts$confidence)
  total <- function(x) c(0, cumsum(as.double(x)))[n + 1]
  # What each verdict adds to the sums of ratio_sums().
  y <- verdicts$wrong
  unit_y <- running_total(y, verdicts$unit)
  unit_n <- running_total(rep(1, length(y)), verdicts$unit)
  sums <- list(
    y = total(y), n = n, yy = total(y * (2 * unit_y - 1)),
    yn = total(unit_y + y * (unit_n - 1)), nn = total(2 * unit_n - 1)
  )
  vctrs::data_frame(
    threshold = thresholds, n = n, error = sums$y / pmax(n, 1),
    expected = total(1 - verdicts$confidence) / pmax(n, 1),
    planned = n^2 / pmax(sums$nn, 1),
    worth = guarded_items(sums, total(unit_n == 1), level)
  )
}

# The independent items that grouped ones are worth, and fewer where few groups
# leave that in doubt (Korn and Graubard 1998). Ungrouped items keep their
# count.
guarded_items <- function(sums, n_units, level) {
  reach <- function(n) {
    n <- pmax(n, 2)
    stats::qt(max(level, 0.9), n - 1)^2 * n / (n - 1)
  }
  worth <- effective_items(sums) * reach(sums$n) / reach(n_units)
  ifelse(n_units < 2, n_units, worth)
}

# Clopper and Pearson's test and limit, for a share `seen` of `n` items.
exact_p_value <- function(seen, n, allowed) {
  stats::pbeta(allowed, seen * n + 1, (1 - seen) * n, lower.tail = FALSE)
}

exact_upper <- function(seen, n, level) {
  stats::qbeta(level, seen * n + 1, (1 - seen) * n)
}

running_total <- function(x, unit) {
  sorted <- order(unit, method = "radix")
  total <- cumsum(x[sorted])
  before <- (total - x[sorted])[match(unit[sorted], unit[sorted])]
  replace(total, sorted, total - before)
}

# The verdicts that it takes to pass when none is wrong.
least_verdicts <- function(error, level) ceiling(log1p(-level) / log1p(-error))

# The verdicts with which a true error of `seen` passes four times in five.
verdicts_needed <- function(seen, error, level) {
  reach <- function(chance, p) stats::qnorm(chance) * sqrt(p * (1 - p))
  ((reach(level, error) + reach(0.8, seen)) / (error - seen))^2
}

# The row of the last threshold to pass, or NULL. A threshold that passes hands
# its risk on to the next, and one that fails has used it up, so the chance of
# any wrong pass stays within the total (the fallback procedure of Wiens 2003).
laxest_threshold <- function(curve, error, level, calibrated) {
  if (nrow(curve) == 0) {
    return(NULL)
  }
  risks <- (1 - level) * starting_shares(curve, error, level, calibrated)
  last <- NULL
  risk <- 0
  for (at in seq_along(risks)) {
    risk <- risk + risks[at]
    if (risk > 0 && curve$p_value[at] <= risk) last <- at else risk <- 0
  }
  if (!is.null(last)) curve[last, ]
}

# Each threshold's share of the risk. The gold tested must play no part in it.
starting_shares <- function(curve, error, level, calibrated) {
  size <- cummax(curve$planned)
  ends <- c(2 * least_verdicts(error, level), max(size, 1))
  sizes <- exp(seq(log(min(ends)), log(ends[2]), length.out = 5))
  starts <- findInterval(sizes - 1e-6, size) + 1
  spread <- tabulate(pmin(starts, nrow(curve)), nrow(curve)) / length(starts)
  if (!calibrated) {
    return(spread)
  }
  n <- round(curve$planned)
  allowed <- stats::qbinom(1 - level, n, error) - 1
  power <- stats::pbinom(allowed, n, pmax(curve$expected, 0))
  likeliest <- max(which(power >= 0.99 * max(power)))
  0.85 * (seq_along(n) == likeliest) + 0.15 * spread
}
