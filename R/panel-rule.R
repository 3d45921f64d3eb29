# A rule in the form that the core applies, and the simplest one.

# `classes` are the answers that the parameters refer to, if they refer to any.
new_rule <- function(panel, method, parameters, classes = NULL) {
  list(
    method = method, parameters = parameters, voters = panel$voters,
    answers = classes
  )
}

weighted_rule <- function(panel, weights = rep(1, length(panel$voters))) {
  new_rule(panel, "majority", list(weight = weights))
}

# Each item's `answer` (a code), `confidence`, `n_votes` and `n_tied`.
apply_rule <- function(panel, rule) {
  run_core(core_decide, panel, rule, task = "Voting")
}

majority_vote <- function(panel) apply_rule(panel, weighted_rule(panel))

has_interval <- function(rule) has_name(rule$parameters, "interval_width")

# The number of spreads on either side of the answer; NA for a rule without an
# interval.
interval_width <- function(rule, level) {
  if (!has_interval(rule)) {
    return(NA_real_)
  }
  own <- rule$parameters
  stats::approx(own$interval_level, own$interval_width, level, rule = 2)$y
}
