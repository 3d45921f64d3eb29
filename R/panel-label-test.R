# Whether some sets of items got more than their share of the labels. Nothing is
# known of an unlabelled item but its item columns and its votes, so the sets
# come from those.

# A smaller excess, as a share of the labels, moves no figure that matters.
min_label_excess <- 0.02
# The chance that random labels are taken for chosen ones.
chosen_test_level <- 0.005
# The same, where it stops a fit. A weaker sign of choice hardly moves one.
sure_test_level <- 1e-5
# Of the labelled items, and of the others. More would add time and no power.
max_tested_items <- 5000

# Tests that within each `stratum` the labels fall evenly on the `part`s; both
# number the items from 1. Gives the `p` value, and the `excess`: the share of
# the labels that would have to move. `unit` is NULL or numbers the groups.
test_labels <- function(part, stratum, labelled, unit) {
  n_parts <- max(part)
  size <- tabulate(stratum)
  rate <- mean_by(labelled, stratum, length(size))[stratum]
  cell <- pair_ids(part, stratum)
  within <- tabulate(cell)[cell] / size[stratum]
  spread <- rate * (1 - rate)
  excess <- sum_by(labelled - rate, part, n_parts)
  variance <- sum_by(spread * (1 - within), part, n_parts)
  # Each part's degrees of freedom, which add up to those of the table.
  df <- share(variance, sum_by(spread, part, n_parts)) %|% 0
  if (sum(df) < 1e-9) {
    return(c(p = 1, excess = 0))
  }
  if (!is.null(unit)) {
    variance <- variance * group_inflation(labelled, cell, pair_ids(unit, part))
  }
  # The rarer of labelled and unlabelled items is counted.
  side <- if (mean(labelled) <= 0.5) 1 else -1
  expected <- sum_by(pmin(rate, 1 - rate), part, n_parts)
  z <- count_z(side * excess, expected, variance)
  c(
    p = stats::pchisq(sum(df * z^2), max(sum(df), 1), lower.tail = FALSE),
    excess = sum(abs(excess)) / 2 / sum(spread)
  )
}

# Labels drawn a group at a time are uneven by chance this many times as much.
group_inflation <- function(labelled, cell, unit) {
  own <- mean_by(labelled, cell, max(cell))[cell]
  by_group <- sum(sum_by(labelled - own, unit, max(unit))^2)
  max(share(by_group, sum(own * (1 - own))), 1, na.rm = TRUE)
}

# The normal score of a count's mid-p value, from the binomial with the same
# mean and variance: a normal tail raises false alarms on rare sets.
count_z <- function(excess, expected, variance) {
  scale <- pmin(share(expected, variance), 1)
  p <- pmax(1 - share(variance * scale, expected), 1e-6)
  n <- expected * scale / p
  seen <- pmin(pmax((expected + excess) * scale, 0), n)
  tail <- function(lower) {
    stats::pbeta(p, seen, n - seen + 1, lower.tail = lower) / 2 +
      stats::pbeta(p, seen + 1, n - seen, lower.tail = lower) / 2
  }
  stats::qnorm(pmax(pmin(tail(TRUE), tail(FALSE)), 1e-300)) %|% 0
}

# NULL, or in what the votes of the labelled items clearly `differs` from those
# of the others in their stratum, and whether that is `sure`. Labels may have
# been chosen in one slice alone, so the values of `columns` are tested too.
chosen_by <- function(panel, stratum, columns) {
  at <- tested_items(panel)
  # Thinning keeps the contrast with the unlabelled items, and not their number.
  least <- min_label_excess / mean(is.na(panel$gold))
  panel <- take_items(panel, at)
  labelled <- !is.na(panel$gold)
  unit <- group_codes(panel)
  stratum <- pair_ids(stratum[at], 0L)
  slicings <- lapply(columns, \(column) pair_ids(column[at], stratum))
  slicings <- unique(c(if (max(stratum) > 1) list(stratum), slicings))
  p_of <- function(part, within) {
    test <- test_labels(part, within, labelled, unit)
    if (test[["excess"]] < least) 1 else test[["p"]]
  }
  # Bonferroni's correction, within a family that has this `share` of the level.
  family <- function(sets, share, test) {
    vapply(sets, test, 0) * length(sets) / share
  }
  overall <- function(set) p_of(set + 1L, stratum)
  sets <- vote_sets(answer_kind(panel)$features(panel))
  p <- c(
    family(sets, 0.6, overall),
    family(vote_sets(voter_features(panel)), 0.2, overall),
    unlist(lapply(unname(slicings), function(by) {
      family(sets, 0.2 / length(slicings), \(set) p_of(pair_ids(set, by), by))
    }))
  )
  if (any(p < chosen_test_level)) {
    list(differs = names(p)[which.min(p)], sure = min(p) < sure_test_level)
  }
}

# Sets such as the quarter on which voters agree least: a logical vector for
# each, named for what defines it.
vote_sets <- function(features) {
  sets <- lapply(features, function(x) {
    x <- comparable(x)
    cuts <- stats::quantile(x, c(0.25, 0.5, 0.75), names = FALSE, type = 1)
    # Where most items share the top value, all below it are one set.
    cuts <- unique(pmin(cuts, max(x[x < max(x)], -Inf)))
    Filter(\(set) any(set) && !all(set), lapply(cuts, \(cut) x <= cut))
  })
  named <- rep(names(features), lengths(sets))
  set_names(as.list(unlist(sets, recursive = FALSE)), named)
}

# A feature whose order depends on no rounding, with missing values first.
comparable <- function(x) signif(replace(x, is.na(x), -Inf), 10)

# Unless the user said how labels were chosen, settle_design() reads the votes
# of these items alone. A database sends no others.
tested_items <- function(panel) {
  parts <- split(seq_along(panel$items), is.na(panel$gold))
  unlist(lapply(parts, thin_items, panel), use.names = FALSE)
}

# At most `n` of `items`, whatever the panel's order.
thin_items <- function(items, panel, n = max_tested_items) {
  if (length(items) <= n) {
    return(items)
  }
  sorted <- items[order_values(panel$items[items])]
  sorted[utils::head(fixed_shuffle(length(items)), n)]
}

# Enough of a panel to show what kind of answers it has.
thin_panel <- function(panel) {
  take_items(panel, thin_items(seq_along(panel$items), panel))
}

# Whether gold seems to have been given only where some voter was right, as when
# it is picked from the voters' answers. The votes can't show this. What can is
# that no labelled item has all voters wrong, though so many have few right that
# a beta-binomial fitted to them expects several.
is_solved_only <- function(panel) {
  panel <- take_items(panel, thin_items(labelled_items(panel), panel))
  votes <- list_votes(panel)
  n_items <- length(panel$items)
  n <- tabulate(votes$item, n_items)
  right <- tabulate(votes$item[votes$answer == panel$gold[votes$item]], n_items)
  if (any(right == 0 & n > 0) || all(right == n)) {
    return(FALSE)
  }
  seen <- vctrs::vec_count(data.frame(n, right)[n > 0, ], sort = "key")
  deviance <- function(log_shape, truncated) {
    shape <- exp(log_shape)
    log_p <- function(right) {
      lbeta(right + shape[1], seen$key$n - right + shape[2]) -
        lbeta(shape[1], shape[2])
    }
    kept <- if (truncated) log(-expm1(log_p(0))) else 0
    -2 * sum(seen$count * (log_p(seen$key$right) - kept))
  }
  least <- function(truncated) {
    stats::optim(
      c(0, 0), deviance,
      truncated = truncated, method = "L-BFGS-B", lower = -6, upper = 8
    )$value
  }
  least(FALSE) - least(TRUE) > stats::qnorm(chosen_test_level)^2
}
