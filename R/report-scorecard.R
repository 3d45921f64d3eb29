# A report's sections on each voter's scorecard and the panel's agreement.

scorecard_section <- function(audit) {
  metrics <- audit[["voter_metrics"]]
  if (all(is.na(metrics$estimate))) {
    return(NULL)
  }
  known <- metrics$metric[!is.na(metrics$estimate)]
  metrics <- metrics[metrics$metric %in% known, ]
  on_scores <- audit$panel$scale == "score"
  whole <- metrics[is.na(metrics$class), ]
  lead <- whole[whole$metric == telling_metrics(whole)[1], ]
  drawn <- plotted_voters(lead$voter, lead$estimate)
  list(
    html_paragraphs(c(
      scorecard_guide(metrics), drawn$caveat
    )),
    if (!all(is.na(whole$estimate))) {
      voter_figure(
        autoplot(metrics[metrics$voter %in% drawn$voters, ]),
        "How good each voter is and how it is biased, with intervals. The next
        tables have the figures.",
        length(drawn$voters)
      )
    },
    metric_table("Each voter's scorecard", whole, on_scores),
    if (isTRUE(audit$panel$n_classes <= max_listed_classes)) {
      metric_table("Class by class", metrics[!is.na(metrics$class), ], FALSE)
    }
  )
}

scorecard_guide <- function(metrics) {
  has <- function(metric) any(metrics$metric %in% metric)
  c(
    if (has("bias")) {
      "Bias shows whether a voter is lenient or strict. It is 0 for a voter who
      on the whole judges as gold does, even if not on the same items."
    },
    if (has("pearson")) {
      "It means nothing for a voter whose scores are on another scale."
    },
    if (has("position_bias")) {
      "The bias to the first shown is 0 for a voter who ignores the order of the
      two candidates, and 50 points for one who always picks the first."
    },
    if (has("gain_over_raters")) {
      "Gold comes from the reference raters, and each of them is scored against
      the others. For the gain over a rater, a voter takes each rater's place in
      turn. If that gain's interval rules out a loss that matters to you, the
      voter could stand in for one rater."
    }
  )
}

# A row for each voter and class of `metrics`, and a column for each metric.
metric_table <- function(caption, metrics, on_scores) {
  row <- vctrs::vec_group_id(metrics[c("voter", "class")])
  rows <- metrics[!duplicated(row), ]
  style <- metric_style(unique(metrics$metric), on_scores)
  columns <- Map(function(metric, unit) {
    own <- which(metrics$metric == metric)
    own <- metrics[own[match(seq_len(nrow(rows)), row[own])], ]
    format <- switch(unit,
      "%" = as_percent,
      points = as_points,
      as_decimal
    )
    column_figures(own, "estimate", format, "")
  }, style$metric, style$unit)
  names(columns) <- paste0(
    style$title, ifelse(style$unit == "points", " (points)", "")
  )
  is_rater <- rows[["role"]] %||% "voter" == "rater"
  html_table(
    caption,
    c(
      list(
        Voter = paste0(rows$voter, ifelse(is_rater, " (rater)", "")),
        Class = as_label(rows$class)
      ),
      columns
    ),
    row_notes(metrics$voter, metrics$note)
  )
}

agreement_section <- function(audit) {
  rows <- audit[["panel_agreement"]]
  if (all(is.na(rows$estimate))) {
    return(NULL)
  }
  # Without chance agreement, the coefficients are one figure.
  if (audit$panel$open) rows <- rows[1, ]
  names <- unname(agreement_labels[rows$method])
  list(
    html_paragraphs(sentences(
      "These are the coefficients that papers report: 0 is chance, and 1 full
      agreement. Voters can agree and still be wrong.",
      if (has_classes(audit$panel)) {
        "Where one class is far the commonest, AC1 is higher than the others."
      }
    )),
    html_table("Agreement among the voters", list(
      Coefficient = names,
      Agreement = column_figures(rows, "estimate", as_decimal, ""),
      Items = table_figures(format_count, rows$n_items)
    ), row_notes(names, rows$note))
  )
}
