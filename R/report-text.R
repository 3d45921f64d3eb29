# The parts of a report that are words alone: its opening and its end.

report_summary <- function(audit) {
  tags <- htmltools::tags
  box <- function(heading, texts) {
    tags$section(class = "answer", tags$h2(heading), html_paragraphs(texts))
  }
  warnings <- finding_list(audit$findings, "warning")
  htmltools::tagList(
    box("What to do", audit$recommendation$message),
    box("What it is worth", audit$verdict$message[is_worth(audit$verdict)]),
    tags$section(
      class = "warnings", tags$h2("Warnings"),
      warnings %||% tags$p("The audit found nothing to warn of.")
    )
  )
}

is_worth <- function(verdict) verdict$topic == "Worth"

finding_list <- function(findings, severity) {
  tags <- htmltools::tags
  messages <- without_r(findings$message[findings$severity == severity])
  if (length(messages) > 0) {
    tags$ul(class = "findings", lapply(messages, tags$li, class = severity))
  }
}

findings_section <- function(audit) {
  verdict <- audit$verdict[!audit$verdict$topic %in% c("Worth", "Systems"), ]
  Filter(length, list(
    if (nrow(verdict) > 0) {
      html_definitions(verdict$topic, without_r(verdict$message))
    },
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
    "Held out, cross-validated" = "Scored on items that played no part in
      learning the rule or choosing the voters.",
    "Effective votes" = "The number of independent voters who would be as steady
      as this panel. Voters who go wrong together count for less.",
    "Bloc" = "Voters who nearly always give the same answer.",
    if (!is_score(audit$panel)) answer_terms,
    if (has_classes(audit$panel)) class_terms
  )
  html_definitions(names(terms), unwrap(terms))
}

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
  code <- c(
    "library(voteworth)",
    "# The audited panel comes from vote_panel().",
    sprintf(
      "audit <- audit_panel(panel, level = %s%s)", as_label(audit$panel$level),
      leaderboard_arguments(audit)
    ),
    "report_panel(audit, \"report.html\")",
    if (length(voters) > 0) {
      c(
        "", "# The recommended vote, and its answers to new items.",
        paste0("fit <- fit_vote(panel, \"", advice$method, "\"", chosen, ")"),
        "predict(fit, new_votes)"
      )
    }
  )
  hints <- r_hints(audit$findings$message)
  hinted <- !is.na(hints)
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
        first_upper(chartr("_", " ", audit$findings$code[hinted])),
        first_upper(hints[hinted])
      )
    }
  )
}
