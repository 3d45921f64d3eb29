# What is resampled, and the resamples.

min_groups <- 20
min_items <- 100

check_interval <- function(resamples, level, call = caller_env()) {
  check_number(resamples, min = 0, max = 1e6, whole = TRUE, call = call)
  if (resamples > 0 && resamples < 20) {
    stop_argument(resamples, "0 or at least 20", "resamples", call)
  }
  check_number(level, min = 0.5, max = 0.9999, call = call)
}

draw_seed <- function() sample.int(.Machine$integer.max, 1)

# The unit of each of `items`: its group, or itself. Units are numbered by
# their ids, so that the order of the items changes no result.
item_units <- function(panel, items) {
  ids <- (panel$group %||% panel$items)[items]
  if (is.factor(ids)) ids <- as.character(ids)
  distinct <- if (is.null(panel$group)) ids else unique(ids)
  vctrs::vec_match(ids, distinct[order_values(distinct)])
}

count_labelled_units <- function(panel) {
  length(unique((panel$group %||% panel$items)[labelled_items(panel)]))
}

# The `items` are labelled ones unless `weighted` is FALSE. Their weights sum to
# the number of equally weighted items that they are worth (Kish), so that a
# made-up item weighs 1 on any plan. Only a weighted plan has a `design`: the
# function that gives the variance of the mean of each column of values.
bootstrap_plan <- function(panel, items, resamples, level,
                           weighted = is_weighted(panel)) {
  unit <- item_units(panel, items)
  weight <- if (weighted) label_weights(panel, items) else rep(1, length(items))
  list(
    items = items, unit = unit, n_units = max(unit),
    weight = weight * sum(weight) / sum(weight^2),
    design = if (weighted) \(values) design_variance(values, panel, items),
    grouped = !is.null(panel$group), resamples = resamples, level = level,
    seed = if (resamples > 0) draw_seed() else 0L
  )
}

# For work that walks the labelled items: they come in the order of their ids.
labelled_plan <- function(panel, resamples, level) {
  items <- labelled_items(panel)
  ids <- as_label(panel$items[items])
  bootstrap_plan(panel, items[order_values(ids)], resamples, level)
}

# Why the plan's intervals are not to be trusted, or NULL.
plan_caveat <- function(plan) {
  if (plan$n_units < 2) {
    paste0("No interval from one ", if (plan$grouped) "group." else "item.")
  } else if (plan$grouped && plan$n_units < min_groups) {
    sprintf("With %d groups the interval may be too narrow.", plan$n_units)
  } else if (length(plan$items) < min_items) {
    sprintf("With %d items the interval may be too narrow.", length(plan$items))
  }
}

count_groups <- function(panel, against) {
  length(unique(panel$group[reference_items(panel, against)]))
}

warn_few_groups <- function(panel, against) {
  n_groups <- count_groups(panel, against)
  if (n_groups > 0 && n_groups < min_groups) {
    warn_voteworth(
      c(
        "The intervals rest on {count_of(n_groups, 'group')}, and below
        {min_groups} they tend to be too narrow.",
        i = "Collect more groups. The subjects of a benchmark are not groups."
      ),
      "few_groups"
    )
  }
}

# Each resample's mean of the measures over pairs: for each measure a list of
# `all` pairs, those of the `same` source and those `across` sources.
resample_pair_means <- function(panel, against, counts, measures, plan,
                                by_class = FALSE) {
  sums <- if (is_score(panel)) {
    do.call(rbind, lapply(measures, resample_score_pairs, panel, counts, plan))
  } else {
    plan$unit <- replace(rep(1L, length(panel$items)), plan$items, plan$unit)
    run_core(
      core_resample_pairs, panel, reference_of(panel, against), measures,
      by_class, source_ids(panel), plan,
      task = "Resampling"
    )
  }
  dim(sums) <- c(4, length(measures), plan$resamples)
  lapply(set_names(seq_along(measures), measures), function(measure) {
    part <- function(i) sums[i, measure, ]
    list(
      all = share(part(1) + part(3), part(2) + part(4)),
      same = share(part(1), part(2)),
      across = share(part(3), part(4))
    )
  })
}

pair_plan <- function(panel, against, resamples, level) {
  bootstrap_plan(
    panel, reference_items(panel, against), resamples, level,
    against == "gold" && is_weighted(panel)
  )
}

max_resampled_units <- 20000L

# Sums add, so many units can be dealt at random into fewer. Their resamples
# vary as much, and take less time and memory.
merge_units <- function(plan) {
  if (plan$n_units > max_resampled_units) {
    merged <- sample.int(plan$n_units) %% max_resampled_units + 1L
    plan$unit <- merged[plan$unit]
    plan$n_units <- max_resampled_units
  }
  plan
}

# The weighted means over the plan's items, which are the first dimension.
plan_means <- function(values, plan) {
  if (is.null(dim(values))) dim(values) <- c(length(values), 1)
  if (!is.null(plan$design)) values <- values * plan$weight / mean(plan$weight)
  colMeans(values)
}

# A matrix of the columns by the units, of weighted sums. `column(i)` gives a
# value for each of the plan's items, so that only one column is held at a time.
unit_sums <- function(plan, n_columns, column) {
  do.call(rbind, lapply(seq_len(n_columns), function(i) {
    sum_by(plan$weight * column(i), plan$unit, plan$n_units)
  }))
}

# `sums` has for each unit its number of items and then `n_columns` totals.
resample_ratios <- function(sums, n_columns, plan) {
  totals <- run_core(
    core_resample_totals, sums, n_columns + 1, plan,
    task = "Resampling"
  )
  dim(totals) <- c(n_columns + 1, plan$resamples)
  totals[-1, , drop = FALSE] / rep(totals[1, ], each = n_columns)
}

# Resamples ignore strata, and take estimated weights for known. This gives each
# row of `draws` the spread that the design gives the mean of that column of
# `influence`. The `made_up` variance is in both, and stays.
with_design_spread <- function(draws, estimate, influence, plan, made_up = 0) {
  if (is.null(plan$design)) {
    return(draws)
  }
  centred <- sweep(influence, 2, plan_means(influence, plan))
  plain <- colSums(rowsum(centred * plan$weight, plan$unit)^2) /
    sum(plan$weight)^2
  ratio <- share(plan$design(influence) + made_up, plain + made_up)
  estimate + sqrt(replace(ratio, is.na(ratio), 1)) * (draws - estimate)
}

# It fades as the real differences show the spread.
made_up_difference <- function(n_differing) 1 / sqrt(1 + n_differing)

# A matrix of the columns by the resamples. Resampling can't vary what never
# occurred, so two made-up units join the real ones: a hit and a miss, as in the
# Agresti-Coull interval, or a gain and a loss.
resample_means <- function(values, plan, paired) {
  n_repeats <- dim(values)[2]
  merged <- merge_units(plan)
  # A split tie differs by a half, and shows as much as a whole difference.
  n_differing <- vapply(seq_along(paired), function(column) {
    sum(pmin(plan$weight, 1)^2 * pmin(4 * values[, , column]^2, 1)) / n_repeats
  }, 0)
  high <- ifelse(paired, made_up_difference(n_differing), 1)
  sizes <- unit_sums(merged, 1, \(column) 1)
  sums <- lapply(seq_len(n_repeats), function(version) {
    own <- unit_sums(merged, length(paired), \(i) values[, version, i])
    cbind(rbind(sizes, own), c(1, high), c(1, -high * paired))
  })
  merged$n_units <- merged$n_units + 2
  by_repeat <- t(plan_means(values, plan))
  estimate <- rowMeans(by_repeat)
  # The luck of one repeat's folds is averaged out of the estimate.
  draws <- resample_ratios(unlist(sums), length(paired), merged) -
    (by_repeat - estimate)[, rep_len(seq_len(n_repeats), plan$resamples)]
  with_design_spread(
    draws, estimate, matrix(values[, 1, ], ncol = length(paired)), plan,
    (1 + paired) * (high / sum(plan$weight))^2
  )
}
