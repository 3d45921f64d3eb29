#' A weighted vote on each item
#'
#' Gives each item the answer with the most weight. Sums that differ only by
#' rounding are a tie.
#'
#' The weights need no gold, and on real panels of models this vote does about
#' as well as the plain majority. [fit_vote()] does better when some items have
#' gold, when a bloc of copies holds the majority, and on sparse crowds. Check
#' on your own panel with [compare_votes()].
#'
#' @inheritParams shared_errors
#' @param weights A table from [voter_weights()] or a numeric vector named by
#'   voter, with a weight of at least 0 for every voter.
#' @param ties A string: on a tie the vote is to `"abstain"`, or goes to the
#'   answer that sorts `"first"` (see [vote_panel()]), which depends on what the
#'   classes are called.
#'
#' @return A tibble with a row for each item:
#' * `item` and `answer`.
#' * `confidence`: the answer's share of the weight of those who voted. It is
#'   not the probability of being right.
#' * `n_votes`, and `tied`: whether another answer has as much weight.
#'
#' `answer` and `confidence` are `NA` where no voter with weight voted.
#' @seealso [voteworth-databases] for votes in a database.
#' @export
#' @examples
#' corrected_vote(ten_voters)
#'
#' votes <- cbind(a = c("x", "x"), b = c("y", "x"), c = c("y", NA))
#' corrected_vote(votes, weights = c(a = 2, b = 1, c = 1), ties = "first")
corrected_vote <- function(panel, weights = voter_weights(panel),
                           ties = c("abstain", "first")) {
  ties <- match_choice(ties, c("abstain", "first"))
  panel <- as_count_source(panel, labels = FALSE)
  refuse_scores(panel, "A weighted vote", "Use {.fn fit_vote}.")
  weights <- align_weights(weights, panel)
  if (is_database(panel)) {
    return(database_vote(panel, weights, ties))
  }
  vote_table(panel, weighted_rule(panel, weights), ties)
}

# The weight of each of the panel's voters.
align_weights <- function(weights, panel, call = caller_env()) {
  if (is.data.frame(weights) && all(c("voter", "weight") %in% names(weights))) {
    weights <- set_names(weights$weight, as_label(weights$voter))
  }
  if (!is.numeric(weights) || !is_named(weights)) {
    stop_argument(
      weights, "a table of `voter` and `weight`, or numbers named by voter",
      "weights", call
    )
  }
  check_unique_names(names(weights), "Weights", call)
  check_known(
    names(weights), c(panel$voters, panel$silent), "weights", "voter", call
  )
  aligned <- as.double(weights[match(panel$voters, names(weights))])
  faults <- list(
    `negative` = which(aligned < 0),
    `missing or infinite` = which(!is.finite(aligned)),
    `all zero` = if (isTRUE(all(aligned == 0))) seq_along(aligned)
  )
  for (fault in names(faults)[lengths(faults) > 0]) {
    stop_voteworth(
      c(
        "{.arg weights} are {fault} for
        {first_few(panel$voters[faults[[fault]]])}.",
        i = "Give every voter a weight of at least 0, and one of them more."
      ),
      "weights",
      call = call
    )
  }
  aligned
}
