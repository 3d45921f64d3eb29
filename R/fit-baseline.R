# What a fit keeps of its panel, for choose_threshold() and check_drift().

# A sample is kept, and not sums over pairs of voters: it is smaller from ten
# voters on, and takes no time to make.
baseline_size <- c(votes_a_voter = 2000, bytes = 3e5, labelled = 1000)

# A panel of a bounded size, without ids or the text of open answers. The items
# at `typical` are an even sample of all, and the others add labelled ones.
new_baseline <- function(panel, voters = panel$voters) {
  n_items <- sample_size(panel, length(voters) / length(panel$voters))
  typical <- spread_items(seq_along(panel$items), n_items)
  labelled <- labelled_items(panel)
  labelled <- spread_items(labelled, min(n_items, baseline_size[["labelled"]]))
  if (sum(!is.na(panel$gold[typical])) >= length(labelled)) labelled <- NULL
  at <- union(typical, labelled)
  uneven <- uneven_columns(panel)
  if (length(uneven) > 0) panel$uneven <- uneven
  panel[c("item_data", "raters", "constant", "orders")] <- list(NULL)
  panel <- keep_voters(take_items(panel, at), voters)
  panel$items <- seq_along(at)
  panel["group"] <- list(group_codes(panel))
  if (!has_classes(panel)) panel <- drop_unused_answers(panel)
  panel$n_typical <- length(typical)
  panel
}

# The number of items that a baseline holds, for this `share` of the voters.
sample_size <- function(panel, share = 1) {
  n_voters <- length(panel$voters)
  per_item <- max(count_votes(panel) / length(panel$items), 1)
  is_dense <- has_name(panel$votes, "cells")
  bytes <- if (is_dense) n_voters else per_item * (8 + 8 * is_score(panel))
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

# Scores keep their values. Open answers are numbered within each item.
drop_unused_answers <- function(panel) {
  votes <- list_votes(panel)
  labelled <- labelled_items(panel)
  answer <- c(votes$answer, panel$gold[labelled])
  if (is_score(panel)) {
    used <- unique(answer)
    panel$answers <- panel$answers[used]
    answer <- match(answer, used)
  } else {
    item <- c(votes$item, labelled)
    sorted <- order(item, answer)
    id <- cumsum(c(TRUE, diff(item[sorted]) != 0 | diff(answer[sorted]) != 0))
    answer[sorted] <- id - id[match(item[sorted], item[sorted])] + 1L
    panel$answers <- seq_len(max(answer, 1L))
  }
  votes$answer <- answer[seq_len(nrow(votes))]
  if (has_gold(panel)) panel$gold[labelled] <- answer[-seq_len(nrow(votes))]
  panel$votes <- store_votes(
    votes, length(panel$items), length(panel$voters), length(panel$answers)
  )
  panel
}

# For a panel of labelled items, what was decided on them `held_out` and by the
# `fitted` rule itself. Classes are kept as codes, and open answers not at all.
verdict_record <- function(labelled, held_out, fitted) {
  right <- function(answer) credit_match(answer, labelled$gold)
  class_of <- function(answer) if (has_classes(labelled)) as.vector(answer)
  tibble(
    item = labelled$items,
    confidence = as.vector(held_out$confidence),
    credit = as.vector(held_out$credit %||% right(held_out$answer)),
    right = as.vector(right(held_out$answer)) == 1,
    class = class_of(held_out$answer),
    fitted_confidence = fitted$confidence,
    fitted_right = right(fitted$answer) == 1,
    fitted_class = class_of(fitted$answer),
    group = group_codes(labelled)
  )
}
