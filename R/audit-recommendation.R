# Which voters, which method, and what to expect. Each choice is held against
# the plain vote of all voters and, with classes, against asking nobody.

# With few labels, a smaller panel may come within the slack by luck. So its
# interval must rule out this loss against the plain vote and the constant.
max_selection_risk <- 0.02

recommend <- function(audit, panel) {
  if (!has_sound_labels(audit)) {
    return(recommend_labels(audit, panel))
  }
  choice <- choose_rule(audit, panel)
  if (length(choice$voters) == 0) {
    return(recommend_nobody(audit, panel))
  }
  if (audit$panel$signal %in% "unproven") {
    return(recommend_proof(audit))
  }
  if (are_interchangeable(audit)) choice <- choose_samples(audit, panel)
  if (!is.na(audit$panel$label_gap)) {
    return(recommend_unpromised(choice, audit))
  }
  in_r <- switch(choice$method,
    auto = "use fit_vote().",
    mean = "use fit_vote() with method = \"mean\"."
  )
  recommendation(
    audit, "vote", choice$voters, choice$method,
    wording(
      choice_text(choice, audit), expectation(choice$row, audit, panel),
      in_r = in_r
    ),
    c(choice$row, constant_accuracy = constant_row(audit)$accuracy)
  )
}

recommendation <- function(audit, code, voters, method, words, row = NULL,
                           answer = NA_character_, n_more = 0) {
  figures <- function(...) {
    lapply(set_names(c(...)), \(name) row[[name]] %||% NA_real_)
  }
  measure <- answer_kind(audit$panel)$measure
  tibble(
    voters = list(voters), method = method,
    !!!figures(measure, "gain", "gain_lower", "gain_upper"),
    message = words$message,
    !!!figures("lower", "upper", "constant_accuracy"),
    !!!figures(paste0("gain_over_constant", c("", "_lower", "_upper"))),
    answer = answer, code = code, n_more = as.integer(n_more),
    !!!words[c("plain", "hint")]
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

# As choose_rule(), by their number alone. The first samples stand for any.
choose_samples <- function(audit, panel) {
  kind <- answer_kind(panel)
  samples <- audit$samples
  row <- if (samples$estimate == samples$n_samples) {
    audit_row(audit$compare_votes, kind$baseline)
  } else {
    list2(
      !!kind$measure := samples$with_enough,
      lower = samples$with_enough_lower, upper = samples$with_enough_upper,
      gain = -samples$loss, gain_lower = -samples$loss_upper,
      gain_upper = -samples$loss_lower
    )
  }
  list(
    voters = utils::head(sort_text(panel$voters), samples$estimate),
    method = kind$baseline, row = row, source = samples$source
  )
}

constant_suffices <- function(audit, best) {
  isTRUE(best <= constant_row(audit)$accuracy + 1e-9)
}

choice_text <- function(choice, audit) {
  n <- length(choice$voters)
  if (is.null(choice$source)) {
    return(voters_text(choice, audit))
  }
  paste0(
    "Ask ", first_few(choice$source), " for ", count_of(n, "sample"),
    if (n > 1) paste(", and take", baseline_name(audit)),
    if (n > 1 && choice$method == "majority") ", with a guess on ties", ".",
    if (runs_backwards(audit)) " Turn round the scores that run against gold."
  )
}

runs_backwards <- function(audit) {
  any(audit$voter_influence[["correlation_answered"]] < 0, na.rm = TRUE)
}

voters_text <- function(choice, audit) {
  n_asked <- length(choice$voters)
  n_voters <- audit$panel$n_voters
  turned <- choice$method == "mean" && runs_backwards(audit)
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

measure_text <- function(row, audit) {
  measure <- answer_kind(audit$panel)$measure
  figure_text(
    row[[measure]], row$lower, row$upper, measure_format(audit, 0),
    paste("", measure)
  )
}

expectation <- function(row, audit, panel) {
  kind <- answer_kind(panel)
  is_plain <- identical(row[["method"]], kind$baseline)
  paste0(
    "Expect about ", measure_text(row, audit),
    if (!is_plain) {
      paste0(
        ", ", gain_text(row), " against ", baseline_name(audit), " of all",
        if (!isTRUE(row$gain_lower > 0)) ": no gain is established"
      )
    },
    ".",
    if (is_plain && isTRUE(audit$panel$tied_share >= 0.005)) {
      sprintf(
        " That is with a guess on the %s of items that are tied.",
        bare_percent(audit$panel$tied_share, 0)
      )
    },
    if (has_classes(panel)) constant_text(row, audit, panel, is_plain)
  )
}

# What asking nobody would get, and how much of the row's gain that is.
constant_text <- function(row, audit, panel, is_plain) {
  constant <- constant_row(audit)
  alone <- paste0(
    " Always answering ", first_few(constant_answer(panel)), " gets ",
    bare_percent(constant$accuracy, 0)
  )
  if (is.null(row[["gain_over_constant"]])) {
    return(paste0(alone, "."))
  }
  paste0(
    alone,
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

# Every choice misses the items on which no voter is right, so the best on the
# others is the best on all. Only its accuracy is unknown.
recommend_unpromised <- function(choice, audit) {
  words <- gap_words(audit)
  size <- audit$panel
  recommendation(
    audit, "vote", choice$voters, choice$method,
    wording(
      choice_text(choice, audit),
      sprintf(
        "No accuracy is promised, as some voter is right on every labelled item.
        If none is on the other %s, it is right on %s of all items.",
        format_count(size$n_items - size$n_gold),
        as_percent(choice$row$accuracy * size$n_gold / size$n_items, 0)
      ),
      words$remedy,
      in_r = words$in_r
    )
  )
}

recommend_nobody <- function(audit, panel) {
  UseMethod("recommend_nobody", answer_kind(panel))
}

recommend_nobody.score <- function(audit, panel) {
  if (audit$panel$n_gold < min_items) {
    return(recommend_proof(audit))
  }
  recommendation(audit, "none", character(), NA_character_, wording(
    "Use none of these voters: their scores don't follow gold. Repair or replace
    them."
  ))
}

recommend_nobody.closed <- function(audit, panel) {
  constant <- constant_row(audit)
  answer <- constant_answer(panel)
  n_more <- if (has_no_signal(audit)) 0 else labels_wanted(audit)
  words <- wording(
    sprintf(
      "Ask none of these voters: always answering %s gets %s, and",
      first_few(answer), measure_text(constant, audit)
    ),
    if (has_no_signal(audit)) {
      "their votes add nothing to it. Repair or replace them."
    } else {
      "no vote of theirs was more accurate on these labels. If finding the rarer
      classes matters more than accuracy, rank the items by the learned vote's
      probabilities instead."
    },
    if (n_more > 0) {
      paste0(label_request(audit, n_more), ", as these may miss a good vote.")
    }
  )
  row <- c(
    constant[c("accuracy", "lower", "upper")],
    constant_accuracy = constant$accuracy
  )
  recommendation(
    audit, "constant", character(), "commonest_class", words, row, answer,
    n_more
  )
}

recommend_proof <- function(audit) {
  n_more <- labels_wanted(audit, max(min_items, 2 * audit$panel$n_gold))
  words <- wording(
    sprintf(
      "Don't rely on these voters yet: %s can't tell their votes from guesses.",
      count_of(audit$panel$n_gold, "label")
    ),
    paste0(label_request(audit, n_more), "."),
    in_r = sample_hint(n_more)
  )
  recommendation(
    audit, "unproven", character(), NA_character_, words,
    n_more = n_more
  )
}

label_request <- function(audit, n_more) {
  size <- audit$panel
  paste(
    if (n_more == 0) {
      "Collect more items with gold"
    } else if (n_more == size$n_items) {
      paste("Label all", count_of(n_more, "item"))
    } else if (n_more == size$n_items - size$n_gold) {
      paste("Label the other", count_of(n_more, "item"))
    } else if (size$n_gold == 0) {
      paste("Label about", count_of(n_more, "random item"))
    } else {
      paste("Label about", count_of(n_more, "more item"))
    },
    "and audit again"
  )
}

# Without sound labels nothing is promised. A fit to labels that were picked by
# class would learn that choice, so the plain vote serves until there are some.
recommend_labels <- function(audit, panel) {
  kind <- answer_kind(panel)
  fault <- audit$panel$label_fault
  asked <- if (fault %in% "selected") {
    ask_for_design(audit)
  } else {
    ask_for_labels(audit)
  }
  # On scores only the learned vote turns the voters whose scales run backwards.
  plain <- fault %in% c("selected", "one_class") && kind$baseline == "majority"
  words <- wording(
    asked$text,
    if (audit$panel$n_voters > 1) {
      sprintf(
        "Until then use %s of all voters%s.",
        if (plain) baseline_name(audit) else "the learned vote",
        interim_caveat(panel)
      )
    },
    in_r = asked$in_r
  )
  recommendation(
    audit, asked$code, panel$voters, if (plain) kind$baseline else "auto",
    words,
    n_more = asked$n_more
  )
}

ask_for_design <- function(audit) {
  words <- gap_words(audit)
  uncovered <- audit$panel$label_gap == "uncovered"
  list(
    code = if (uncovered) "label_strata" else "say_design",
    n_more = if (uncovered) sum(audit$labels_to_add$n_more) else 0,
    text = c(
      sprintf(
        "No %s can be promised, as the labels don't stand for all items.",
        answer_kind(audit$panel)$measure
      ),
      words$remedy
    ),
    in_r = words$in_r
  )
}

ask_for_labels <- function(audit) {
  size <- audit$panel
  measure <- answer_kind(size)$measure
  n_more <- labels_wanted(audit, max(min_items, 2 * size$n_gold))
  reason <- switch(size$label_fault %|% "none",
    none = "only labels show whether the vote is any good.",
    few = sprintf(
      "no %s can be promised from %s.", measure, count_of(size$n_gold, "label")
    ),
    one_class = sprintf("labels that are all the same promise no %s.", measure)
  )
  list(
    code = "label", n_more = n_more,
    text = paste0(label_request(audit, n_more), ": ", reason),
    in_r = if (n_more < size$n_items) sample_hint(n_more)
  )
}

interim_caveat <- function(panel) {
  gold <- unique(panel$answers[panel$gold[labelled_items(panel)]])
  switch(answer_kind(panel)$name,
    closed = ", which may be no better than always giving the commonest class",
    score = if (length(gold) == 1 || labels_mislead(panel)) {
      ", fitted without this gold"
    }
  ) %||% ""
}
