#' What does the panel lose without each voter?
#'
#' Leaves out one voter at a time. Read both results: dropping a weak voter can
#' lower the effective votes, as its errors were its own, and still improve the
#' vote.
#'
#' Accuracies have Wilson intervals, and gains paired normal ones, with the
#' variance that resampling items, or whole groups, would approach. They hold
#' for one voter at a time: among many voters, some will miss by chance. To
#' choose voters, use [select_voters()], which validates its choice.
#'
#' Figures from gold follow the design of the labels (`strata` and `labelled` in
#' [vote_panel()]), and are `NA` where the labels don't stand for the items.
#'
#' @inheritParams effective_votes
#'
#' @return A tibble with a row for each voter:
#' * `voter`, `source`, and `coverage`: the share of items that it voted on.
#' * `accuracy` on the labelled items, where an abstention is a miss, and
#'   `accuracy_answered` on those that it voted on.
#' * `effective_votes_without`: [effective_votes()] of the other voters, by the
#'   `method` `"error"`, or `"agreement"` without gold.
#' * `majority_accuracy_without`: the accuracy of their majority, ties split,
#'   and `gain_without`: how far that is above the whole panel's.
#' * An interval for both accuracies and the gain, in columns that end in
#'   `_lower` and `_upper`.
#' * `note`: why a figure is `NA`.
#'
#' On scores, `correlation`, `correlation_answered` and
#' `mean_correlation_without` stand in place of the accuracies. They are Pearson
#' correlations with gold, a missing score counting as the voter's mean, and
#' their intervals are the jackknife's. The vote is the plain mean of
#' standardised scores.
#' @export
#' @examples
#' voter_influence(ten_voters)
voter_influence <- function(panel, level = 0.95) {
  check_interval(0, level)
  panel <- as_panel(panel)
  method <- if (has_gold(panel)) "error" else "agreement"
  kind <- answer_kind(panel)
  measure <- kind$measure
  answered <- paste0(measure, "_answered")
  reason <- no_label_reason(panel)
  figures <- if (is.null(reason)) {
    warn_few_groups(panel, "gold")
    gold_influence(panel, labelled_plan(panel, 0, level))
  } else {
    unknown <- list(estimate = NA_real_, lower = NA_real_, upper = NA_real_)
    list(
      own = unknown, answered = unknown, gain_without = unknown,
      baseline = NA_real_
    )
  }
  without <- effective_votes_without(panel, method)
  columns <- list2(
    voter = panel$voters,
    source = voter_sources(panel),
    coverage = voter_records(panel)$n_votes / length(panel$items),
    !!measure := figures$own$estimate,
    !!answered := figures$answered$estimate,
    effective_votes_without = without,
    !!paste(kind$baseline, measure, "without", sep = "_") :=
      figures$baseline + figures$gain_without$estimate,
    !!!name_interval(figures$gain_without, "gain_without"),
    !!!name_interval(figures$own, measure)[-1],
    !!!name_interval(figures$answered, answered)[-1],
    method = method
  )
  if (!has_gold(panel)) reason <- paste0("The ", measure, " needs gold.")
  columns$note <- reason %||% add_note(
    first_reason(
      "It is the only voter." = length(panel$voters) == 1,
      "It voted on no labelled item." = voter_records(panel)$n_labelled == 0,
      "No correlation: its scores and gold must vary on three labelled items." =
        is.na(figures$answered$estimate),
      "The others' effective votes are undefined." = is.na(without),
      "No interval: too few items or groups, or no spread among them." =
        is.na(figures$answered$lower + figures$own$lower)
    ),
    scope_note(panel)
  )
  new_result(columns, "voter_influence", level = level)
}

# Each voter's `own` figure, that on the items it `answered`, and the gain of
# the `baseline` vote without it. The core has them where all labels weigh the
# same.
gold_influence <- function(panel, plan) {
  UseMethod("gold_influence", answer_kind(panel))
}

gold_influence.default <- function(panel, plan) {
  figures <- c("own", "answered", "gain")
  sums <- if (plan$weighted) {
    weighted_accuracies(panel, plan)
  } else {
    flat <- run_core(core_influence, as_evidence(panel), plan)
    card_table(flat, character(), figures)
  }
  gain <- difference_interval(sums$gain, plan)
  if (length(panel$voters) == 1) gain[] <- NA_real_
  list(
    own = share_interval(sums$own, plan),
    answered = share_interval(sums$answered, plan),
    gain_without = gain,
    baseline = design_means(majority_credit(panel), panel)
  )
}

weighted_accuracies <- function(panel, plan) {
  votes <- list_votes(take_items(panel, plan$items))
  gold <- panel$gold[plan$items][votes$item]
  votes$answer <- cbind(votes$answer == gold, 1, gains_without(votes, gold))
  cards <- lapply(seq_along(panel$voters), function(voter) {
    own <- vctrs::vec_slice(votes, votes$voter == voter)
    values <- matrix(0, length(plan$items), 3)
    values[own$item, ] <- own$answer
    counted <- cbind(1, values[, 2], 1)
    sums <- mean_sums(values[, c(1, 1, 3), drop = FALSE], plan, counted)
    vctrs::data_frame(own = sums[1, ], answered = sums[2, ], gain = sums[3, ])
  })
  vctrs::vec_rbind(!!!cards)
}

# What the majority's credit, ties split, gains without each of the `votes`.
gains_without <- function(votes, gold) {
  in_item <- function(x) sum_by(x, votes$item, max(votes$item, 0))[votes$item]
  own <- count_equal(a = votes$item, b = votes$answer)
  most <- stats::ave(own, votes$item, FUN = max)
  n_top <- in_item(own == most) / most
  n_next <- in_item(own == most - 1) / pmax(most - 1, 1)
  right <- in_item(votes$answer == gold)
  leads <- own == most & n_top == 1
  left <- right - (votes$answer == gold)
  n_tied <- ifelse(leads, n_next + 1, n_top - (own == most))
  (left > 0 & left == most - leads) / n_tied - (right == most) / n_top
}

gold_influence.score <- function(panel, plan) {
  found <- if (plan$weighted) {
    weighted_correlations(panel, plan)
  } else {
    run_core(core_score_influence, panel, jackknife_plan(plan))
  }
  figure <- function(row) list(found$estimate[row, ], found$variance[row, ])
  list(
    own = exec(correlation_interval, !!!figure(1), plan),
    answered = exec(correlation_interval, !!!figure(2), plan),
    gain_without = exec(normal_interval, !!!figure(3), plan, -2, 2),
    baseline = found$mean
  )
}

weighted_correlations <- function(panel, plan) {
  votes <- list_votes(panel)
  votes$answer <- standard_votes(votes, panel)
  votes$item <- match(votes$item, plan$items)
  votes <- vctrs::vec_slice(votes, !is.na(votes$item))
  gold <- panel$answers[panel$gold[plan$items]]
  mean <- mean_by(votes$answer, votes$item, length(gold))
  others <- mean_of_others(votes$answer, votes$item) %|% 0
  with_gold <- function(x) pearson(x, gold, plan$weight)
  whole <- with_gold(mean)
  found <- vapply(seq_along(panel$voters), function(voter) {
    own <- which(votes$voter == voter)
    at <- votes$item[own]
    answered <- pearson(votes$answer[own], gold[at], plan$weight[at])
    if (length(at) < 3) answered$estimate <- NA_real_
    without <- with_gold(replace(mean, at, others[own]))
    rbind(
      figure_on(with_gold(replace(0 * gold, at, votes$answer[own])), plan),
      figure_on(answered, plan_part(plan, at)),
      figure_on(Map(`-`, without, whole), plan)
    )
  }, matrix(0, 3, 2))
  list(
    estimate = matrix(found[, 1, ], 3), variance = matrix(found[, 2, ], 3),
    mean = whole$estimate
  )
}

# Leaving a voter out removes its pairs and changes no other pair.
effective_votes_without <- function(panel, method) {
  m <- length(panel$voters)
  spec <- dependence_methods[dependence_methods$method == method, ]
  if (spec$against == "gold" && !is.null(label_gap(panel))) {
    return(rep(NA_real_, m))
  }
  values <- pair_values(pair_counts(panel, spec$against), spec$measure)
  defined <- which(!is.na(values))
  pairs <- lapply(voter_pairs(m), `[`, defined)
  values <- values[defined]
  voter <- c(pairs$a, pairs$b)
  partner <- c(pairs$b, pairs$a)
  n_pairs <- tabulate(voter, m)
  own <- vapply(split(c(values, values), factor(voter, seq_len(m))), sum, 0)
  r <- share(sum(values) - unname(own), length(values) - n_pairs)
  n_left <- if (spec$measure == "phi") {
    # A voter whose only defined pair was with the one left out goes too.
    sum(n_pairs > 0) - (n_pairs > 0) - tabulate(partner[n_pairs[voter] == 1], m)
  } else {
    m - 1
  }
  if (m == 2) c(1, 1) else kish(n_left, r)
}
