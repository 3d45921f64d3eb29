#' How far do the voters agree?
#'
#' Gives the coefficients of agreement that papers report. They need no gold,
#' and say nothing of whether the voters are right: copies of one poor judge
#' agree perfectly. See [voter_metrics()] and [effective_votes()] for that.
#'
#' @details
#' Each coefficient is 1 for perfect agreement and 0 for what chance would give.
#' Votes may be missing.
#'
#' * `"krippendorff_alpha"` takes chance from the class shares of all votes on
#'   items that have two or more. On scores it is the interval alpha.
#' * `"fleiss_kappa"` takes it from the mean class shares of the items, as in
#'   Gwet's form for missing votes.
#' * `"gwet_ac1"` takes only the doubtful items to be guessed. Where one class
#'   is far the commonest, it stays high while the other two fall. It counts all
#'   of the panel's classes, including any that nobody chose.
#' * `"icc"`, on scores, is Shrout and Fleiss's ICC(2,1): the absolute agreement
#'   of single voters. With missing votes its variances come from Henderson's
#'   first method.
#'
#' Classes count as equal or not, so pass ordered ratings with
#' `scale = "score"`. Scores are compared as they stand, and the note says when
#' the voters' scales seem to differ. Open answers can't agree across items, so
#' there all three coefficients are the plain share of pairs that agree.
#'
#' Intervals have the variance that resampling items, or whole groups, would
#' approach, and draw no random numbers. They describe these voters on new
#' items, not other voters. Reference raters named in `gold_from` are left out.
#'
#' @inheritParams effective_votes
#'
#' @return A tibble with the columns of `by`, and a row for each slice and
#'   method:
#' * `method`, `estimate`, and the interval from `lower` to `upper`.
#' * `n_items`: the items with two or more votes.
#' * `note`: why a figure is `NA`, or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(300, rep(0.9, 4), prevalence = c(0.05, 0.95))
#' panel_agreement(panel)
panel_agreement <- function(panel, by = NULL, level = 0.95) {
  check_interval(0, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  rows <- over_slices(panel, by, function(slice) agreement_rows(slice, level))
  warn_few_groups(panel, "majority")
  new_result(rows, "panel_agreement", level = level, by = by %||% panel$by)
}

# A coefficient is 1 - observed / expected disagreement. Each of the two is a
# list of its `value` and each item's `influence` on it.
item_mean <- function(x, weight) {
  value <- share(sum(weight * x), sum(weight))
  list(value = value, influence = weight * (x - value) / sum(weight))
}

# `interval(observed, expected, influence, plan)` is the recipe for them, from a
# matrix of each unit's influence on each coefficient.
agreement_table <- function(observed, expected, paired, panel, level,
                            interval, note) {
  unit <- unit_ids(panel)
  influence <- do.call(cbind, unname(Map(function(observed, expected) {
    ratio <- observed$value / expected$value
    influence <- observed$influence - ratio * expected$influence
    if (!is.null(panel$group)) influence <- rowsum(influence, unit)
    influence * share(1, expected$value)
  }, observed, expected)))
  values <- function(parts) unname(vapply(parts, `[[`, 0, "value"))
  size <- tabulate(unit[paired])
  plan <- figure_plan(list(n = sum(size), nn = sum(size^2)), panel, level)
  rows <- interval(values(observed), values(expected), influence, plan)
  undefined <- first_reason(
    "No item has two votes." = !any(paired),
    "The votes vary too little for a figure." = is.na(rows$estimate)
  )
  notes <- add_note(undefined, note, is.na(undefined))
  vctrs::data_frame(
    method = names(observed), rows, n_items = sum(paired),
    note = add_note(notes, no_interval_note(rows))
  )
}

agreement_rows <- function(panel, level) {
  UseMethod("agreement_rows", answer_kind(panel))
}

agreement_rows.default <- function(panel, level) {
  items <- run_core(core_answer_agreement, panel)
  n <- items$n_votes
  paired <- n > 1
  by_item <- item_mean(items$differing, paired)
  observed <- list(
    krippendorff_alpha = item_mean(items$differing, n * paired),
    fleiss_kappa = by_item, gwet_ac1 = by_item
  )
  # A line in the chance that two votes agree, to which an item adds twice.
  line <- function(alike, weight, intercept, slope) {
    chance <- item_mean(alike / sum(weight), weight)
    list(
      value = intercept + slope * chance$value,
      influence = 2 * slope * chance$influence
    )
  }
  distinct <- share(sum(n[paired]), sum(n[paired]) - 1)
  other <- share(1, length(panel$answers) - 1)
  expected <- list(
    line(items$alike_by_vote, n * paired, distinct, -distinct),
    line(items$alike_by_item, n > 0, 1, -1),
    line(items$alike_by_item, n > 0, 1 - other, other)
  )
  note <- NULL
  if (!has_classes(panel)) {
    expected[] <- list(list(value = 1, influence = 0))
    note <- "Open answers have no chance agreement, so this is plain agreement."
  }
  interval <- function(observed, expected, influence, plan) {
    # Rounding can leave an expected disagreement of zero slightly positive.
    expected[which(expected < 1e-12)] <- 0
    chance_corrected_interval(observed, expected, colSums(influence^2), plan)
  }
  agreement_table(observed, expected, paired, panel, level, interval, note)
}

agreement_rows.score <- function(panel, level) {
  sums <- run_core(core_score_agreement, panel)
  n <- sums$n_votes
  paired <- n > 1
  n_votes <- sum(n)
  squares <- sums$within + sums$total^2 / pmax(n, 1)
  spread <- item_mean(squares / pmax(n, 1), n)
  within <- sums$within / pmax(n - 1, 1)
  observed <- list(
    krippendorff_alpha = item_mean(within, n),
    icc = item_mean(within, pmax(n - 1, 0))
  )
  lean <- item_mean(sums$between_voters / pmax(n, 1), n)
  voter_share <- share(sum(sums$voter_votes^2), n_votes^2)
  expected <- list(
    lapply(spread, `*`, share(n_votes, n_votes - 1)),
    list(
      value = total_variance(sums, sum(squares)),
      influence = spread$influence +
        share(voter_share, 1 - voter_share) * lean$influence
    )
  )
  m <- share(sum(n^2), n_votes)
  # As in a jackknife, an outlying item is held against the others alone.
  own <- rowsum(squares * share(1, sum(squares)), unit_ids(panel))
  interval <- function(observed, expected, influence, plan) {
    influence <- influence / pmax(1 - as.vector(own), 0.1)
    correlation_interval(
      1 - share(observed, expected), colSums(influence^2),
      student_plan(plan, apply(influence, 2, steady_units)), m
    )
  }
  agreement_table(
    observed, expected, paired, panel, level, interval, scale_note(sums)
  )
}

# The variances of items, voters and error together, from the expected sums of
# squares of a two-way design with gaps. `squares` is their total.
total_variance <- function(sums, squares) {
  n <- sum(sums$n_votes)
  n_items <- sum(sums$n_votes > 0)
  n_voters <- sum(sums$voter_votes > 0)
  if (n_items < 2 || n == n_voters) {
    return(NA_real_)
  }
  without_items <- sum(sums$within) / (n - n_items)
  without_voters <- sum(sums$voter_squares) / (n - n_voters)
  a <- n - sum(sums$n_votes^2) / n
  b <- n - sum(sums$voter_votes^2) / n
  error <- share(
    a * without_voters + b * without_items - squares, a + b - n + 1
  )
  without_items + without_voters - error
}

scale_note <- function(sums) {
  known <- sums$voter_votes >= 20 & sums$voter_squares > 0
  spread <- sqrt(sums$voter_squares / sums$voter_votes)[known]
  if (!any(known)) {
    return(NULL)
  }
  slope <- (sums$voter_products / sums$voter_squares)[known]
  backwards <- slope * sqrt(sums$voter_votes[known]) < -3
  if (max(spread) > max_spread_ratio * min(spread) || any(backwards)) {
    "The voters' scales differ in range or direction, which lowers this."
  }
}
