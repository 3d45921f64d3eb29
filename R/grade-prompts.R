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

# The sets of slices that shared prompts link, and of which one lacks some.
incomplete_sets <- function(sample, present) {
  cell <- pair_ids(sample$unit[present], sample$slice[present])
  once <- replace(numeric(length(sample$slice)), present[!duplicated(cell)], 1)
  shared <- slice_covariance(once, sample)
  own <- diag(shared)
  linked <- shared > 0 & shared >= min_shared_prompts * outer(own, own, pmin)
  sets <- split(seq_along(own), linked_sets(linked))
  unname(Filter(\(set) any(shared[set, set] < max(own[set])), sets))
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
  usual <- rowSums(n) / rowSums(n > 0)
  weight <- n + (n == 0) * usual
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
