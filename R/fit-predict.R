#' Decide items with a fitted rule
#'
#' New votes are encoded as the fit's panel was. Voters match by name, in any
#' order. One that is missing abstains, and one that the fit never saw is left
#' out with a warning. Confidence is calibrated for the usual voters, so a
#' message names missing ones who voted on most of the fit's items. To do
#' without them for good, refit with `fit_vote(voters = )`.
#'
#' @param object A fit from [fit_vote()].
#' @inheritParams corrected_vote
#' @param type A string: `"vote"` for each item's answer, or `"prob"` for every
#'   answer in question.
#' @param level A number from 0.5 to 0.9999: on scores, the share of items whose
#'   gold the interval should hold.
#' @param ... Must be empty.
#'
#' @return A tibble with the columns of [corrected_vote()], or with
#'   `type = "prob"` a row for each item and answer: `item`, `answer` and
#'   `probability`. The answers are those that got a vote, or all classes for
#'   a model that scores each (see [voteworth-models]). [fit_vote()] says when
#'   `confidence` and `probability` are true probabilities.
#'
#'   On scores, a row for each `item`: its `answer` on gold's scale, the interval
#'   from `lower` to `upper` where its gold would fall, and `n_votes`. With gold
#'   of 0 and 1, `answer` is the probability of 1. Without gold it is in standard
#'   deviations from the mean of the fit's items, and has no interval. An item
#'   without a vote gets `NA`. No item's row depends on the rest of its batch.
#' @export
#' @examples
#' fit <- fit_vote(ten_voters)
#' predict(fit, ten_voters)
#' predict(fit, ten_voters, type = "prob")
predict.voteworth_fit <- function(object, panel, ties = c("first", "abstain"),
                                  type = c("vote", "prob"), level = 0.95, ...) {
  check_no_dots()
  object <- as_fit(object)
  ties <- match_choice(ties, c("first", "abstain"))
  type <- match_choice(type, c("vote", "prob"))
  check_number(level, min = 0.5, max = 0.9999)
  if (type == "prob") {
    refuse_scores(
      object, "A probability for each answer",
      "With gold of 0 and 1, the {.field answer} of {.fn predict} is one."
    )
  }
  if (missing(panel)) {
    stop_argument(NULL, "the votes to decide", "panel", current_env())
  }
  if (inherits(panel, "tbl_lazy")) {
    call <- current_env()
    encode <- function(votes) encode_for_fit(votes, object, call)
    return(database_predict(object, panel, encode, ties, type, level = level))
  }
  panel <- encode_for_fit(panel, object)
  if (is_score(object)) {
    return(score_table(panel, object, level))
  }
  if (type == "vote") {
    return(vote_table(panel, object, ties))
  }
  scores <- run_core(core_score, panel, object, task = "Voting")
  order <- order(scores$item, scores$answer)
  tibble(
    item = panel$items[scores$item[order]],
    answer = panel$answers[scores$answer[order]],
    probability = scores$score[order]
  )
}

encode_for_fit <- function(panel, fit, call = caller_env()) {
  panel <- if (is_panel(panel)) {
    with_constant_voters(as_panel(panel, call, sliced = TRUE))
  } else {
    rules <- exec(encoding_rules, !!!encoding_of(fit), allow_silent = TRUE)
    build_panel(panel, list(gold = quo(NULL)), rules, call)
  }
  panel[c("gold", "raters", "orders")] <- list(NULL)
  panel <- match_voters(panel, fit, call)
  panel$scale <- fit$scale
  if (is_score(fit)) match_scores(panel, fit, call) else match_answers(panel, fit)
}

match_voters <- function(panel, fit, call) {
  if (!any(c(panel$voters, panel$silent) %in% fit$voters)) {
    stop_voteworth(
      c(
        "The panel has none of the fit's voters.",
        i = "The fit has {first_few(fit$voters)}.",
        i = "The panel has {first_few(panel$voters)}."
      ),
      "unknown_name",
      call = call
    )
  }
  unknown <- setdiff(panel$voters, c(fit$voters, fit$unused))
  if (length(unknown) > 0) {
    warn_voteworth(
      "Left out the votes of {count_of(length(unknown), 'voter')} that the fit
      never saw: {first_few(unknown)}.",
      "unknown_voter"
    )
  }
  absent <- setdiff(fit$regular, panel$voters)
  if (fit$calibrated && length(absent) > 0) {
    inform_voteworth(
      c(
        "No vote from {count_of(length(absent), 'voter')} that the fit relies
        on: {first_few(absent)}.",
        i = "The confidence is off. If they are gone for good, refit."
      ),
      "absent_voter"
    )
  }
  keep_voters(panel, fit$voters)
}

# A closed fit's classes keep their codes, and unseen answers follow them.
match_answers <- function(panel, fit) {
  like <- fit$answers %||% panel$answers
  labels <- clean_label(cast_like(panel$answers, like))
  abstain <- clean_label(cast_like(fit$abstain, like))
  voting <- is.na(match_label(labels, abstain, fold = !fit$open))
  if (fit$open) {
    codes <- replace(cumsum(voting), !voting, NA)
    return(recode_answers(panel, codes, panel$answers[voting]))
  }
  known <- clean_label(fit$answers)
  unseen <- labels[voting & is.na(match_label(labels, known, fold = TRUE))]
  unseen <- unseen[!duplicated(fold_label(unseen))]
  answers <- fit$answers
  if (length(unseen) > 0) {
    answers <- append_answers(answers, unseen)
  }
  codes <- match_label(labels, c(known, unseen), fold = TRUE)
  panel <- recode_answers(panel, codes, answers)
  if (length(unseen) > 0) warn_unseen(panel, length(known))
  panel
}

append_answers <- function(answers, unseen) {
  labels <- c(as_label(answers), unseen)
  if (!is.factor(answers)) {
    return(cast_like(labels, answers))
  }
  factor(labels, union(levels(answers), unseen), ordered = is.ordered(answers))
}

warn_unseen <- function(panel, n_known) {
  given <- sort(unique(list_votes(panel)$answer))
  unseen <- as_label(panel$answers[given[given > n_known]])
  if (length(unseen) > 0) {
    warn_voteworth(
      c(
        "The fit never saw these answers: {first_few(unseen)}.",
        i = "They count as votes for classes of their own."
      ),
      "unseen_answer"
    )
  }
}
