#' Simulate a panel with known dependence
#'
#' On each item, a voter gives its source's shared answer with probability
#' `copy`, and otherwise an answer of its own.
#'
#' Gold is drawn from the classes 1 to `n_classes`. An answer is right with the
#' voter's `accuracy`, and otherwise any other class with equal chance. A
#' source's shared answer has the mean accuracy of its voters. So where those
#' are equal, each voter keeps its accuracy, and two voters of one source have
#' errors with a correlation `phi` of `copy^2`. Sources are independent.
#'
#' @section Scores:
#' With `scale = "score"`, gold and each voter's score are standard normal, and
#' `accuracy` is a voter's correlation with gold. A negative one gives a scale
#' that runs backwards. A voter's error has a correlation of `copy` with its
#' source's shared error, so `phi` is again `copy^2`. If `n_classes` is given,
#' votes and gold are rounded to ratings from 1 to `n_classes`, which lowers the
#' correlations a little.
#'
#' @param n_items A whole number of items.
#' @param accuracy A numeric vector with each voter's accuracy, or one number
#'   for all voters of `source`. Its names, if any, name the voters.
#' @param source A vector with each voter's source, or one for all; `NULL` for
#'   independent voters without declared sources.
#' @param n_classes A whole number of classes.
#' @param copy A number from 0 to 1, or one for each voter.
#' @param ... Must be empty.
#' @param abstention A number from 0 to 1, or one for each voter: the chance of
#'   giving no vote.
#' @param n_gold A whole number: how many random items keep their gold.
#' @param prevalence A numeric vector with the relative frequency of each class
#'   in the gold; equal by default.
#' @param scale A string: `"class"`, or `"score"` for a panel of numbers.
#'
#' @return A closed panel or one of scores, as from [vote_panel()].
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(
#'   1000,
#'   accuracy = 0.75, source = c("a", "a", "a", "b", "c"), copy = 0.8
#' )
#' shared_errors(panel, against = "gold")[c("voter_a", "voter_b", "phi")]
#'
#' simulate_panel(200, c(0.8, 0.7, -0.6), n_classes = 10, scale = "score")
simulate_panel <- function(n_items, accuracy, source = NULL, n_classes = 2,
                           copy = 0, ..., abstention = 0, n_gold = n_items,
                           prevalence = NULL, scale = c("class", "score")) {
  check_no_dots()
  scale <- match_choice(scale, c("class", "score"))
  rated <- !missing(n_classes)
  call <- current_env()
  check_number(n_items, min = 1, whole = TRUE)
  check_number(n_classes, min = 2, whole = TRUE)
  check_number(n_gold, min = 0, max = n_items, whole = TRUE)
  check_values(source, "source", call)
  n_voters <- max(length(accuracy), length(source))
  check_limits(
    items = n_items, voters = n_voters, votes = as.double(n_items) * n_voters,
    classes = n_classes, call = call
  )
  voters <- if (length(accuracy) == n_voters) names(accuracy)
  least <- if (scale == "score") -1 else 0
  accuracy <- chance_per_voter(accuracy, n_voters, least)
  copy <- chance_per_voter(copy, n_voters)
  abstention <- chance_per_voter(abstention, n_voters)
  source <- source_per_voter(source, n_voters, copy, call)
  check_prevalence(prevalence, n_classes, call)
  if (scale == "score") {
    if (!is.null(prevalence)) {
      stop_argument(prevalence, "`NULL` for scores", "prevalence", call)
    }
    drawn <- draw_scores(n_items, accuracy, source, copy)
    if (rated) drawn <- lapply(drawn, as_ratings, n_classes)
    return(score_panel_of(drawn, voters, source, abstention, n_gold))
  }

  gold <- sample.int(n_classes, n_items, replace = TRUE, prob = prevalence)
  votes <- matrix(NA_integer_, n_items, n_voters, dimnames = list(NULL, voters))
  for (members in source_members(source, n_voters)) {
    shared <- draw_answers(gold, mean(accuracy[members]), n_classes)
    for (voter in members) {
      own <- draw_answers(gold, accuracy[voter], n_classes)
      answers <- ifelse(stats::runif(n_items) < copy[voter], shared, own)
      answers[stats::runif(n_items) < abstention[voter]] <- NA
      votes[, voter] <- answers
    }
  }
  gold[sample.int(n_items, n_items - n_gold)] <- NA
  vote_panel(votes, gold = gold, source = source, classes = seq_len(n_classes))
}

draw_answers <- function(gold, accuracy, n_classes) {
  wrong <- stats::runif(length(gold)) >= accuracy
  step <- sample.int(n_classes - 1, length(gold), replace = TRUE)
  as.integer((gold - 1 + wrong * step) %% n_classes + 1)
}

chance_per_voter <- function(x, n_voters, least = 0, arg = caller_arg(x),
                             call = caller_env()) {
  valid <- is.numeric(x) && length(x) %in% c(1, max(n_voters, 1)) &&
    isTRUE(all(x >= least & x <= 1))
  if (!valid) {
    expected <- paste("from", least, "to 1, for all voters or for each")
    stop_argument(x, expected, arg, call)
  }
  rep_len(x, n_voters)
}

source_per_voter <- function(source, n_voters, copy, call) {
  if (is.null(source)) {
    if (any(copy > 0)) {
      stop_argument(NULL, "given when voters `copy`", "source", call)
    }
    return(NULL)
  }
  if (!length(source) %in% c(1, n_voters) || anyNA(source)) {
    stop_argument(source, "known, for all voters or for each", "source", call)
  }
  rep_len(as_label(source), n_voters)
}

check_prevalence <- function(prevalence, n_classes, call) {
  valid <- is.numeric(prevalence) && length(prevalence) == n_classes &&
    all(is.finite(prevalence) & prevalence >= 0) && sum(prevalence) > 0
  if (!is.null(prevalence) && !valid) {
    stop_argument(prevalence, "a frequency for each class", "prevalence", call)
  }
}
