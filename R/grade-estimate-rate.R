#' What pass rate should I report?
#'
#' Estimates the share of items in each class of a closed panel. The share that
#' a vote passes carries the voters' shared bias, which can be 30 points. Gold
#' on a sample of the items measures that bias and removes it.
#'
#' **The labelled items must be a random sample** of the panel's items. Labels
#' on the items that looked doubtful bias both estimators that use them.
#'
#' @details
#' * `"vote"`: the share of the decided items that the vote gives to the class,
#'   ties split. Its interval covers sampling and not the vote's errors.
#' * `"gold"`: the share among the labelled items alone.
#' * `"corrected"`: the prediction-powered estimate, and the one to report:
#'   \deqn{\bar y_L + \lambda (\bar f - \bar f_L).}{mean(y on labelled items) +
#'   lambda (mean(f on all items) - mean(f on labelled items)).}
#'   Here \eqn{y} marks the class in the gold, \eqn{L} is the labelled items,
#'   and \eqn{f} is the vote's confidence in the class, from a fit that didn't
#'   see the item. \eqn{\lambda} is the slope of \eqn{y} on \eqn{f}, and at
#'   least 0, so a useless vote leaves the labels' own estimate. The rates add
#'   up to 1, unless one had to be cut off at 0 or 1.
#'
#' Intervals are Wilson's, for the number of independent labels that would give
#' the estimator's variance, with groups as units. They describe the population
#' that the items were drawn from.
#'
#' @inheritParams effective_votes
#' @param method A string: a method of [fit_vote()].
#'
#' @return A tibble with a row for each `class` and `estimator`: the `estimate`,
#'   its interval from `lower` to `upper`, the `n_items` behind it, and a `note`
#'   on why a figure is `NA` or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(
#'   2000,
#'   accuracy = rep(0.75, 5), n_gold = 100, prevalence = c(0.1, 0.9)
#' )
#' estimate_rate(panel)
estimate_rate <- function(panel, method = "auto", level = 0.95) {
  method <- match_choice(method, names(vote_methods))
  check_interval(0, level)
  panel <- as_panel(panel)
  require_closed(panel, "A rate for each class")
  require_method(method, panel)
  warn_few_groups(panel, if (has_gold(panel)) "gold" else "majority")
  scores <- cross_fitted_scores(panel, method)
  classes <- seq_along(panel$answers)
  by_class <- vctrs::vec_chop(
    scores, unname(split(seq_len(nrow(scores)), factor(scores$answer, classes)))
  )
  decided <- unique(scores$item)
  rates <- c(
    list(vote = vote_rates(panel, by_class, decided, level)),
    labelled_rates(panel, by_class, decided, level)
  )
  table <- vctrs::vec_rbind(!!!rates, .names_to = "estimator")
  class <- rep(classes, length(rates))
  new_result(
    c(list(class = panel$answers[sort(class)]), table[order(class), ]),
    "estimate_rate",
    level = level
  )
}

# A row for each item and candidate answer, with its `score` and its `credit`
# in the vote.
cross_fitted_scores <- function(panel, method) {
  scores <- if (count_labelled_units(panel) < 2) {
    run_core(core_score, panel, fit_rule(panel, method), task = "Voting")
  } else {
    folds <- cross_fitting_folds(panel, default_folds(panel))
    run_core(
      core_cross_score, as_evidence(panel), method, folds,
      task = "Cross-fitting"
    )
  }
  vctrs::new_data_frame(scores)
}

spread_over_items <- function(rows, column, panel) {
  replace(numeric(length(panel$items)), rows$item, rows[[column]])
}

# Items that were not `decided` get the mean of the others, so that on every
# item the classes add up to 1.
item_scores <- function(rows, panel, decided) {
  scores <- spread_over_items(rows, "score", panel)
  replace(scores, -decided, mean(scores[decided]))
}

vote_rates <- function(panel, by_class, decided, level) {
  plan <- bootstrap_plan(panel, decided, 0, level)
  rows <- lapply(by_class, function(rows) {
    passed <- spread_over_items(rows, "credit", panel)[decided]
    share_interval(ratio_sums(passed, plan$unit), plan)
  })
  rate_rows(rows, length(decided), "The interval ignores the vote's errors.")
}

rate_rows <- function(rows, n_items, note) {
  vctrs::data_frame(vctrs::vec_rbind(!!!rows), n_items = n_items, note = note)
}

labelled_rates <- function(panel, by_class, decided, level) {
  if (!has_gold(panel)) {
    unknown <- vctrs::data_frame(
      n_items = rep(0L, length(by_class)),
      note = "Needs gold on a random sample of the items."
    )
    return(list(gold = unknown, corrected = unknown))
  }
  plan <- bootstrap_plan(panel, labelled_items(panel), 0, level)
  unit <- item_units(panel, seq_along(panel$items))
  for_classes <- function(use) {
    lapply(seq_along(by_class), function(class) {
      use(
        panel$gold[plan$items] == class,
        item_scores(by_class[[class]], panel, decided)
      )
    })
  }
  slope <- common_slope(for_classes(\(y, f) slope_terms(y, f, plan$items)))
  gold <- for_classes(\(y, f) share_interval(ratio_sums(y, plan$unit), plan))
  corrected <- for_classes(\(y, f) corrected_rate(y, slope * f, plan, unit))
  note <- join_notes(if (plan$grouped) plan_caveat(plan))
  list(
    gold = rate_rows(gold, length(plan$items), note),
    corrected = rate_rows(corrected, length(panel$items), note)
  )
}

centre <- function(x) x - mean(x)

slope_terms <- function(y, f, labelled) {
  c(
    mean(centre(y) * centre(f[labelled])),
    mean(centre(f[labelled])^2), mean(centre(f)^2)
  )
}

# One slope for all classes keeps their rates adding up to 1. Taking the larger
# variance keeps labels on which the vote hardly varies from inflating it.
common_slope <- function(terms) {
  totals <- Reduce(`+`, terms)
  max(share(totals[1], max(totals[2:3])), 0, na.rm = TRUE)
}

# `y` is on the plan's items, and the `predicted` rate and `unit` on all.
corrected_rate <- function(y, predicted, plan, unit) {
  n <- length(y)
  residual <- y - predicted[plan$items]
  estimate <- min(max(mean(predicted) + mean(residual), 0), 1)
  # Each item's part in the estimate's error. The mean and the slope were
  # fitted to these residuals, which makes them look smaller.
  part <- centre(predicted) / length(predicted)
  part[plan$items] <- part[plan$items] +
    centre(residual) / sqrt(n * max(n - 2, 1))
  # One made-up miss of the vote stands for those that the labels didn't hit.
  variance <- sum(rowsum(part, unit, reorder = FALSE)^2) +
    (1 - n / length(predicted)) / n^2
  n_labels <- effective_items(ratio_sums(y, plan$unit))
  worth <- share(mean(y) * (1 - mean(y)), variance)
  wilson_interval(estimate, max(worth, n_labels, na.rm = TRUE), plan)
}
