# Balanced accuracy: the mean over the gold classes of the credit within each.

# `credit` is what an answer earned on an item of the gold `class` and the
# resampling `unit`; `row` says whose it is, from 1 to `n_rows`. Gives each
# row's `estimate` and `variance`, over its `n_classes` that have labels.
balanced_means <- function(credit, class, unit, row, n_rows) {
  cell <- pair_ids(row, class)
  owner <- row[!duplicated(cell)]
  n <- tabulate(cell, length(owner))
  recall <- sum_by(credit, cell, length(owner)) / n
  n_classes <- tabulate(owner, n_rows)
  part <- vctrs::vec_group_id(vctrs::data_frame(row = row, unit = unit))
  errors <- sum_by((credit - recall[cell]) / n[cell], part, attr(part, "n"))
  # A made-up hit and miss keep a class with few labels from looking certain.
  made_up <- (recall^2 + (1 - recall)^2) / n^2
  variance <- sum_by(errors^2, row[!duplicated(part)], n_rows) +
    sum_by(made_up, owner, n_rows)
  vctrs::data_frame(
    estimate = share(sum_by(recall, owner, n_rows), n_classes),
    variance = share(variance, n_classes^2), n_classes = n_classes
  )
}

# The columns that hold a table's rows against the classes. `credit` is an array
# of the plan's items by repeats by rows; for `extra_variance` see
# mean_intervals(). NULL on scores, and NA without classes.
class_columns <- function(panel, credit, plan, extra_variance = 0) {
  if (is_score(panel)) {
    return(NULL)
  }
  balanced <- gain <- list(NA_real_, NA_real_, NA_real_)
  if (has_classes(panel) && !is.null(credit)) {
    gold <- panel$gold[plan$items]
    n_rows <- dim(credit)[3]
    means <- vctrs::vec_rbind(!!!lapply(seq_len(n_rows), function(row) {
      own <- rowMeans(credit[, , row, drop = FALSE])
      balanced_means(own, gold, plan$unit, rep(1L, length(gold)), 1)
    }))
    variance <- if (plan$resamples > 0) means$variance + extra_variance else NA
    if (means$n_classes[1] > 1) {
      balanced <- normal_interval(means$estimate, variance, plan, 0, 1)
    }
    constant <- gold == commonest_gold(panel, plan$items)
    gain <- mean_intervals(
      credit - constant, plan, rep(TRUE, n_rows), extra_variance
    )
  }
  c(
    name_interval(balanced, "balanced_accuracy"),
    name_interval(gain, "gain_over_constant")
  )
}

# Why class_columns() has no figure, or NULL.
class_columns_note <- function(panel, items) {
  if (has_classes(panel) && length(unique(panel$gold[items])) == 1) {
    "All labels are of one class: no balanced accuracy, and accuracy misleads."
  }
}

commonest_gold <- function(panel, items = labelled_items(panel)) {
  which.max(tabulate(panel$gold[items]))
}
