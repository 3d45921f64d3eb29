#' How good is each voter, and how is it biased?
#'
#' A scorecard for each voter: how well it matches gold, whether it is lenient
#' or strict, how steady it is, and whether it favours the answer that was shown
#' first. Without gold it shows how each voter differs from the others.
#'
#' @section Metrics:
#' On classes and open answers:
#' * `"accuracy"` on the labelled items, where an abstention is a miss. If any
#'   voter has one, `"accuracy_answered"` leaves them out. So do all the metrics
#'   below.
#'
#' On classes:
#' * `"balanced_accuracy"`: the mean recall of the classes that occur in gold.
#' * `"kappa"`: Cohen's kappa with gold, unweighted.
#' * For each class, `"recall"`, `"precision"`, and `"bias"`: the voter's share
#'   of the class minus gold's. A positive bias for "pass" is leniency. With
#'   over 26 classes, a voter has rows only for those that it gave or met.
#'
#' On scores:
#' * `"pearson"` and `"spearman"`: its correlations with gold.
#' * `"auc"`, where gold is 0 or 1: the chance that it scores an item whose gold
#'   is 1 above one whose gold is 0, a tie counting half.
#' * `"bias"`: its mean score minus gold's. It is `NA` for a voter whose scale
#'   is plainly another: one that runs backwards, is over three times as wide,
#'   lies far off, or fills only the bottom of gold's.
#'
#' These follow the design of the labels (`strata` and `labelled` in
#' [vote_panel()]), and are `NA` where the labels don't stand for the items.
#'
#' A panel without gold has these in their place, where it has the votes for
#' them. None of them says who is right.
#' * `"share"`, for each of up to 26 classes: how often it gives that class.
#' * `"agreement"`: how often another voter gives the same answer.
#' * `"outvoted"`: how often another answer has more votes, on the items with
#'   three votes or more. The note names a voter that is clearly the odd one
#'   out.
#' * On scores, its `"mean"`, and its mean `"correlation"` with the others, once
#'   scales that run backwards are turned.
#'
#' Where a source voted more than once, as with `repeats = "voters"` in
#' [vote_panel()], its voters have, with or without gold:
#' * `"self_agreement"`: how often another vote of its source on the item is the
#'   same. On scores it is their mean `"self_correlation"`.
#'
#' Past 2 million scores, the figures that need no gold come from a sample of
#' the items.
#'
#' With `shown_first` in [vote_panel()], on all items and with no need of gold:
#' * `"position_bias"`: the share of its verdicts that go to the candidate shown
#'   first, minus a half. It is 0 for a fair voter, and 0.5 for one that always
#'   picks the first. An answer that is never shown first is taken for a tie,
#'   and left out. Both orders get equal weight within each gold class, so that
#'   mostly showing the better candidate first doesn't pass for bias.
#' * `"order_consistency"`: the share of the items shown in both orders on which
#'   its verdict stays the same.
#'
#' @section Favouritism:
#' To see whether a judge favours its own family, keep the system that wrote
#' each output with `item_data` and name it in `by`. Then compare the judge's
#' `"bias"` across the systems: its pass rate alone would also reflect how good
#' each system is.
#'
#' @section Reference raters:
#' With `gold_from` in [vote_panel()], each rater has rows too, against the
#' plurality or mean score of the *other* raters. That is a smaller jury than
#' the voters face, and it leaves out the items on which it is tied. So to ask
#' whether a voter could stand in for a rater, read its `"gain_over_raters"`.
#' There the voter takes each rater's place in turn, on the same items and
#' against the same others, and the figure is its accuracy, or Pearson
#' correlation, minus the rater's.
#'
#' @section Intervals:
#' They have the variance that resampling items, or whole groups, would
#' approach, and draw no random numbers. Each holds for one row: among many
#' rows, some will miss by chance. `vignette("reading-an-audit")` gives their
#' coverage.
#'
#' @inheritParams effective_votes
#'
#' @return A tibble with the columns of `by`, and a row for each slice, voter,
#'   metric and, where it applies, class:
#' * `voter`, `source`, `metric`, and `class` (otherwise `NA`).
#' * `estimate`, and the interval from `lower` to `upper`.
#' * `n_items`: the items that the figure rests on.
#' * `note`: why a figure is `NA`, or what to mind.
#' * With reference raters, `role`: `"voter"` or `"rater"`.
#' @seealso [panel_agreement()] for the voters' agreement with each other.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(300, c(a = 0.9, b = 0.8, c = 0.7))
#' metrics <- voter_metrics(panel)
#' metrics[metrics$metric == "kappa", ]
#' autoplot(metrics)
voter_metrics <- function(panel, by = NULL, level = 0.95) {
  check_interval(0, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  # Settled for the whole panel, so that every slice has the same rows.
  layout <- c(scale_layout(panel), list(
    has_gold = has_gold(panel),
    has_gaps = any(
      voter_records(panel)$n_labelled < length(labelled_items(panel))
    ),
    candidates = order_candidates(panel),
    voters = unique(c(panel$voters, panel$orders$voter, panel$raters$voters))
  ))
  rows <- over_slices(panel, by, \(slice) scorecard(slice, layout, level))
  warn_few_groups(panel, if (has_gold(panel)) "gold" else "majority")
  new_result(rows, "voter_metrics", level = level, by = by %||% panel$by)
}

scorecard <- function(panel, layout, level) {
  labelled <- vctrs::vec_rbind(
    if (layout$has_gold) gold_metrics(panel, layout, level),
    if (!is.null(panel$raters)) rater_metrics(panel, layout$has_gaps, level)
  )
  if (nrow(labelled) > 0) {
    labelled <- without_figures(labelled, no_label_reason(panel))
    labelled$note <-
      add_note(labelled$note, scope_note(panel), !is.na(labelled$estimate))
  }
  rows <- vctrs::vec_rbind(
    labelled,
    peer_metrics(panel, !layout$has_gold, level),
    if (!is.null(panel$orders)) order_metrics(panel, layout, level)
  )
  rows <- vctrs::vec_slice(rows, order(match(rows$voter, layout$voters)))
  sources <- c(voter_sources(panel), panel$raters$source)
  vctrs::data_frame(
    voter = rows$voter,
    source = sources[match(rows$voter, c(panel$voters, panel$raters$voters))],
    metric = rows$metric, class = vctrs::vec_slice(panel$answers, rows$class),
    rows[c("estimate", "lower", "upper", "n_items", "note")],
    role = if (!is.null(panel$raters)) {
      ifelse(rows$voter %in% panel$raters$voters, "rater", "voter")
    }
  )
}
