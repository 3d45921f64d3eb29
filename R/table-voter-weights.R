#' Weights that discount voters who err together
#'
#' @details
#' * `"shared_error"`: \eqn{w_i = 1 / (1 + \sum_{j \ne i} rate_{ij})}{w_i = 1 /
#'   (1 + sum of rate_ij over j)}, with the rates of [shared_errors()] against
#'   the majority. An undefined rate counts as 0.
#' * `"source"`: 1 over the number of voters of the voter's source.
#' * `"equal"`: 1.
#'
#' Shared-error weights have three limits, which [audit_panel()] reports. With
#' three voters they are all equal, and among samples of one model they differ
#' only by noise. With two classes every rate is 1, so they say nothing. And a
#' bloc that holds the majority never deviates, so it keeps its weight while
#' independent voters lose theirs.
#'
#' @inheritParams shared_errors
#' @param method A string: `"shared_error"`, `"source"` (needs sources) or
#'   `"equal"`.
#'
#' @return A tibble with a row for each voter: `voter`, `source` and `weight`.
#' @seealso [corrected_vote()] votes with them.
#'   See [voteworth-databases] for votes in a database.
#' @export
#' @examples
#' voter_weights(ten_voters)
#' voter_weights(ten_voters, "source")
voter_weights <- function(panel,
                          method = c("shared_error", "source", "equal")) {
  method <- match_choice(method, c("shared_error", "source", "equal"))
  panel <- as_count_source(panel, labels = FALSE)
  refuse_scores(panel, "Weighting votes", "Use {.fn fit_vote}.")
  if (method == "source") require_sources(panel, "Weighting by source")
  n_voters <- length(panel$voters)
  weight <- switch(method,
    shared_error = core_shared_error_weights(
      pair_counts(panel, "majority"), n_voters
    ),
    source = 1 / tabulate(source_ids(panel))[source_ids(panel)],
    equal = rep(1, n_voters)
  )
  new_result(
    list(voter = panel$voters, source = voter_sources(panel), weight = weight),
    "voter_weights",
    method = method
  )
}
