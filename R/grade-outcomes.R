# What is graded: a number for each item, as gold, the votes and a cross-fitted
# prediction give it.
#
# gold         on the labelled items that are used
# vote         the mean of the votes, on the items that were `voted` on
# vote_scale   "gold" if that is on gold's scale, else "own" or "standard"
# vote_limits  the least and the most that it can be
# judged       the judges' opinion of those items on gold's scale
# predicted    on all items
# range        of the values, where they are classes or 0 and 1
# limits       the ends of any other scale, infinite where not known
# measure      what a mean of it is called

# `of(value)` gives the outcome in which each class counts as `value` says.
# `basis(k)` gives each of the `n_basis` outcomes that all others are sums of.
# Without labelled `items` nothing is predicted.
panel_outcomes <- function(panel, items, method, slice) {
  UseMethod("panel_outcomes", answer_kind(panel))
}

panel_outcomes.default <- function(panel, items, method, slice) {
  votes <- list_votes(panel)
  n_votes <- tabulate(votes$item, length(slice))
  votes$score <- 1 / n_votes[votes$item]
  voted <- which(n_votes > 0)
  scores <- if (length(items) > 0) cross_fitted_scores(panel, method) else votes
  decided <- which(tabulate(scores$item, length(slice)) > 0)
  classes <- seq_along(panel$answers)
  mean_vote <- class_sums(votes, length(classes), length(slice))
  prediction <- class_sums(scores, length(classes), length(slice))
  of <- function(value, range = value_range(value)) {
    vote <- mean_vote(value)[voted]
    list(
      gold = as.double(value[panel$gold[items]]), vote = vote, judged = vote,
      vote_scale = "gold", vote_limits = range,
      predicted = fill_undecided(prediction(value), decided, slice),
      range = range, measure = class_measure(panel, value[classes], range)
    )
  }
  list(
    voted = voted, of = of, n_basis = length(classes),
    basis = function(class) of(as.double(classes == class))
  )
}

panel_outcomes.score <- function(panel, items, method, slice) {
  gold <- panel$answers[panel$gold[items]]
  votes <- score_votes(panel)
  outcome <- list(
    gold = gold, vote = votes$mean[votes$voted], vote_limits = votes$range,
    vote_scale = if (is.null(votes$range)) "standard" else "own",
    measure = "Mean score"
  )
  if (length(items) > 0) {
    predicted <- cross_fitted_answers(panel, method)
    outcome$predicted <-
      fill_undecided(predicted, which(!is.na(predicted)), slice)
    outcome$judged <- outcome$predicted[votes$voted]
    outcome <- utils::modifyList(outcome, gold_scale(gold, votes$range))
  }
  same <- function(...) outcome
  list(voted = votes$voted, of = same, n_basis = 1, basis = same)
}

# A function that gives each item the sum of its rows' `score`s, each times the
# value of its `answer`. Classes that count as 0 cost nothing.
class_sums <- function(rows, n_classes, n_items) {
  # A matrix of items by classes is quickest, unless it is mostly empty.
  if (as.double(n_items) * n_classes <= 4 * nrow(rows)) {
    cell <- rows$item + n_items * (rows$answer - 1L)
    sums <- matrix(sum_by(rows$score, cell, n_items * n_classes), n_items)
    return(\(value) drop(sums %*% value[seq_len(n_classes)]))
  }
  at <- split(seq_len(nrow(rows)), factor(rows$answer, seq_len(n_classes)))
  function(value) {
    own <- as.integer(unlist(at[value[seq_len(n_classes)] != 0], FALSE, FALSE))
    sum_by(rows$score[own] * value[rows$answer[own]], rows$item[own], n_items)
  }
}

# Votes and labels that all say 1, or never do, leave room for the other end.
value_range <- function(value) {
  if (all(value %in% c(0, 0.5, 1))) {
    return(c(0, 1))
  }
  if (any(value != value[1])) range(value)
}

class_measure <- function(panel, value, range) {
  if (!identical(range, c(0, 1))) {
    return("Mean score")
  }
  counted <- as_label(panel$answers[value == 1])
  word <- if (length(counted) == 1) fold_label(counted) else ""
  if (word == "win") {
    "Win rate"
  } else if (word %in% c("pass", "passed")) {
    "Pass rate"
  } else if (word == "" || !all(value %in% 0:1)) {
    "Rate"
  } else {
    paste("Share of", first_few(counted))
  }
}

# Each item's `mean` vote, and the items that were `voted` on. Where the voters
# share a scale that is its `range`. Otherwise the mean is of standard scores.
score_votes <- function(panel) {
  rows <- list_votes(panel)
  value <- panel$answers[rows$answer]
  n_items <- length(panel$items)
  votes <- list(
    mean = mean_by(value, rows$item, n_items),
    range = if (length(value) > 0) range(value),
    voted = which(tabulate(rows$item, n_items) > 0)
  )
  if (length(panel$voters) == 1 || length(value) == 0) {
    return(votes)
  }
  panel[c("gold", "design")] <- list(NULL)
  consensus <- estimate_scores(panel, fit_rule(panel, "auto"))$answer
  n_voters <- length(panel$voters)
  by_voter <- function(x) mean_by(x, rows$voter, n_voters)[rows$voter]
  own <- value - by_voter(value)
  product <- own * centre_by(consensus[rows$item], rows$voter, n_voters)
  # Three standard errors below 0, which a useless voter seldom is.
  error <- sqrt(by_voter(product^2) / tabulate(rows$voter)[rows$voter])
  backwards <- (by_voter(product) < -3 * error) %in% TRUE
  ranges <- vapply(split(value, rows$voter), range, numeric(2))
  if (any(backwards) || !share_scale(ranges[1, ], ranges[2, ])) {
    z <- share(ifelse(backwards, -own, own), sqrt(by_voter(own^2)))
    votes$mean <- mean_by(replace(z, is.na(z), 0), rows$item, n_items)
    votes$range <- NULL
  }
  votes
}

# Whether the scores that run from each `low` to its `high` may be on one scale:
# they overlap, and no span is five times another.
share_scale <- function(low, high) {
  span <- high - low
  max(low) <= min(high) && all(max(span) < 5 * span[span > 0])
}

min_scale_labels <- 20

# The fields of an outcome that follow from gold's scores and the votes' range.
gold_scale <- function(gold, votes) {
  if (all(gold %in% 0:1)) {
    on_scale <- !is.null(votes) && all(votes >= 0, votes <= 1)
    return(Filter(length, list(
      range = c(0, 1), measure = "Rate", vote_scale = if (on_scale) "gold"
    )))
  }
  ends <- range(gold)
  on_scale <- !is.null(votes) &&
    share_scale(c(ends[1], votes[1]), c(ends[2], votes[2]))
  # An extreme ends the scale if it is a whole number or several labels share
  # it, unless the judges use the next step too. Few labels need the judges to
  # end there as well.
  is_end <- ends == round(ends) | vapply(ends, \(end) sum(gold == end) > 1, NA)
  if (on_scale) ends <- ifelse(votes == ends + c(-1, 1), votes, ends)
  is_end <- is_end & (length(gold) >= min_scale_labels | ends %in% votes)
  Filter(length, list(
    limits = ifelse(is_end, ends, c(-Inf, Inf)),
    vote_scale = if (on_scale) "gold"
  ))
}

# A row for each item and candidate answer, with its `score`.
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
  UseMethod("class_values", answer_kind(panel))
}

class_values.score <- function(panel, value, call = caller_env()) {
  if (!is.null(value)) {
    stop_argument(value, "NULL on a panel of scores", "value", call)
  }
}

class_values.default <- function(panel, value, call = caller_env()) {
  require_closed(panel, "A mean", call)
  classes <- as_label(panel$answers)
  value <- value %||% own_values(panel)
  well_formed <- is.numeric(value) && all(is.finite(value)) &&
    is_named(value) && !anyDuplicated(names(value))
  if (!is.null(value) && !well_formed) {
    stop_argument(value, "numbers, each named for one class", "value", call)
  }
  spelt <- clean_label(names(value), call)
  at <- match_label(classes, spelt, fold = TRUE)
  absent <- classes[is.na(at)]
  if (length(absent) > 0) {
    stop_voteworth(
      c(
        "{.arg value} must give each class a number, and has none for
        {first_few(absent)}.",
        i = "A refusal or a failed call is no class and gets no number: pass it
        to {.fn vote_panel} as {.arg abstain}.",
        i = "The share of one class is as in
        {.code value = c(helpful = 1, vague = 0, harmful = 0)}."
      ),
      "class_values",
      call = call
    )
  }
  check_unmerged(value, spelt, at, call)
  as.double(c(value[at], value[-at]))
}

# The panel's classes are `at` these of the names, as they are `spelt`.
check_unmerged <- function(value, spelt, at, call) {
  twin <- at[match(fold_label(spelt), fold_label(spelt[at]))]
  merged <- setdiff(which(value != value[twin]), at)
  if (length(merged) > 0) {
    stop_voteworth(
      c(
        "{.arg value} tells {first_few(spelt[merged], 1)} from
        {first_few(spelt[twin[merged[1]]])}, which are one class in the panel.",
        i = "Keep them apart with {.arg classes} in {.fn vote_panel}."
      ),
      "class_values",
      call = call
    )
  }
}

usual_values <- list(
  c(pass = 1, fail = 0), c(passed = 1, failed = 0), c(yes = 1, no = 0),
  c(correct = 1, incorrect = 0), c(right = 1, wrong = 0), c(good = 1, bad = 0),
  c(safe = 1, unsafe = 0), c(valid = 1, invalid = 0), c(accept = 1, reject = 0),
  c(relevant = 1, irrelevant = 0),
  c(win = 1, tie = 0.5, draw = 0.5, loss = 0, lose = 0),
  # Inspect's grades: correct, partly so, and incorrect.
  c(c = 1, p = 0.5, i = 0)
)

# Classes that are numbers, or TRUE and FALSE, count as themselves, and those
# that all belong to one set of usual verdicts as is usual. NULL for any others.
own_values <- function(panel) {
  classes <- as_label(panel$answers)
  numbers <- parse_number(classes)
  if (all(is.finite(numbers))) {
    return(set_names(numbers, classes))
  }
  words <- fold_label(classes)
  usual <- Find(\(values) all(words %in% names(values)), usual_values)
  if (!is.null(usual)) set_names(usual[words], classes)
}

needs_value <- function(panel, value) {
  has_classes(panel) && is.null(value %||% own_values(panel))
}
