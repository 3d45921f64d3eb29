# A report's plots and tables on the vote and on the voters' dependence.

# More voters than this make a plot that nobody can read, and it shows a few.
max_plotted_voters <- 100
few_plotted_voters <- 60

# The `voters` to draw, and a `caveat` if they are not all.
plotted_voters <- function(voters, merit) {
  if (length(voters) <= max_plotted_voters) {
    return(list(voters = voters))
  }
  half <- few_plotted_voters / 2
  known <- !is.na(merit) | all(is.na(merit))
  ranked <- voters[known][order(-merit[known])]
  list(
    voters = union(utils::head(ranked, half), utils::tail(ranked, half)),
    caveat = sprintf(
      "The plot shows the %d highest and the %d lowest of the %s.",
      half, half, count_of(length(voters), "voter")
    )
  )
}

# For the head of a section whose figures come from gold.
label_caveat <- function(audit) {
  if (audit$panel$label_fault %in% "solved_only") {
    "These figures are of the items on which some voter is right, as only those
    have gold."
  }
}

# The columns that say how good each row of a comparison or selection is.
merit_columns <- function(table, audit) {
  kind <- answer_kind(audit$panel)
  format <- measure_format(audit)
  table$gain[table[["method"]] %in% kind$baseline] <- NA
  measure <- first_upper(kind$measure)
  gain <- sprintf("Points over the %s of all", kind$baseline)
  list2(
    !!measure := column_figures(table, kind$measure, format, ""),
    !!gain := column_figures(table, "gain", as_points),
    `Points over asking nobody` =
      column_figures(table, "gain_over_constant", as_points),
    `Balanced accuracy` =
      column_figures(table, "balanced_accuracy", as_percent),
    `Typical error (RMSE)` = column_figures(table, "rmse", as_decimal)
  )
}

comparison_section <- function(audit) {
  methods <- audit$compare_votes
  idle <- c("stacked", if (!has_telling_weights(audit)) "shared_error")
  methods <- methods[!methods$method %in% idle, ]
  methods$label[methods$method == "auto"] <- "Learned vote"
  measure <- answer_kind(audit$panel)$measure
  list(
    html_paragraphs(label_caveat(audit)),
    html_figure(
      autoplot(methods),
      "How well each vote and single voters do on held-out items, with
      intervals. The next table has the figures.",
      rows_height(nrow(methods), 0.36)
    ),
    html_table(
      paste("Held-out", measure),
      c(list(Method = methods$label), merit_columns(methods, audit)),
      row_notes(methods$label, methods$note, is.na(methods[[measure]]))
    )
  )
}

selection_section <- function(audit) {
  steps <- audit$select_voters
  if (audit$panel$n_voters == 1) {
    return(NULL)
  }
  added <- vapply(steps$voters, utils::tail, "", n = 1)
  list(
    html_paragraphs(label_caveat(audit)),
    html_figure(
      autoplot(steps),
      "How well the best panel of each size does on held-out items. The next
      table has the figures.",
      4.2
    ),
    html_table(
      "The best panel of each size",
      c(
        list(
          Voters = table_figures(format_count, steps$size),
          `Voter added` = added
        ),
        merit_columns(steps, audit)
      ),
      steps$note[is.na(steps[[answer_kind(audit$panel)$measure]])]
    ),
    samples_table(audit)
  )
}

samples_table <- function(audit) {
  samples <- audit[["samples"]]
  if (is.null(samples)) {
    return(NULL)
  }
  html_table(
    "How many samples of a source are worth paying for",
    list(
      Source = samples$source,
      Samples = table_figures(format_count, samples$n_samples),
      `Worth asking` = column_figures(samples, "estimate", format_count, ""),
      `With one` = table_figures(measure_format(audit), samples$with_one),
      `With all` = table_figures(measure_format(audit), samples$with_all),
      `Points gained` = column_figures(samples, "gain", as_points)
    ),
    "These are the fewest whose plain vote comes within a point of that of all.
    A sample that gave no vote is paid for too."
  )
}

worth_section <- function(audit) {
  worth <- audit$effective_votes
  sound <- has_sound_labels(audit)
  has_range <- has_worth_range(worth)
  telling <- ifelse(
    worth$method %in% c("agreement", "deviation"), has_range, sound
  )
  worth <- worth[telling & !is.na(worth$estimate), ]
  if (nrow(worth) == 0 || audit$panel$n_voters == 1) {
    return(NULL)
  }
  list(
    html_figure(
      autoplot(worth),
      "Effective votes by each method, beside the number of voters. The next
      table has the figures.",
      rows_height(nrow(worth), 0.45, 0.6)
    ),
    html_table("Effective votes", list(
      Method = sub("\n", " ", dependence_label(worth$method)),
      `Effective votes` = column_figures(worth, "estimate", as_decimal, ""),
      Items = table_figures(format_count, worth$n_items)
    ), row_notes(worth$method, worth$note)),
    if (sound && NROW(audit$panel_size) > 1) {
      html_figure(
        autoplot(audit, type = "size"),
        "How the vote and the effective votes grow with the size of the panel,
        beside what independent voters would give.",
        3.2
      )
    }
  )
}

pair_section <- function(audit) {
  m <- audit$panel$n_voters
  if (m == 1) {
    return(NULL)
  }
  pairs <- audit$shared_errors
  # Among few voters, leaving the plurality together says nothing.
  telling <- has_fair_labels(audit) || has_worth_range(audit$effective_votes)
  measure <- if (telling) telling_measure(pairs) else "agreement"
  name <- pair_measure_titles[[measure]]
  behind <- pairs[[if (measure == "rate") "n_both" else "n_items"]]
  ranked <- order(pairs[[measure]], behind, decreasing = TRUE, na.last = NA)
  top <- utils::head(ranked, 10)
  if (length(top) == 0) {
    return(NULL)
  }
  list(
    if (m > 3) pair_figure(pairs, measure, ranked, m),
    html_table("The pairs that are most alike", list2(
      Voter = pairs$voter_a[top], With = pairs$voter_b[top],
      !!name := table_figures(as_decimal, pairs[[measure]][top]),
      `Items behind it` = table_figures(format_count, behind[top])
    )),
    bloc_table(audit$voter_blocs, measure_format(audit))
  )
}

# `ranked` are the rows of `pairs`, the most alike first.
pair_figure <- function(pairs, measure, ranked, m) {
  caveat <- NULL
  if (m > max_plotted_voters) {
    # Fewer pairs than this may all lie among fewer voters than are wanted.
    top <- utils::head(ranked, few_plotted_voters^2)
    voters <- unique(c(rbind(pairs$voter_a[top], pairs$voter_b[top])))
    voters <- utils::head(voters, few_plotted_voters)
    at <- which(pairs$voter_a %in% voters)
    pairs <- pairs[at[pairs$voter_b[at] %in% voters], ]
    caveat <- sprintf(
      "Of the %s, the plot shows the %d in the pairs that are most alike.",
      count_of(m, "voter"), length(voters)
    )
  }
  plot <- autoplot(pairs, measure = measure)
  if (m > 30) {
    # One set of names leaves the map the room to make them legible.
    plot <- plot + ggplot2::theme(axis.text.x = ggplot2::element_blank())
    caveat <- sentences(caveat, "The columns are in the order of the rows.")
  }
  list(html_paragraphs(caveat), html_figure(
    plot,
    "A heat map of how alike each pair of voters is. The next table has the
    highest pairs.",
    min(3.2 + m / 6, if (m > 30) 5.6 else 6.8)
  ))
}

bloc_table <- function(blocs, as_agreement) {
  blocs <- blocs[blocs$bloc_size > 1, ]
  if (nrow(blocs) == 0) {
    return(NULL)
  }
  first <- blocs[match(sort(unique(blocs$bloc)), blocs$bloc), ]
  html_table("Blocs of voters who vote as one", list(
    Bloc = as.character(first$bloc),
    Voters = vapply(split(blocs$voter, blocs$bloc), toString, ""),
    `Share of the panel` = table_figures(as_percent, first$bloc_share),
    Agreement = table_figures(as_agreement, first$agreement)
  ))
}

voter_section <- function(audit) {
  voters <- audit$voter_influence
  if (nrow(voters) == 1) {
    return(NULL)
  }
  weight <- tidy(audit$fit_vote)$weight
  merit <- voters[[answer_kind(audit$panel)$measure]]
  drawn <- plotted_voters(voters$voter, merit)
  list(
    html_paragraphs(c(label_caveat(audit), drawn$caveat)),
    voter_figure(
      autoplot(voters[voters$voter %in% drawn$voters, ]),
      "Each voter's record, and how the panel does without it. The next table
      has the figures.",
      length(drawn$voters)
    ),
    html_table(
      "The voters",
      list(
        Voter = voters$voter,
        Source = voters$source,
        `Voted on` = table_figures(as_percent, voters$coverage),
        `Points gained without it` =
          column_figures(voters, "gain_without", as_points),
        `Effective votes without it` =
          table_figures(as_decimal, voters$effective_votes_without),
        `Weight in the learned vote` = table_figures(as_decimal, weight)
      ),
      c(weight_notes(weight), row_notes(voters$voter, voters$note))
    )
  )
}

weight_notes <- function(weight) {
  c(
    "A weight is a voter's say once the others are heard, and no mark of its
    quality: a good voter weighs little if others repeat it.",
    if (any(round(weight, 2) < 0)) {
      "A negative weight means that the learned vote counts this voter's answer
      the other way round. It may correct for errors that the voter shares with
      others, or be chance if the weight is small. It may also be that the voter
      runs against gold."
    }
  )
}

coverage_section <- function(audit) {
  fit <- audit$fit_vote
  has_confidence <- answer_kind(fit)$measure == "accuracy" &&
    any(!is.na(fit$held_out[["confidence"]]))
  if (!has_confidence || !is.na(audit$panel$label_gap)) {
    return(NULL)
  }
  list(
    html_paragraphs(
      "The learned vote on all voters gives each item a confidence. Choose the
      accuracy that you need, read the confidence off the top, and send the
      items below it to a person. Go by the lower edge of the band: the line
      itself promises too much."
    ),
    html_figure(
      autoplot(fit, type = "coverage"),
      "The learned vote's accuracy against the share of the items kept, the
      surest first.",
      3.3
    ),
    html_figure(
      autoplot(fit, type = "reliability"),
      "The learned vote's accuracy against its confidence.", 3.1
    )
  )
}

rate_section <- function(audit) {
  rates <- audit$estimate_rate
  if (is.null(rates)) {
    return(NULL)
  }
  by_estimator <- split(rates, factor(rates$estimator, names(estimator_labels)))
  columns <- lapply(by_estimator, function(rows) {
    table_figures(as_percent, rows$estimate, rows$lower, rows$upper)
  })
  classes <- as_label(by_estimator$vote$class)
  list(
    if (length(classes) <= max_listed_classes) {
      html_figure(
        autoplot(rates),
        "The share of the items in each class, with intervals. The next table
        has the figures.",
        rows_height(length(classes), 0.5, 2)
      )
    },
    html_table(
      "Share of the items",
      c(list(Class = classes), set_names(columns, estimator_labels)),
      row_notes(
        estimator_labels[rates$estimator], rates$note,
        !duplicated(rates[c("estimator", "note")])
      )
    )
  )
}
