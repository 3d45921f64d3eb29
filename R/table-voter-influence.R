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
  figures <- gold_influence(panel, level)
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
  is_unscored <- is.na(figures$answered$estimate)
  columns$note <- first_reason(
    "A correlation needs gold." = !has_gold(panel) && is_score(panel),
    "Accuracy needs gold." = !has_gold(panel),
    "It is the only voter." = length(panel$voters) == 1,
    "No correlation: its scores and gold must vary on three labelled items." =
      is_unscored & is_score(panel),
    "It voted on no labelled item." = is_unscored,
    "The others' effective votes are undefined." = is.na(without),
    "No interval from so few items or groups." =
      is.na(figures$answered$lower) & is_score(panel),
    "No interval from one group." = is.na(figures$own$lower)
  )
  columns$note <- add_note(columns$note, label_sample_note(panel))
  new_result(columns, "voter_influence", level = level)
}

# Each voter's `own` figure, that on the items it `answered`, and the gain of
# the `baseline` vote without it.
gold_influence <- function(panel, level) {
  if (!has_gold(panel)) {
    unknown <- list(estimate = NA_real_, lower = NA_real_, upper = NA_real_)
    return(list(
      own = unknown, answered = unknown, gain_without = unknown,
      baseline = NA_real_
    ))
  }
  warn_few_groups(panel, "gold")
  plan <- labelled_plan(panel, 0, level)
  if (is_score(panel)) {
    correlation_influence(panel, plan)
  } else {
    accuracy_influence(panel, plan)
  }
}

accuracy_influence <- function(panel, plan) {
  flat <- run_core(core_influence, as_evidence(panel), plan)
  dim(flat) <- c(5, 3, length(panel$voters))
  sums <- lapply(1:3, function(ratio) {
    lapply(c(y = 1, n = 2, yy = 3, yn = 4, nn = 5), \(sum) flat[sum, ratio, ])
  })
  gain <- difference_interval(sums[[3]], plan)
  if (length(panel$voters) == 1) gain[] <- NA_real_
  list(
    own = share_interval(sums[[1]], plan),
    answered = share_interval(sums[[2]], plan),
    gain_without = gain,
    baseline = mean(majority_credit(panel))
  )
}

# Leaving a voter out removes its pairs and changes no other pair.
effective_votes_without <- function(panel, method) {
  m <- length(panel$voters)
  spec <- dependence_methods[dependence_methods$method == method, ]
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
