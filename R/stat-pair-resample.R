# Resamples of the means of measures over pairs of voters.

max_jackknife_units <- 2000
# Smaller plans are resampled whole. A part of a larger one has at least this
# many units, and this many joint errors for nine pairs in ten.
max_whole_units <- 20000
min_part <- c(units = 5000, errors = 100)

# For each measure, the resamples' mean over `all` pairs, and their `contrast`:
# the mean within sources minus that across them. Only their spread is of use.
# `counts` are the panel's, and `values` has each measure's value for each pair.
resample_pair_means <- function(panel, against, counts, values, plan,
                                by_class = FALSE) {
  counts <- counts %||% pair_counts(panel, against)
  totals <- lapply(values, pair_totals, panel)
  draws <- if (!plan$weighted) {
    draw_pair_means(panel, against, counts, totals, plan, by_class)
  }
  normal <- stats::qnorm(seq_len(plan$resamples) / (plan$resamples + 1))
  Map(function(measure, total) {
    whole <- pair_means(total)
    made_up <- if (against == "gold") {
      made_up_totals(panel, measure, counts, plan)
    }
    shift <- Map(`-`, pair_means(total + (made_up %||% 0)), whole)
    if (!plan$weighted) {
      return(Map(\(x, shift) x + shift * normal, draws[[measure]], shift))
    }
    # Resamples would miss the strata, and the doubt in the weights themselves.
    without <- total - label_effects(panel, measure, counts, plan, by_class)
    Map(function(estimate, without, shift) {
      effect <- (estimate - without) %|% 0
      variance <- plan_variance(effect * sum(plan$weight) / plan$weight, plan) *
        tail_stretch(unit_totals(effect, plan), plan)^2
      estimate + sqrt(variance + shift^2) * normal
    }, whole, pair_means(without), shift)
  }, names(totals), totals)
}

# Few labels can miss the items on which all voters are wrong alike. This is
# what a made-up unit of them would add to pair_totals(); NULL on scores.
made_up_totals <- function(panel, measure, counts, plan) {
  if (has_name(counts, "both")) {
    seen <- share(sum(counts$both), sum(counts$common)) %|% 0
    extra <- made_up_share(seen, plan) * counts$common
    after <- pair_values(lapply(counts[1:5], `+`, extra), measure)
    pair_totals(after - pair_values(counts, measure), panel) * c(1, 0)
  }
}

pair_totals <- function(values, panel) {
  source <- source_ids(panel)
  pairs <- voter_pairs(length(source))
  kind <- 2 - (source[pairs$a] == source[pairs$b])
  c(rbind(sum_by(values %|% 0, kind, 2), sum_by(!is.na(values), kind, 2)))
}

# The rows of `sums` are the sum and the number of the values within sources,
# and then those across them.
pair_means <- function(sums) {
  sums <- matrix(sums, 4)
  list(
    all = share(sums[1, ] + sums[3, ], sums[2, ] + sums[4, ]),
    contrast = share(sums[1, ], sums[2, ]) - share(sums[3, ], sums[4, ])
  )
}

draw_pair_means <- function(panel, against, counts, totals, plan, by_class) {
  UseMethod("draw_pair_means", answer_kind(panel))
}

# Variance falls in proportion to the units, so a random part of a large panel
# shows it.
draw_pair_means.default <- function(panel, against, counts, totals, plan,
                                    by_class) {
  n_kept <- count_kept_units(plan, counts)
  part <- n_kept / plan$n_units
  if (part < 1) {
    plan$unit <- match(plan$unit, sample.int(plan$n_units, n_kept))
    panel <- take_items(panel, plan$items[!is.na(plan$unit)])
    plan$unit <- plan$unit[!is.na(plan$unit)]
    plan$n_units <- n_kept
  } else {
    plan$unit <- replace(rep(1L, length(panel$items)), plan$items, plan$unit)
  }
  sums <- run_core(
    core_resample_pairs, panel, reference_of(panel, against), names(totals),
    by_class, source_ids(panel), plan,
    task = "Resampling"
  )
  dim(sums) <- c(4, length(totals), plan$resamples)
  Map(function(total, measure) {
    draws <- pair_means(sums[, measure, ])
    if (part == 1) {
      return(draws)
    }
    shrink <- function(x, whole) whole + sqrt(part) * (x - mean_defined(x))
    Map(shrink, draws, pair_means(total))
  }, totals, seq_along(totals))
}

count_kept_units <- function(plan, counts) {
  if (plan$n_units <= max_whole_units || !any(counts$common > 0)) {
    return(plan$n_units)
  }
  whole <- c(
    steady_units(tabulate(plan$unit)) / 2,
    stats::quantile(counts$both[counts$common > 0], 0.1)
  )
  ceiling(plan$n_units * min(max(min_part / whole), 1))
}

# On scores a resample adds up the jackknife's effects of the units it draws.
draw_pair_means.score <- function(panel, against, counts, totals, plan,
                                  by_class) {
  plan <- jackknife_plan(plan)
  Map(function(measure, total) {
    effects <- score_effects(panel, measure, counts, plan)
    # The interval allows for few units itself, so the jackknife must not too.
    effects <- (effects - rowMeans(effects)) * (1 - 1 / plan$n_units)
    effects <- effects * tail_stretch(colSums(effects), plan)
    pair_means(
      total +
        run_core(core_resample_totals, effects, 4, plan, task = "Resampling")
    )
  }, names(totals), totals)
}

# The plan with its units dealt into at most max_jackknife_units. Sums of
# independent units vary as the units do, and more would add time only.
jackknife_plan <- function(plan) {
  if (plan$n_units > max_jackknife_units) {
    dealt <- fixed_shuffle(plan$n_units) %% max_jackknife_units + 1
    plan$unit <- as.integer(dealt)[plan$unit]
    plan$n_units <- max_jackknife_units
  }
  plan
}

# How far the four sums of pair_means() fall without each of the plan's items.
label_effects <- function(panel, measure, counts, plan, by_class) {
  UseMethod("label_effects", answer_kind(panel))
}

label_effects.default <- function(panel, measure, counts, plan, by_class) {
  run_core(
    core_count_effects, panel, measure, by_class, source_ids(panel), plan,
    task = "Resampling"
  )
}

label_effects.score <- function(panel, measure, counts, plan, by_class) {
  plan$unit <- seq_along(plan$items)
  plan$n_units <- length(plan$items)
  score_effects(panel, measure, counts, plan)
}

# Those effects for each unit.
score_effects <- function(panel, measure, counts, plan) {
  effects <- matrix(0, 4, plan$n_units)
  effects[c(1, 3), ] <- run_core(
    core_pair_effects, panel, plan, measure == "phi", source_ids(panel),
    counts$sign,
    task = "Resampling"
  )
  effects
}
