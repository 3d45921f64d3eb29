#' Is voting better than asking one voter?
#'
#' Scores ways to combine the votes on labelled items that they were not fitted
#' to, beside single voters.
#'
#' @details
#' `methods` are those of [fit_vote()], and two baselines:
#'
#' * `"hindsight_voter"`: the voter that did best on the scored items. Nobody
#'   could have known it in advance, and its accuracy and interval are too high.
#'   `"best_voter"`, picked on the training items, is the fair rival of a vote.
#' * `"commonest_class"`, on a closed panel: always giving the commonest gold
#'   class of the scored items. Where classes are about equally common, that too
#'   is a little lucky.
#'
#' Cross-validation deals the labelled items into folds at random, keeping
#' groups together. Each fold is decided by rules that learned everything from
#' the other folds and the unlabelled items. Past 100,000 unlabelled votes, or
#' 1,000 a voter if that is more, an even sample stands in for those items. An
#' abstention is a miss with no confidence. Fits and figures weight the labels
#' by how they were drawn; see [vote_panel()].
#'
#' Intervals resample the scored items, or whole groups, with gains paired item
#' by item. Each resample draws on one repeat, so repeats steady the estimate
#' and don't narrow the interval. Two made-up items, one on either side, keep
#' it from collapsing when few items differ. The intervals of `"best_voter"` are
#' widened for the luck of the pick, which all folds share. Other fits have a
#' little of that luck too, so doubt a gain of under a point even where its
#' interval excludes 0. Call [set.seed()] to repeat a result.
#'
#' @section Scores:
#' On scores the table has `correlation`, Pearson's with gold, in place of
#' `accuracy`, and `rmse`, the root mean squared error on gold's scale. The gain
#' is over `"mean"`, the plain mean of the voters' z-scores. There is no
#' confidence, and an item without a vote counts as an average one. Each fold's
#' answers are standardised before they are correlated, as a fold's mean gold
#' runs against that of the others.
#'
#' @inheritParams effective_votes
#' @param methods A character vector of methods; by default all that apply but
#'   `"stacked"`, which is the same fit as `"auto"`.
#' @param split A string: `"cv"` for repeated cross-validation, or `"alternate"`
#'   to train on the labelled items at odd positions of the panel and score
#'   those at even ones. One split of a small panel is mostly luck, and this one
#'   ignores groups, with a warning.
#' @param ties A string: a tie between \eqn{k} answers, one of them right, earns
#'   \eqn{1/k} with `"split"`, and goes to the answer that sorts `"first"`
#'   otherwise.
#' @param folds,repeats Whole numbers, for `split = "cv"`. By default there
#'   are 5 repeats of 10 folds, falling to one of 5 folds at 2,000 labels, where
#'   the luck of the folds is small.
#'
#' @return A tibble with a row for each method:
#' * `method`, `accuracy`, and its interval from `lower` to `upper`.
#' * `gain` in accuracy over the majority, with `gain_lower` and `gain_upper`.
#' * A vote's mean `confidence`, and `overconfidence`: that minus its accuracy,
#'   with `overconfidence_lower` and `overconfidence_upper`.
#' * `balanced_accuracy`: the mean over the gold classes of the accuracy within
#'   each, so that a rare class counts as much as a common one. Guessing gets
#'   \eqn{1/K} of \eqn{K} classes, however skewed they are. The rules are still
#'   fitted for plain accuracy.
#' * `gain_over_constant`: the accuracy less that of `"commonest_class"`, which
#'   is what the voters add to asking nobody. Both need classes, are `NA` on an
#'   open panel, and have intervals in columns that end in `_lower` and
#'   `_upper`.
#' * `n_items` scored.
#' * `kind` (`"vote"`, `"voter"` or `"constant"`) and `label`, for display.
#' * `note`: why a figure is `NA`, or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' compare_votes(ten_voters)
#' compare_votes(ten_voters, c("majority", "shared_error"), split = "alternate")
compare_votes <- function(panel, methods = NULL, split = c("cv", "alternate"),
                          ties = c("split", "first"), folds = NULL,
                          repeats = NULL, resamples = 1000, level = 0.95) {
  split <- match_choice(split, c("cv", "alternate"))
  ties <- match_choice(ties, c("split", "first"))
  if (!is.null(folds)) check_number(folds, min = 2, max = 1000, whole = TRUE)
  if (!is.null(repeats)) check_number(repeats, min = 1, max = 1e3, whole = TRUE)
  check_interval(resamples, level)
  panel <- as_panel(panel)
  require_gold(panel, "Comparing votes")
  methods <- choose_methods(methods, panel)
  assigned <- if (split == "cv") {
    random_folds(
      panel, folds %||% default_folds(panel),
      repeats %||% default_repeats(panel)
    )
  } else {
    alternate_folds(panel)
  }
  if (!any(assigned[[1]] > 0)) {
    stop_voteworth(
      c(
        "No item at an even position has gold, so nothing can be scored.",
        i = "Use {.code split = \"cv\"}."
      ),
      "no_gold"
    )
  }
  if (resamples > 0) warn_few_groups(panel, "gold")
  baseline <- answer_kind(panel)$baseline
  scores <- held_out_scores(panel, union(baseline, methods), assigned, ties)
  plan <- bootstrap_plan(panel, scores$items, resamples, level)
  picks <- split == "cv" && any(picks_voter(methods))
  picking <- if (picks) picking_variance(panel, plan) else 0
  table <- comparison_table(scores, methods, panel, plan, picking) |>
    withhold_untrained(panel, assigned) |>
    without_figures(gap_note(label_gap(panel)))
  new_result(table, "compare_votes", split = split, level = level)
}

choose_methods <- function(methods, panel, call = caller_env()) {
  if (is.null(methods)) {
    # With gold, "auto" is the stacked fit.
    distinct <- setdiff(names(vote_methods), "stacked")
    return(c(
      Filter(\(name) method_applies(name, panel), distinct),
      names(Filter(\(own) !own$needs_classes || has_classes(panel), baselines))
    ))
  }
  methods <- match_choice(
    methods, c(names(vote_methods), names(baselines)),
    multiple = TRUE, call = call
  )
  for (method in methods) {
    if (method %in% names(vote_methods)) {
      require_method(method, panel, call)
    } else if (baselines[[method]]$needs_classes) {
      require_closed(panel, paste("The baseline", first_few(method)), call)
    }
  }
  methods
}

# The scored `items`, and for each method what cross_validate() gives of it, as
# matrices of items by repeats, and any `note`.
held_out_scores <- function(panel, methods, folds, ties) {
  fitted <- intersect(methods, names(vote_methods))
  held_out <- cross_validate(panel, fitted, folds)
  items <- held_out$items
  credit <- answer_kind(panel)$credit
  if (ties == "first" && !is.null(credit)) {
    held_out$credit[] <- credit(held_out$answer, panel$gold[items])
  }
  by_method <- lapply(set_names(methods), function(method) {
    if (method %in% fitted) {
      lapply(Filter(is.array, held_out), \(values) values[, , method])
    } else {
      baselines[[method]]$score(panel, items, length(folds))
    }
  })
  list(items = items, n_repeats = length(folds), by_method = by_method)
}

comparison_table <- function(scores, methods, panel, plan, picking_variance) {
  own <- scores$by_method[methods]
  part <- function(name, rows = TRUE) {
    values <- unlist(lapply(own[rows], `[[`, name), use.names = FALSE)
    shape <- c(length(scores$items), scores$n_repeats, length(own[rows]))
    if (!is.null(values)) structure(values, dim = shape)
  }
  kind <- method_field(methods, "role")
  baseline <- answer_kind(panel)$baseline
  table <- held_out_table(
    panel, list(credit = part("credit"), score = part("score")),
    scores$by_method[[baseline]]$credit, plan,
    picks_voter(methods) * picking_variance
  )
  note <- add_note(vapply(own, \(x) x$note %||% NA_character_, ""), table$note)
  table$note <- NULL
  over_constant <- startsWith(names(table), "gain_over_constant")
  table[methods == baseline, c("gain", "gain_lower", "gain_upper")] <- 0
  table[kind == "constant", over_constant] <- 0
  if (has_name(table, "accuracy")) {
    votes <- kind == "vote"
    table <- vctrs::vec_cbind(table[1:6], confidence_columns(
      part("confidence", votes), part("credit", votes), votes, plan
    ), table[-(1:6)])
    note <- add_note(note, "No confidence, as it is no vote.", !votes)
  }
  tibble(
    method = methods, table, n_items = length(scores$items), kind = kind,
    label = method_field(methods, "label"), note = unname(note)
  )
}

# For the rows that are `votes`, and NA for the others.
confidence_columns <- function(confidence, credit, votes, plan) {
  columns <- c(
    "confidence", paste0("overconfidence", c("", "_lower", "_upper"))
  )
  table <- tibble(!!!rep_named(columns, list(NA_real_)), .rows = length(votes))
  if (any(votes)) {
    confidence[is.na(confidence)] <- 0
    table$confidence[votes] <- colMeans(plan_means(confidence, plan))
    table[votes, -1] <-
      mean_intervals(confidence - credit, plan, rep(TRUE, sum(votes)))
  }
  table
}

# With all gold in one fold, a method that needs gold had none to learn from.
withhold_untrained <- function(table, panel, folds) {
  labelled <- folds[[1]][labelled_items(panel)]
  if (length(unique(labelled)) > 1) {
    return(table)
  }
  if (has_name(table, "rmse")) {
    table$rmse <- NA_real_
    table$note <- add_note(table$note, "No rmse without gold to train on.")
  }
  needs_gold <- function(method) "gold" %in% vote_methods[[method]]$needs
  without_figures(
    table, "No labelled item was left to train on.",
    vapply(table$method, needs_gold, TRUE)
  )
}
