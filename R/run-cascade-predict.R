#' Replay a cascade on votes that you have
#'
#' Gives the verdicts that [run_cascade()] would give if the voters answered as
#' in `panel`, and what they would cost.
#'
#' @param object A cascade from [fit_cascade()].
#' @inheritParams predict.voteworth_fit
#' @param panel New votes, in any form that [predict.voteworth_fit()] takes.
#' @param threshold A number, or the row of [choose_threshold()]. An item with a
#'   lower `probability` keeps its row and gets no answer. So does one whose
#'   verdict is a class that the cascade never saw.
#'
#' @return A tibble with the columns of [corrected_vote()], whose `confidence`
#'   is the chance that all voters would give the same verdict, and:
#' * `n_asked`, `cost`: the voters asked, whether or not they voted, and the sum
#'   of their costs.
#' * `probability`: the chance that the verdict is right.
#' @export
#' @examples
#' predict(fit_cascade(ten_voters), ten_voters)
predict.voteworth_cascade <- function(object, panel,
                                      ties = c("first", "abstain"),
                                      threshold = NULL, ...) {
  check_no_dots()
  call <- current_env()
  object <- as_cascade(object)
  ties <- match_choice(ties, c("first", "abstain"))
  threshold <- as_threshold(threshold, object)
  if (missing(panel)) stop_argument(NULL, "the votes to decide", "panel", call)
  if (inherits(panel, "tbl_lazy")) {
    return(database_cascade(object, panel, ties, threshold, function(votes) {
      panel <- encode_votes(votes, object, call)
      report_unasked(panel, object$voters)
      keep_voters(panel, object$voters)
    }))
  }
  decide_batch(panel, object, function(panel) {
    panel <- encode_votes(panel, object, call)
    decided <- replay_cascade(panel, object)
    if (length(panel$items) > 1) {
      report_unasked(panel, object$voters[seq_len(max(decided$n_asked))])
    }
    table <- verdict_table(panel, decided, ties)
    table$n_asked <- decided$n_asked
    table$cost <- cumsum(object$cost)[decided$n_asked]
    table$probability <- replace(decided$probability, is.na(table$answer), NA)
    apply_threshold(table, object, threshold, table$probability)
  })
}

report_unasked <- function(panel, needed) {
  absent <- setdiff(needed, c(panel$voters, panel$silent))
  if (length(absent) > 0) {
    inform_voteworth(
      c(
        "The cascade asks {first_few(absent)}, whom the panel lacks.",
        i = "They count as abstaining. If they are gone for good, refit."
      ),
      "absent_voter"
    )
  }
}
