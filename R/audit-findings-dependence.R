# Findings on how the voters depend on each other, and on the weights' limits.

find_inert <- function(audit, panel) {
  cause <- first_reason(
    "there is one voter." = audit$panel$n_voters == 1,
    "all voters have one source, so weights differ only by noise." =
      audit$panel$n_sources == 1,
    "the weights all come out equal, as they always do with up to 3 voters." =
      audit$panel$n_voters <= 3,
    "the weights all come out equal." = has_equal_weights(audit$voter_weights)
  )
  # Equal weights are no fault of the panel.
  one_source <- audit$panel$n_sources == 1 && audit$panel$n_voters > 1
  if (!is.na(cause)) {
    finding(
      "inert", warning_if(one_source),
      paste(
        "Reweighting by shared errors is INERT (it has nothing to work with):",
        cause
      ),
      if (one_source) {
        "Add voters from other models."
      } else {
        "The learned vote takes its weights from the labels instead."
      }
    )
  }
}

find_binary_weights <- function(audit, panel) {
  if (is_binary(audit) && audit$panel$n_voters > 1) {
    finding(
      "binary_weights", "note",
      "With two classes, two voters who are both wrong must give the same
      answer, so shared-error weights say nothing.",
      "Read the correlation of their errors instead."
    )
  }
}

# The share of its voters below which a panel's worth matters in practice.
dependent_share <- 0.8

find_shared_mistakes <- function(audit, panel) {
  row <- audit_row(
    audit$effective_votes, if (has_classes(panel)) "conditional" else "error"
  )
  if (isTRUE(row$upper < dependent_share * row$n_voters)) {
    finding(
      "shared_mistakes", "warning",
      "The voters go wrong on the same items, so more such voters add little.",
      "Add a different model, or give them other evidence.",
      "Wrong gold looks the same, so check that too."
    )
  }
}

find_shared_leniency <- function(audit, panel) {
  error <- audit_row(audit$effective_votes, "error")
  conditional <- audit_row(audit$effective_votes, "conditional")
  if (isTRUE(conditional$lower > error$upper)) {
    finding(
      "shared_leniency", "warning",
      "The voters favour the same classes.",
      sprintf(
        "Without that shared bias they would be worth %s.",
        estimate_text(conditional, as_decimal, " votes")
      ),
      "Tighten the rubric, or use the learned vote."
    )
  }
}
