# The list of checks. Each takes the audit's tables and the panel, and gives a
# finding() or NULL. ?audit_panel states their thresholds.

audit_findings <- function(audit, panel) {
  run <- function(...) {
    vctrs::vec_rbind(
      !!!lapply(list(...), function(check) check(audit, panel)),
      .ptype = finding("", "", "")
    )
  }
  # Every other check would describe a panel that the user didn't mean.
  misread <- run(find_scores_as_classes)
  if (nrow(misread) > 0) {
    return(misread)
  }
  from_gold <- run(
    find_no_signal, find_constant_better, find_single_voter_better,
    find_biased_voters, find_voters_at_chance, find_shared_mistakes,
    find_shared_leniency, find_overconfidence
  )
  # The print shows warnings in this order, so the gravest come first.
  vctrs::vec_rbind(
    run(
      find_failure_markers, find_selected_gold, find_one_class_gold,
      find_favoured_system, find_majority_bloc, find_inert
    ),
    doubt_findings(from_gold, audit$panel$label_fault),
    run(
      find_binary_weights, find_constant_voters, find_heavy_abstention,
      find_minority_votes, find_items_without_vote, find_many_ties,
      find_stray_classes, find_ordered_scores, find_small_sample,
      find_few_groups, find_no_gold, find_no_sources
    )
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
    one_class = "This rests on labels of one class only."
  ))
  findings
}
