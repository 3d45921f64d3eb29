#' Fit a rule that combines the votes
#'
#' Learns how to combine a panel's votes, from the votes themselves and from
#' whatever gold there is. [predict()][predict.voteworth_fit()] then decides
#' these items or new ones. A fit draws no random numbers.
#'
#' @section Methods:
#' * `"auto"`: `"stacked"` if any item has gold. Without gold, copies count once
#'   and voters are weighted by their agreement.
#' * `"stacked"` (needs gold): weights fitted jointly to the gold, so that
#'   shared errors count once. It starts from the weights without gold, so a
#'   handful of labels is safe to use.
#' * `"dawid_skene"`: the classic model of independent voters, each with a
#'   confusion matrix. It uses whatever gold there is.
#' * `"majority"`, `"shared_error"`, `"source"` (needs sources): the weights of
#'   [voter_weights()].
#' * `"best_voter"` (needs gold): the voter that is right most often.
#'
#' [voteworth-models] has the formulas, and [voteworth-results] says what they
#' gain on real panels and where they don't help. [compare_votes()] measures
#' them on yours.
#'
#' @section Confidence:
#' With gold, the confidence of `"auto"` and `"stacked"` is the probability that
#' the answer is right, on items like the panel's. Labels count with the weights
#' of their design (see [vote_panel()]). Where the votes show beyond doubt that
#' the labels were chosen, and `labelled` doesn't say how, a method that learns
#' from gold stops. Where they can't stand for the panel for another reason, a
#' fit still decides, but it is not `calibrated`, has no held-out figures and
#' can promise nothing.
#'
#' On an open panel an item's probabilities add up to less than 1, and the rest
#' is the chance that no voter is right.
#'
#' **Without gold, confidence is not a probability.** It is a share of the
#' weight, as it is for the other weighted methods. That of `"dawid_skene"`
#' holds only for independent voters, and is far too high for language models.
#'
#' @section Scores:
#' On a panel of scores a fit gives each item a number, and has these methods:
#' * `"auto"`: each voter is put on a common scale, turned round if it runs
#'   against the others, and weighted by its agreement with them. With gold it
#'   is `"stacked"`, a regression that starts from those weights.
#' * `"mean"`: the plain mean of the voters' z-scores. It turns no single voter
#'   round.
#' * `"best_voter"` (needs gold): the voter that correlates most with gold.
#'
#' With gold, every method answers on gold's scale, with an interval for items
#' like the labelled ones. With gold of 0 and 1 the answer is a probability.
#' Without gold, nothing shows which way is up if half the voters run backwards.
#' [voteworth-score-model] has the formulas.
#'
#' @inheritParams shared_errors
#' @param method A string: one of the methods below.
#' @param voters A character vector of the voters to use, such as those of a row
#'   of [select_voters()]; all by default.
#'
#' @return A `voteworth_fit`: an ordinary list that [saveRDS()] can store, with
#'   methods for [predict()][predict.voteworth_fit()], `print()`,
#'   [tidy()][tidy.voteworth_fit()] and `autoplot()`. Among its fields:
#' * `calibrated`: whether confidence is a probability.
#' * `held_out`: a tibble with a row for each labelled item, in the panel's
#'   order. It has its `weight`, and its `confidence` and `credit` (1 if right,
#'   and a share of 1 for a tie) under a fit to the other four of five folds. On
#'   scores it has its `gold` and its `answer`. It is `NULL` with fewer than two
#'   labelled items or groups, and where the labels don't stand for the panel.
#'
#' A fit holds no id or text of any item.
#' @export
#' @examples
#' set.seed(1)
#' accuracy <- c(a = 0.85, b = 0.6, c = 0.6, d = 0.6)
#' panel <- simulate_panel(500, accuracy, n_gold = 100)
#' fit <- fit_vote(panel)
#' fit
#' tidy(fit)
#' predict(fit, simulate_panel(5, accuracy))
fit_vote <- function(panel, method = "auto", voters = NULL) {
  method <- match_choice(method, names(vote_methods))
  panel <- as_panel(panel)
  require_method(method, panel)
  unused <- panel$silent
  if (!is.null(voters)) {
    if (!is_complete_text(voters) || length(voters) == 0) {
      stop_argument(voters, "names of voters", "voters", current_env())
    }
    check_known(voters, panel$voters, "voters", "voter", current_env())
    unused <- c(unused, setdiff(panel$voters, voters))
    panel <- keep_voters(panel, intersect(panel$voters, voters))
  }
  rule <- fit_rule(panel, method)
  learned <- has_name(rule$parameters, "n_labelled") ||
    "gold" %in% vote_methods[[method]]$needs
  if (learned && labels_mislead(panel)) stop_on_gap(label_gap(panel), "Fitting")
  n_votes <- voter_records(panel)$n_votes
  regular <- panel$voters[n_votes > length(panel$items) / 2]
  baseline <- new_baseline(panel)
  fitted_on <- list(
    calibrated = is_calibrated(method) && is.null(label_gap(panel)) &&
      has_name(rule$parameters, "n_labelled"),
    source = panel$source, unused = unused, regular = regular,
    reliance = new_reliance(rule, regular, typical_items(baseline)),
    score_limits = score_limits(panel),
    n_items = length(panel$items), n_gold = length(labelled_items(panel)),
    gap = recorded_gap(panel), held_out = NULL, baseline = baseline
  )
  fit <- structure(
    c(format_version = format_version, rule, encoding_of(panel), fitted_on),
    class = "voteworth_fit"
  )
  warn_constant_gold(fit)
  if (!can_hold_out(panel)) {
    return(fit)
  }
  # The folds follow the ids, so that a fit draws no random numbers.
  held_out <- cross_validate(panel, method, fixed_folds(panel, 5))
  labelled <- take_items(panel, held_out$items)
  with_held_out(fit, held_out_record(fit, labelled, held_out), panel)
}

# A rule for scores that is fitted to constant gold gives that value to all.
warn_constant_gold <- function(fit) {
  is_line <- has_name(fit$parameters, "link_score") && !has_interval(fit)
  if (is_line && fit$n_gold > 0) {
    warn_voteworth(
      c(
        "The gold doesn't vary on the items with votes, so every item gets the
        same answer and no interval.",
        i = "Label more items, or leave the gold out to rank the items."
      ),
      "constant_gold"
    )
  }
}

# A fit, stored or new, in today's format.
as_fit <- function(fit, call = caller_env()) {
  fit <- upgrade(fit, call)
  n_voters <- length(fit[["voters"]])
  parameters <- if (is.list(fit[["parameters"]])) fit$parameters
  check_fields(c(
    method = is_string(fit[["method"]], names(vote_methods)),
    voters = is_complete_text(fit[["voters"]]) && !anyDuplicated(fit$voters),
    parameters = is_named(parameters) && all(vapply(parameters, is.double, NA)),
    weight = length(parameters[["weight"]]) == n_voters,
    source = length(fit[["source"]]) %in% c(0, n_voters),
    reliance = has_reliance(fit),
    calibrated = is_bool(fit[["calibrated"]]),
    scale = is_string(fit[["scale"]], c("class", "score")),
    open = is_bool(fit[["open"]]) &&
      has_classes(fit) != is.null(fit[["answers"]])
  ), call)
  fit
}

has_reliance <- function(fit) {
  own <- fit[["reliance"]]
  is.list(own) && length(own$sway) == length(fit[["voters"]]) &&
    is_double(c(own$slack, unlist(own$sway)), finite = TRUE) &&
    length(own$slack) == 1 && is_bool(own$odds)
}
