# Whether the labelled items look like a random sample of the panel.
#
# Nothing is known of an unlabelled item but its votes and its item columns. So
# items are sorted into sets by these, such as the quarter on which voters agree
# least, and each set should hold its fair share of the labels.

# The chance that random labels are taken for selected ones.
label_test_level <- 0.01
selected_gold_note <-
  "The labelled items don't look like a random sample, which this assumes."

# That note, or NULL where the labels look random.
label_sample_note <- function(panel) {
  if (!is.null(test_label_sample(panel))) selected_gold_note
}

# NULL if the labels look random, and otherwise `differs`, what the labelled
# items differ in. A fit's baseline has no item columns, and names the `uneven`.
test_label_sample <- function(panel) {
  by_votes <- test_label_votes(panel, rep(1L, length(panel$items)))
  if (!is.null(by_votes)) {
    return(by_votes)
  }
  uneven <- panel[["uneven"]] %||% uneven_columns(panel)
  if (length(uneven) > 0) list(differs = first_few(uneven, 2))
}

# As that, by the votes alone and within each `slice` (an integer for each
# item). It also gives the `slices` in which the difference shows.
test_label_votes <- function(panel, slice) {
  if (!is_partly_labelled(panel)) {
    return(NULL)
  }
  tested <- split(seq_along(slice), is.na(panel$gold))
  at <- unlist(lapply(tested, thin_items, panel), use.names = FALSE)
  unlabelled_share <- mean(is.na(panel$gold))
  panel <- take_items(panel, at)
  sets <- vote_set_matrix(panel)
  if (ncol(sets) == 0) {
    return(NULL)
  }
  counts <- label_counts(sets, !is.na(panel$gold), slice[at], panel$group)
  n_slices <- nrow(counts$within$excess)
  level <- label_test_level / ncol(sets) / min(n_slices, 2)
  surprise <- function(counts) {
    # Thinning keeps the contrast with unlabelled items, and not their number.
    contrast <- abs(counts$excess) / pmax(counts$pairs, 1e-9)
    p <- label_p_values(counts)
    replace(p, contrast * unlabelled_share < min_label_excess, 1)
  }
  within <- surprise(counts$within) * n_slices
  overall <- surprise(counts$overall)
  best <- pmin(apply(within, 2, min), overall)
  if (min(best) >= level) {
    return(NULL)
  }
  slices <- sort(unique(slice[at]))
  if (min(overall) >= level) slices <- slices[apply(within, 1, min) < level]
  list(differs = colnames(sets)[which.min(best)], slices = slices)
}

# A logical matrix of items by sets, each named for what defines it.
vote_set_matrix <- function(panel) {
  features <- answer_kind(panel)$features(panel)
  sets <- lapply(features, function(x) {
    x[is.na(x)] <- -Inf
    x <- signif(x, 10)
    cuts <- stats::quantile(x, c(0.25, 0.5, 0.75), names = FALSE, type = 1)
    # Where most items share the top value, all below it are one set.
    cuts <- unique(pmin(cuts, max(x[x < max(x)], -Inf)))
    outer(x, cuts, `<=`)
  })
  named <- rep(names(features), vapply(sets, ncol, 1L))
  sets <- do.call(cbind, sets)
  colnames(sets) <- named
  sets[, colSums(sets) > 0, drop = FALSE]
}

# Matrices of slices by sets, `within` each slice and summed `overall`. A
# slice's smaller side, labelled or not, has `n` items, and `expected` of them
# should be in the set. The labels there are `excess` too many, with `variance`
# if drawn at random.
label_counts <- function(sets, labelled, slice, group) {
  slice <- match(slice, sort(unique(slice)))
  size <- tabulate(slice)
  rate <- as.vector(rowsum(1 * labelled, slice)) / size
  within <- rowsum(1 * sets, slice) / size
  terms <- (labelled - rate[slice]) * (sets - within[slice, , drop = FALSE])
  pairs <- size * rate * (1 - rate)
  variance <- pairs * within * (1 - within) * size / pmax(size - 1, 1)
  n <- size * pmin(rate, 1 - rate)
  counts <- list(
    n = n + 0 * within, pairs = pairs + 0 * within, variance = variance,
    expected = n * (within * (rate <= 0.5) + (1 - within) * (rate > 0.5)),
    excess = rowsum(terms, slice)
  )
  overall <- lapply(counts, function(count) t(colSums(count)))
  if (!is.null(group)) {
    # Labels may have been drawn a group at a time, across the slices too.
    cell <- pair_ids(slice, group)
    by_cell <- rowsum(rowsum(terms, cell)^2, slice[!duplicated(cell)])
    counts$variance <- pmax(variance, by_cell)
    overall$variance <- pmax(overall$variance, colSums(rowsum(terms, group)^2))
  }
  list(within = counts, overall = overall)
}

# Two-sided, from the binomial of the same mean and variance: a normal tail
# would raise false alarms on few labels and rare sets.
label_p_values <- function(counts) {
  p <- share(counts$expected, counts$n)
  scale <- share(counts$n * p * (1 - p), counts$variance)
  n <- counts$n * scale
  seen <- pmin(pmax((counts$expected + counts$excess) * scale, 0), n)
  tail <- pmin(
    stats::pbeta(p, seen, n - seen + 1),
    stats::pbeta(p, seen + 1, n - seen, lower.tail = FALSE)
  )
  replace(pmin(2 * tail, 1), is.na(tail), 1)
}
