#' Ask the next voter only while the verdict is in doubt
#'
#' Learns an order in which to ask the voters, and a rule to apply after each.
#' Easy items stop after one or two voters, so a cascade costs a fraction of the
#' full panel and loses little of its accuracy.
#' [predict()][predict.voteworth_cascade()] replays it on votes that you have,
#' and [run_cascade()] asks the voters. It draws no random numbers.
#'
#' @section How it is fitted:
#' A hundred labels are too few to choose an order and a rule for each step. So
#' [fit_vote()] on all voters, the *full fit*, decides up to 2,000 of the items,
#' and the steps learn to give its verdicts. Unlabelled items therefore help.
#' The order comes from the search of [select_voters()], and each rule is
#' `"stacked"`.
#'
#' Where costs differ, several orders compete, from the best voters first to the
#' best value first. The winner has the least sum of lost accuracy and cost,
#' where a call to one of the best voters counts as half a point of accuracy. By
#' default the same sum decides the number of steps.
#'
#' @section Confidence:
#' **A cascade's confidence is the probability that the full fit would give the
#' same verdict.** It is not the probability of being right: where the full fit
#' is often wrong, so is a confident cascade. That is the column `probability`
#' of its verdicts, from a second rule at each step that is fitted to the gold.
#' A cascade's threshold, from [choose_threshold()], applies to that column.
#'
#' A step stops at `confidence`, or higher where much is at stake. A
#' disagreement with the full fit costs less than a whole item, since the full
#' fit is often unsure there too. Where it costs up to 0.2 of an item,
#' `confidence` applies as it is, and a step where it costs twice that must have
#' twice the odds. `tidy()` gives each step's value as `stop_at`. An answer that
#' is none of the panel's classes, such as a refusal, never stops the cascade.
#'
#' @inheritParams select_voters
#' @param confidence A number from 0 to 1: how sure a verdict must be for the
#'   cascade to stop. Higher values cost more and lose less.
#' @param max_size A whole number: the number of steps, which is the most voters
#'   asked about an item. By default as many of 6 as are worth their cost.
#'
#' @return A `voteworth_cascade`: an ordinary list that [saveRDS()] can store,
#'   with methods for `predict()`, `print()` and `autoplot()`. `tidy()` gives a
#'   row for each `step`: its `voter`, `cost`, `stop_at`, and the share of the
#'   items on which it is `asked`.
#'
#'   The field `settings` has a row for this and other values of `confidence`:
#' * `n_asked`, `cost`: their means over the panel's items.
#' * `accuracy`, `lower`, `upper`: on the labelled items, with a 95% interval.
#'   The full fit, the order and the rules are fitted anew in each of 5 folds.
#' * `gain`, `gain_lower`, `gain_upper`: that accuracy less the full fit's.
#' * `note`: why a figure is `NA`, or what to mind.
#' @seealso `vignette("production")`, which has results on real panels.
#' @export
#' @examples
#' set.seed(1)
#' accuracy <- c(large = 0.9, medium = 0.82, small = 0.8, tiny = 0.7)
#' panel <- simulate_panel(1000, accuracy, n_gold = 200)
#' cost <- c(large = 10, medium = 3, small = 1, tiny = 0.5)
#' cascade <- fit_cascade(panel, cost)
#' cascade
#' autoplot(cascade)
#' predict(cascade, simulate_panel(5, accuracy))
fit_cascade <- function(panel, cost = NULL, confidence = 0.9, max_size = NULL) {
  check_number(confidence, min = 0, max = 1)
  if (!is.null(max_size)) check_number(max_size, min = 1, whole = TRUE)
  panel <- as_panel(panel)
  refuse_scores(
    panel, "A cascade", "Choose voters with {.fn select_voters} instead."
  )
  require_gold(panel, "A cascade")
  cost <- align_costs(cost, panel)
  confidences <- sort(union(confidence, shown_confidences))
  chosen <- match(confidence, confidences)
  found <- run_core(
    core_fit_cascade, as_evidence(panel), cost,
    min(max_size %||% default_cascade_size, length(cost)), is.null(max_size),
    confidences,
    task = "Fitting the cascade"
  )
  stop_at <- matrix(found$stop_at, ncol = length(confidences))
  cascade <- new_cascade(panel, found, cost, confidence, stop_at[, chosen])
  asked <- matrix(apply(stop_at, 2, share_asked, cascade, panel), nrow(stop_at))
  held_out <- validate_cascade(panel, found, cost, confidences)
  cascade$asked <- asked[, chosen]
  cascade$settings <- tibble(
    confidence = confidences, n_asked = colSums(asked),
    cost = colSums(asked * cascade$cost), cascade_accuracy(panel, held_out)
  )
  if (!is.null(held_out)) {
    labelled <- take_items(panel, labelled_items(panel))
    verdicts <- function(x) list(answer = x$answer, confidence = x$probability)
    cascade$held_out <- verdict_record(
      labelled, verdicts(lapply(held_out, function(values) values[, chosen])),
      verdicts(replay_cascade(labelled, cascade))
    )
  }
  cascade
}

default_cascade_size <- 6
shown_confidences <- c(0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1)

new_cascade <- function(panel, found, cost, confidence, stop_at) {
  voters <- panel$voters[found$voter]
  classes <- if (has_classes(panel)) panel$answers
  rules <- function(parameters) {
    lapply(seq_along(voters), function(step) {
      asked <- list(voters = panel$voters[sort(found$voter[seq_len(step)])])
      new_rule(asked, "stacked", parameters[[step]], classes)
    })
  }
  structure(
    list2(
      format_version = format_version,
      voters = voters, cost = cost[found$voter], calibrated = TRUE,
      rules = rules(found$parameters), calibrations = rules(found$calibration),
      stop_at = stop_at, confidence = confidence, answers = classes,
      !!!encoding_of(panel),
      unused = c(panel$silent, setdiff(panel$voters, voters)),
      n_items = length(panel$items), n_gold = length(labelled_items(panel)),
      n_voters = length(cost), full_cost = sum(cost),
      baseline = new_baseline(panel, voters)
    ),
    class = "voteworth_cascade"
  )
}

is_cascade <- function(x) inherits(x, "voteworth_cascade")

as_cascade <- function(cascade, call = caller_env()) {
  if (!is_cascade(cascade)) {
    stop_argument(cascade, "a cascade from `fit_cascade()`", "cascade", call)
  }
  cascade <- upgrade(cascade, call)
  voters <- cascade[["voters"]]
  one_a_step <- function(x) length(x) == length(voters) && !anyNA(x)
  rule_fits <- function(rule, step) {
    is.list(rule) && setequal(rule$voters, voters[seq_len(step)]) &&
      is_named(rule$parameters) && all(vapply(rule$parameters, is.double, NA))
  }
  rules_fit <- function(rules) {
    one_a_step(rules) && all(unlist(Map(rule_fits, rules, seq_along(rules))))
  }
  check_fields(c(
    voters = is_complete_text(voters) && length(voters) > 0,
    cost = is.double(cascade[["cost"]]) && one_a_step(cascade$cost),
    stop_at = is.double(cascade[["stop_at"]]) && one_a_step(cascade$stop_at),
    rules = rules_fit(cascade[["rules"]]),
    calibrations = rules_fit(cascade[["calibrations"]]),
    open = identical(cascade[["open"]], is.null(cascade[["answers"]]))
  ), call)
  cascade
}

# What choose_threshold(), check_drift() and export_rule() take as `fit`.
as_fit_or_cascade <- function(fit, call = caller_env()) {
  if (is_cascade(fit)) {
    return(as_cascade(fit, call))
  }
  if (!inherits(fit, "voteworth_fit")) {
    stop_argument(fit, "from `fit_vote()` or `fit_cascade()`", "fit", call)
  }
  as_fit(fit, call)
}

# As apply_rule(), with `n_asked` and `probability`. The panel may have other
# voters too.
replay_cascade <- function(panel, cascade) {
  steps <- lapply(seq_along(cascade$voters), function(step) {
    rule <- cascade$rules[[step]]
    list(
      voter = match(cascade$voters[step], panel$voters, nomatch = 0),
      place = match(cascade$voters[seq_len(step)], rule$voters),
      calibration = cascade$calibrations[[step]]$parameters,
      parameters = rule$parameters, stop_at = cascade$stop_at[step]
    )
  })
  run_core(
    core_replay_cascade, panel, steps, length(cascade$answers),
    task = "Voting"
  )
}

# The share of the items that reach each step.
share_asked <- function(stop_at, cascade, panel) {
  cascade$stop_at <- stop_at
  ends <- tabulate(replay_cascade(panel, cascade)$n_asked, length(stop_at))
  rev(cumsum(rev(ends))) / length(panel$items)
}

# The held-out `answer` and `probability`, as matrices of the labelled items by
# the confidences and last the full fit.
validate_cascade <- function(panel, found, cost, confidences) {
  if (count_labelled_units(panel) < 2) {
    return(NULL)
  }
  held_out <- run_core(
    core_validate_cascade, as_evidence(panel), cost, length(found$voter),
    found$n_thrifty, confidences, fixed_folds(panel, 5), labelled_items(panel),
    task = "Validating the cascade"
  )
  lapply(held_out, matrix, ncol = length(confidences) + 1)
}

cascade_accuracy <- function(panel, held_out) {
  if (is.null(held_out)) {
    unknown <- list(accuracy = NA_real_, lower = NA_real_, upper = NA_real_)
    return(tibble(
      !!!unknown, !!!name_interval(unknown, "gain"),
      note = "No accuracy: validation needs gold on two items or groups."
    ))
  }
  plan <- bootstrap_plan(panel, labelled_items(panel), 0, 0.95)
  credit <- apply(held_out$answer, 2, credit_match, panel$gold[plan$items])
  full <- credit[, ncol(credit)]
  sums <- function(values) {
    as.list(vctrs::vec_rbind(!!!lapply(seq_len(ncol(values) - 1), function(at) {
      unlist(ratio_sums(values[, at], plan$unit))
    })))
  }
  accuracy <- share_interval(sums(credit), plan)
  tibble(
    !!!set_names(accuracy, c("accuracy", "lower", "upper")),
    !!!name_interval(difference_interval(sums(credit - full), plan), "gain"),
    note = join_notes(plan_caveat(plan), label_sample_note(panel))
  )
}
