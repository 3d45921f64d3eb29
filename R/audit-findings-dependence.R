# Findings on how the voters depend on each other, and on the weights' limits.

find_majority_bloc <- function(audit, panel) {
  blocs <- audit$voter_blocs
  members <- blocs$bloc_size > 1 & blocs$bloc_share > 0.5
  if (any(members)) {
    return(finding(
      "majority_bloc", "warning",
      sprintf(
        "%d of the %d voters vote as one and carry the majority, so shared-error
        weights can't see their errors.",
        sum(members), nrow(blocs)
      ),
      "Use fit_vote(), or keep few of them and add other models."
    ))
  }
  if (audit$panel$n_sources > 1 && audit$panel$source_share > 0.5) {
    sizes <- table(panel$source)
    finding(
      "majority_bloc", "note",
      sprintf(
        "The source %s has %d of the %d voters, and carries the majority when
        they agree.",
        first_few(names(which.max(sizes))), max(sizes), nrow(blocs)
      ),
      "Weight by source, or use fit_vote()."
    )
  }
}

find_inert <- function(audit, panel) {
  cause <- first_reason(
    "there is one voter." = audit$panel$n_voters == 1,
    "all voters have one source, so weights differ only by noise." =
      audit$panel$n_sources == 1,
    "the weights all come out equal, as they always do with up to 3 voters." =
      audit$panel$n_voters <= 3,
    "the weights all come out equal." = has_equal_weights(audit$voter_weights)
  )
  # With two classes, other models would get the same weight.
  remedy <- if (is_binary(audit) && audit$panel$n_sources != 1) {
    "Learn weights from gold with fit_vote()."
  } else {
    "Add voters from other models, or learn weights from gold with fit_vote()."
  }
  if (!is.na(cause)) {
    finding("inert", "warning", "Reweighting is INERT:", cause, remedy)
  }
}

find_binary_weights <- function(audit, panel) {
  if (is_binary(audit) && audit$panel$n_voters > 1) {
    finding(
      "binary_weights", "note",
      "With two classes in use, voters who deviate agree, so shared-error
      weights say nothing. Read phi against gold, and use fit_vote()."
    )
  }
}

# The share of its voters below which a panel's worth matters in practice.
dependent_share <- 0.8

find_shared_mistakes <- function(audit, panel) {
  row <- audit_row(
    audit$effective_votes, if (panel$open) "error" else "conditional"
  )
  if (isTRUE(row$upper < dependent_share * row$n_voters)) {
    finding(
      "shared_mistakes", "warning",
      "The voters go wrong on the same items, so more of their kind add little.
      Add a different model, or give them other evidence."
    )
  }
}

find_shared_leniency <- function(audit, panel) {
  error <- audit_row(audit$effective_votes, "error")
  conditional <- audit_row(audit$effective_votes, "conditional")
  if (isTRUE(conditional$lower > error$upper)) {
    finding(
      "shared_leniency", "warning",
      sprintf(
        "The voters lean towards the same classes: within gold classes they are
        worth %s votes.",
        estimate_text(conditional, as_decimal)
      ),
      "Tighten the rubric, or let fit_vote() move the threshold."
    )
  }
}
