# The list of checks. Each takes the audit's tables and the panel, and gives a
# finding() or NULL. ?audit_panel states their thresholds.

audit_findings <- function(audit, panel) {
  run <- function(...) {
    vctrs::vec_rbind(
      !!!lapply(c(...), function(check) check(audit, panel)),
      .ptype = finding("", "", "")
    )
  }
  own <- if (is_score(panel)) score_checks() else answer_checks()
  from_gold <- run(
    find_no_signal, own$baseline, find_single_voter_better, own$voters,
    find_shared_mistakes, own$dependence
  )
  # The print shows warnings in this order, so the gravest come first.
  vctrs::vec_rbind(
    run(
      find_selected_gold, find_one_class_gold,
      find_favoured_system, find_majority_bloc, own$weights
    ),
    doubt_findings(from_gold, audit$panel$label_fault),
    run(
      own$constant, find_heavy_abstention, find_minority_votes,
      find_items_without_vote, own$answers, find_small_sample, find_few_groups,
      find_no_gold, find_no_sources
    )
  )
}

# The checks that need answers to be equal or not, by their place in the order.
answer_checks <- function() {
  list(
    weights = find_inert, baseline = find_constant_better,
    voters = c(find_biased_voters, find_voters_at_chance),
    dependence = c(find_shared_leniency, find_overconfidence),
    constant = c(find_binary_weights, find_constant_voters),
    answers = c(find_many_ties, find_stray_classes, find_ordered_scores)
  )
}

score_checks <- function() {
  list(
    weights = find_reversed_voters,
    voters = find_unrelated_voters, constant = find_constant_scores
  )
}

# What faulty labels seem to show is only a note, and says why.
doubt_findings <- function(findings, fault) {
  if (is.na(fault) || nrow(findings) == 0) {
    return(findings)
  }
  findings$severity <- "note"
  findings$message <- paste(findings$message, switch(fault,
    selected = selected_gold_note,
    few = "This rests on too few labels to act on.",
    one_class = "This rests on labels that are all the same."
  ))
  findings
}
