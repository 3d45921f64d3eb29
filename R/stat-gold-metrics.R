# The rows of a scorecard that hold each voter against gold.

# Past this many classes, rows for all of them would outgrow the votes.
max_listed_classes <- 26

# `reason` says why a figure is NA. `class` is a code.
metric_rows <- function(voter, metric, interval, plan, reason,
                        class = NA_integer_) {
  interval[!is.na(reason), ] <- NA_real_
  vctrs::data_frame(
    voter = voter, metric = metric, class = class, interval,
    n_items = as_count(plan$n_items),
    note = add_note(reason, figure_caveats(interval, plan))
  )
}

# The core's records, one after another in `flat`, as a data frame of their
# `fields` and then a data frame for each of their `ratios`.
card_table <- function(flat, fields, ratios) {
  n_columns <- length(fields) + 5 * length(ratios)
  columns <- function(names, before) {
    at <- seq.int(before, by = n_columns, length.out = length(flat) / n_columns)
    vctrs::new_data_frame(
      lapply(set_names(seq_along(names), names), \(i) flat[at + i])
    )
  }
  cards <- columns(fields, 0)
  for (i in seq_along(ratios)) {
    cards[[ratios[i]]] <-
      columns(c("y", "n", "yy", "yn", "nn"), length(fields) + 5 * (i - 1))
  }
  cards
}

unlabelled_reason <- function(n, ...) {
  first_reason("It voted on no labelled item." = n == 0, ...)
}

gold_metrics <- function(panel, has_gaps, level) {
  if (is_score(panel)) {
    return(score_metrics(panel, level))
  }
  flat <- run_core(
    core_answer_cards, panel, unit_ids(panel), has_classes(panel)
  )
  cards <- card_table(
    flat$voters, c("chance", "kappa_variance", "recall_sum_variance"),
    c("right", "answered")
  )
  accuracy <- function(metric, sums) {
    plan <- figure_plan(sums, panel, level)
    metric_rows(
      panel$voters, metric, share_interval(sums, plan), plan,
      unlabelled_reason(cards$answered$n)
    )
  }
  rows <- accuracy("accuracy", cards$right)
  rows$note <- add_note(
    rows$note, "An item that it did not answer counts as a miss.",
    cards$answered$n > 0 & cards$answered$n < cards$right$n
  )
  vctrs::vec_rbind(
    rows,
    if (has_gaps) accuracy("accuracy_answered", cards$answered),
    if (has_classes(panel)) class_metrics(cards, flat$classes, panel, level)
  )
}

class_metrics <- function(cards, flat, panel, level) {
  classes <- card_table(
    flat, c("voter", "class"), c("recall", "precision", "excess")
  )
  met <- vctrs::vec_slice(classes, classes$recall$n > 0)
  plan <- figure_plan(cards$answered, panel, level)
  reason <- unlabelled_reason(
    cards$answered$n,
    "Gold has one class on the items that it answered." =
      tabulate(met$voter, nrow(cards)) == 1
  )
  balanced <- mean_recall_interval(
    met$recall, met$voter, cards$recall_sum_variance, plan
  )
  kappa <- chance_corrected_interval(
    1 - share(cards$answered$y, cards$answered$n), 1 - cards$chance,
    cards$kappa_variance, plan
  )
  vctrs::vec_rbind(
    metric_rows(panel$voters, "balanced_accuracy", balanced, plan, reason),
    metric_rows(panel$voters, "kappa", kappa, plan, reason),
    each_class_metrics(listed_classes(classes, cards, panel), panel, level)
  )
}

# The classes in order, with those that a voter never met if there are few.
listed_classes <- function(classes, cards, panel) {
  n_classes <- length(panel$answers)
  place <- (classes$voter - 1) * n_classes + classes$class
  if (n_classes > max_listed_classes) {
    return(vctrs::vec_slice(classes, order(place)))
  }
  voter <- rep(seq_len(nrow(cards)), each = n_classes)
  listed <- card_table(
    numeric(17 * length(voter)), names(classes)[1:2], names(classes)[-(1:2)]
  )
  listed$voter <- voter
  listed$class <- rep_len(seq_len(n_classes), length(voter))
  listed$excess[c("n", "nn")] <- cards$answered[voter, c("n", "nn")]
  vctrs::vec_assign(listed, place, classes)
}

each_class_metrics <- function(classes, panel, level) {
  rows <- function(metric, sums, interval, ...) {
    plan <- figure_plan(sums, panel, level)
    metric_rows(
      panel$voters[classes$voter], metric, interval(sums, plan), plan,
      unlabelled_reason(classes$excess$n, ...), as.integer(classes$class)
    )
  }
  if (nrow(classes) == 0) {
    return(NULL)
  }
  vctrs::vec_rbind(
    rows(
      "recall", classes$recall, share_interval,
      "The class is never gold on the items that it answered." =
        classes$recall$n == 0
    ),
    rows(
      "precision", classes$precision, share_interval,
      "It never gave this class on a labelled item." = classes$precision$n == 0
    ),
    rows("bias", classes$excess, difference_interval)
  )
}

score_metrics <- function(panel, level) {
  cards <- card_table(
    run_core(core_score_cards, panel, unit_ids(panel)),
    c(
      "spread", "gold_spread", "pearson", "pearson_variance", "spearman",
      "spearman_variance"
    ),
    "excess"
  )
  sums <- cards$excess
  plan <- figure_plan(sums, panel, level)
  correlation <- function(metric) {
    interval <- fisher_interval(
      pmax(cards[[metric]], -1), cards[[paste0(metric, "_variance")]], plan
    )
    metric_rows(panel$voters, metric, interval, plan, unlabelled_reason(
      sums$n,
      "It voted on under three labelled items." = sums$n < 3,
      "Its score or gold never varies on the labelled items." =
        is.na(interval$estimate)
    ))
  }
  # Student's t, as the spread of scores is estimated too.
  interval <- normal_interval(
    share(sums$y, sums$n), ratio_variance(sums), student_plan(plan)
  )
  bias <- metric_rows(
    panel$voters, "bias", interval, plan, unlabelled_reason(sums$n)
  )
  pearson <- correlation("pearson")
  ratio <- share(cards$spread, cards$gold_spread)
  bias$note <- add_note(
    bias$note, other_scale_note,
    pmax(ratio, 1 / ratio) > max_spread_ratio | pearson$upper < 0 |
      abs(bias$estimate) > max_spread_ratio * cards$gold_spread
  )
  vctrs::vec_rbind(pearson, correlation("spearman"), bias)
}

# Scores that share a scale seldom differ this much in their spread, or lie this
# many spreads apart.
max_spread_ratio <- 3

other_scale_note <-
  "Its scale seems not to be gold's, and then this is no sign of leniency."
