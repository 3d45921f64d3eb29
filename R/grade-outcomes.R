# What is graded: a number for each item, as gold, the vote and its
# cross-fitted prediction give it.
#
# An outcome has `gold` on the labelled items, `vote` on the items that were
# `decided`, `predicted` on all items, and the `range` of its values, if known.

# `of(value)` gives the outcome in which each class counts as `value` says.
# `basis(k)` gives each of the `n_basis` outcomes that all others are sums of.
panel_outcomes <- function(panel, method, slice) {
  outcomes <- if (is_score(panel)) score_outcomes else class_outcomes
  outcomes(panel, method, slice)
}

class_outcomes <- function(panel, method, slice) {
  scores <- cross_fitted_scores(panel, method)
  classes <- seq_along(panel$answers)
  by_class <- vctrs::vec_chop(
    scores, unname(split(seq_len(nrow(scores)), factor(scores$answer, classes)))
  )
  decided <- which(tabulate(scores$item, length(slice)) > 0)
  gold <- panel$gold[labelled_items(panel)]
  of <- function(value, range = base::range(value)) {
    vote <- predicted <- numeric(length(slice))
    for (class in which(value[classes] != 0)) {
      rows <- by_class[[class]]
      vote[rows$item] <- vote[rows$item] + value[class] * rows$credit
      predicted[rows$item] <- predicted[rows$item] + value[class] * rows$score
    }
    list(
      gold = as.double(value[gold]), vote = vote[decided],
      predicted = fill_undecided(predicted, decided, slice),
      range = if (range[2] > range[1]) range
    )
  }
  list(
    decided = decided, of = of, n_basis = length(classes),
    basis = function(class) of(as.double(classes == class), c(0, 1))
  )
}

score_outcomes <- function(panel, method, slice) {
  predicted <- cross_fitted_answers(panel, method)
  decided <- which(!is.na(predicted))
  gold <- panel$answers[panel$gold[labelled_items(panel)]]
  outcome <- list(
    gold = gold, vote = predicted[decided],
    predicted = fill_undecided(predicted, decided, slice),
    range = if (has_gold(panel) && all(gold %in% 0:1)) c(0, 1)
  )
  same <- function(...) outcome
  list(decided = decided, of = same, n_basis = 1, basis = same)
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

# An item with no vote gets the mean of the others of its slice, or of all.
fill_undecided <- function(predicted, decided, slice) {
  known <- predicted[decided]
  means <- mean_by(known, slice[decided], max(slice))
  means[tabulate(slice[decided], max(slice)) == 0] <-
    sum(known) / max(length(known), 1)
  replace(means[slice], decided, known)
}

# The number that each class counts as, in the panel's order, and then those of
# the other classes that `value` names. NULL for scores.
class_values <- function(panel, value, call = caller_env()) {
  if (is_score(panel)) {
    if (!is.null(value)) {
      stop_argument(value, "NULL on a panel of scores", "value", call)
    }
    return(NULL)
  }
  require_closed(panel, "A mean", call)
  classes <- as_label(panel$answers)
  value <- value %||% own_values(panel)
  well_formed <- is.numeric(value) && all(is.finite(value)) &&
    is_named(value) && !anyDuplicated(names(value))
  if (!is.null(value) && !well_formed) {
    stop_argument(value, "numbers, each named for one class", "value", call)
  }
  at <- match_label(classes, clean_label(names(value), call), fold = TRUE)
  absent <- classes[is.na(at)]
  if (length(absent) > 0) {
    stop_voteworth(
      c(
        "{.arg value} must give each class a number, and has none for
        {first_few(absent)}.",
        i = "A win rate is {.code value = c(win = 1, tie = 0.5, loss = 0)}, and
        a pass rate {.code value = c(pass = 1, fail = 0)}."
      ),
      "class_values",
      call = call
    )
  }
  unname(c(value[at], value[-at]))
}

# Classes that are numbers, or TRUE and FALSE, count as themselves.
own_values <- function(panel) {
  classes <- as_label(panel$answers)
  numbers <- parse_score(classes)
  if (all(is.finite(numbers))) set_names(numbers, classes)
}

needs_value <- function(panel, value) {
  has_classes(panel) && is.null(value %||% own_values(panel))
}
