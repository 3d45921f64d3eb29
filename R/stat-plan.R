# A plan says what an interval rests on: which items, in which units and with
# which weights. Means and their variances follow from it.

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

# Each item's group, or itself, as a number.
unit_ids <- function(panel) {
  if (is.null(panel$group)) {
    return(seq_along(panel$items))
  }
  as.integer(vctrs::vec_group_id(panel$group))
}

# The `items` are labelled ones unless `weighted` is FALSE. Their weights sum to
# the number of equally weighted items that they are worth (Kish), so that a
# made-up item weighs 1 on any plan. Unequal units count as fewer: `n_steady`.
# Only a weighted plan has a `design`, for plan_variance().
bootstrap_plan <- function(panel, items, resamples, level,
                           weighted = is_weighted(panel)) {
  unit <- item_units(panel, items)
  weight <- if (weighted) label_weights(panel, items) else rep(1, length(items))
  list(
    items = items, unit = unit, n_units = max(unit, 0L),
    n_steady = effective_count(sum_by(weight, unit, max(unit, 0L))),
    weight = weight * sum(weight) / sum(weight^2), weighted = weighted,
    design = if (weighted) \(x, items) design_variance(x, panel, items),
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

pair_plan <- function(panel, against, resamples, level) {
  bootstrap_plan(
    panel, reference_items(panel, against), resamples, level,
    against == "gold" && is_weighted(panel)
  )
}

# The plan's items at the positions `at`, for the sums and variances below.
plan_part <- function(plan, at) {
  fields <- c("items", "unit", "weight")
  replace(plan, fields, lapply(plan[fields], `[`, at))
}

# A plan for several figures, each with its own `sums` from mean_sums().
figure_plan <- function(sums, panel, level) {
  list(
    n_units = share(sums$n^2, sums$nn), worth = sums$n,
    n_items = sums[["n_items"]] %||% sums$n,
    grouped = !is.null(panel$group), level = level
  )
}

# The weighted means over the plan's items, which are the first dimension.
plan_means <- function(values, plan) {
  if (is.null(dim(values))) dim(values) <- c(length(values), 1)
  if (plan$weighted) values <- values * plan$weight / mean(plan$weight)
  colMeans(values)
}

# The totals of each column in each unit.
unit_totals <- function(values, plan) {
  if (plan$grouped) rowsum(values, plan$unit) else as.matrix(values)
}

# The variance of a figure for each column of `influence`: values around 0 for
# the plan's items, whose mean varies as the figure does.
plan_variance <- function(influence, plan) {
  unname(if (plan$weighted) {
    plan$design(influence, plan$items)
  } else {
    colSums(unit_totals(influence * plan$weight, plan)^2) / sum(plan$weight)^2
  })
}

# For the mean of each column of `values`, the sums over units of a total `y`, a
# count `n`, and `yy`, `yn` and `nn`. `counted`, a vector or a like matrix, says
# which items the mean is over, or how often each counts. With weights, `n` is
# what those `n_items` are worth, and the design gives the `variance`.
mean_sums <- function(values, plan, counted = 1) {
  values <- as.matrix(values)
  weight <- counted <- array(as.double(counted), dim(values))
  values[counted == 0] <- 0
  by_column <- function(x) rep(replace(x, is.na(x), 0), each = nrow(values))
  if (plan$weighted) {
    weight <- counted * plan$weight
    weight <- weight *
      by_column(share(colSums(weight), colSums(weight * plan$weight)))
  }
  y <- unit_totals(weight * values, plan)
  n <- unit_totals(weight, plan)
  sums <- list(y = y, n = n, yy = y^2, yn = y * n, nn = n^2)
  sums <- lapply(sums, \(x) unname(colSums(x)))
  if (plan$weighted) {
    apart <- counted * (values - by_column(share(sums$y, sums$n)))
    sums$n_items <- unname(colSums(counted))
    sums$variance <- if (nrow(values) > 0) {
      share(plan_variance(apart, plan), plan_means(counted, plan)^2)
    } else {
      rep(NA_real_, ncol(values))
    }
  }
  vctrs::new_data_frame(sums)
}

# The votes on the plan's items, a list for each voter: the positions `at` of
# its items in the plan, and its `answer` and the `gold` there, as codes.
plan_votes <- function(panel, plan) {
  votes <- list(item = integer(), voter = integer(), answer = integer())
  if (length(plan$items) > 0) votes <- list_votes(take_items(panel, plan$items))
  gold <- panel$gold[plan$items]
  split_by_voter(votes, votes$item, gold[votes$item], length(panel$voters))
}

split_by_voter <- function(votes, at, gold, n_voters) {
  voter <- structure(
    as.integer(votes$voter),
    levels = as.character(seq_len(n_voters)), class = "factor"
  )
  lapply(unname(split(seq_along(voter), voter)), function(own) {
    list(at = at[own], answer = votes$answer[own], gold = gold[own])
  })
}

# Why these items have no figure from labels, or NULL.
no_label_reason <- function(panel) {
  if (has_gold(panel)) gap_note(label_gap(panel)) else "Needs gold."
}

# Why the plan gives no interval, or NULL.
plan_caveat <- function(plan) {
  if (plan$n_units < 2) {
    paste0("No interval from one ", if (plan$grouped) "group." else "item.")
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
        "The intervals rest on {count_of(n_groups, 'group')}. They allow for
        that, but under {min_groups} can easily miss a whole kind of group.",
        i = "Collect more groups. The subjects of a benchmark are not groups."
      ),
      "few_groups"
    )
  }
}
