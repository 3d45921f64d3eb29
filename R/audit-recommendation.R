# Which voters, which method, and what to expect. Each choice is held against
# the plain vote of all voters and, with classes, against asking nobody.

# A smaller panel is preferred when it gives up no more than this.
accuracy_slack <- 0.01
# With few labels that may be luck, so its interval must rule out this loss
# against the plain vote and the constant.
max_selection_risk <- 0.02

recommend <- function(audit, panel, findings) {
  if (!has_sound_labels(audit)) {
    return(recommend_labels(audit, panel))
  }
  choice <- choose_rule(audit, panel)
  if (length(choice$voters) == 0 && is_score(panel)) {
    return(recommendation(
      character(), NA_character_,
      sentences(
        "Use none of these voters: on the labelled items, their scores can't be
        shown to follow gold.",
        if (audit$panel$n_gold < min_items) {
          "These few labels may miss a good voter, so label more before you
          replace them."
        } else {
          "Repair or replace them."
        }
      ),
      measure = "correlation"
    ))
  }
  if (length(choice$voters) == 0) {
    return(recommend_constant(audit, panel))
  }
  recommendation(
    choice$voters, choice$method,
    sentences(
      if (is_score(panel) && !isTRUE(choice$row$lower > 0)) {
        "Label more random items before you rely on these voters: these labels
        don't establish that the scores follow gold at all. What follows is a
        best guess."
      },
      choice_text(choice, audit), expectation(choice$row, audit, panel),
      switch(choice$method,
        auto = "In R, use fit_vote().",
        mean = "In R, use fit_vote() with method = \"mean\"."
      )
    ),
    c(choice$row, constant_accuracy = constant_row(audit)$accuracy),
    answer_kind(panel)$measure
  )
}

recommendation <- function(voters, method, message, row = NULL,
                           measure = "accuracy", answer = NA_character_) {
  figures <- function(...) {
    lapply(set_names(c(...)), \(name) row[[name]] %||% NA_real_)
  }
  tibble(
    voters = list(voters), method = method,
    !!!figures(measure, "gain", "gain_lower", "gain_upper"),
    message = unwrap(message),
    !!!figures("lower", "upper", "constant_accuracy"),
    !!!figures(paste0("gain_over_constant", c("", "_lower", "_upper"))),
    answer = answer
  )
}

# All NA on a panel without classes.
constant_row <- function(audit) {
  audit_row(audit$compare_votes, "commonest_class")
}

# The `voters`, their `method`, and the `row` of their figures. No voters stand
# for the constant.
choose_rule <- function(audit, panel) {
  kind <- answer_kind(panel)
  fitted <- audit_row(audit$compare_votes, "auto")
  plain <- audit_row(audit$compare_votes, kind$baseline)
  whole <- if (isTRUE(fitted$gain > 0)) fitted else plain
  steps <- audit$select_voters
  merit <- steps[[kind$measure]]
  rival_lower <- pmin(
    steps$gain_lower, steps[["gain_over_constant_lower"]] %||% NA,
    na.rm = TRUE
  )
  # The best of several selections is lucky, so only a proven one sets the bar.
  best <- max(whole[[kind$measure]], merit[which(rival_lower > 0)])
  if (has_no_signal(audit) || constant_suffices(audit, best)) {
    return(list(voters = character()))
  }
  enough <- which(
    merit >= best - accuracy_slack & steps$size < length(panel$voters) &
      rival_lower > -max_selection_risk &
      !merit <= max(constant_row(audit)$accuracy, -Inf, na.rm = TRUE)
  )
  if (length(enough) == 0) {
    return(list(voters = panel$voters, method = whole$method, row = whole))
  }
  step <- as.list(steps[enough[1], ])
  list(voters = step$voters[[1]], method = "auto", row = step)
}

constant_suffices <- function(audit, best) {
  isTRUE(best <= constant_row(audit)$accuracy + 1e-9)
}

choice_text <- function(choice, audit) {
  n_asked <- length(choice$voters)
  n_voters <- audit$panel$n_voters
  turned <- choice$method == "mean" &&
    any(audit$voter_influence$correlation_answered < 0, na.rm = TRUE)
  if (turned && n_voters == 1) {
    "Turn this voter's scores round, as they fall when gold rises."
  } else if (choice$method != "auto" && n_voters == 1) {
    "Take this voter's answers as they are."
  } else if (choice$method != "auto") {
    sprintf(
      "Keep the plain %s%s: neither the learned vote nor a smaller panel is a
      safe improvement on these labels.",
      switch(choice$method, mean = "mean of standardised scores", "majority"),
      if (turned) ", but first turn round those that run against gold" else ""
    )
  } else if (n_asked == 1) {
    sprintf(
      "Ask %s alone, and read its answers through the learned vote.",
      first_few(choice$voters)
    )
  } else if (n_asked == n_voters) {
    sprintf("Use the learned vote on all %d voters.", n_voters)
  } else {
    sprintf(
      "Use the learned vote on %d of the %d voters: %s.",
      n_asked, n_voters, first_few(choice$voters, max_audit_selection)
    )
  }
}

measure_text <- function(row, measure = "accuracy") {
  format <- if (measure == "accuracy") \(x) as_percent(x, 0) else as_decimal
  figure_text(row[[measure]], row$lower, row$upper, format, paste("", measure))
}

expectation <- function(row, audit, panel) {
  kind <- answer_kind(panel)
  is_plain <- identical(row[["method"]], kind$baseline)
  paste0(
    "Expect about ", measure_text(row, kind$measure),
    if (!is_plain) {
      paste0(
        ", ", gain_text(row), " against ", baseline_name(audit), " of all",
        if (!isTRUE(row$gain_lower > 0)) ": no gain is established"
      )
    },
    ".",
    if (has_classes(panel)) constant_text(row, audit, panel, is_plain)
  )
}

# What asking nobody would get, and how much of the row's gain that is.
constant_text <- function(row, audit, panel, is_plain) {
  constant <- constant_row(audit)
  paste0(
    " Always answering ", first_few(constant_answer(panel)), " gets ",
    bare_percent(constant$accuracy, 0),
    if (!is_plain && isTRUE(constant$gain > 0)) {
      paste(", which is", as_margin(constant$gain), "points of that gain")
    },
    "; the voters add ",
    figure_text(
      row$gain_over_constant, row$gain_over_constant_lower,
      row$gain_over_constant_upper, as_points, " points"
    ),
    if (!isTRUE(row$gain_over_constant_lower > 0)) ", which may be nothing",
    "."
  )
}

constant_answer <- function(panel) {
  as_label(panel$answers[commonest_gold(panel)])
}

recommend_constant <- function(audit, panel) {
  constant <- constant_row(audit)
  answer <- constant_answer(panel)
  message <- sentences(
    sprintf(
      "Ask none of these voters: always answering %s gets %s, and",
      first_few(answer), measure_text(constant)
    ),
    if (has_no_signal(audit)) {
      "their votes add nothing to it. Repair or replace them."
    } else {
      "no vote of theirs was more accurate on these labels. If finding the rarer
      classes matters more than accuracy, rank the items by the learned vote's
      probabilities instead."
    }
  )
  row <- c(
    constant[c("accuracy", "lower", "upper")],
    constant_accuracy = constant$accuracy
  )
  recommendation(character(), "commonest_class", message, row, answer = answer)
}

# Without sound labels nothing is promised. A fit to labels that were picked by
# class would learn that choice, so the plain vote serves until there are some.
recommend_labels <- function(audit, panel) {
  kind <- answer_kind(panel)
  fault <- audit$panel$label_fault
  # On scores only the learned vote turns the voters whose scales run backwards.
  misleading <- fault %in% c("selected", "one_class") && !is_score(panel)
  message <- sentences(
    "Label about 100 random items and audit again:",
    switch(if (is.na(fault)) "none" else fault,
      none = "only labels show whether the vote is any good.",
      few = sprintf(
        "no %s can be promised from %s.",
        kind$measure, count_of(audit$panel$n_gold, "label")
      ),
      selected = sprintf(
        "the labelled items are not like the rest, so they promise no %s.",
        kind$measure
      ),
      one_class = sprintf(
        "labels that are all the same promise no %s.", kind$measure
      )
    ),
    if (audit$panel$n_voters > 1) {
      sprintf(
        "Until then use %s of all voters%s.",
        if (misleading) baseline_name(audit) else "the learned vote",
        interim_caveat(panel)
      )
    }
  )
  method <- if (misleading) kind$baseline else "auto"
  recommendation(panel$voters, method, message, measure = kind$measure)
}

interim_caveat <- function(panel) {
  gold <- unique(panel$answers[panel$gold[labelled_items(panel)]])
  if (has_classes(panel)) {
    ", which may be no better than always giving the commonest class"
  } else if (is_score(panel) && length(gold) == 1) {
    ", fitted without this gold"
  } else {
    ""
  }
}
