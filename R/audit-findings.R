# The list of checks. Each takes the audit's tables and the panel, and gives a
# finding() or NULL. ?audit_panel states their thresholds.

audit_findings <- function(audit, panel) {
  run <- function(...) {
    vctrs::vec_rbind(
      !!!lapply(c(...), function(check) check(audit, panel)),
      .ptype = finding("", "", "")
    )
  }
  own <- kind_checks(panel)
  # What other labels seem to show is bias, or mostly luck.
  from_gold <- if (has_sound_labels(audit)) {
    run(
      find_no_signal, own$baseline, find_single_voter_better, own$voters,
      find_shared_mistakes, own$dependence
    )
  }
  # The print shows warnings in this order, so the gravest come first.
  vctrs::vec_rbind(
    run(
      own$scale, find_selected_gold, find_thin_strata, find_one_class_gold,
      find_favoured_system, find_majority_bloc, own$weights
    ),
    from_gold,
    run(
      own$constant, find_heavy_abstention, find_minority_votes,
      find_items_without_vote, own$answers, find_small_sample, find_few_groups,
      find_no_gold, find_several_questions, find_no_sources
    )
  )
}

# The checks of one kind of answer, by their place in the order.
kind_checks <- function(panel) UseMethod("kind_checks", answer_kind(panel))

kind_checks.default <- function(panel) {
  list(
    weights = find_inert, baseline = find_constant_better,
    voters = c(find_biased_voters, find_voters_at_chance),
    dependence = c(find_shared_leniency, find_overconfidence),
    constant = c(find_binary_weights, find_constant_voters),
    answers = c(find_many_ties, find_stray_classes, find_ordered_scores)
  )
}

kind_checks.score <- function(panel) {
  list(
    scale = find_outlying_scores, weights = find_reversed_voters,
    voters = find_unrelated_voters, constant = find_constant_scores
  )
}
