# Which slices the judges favour.
#
# Judges who are merely noisy overrate the worst system and underrate the best.
# And where gold is noisy, the best system gets the highest votes at any gold.
# Neither is favour. So a slice must stand out in both ways: in the vote minus
# gold, and in the vote on items of equal gold.

# A smaller excess, in standard deviations of gold, is not reported.
min_favour <- 0.05

# A row for each slice that stands out, the clearest first: its `slice`, and the
# `excess` of its vote over gold beyond that of the other slices, from `lower`
# to `upper`. The intervals allow for having looked at every slice.
favoured_slices <- function(grading, outcome, level) {
  found <- tibble(
    slice = character(), excess = double(), lower = double(), upper = double()
  )
  views <- if (!is.null(grading$labelled)) vote_against_gold(grading, outcome)
  left <- which(views$n_units >= min_slice_labels)
  tail <- (1 - level) / 2 / length(left)
  # A slice that stands out makes the rest look off in the other direction, so
  # it is set aside before the next is sought.
  while (length(left) > 1) {
    gap <- against_others(views$gap, left)
    equal_gold <- against_others(views$equal_gold, left)
    evidence <- pmin(abs(gap$t), abs(equal_gold$t))
    critical <- stats::qt(1 - tail, views$gap$df[left])
    stands_out <- which(
      gap$t * equal_gold$t > 0 & evidence > critical &
        abs(gap$excess) > min_favour * stats::sd(outcome$gold)
    )
    if (length(stands_out) == 0) break
    # Of two slices, each stands out as much. The favoured one is named.
    best <- intersect(order(-signif(evidence, 6), -gap$t), stands_out)[1]
    excess <- gap$excess[best]
    reach <- critical[best] * excess / gap$t[best]
    found <- vctrs::vec_rbind(found, tibble(
      slice = grading$names[left[best]], excess = excess,
      lower = excess - reach, upper = excess + reach
    ))
    left <- left[-best]
  }
  found
}

# The slices' means of the vote minus gold, and of the vote minus its regression
# on gold, on the items that have both.
vote_against_gold <- function(grading, outcome) {
  all <- grading$labelled
  at <- match(all$items, grading$voted$items)
  vote <- outcome$judged[at[!is.na(at)]]
  gold <- outcome$gold[!is.na(at)]
  sample <- new_sample(
    all$items[!is.na(at)], all$slice, all$stratum, all$unit,
    all$weight[!is.na(at)]
  )
  means_of <- function(values) {
    corrected_means(
      list(gold = values, predicted = numeric(length(all$slice))),
      list(slope = numeric(all$n_slices), correlation = 0), sample
    )
  }
  within <- centre_in_strata(gold, sample)
  squares <- sum(within^2)
  if (squares == 0) {
    return(NULL)
  }
  equal_gold <- means_of(vote - gold * sum(within * vote) / squares)
  # The slope's own error matters as far as the slices' gold differs.
  equal_gold$covariance <- equal_gold$covariance +
    tcrossprod(sample_means(gold, sample)) *
      sum((within * equal_gold$residual)^2) / squares^2
  list(
    gap = means_of(vote - gold), equal_gold = equal_gold,
    n_units = sample$n_units
  )
}

# Each of these slices minus the mean of the others, and its t statistic.
against_others <- function(fit, slices) {
  n <- length(slices)
  covariance <- fit$covariance[slices, slices]
  own <- centre(fit$estimate[slices])
  variance <- diag(covariance) - 2 * rowMeans(covariance) + mean(covariance)
  list(excess = own * n / (n - 1), t = share(own, sqrt(pmax(variance, 0))))
}
