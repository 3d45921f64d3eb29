# The strata of a panel: sets of items that had the same chance of a label.

max_strata <- 2000
# The chance that random labels are taken to be uneven over a column. Weighting
# costs nothing where every value has labels, so less is asked for there.
strata_test_level <- c(well_labelled = 0.05, otherwise = 0.001)
# What a column that tracks the labelling says of an item without a label.
not_yet_labelled <- c(
  "", "0", "false", "no", "none", "pending", "todo", "unlabelled", "unlabeled"
)

# The item columns within whose values labels may have been drawn, each as
# numbers from 1.
candidate_columns <- function(panel) {
  labelled <- !is.na(panel$gold)
  unit <- group_codes(panel) %||% seq_along(labelled)
  # Each value must be able to hold a label, and several groups.
  most <- min(sum(labelled), length(unique(unit)) %/% 2, max_strata)
  usable <- function(column) {
    is.atomic(column) && is.null(dim(column)) &&
      vctrs::vec_unique_count(column) %in% seq_len(most)[-1] &&
      !tracks_labelling(column, labelled)
  }
  columns <- lapply(Filter(usable, as.list(panel$item_data)), pair_ids, 0L)
  Filter(\(column) !drawn_whole(column, labelled), columns)
}

# Many sets, each labelled whole or not at all, are what was drawn: documents,
# and not strata.
drawn_whole <- function(column, labelled) {
  max(column) > 20 && !any(column[labelled] %in% column[!labelled])
}

# Such a column, like the labeller's name or remarks, came after the draw.
tracks_labelling <- function(column, labelled) {
  rest <- unique(column[!labelled])
  word <- fold_case(trimws(as_label(rest)))
  all(is.na(rest) | word %in% "") ||
    (length(rest) == 1 && !rest %in% column[labelled] &&
      (is.logical(rest) || word %in% not_yet_labelled))
}

# The names of those `columns` over which the labels are clearly uneven, the
# most uneven first. `class` is the gold, where labels were drawn by it.
uneven_strata <- function(panel, columns, class = NULL) {
  labelled <- !is.na(panel$gold)
  unit <- group_codes(panel)
  stratum <- rep(1L, length(labelled))
  found <- character()
  while (length(columns) > 0) {
    splits <- lapply(columns, pair_ids, stratum)
    p <- vapply(splits, function(split) {
      if (max(split) > max_strata) {
        return(NA_real_)
      }
      if (!is.null(class) && has_quotas(split, class)) {
        return(0)
      }
      split_p_value(split, stratum, labelled, unit)
    }, 0)
    if (all(is.na(p))) break
    best <- which.min(p)
    stratum <- splits[[best]]
    found <- c(found, names(columns)[best])
    columns <- columns[-best]
  }
  found
}

# NA unless the labels are clearly uneven over the parts of the strata.
split_p_value <- function(split, stratum, labelled, unit) {
  test <- test_labels(split, stratum, labelled, unit)
  size <- tabulate(split)
  n <- tabulate(split[labelled], length(size))
  well_labelled <- all(n >= pmin(size, min_slice_labels))
  level <- strata_test_level[[2 - well_labelled]]
  # Equal numbers from unequal sets, as sample_items() draws them.
  is_quota <- all(n > 0) && max(n) - min(n[n < size]) <= 1
  matters <- test[["excess"]] * mean(!labelled) >= min_label_excess
  if (matters && (is_quota || test[["p"]] < level)) test[["p"]] else NA_real_
}

# Whether each part has equally many labels of each class.
has_quotas <- function(split, class) {
  counts <- table(split, class)
  min(counts) >= 2 && all(apply(counts, 2, \(n) diff(range(n))) <= 1)
}

# Each item's stratum, when those of `stratum` are cut where the votes show that
# the chance of a label changes, and their parts again.
vote_strata <- function(panel, stratum) {
  features <- c(answer_kind(panel)$features(panel), learned_features(panel))
  # One voter's flag may have decided, but needs strong evidence.
  flags <- voter_features(panel)
  is_flag <- rep(c(FALSE, TRUE), c(length(features), length(flags)))
  features <- lapply(c(features, flags), feature_bins)
  labelled <- !is.na(panel$gold)
  per_unit <- sum(labelled) /
    length(unique((panel$group %||% panel$items)[labelled]))
  divide <- function(items, depth) {
    cuts <- vapply(seq_along(features), function(i) {
      lenient <- depth < 4 && !is_flag[i]
      best_cut(features[[i]][items], labelled[items], lenient, per_unit)
    }, c(cut = 0, log_p = 0))
    if (all(is.na(cuts["log_p", ]))) {
      return(list(items))
    }
    best <- which.min(cuts["log_p", ])
    low <- features[[best]][items] <= cuts["cut", best]
    c(divide(items[low], depth + 1), divide(items[!low], depth + 1))
  }
  parts <- lapply(split(seq_along(stratum), stratum), divide, 0)
  parts <- unlist(parts, recursive = FALSE)
  replace(stratum, unlist(parts), rep(seq_along(parts), lengths(parts)))
}

# Ordered bins from 1, which are finest at the ends.
feature_bins <- function(x) {
  x <- comparable(x)
  cuts <- sort(unique(x))
  if (length(cuts) > 50) {
    at <- c(0, 0.005, 0.01, 0.02, 1:39 / 40, 0.98, 0.99, 0.995)
    cuts <- unique(stats::quantile(x, at, names = FALSE, type = 1))
  }
  findInterval(x, cuts, left.open = TRUE) + 1L
}

# The bin up to which the share of labels differs most from that above it. A cut
# is made if it is beyond doubt or, where `lenient`, if both sides keep enough
# labels for it to do no harm. A group has `per_unit` labels on average.
best_cut <- function(bin, labelled, lenient, per_unit) {
  size <- cumsum(tabulate(bin))
  n <- cumsum(tabulate(bin[labelled], length(size)))
  total <- sum(labelled)
  rest <- length(bin) - total
  log_p <- pmin(
    stats::phyper(n, total, rest, size, log.p = TRUE),
    stats::phyper(n - 1, total, rest, size, lower.tail = FALSE, log.p = TRUE)
  )
  fewest <- pmin(n, total - n)
  harmless <- fewest >= min_slice_labels * ifelse(log_p < log(0.01), 1, 2)
  allowed <- log_p / per_unit < log(1e-4) | (lenient & harmless & log_p < 0)
  best <- which.min(replace(log_p, !allowed, NA))
  c(cut = best[1], log_p = log_p[best[1]])
}
