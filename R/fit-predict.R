#' Decide items with a fitted rule
#'
#' New votes are encoded as the fit's panel was, repeated votes included. Voters
#' match by name, in any order. One that is missing abstains, and one that the
#' fit never saw is left out with a warning. Confidence is calibrated for the
#' usual voters, so a message names missing ones who voted on most of the fit's
#' items. To do without them for good, refit with `fit_vote(voters = )`.
#'
#' @param object A fit from [fit_vote()].
#' @param panel The votes to decide: a panel, a matrix, a long table, a wide
#'   table with a column for each voter, or for one item a vector or list named
#'   by voter. A table without rows gives a result without rows. See
#'   [voteworth-databases] for a lazy table.
#' @inheritParams corrected_vote
#' @param type A string: `"vote"` for each item's answer, or `"prob"` for every
#'   answer in question.
#' @param level A number from 0.5 to 0.9999: on scores, the share of items whose
#'   gold the interval should hold.
#' @param threshold A number, or the row of [choose_threshold()]. An item with a
#'   lower confidence keeps its row and its confidence, and gets no answer.
#'   So does one whose verdict is a class that the fit never saw.
#' @param ... Must be empty.
#'
#' @return A tibble with the columns of [corrected_vote()], or with
#'   `type = "prob"` a row for each item and answer: `item`, `answer` and
#'   `probability`. The answers are those that got a vote, or all classes for
#'   a model that scores each (see [voteworth-models]). [fit_vote()] says when
#'   `confidence` and `probability` are true probabilities.
#'
#'   On scores, a row for each `item`: its `answer` on gold's scale, the
#'   interval from `lower` to `upper` where its gold would fall, and `n_votes`.
#'   With gold of 0 and 1, `answer` is the probability of 1. Without gold it is
#'   in standard deviations from the mean of the fit's items, and has no
#'   interval. An item without a vote gets `NA`. No item's row depends on the
#'   rest of its batch.
#' @export
#' @examples
#' fit <- fit_vote(ten_voters)
#' predict(fit, ten_voters)
#' predict(fit, ten_voters, type = "prob")
#' predict(fit, ten_voters, threshold = 0.8)
predict.voteworth_fit <- function(object, panel, ties = c("first", "abstain"),
                                  type = c("vote", "prob"), level = 0.95,
                                  threshold = NULL, ...) {
  check_no_dots()
  call <- current_env()
  object <- as_fit(object)
  ties <- match_choice(ties, c("first", "abstain"))
  type <- match_choice(type, c("vote", "prob"))
  check_number(level, min = 0.5, max = 0.9999)
  threshold <- as_threshold(threshold, object)
  if (type == "prob") {
    refuse_scores(
      object, "A probability for each answer",
      "With gold of 0 and 1, the {.field answer} of {.fn predict} is one."
    )
    if (!is.null(threshold)) {
      stop_argument(threshold, "NULL with `type = \"prob\"`", "threshold", call)
    }
  }
  if (missing(panel)) stop_argument(NULL, "the votes to decide", "panel", call)
  encode <- function(votes) encode_for_fit(votes, object, call)
  if (inherits(panel, "tbl_lazy")) {
    return(
      database_predict(object, panel, encode, ties, type, threshold, level)
    )
  }
  decide_batch(panel, object, function(votes) {
    panel <- encode(votes)
    if (is_score(object)) {
      score_table(panel, object, level)
    } else if (type == "prob") {
      probability_table(panel, object)
    } else {
      apply_threshold(vote_table(panel, object, ties), object, threshold)
    }
  })
}

probability_table <- function(panel, rule) {
  scores <- run_core(core_score, panel, rule, task = "Voting")
  order <- order(scores$item, scores$answer)
  tibble(
    item = panel$items[scores$item[order]],
    answer = panel$answers[scores$answer[order]],
    probability = scores$score[order]
  )
}

as_threshold <- function(threshold, fit, call = caller_env()) {
  if (is.null(threshold)) {
    return(NULL)
  }
  refuse_scores(fit, "A threshold", "Use the intervals of {.fn predict}.", call)
  if (is.data.frame(threshold)) threshold <- threshold[["threshold"]] %||% NA
  if (!identical(unname(threshold), Inf)) {
    check_number(threshold, min = 0, max = 1, arg = "threshold", call = call)
  }
  threshold
}

# A confidence that falls short only by rounding reaches the threshold.
least_confidence <- function(threshold) threshold * (1 - tie_tolerance)

# No promise covers a class that the fit never saw, such as an error's text.
apply_threshold <- function(table, fit, threshold,
                            confidence = table$confidence) {
  if (!isTRUE(threshold > 0)) {
    return(table)
  }
  withheld <- confidence < least_confidence(threshold)
  if (has_classes(fit)) {
    index <- index_values(table$answer)
    unseen <- !as_label(index$values) %in% as_label(fit$answers)
    withheld <- withheld | unseen[index$at]
  }
  table$answer[which(withheld)] <- NA
  table
}
