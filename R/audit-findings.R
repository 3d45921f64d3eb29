# The list of checks. Each takes the audit's tables and the panel, and gives a
# finding() or NULL. ?audit_panel states their thresholds.

audit_findings <- function(audit, panel) {
  checks <- list(
    find_majority_bloc, find_single_voter_better, find_inert,
    find_binary_weights, find_shared_mistakes, find_shared_leniency,
    find_constant_better, find_overconfidence, find_selected_gold,
    find_voters_at_chance, find_constant_voters, find_heavy_abstention,
    find_minority_votes, find_items_without_vote, find_many_ties,
    find_stray_classes, find_ordered_scores, find_small_sample, find_few_groups,
    find_no_gold, find_no_sources
  )
  vctrs::vec_rbind(
    !!!lapply(checks, function(check) check(audit, panel)),
    .ptype = finding("", "", "")
  )
}
