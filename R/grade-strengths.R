# The four estimators of the systems' strengths. Each gives the figures that
# stat-slice-intervals.R describes.

strength_measure <- "Strength (log-odds)"

strength_figures <- function(battles, panel) {
  votes <- battles$votes
  n <- length(battles$items)
  vote <- share(sum_by(votes$share, votes$battle, n), tabulate(votes$battle, n))
  judged <- plain_fit(battles, vote, rep(1, n))
  figures <- list(vote = judged_figures(judged, battles))
  labels <- if (is.null(battles$gap)) {
    plain_fit(battles, battles$gold, battles$weight)
  }
  if (is.null(labels)) {
    note <- gap_note(battles$gap) %||% if (all(is.na(battles$gold))) {
      "Needs gold on a random sample of the battles."
    } else {
      "Too few labels to tell the effect of `adjust` from the strengths."
    }
    none <- withhold(on_all_systems(NULL, battles), TRUE, note)
    return(c(figures, list(gold = none, corrected = none, pooled = none)))
  }
  fit <- corrected_strengths(battles, labels, judged, panel)
  corrected <- labelled_figures(fit, battles)
  c(figures, list(
    gold = labelled_figures(labels, battles), corrected = corrected,
    pooled = pooled_strengths(fit, corrected, battles) %||% corrected
  ))
}

# The fit to the battles that have a `share`, among the largest set of `systems`
# that those connect; NULL if they settle nothing. It is on the battles `at`,
# and `among` has all battles of these systems.
plain_fit <- function(battles, share, weight) {
  all <- battles$schedule
  at <- which(!is.na(share))
  if (length(at) == 0) {
    return(NULL)
  }
  set <- battle_sets(take_schedule(all, at), all$n_systems)
  at <- at[set == which.max(tabulate(set))]
  inside <- tabulate(c(all$a[at], all$b[at]), all$n_systems) > 0
  number <- cumsum(inside)
  among <- which(inside[all$a] & inside[all$b])
  all[c("a", "b")] <- list(number[all$a], number[all$b])
  all$n_systems <- sum(inside)
  schedule <- take_schedule(all, at)
  if (any(open_slopes(schedule))) {
    return(NULL)
  }
  fit <- list(
    systems = which(inside), at = at, among = among, all = all,
    schedule = schedule, share = share[at], unit = battles$unit[at],
    weight = weight[at] / mean(weight[at]),
    chains = win_chains(schedule, share[at])
  )
  plain <- if (all(fit$chains)) fit_strengths(schedule, fit$share, fit$weight)
  fit$is_finite <- !is.null(plain)
  with_coefficients(
    fit, plain %||% fit_strengths(schedule, fit$share, fit$weight, firth = 1)
  )
}

# With what follows from them: each battle's binomial `variance`, its
# `residual`, and the share of that variance which the fit leaves `free`.
with_coefficients <- function(fit, coefficients) {
  chance <- stats::plogis(battle_odds(fit$schedule, coefficients))
  fit$coefficients <- coefficients
  fit$variance <- pmax(chance * (1 - chance), 1e-12)
  fit$residual <- fit$share - chance
  curvature <- fit$weight * fit$variance
  fit$inverse <- inverse_information(fit$schedule, curvature)
  fit$free <- pmax(1 - leverages(fit$schedule, curvature, fit$inverse), 0.05)
  fit
}

# The residuals' variance over a coin's, which ties and good judges lower. Two
# made-up tosses keep a few labels from proving that.
dispersion <- function(fit) {
  (sum(fit$weight * fit$residual^2) + 0.5) /
    (sum(fit$weight * fit$variance * fit$free) + 0.5)
}

sandwich <- function(fit) {
  own <- c(
    fit[c("schedule", "unit", "inverse")],
    list(part = fit$weight * fit$residual / sqrt(fit$free))
  )
  strength_covariance(c(list(own), fit$more_terms))
}

# The covariance if the battles were independent and alike in their dispersion.
model_covariance <- function(fit) {
  own <- seq_along(fit$systems)
  scores <- battle_information(fit$schedule, fit$weight^2 * fit$variance)
  dispersion(fit) * fit$inverse[own, ] %*% scores %*% fit$inverse[, own]
}

# Figures for all systems, from those of the fit's.
on_all_systems <- function(fit, battles, covariance = NULL, df = NA) {
  n <- length(battles$systems)
  at <- fit$systems
  figures <- list(
    estimate = rep(NA_real_, n), covariance = diag(0, n), df = rep(NA_real_, n),
    chains = matrix(TRUE, n, n), note = rep(NA_character_, n),
    measure = strength_measure
  )
  if (!is.null(fit)) {
    figures$estimate[at] <- fit$coefficients[seq_along(at)]
    figures$covariance[at, at] <- covariance
    figures$df[at] <- df
    figures$chains[at, at] <- fit$chains
    figures$chains[-at, ] <- figures$chains[, -at] <- NA
  }
  figures$se <- sqrt(pmax(diag(figures$covariance), 0))
  figures
}

judged_figures <- function(fit, battles) {
  figures <- on_all_systems(fit, battles, if (!is.null(fit)) sandwich(fit))
  if (all(fit$unit == fit$unit[1])) figures$se[] <- NA
  figures$remark <- unbeaten_notes(figures$chains, "votes")
  figures$note[] <- "No interval, as the judges' bias is not known."
  figures$note <- add_note(figures$note, figures$remark)
  figures[c("chains", "judges_only")] <- list(NULL, TRUE)
  withhold(
    figures, is.na(figures$estimate),
    "No chain of battles with votes connects it to the others."
  )
}

labelled_figures <- function(fit, battles) {
  schedule <- fit$schedule
  n <- schedule$n_systems
  units <- count_units(rep(fit$unit, 2), c(schedule$a, schedule$b), n)
  n_units <- vctrs::vec_unique_count(fit$unit)
  covariance <- sandwich(fit)
  if (n_units < length(fit$unit)) {
    covariance <- covariance * n_units / max(n_units - 1, 1)
  }
  # Few labels often miss the rare upsets, so a variance below the model's is
  # raised towards it, and all the way for a system that met with none.
  total <- function(x) sum_by(rep(x, 2), c(schedule$a, schedule$b), n)
  df <- pmin(units$effective, total(fit$weight)^2 / total(fit$weight^2)) - 1
  borrowed <- pmin(variance_prior_labels, pmax(n_units - 1 - df, 0))
  open <- open_ends(fit$chains)
  trust <- ifelse(open$above | open$below, 0, df / pmax(df + borrowed, 1))
  lack <- pmax(diag(model_covariance(fit)) - diag(covariance), 0) * (1 - trust)
  lack <- pmax(lack, solved_variance(fit, battles) - diag(covariance))
  figures <- on_all_systems(
    fit, battles, covariance + centred(diag(lack)) * n / (n - 1),
    if (n_units > 1) pmax(df + borrowed, 1) else NA
  )
  figures$note <- unbeaten_notes(figures$chains, "labels")
  if (n_units == 1) {
    figures$note[] <- "No interval from one group."
    figures$se[] <- NA
  }
  n_gold <- per_system(battles, !is.na(battles$gold))
  withhold(figures, is.na(figures$estimate), ifelse(
    n_gold == 0, "No labels.",
    "No chain of labelled battles connects it to the others."
  ))
}

# The covariance of values once their mean is taken off.
centred <- function(covariance) {
  means <- rowMeans(covariance)
  covariance - outer(means, means, `+`) + mean(means)
}

# The strengths' variance where the labels' weights were solved for, and have an
# error of their own. Otherwise 0.
solved_variance <- function(fit, battles) {
  solved <- battles$solved
  if (is.null(solved)) {
    return(0)
  }
  row <- match(solved$battle, fit$at)
  at <- row[!is.na(row)]
  bread <- fit$inverse[, seq_along(fit$systems)]
  schedule <- take_schedule(fit$schedule, at)
  pull <- apply(bread, 2, battle_odds, schedule = schedule)
  design_variance(
    length(fit$at) * fit$residual[at] * matrix(pull, length(at)), solved$panel,
    labelled_items(solved$panel)[!is.na(row)]
  )
}

# How many of the battles `at` each system has.
per_system <- function(battles, at = TRUE) {
  schedule <- battles$schedule
  tabulate(c(schedule$a[at], schedule$b[at]), schedule$n_systems)
}

unbeaten_notes <- function(chains, evidence) {
  open <- open_ends(chains)
  text <- "The %s have no %s or tie that limits how %s it is."
  add_note(
    note_where(open$above, sprintf(text, evidence, "loss", "strong")),
    sprintf(text, evidence, "win", "weak"), open$below
  )
}

# The labels' strengths, less the luck of which battles were labelled. The
# judges show that luck: it is how far the strengths in their `surprise` on the
# labelled battles are from those on all. So it is 0 on average, whatever their
# bias. Firth's ties draw in the strengths that few labels exaggerate. Labels
# that vary less than a coin get fewer, lest the ties overshoot.
corrected_strengths <- function(battles, labels, judged, panel) {
  fit <- labels
  if (length(fit$at) == length(battles$items)) {
    return(fit)
  }
  if (fit$is_finite) {
    firth <- min(2 * dispersion(fit), 1)
    fit <- with_coefficients(
      fit, fit_strengths(fit$schedule, fit$share, fit$weight, firth)
    )
  }
  if (is.null(judged)) {
    return(fit)
  }
  learned <- learn_surprise(battles, fit, judged, panel)
  all <- take_schedule(fit$all, fit$among)
  variance <- pmax(stats::dlogis(battle_odds(all, fit$coefficients)), 1e-12)
  inverse <- inverse_information(all, variance)
  on_all <- project_battles(all, learned$surprise[fit$among], variance, inverse)
  on_labels <- project_labels(learned$surprise[fit$at], fit)
  slope <- surprise_slope(fit, on_labels$residual, variance * on_all$residual^2)
  fit$coefficients <- fit$coefficients -
    slope * (on_labels$coefficients - on_all$coefficients)
  fit$residual <- fit$residual - slope * fit$variance * on_labels$residual
  fit$more_terms <- list(list(
    schedule = all, unit = battles$unit[fit$among], inverse = inverse,
    part = slope * variance * on_all$residual
  ))
  fit$voter_weights <- learned$weights
  fit
}

project_labels <- function(x, fit) {
  project_battles(fit$schedule, x, fit$weight * fit$variance, fit$inverse)
}

# How far to trust the surprise: the slope of the labels on it, and at least 0.
# As in slice_slopes(), the larger sum of squares keeps it from being inflated.
surprise_slope <- function(fit, surprise, all_squares) {
  squares <- max(
    sum(fit$weight * fit$variance * surprise^2),
    sum(fit$free) * mean(all_squares)
  )
  # One made-up label keeps a surprise that is only rounding from counting.
  max(sum(fit$weight * fit$residual * surprise) / (squares + 0.01), 0)
}

# This many voters, those with most labels, get weights of their own.
max_weighted_voters <- 30

# Each battle's `surprise`: the weighted mean of how far its verdicts are from
# what the judges' own strengths expect. The voters' `weights` are learned from
# the labels, and for each battle without those of its group. Nothing here
# depends on which system is listed first.
learn_surprise <- function(battles, fit, judged, panel) {
  votes <- battles$votes
  n <- length(battles$items)
  expected <- replace(rep(0.5, n), judged$at, judged$share - judged$residual)
  part <- (votes$share - expected[votes$battle]) /
    tabulate(votes$battle, n)[votes$battle]
  row <- replace(integer(n), fit$at, seq_along(fit$at))[votes$battle]
  n_labels <- tabulate(votes$voter[row > 0], length(panel$voters))
  chosen <- utils::head(order(-n_labels, panel$voters), max_weighted_voters)
  column <- match(votes$voter, chosen, nomatch = length(chosen) + 1L)
  width <- length(chosen) + 1L
  cell <- (row + length(fit$at) * (column - 1L))[row > 0]
  x <- matrix(sum_by(part[row > 0], cell, length(fit$at) * width), ncol = width)
  for (j in seq_len(width)) x[, j] <- project_labels(x[, j], fit)$residual
  n_folds <- default_folds(panel)
  fold <- cross_fitting_folds(panel, n_folds)[[1]][battles$items]
  weights <- vapply(
    0:n_folds, \(k) voter_trust(x, fit, fold[fit$at] != k), numeric(width)
  )
  list(
    surprise = sum_by(
      part * weights[cbind(column, fold[votes$battle] + 1L)], votes$battle, n
    ),
    weights = weights[column, 1]
  )
}

# The log-odds by which a unanimous verdict is expected to move a label.
usual_verdict_effect <- 2

# A ridge regression of the labels that are `used` on the voters' columns `x`,
# towards a common slope. Gives each voter's slope over the mean one.
voter_trust <- function(x, fit, used) {
  weight <- fit$weight * used / dispersion(fit)
  width <- ncol(x)
  # In a large panel each voter has a small part, and may differ by more.
  precision <- solve(diag(sqrt(width) / 2, width) + 1) / usual_verdict_effect^2
  slopes <- solve(
    crossprod(x, weight * fit$variance * x) + precision,
    crossprod(x, weight * fit$residual) +
      rowSums(precision) * usual_verdict_effect
  )
  # A voter that seems to be of no use still counts a little.
  slopes <- pmax(drop(slopes), 0.02 * usual_verdict_effect)
  slopes / mean(slopes)
}

# The prior for the slope of the true strengths on the judges'.
strength_slope <- c(mean = 0.9, sd = 0.3)

# The corrected strengths, moved towards a line in the judges' as
# shrink_to_line() does for means. NULL where there is nothing to pool.
pooled_strengths <- function(fit, corrected, battles) {
  n <- length(battles$systems)
  at <- fit$systems
  can_pool <- n >= 4 && length(at) >= 3 && !is.null(fit$voter_weights) &&
    vctrs::vec_unique_count(fit$unit) > min_slice_labels
  if (!can_pool) {
    return(NULL)
  }
  judged <- trusted_strengths(battles, fit$voter_weights)
  # The share of each variance that is kept out of the pooling: all of it for a
  # fully labelled system. The judges saw the same battles as the labels, so
  # only a part of the luck of which battles there are is beyond their help.
  kept <- (per_system(battles, fit$at) / per_system(battles))^2
  model <- model_covariance(fit)
  grouping <- stats::median(diag(corrected$covariance)[at] / diag(model))
  labelling <- diag(0, n)
  labelling[at, at] <- max(grouping, 1) * model * tcrossprod(sqrt(1 - kept[at]))
  # One label's error, in log-odds.
  spread <- sqrt(dispersion(fit) / mean(fit$variance))
  unknown <- is.na(corrected$estimate)
  line <- strength_slope[["mean"]] * judged
  posterior <- shrink_to_line(
    replace(corrected$estimate - line, unknown, 0) / spread,
    add_diagonal(labelling / spread^2, 1e6 * unknown),
    judged / spread * strength_slope[["sd"]] / line_slope_prior
  )
  left <- spread^2 * centred(posterior$covariance)
  pooled <- corrected
  pooled$estimate <- centre(line + spread * posterior$mean)
  pooled$covariance <- left + corrected$covariance * tcrossprod(sqrt(kept))
  pooled$se <- sqrt(diag(pooled$covariance))
  pooled$df[unknown] <- max(corrected$df, na.rm = TRUE)
  pooled$note[unknown] <-
    "A forecast: assumes that the judges treat this system as they do the rest."
  # The mean of all systems is now 0, and not that of those with labels.
  corrected$estimate <- corrected$estimate + mean(pooled$estimate[at])
  corrected$covariance <- corrected$covariance + mean(left[at, at])
  # The judges saw the labelled battles too, so their forecast depends on the
  # corrected estimate. That one's interval is stretched, and doesn't lean.
  lean_on(pooled, corrected, removed = 0 * left)
}

# The strengths by the judges' weighted vote, and 0 for a system without any.
trusted_strengths <- function(battles, weights) {
  votes <- battles$votes
  total <- function(x) sum_by(x, votes$battle, length(battles$items))
  vote <- share(total(weights * votes$share), total(weights))
  fit <- plain_fit(battles, clamp(vote, 0:1), rep(1, length(vote)))
  strengths <- fit$coefficients[seq_along(fit$systems)]
  replace(numeric(length(battles$systems)), fit$systems, strengths)
}
