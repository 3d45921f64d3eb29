# How good held-out decisions are: the rows that compare_votes() and
# select_voters() share.

# `held_out` has arrays of the plan's items by repeats by rows, as
# cross_validate() gives them, and `baseline` is the credit that gains are
# measured against. For `extra_variance` see mean_intervals().
held_out_table <- function(panel, held_out, baseline, plan, extra_variance) {
  UseMethod("held_out_table", answer_kind(panel))
}

held_out_table.score <- function(panel, held_out, baseline, plan,
                                 extra_variance) {
  correlation_table(held_out, baseline, panel, plan, extra_variance)
}

held_out_table.default <- function(panel, held_out, baseline, plan,
                                   extra_variance) {
  credit <- held_out$credit
  n_rows <- dim(credit)[3]
  intervals <- function(values, paired) {
    mean_intervals(values, plan, rep(paired, n_rows), extra_variance)
  }
  gold <- panel$gold[plan$items]
  one_class <- has_classes(panel) && all(gold == gold[1])
  balanced <- over_constant <- list(NA_real_, NA_real_, NA_real_)
  if (has_classes(panel)) {
    constant <- gold == commonest_gold(panel, plan$items)
    over_constant <- intervals(credit - constant, TRUE)
    if (!one_class) {
      balanced <- balanced_intervals(credit, gold, plan, extra_variance)
    }
  }
  tibble(
    !!!set_names(intervals(credit, FALSE), c("accuracy", "lower", "upper")),
    !!!name_interval(intervals(credit - as.vector(baseline), TRUE), "gain"),
    !!!name_interval(balanced, "balanced_accuracy"),
    !!!name_interval(over_constant, "gain_over_constant"),
    note = join_notes(
      scope_note(panel),
      if (one_class) {
        "All labels are of one class, so there is no balanced accuracy."
      },
      if (plan$resamples > 0) plan_caveat(plan)
    )
  )
}

balanced_intervals <- function(credit, gold, plan, extra_variance) {
  means <- vctrs::vec_rbind(!!!lapply(seq_len(dim(credit)[3]), function(row) {
    own <- rowMeans(credit[, , row, drop = FALSE])
    balanced_means(own, gold, plan$unit, rep(1L, length(gold)), 1, plan$weight)
  }))
  variance <- if (plan$resamples > 0) means$variance + extra_variance else NA
  normal_interval(means$estimate, variance, plan, 0, 1)
}

# The table without figures in these rows, and with the reason; NULL is none.
without_figures <- function(table, reason, rows = TRUE) {
  if (!is.null(reason)) {
    table[rows, vapply(table, is.double, TRUE)] <- NA_real_
    table$note[rows] <- reason
  }
  table
}
