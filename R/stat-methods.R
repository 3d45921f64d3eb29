# The voting methods, as src/core/methods/methods.h lists them, and all that
# other files need to know of each.
#
# label       its name in tables and plots
# weights     what its weights mean
# kinds       the kinds of answer that it applies to
# needs       what it needs of a panel: "gold" or "sources"
# role        "vote", or "voter" if it picks one voter
# calibrated  whether gold makes its confidence a probability
# confidence  what its confidence is otherwise
# headline    whether a summary shows it
vote_method <- function(label, weights = NULL, kinds = c("closed", "open"),
                        needs = NULL, role = "vote", calibrated = FALSE,
                        confidence = share_of_weight, headline = FALSE) {
  as.list(current_env())
}

all_kinds <- c("closed", "open", "score")
share_of_weight <- "A share of the weight, not a probability."
log_odds <- "A weight is what a vote adds to the log odds of its answer."

vote_methods <- list(
  majority = vote_method(
    "Majority", "Every voter has one vote.",
    headline = TRUE
  ),
  mean = vote_method(
    "Plain mean", "Every voter's standardised score counts the same.",
    kinds = "score", headline = TRUE
  ),
  shared_error = vote_method(
    "Shared-error weights",
    "A voter weighs less, the more it shares others' errors.",
    headline = TRUE
  ),
  source = vote_method(
    "Source weights", "Each source has one vote, divided among its voters.",
    needs = "sources"
  ),
  best_voter = vote_method(
    "Voter picked in advance",
    "The voter that did best on the labelled items decides.",
    kinds = all_kinds, needs = "gold", role = "voter", headline = TRUE
  ),
  dawid_skene = vote_method(
    "Dawid-Skene", log_odds,
    confidence = "Not a probability to rely on: it assumes independent voters."
  ),
  stacked = vote_method(
    "Stacked", log_odds,
    kinds = all_kinds, needs = "gold", calibrated = TRUE
  ),
  auto = vote_method(
    "Learned vote (auto)",
    kinds = all_kinds, calibrated = TRUE, headline = TRUE
  )
)

method_applies <- function(method, panel) {
  own <- vote_methods[[method]]
  has <- c(gold = has_gold(panel), sources = has_sources(panel))
  answer_kind(panel)$name %in% own$kinds && all(has[own$needs])
}

require_method <- function(method, panel, call = caller_env()) {
  own <- vote_methods[[method]]
  purpose <- paste("The method", first_few(method))
  if (!answer_kind(panel)$name %in% own$kinds) {
    stop_voteworth(
      c(
        "{purpose} doesn't apply to {answer_kind(panel)$name} panels.",
        i = "Use {.code method = \"auto\"}."
      ),
      "method",
      call = call
    )
  }
  if ("gold" %in% own$needs) require_gold(panel, purpose, call)
  if ("sources" %in% own$needs) require_sources(panel, purpose, call)
}

is_calibrated <- function(method) vote_methods[[method]]$calibrated
