# The opening of a report, which is all that most will read, and its end.

report_summary <- function(audit) {
  tags <- htmltools::tags
  box <- function(heading, texts, ...) {
    if (length(texts) > 0) {
      tags$section(
        class = "answer", tags$h2(heading), html_paragraphs(texts), ...
      )
    }
  }
  said <- function(...) audit$verdict$message[audit$verdict$topic %in% c(...)]
  warnings <- finding_list(audit$findings, "warning")
  htmltools::tagList(
    box("Which system is best?", said("Systems"), leading_systems(audit)),
    box("What to do", audit$recommendation$plain),
    box("What the panel is worth", said("Worth", "Samples")),
    box(
      "What the votes show", said("Agreement", "Outlier"), profile_table(audit)
    ),
    tags$section(
      class = "warnings", tags$h2("Warnings"),
      warnings %||% tags$p("The audit found nothing to warn of.")
    ),
    review_section(audit)
  )
}

profile_table <- function(audit) {
  columns <- profile_columns(audit)
  if (length(columns) > 1) {
    html_table(
      "How each voter votes", c(columns[1], lapply(columns[-1], as_figures)),
      most = max_profiled
    )
  }
}

review_reasons <- c(
  unsure = "In doubt", gold = "Label disputed", flaky = "Repeats differ"
)
max_review_voters <- 9
n_first_reviews <- 8

review_section <- function(audit) {
  tags <- htmltools::tags
  rows <- audit[["review_items"]]
  if (NROW(rows) == 0) {
    return(NULL)
  }
  table <- function(caption, at, ...) {
    html_table(caption, review_columns(rows[at, ], attr(rows, "columns")), ...)
  }
  first <- seq_len(nrow(rows)) <= n_first_reviews
  tags$section(
    id = "items-to-review", tags$h2("Items to review"),
    table("The most urgent", first),
    if (!all(first)) table("The next", !first, most = 0),
    html_paragraphs(class = "notes", sentences(
      "These are harder than the other items, so labels on them alone don't show
      how good the voters are.",
      if ("gold" %in% rows$reason) {
        "Rechecking only the disputed labels flatters the voters."
      }
    ))
  )
}

review_columns <- function(rows, columns) {
  own <- c("item", "reason", columns, "answer", "confidence", "gold")
  as_text <- function(x) {
    if (is.double(x) && !is.object(x)) x <- signif(x, 4)
    shorten(replace(as_label(x), is.na(x), NA), 2000)
  }
  votes <- lapply(as.list(rows)[setdiff(names(rows), own)], as_text)
  if (length(votes) > max_review_voters) votes <- list(Votes = tallies(votes))
  c(
    list(Item = as_label(rows$item), Why = unname(review_reasons[rows$reason])),
    lapply(as.list(rows)[columns], as_text),
    Filter(length, list(
      Verdict = if (has_name(rows, "answer")) as_text(rows$answer),
      Confidence = table_figures(as_decimal, rows$confidence),
      Label = if (has_name(rows, "gold")) as_text(rows$gold)
    )),
    votes
  )
}

# For each item its commonest votes, with their numbers.
tallies <- function(votes) {
  apply(do.call(cbind, votes), 1, function(given) {
    n <- sort(table(given), decreasing = TRUE)
    shown <- utils::head(sprintf("%s (%d)", shorten(names(n), 40), n), 4)
    toString(c(shown, if (length(n) > 4) "others"))
  })
}

finding_list <- function(findings, severity) {
  tags <- htmltools::tags
  messages <- findings$plain[findings$severity == severity]
  if (length(messages) > 0) {
    tags$ul(class = "findings", lapply(messages, tags$li, class = severity))
  }
}

findings_section <- function(audit) {
  verdict <- audit$verdict[!audit$verdict$topic %in% leading_topics, ]
  Filter(length, list(
    if (nrow(verdict) > 0) html_definitions(verdict$topic, verdict$message),
    finding_list(audit$findings, "note")
  ))
}

glossary_section <- function(audit) {
  terms <- c(
    "Item, voter, source" = "An item is a question. A voter is a model, with its
      prompt, or a person who answers it. A source is the model behind one or
      more voters.",
    "Gold, label" = "The right answer to an item, where someone supplied it.",
    "Figures in brackets" = "A confidence interval: the values that the data
      can't rule out, for these voters on more items like these. A gain whose
      interval includes 0 may be chance.",
    "Points" = "Hundredths. From 70% to 75% is 5 points, as is 0.70 to 0.75.",
    "Learned vote" = "A rule that weighs the voters, learned from the gold where
      there is some. Whoever ran the audit can apply it to new items.",
    "Effective votes" = "The number of independent voters who would be as steady
      as this panel. Voters who go wrong together count for less.",
    "Bloc" = "Voters who nearly always give the same answer.",
    if (has_sound_labels(audit)) label_terms,
    if (!is.null(audit$condorcet)) answer_terms,
    if (has_classes(audit$panel) && has_fair_labels(audit)) class_terms
  )
  html_definitions(names(terms), unwrap(terms))
}

label_terms <- c(
  "Held out, cross-validated" = "Scored on items that played no part in learning
    the rule or choosing the voters."
)

answer_terms <- c(
  "Condorcet gap" = "The accuracy that the majority loses because its voters go
    wrong together.",
  "Shared-error weights" = "Less say for voters who leave the majority together.
    They are INERT when they have nothing to work with.",
  "Dawid-Skene" = "A classic way to weigh voters, which takes their errors to be
    independent."
)

class_terms <- c(
  "Recall, precision" = "Recall is the share of a class's items that a voter
    finds. Precision is how often it is right when it gives that class.",
  "Balanced accuracy" = "The mean recall of the classes. Always giving the
    commonest class does not raise it.",
  "Kappa" = "Agreement with gold beyond chance: 0 is chance, and 1 perfect."
)

reproduce_section <- function(audit) {
  tags <- htmltools::tags
  advice <- audit$recommendation
  voters <- advice$voters[[1]]
  chosen <- if (length(voters) < audit$panel$n_voters) {
    paste0(", voters = c(", toString(encodeString(voters, quote = "\"")), ")")
  }
  given <- Filter(length, made_with(audit))
  arguments <- sprintf(", %s = %s", names(given), vapply(given, deparse1, ""))
  code <- c(
    "library(voteworth)",
    "# The audited panel comes from vote_panel().",
    sprintf(
      "audit <- audit_panel(panel, level = %s%s)", as_label(audit$panel$level),
      paste(arguments, collapse = "")
    ),
    "report_panel(audit, \"report.html\")",
    "review_items(panel)",
    if (length(voters) > 0) {
      c(
        "", "# The recommended vote, and its answers to new items.",
        paste0("fit <- fit_vote(panel, \"", advice$method, "\"", chosen, ")"),
        "predict(fit, new_votes)"
      )
    }
  )
  hints <- c(advice$hint, audit$findings$hint)
  topics <- c("what to do", chartr("_", " ", audit$findings$code))
  hinted <- !is.na(hints) & !duplicated(hints)
  list(
    tags$p(sprintf(
      "This section is for whoever runs the audit in R. The page was written by
      voteworth %s. Folds and resamples are random, so a new run differs a
      little unless it sets the same seed.",
      utils::packageVersion("voteworth")
    )),
    tags$pre(paste(code, collapse = "\n"), .noWS = "inside"),
    if (any(hinted)) {
      html_definitions(
        first_upper(topics[hinted]), paste("In R,", hints[hinted])
      )
    }
  )
}

# The arguments of audit_panel() that decide what a report shows.
made_with <- function(audit) {
  means <- audit[["estimate_mean"]]
  battles <- !is.null(attr(means, "between"))
  list(
    by = if (!battles) attr(means, "by"), value = attr(means, "value"),
    within = asked_within(means),
    text = attr(audit[["review_items"]], "text")
  )
}
