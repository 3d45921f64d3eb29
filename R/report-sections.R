# A report's plots and tables. A section is NULL if the audit lacks its table.

report_sections <- function(audit) {
  list(
    "Is voting better than one voter?" = comparison_section(audit),
    "Which voters are worth paying for?" = selection_section(audit),
    "What is the panel worth?" = worth_section(audit),
    "Who errs together?" = pair_section(audit),
    "What does each voter add?" = voter_section(audit),
    "Which items need a person?" = coverage_section(audit),
    "How common is each class?" = rate_section(audit)
  )
}

comparison_section <- function(audit) {
  methods <- audit$compare_votes
  if (is.null(methods)) {
    return(NULL)
  }
  gain <- table_figures(
    as_points, replace(methods$gain, methods$method == "majority", NA),
    methods$gain_lower, methods$gain_upper
  )
  list(
    html_figure(
      autoplot(methods),
      "Held-out accuracy of each vote and of single voters, with intervals.
      Picks in hindsight are not held out. The next table has the figures.",
      rows_height(nrow(methods), 0.36)
    ),
    html_table("Held-out accuracy", list(
      Method = methods$label,
      Accuracy = accuracy_figures(methods),
      `Points gained over the majority` = gain,
      `Mean confidence` = table_figures(as_percent, methods$confidence)
    ), row_notes(methods$label, methods$note, is.na(methods$accuracy)))
  )
}

accuracy_figures <- function(table) {
  table_figures(as_percent, table$accuracy, table$lower, table$upper)
}

# The notes of the `shown` rows, each once, after the names of its rows.
row_notes <- function(names, notes, shown = TRUE) {
  keep <- shown & !is.na(notes)
  by_note <- split(names[keep], in_order(notes[keep]))
  sprintf("%s: %s", vapply(by_note, first_few, "", n = 3), names(by_note))
}

selection_section <- function(audit) {
  steps <- audit$select_voters
  if (is.null(steps) || audit$panel$n_voters == 1) {
    return(NULL)
  }
  list(
    html_figure(
      autoplot(steps),
      "Held-out accuracy of the best panel of each size. The next table has the
      figures.",
      4.6
    ),
    html_table("The best panel of each size", list(
      Voters = table_figures(format_count, steps$size),
      `Voter added` = vapply(steps$voters, utils::tail, "", n = 1),
      Accuracy = accuracy_figures(steps),
      `Points gained over the majority of all` = table_figures(
        as_points, steps$gain, steps$gain_lower, steps$gain_upper
      )
    ), steps$note[is.na(steps$accuracy)])
  )
}

worth_section <- function(audit) {
  worth <- audit$effective_votes
  list(
    html_figure(
      autoplot(worth),
      "Effective votes by each method, beside the number of voters. The next
      table has the figures.",
      rows_height(nrow(worth), 0.45, 1.2)
    ),
    html_table("Effective votes", list(
      Method = sub("\n", " ", dependence_label(worth$method)),
      `Effective votes` = table_figures(
        as_decimal, worth$estimate, worth$lower, worth$upper
      ),
      Items = table_figures(format_count, worth$n_items)
    ), row_notes(worth$method, worth$note)),
    if (NROW(audit$panel_size) > 1) {
      html_figure(
        autoplot(audit, type = "size"),
        "The majority's accuracy and the effective votes by the size of the
        panel, beside what independent voters would give.",
        3.8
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
  measure <- telling_measure(pairs)
  name <- pair_measure_titles[[measure]]
  top <- utils::head(order(-pairs[[measure]], na.last = NA), 10)
  list(
    html_figure(
      autoplot(pairs),
      paste(
        name, "of each pair of voters, as a heat map. The next table has the
        highest pairs."
      ),
      min(4.6 + m / 8, 8)
    ),
    if (length(top) > 0) {
      html_table("The pairs that are most alike", list2(
        Voter = pairs$voter_a[top], With = pairs$voter_b[top],
        !!name := table_figures(as_decimal, pairs[[measure]][top]),
        `Items behind it` = table_figures(
          format_count,
          pairs[[if (measure == "rate") "n_both" else "n_items"]][top]
        )
      ))
    },
    bloc_table(audit$voter_blocs)
  )
}

bloc_table <- function(blocs) {
  blocs <- blocs[blocs$bloc_size > 1, ]
  if (nrow(blocs) == 0) {
    return(NULL)
  }
  first <- blocs[match(sort(unique(blocs$bloc)), blocs$bloc), ]
  html_table("Blocs of voters who vote as one", list(
    Bloc = as.character(first$bloc),
    Voters = vapply(split(blocs$voter, blocs$bloc), toString, ""),
    `Share of the panel` = table_figures(as_percent, first$bloc_share),
    Agreement = table_figures(as_percent, first$agreement)
  ))
}

voter_section <- function(audit) {
  voters <- audit$voter_influence
  with_interval <- function(format, name) {
    column <- function(end) voters[[paste0(name, end)]]
    table_figures(format, column(""), column("_lower"), column("_upper"))
  }
  list(
    html_figure(
      autoplot(voters),
      "Each voter's record, and how the panel does without it. The next table
      has the figures.",
      rows_height(nrow(voters), 0.26)
    ),
    html_table("The voters", list(
      Voter = voters$voter,
      Source = voters$source,
      `Voted on` = table_figures(as_percent, voters$coverage),
      Accuracy = with_interval(as_percent, "accuracy"),
      `Points gained without it` = with_interval(as_points, "gain_without"),
      `Effective votes without it` =
        table_figures(as_decimal, voters$effective_votes_without),
      `Fitted weight` = table_figures(as_decimal, tidy(audit$fit_vote)$weight)
    ), row_notes(voters$voter, voters$note, audit$panel$n_gold > 0))
  )
}

coverage_section <- function(audit) {
  fit <- audit$fit_vote
  if (all(is.na(fit$held_out$confidence))) {
    return(NULL)
  }
  list(
    html_paragraphs(
      "The fitted vote on all voters gives each item a confidence. Choose the
      accuracy that you need, read the confidence off the top, and send the
      items below it to a person."
    ),
    html_figure(
      autoplot(fit, type = "coverage"),
      "The fitted vote's accuracy against the share of the items kept, the
      surest first.",
      3.8
    ),
    html_figure(
      autoplot(fit, type = "reliability"),
      "The fitted vote's accuracy against its confidence.", 3.8
    )
  )
}

# More classes than this make a plot that nobody can read.
max_plotted_classes <- 26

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
    if (audit$panel$n_gold > 0) {
      html_paragraphs(
        "The estimates that use labels hold only if the labelled items are a
        random sample."
      )
    },
    if (length(classes) <= max_plotted_classes) {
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
