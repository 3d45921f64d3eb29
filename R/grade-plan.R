# How many labels narrow a corrected interval to a width.

# Fewer labels than this say too little of the spread to plan from.
min_planning_labels <- 20

# For each slice, the labels to have in all.
labels_for_width <- function(panel, slices, width, value, level, method,
                             call = caller_env()) {
  every_class <- needs_value(panel, value)
  value <- if (every_class) 0:1 else class_values(panel, value, call)
  size <- lengths(slices$items)
  has <- tabulate(slices$slice[labelled_items(panel)], length(size))
  plans <- if (sum(has) < min_planning_labels) {
    list(worst_case_plan(value, size, call))
  } else {
    grading <- new_grading(panel, slices, method, call)
    if (!all(is.na(grading$gap))) {
      return(no_plan(panel, slices, call))
    }
    outcomes <- grading$outcomes
    if (every_class) {
      lapply(seq_len(outcomes$n_basis), function(class) {
        label_plan(grading, outcomes$basis(class))
      })
    } else {
      list(label_plan(grading, outcomes$of(value)))
    }
  }
  widths <- function(n) {
    do.call(pmax, lapply(plans, planned_width, n, size, level))
  }
  warn_out_of_reach(widths(size), width, slices)
  least <- pmin(pmax(has, min_slice_labels), size)
  smallest_enough(\(n) widths(n) <= width, least, size)
}

# Labels that don't stand for their slice show nothing to plan from.
no_plan <- function(panel, slices, call) {
  gap <- Filter(length, slice_gaps(panel, slices))[[1]]
  if (gap$code != "uncovered") stop_on_gap(gap, "Planning a width", call)
  inform_voteworth(
    "Drew only for the strata that lack labels. Label those, and ask again.",
    "lacking_first"
  )
  integer(length(slices$items))
}

# With n even labels, a slice's variance is `fixed` + `residual` / n.
# `covariance` is the part of the slices' that no labels remove. `uneven` has
# the labels of each slice whose weights differ, for even_labels().
label_plan <- function(grading, outcome) {
  sample <- grading$labelled
  slice <- sample$slice
  fit <- corrected_means(outcome, grading$tuning, sample)
  variance <- residual_variances(fit$residual, sample, variance_prior_labels)
  strata <- sample$strata
  residual <- over_strata(variance$moderated * strata$size, sample) /
    sample$size
  cell <- pair_ids(sample$unit, slice)
  correlation <- unit_correlation(
    correlation_terms(fit$residual, cell[sample$items])
  )
  n_units <- sample$all_units$effective
  overall <- mean(outcome$gold)
  own <- replace(fit$estimate, sample$n == 0, overall)
  covariance <- add_diagonal(
    slice_covariance(fit$prediction_part, sample),
    residual * correlation * (1 / n_units - 1 / sample$size)
  )
  list(
    estimate = overall + (own - overall) * sample$n / (sample$n + 5),
    covariance = covariance, fixed = diag(covariance),
    residual = residual, skewness = skewness(fit$residual),
    range = outcome$range, uneven = uneven_labels(sample, variance$moderated),
    n_units = sample$most_df + 1,
    n_labels = length(sample$items)
  )
}

uneven_labels <- function(sample, variance) {
  slice <- factor(sample$slice[sample$items], seq_len(sample$n_slices))
  variance <- variance[sample$stratum[sample$items]]
  Map(function(at, size) {
    weight <- sample$weight[at]
    if (any(abs(weight * length(at) - 1) > 1e-9)) {
      spread <- if (any(variance[at] > 0)) variance[at] else 1
      list(weight = weight, part = prop.table(weight * spread), size = size)
    }
  }, split(seq_along(slice), slice), sample$size)
}

# What `n` labels of each of these `slices` are worth in even ones: for the
# `variance`, and for the `miss` of the heaviest label. Those that a slice has
# stay as they fell, and each unlabelled item has the same chance of a new one.
even_labels <- function(plan, n, slices = seq_along(n)) {
  worth <- list(variance = n, miss = n)
  for (i in which(lengths(plan$uneven[slices]) > 0)) {
    own <- plan$uneven[[slices[i]]]
    has <- length(own$weight)
    drawn <- (n[i] - has) / max(own$size - has, 1)
    chance <- 1 / (own$weight * own$size)
    even <- own$size * (chance + drawn * (1 - chance))
    worth$variance[i] <- 1 / sum(own$part / even)
    worth$miss[i] <- min(even)
  }
  worth
}

# Useless voters, and half of the items at each end of the range.
worst_case_plan <- function(value, size, call) {
  if (is.null(value)) {
    stop_voteworth(
      c(
        "Planning for a {.arg width} needs {min_planning_labels} labels, to show
        how far the scores are from gold.",
        i = "Draw about 100 items with {.arg n}, and label those first."
      ),
      "no_gold",
      call = call
    )
  }
  inform_voteworth(
    c(
      "With under {min_planning_labels} labels, the plan is for the worst
      case.",
      i = "Label the first 100 rows and ask again: you may need far fewer."
    ),
    "worst_case"
  )
  range <- value_range(value) %||% range(value)
  list(
    estimate = rep(mean(range), length(size)), fixed = 0,
    residual = diff(range)^2 / 4, range = range, n_units = Inf, n_labels = Inf
  )
}

# The width of each slice's interval with `n` of its `size` items labelled.
planned_width <- function(plan, n, size, level) {
  figures <- list(estimate = plan$estimate, range = plan$range)
  even <- even_labels(plan, n)
  variance <- plan$fixed + plan$residual / even$variance
  figures$df <- pmax(pmin(n, plan$n_units) - 1, 1)
  if (is.null(plan$range)) {
    figures$skew <- plan$skewness / sqrt(n)
  } else {
    span <- diff(plan$range)
    # Labels that never reached one end don't show that it can't be reached.
    inset <- span / (plan$n_labels + 2)
    figures$estimate <- pmin(
      pmax(plan$estimate, plan$range[1] + inset), plan$range[2] - inset
    )
    variance <- plan$fixed + pmax(plan$residual, span * inset) / even$variance +
      (1 - n / size) * (span / even$miss)^2
    figures$worth <- widest_variance(figures$estimate, plan$range) / variance
    figures$df[is.infinite(plan$n_units)] <- Inf
  }
  figures$covariance <- diag(variance, length(size))
  interval <- slice_intervals(figures, level)
  replace(interval$upper - interval$lower, is.na(interval$upper), 0)
}

# For each element, the smallest whole number from `low` to `high` that is
# `enough()`, or else `high`.
smallest_enough <- function(enough, low, high) {
  while (any(low < high)) {
    middle <- (low + high) %/% 2
    met <- enough(middle)
    high <- ifelse(met, middle, high)
    low <- ifelse(met, low, pmin(middle + 1, high))
  }
  high
}

# " of a and b" for a message, or nothing where it holds for every slice.
name_slices <- function(chosen, slices) {
  if (all(chosen)) {
    return("")
  }
  paste(" of", first_few(key_names(slices$keys)[chosen], 3))
}

warn_out_of_reach <- function(narrowest, width, slices) {
  short <- narrowest > width
  if (any(short)) {
    warn_voteworth(
      c(
        "Drew every unlabelled item{name_slices(short, slices)}, and the width
        will still be up to {signif(max(narrowest), 2)}.",
        i = "A narrower interval needs more items in the panel."
      ),
      "width_out_of_reach"
    )
  }
}
