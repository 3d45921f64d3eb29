# The rows of check_drift() that need gold, then and now.

# `votes_used` keeps the votes of a panel that are to be compared.
accuracy_rows <- function(fit, panel, votes_used) {
  if (!has_gold(panel)) {
    return(NULL)
  }
  check <- if (is_score(fit)) "error" else "accuracy"
  labelled <- take_items(
    panel, spread_items(labelled_items(panel), 5 * sample_size(panel))
  )
  labelled <- keep_voters(labelled, fit$voters)
  now <- verdict_merit(labelled, fit)
  then <- fit$held_out
  if (is.null(then)) {
    note <- "The fit had too little gold to compare with."
    return(drift_rows(check, NA, NA_real_, mean_defined(now), NA, note = note))
  }
  before <- if (is_score(fit)) abs(then$answer - then$gold) else then$right
  rows <- mean_rows(
    check, NA, list(cbind(before), cbind(now)),
    list(then[["group"]], labelled$group)
  )
  if (!is_score(fit)) {
    known <- take_items(fit$baseline, labelled_items(fit$baseline))
    rows <- vctrs::vec_rbind(rows, voter_mean_rows(
      check, lapply(list(known, labelled), votes_used),
      function(votes, panel) votes$answer == panel$gold[votes$item], NA_real_
    ))
  }
  selected <- c(label_sample_note(fit$baseline), label_sample_note(panel))
  if (length(selected) > 0) {
    rows[c("p_value", "note")] <- list(NA_real_, selected[1])
  }
  rows
}

# On each labelled item, whether the verdict is right, or its absolute error.
verdict_merit <- function(labelled, fit) {
  if (is_score(fit)) {
    gold <- labelled$answers[labelled$gold]
    return(abs(estimate_scores(labelled, fit)$answer - gold))
  }
  decide <- if (is_cascade(fit)) replay_cascade else apply_rule
  credit_match(decide(labelled, fit)$answer, labelled$gold)
}
