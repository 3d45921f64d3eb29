# How a fit or cascade did on its labelled items, without their ids.

can_hold_out <- function(panel) {
  count_labelled_units(panel) >= 2 && is.null(label_gap(panel))
}

with_held_out <- function(fit, record, panel) {
  fit$held_out <- record
  fit$inflation <- weight_inflation(
    panel, labelled_verdicts(fit), length(verdict_classes(fit))
  )
  fit
}

held_out_record <- function(fit, labelled, held_out) {
  UseMethod("held_out_record", answer_kind(fit))
}

held_out_record.default <- function(fit, labelled, held_out) {
  fitted <- apply_rule(labelled, fit)
  fitted$lack <- missing_sway(labelled, fit$reliance$sway)
  verdict_record(labelled, held_out, fitted)
}

held_out_record.score <- function(fit, labelled, held_out) {
  tibble(
    gold = labelled$answers[labelled$gold],
    answer = as.vector(held_out$score), standard = as.vector(held_out$credit),
    fitted_answer = estimate_scores(labelled, fit)$answer,
    !!!label_record(labelled, missing_sway(labelled, fit$reliance$sway))
  )
}

# What was decided on each labelled item `held_out`, and by the `fitted` rule
# itself. Classes are kept as codes, and open answers not at all.
verdict_record <- function(labelled, held_out, fitted) {
  right <- function(answer) credit_match(answer, labelled$gold)
  class_of <- function(answer) if (has_classes(labelled)) as.vector(answer)
  tibble(
    confidence = as.vector(held_out$confidence),
    credit = as.vector(held_out$credit %||% right(held_out$answer)),
    right = as.vector(right(held_out$answer)) == 1,
    class = class_of(held_out$answer),
    fitted_confidence = fitted$confidence,
    fitted_right = right(fitted$answer) == 1,
    fitted_class = class_of(fitted$answer),
    tied = fitted$n_tied > 1, !!!label_record(labelled, fitted$lack)
  )
}

# `lack` is the sway of the item's missing voters.
label_record <- function(labelled, lack) {
  list(
    lack = lack, weight = label_weights(labelled),
    group = group_codes(labelled)
  )
}

held_out_weights <- function(record) {
  record[["weight"]] %||% rep(1, NROW(record))
}

# How many times the variance of the held-out error exceeds what its weights and
# groups show, as it does where the weights are themselves estimates. It is
# given for all `verdicts`, and then for those of each class.
weight_inflation <- function(panel, verdicts, n_classes) {
  if (!is_weighted(panel) || nrow(verdicts) == 0) {
    return(NULL)
  }
  vapply(c(NA, seq_len(n_classes)), function(class) {
    own <- is.na(class) | verdicts$class %in% class
    weight <- verdicts$weight * own
    wrong <- !verdicts$right %in% TRUE
    miss <- own * (wrong - sum(weight * wrong) / max(sum(weight), 1e-9))
    plain <- sum(rowsum(weight * miss, verdicts$unit)^2) /
      sum(verdicts$weight)^2
    max(share(design_variance(miss, panel), plain), 1, na.rm = TRUE)
  }, 1)
}

# A row for each labelled item with its verdict, `held_out` or by the fit
# itself: its `confidence`, `class`, whether `right` or `tied`, and `lack`,
# `weight` and `unit`. Stored fits may have no more than the held-out confidence
# and credit.
labelled_verdicts <- function(fit, held_out = TRUE) {
  record <- fit$held_out
  column <- function(name) {
    record[[paste0(if (!held_out) "fitted_", name)]] %||% record[[name]]
  }
  own <- recorded_verdicts(fit, column)
  n <- NROW(record)
  vctrs::data_frame(
    confidence = as.double(own$confidence), right = own$right,
    class = own$class %||% NA, tied = own$tied %||% FALSE,
    lack = record[["lack"]] %||% 0, weight = held_out_weights(record),
    unit = record[["group"]] %||% seq_len(n), .size = n
  )
}

recorded_verdicts <- function(fit, column) {
  UseMethod("recorded_verdicts", answer_kind(fit))
}

recorded_verdicts.default <- function(fit, column) {
  list(
    confidence = column("confidence"), class = column("class"),
    right = column("right") %||% (column("credit") == 1), tied = column("tied")
  )
}

recorded_verdicts.score <- function(fit, column) {
  decided <- round_probability(column("answer"))
  list(
    confidence = decided$confidence, class = decided$answer,
    right = decided$answer - 1 == column("gold"), tied = decided$n_tied > 1
  )
}

# Why the labels can promise nothing, without the values of the item columns.
recorded_gap <- function(panel) {
  gap <- forecast_gap(panel)
  gap$names <- NULL
  gap
}

# Gold that was given only where some voter is right still stands for its items.
has_label_gap <- function(fit) {
  !is.null(fit[["gap"]]) && fit$gap$code != "solved_only"
}

# A stored fit has held-out items whatever its labels.
fair_record <- function(fit) if (!has_label_gap(fit)) fit$held_out
