# Weighted means over labels, and their variance under the panel's design.

# `values` has a row for each of `items`.
design_means <- function(values, panel, items = labelled_items(panel)) {
  weights <- label_weights(panel, items)
  colSums(as.matrix(values) * weights) / sum(weights)
}

# The variance of each of those means. `items` may be any of the labelled ones,
# as in a slice. It has two parts: what the labels miss of their cells' means,
# summed by group, and the luck of the cells' shares of the panel's items.
design_variance <- function(values, panel, items = labelled_items(panel)) {
  values <- as.matrix(values)
  weights <- label_weights(panel, items)
  centred <- sweep(values, 2, design_means(values, panel, items)) / sum(weights)
  if (!is_weighted(panel)) {
    unit <- (panel$group %||% panel$items)[items]
    return(colSums(rowsum(centred, pair_ids(unit, 0L))^2))
  }
  labels <- panel$design$labels
  part <- matrix(0, nrow(labels), ncol(values))
  part[label_rows(panel, items), ] <- centred
  covariance <- panel$design$covariance
  n <- tabulate(labels$cell, nrow(covariance))
  means <- matrix(0, length(n), ncol(values))
  means[n > 0, ] <- rowsum(part, labels$cell) / n[n > 0]
  n_units <- tabulate(
    labels$cell[!duplicated(pair_ids(labels$cell, labels$unit))], length(n)
  )[labels$cell]
  width <- ncol(labels$member)
  expected <- Reduce(`+`, lapply(seq_len(width), function(k) {
    cell <- (labels$stratum - 1L) * width + k
    labels$member[, k] * means[cell, , drop = FALSE]
  }))
  # A cell with one unit shows no spread about its own mean.
  miss <- (part - expected * (n_units > 1)) * labels$weight *
    sqrt(n_units / pmax(n_units - 1, 1))
  colSums(rowsum(miss, labels$unit)^2) +
    nrow(labels)^2 * colSums(means * (covariance %*% means))
}
