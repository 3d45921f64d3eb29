# What a fit keeps of its panel, for choose_threshold() and check_drift().

# A sample is kept, and not sums over pairs of voters: it is smaller from ten
# voters on, and takes no time to make.
baseline_size <- c(votes_a_voter = 2000, bytes = 3e5, labelled = 1000)

# A panel of a bounded size, without ids, item columns or the text of open
# answers. The first `n_typical` items are an even sample of all, and the others
# add labelled ones. `weights` has the labels', by the ids, which count from 1.
new_baseline <- function(panel, voters = panel$voters) {
  n_items <- sample_size(panel, length(voters) / length(panel$voters))
  typical <- spread_items(seq_along(panel$items), n_items)
  labelled <- labelled_items(panel)
  labelled <- spread_items(labelled, min(n_items, baseline_size[["labelled"]]))
  if (sum(!is.na(panel$gold[typical])) >= length(labelled)) labelled <- NULL
  at <- union(typical, labelled)
  weight <- if (is_weighted(panel)) label_weights(panel, at)
  kept <- c(
    "format_version", "items", "voters", "answers", "votes", "gold", "group",
    encoding_fields
  )
  panel[setdiff(names(panel), kept)] <- list(NULL)
  panel <- keep_voters(take_items(panel, at), voters)
  panel$items <- seq_along(at)
  panel["group"] <- list(group_codes(panel))
  panel <- drop_unused_answers(panel)
  panel$n_typical <- length(typical)
  panel$weights <- weight
  panel
}

typical_items <- function(baseline) {
  if (!is.null(baseline)) take_items(baseline, seq_len(baseline$n_typical))
}

# The number of items that a baseline holds, for this `share` of the voters.
sample_size <- function(panel, share = 1) {
  n_voters <- length(panel$voters)
  per_item <- max(count_votes(panel) / length(panel$items), 1)
  is_dense <- has_name(panel$votes, "cells")
  vote_bytes <- 8 + 8 * is.double(panel$answers)
  bytes <- if (is_dense) n_voters else per_item * vote_bytes
  floor(min(
    baseline_size[["votes_a_voter"]] * n_voters / per_item,
    max(baseline_size[["bytes"]] / (bytes * share), 100)
  ))
}

# At most `n` of `items`. Steps of uneven length keep kinds of item that come in
# turn from being skipped.
spread_items <- function(items, n) {
  if (length(items) <= n) {
    return(items)
  }
  step <- seq_len(n) - 1
  place <- step + (step * 0.6180339887) %% 1
  unique(items[floor(place * length(items) / n) + 1])
}

drop_unused_answers <- function(panel) {
  UseMethod("drop_unused_answers", answer_kind(panel))
}

drop_unused_answers.closed <- function(panel) panel

drop_unused_answers.score <- function(panel) {
  used <- setdiff(c(list_votes(panel)$answer, panel$gold), NA)
  codes <- match(seq_along(panel$answers), used)
  recode_answers(panel, codes, panel$answers[used])
}

# Open answers are numbered within each item.
drop_unused_answers.open <- function(panel) {
  votes <- list_votes(panel)
  labelled <- labelled_items(panel)
  answer <- c(votes$answer, panel$gold[labelled])
  item <- c(votes$item, labelled)
  sorted <- order(item, answer)
  id <- cumsum(c(TRUE, diff(item[sorted]) != 0 | diff(answer[sorted]) != 0))
  answer[sorted] <- id - id[match(item[sorted], item[sorted])] + 1L
  panel$answers <- seq_len(max(answer, 1L))
  votes$answer <- answer[seq_len(nrow(votes))]
  if (has_gold(panel)) panel$gold[labelled] <- answer[-seq_len(nrow(votes))]
  panel$votes <- store_votes(
    votes, length(panel$items), length(panel$voters), length(panel$answers)
  )
  panel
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

held_out_weights <- function(record) record[["weight"]] %||% rep(1, NROW(record))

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
