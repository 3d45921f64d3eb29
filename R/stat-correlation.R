# How well held-out estimates follow gold, on a panel of scores.

# `held_out` has arrays of the plan's items by repeats by columns, as
# cross_validate() gives them, and `baseline` is the credit that gains are
# measured against. Gives a row for each column.
correlation_table <- function(held_out, baseline, panel, plan,
                              extra_variance = 0) {
  gold <- panel$answers[panel$gold[plan$items]]
  n_columns <- dim(held_out$credit)[3]
  values <- c(held_out$credit, baseline)
  dim(values) <- dim(held_out$credit) + c(0, 0, 1)
  found <- resample_correlations(values, gold, plan)
  found$influence <- if (plan$weighted) {
    t(apply(values[, 1, , drop = FALSE], 3, \(x) {
      pearson(as.vector(x), gold, plan$weight)$influence
    }))
  }
  own <- seq_len(n_columns)
  gains <- lapply(found, function(r) {
    r[own, , drop = FALSE] - rep(r[-own, ], each = n_columns)
  })
  interval <- function(found, most) {
    estimate <- found$estimate[, 1]
    draws <- with_design_spread(found$draws, estimate, t(found$influence), plan)
    draw_intervals(estimate, draws, plan, extra_variance, -most, most)
  }
  fit <- interval(lapply(found, \(r) r[own, , drop = FALSE]), 1)
  guesses <- held_out$score
  rmse <- apply(guesses, 2:3, function(guess) {
    guess[is.na(guess)] <- plan_means(gold, plan)
    sqrt(plan_means((guess - gold)^2, plan))
  })
  tibble(
    correlation = fit$estimate, lower = fit$lower, upper = fit$upper,
    !!!name_interval(interval(gains, 2), "gain"),
    rmse = unname(colMeans(rmse)),
    note = mapply(
      join_notes,
      correlation_note(fit$estimate, gold),
      no_estimate_note(colMeans(is.na(guesses), dims = 2)),
      if (plan$resamples > 0) plan_caveat(plan) %||% NA else NA,
      USE.NAMES = FALSE
    )
  )
}

correlation_note <- function(correlation, gold) {
  first_reason(
    "No correlation, as the gold doesn't vary." =
      rep(all(gold == gold[1]), length(correlation)),
    "No correlation, as the combined score doesn't vary." = is.na(correlation)
  )
}

no_estimate_note <- function(share) {
  ifelse(
    share > 0,
    paste("No vote on", as_percent(share), "of the items: they get the mean."),
    NA
  )
}

# The correlation with `gold` of each column of `values`, an array of the plan's
# items by repeats by columns. The `estimate` is the mean over the repeats, and
# the `draws` have a column for each resample, which draws on one repeat.
resample_correlations <- function(values, gold, plan) {
  n_repeats <- dim(values)[2]
  n_columns <- dim(values)[3]
  gold <- share(gold - mean(gold), max(abs(gold - mean(gold))))
  gold[is.na(gold)] <- 0
  plan <- merge_units(plan)
  size <- sum(plan$weight)
  of_gold <- unit_sums(plan, 3, \(power) gold^(power - 1))
  sums <- lapply(seq_len(n_repeats), function(version) {
    of_own <- function(term) {
      unit_sums(plan, n_columns, \(column) term(values[, version, column]))
    }
    rbind(of_gold, of_own(identity), of_own(\(x) x^2), of_own(\(x) x * gold))
  })
  by_repeat <- correlation_of(
    vapply(sums, \(own) rowSums(own)[-1] / size, sums[[1]][-1, 1])
  )
  estimate <- as.matrix(rowMeans(by_repeat))
  if (plan$resamples == 0) {
    return(list(estimate = estimate, draws = matrix(0, n_columns, 0)))
  }
  means <- resample_ratios(unlist(sums), 2 + 3 * n_columns, plan)
  # The luck of one repeat's folds is averaged out of the estimate.
  luck <- by_repeat - as.vector(estimate)
  list(
    estimate = estimate,
    draws = correlation_of(means) -
      luck[, rep_len(seq_len(n_repeats), plan$resamples), drop = FALSE]
  )
}

# The rows of `means` are those of y and y^2, then of each x, x^2 and x * y.
correlation_of <- function(means) {
  n_columns <- (nrow(means) - 2) / 3
  of_gold <- function(row) rep(means[row, ], each = n_columns)
  of_own <- function(part) {
    unname(means[2 + part * n_columns + seq_len(n_columns), , drop = FALSE])
  }
  # Rounding leaves a constant with a tiny variance.
  variance <- function(mean, square) {
    (square - mean^2) * (square - mean^2 > 1e-10 * square)
  }
  correlation <- share(
    of_own(2) - of_own(0) * of_gold(1),
    sqrt(variance(of_own(0), of_own(1)) * variance(of_gold(1), of_gold(2)))
  )
  pmin(pmax(correlation, -1), 1)
}
