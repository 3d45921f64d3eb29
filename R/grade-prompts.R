# Like with like: systems that were run on one set of prompts, of which some
# lack a part. A prompt is a unit. Each system's mean is completed with what it
# would have scored on those that it lacks, if systems and prompts add up.

# Two slices were run on one set if they share this much of the smaller one's
# prompts. Slices with prompts of their own, as in an A/B test, share less.
min_shared_prompts <- 0.25

# What completing them does to a fit's means of the `present` items: for each
# slice the `shift`, how many prompts it `lacks` `of` its set, and the change in
# their `covariance`. NULL where no slice lacks any.
complete_prompts <- function(fit, sample, present = seq_along(sample$slice)) {
  present <- present[!is.na(fit$estimate)[sample$slice[present]]]
  sets <- incomplete_sets(sample, present)
  if (length(sets) == 0) {
    return(NULL)
  }
  none <- numeric(sample$n_slices)
  change <- list(
    shift = none, lacks = none, of = none, covariance = diag(0, length(none))
  )
  stretched <- fit$prediction_part + fit$residual_part
  for (set in sets) {
    items <- present[sample$slice[present] %in% set]
    prompt <- pair_ids(sample$unit[items], 0L)
    cell <- prompt + max(prompt) * (match(sample$slice[items], set) - 1)
    by_cell <- function(x) {
      matrix(sum_by(x, cell, max(prompt) * length(set)), ncol = length(set))
    }
    n <- by_cell(rep(1, length(items)))
    complete <- completion(n)
    parts <- by_cell(stretched[items])
    change$shift[set] <- complete(by_cell(fit$part[items]))$shift
    change$covariance[set, set] <- complete(parts)$covariance - crossprod(parts)
    change$lacks[set] <- colSums(n == 0)
    change$of[set] <- nrow(n)
  }
  change
}

# The sets of `parallel` slices that shared prompts link, and of which one lacks
# some.
incomplete_sets <- function(sample, present) {
  present <- present[sample$parallel[sample$slice[present]]]
  if (length(present) == 0) {
    return(list())
  }
  shared <- shared_prompts(sample, present)
  own <- diag(shared)
  Filter(\(set) any(shared[set, set] < max(own[set])), prompt_sets(shared))
}

# For each pair of slices, the prompts on which both have a `present` item.
shared_prompts <- function(sample, present) {
  cell <- pair_ids(sample$unit[present], sample$slice[present])
  once <- replace(numeric(length(sample$slice)), present[!duplicated(cell)], 1)
  slice_covariance(once, sample)
}

prompt_sets <- function(shared) {
  own <- diag(shared)
  linked <- shared > 0 & shared >= min_shared_prompts * outer(own, own, pmin)
  unname(split(seq_along(own), linked_sets(linked)))
}

# Whether each slice is one of several runs on a set of prompts. A trait of the
# outputs, such as their length, also makes slices that share prompts. But a
# prompt with no long output is not missing from the long ones.
parallel_slices <- function(sample, keys) {
  parallel <- logical(sample$n_slices)
  sets <- prompt_sets(shared_prompts(sample, seq_along(sample$slice)))
  for (set in sets[lengths(sets) > 1]) {
    differs <- vapply(keys[set, ], vctrs::vec_unique_count, 0) > 1
    items <- which(sample$slice %in% set)
    prompt <- pair_ids(sample$unit[items], 0L)
    cell <- pair_ids(prompt, sample$slice[items])
    first <- !duplicated(cell)
    cells <- list(
      prompt = prompt[first], slice = sample$slice[items][first],
      n = tabulate(cell)
    )
    parallel[set] <- all(name_key(names(keys))[differs] %in% run_columns) ||
      (has_run_sizes(cells) && !has_trait(cells, keys))
  }
  parallel
}

# Columns of these names hold runs, however many items each has for a prompt.
run_columns <- outer(
  c("system", "model", "candidate", "release"), c("", "id", "name"), paste0
)

# The share of cells that may be off the pattern of runs.
max_odd_cells <- 0.1

commonest <- function(n) which.max(tabulate(n))

# `cells` have the `n` items of a `prompt` in a `slice`. Either each run has its
# number of items for a prompt, less those that were lost, or each prompt has
# its number in all runs, as a document has sentences.
has_run_sizes <- function(cells) {
  by_slice <- split(cells$n, cells$slice)
  above <- vapply(by_slice, \(n) mean(n > commonest(n)), 0)
  shared <- tabulate(cells$prompt)[cells$prompt] > 1
  n <- cells$n[shared]
  most <- stats::ave(n, cells$prompt[shared], FUN = max)
  sizes_vary <- mean(most != commonest(most)) > max_odd_cells
  (all(above <= max_odd_cells) && !shares_out(cells)) ||
    (sizes_vary && mean(n < most) <= max_odd_cells)
}

# Whether the prompts that fewer slices have are no smaller for it, so that what
# one slice lacks went to another.
shares_out <- function(cells) {
  n_slices <- tabulate(cells$prompt)
  total <- sum_by(cells$n, cells$prompt, length(n_slices))
  fullest <- n_slices == max(n_slices)
  !all(fullest) && mean(total[!fullest] >= commonest(total[fullest])) > 0.5
}

# Whether a column of the slices' `keys` tells slices apart and never a prompt's
# items, as length does beside the system.
has_trait <- function(cells, keys) {
  is_trait <- function(column) {
    rest <- vctrs::vec_group_id(keys[-column])
    anyDuplicated(rest[unique(cells$slice)]) > 0 &&
      anyDuplicated(pair_ids(cells$prompt, rest[cells$slice])) == 0
  }
  ncol(keys) > 1 && any(vapply(seq_along(keys), is_trait, NA))
}

# For each row of a symmetric logical matrix, the first row that a chain of
# links joins it to.
linked_sets <- function(linked) {
  set <- rep(NA_integer_, nrow(linked))
  while (anyNA(set)) {
    first <- found <- which(is.na(set))[1]
    while (length(found) > 0) {
      set[found] <- first
      found <- which(is.na(set) & rowSums(linked[, found, drop = FALSE]) > 0)
    }
  }
  set
}

# `n` counts the items of each prompt (a row) and system. Returns a function of
# those cells' parts in the systems' errors, which fits an effect for each
# prompt and system by least squares.
completion <- function(n) {
  by_column <- function(x) rep(x, each = nrow(n))
  mix <- n / rowSums(n)
  weight <- n + (n == 0) * usual_counts(n)
  weight <- weight / by_column(colSums(weight))
  # Adding a constant fixes the effects' sum, which no result depends on.
  inverse <- solve(diag(colSums(n)) - crossprod(n, mix) + mean(n))
  through_effects <- inverse %*% (diag(ncol(n)) - crossprod(mix, weight))
  function(parts) {
    sums <- parts * by_column(colSums(n))
    system <- drop(inverse %*% colSums(sums - mix * rowSums(sums)))
    prompt <- rowSums(sums) / rowSums(n) - drop(mix %*% system)
    fitted <- outer(prompt, system, `+`)
    residual <- sums - n * fitted
    mean <- colSums(weight * fitted)
    influence <- weight * (fitted - by_column(mean)) +
      residual %*% through_effects
    list(
      shift = (mean - colSums(parts)) * (colSums(n == 0) > 0),
      covariance = add_diagonal(
        crossprod(influence), uneven_difficulty(residual, n, weight)
      )
    )
  }
}

# The items that each cell would have: the prompt's size times the system's, as
# one system may give more samples than another. Fitted by scaling in turn.
usual_counts <- function(n) {
  has <- (n > 0) + 0
  shared <- rowSums(has) > 1
  system <- rep(1, ncol(n))
  totals <- rowSums(n)
  on_shared <- drop(shared %*% n)
  for (turn in 1:10) {
    prompt <- totals / drop(has %*% system)
    system <- on_shared / drop((prompt * shared) %*% has)
  }
  outer(totals / drop(has %*% system), system)
}

# Prompts that are hard for one system are less so for another. How far the
# other systems differ on those that a system lacks, beyond chance, adds to the
# variance of its mean.
uneven_difficulty <- function(residual, n, weight) {
  absent <- n == 0
  lacked <- colSums(weight * absent)
  contrast <- absent - rep(lacked, each = nrow(n))
  residual <- residual / rep(colSums(n), each = nrow(n))
  excess <- crossprod(contrast, residual)^2 - crossprod(contrast^2, residual^2)
  has_them <- crossprod(absent, !absent) > 0
  k <- rowSums(has_them)
  mean_excess <- pmax(rowSums(excess * has_them), 0) / k
  ifelse(k > 1, mean_excess / (1 - lacked)^2 * (k + 1) / (k - 1), 0)
}

# The figures, after a `change` from complete_prompts().
like_with_like <- function(figures, change) {
  if (is.null(change)) {
    return(figures)
  }
  before <- figures
  figures$estimate <- clamp(
    figures$estimate + change$shift, figures$range %||% figures$limits
  )
  figures$covariance <- figures$covariance + change$covariance
  diag(figures$covariance) <- pmax(diag(figures$covariance), 0)
  figures$se <- sqrt(pmax(figures$se^2 + diag(change$covariance), 0))
  if (!is.null(figures$worth)) {
    gain <- share(worth_inside(figures), worth_inside(before))
    figures$worth <- figures$worth * ifelse(change$lacks > 0, gain, 1)
  }
  figures$note <- add_note(
    figures$note,
    sprintf(
      "Lacks %s of the %s groups, and allows for how hard they are.",
      format_count(change$lacks), format_count(change$of)
    ),
    change$lacks > 0 & !is.na(figures$estimate)
  )
  figures
}
