# Balanced accuracy: the mean over the gold classes of the credit within each.

# `credit` is what an answer earned on an item of the gold `class` and the
# resampling `unit`; `row` says whose it is, from 1 to `n_rows`. Gives each
# row's `estimate` and `variance`, over its `n_classes` that have labels.
balanced_means <- function(credit, class, unit, row, n_rows,
                           weight = rep(1, length(credit))) {
  cell <- pair_ids(row, class)
  owner <- row[!duplicated(cell)]
  weight <- weight / sum_by(weight, cell, length(owner))[cell]
  recall <- sum_by(weight * credit, cell, length(owner))
  # Kish's number of equal labels.
  n <- 1 / sum_by(weight^2, cell, length(owner))
  n_classes <- tabulate(owner, n_rows)
  part <- vctrs::vec_group_id(vctrs::data_frame(row = row, unit = unit))
  errors <- sum_by(weight * (credit - recall[cell]), part, attr(part, "n"))
  # A made-up hit and miss keep a class with few labels from looking certain.
  made_up <- (recall^2 + (1 - recall)^2) / n^2
  variance <- sum_by(errors^2, row[!duplicated(part)], n_rows) +
    sum_by(made_up, owner, n_rows)
  vctrs::data_frame(
    estimate = share(sum_by(recall, owner, n_rows), n_classes),
    variance = share(variance, n_classes^2), n_classes = n_classes
  )
}

commonest_gold <- function(panel, items = labelled_items(panel)) {
  weights <- label_weights(panel, items)
  totals <- sum_by(weights, panel$gold[items], length(panel$answers))
  which.max(signif(totals, 10))
}
