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
#' Voters of one source whose names differ only by a number, and who do equally
#' well, are taken for samples of one model. The cascade then says how many to
#' ask, and takes them in the order of their numbers.
#'
#' @section Agreement and confidence:
#' A verdict's `agreement` is the chance that the full fit would give it too,
#' and decides when to stop. Its `confidence` is the chance that it is right,
#' from a second rule at each step. Where the full fit is often wrong, agreement
#' is high and confidence is not.
#'
#' A step stops at `agreement`, or higher where much is at stake. A
#' disagreement with the full fit costs less than a whole item, since the full
#' fit is often unsure there too. Where it costs up to 0.2 of an item,
#' `agreement` applies as it is, and a step where it costs twice that must have
#' twice the odds. `tidy()` gives each step's value as `stop_at`.
#'
#' @section A cascade for a promise:
#' A verdict can agree with the full fit and still be too unsure to go out
#' unchecked, so a plain cascade can promise less than its full fit. With
#' `error`, the steps also learn the full fit's confidence, and the cascade goes
#' on asking until it is nearly certain that the verdict will go out
#' (`release_at`) or that it won't (`give_up_at`). An item on the edge may be
#' put to all voters. Of six sets of those limits it takes the cheapest that
#' keeps at most 4 points fewer of the labelled items than the full fit does.
#' That takes more calls than a plain cascade, and most where the labels only
#' just bear the promise out. More labels, or a laxer error, then save calls.
#'
#' The cascade holds its row of [choose_threshold()] as `promise`, and
#' `predict()`, [run_cascade()] and [export_rule()] keep it by default.
#'
#' @inheritParams select_voters
#' @param agreement A number from 0 to 1: how sure the cascade must be of the
#'   full fit's verdict to stop. Higher values cost more and lose less.
#' @param max_size A whole number: the number of steps, which is the most voters
#'   asked about an item. By default as many of 6 as are worth their cost, and
#'   with `error` all voters, up to 100.
#' @param error A number between 0 and 1: the share of the verdicts that may be
#'   wrong. `NULL` promises nothing.
#' @param level A number: the probability with which that promise is to hold.
#'
#' @return A `voteworth_cascade`: an ordinary list that [saveRDS()] can store,
#'   with methods for `predict()`, `print()` and `autoplot()`. It holds no id or
#'   text of any item. `tidy()` gives a row for each `step`: its `voter`,
#'   `cost`, `stop_at`, `release_at` and `give_up_at`, the share of the items on
#'   which it is `asked`, and the source that it is a `sample_of`, if any.
#'
#'   The field `settings` has a row for this and other values of `agreement`, or
#'   with `error` for this one alone:
#' * `n_asked`, `cost`: their means over the panel's items.
#' * `accuracy`, `lower`, `upper`: of all verdicts, from the labelled items,
#'   with a 95% interval. The full fit, the order and the rules are fitted anew
#'   in each of 5 folds.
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
#' fit_cascade(panel, cost, error = 0.08)
fit_cascade <- function(panel, cost = NULL, agreement = 0.9, max_size = NULL,
                        error = NULL, level = 0.9) {
  check_number(agreement, min = 0, max = 1)
  if (!is.null(max_size)) check_number(max_size, min = 1, whole = TRUE)
  if (!is.null(error)) check_promise(error, level)
  panel <- as_panel(panel)
  refuse_scores(
    panel, "A cascade", "Choose voters with {.fn select_voters} instead."
  )
  require_gold(panel, "A cascade")
  if (labels_mislead(panel)) stop_on_gap(label_gap(panel), "Fitting")
  if (!is.null(error)) require_fair_labels(panel, "A promise")
  plan <- list(
    cost = align_costs(cost, panel), agreement = agreement,
    agreements = sort(union(agreement, if (is.null(error)) shown_agreements)),
    size = cascade_size(max_size, error), max_size = max_size %||% max_steps,
    may_shorten = is.null(max_size) && is.null(error), n_thrifty = -1L,
    samples = sample_sets(panel),
    aim = if (!is.null(error)) promise_aim(panel, error, level)
  )
  found <- find_steps(panel, plan)
  plan[c("size", "may_shorten", "n_thrifty")] <-
    list(found$n_searched, FALSE, found$n_thrifty)
  held_out <- if (can_hold_out(panel)) validate_cascade(panel, plan)
  build <- function(at) {
    steps <- with_variant(found$steps, found$variants[[at]])
    new_cascade(panel, steps, plan, held_out[[at]])
  }
  if (is.null(error)) {
    cascade <- build(match(agreement, plan$agreements))
    variants <- found$variants
  } else {
    chosen <- promising_cascade(build, plan$aim)
    cascade <- chosen$cascade
    variants <- list(list())
    held_out <- held_out[c(chosen$at, length(held_out))]
  }
  cascade$single <- best_single_voter(panel, plan)
  with_settings(cascade, panel, variants, plan$agreements, held_out)
}

# A variant is another set of limits at which the steps stop.
with_variant <- function(steps, variant) {
  steps[names(variant)] <- variant
  steps
}

# The most steps of a cascade for a promise, each of which holds two rules.
max_steps <- 100

# The number of steps that are searched for.
cascade_size <- function(max_size, error) {
  if (is.null(error)) max_size %||% 6 else min(max_size, 8)
}

shown_agreements <- c(0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 1)

# The `steps` as replay_cascade() takes them, their `variants` by agreement or
# for a promise, the `full` fit's rule, and how the order was searched for.
find_steps <- function(panel, plan) {
  found <- run_core(
    core_fit_cascade, as_evidence(panel), plan$cost,
    min(plan$size, length(plan$cost)), plan$may_shorten, plan$n_thrifty,
    plan$agreements,
    task = "Fitting the cascade"
  )
  voters <- panel$voters[first_samples(found$voter, plan$samples)]
  classes <- if (has_classes(panel)) panel$answers
  rules <- function(parameters) {
    lapply(seq_along(voters), function(step) {
      asked <- list(voters = voters[order(found$voter[seq_len(step)])])
      new_rule(asked, "stacked", parameters[[step]], classes)
    })
  }
  stop_at <- matrix(found$stop_at, ncol = length(plan$agreements))
  steps <- list(
    voters = voters, rules = rules(found$parameters),
    calibrations = rules(found$calibration),
    stop_at = stop_at[, 1],
    release_at = numeric(length(voters)), give_up_at = numeric(length(voters)),
    answers = classes
  )
  full <- new_rule(panel, "stacked", found$full, classes)
  varied <- if (is.null(plan$aim)) {
    variants <- apply(stop_at, 2, function(own) list(stop_at = own))
    list(steps = steps, variants = variants)
  } else {
    aim_steps(steps, full, panel, plan)
  }
  c(varied, list(
    full = full, n_thrifty = found$n_thrifty, n_searched = length(voters)
  ))
}

new_cascade <- function(panel, steps, plan, held_out) {
  at <- match(steps$voters, panel$voters)
  cascade <- structure(
    list2(
      format_version = format_version, !!!steps, cost = plan$cost[at],
      sample_of = plan$samples$source[at],
      calibrated = is.null(label_gap(panel)), agreement = plan$agreement,
      !!!encoding_of(panel),
      unused = c(panel$silent, setdiff(panel$voters, steps$voters)),
      n_items = length(panel$items), n_gold = length(labelled_items(panel)),
      n_voters = length(plan$cost), full_cost = sum(plan$cost),
      gap = recorded_gap(panel), held_out = NULL,
      baseline = new_baseline(panel, steps$voters)
    ),
    class = "voteworth_cascade"
  )
  cascade <- with_reliance(cascade, typical_items(cascade$baseline))
  if (is.null(held_out)) {
    return(cascade)
  }
  labelled <- take_items(panel, labelled_items(panel))
  fitted <- replay_cascade(labelled, cascade)
  with_held_out(cascade, verdict_record(labelled, held_out, fitted), panel)
}

# The held-out `answer` and `confidence` of the labelled items, for each
# variant, and last for the full fit.
validate_cascade <- function(panel, plan) {
  fold <- fixed_folds(panel, 5)[[1]]
  labelled <- labelled_items(panel)
  parts <- split(seq_along(labelled), fold[labelled])
  decided <- lapply(unname(parts), function(part) {
    others <- which(fold != fold[labelled[part[1]]])
    found <- find_steps(take_items(panel, others), plan)
    held_out <- take_items(panel, labelled[part])
    replays <- lapply(found$variants, function(variant) {
      replay_cascade(held_out, with_variant(found$steps, variant))
    })
    c(replays, list(apply_rule(held_out, found$full)))
  })
  back <- order(unlist(parts))
  lapply(seq_along(decided[[1]]), function(column) {
    field <- \(name) unlist(lapply(decided, \(x) x[[column]][[name]]))[back]
    list(answer = field("answer"), confidence = field("confidence"))
  })
}

# The voter that the labels would pick, with the held-out `accuracy` of picking
# so, and the `coverage` of the promise.
best_single_voter <- function(panel, plan) {
  if (!can_hold_out(panel)) {
    return(NULL)
  }
  fit <- fit_vote(panel, "best_voter")
  at <- which.max(fit$parameters$weight)
  list(
    voter = panel$voters[at], sample_of = plan$samples$source[at],
    cost = plan$cost[at],
    accuracy = stats::weighted.mean(fit$held_out$credit, fit$held_out$weight),
    coverage = if (!is.null(plan$aim)) {
      choose_threshold(fit, plan$aim$error, plan$aim$level)$coverage
    }
  )
}

# There is a variant for each of `agreements`.
with_settings <- function(cascade, panel, variants, agreements, held_out) {
  asked <- do.call(cbind, lapply(variants, share_asked, cascade, panel))
  cascade$asked <- asked[, match(cascade$agreement, agreements)]
  cascade$settings <- tibble(
    agreement = agreements, n_asked = colSums(asked),
    cost = colSums(asked * cascade$cost), cascade_accuracy(panel, held_out)
  )
  cascade
}

# The share of the items that reach each step.
share_asked <- function(variant, cascade, panel) {
  n_asked <- replay_cascade(panel, with_variant(cascade, variant))$n_asked
  ends <- tabulate(n_asked, length(cascade$voters))
  rev(cumsum(rev(ends))) / length(panel$items)
}

cascade_accuracy <- function(panel, held_out) {
  if (is.null(held_out)) {
    unknown <- list(accuracy = NA_real_, lower = NA_real_, upper = NA_real_)
    return(tibble(
      !!!unknown, !!!name_interval(unknown, "gain"),
      note = gap_note(recorded_gap(panel)) %||%
        "No accuracy: validation needs gold on two items or groups."
    ))
  }
  plan <- bootstrap_plan(panel, labelled_items(panel), 0, 0.95)
  gold <- panel$gold[plan$items]
  credit <- vapply(held_out, \(x) credit_match(x$answer, gold), as.double(gold))
  own <- credit[, -ncol(credit), drop = FALSE]
  accuracy <- share_interval(mean_sums(own, plan), plan)
  full <- credit[, ncol(credit)]
  gain <- difference_interval(mean_sums(own - full, plan), plan)
  tibble(
    !!!set_names(accuracy, c("accuracy", "lower", "upper")),
    !!!name_interval(gain, "gain"),
    note = join_notes(plan_caveat(plan), scope_note(panel))
  )
}
