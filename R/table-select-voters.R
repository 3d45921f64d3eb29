#' Which voters are worth paying for?
#'
#' Builds a panel one voter at a time, from the items with gold, and says how
#' accurate each panel on the way will be on new items.
#'
#' @details
#' Each step adds the voter that gains the most for its cost. The gain is in
#' the fitted vote's probability of the gold, or in its accuracy for a method
#' whose confidence is no probability. A score test picks the most promising
#' voters, and the vote is refitted with each of them. Under a `budget`, a
#' second search goes by gain alone, and the one that ends better is reported.
#' Both are greedy: a step never takes a voter back, so a better panel of the
#' same price may exist.
#'
#' A panel scores too well on the items that chose it. So `accuracy` measures
#' the selection itself: in each fold of a repeated 5-fold cross-validation, the
#' voters are selected and fitted anew, within the row's cost, and tested on the
#' held-out items. The folds may select other voters than the row names. Groups
#' stay together, ties get their share of the credit, and an item on which no
#' selected voter voted is a miss. Call [set.seed()] to repeat the accuracies;
#' the voters don't depend on it.
#'
#' Take the cheapest row whose accuracy is close to the best: the best of many
#' rows is itself a little lucky. Then pass its voters to [fit_vote()], whose
#' help page has results on real panels.
#'
#' On scores a step gains the variance of gold that it explains, so a voter
#' whose scale runs backwards is as useful as any. The table then has
#' `correlation` and `rmse`, as in [compare_votes()], and the gain is over the
#' plain mean.
#'
#' @inheritParams effective_votes
#' @param max_size A whole number: the most voters in a panel. By default the
#'   selection ends with all voters, or after 25 steps.
#' @param cost A numeric vector named by voter: what each one's vote on an item
#'   costs, at least 0. By default 1 each. Or a data frame of `voter` and
#'   `cost`, such as that of [collect_votes()], for each voter's mean.
#' @param budget A number: the most that a panel may cost for an item.
#' @param by A string: a step adds one `"voter"`, or all voters of a `"source"`.
#' @param method A string: the method of [fit_vote()] that combines the votes.
#'
#' @return A tibble with a row for each step, cheapest first:
#' * `size`, `voters`: the number of voters, and a list of their names in the
#'   order of selection.
#' * `cost`: the sum of their costs.
#' * `accuracy`, with its interval from `lower` to `upper`.
#' * `effective_votes`: those of the row's voters, by `"error"`.
#' * `gain`, `gain_lower`, `gain_upper`: the accuracy less that of the majority
#'   of all voters, on the same items.
#' * `balanced_accuracy` and `gain_over_constant`, with their intervals, as in
#'   [compare_votes()]. A row whose `gain_over_constant` is 0 or less is no more
#'   accurate than asking nobody, whatever its `gain`.
#' * `n_items`: the items with gold.
#' * `note`: why a figure is `NA`, or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(300, c(a = 0.85, b = 0.8, c = 0.75, d = 0.55))
#' best <- select_voters(panel, max_size = 3)
#' best
#' fit_vote(panel, voters = best$voters[[3]])
#'
#' select_voters(panel, cost = c(a = 10, b = 2, c = 1, d = 1), budget = 5)
select_voters <- function(panel, max_size = NULL, cost = NULL, budget = NULL,
                          by = c("voter", "source"), method = "auto",
                          resamples = 1000, level = 0.95) {
  if (!is.null(max_size)) check_number(max_size, min = 1, whole = TRUE)
  if (!is.null(budget)) check_number(budget, min = 0)
  by <- match_choice(by, c("voter", "source"))
  method <- match_choice(method, names(vote_methods))
  check_interval(resamples, level)
  panel <- as_panel(panel)
  require_gold(panel, "Selecting voters")
  if (by == "source") require_sources(panel, "Selecting by source")
  require_method(method, panel)

  search <- plan_search(panel, align_costs(cost, panel), by, method, max_size)
  taken <- run_core(
    core_select, as_evidence(panel), search,
    if (is.null(max_size)) default_steps else search$max_size, budget %||% Inf,
    task = "Selecting voters"
  )
  if (length(taken) == 0) stop_nothing_fits(search, by)
  added <- lapply(search$additions[taken], function(at) panel$voters[at])
  voters <- lapply(seq_along(added), function(step) unlist(added[1:step]))
  costs <- cumsum(search$costs[taken])
  scores <- validate_selection(
    panel, search, costs, lengths(voters), resamples, level
  )
  worth <- selected_worth(panel, voters)
  if (resamples > 0) warn_few_groups(panel, "gold")
  figures <- tibble(
    scores[1:3],
    effective_votes = worth$estimate, scores[-c(1:3, length(scores))],
    n_items = length(labelled_items(panel)),
    note = add_note(scores$note, worth$note)
  )
  columns <- list2(
    size = lengths(voters), voters = voters, cost = costs,
    !!!without_figures(figures, gap_note(label_gap(panel)))
  )
  new_result(columns, "selection", method = method, level = level)
}

default_steps <- 25

# The cost of each of the panel's voters.
align_costs <- function(cost, panel, call = caller_env()) {
  if (is.null(cost)) {
    return(rep(1, length(panel$voters)))
  }
  if (is.data.frame(cost) && is.numeric(cost[["cost"]]) &&
    has_name(cost, "voter")) {
    cost <- vapply(split(cost$cost, as_label(cost$voter)), mean_defined, 1)
    cost <- cost[names(cost) %in% panel$voters]
  }
  if (!is.numeric(cost) || !is_named(cost)) {
    expected <- "numbers named by voter, or a table of `voter` and `cost`"
    stop_argument(cost, expected, "cost", call)
  }
  check_unique_names(names(cost), "Costs", call)
  check_known(names(cost), c(panel$voters, panel$silent), "cost", "voter", call)
  aligned <- as.double(cost[match(panel$voters, names(cost))])
  faulty <- !is.finite(aligned) | aligned < 0
  if (any(faulty)) {
    stop_voteworth(
      c(
        "{.arg cost} is missing, infinite or negative for
        {first_few(panel$voters[faulty])}.",
        i = "Give every voter a cost of at least 0."
      ),
      "cost",
      call = call
    )
  }
  aligned
}

# The search as src/selection.cpp reads it. An addition is the voters that one
# step can add; additions come sorted by name, which settles ties.
plan_search <- function(panel, cost, by, method, max_size) {
  owner <- if (by == "source") panel$source else panel$voters
  sorted <- order_values(panel$voters)
  additions <- unname(
    split(sorted, match(owner[sorted], sort_text(unique(owner))))
  )
  list(
    method = method,
    calibrated = is_calibrated(method),
    additions = additions,
    costs = vapply(additions, function(at) sum(cost[at]), numeric(1)),
    max_size = min(max_size, length(panel$voters))
  )
}

stop_nothing_fits <- function(search, by, call = caller_env()) {
  small <- lengths(search$additions) <= search$max_size
  stop_voteworth(
    if (any(small)) {
      c(
        "No {by} is within {.arg budget}.",
        i = "The cheapest costs {format(min(search$costs[small]))}."
      )
    } else {
      c(
        "No source is within {.arg max_size}, which counts voters.",
        i = "The smallest has {min(lengths(search$additions))}."
      )
    },
    "nothing_fits",
    call = call
  )
}

# Each step's held-out figure with its interval, its `gain`, and last a `note`.
validate_selection <- function(panel, search, costs, sizes, resamples, level) {
  plan <- bootstrap_plan(panel, labelled_items(panel), resamples, level)
  folds <- random_folds(panel, 5, default_repeats(panel))
  held_out <- run_core(
    core_validate_selection, as_evidence(panel), search, costs, folds,
    task = "Validating the selection"
  )
  shape <- c(length(plan$items), length(folds), length(costs))
  table <- held_out_table(
    panel, lapply(held_out, array, shape),
    cross_validate(panel, answer_kind(panel)$baseline, folds)$credit, plan,
    # A voter picked by luck casts one of the panel's votes.
    picking_variance(panel, plan) / sizes^2
  )
  without_figures(table, if (plan$n_units < 2) {
    paste0(
      "No ", answer_kind(panel)$measure,
      ": validation needs gold on two items or groups."
    )
  })
}

# The effective votes of each step's voters, with a note where there are none.
selected_worth <- function(panel, voters) {
  panel <- take_items(panel, labelled_items(panel))
  panel <- keep_voters(panel, voters[[length(voters)]])
  error <- dependence_methods[dependence_methods$method == "error", ]
  worth <- vctrs::vec_rbind(!!!lapply(voters, function(own) {
    dependence_table(keep_voters(panel, own), error, 0, 0.95)
  }))
  reason <- paste("No effective votes.", worth$note)
  list(
    estimate = worth$estimate,
    note = ifelse(is.na(worth$estimate), reason, NA_character_)
  )
}
