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
    note = add_note(reason, no_interval_note(interval))
  )
}

# The core's records, one after another in `flat`, as a data frame of their
# `fields` and then a data frame for each of their `ratios`.
card_table <- function(flat, fields, ratios) {
  n_columns <- length(fields) + 5 * length(ratios)
  columns <- function(names, before) {
    at <- seq.int(before, by = n_columns, length.out = length(flat) / n_columns)
    vctrs::new_data_frame(
      set_names(lapply(seq_along(names), \(i) flat[at + i]), names),
      n = length(at)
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

# `layout` is what voter_metrics() settled for the whole panel. `votes`, as from
# plan_votes() for the `plan`, stand in for the panel's own.
gold_metrics <- function(panel, layout, level, plan = NULL, votes = NULL) {
  UseMethod("gold_metrics", answer_kind(panel))
}

gold_metrics.default <- function(panel, layout, level, plan = NULL,
                                 votes = NULL) {
  if (is.null(plan) && is_weighted(panel) && has_gold(panel)) {
    plan <- bootstrap_plan(panel, labelled_items(panel), 0, level)
    votes <- plan_votes(panel, plan)
  }
  found <- if (is.null(plan)) {
    counted_cards(panel)
  } else {
    weighted_cards(votes, plan, has_classes(panel))
  }
  cards <- found$voters
  accuracy <- function(metric, sums) {
    plan <- figure_plan(sums, panel, level)
    metric_rows(
      panel$voters, metric, share_interval(sums, plan), plan,
      unlabelled_reason(cards$answered$n)
    )
  }
  rows <- accuracy("accuracy", cards$right)
  n_answered <- figure_plan(cards$answered, panel, level)$n_items
  rows$note <- add_note(
    rows$note, "An item that it did not answer counts as a miss.",
    n_answered > 0 & n_answered < rows$n_items
  )
  vctrs::vec_rbind(
    rows,
    if (layout$has_gaps) accuracy("accuracy_answered", cards$answered),
    if (has_classes(panel)) class_metrics(cards, found$classes, panel, level)
  )
}

# A card for each of the `voters`, and one for each of the `classes` among its
# answers or their gold: the sums behind each share, and what kappa and the mean
# recall need. The core counts them where all labels weigh the same.
counted_cards <- function(panel) {
  flat <- run_core(
    core_answer_cards, panel, unit_ids(panel), has_classes(panel)
  )
  list(
    voters = card_table(
      flat$voters, c("chance", "kappa_variance", "recall_sum_variance"),
      c("right", "answered")
    ),
    classes = card_table(
      flat$classes, c("voter", "class"), c("recall", "precision", "excess")
    )
  )
}

weighted_cards <- function(votes, plan, by_class) {
  cards <- Map(function(own, voter) {
    part <- plan_part(plan, own$at)
    right <- own$answer == own$gold
    on_all <- replace(logical(length(plan$items)), own$at, right)
    list(
      voters = vctrs::data_frame(
        right = mean_sums(on_all, plan), answered = mean_sums(right, part),
        !!!if (by_class) class_spreads(own$answer, own$gold, part)
      ),
      classes = if (by_class) class_cards(voter, own$answer, own$gold, part)
    )
  }, votes, seq_along(votes))
  lapply(set_names(c("voters", "classes")), function(part) {
    vctrs::vec_rbind(!!!lapply(cards, `[[`, part))
  })
}

class_spreads <- function(answer, gold, plan) {
  if (length(answer) == 0) {
    return(list(chance = 0, kappa_variance = NA, recall_sum_variance = 0))
  }
  weight <- plan$weight / sum(plan$weight)
  by_class <- function(x, class) sum_by(weight * x, class, max(answer, gold))
  given <- by_class(1, answer)
  true <- by_class(1, gold)
  right <- answer == gold
  chance <- sum(given * true)
  wrong <- sum(weight * !right)
  on_kappa <- 1 - right - wrong +
    wrong / (1 - chance) * (true[answer] + given[gold] - 2 * chance)
  on_recalls <- (right - (by_class(right, gold) / true)[gold]) / true[gold]
  variance <- plan_variance(cbind(on_kappa, on_recalls), plan)
  list(
    chance = chance, kappa_variance = share(variance[1], (1 - chance)^2),
    recall_sum_variance = variance[2]
  )
}

class_cards <- function(voter, answer, gold, plan) {
  classes <- union(answer, gold)
  batches <- unname(split(classes, seq_along(classes) %/% max_listed_classes))
  if (length(classes) == 0) batches <- list(integer())
  vctrs::vec_rbind(!!!lapply(batches, function(class) {
    given <- outer(answer, class, `==`)
    true <- outer(gold, class, `==`)
    vctrs::data_frame(
      voter = voter, class = class,
      recall = mean_sums(given, plan, true),
      precision = mean_sums(true, plan, given),
      excess = mean_sums(given - true, plan)
    )
  }))
}

class_metrics <- function(cards, classes, panel, level) {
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
  none <- vctrs::vec_slice(cards$answered, voter)
  none[setdiff(names(none), c("n", "nn", "n_items"))] <- 0
  listed <- vctrs::data_frame(
    voter = voter, class = rep_len(seq_len(n_classes), length(voter)),
    recall = 0 * none, precision = 0 * none, excess = none
  )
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

gold_metrics.score <- function(panel, layout, level, plan = NULL,
                               votes = NULL) {
  plan <- plan %||% bootstrap_plan(panel, labelled_items(panel), 0, level)
  figures <- list(pearson = pearson, spearman = spearman)
  if (layout$has_auc) figures$auc <- auc
  cards <- lapply(votes %||% plan_votes(panel, plan), function(own) {
    values <- function(x) if (is.double(x)) x else panel$answers[x]
    score_card(
      values(own$answer), values(own$gold), plan_part(plan, own$at), figures
    )
  })
  cards <- vctrs::vec_rbind(!!!cards)
  sums <- cards$excess
  plan <- figure_plan(sums, panel, level)
  rows <- function(metric, interval, ...) {
    metric_rows(
      panel$voters, metric, interval, plan, unlabelled_reason(sums$n, ...)
    )
  }
  correlation <- function(metric) {
    own <- cards[[metric]]
    rows(
      metric, correlation_interval(own[, 1], own[, 2], student_plan(plan)),
      "It voted on under three labelled items." = plan$n_items < 3,
      "Its score or gold never varies on the labelled items." = is.na(own[, 1])
    )
  }
  bias <- normal_interval(
    share(sums$y, sums$n), ratio_variance(sums), student_plan(plan)
  )
  vctrs::vec_rbind(
    correlation("pearson"), correlation("spearman"),
    if (layout$has_auc) {
      rows(
        "auc", auc_interval(cards$auc[, 1], cards$auc[, 2], cards$rarer, plan),
        "Gold has one class on the items that it answered." =
          is.na(cards$auc[, 1])
      )
    },
    rows(
      "bias", bias,
      "Its scale is not gold's, so the difference is no leniency." =
        panel$voters %in% layout$other_scale
    )
  )
}

score_card <- function(score, gold, plan, figures) {
  card <- lapply(figures, \(f) t(figure_on(f(score, gold, plan$weight), plan)))
  card$excess <- mean_sums(score - gold, plan)
  if (!is.null(figures$auc)) {
    sizes <- unit_totals(plan$weight * cbind(gold, 1 - gold), plan)
    card$rarer <- min(apply(sizes, 2, effective_count))
  }
  vctrs::new_data_frame(card, n = 1L)
}

# Scores that share a scale seldom differ this much in their spread, or lie this
# many spreads apart.
max_spread_ratio <- 3

# What of a scorecard's layout only scores have: whether gold is 0 or 1, and the
# voters whose scale is not gold's.
scale_layout <- function(panel) UseMethod("scale_layout", answer_kind(panel))

scale_layout.default <- function(panel) NULL

scale_layout.score <- function(panel) {
  gold <- panel$answers[stats::na.omit(panel$gold)]
  votes <- plan_votes(panel, list(items = labelled_items(panel)))
  differs <- vapply(votes, function(own) {
    has_other_scale(panel$answers[own$answer], panel$answers[own$gold])
  }, NA)
  list(has_auc = all(gold %in% 0:1), other_scale = panel$voters[differs])
}

# A lenient voter has a narrow spread too, but not at the bottom of the scale.
has_other_scale <- function(score, gold) {
  n <- length(gold)
  if (n < 5 || all(gold == gold[1])) {
    return(FALSE)
  }
  ratio <- stats::sd(score) / stats::sd(gold)
  ratio > max_spread_ratio ||
    (ratio < 1 / max_spread_ratio && max(score) < mean(range(gold))) ||
    abs(mean(score - gold)) > max_spread_ratio * stats::sd(gold) ||
    (ratio > 0 && stats::cor(score, gold) * sqrt(n) < -clear_sign)
}
