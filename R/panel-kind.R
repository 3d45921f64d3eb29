# What differs between the kinds of answer. Other code reads a field of
# answer_kind(), or has a generic that dispatches on it: its class is its name.
#
# encode       turns distinct values into codes; see encode_answers()
# describe     the answers, in words
# features     what the votes alone say of each item
# has_classes  whether all items share one small set of answers
# credit       what answers earn against their gold
# dependence   the methods of effective_votes() that it takes
# measure      the name of the figure that says how good a vote is
# baseline     the plain way to combine votes, against which gains are measured

credit_match <- function(answer, gold) {
  as.double(!is.na(answer) & answer == gold)
}

class_dependence <-
  c("agreement", "correctness", "error", "conditional", "deviation")

# `x` is a panel, a fit, or anything else with their encoding rules.
answer_kind <- function(x) {
  kind <- if (identical(x[["scale"]], "score")) {
    score_kind()
  } else if (isTRUE(x[["open"]])) {
    open_kind()
  } else {
    closed_kind()
  }
  structure(kind, class = kind$name)
}

closed_kind <- function() {
  list(
    name = "closed", has_classes = TRUE,
    encode = encode_answers, features = closed_features,
    credit = credit_match, measure = "accuracy", baseline = "majority",
    dependence = class_dependence,
    describe = function(answers) {
      paste0(
        "closed, with ", count_of(length(answers), "class", "classes"), ": ",
        first_few(as_label(answers), 6)
      )
    }
  )
}

open_kind <- function() {
  list(
    name = "open", has_classes = FALSE,
    encode = encode_answers, features = open_features,
    credit = credit_match, measure = "accuracy", baseline = "majority",
    dependence = class_dependence,
    describe = function(answers) "open (answers compare only within an item)"
  )
}

score_kind <- function() {
  list(
    name = "score", has_classes = FALSE,
    encode = encode_scores, features = score_features,
    measure = "correlation", baseline = "mean",
    dependence = c("agreement", "error"),
    describe = function(answers) "scores, each voter on its own scale"
  )
}

has_classes <- function(x) answer_kind(x)$has_classes

# `instead` is a cli template that names what to use on scores.
refuse_scores <- function(x, purpose, instead, call = caller_env()) {
  if (inherits(answer_kind(x), "score")) {
    stop_voteworth(
      c("{purpose} has no meaning on a panel of scores.", i = instead),
      "score_panel",
      call = call
    )
  }
}

require_closed <- function(panel, purpose, call = caller_env()) {
  refuse_scores(panel, purpose, "Use {.fn estimate_mean}.", call)
  if (!has_classes(panel)) {
    stop_voteworth(
      c(
        "{purpose} needs a closed panel, and this one is open.",
        i = "If all items share their classes, use {.code open = FALSE}."
      ),
      "open_panel",
      call = call
    )
  }
}
