# What the voting methods learn from.

# The panel as src/evidence.h reads it.
as_evidence <- function(panel) {
  panel$source_id <- source_ids(panel)
  panel$name_rank <- order(order_values(panel$voters))
  if (is_weighted(panel)) {
    panel$label_weight <- label_weights(panel, seq_along(panel$items)) %|% 1
  }
  panel
}

# The learned vote on all items, as if the labels were random. Items may have
# been chosen by such a vote's doubts, as review_items() chooses them.
learned_features <- function(panel) {
  panel["design"] <- list(NULL)
  fitted <- run_core(core_fit, as_evidence(panel), "auto", task = "Fitting")
  classes <- if (has_classes(panel)) panel$answers
  rule_features(panel, new_rule(panel, "auto", fitted, classes))
}

rule_features <- function(panel, rule) {
  UseMethod("rule_features", answer_kind(panel))
}

rule_features.score <- function(panel, rule) {
  list(run_core(core_estimate, panel, rule, task = "Voting")$answer)
}

rule_features.default <- function(panel, rule) {
  decided <- apply_rule(panel, rule)
  sure <- decided$confidence
  agrees <- decided$answer == majority_vote(panel)$answer
  list(sure, ifelse(agrees, sure, 1 - sure))
}
