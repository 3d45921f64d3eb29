# The voting methods, as src/core/methods/methods.h lists them, what each
# needs of a panel, and whether gold makes its confidence a probability.
vote_methods <- list(
  majority = list(label = "Majority", needs = NULL),
  shared_error = list(label = "Shared-error weights", needs = NULL),
  source = list(label = "Source weights", needs = "sources"),
  best_voter = list(label = "Voter picked in advance", needs = "gold"),
  dawid_skene = list(label = "Dawid-Skene", needs = NULL),
  stacked = list(label = "Stacked", needs = "gold", calibrated = TRUE),
  auto = list(label = "Learned vote (auto)", needs = NULL, calibrated = TRUE)
)

is_calibrated <- function(method) isTRUE(vote_methods[[method]]$calibrated)

method_applies <- function(method, panel) {
  has <- c(gold = has_gold(panel), sources = has_sources(panel))
  all(has[vote_methods[[method]]$needs])
}

require_method <- function(method, panel, call = caller_env()) {
  needs <- vote_methods[[method]]$needs
  purpose <- paste("The method", first_few(method))
  if ("gold" %in% needs) require_gold(panel, purpose, call)
  if ("sources" %in% needs) require_sources(panel, purpose, call)
}

# The panel as src/evidence.h reads it.
as_evidence <- function(panel) {
  panel$source_id <- source_ids(panel)
  panel$name_rank <- order(order_values(panel$voters))
  panel
}
