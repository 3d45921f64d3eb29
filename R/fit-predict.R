#' Decide items with a fitted rule
#'
#' New votes are encoded as the fit's panel was, repeated votes included. Voters
#' match by name, in any order. One that is missing abstains, and one that the
#' fit never saw is left out with a warning.
#'
#' An answer that is none of the fit's classes abstains, and a message counts
#' them. So does an open answer that starts as the text of a failed call does,
#' such as `Error 429` or `API_ERROR`.
#'
#' So does a score that is no number, or is far off its voter's scale: that is,
#' further from 0 than twice the voter's largest score at fitting, or below -0.5
#' from a voter that gave no negative one. Scores up to 1 are always taken, and
#' up to 10 from a voter of whole numbers. If that voter gave 100 scores or more
#' and never 0, a 0 abstains too.
#'
#' @section Thresholds and missing voters:
#' Confidence is calibrated for the *usual* voters, who voted on most of the
#' fit's items. With a threshold, an item that lacks some of them gets a verdict
#' only if it would still reach the threshold had they all voted against it.
#' The gaps that the fit's panel had on average are allowed for. So a voter of
#' little weight can be spared, and without the best one few verdicts go out. To
#' do without a voter for good, refit with `fit_vote(voters = )`.
#'
#' @param object A fit from [fit_vote()].
#' @param panel The votes to decide: a panel, a matrix, a long table, a wide
#'   table with a column for each voter, or for one item a vector or list named
#'   by voter. A table without rows gives a result without rows. See
#'   [voteworth-databases] for a lazy table.
#' @param ties A string: `"abstain"` gives a tied item no answer, and `"first"`
#'   the answer that sorts first. A tie reaches no threshold.
#' @param type A string: `"vote"` for each item's answer, or `"prob"` for every
#'   answer in question.
#' @param level A number from 0.5 to 0.9999: on scores, the share of items whose
#'   gold the interval should hold.
#' @param threshold The row that [choose_threshold()] gave for this fit, or a
#'   number. An item with a lower confidence keeps its row and gets no answer.
#'   Under a promise about one class, no other class goes out. On scores with
#'   gold of 0 and 1, the confidence is the probability of the likelier value.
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
#' set.seed(1)
#' accuracy <- c(a = 0.85, b = 0.75, c = 0.7)
#' fit <- fit_vote(simulate_panel(300, accuracy))
#' new <- simulate_panel(5, accuracy, n_gold = 0)
#' predict(fit, new)
#' predict(fit, new, type = "prob")
#' predict(fit, new, threshold = choose_threshold(fit, error = 0.1))
predict.voteworth_fit <- function(object, panel, ties = c("abstain", "first"),
                                  type = c("vote", "prob"), level = 0.95,
                                  threshold = NULL, ...) {
  check_no_dots()
  call <- current_env()
  object <- as_fit(object)
  ties <- match_choice(ties, c("abstain", "first"))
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
    if (type == "prob") {
      return(probability_table(panel, object))
    }
    decide_items(object, panel, threshold, ties = ties, level = level)
  })
}

decide_items <- function(fit, panel, promise, ...) {
  UseMethod("decide_items", answer_kind(fit))
}

decide_items.default <- function(fit, panel, promise, ties, ...) {
  decided <- apply_rule(panel, fit)
  keep_promise(
    verdict_table(panel, decided, ties), decided,
    missing_sway(panel, fit$reliance$sway), fit, promise
  )
}

decide_items.score <- function(fit, panel, promise, level, ...) {
  table <- score_table(panel, fit, level)
  keep_promise(
    table, round_probability(table$answer),
    missing_sway(panel, fit$reliance$sway), fit, promise
  )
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
