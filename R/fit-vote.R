#' Fit a rule that combines the votes
#'
#' @inheritParams shared_errors
#' @param method A string: the method.
#' @param voters A character vector of the voters to use; all by default.
#'
#' @return A `voteworth_fit`, for [predict.voteworth_fit()].
#' @export
#' @examples
#' fit_vote(ten_voters, "shared_error")
fit_vote <- function(panel, method = "auto", voters = NULL) {
  method <- match_choice(method, names(vote_methods))
  panel <- as_panel(panel)
  require_method(method, panel)
  unused <- panel$silent
  if (!is.null(voters)) {
    if (!is_complete_text(voters) || length(voters) == 0) {
      stop_argument(voters, "names of voters", "voters", current_env())
    }
    check_known(voters, panel$voters, "voters", "voter", current_env())
    unused <- c(unused, setdiff(panel$voters, voters))
    panel <- keep_voters(panel, intersect(panel$voters, voters))
  }
  structure(
    list(
      format_version = format_version,
      method = method,
      parameters = fit_parameters(panel, method),
      voters = panel$voters,
      source = panel$source,
      unused = unused,
      answers = if (!panel$open) panel$answers,
      open = panel$open,
      abstain = panel$abstain,
      n_items = length(panel$items),
      n_gold = length(labelled_items(panel)),
      held_out = held_out_record(panel, method)
    ),
    class = "voteworth_fit"
  )
}

fit_parameters <- function(panel, method) {
  run_core(core_fit, as_evidence(panel), method, task = "Fitting")
}

# The confidence and credit of each labelled item under a fit that didn't see
# it. The folds follow the ids, so that a fit draws no random numbers.
held_out_record <- function(panel, method) {
  if (length(unique(item_units(panel, labelled_items(panel)))) < 2) {
    return(NULL)
  }
  folds <- make_folds(panel, 5, repeats = 1, shuffle = seq_len)
  held_out <- cross_validate(panel, method, folds)
  tibble(
    item = panel$items[held_out$items],
    confidence = as.vector(held_out$confidence),
    credit = as.vector(held_out$credit)
  )
}
