#' Is this release worse than the last?
#'
#' Compares each slice, such as a new release, with a `baseline`, and says
#' whether it is shown to be less than `margin` worse. Run it as often as you
#' like while labels come in: a release that is worse by `margin` or more passes
#' with a chance of at most `1 - level` over all the runs. Higher is better. If
#' `"yes"` marks a fault, give `value = c(yes = 0, no = 1)`, and negate scores
#' that count faults.
#'
#' The figure is the `"corrected"` difference of [estimate_difference()]. It
#' rests on each slice's own labels, so judges that favour the new release
#' can't get it through, and a release without labels never passes. Its interval
#' is wider than one for a single look. It reaches
#' \deqn{\sqrt{\frac{t + 1}{t} \log\frac{t + 1}{(1 - level)^2}}}{
#'   sqrt((t + 1) / t * log((t + 1) / (1 - level)^2))}
#' standard errors either way, where \eqn{t} is 0.08 times the labels of the
#' slice or of the baseline, whichever has fewer. That is about 3.1 in place of
#' 1.96.
#'
#' @section Rare faults:
#' A few very bad answers that the judges miss can sink a mean and not show in
#' the labels. So each slice's variance has one made-up miss from one end of the
#' scale to the other. For scores, the ends are the lowest and highest of the
#' labels, and of the votes if they are on the labels' scale.
#'
#' The true ends may lie further out. So scores other than 0 and 1 pass only
#' once the release and the baseline each have enough labels to meet a fault of
#' one item in twenty with the chance `level`: 59 at 95%. Until then `lower` is
#' `-Inf`. A rarer fault that scores far below every label and vote can still
#' pass more often than `level` allows. If you fear one, gate on its rate too.
#'
#' @section In continuous integration:
#' This script, run by `Rscript`, fails the job unless every release passes.
#'
#' ```r
#' library(voteworth)
#' votes <- read_votes("votes.csv", gold = "labels.csv")
#' gate <- check_release(votes, by = "system", baseline = "v1", margin = 0.1)
#' print(gate)
#' if (any(gate$decision != "pass")) quit(status = 1)
#' ```
#'
#' @inheritParams estimate_difference
#' @param baseline A string or number: the slice to compare the others with. The
#'   values of several columns of `by` are joined by commas.
#' @param margin A number of at least 0, on the scale of the means: how much
#'   worse a release may be. Five points of a pass rate are 0.05.
#' @param level A number from 0.5 to 0.9999: the chance that a row's intervals
#'   hold the truth at every run.
#'
#' @return A tibble with a row for each slice but `baseline`, after the columns
#'   of `within` and `by`.
#' * `estimate`: the slice's mean minus the baseline's, from `lower` to `upper`.
#' * `decision`: `"pass"` if `lower` is above `-margin`, `"fail"` if `upper` is
#'   below it, and otherwise `"undecided"`.
#' * `n_more`: about how many more labels should decide it, as the `n` of
#'   [sample_items()] with the same `by`. That tops up every slice, so leave out
#'   the releases that no longer matter. With `within` it is for that question's
#'   panel, from [split()][split.voteworth_panel]. It is 0 once decided, and
#'   `NA` where no labels would help.
#' * `note`: why a figure is `NA`, or what to mind.
#'
#' Where three other slices have labels, the print adds the `"pooled"` forecast
#' for a release that has too few. It decides nothing.
#' @export
#' @examples
#' set.seed(1)
#' system <- rep(c("v1", "v2"), each = 2000)
#' right <- rbinom(4000, 1, 0.7)
#' votes <- replicate(3, ifelse(runif(4000) < 0.9, right, 1 - right))
#' with_labels <- function(labelled) {
#'   vote_panel(
#'     votes,
#'     gold = replace(right, !labelled, NA), group = rep(1:2000, 2),
#'     item_data = data.frame(system)
#'   )
#' }
#' check_release(with_labels(1:4000 <= 300), "system", "v1", margin = 0.1)
#' check_release(with_labels(rep(1:2000 <= 300, 2)), "system", "v1", 0.1)
check_release <- function(panel, by = NULL, baseline, margin, value = NULL,
                          within = NULL, level = 0.95) {
  with_argument_class(check_required(baseline))
  with_argument_class(check_required(margin))
  check_number(margin, min = 0)
  check_interval(0, level)
  call <- current_env()
  panel <- as_graded_panel(panel, by, within)
  keys <- compared_slices(panel)$keys
  base <- find_baseline(baseline, key_names(keys))
  over_questions(panel, within, function(panel) {
    value <- class_values(panel, value, call)
    grading <- new_grading(panel, panel_slices(panel, NULL), "auto", call)
    outcome <- grading$outcomes$of(value)
    check_margin(margin, outcome$range, call)
    # A question may lack some of the slices.
    at <- vctrs::vec_match(keys, grading$keys)
    gate <- gate_rows(grading, outcome, at[-base], at[base], margin, level)
    releases <- seq_len(nrow(keys))[-base]
    rows <- with_slice_keys(gate$rows, list(keys = keys), releases, call)
    graded_result(
      rows, "check_release", figures = outcome, level = level,
      by = names(keys), baseline = key_names(keys)[base], margin = margin,
      leaderboard = list(columns = hash_columns(rows), slices = gate$forecast)
    )
  })
}

find_baseline <- function(baseline, names, call = caller_env()) {
  if (!is.atomic(baseline) || length(baseline) != 1 || is.na(baseline)) {
    stop_argument(baseline, "the name of one slice", "baseline", call)
  }
  at <- match_label(clean_label(baseline, call), names, fold = TRUE)
  if (is.na(at)) {
    check_known(as_label(baseline), names, "baseline", "slice", call)
  }
  at
}

# A margin of 5, meant as points, would pass everything.
check_margin <- function(margin, range, call) {
  if (!is.null(range) && margin >= diff(range)) {
    stop_voteworth(
      c(
        "{.arg margin} is {margin}, and no two means can differ by more than
        {diff(range)}.",
        i = "Five points of a rate are {.code margin = 0.05}."
      ),
      "argument",
      call = call
    )
  }
}

# The `rows` of slices `a` against `base`, and the `forecast` of those that have
# no figure. A slice that the grading lacks is NA.
gate_rows <- function(grading, outcome, a, base, margin, level) {
  figures <- grade_outcome(grading, outcome)
  corrected <- with_score_miss(figures$corrected, grading, outcome)
  b <- rep(base, length(a))
  n <- pmin(grading$n_gold[a], grading$n_gold[b])
  n[is.na(n)] <- 0
  rows <- vctrs::list_unchop(
    lapply(split(seq_along(a), n), function(at) {
      # Past 8 standard errors a level is 1 to the precision of a double.
      reach <- min(anytime_reach(n[at[1]], level), 8)
      difference_intervals(corrected, a[at], b[at], 2 * stats::pnorm(reach) - 1)
    }),
    indices = unname(split(seq_along(a), n)), name_spec = zap()
  )
  needed <- labels_to_pass(outcome, level)
  early <- n < needed & !is.na(rows$lower)
  rows$lower[early] <- -Inf
  rows$decision <- first_reason(
    pass = rows$lower > -margin, fail = rows$upper < -margin, undecided = TRUE
  )
  absent <- is.na(a) | is.na(b)
  open <- rows$decision == "undecided" & !absent
  plan <- labels_to_decide(
    grading, outcome, corrected, a[open], base, margin, level
  )
  rows$n_more <- replace(ifelse(absent, NA, 0L), open, plan$n_more)
  rows$note <-
    ifelse(is.na(a), "It has no items.", "The baseline has no items.")
  rows$note[!absent] <-
    difference_notes(corrected$note, grading$names, a[!absent], b[!absent])
  rows$note <- add_note(
    rows$note, sprintf("A pass on scores needs %d labels a side.", needed),
    early & open
  )
  rows$note[open] <- add_note(rows$note[open], plan$note)
  forecast <- difference_intervals(figures$pooled, a, b, level)
  forecast[!is.na(rows$estimate), ] <- NA
  list(rows = rows, forecast = forecast)
}

# The corrected figures with the `span` of their scale. Scores get the made-up
# miss across it that classes have.
with_score_miss <- function(corrected, grading, outcome) {
  if (!is.null(outcome$range) || is.null(grading$labelled)) {
    return(c(corrected, list(span = diff(outcome$range %||% c(0, 0)))))
  }
  votes <- if (outcome$vote_scale == "gold") outcome$vote_limits
  corrected$span <- diff(range(outcome$gold, votes))
  miss <- (corrected$span * largest_weight(grading$labelled))^2
  corrected$covariance <- add_diagonal(corrected$covariance, miss)
  corrected$se <- sqrt(corrected$se^2 + miss)
  corrected
}

# No miss stands for a score beyond all that were seen. So scores need the
# labels that would meet a fault of this share of the items.
rarest_fault <- 0.05

labels_to_pass <- function(outcome, level) {
  if (is.null(outcome$range)) ceiling(log(1 - level, 1 - rarest_fault)) else 0
}

# The standard errors that an estimate from `n` labels stays within at every n
# at once: Robbins's normal mixture, narrowest at about 100 labels.
anytime_reach <- function(n, level) {
  t <- 0.08 * n
  sqrt((t + 1) / t * log((t + 1) / (1 - level)^2))
}

# The labels of each slice that show how far scores are from gold.
first_gate_labels <- 50

# For slices `a`, the `n_more` labels that should decide them against `base`
# nine times in ten, if all slices are topped up evenly, and a `note`.
labels_to_decide <- function(grading, outcome, corrected, a, base, margin,
                             level) {
  has <- grading$n_gold
  size <- grading$n_items
  each <- function(n, slice) pmin(pmax(n, has[slice]), size[slice])
  most <- pmax(size[a], size[base])
  needed <- labels_to_pass(outcome, level)
  least <- pmin(has[a], has[base]) + 5
  least <- pmin(pmax(least, min_planning_labels, needed), most)
  plan <- gate_plan(grading, outcome)
  enough <- function(n) n >= first_gate_labels
  if (!is.null(plan)) {
    expected <- expected_gap(corrected, plan, a, base, has, margin)
    enough <- function(n) {
      reach <- anytime_reach(pmin(each(n, a), each(n, base)), level)
      variance <- expected$variance(each(n, a), each(n, base))
      (reach + stats::qnorm(0.9)) * sqrt(variance) <= expected$distance
    }
  }
  n <- smallest_enough(enough, least, most)
  n_more <- vapply(n, \(n) sum(each(n, seq_along(has)) - has), 0)
  n_more <- pmax(n_more, grading$n_lacking)
  spent <- has[a] == size[a] & has[base] == size[base]
  small <- pmin(size[a], size[base]) < needed
  list(
    n_more = as.integer(replace(n_more, spent | small | is.na(n_more), NA)),
    note = first_reason(
      "All items have labels, so only more items can decide it." = spent,
      "Only more items can let it pass." = small,
      "Even with all items labelled it may stay undecided." =
        !is.null(plan) & !is.na(n_more) & !enough(most)
    )
  )
}

# NULL for scores whose spread no labels show yet.
gate_plan <- function(grading, outcome) {
  n_slices <- length(grading$n_gold)
  if (length(grading$labelled$items) >= min_planning_labels) {
    label_plan(grading, outcome)
  } else if (!is.null(outcome$range)) {
    list(
      covariance = diag(0, n_slices),
      residual = rep(diff(outcome$range)^2 / 4, n_slices)
    )
  }
}

# The `distance` of each difference from the margin that is planned for, and its
# `variance()` with so many labels on either side.
expected_gap <- function(corrected, plan, a, base, has, margin) {
  b <- rep(base, length(a))
  fixed <- difference_variance(plan$covariance, a, b)
  of_slices <- function(n, slices) {
    even <- even_labels(plan, n, slices)
    plan$residual[slices] / even$variance + (corrected$span / even$miss)^2
  }
  from_labels <- function(n_a, n_b) of_slices(n_a, a) + of_slices(n_b, b)
  now <- difference_se(corrected, a, b)^2
  # Labels on the same groups do better than independent ones.
  effect <- clamp((now - fixed) / from_labels(has[a], has[b]), c(0.25, 4))
  effect[is.na(effect) | pmin(has[a], has[b]) < min_planning_labels] <- 1
  # A release is taken to be equal, as far as its labels don't say otherwise.
  gap <- corrected$estimate[a] - corrected$estimate[b]
  prior <- pmax(margin^2, gap^2 - now)
  gap <- gap * share(prior, prior + now)
  list(
    distance = abs(replace(gap, is.na(gap), 0) + margin),
    variance = \(n_a, n_b) fixed + effect * from_labels(n_a, n_b)
  )
}
