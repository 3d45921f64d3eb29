# Which voters, which method, and what gain to expect.

# A smaller panel is preferred when it gives up no more than this.
accuracy_slack <- 0.01
# With few labels that may be luck, so its interval must rule out this loss
# against the majority.
max_selection_risk <- 0.02

recommend <- function(audit) {
  everyone <- audit$voter_weights$voter
  if (is.null(audit$compare_votes)) {
    return(recommendation(everyone, "auto", NULL, unlabelled_advice(audit)))
  }
  fitted <- audit_row(audit$compare_votes, "auto")
  majority <- audit_row(audit$compare_votes, "majority")
  steps <- audit$select_voters
  # The best of several selections is lucky, so only a proven one sets the bar.
  proven <- steps$accuracy[which(steps$gain_lower > 0)]
  best <- max(fitted$accuracy, majority$accuracy, proven, na.rm = TRUE)
  enough <- which(
    steps$accuracy >= best - accuracy_slack & steps$size < length(everyone) &
      steps$gain_lower > -max_selection_risk
  )
  if (length(enough) > 0) {
    step <- as.list(steps[enough[1], ])
    voters <- step$voters[[1]]
    recommendation(voters, "auto", step, selection_advice(step, everyone))
  } else if (isTRUE(fitted$gain > 0)) {
    advice <- sentences(
      sprintf("Use fit_vote() on all %s.", count_of(length(everyone), "voter")),
      expectation(fitted, "the majority")
    )
    recommendation(everyone, "auto", fitted, advice)
  } else {
    recommendation(everyone, "majority", majority, majority_advice(majority))
  }
}

recommendation <- function(voters, method, row, message) {
  figures <- c("accuracy", "gain", "gain_lower", "gain_upper")
  tibble(
    voters = list(voters), method = method,
    !!!lapply(set_names(figures), \(name) row[[name]] %||% NA_real_),
    message = unwrap(message)
  )
}

unlabelled_advice <- function(audit) {
  sentences(
    "Label about 100 random items and audit again: that is what improves a
    vote.",
    if (audit$panel$n_voters > 1) {
      "Until then use fit_vote() on all voters, which counts copies once, and
      expect about the accuracy of the majority."
    }
  )
}

selection_advice <- function(step, everyone) {
  voters <- step$voters[[1]]
  sentences(
    if (length(voters) == 1) {
      sprintf(
        "Ask %s alone, and read its answers through fit_vote().",
        first_few(voters)
      )
    } else {
      sprintf(
        "Use fit_vote() on %d of the %d voters: %s.",
        length(voters), length(everyone), first_few(voters, max_audit_selection)
      )
    },
    expectation(step, "the majority of all")
  )
}

expectation <- function(row, rival) {
  sprintf(
    "Expect about %s accuracy, %s against %s%s.",
    as_percent(row$accuracy, 0), gain_text(row), rival,
    if (isTRUE(row$gain_lower > 0)) "" else ": no gain is established"
  )
}

majority_advice <- function(majority) {
  sprintf(
    "Keep the plain majority, at %s accuracy: on these labels neither the fitted
    vote nor a smaller panel is a safe improvement.",
    figure_text(majority$accuracy, majority$lower, majority$upper, as_percent)
  )
}
