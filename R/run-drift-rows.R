# The rows of check_drift(), before their p-values are adjusted.

drift_rows <- function(check, voter, before, after, p_value, class = NA,
                       note = NA_character_) {
  vctrs::data_frame(
    check = check, voter = as.character(voter), class = as.character(class),
    before = unname(before), after = unname(after), p_value = unname(p_value),
    note = note
  )
}

# A row for each of `voters`, from a pair of `samples` that have matrices of
# items by voters as their `values`, and may have a `group` and a `weight`.
mean_rows <- function(check, voters, samples) {
  values <- lapply(samples, \(own) weighted_values(own$values, own$weight))
  means <- lapply(values, function(x) apply(x, 2, mean_defined))
  groups <- lapply(samples, `[[`, "group")
  if (any(unlist(lapply(samples, `[[`, "weight")) != 1)) {
    # As groups of one, the two sides may differ in their variance.
    groups <- Map(function(own, x) own %||% seq_len(nrow(x)), groups, values)
  }
  p_values <- vapply(seq_along(voters), function(at) {
    column <- lapply(values, function(x) x[, at, drop = FALSE])
    shift_p_value(measure_shift(column, groups))
  }, 1)
  drift_rows(check, voters, means[[1]], means[[2]], p_values)
}

# Values whose plain means and variances are the weighted ones of the columns.
weighted_values <- function(values, weight) {
  if (all(weight == 1)) {
    return(values)
  }
  values[] <- apply(values, 2, function(x) {
    weight <- weight / mean(weight[!is.na(x)])
    centre <- mean_defined(weight * x)
    centre + weight * (x - centre)
  })
  values
}

# As mean_rows(), for `value(votes, panel)` of each vote, and `otherwise`
# without one. It takes a few voters at a time, as a sparse panel has many.
voter_mean_rows <- function(check, samples, value, otherwise) {
  voters <- samples[[1]]$voters
  votes <- lapply(samples, list_votes)
  parts <- split(seq_along(voters), (seq_along(voters) - 1) %/% 50)
  vctrs::vec_rbind(!!!unname(lapply(parts, function(at) {
    sides <- Map(function(panel, own) {
      own <- vctrs::vec_slice(own, own$voter %in% at)
      x <- matrix(otherwise, length(panel$items), length(at))
      if (!is.null(panel$n_asked)) x[outer(panel$n_asked, at, `<`)] <- NA
      x[cbind(own$item, match(own$voter, at))] <- value(own, panel)
      list(values = x, group = panel$group, weight = panel[["item_weight"]])
    }, samples, votes)
    mean_rows(check, voters[at], sides)
  })))
}

abstention_rows <- function(samples) {
  voter_mean_rows("abstention", samples, function(votes, panel) 0, 1)
}

# A row for each voter with scores that were dropped for being far off its
# scale. None was among the `n_before` items at fitting, which puts their rate
# at a fraction of one in that many.
off_scale_rows <- function(panel, n_before) {
  off <- panel[["off_scale"]]
  if (is.null(off)) {
    return(NULL)
  }
  unit <- (panel$group %||% seq_along(panel$items))[off$item]
  n_units <- tabulate(off$voter[!duplicated(pair_ids(off$voter, unit))])
  at <- which(n_units > 0)
  n_after <- length(panel$items)
  drift_rows(
    "off_scale", panel$voters[at], 0, tabulate(off$voter)[at] / n_after,
    stats::pnbinom(
      n_units[at] - 1, 0.25, n_before / (n_before + n_after),
      lower.tail = FALSE
    )
  )
}

# The rows that need gold, then and now. `votes_used` keeps the votes of a panel
# that are to be compared.
accuracy_rows <- function(fit, panel, votes_used) {
  if (!has_gold(panel)) {
    return(NULL)
  }
  at <- spread_items(labelled_items(panel), 5 * sample_size(panel))
  labelled <- take_items(panel, at)
  labelled$item_weight <- label_weights(labelled)
  merit <- verdict_merit(fit, labelled)
  now <- list(
    values = cbind(merit$now), group = labelled$group,
    weight = labelled$item_weight
  )
  then <- fair_record(fit)
  rows <- if (is.null(then)) {
    after <- mean_defined(weighted_values(now$values, now$weight))
    note <- gap_note(fit[["gap"]]) %||%
      "The fit had too little gold to compare with."
    drift_rows(merit$check, NA, NA_real_, after, NA_real_, note = note)
  } else {
    before <- list(
      values = cbind(merit$then), group = then[["group"]],
      weight = held_out_weights(then)
    )
    vctrs::vec_rbind(
      mean_rows(merit$check, NA, list(before, now)),
      if (merit$check == "accuracy") {
        voter_accuracy_rows(fit$baseline, labelled, votes_used)
      }
    )
  }
  gap <- label_gap(panel)
  if (!is.null(gap)) {
    rows[c("after", "p_value")] <- NA_real_
    rows$note <- gap_note(gap)
  }
  rows
}

voter_accuracy_rows <- function(baseline, labelled, votes_used) {
  known <- take_items(baseline, labelled_items(baseline))
  known$item_weight <- baseline[["weights"]][known$items]
  voter_mean_rows(
    "accuracy", lapply(list(known, labelled), votes_used),
    function(votes, panel) votes$answer == panel$gold[votes$item], NA_real_
  )
}

# The `check`, and its value on each labelled item, `then` and `now`.
verdict_merit <- function(fit, labelled) {
  UseMethod("verdict_merit", answer_kind(fit))
}

verdict_merit.default <- function(fit, labelled) {
  decide <- if (is_cascade(fit)) replay_cascade else apply_rule
  list(
    check = "accuracy", then = fit$held_out$right,
    now = credit_match(decide(labelled, fit)$answer, labelled$gold)
  )
}

verdict_merit.score <- function(fit, labelled) {
  gold <- labelled$answers[labelled$gold]
  list(
    check = "error", then = abs(fit$held_out$answer - fit$held_out$gold),
    now = abs(estimate_scores(labelled, fit)$answer - gold)
  )
}
