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
