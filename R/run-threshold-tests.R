# The tests behind choose_threshold().

# More thresholds than this would add time and no verdicts.
max_thresholds <- 1000

# For the `held_out` and the `fitted` verdicts, a row for each threshold,
# strictest first. `class` is NULL, or the code of the one that is promised.
error_curves <- function(fit, class, level) {
  verdicts <- lapply(c(held_out = TRUE, fitted = FALSE), function(held_out) {
    own <- labelled_verdicts(fit, held_out)
    own$assured <- assured_confidence(own$confidence, own$lack, fit$reliance)
    wanted <- if (is.null(class)) TRUE else own$class %in% class
    vctrs::vec_slice(own, wanted & !is.na(own$confidence) & !own$tied)
  })
  held_out <- verdicts$held_out
  # Any lower, and a threshold would let out items that lack their best voter.
  lowest <- min(held_out$confidence, Inf)
  thresholds <- sort(unique(pmax(held_out$assured, lowest)), decreasing = TRUE)
  n <- length(thresholds)
  thresholds <- thresholds[ceiling(seq_len(min(n, max_thresholds)) *
    max(n / max_thresholds, 1) - 1e-9)]
  inflation <- fit[["inflation"]][1 + (class %||% 0)] %||% 1
  lapply(verdicts, errors_above, thresholds, level, inflation)
}

# Of the verdicts that reach each threshold: their number `n`, their `weight`,
# their `error`, the error that their confidence `expected`, and their `worth`
# in independent items. `planned` is a worth that doesn't depend on the gold.
errors_above <- function(verdicts, thresholds, level, inflation) {
  verdicts <- verdicts[order(-verdicts$assured), ]
  n <- findInterval(-least_confidence(thresholds), -verdicts$assured)
  total <- function(x) c(0, cumsum(as.double(x)))[n + 1]
  sums <- running_sums(!verdicts$right, verdicts$weight, verdicts$unit)
  sums <- lapply(sums, function(x) c(0, x)[n + 1])
  weight <- total(verdicts$weight)
  n_units <- total(!duplicated(verdicts$unit))
  vctrs::data_frame(
    threshold = thresholds, n = n, weight = weight,
    error = pmin(sums$y / pmax(sums$n, 1), 1),
    expected = total(verdicts$weight * (1 - verdicts$confidence)) /
      pmax(weight, 1e-9),
    planned = sums$n^2 / pmax(sums$nn, 1) / inflation,
    worth = guarded_items(sums, n, n_units, level) / inflation
  )
}

# The sums of mean_sums() for the first one, two and more of `values`.
running_sums <- function(values, weight, unit) {
  y <- values * weight
  # Each item raises its unit's totals from what they were before it.
  unit_y <- running_total(y, unit)
  unit_n <- running_total(weight, unit)
  scale <- cumsum(weight) / cumsum(weight^2)
  list(
    y = scale * cumsum(y), n = scale * cumsum(weight),
    yy = scale^2 * cumsum(y * (2 * unit_y - y)),
    yn = scale^2 * cumsum(weight * unit_y + y * (unit_n - weight)),
    nn = scale^2 * cumsum(weight * (2 * unit_n - weight))
  )
}

# The independent items that grouped ones are worth, and fewer where few groups
# leave that in doubt (Korn and Graubard 1998). Ungrouped items keep their
# count.
guarded_items <- function(sums, n_items, n_units, level) {
  reach <- function(n) {
    n <- pmax(n, 2)
    stats::qt(max(level, 0.9), n - 1)^2 * n / (n - 1)
  }
  worth <- effective_items(sums) * reach(n_items) / reach(n_units)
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

# The errors at which the order of the tests changes are powers of this.
error_step <- 0.97

# The row of the laxest threshold that passes, or 0. The order of the tests
# depends on the error, so one that passes for a stricter error counts too.
laxest_threshold <- function(curves, error, level, calibrated) {
  curve <- curves$held_out
  curve$planned <- pmin(curve$planned, curves$fitted$planned)
  step <- ceiling(log(error, error_step))
  best <- 0
  while (error > 1e-6) {
    p_value <- do.call(pmax, lapply(unname(curves), function(own) {
      exact_p_value(own$error, own$worth, error)
    }))
    if (!any(p_value[seq_along(p_value) > best] <= 1 - level)) break
    error <- error_step^step
    risks <- (1 - level) * starting_shares(curve, error, level, calibrated)
    best <- max(best, last_to_pass(p_value, risks))
    step <- step + 1
  }
  best
}

# A threshold that passes hands its risk on to the next, and one that fails has
# used it up (the fallback procedure of Wiens 2003).
last_to_pass <- function(p_value, risks) {
  last <- 0
  risk <- 0
  for (at in seq_along(risks)) {
    risk <- risk + risks[at]
    if (risk > 0 && p_value[at] <= risk) last <- at else risk <- 0
  }
  last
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

# Multiples of the labels that are worth proposing.
label_multiples <- c(1.5, 2, 3, 4, 6, 8, 10)

# For each of those, the chance that a threshold would then pass. It allows for
# how little the labels say of the true error, and tries only a few thresholds,
# as the best of many would look better than it is.
passing_chances <- function(curve, error, level) {
  rows <- findInterval(c(0.1, 0.25, 0.5, 0.75, 1) * max(curve$n) - 0.5, curve$n)
  curve <- curve[unique(rows + 1), ]
  n <- pmax(curve$worth, 1)
  truth <- (curve$error * n + 0.5) / (n + 1)
  vapply(label_multiples, function(times) {
    added <- (times - 1) * n
    allowed <- stats::qbinom(1 - level, round(times * n), error) - 1
    spread <- sqrt(truth * (1 - truth) * added * (1 + added / (n + 2)))
    max(stats::pnorm(allowed - curve$error * n, added * truth, spread))
  }, 1)
}
