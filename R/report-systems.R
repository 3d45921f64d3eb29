# What a report shows of the systems that the audit ranked.

n_leading_systems <- 5

# The top of the leaderboard or, for a rubric, of systems by criteria.
leading_systems <- function(audit) {
  means <- audit[["estimate_mean"]]
  if (all(is.na(means$estimate[means$estimator == "corrected"]))) {
    return(NULL)
  }
  boards <- leaderboards(means)
  columns <- if (length(boards) == 1) {
    board_columns(boards[[1]])[c(boards[[1]]$by, "Corrected", "Could rank")]
  } else {
    question_columns(means)
  }
  n <- length(columns[[1]])
  html_table(
    paste0(
      "Corrected ", ranked_figure(means),
      if (n > n_leading_systems) {
        sprintf(": the first %d of %d", n_leading_systems, n)
      }
    ),
    lapply(columns, function(cells) {
      structure(utils::head(cells, n_leading_systems), class = oldClass(cells))
    })
  )
}

board_columns <- function(board) {
  c(board$columns[2], lapply(board$columns[-2], as_figures))
}

# A row for each system, by its mean rank, and a column for each question.
question_columns <- function(means) {
  rows <- board_rows(means)
  system <- key_names(rows[attr(means, "by")])
  rank <- vapply(split(rows$rank, in_order(system)), mean_defined, 0)
  systems <- names(rank)[order(rank)]
  question <- in_order(key_names(rows[attr(means, "within")]))
  columns <- lapply(split(seq_along(system), question), function(at) {
    own <- rows[at[match(systems, system[at])], ]
    figure <- mean_format(own, attr(means, "is_share"))
    column_figures(own, "estimate", figure, "")
  })
  c(set_names(list(systems), toString(attr(means, "by"))), columns)
}

leaderboard_section <- function(audit) {
  means <- audit[["estimate_mean"]]
  if (is.null(means)) {
    return(NULL)
  }
  boards <- leaderboards(means)
  n_slices <- length(unique(unlist(lapply(boards, `[[`, "names"))))
  table <- function(board, question) {
    caption <- paste("Ranked by the", ranked_figure(means))
    html_table(
      toString(c(caption, question[nzchar(question)])), board_columns(board),
      board$remarks
    )
  }
  list(
    html_paragraphs(
      "The judges' bias can differ from one system to the next. The corrected
      figure removes it by each one's own labels."
    ),
    html_figure(
      autoplot(means),
      "The judges' own figure and the corrected one, with intervals. The next
      table has the figures.",
      min(rows_height(n_slices * ceiling(length(boards) / 3), 0.35, 1.5), 30)
    ),
    if (length(boards) > 1) {
      html_table("Systems by criteria", question_columns(means))
    },
    unname(Map(table, boards, names2(boards)))
  )
}

favour_section <- function(audit) {
  bias <- audit[["voter_bias"]]
  if (all(is.na(bias$estimate))) {
    return(NULL)
  }
  # Two classes have one bias, and several verdicts one that matters.
  classes <- unique(as_label(bias$class))
  shown <- c(
    attr(audit$estimate_mean, "counted"),
    classes[fold_label(classes) %in% passing_words],
    if (is_binary(audit)) utils::tail(classes, 1)
  )
  if (length(shown) > 0) bias <- bias[as_label(bias$class) %in% shown[1], ]
  bias <- bias[order(in_order(bias$voter)), ]
  slices <- slice_names(bias)
  n_rows <- vctrs::vec_unique_count(data.frame(bias$voter, slices))
  on_scores <- audit$panel$scale == "score"
  by <- toString(attr(bias, "by"))
  list(
    html_paragraphs(sprintf(
      "This is each voter's bias against gold, by %s. A voter whose bias is
      clearly higher for one than for the others favours it. Look first at the
      outputs of the voter's own family.",
      by
    )),
    if (n_rows <= max_plotted_voters) {
      voter_figure(
        autoplot(bias), "Each voter's bias in each slice, with intervals. The
        next table has the figures.", n_rows
      )
    },
    html_table(
      paste0("Bias by ", by, if (!on_scores) ", in points"),
      list2(
        Voter = bias$voter, !!first_upper(by) := slices,
        Class = as_label(bias$class),
        Bias = column_figures(
          bias, "estimate", if (on_scores) as_decimal else as_points, ""
        ),
        Items = table_figures(format_count, bias$n_items)
      ),
      row_notes(slices, bias$note)
    )
  )
}
