# The audit on one screen. It shows what the audit holds, and decides nothing.

screen_lines <- 30
leading_topics <- c("Systems", "Worth", "Agreement", "Outlier", "Samples")

#' Print an audit, or get its headline figures
#'
#' `print()` shows what to do, what the panel is worth, and the warnings, in at
#' most 30 lines of 80 columns. Without usable labels it shows how far the
#' voters agree instead. Notes are only counted, and where the warnings don't
#' fit, the last are cut short or counted too. `tidy()` gives the main figures
#' as one table.
#'
#' @param x A `voteworth_audit`, from [audit_panel()].
#' @param ... Passed from `print()` to `format()`, and otherwise unused.
#' @param width A number: the columns to fill, from 50 to 100.
#' @param full `TRUE` or `FALSE`: whether to show every verdict, warning and
#'   note, however long that gets.
#'
#' @return `print()` returns `x`, and `format()` its lines. `tidy()` returns a
#'   tibble with a row for each figure that the panel has:
#' * `figure`, such as `"effective_votes"`, `"accuracy"`, `"balanced_accuracy"`,
#'   `"gain"` (over the plain vote) or `"gain_over_constant"`.
#' * `method`: the method that the figure is of, or `"recommended"`.
#' * `estimate`, and its interval from `lower` to `upper`.
#' * `n_items`: what it rests on.
#' * `note`: why it is `NA`, or what to mind.
#' @export
#' @examples
#' set.seed(1)
#' audit <- audit_panel(simulate_panel(300, c(0.85, 0.7, 0.7, 0.6)))
#' print(audit, full = TRUE)
#' tidy(audit)
print.voteworth_audit <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @rdname print.voteworth_audit
#' @export
format.voteworth_audit <- function(x, ..., width = getOption("width"),
                                   full = FALSE) {
  check_flag(full)
  x <- upgrade(x)
  width <- min(max(width, 50), 100)
  verdict <- x$verdict[full | x$verdict$topic %in% leading_topics, ]
  above <- c(
    wrap(paste("Audit of", audit_heading(x$panel)), width), "",
    wrap(paste("Recommendation:", x$recommendation$message), width),
    if (nrow(verdict) > 0) {
      c("", hanging(paste0(verdict$topic, ":"), verdict$message, width))
    },
    figure_lines(x, full, width)
  )
  if (full && !is.null(x[["estimate_mean"]])) {
    above <- c(above, "", leaderboard_lines(x$estimate_mean, width))
  }
  findings <- x$findings[order(x$findings$severity != "warning"), ]
  c(above, "", if (nrow(findings) == 0) {
    "No findings."
  } else if (full) {
    unlist(finding_lines(findings, width))
  } else {
    warning_lines(findings, width, screen_lines - length(above) - 1)
  })
}

audit_heading <- function(panel) {
  paste0(
    count_of(panel$n_items, "item"), " (",
    if (panel$n_gold == 0) "none" else format_count(panel$n_gold),
    " with gold", if (!is.na(panel$design)) paste(", drawn", panel$design),
    "), ", count_of(panel$n_voters, "voter"), ", ",
    switch(answer_kind(panel)$name,
      closed = count_of(panel$n_classes, "class", "classes"),
      open = "open",
      score = "scores"
    ),
    if (panel$n_gold > 0) paste0("; ", 100 * panel$level, "% intervals")
  )
}

# strwrap() stays below its width.
wrap <- function(text, width) strwrap(text, width + 1)

# Each message wrapped beside its label.
hanging <- function(labels, messages, width) {
  labels <- paste0(format(labels), " ")
  indent <- strrep(" ", nchar(labels[1]))
  unlist(Map(function(label, message) {
    lines <- wrap(message, width - nchar(label))
    paste0(c(label, rep(indent, length(lines) - 1)), lines)
  }, labels, messages), use.names = FALSE)
}

# The one table of the print: how good the votes are or, failing that, how each
# voter votes.
figure_lines <- function(audit, full, width) {
  if (has_sound_labels(audit)) {
    forecasts <- full || is.na(audit$panel$label_gap)
    return(if (forecasts) comparison_lines(audit, full))
  }
  columns <- profile_columns(audit)
  if (length(columns) < 2 || (!full && audit$panel$n_voters > max_profiled)) {
    return(NULL)
  }
  lines <- table_lines(lapply(columns, `%|%`, "-"), "Voter")
  if (full || max(nchar(lines, "width")) <= width) c("", lines)
}

max_profiled <- 7

# What each voter's votes show without gold, as columns of text.
profile_columns <- function(audit) {
  rows <- audit[["voter_profile"]]
  titles <- c(
    share = "Says", agreement = "Agrees", outvoted = "Outvoted", mean = "Mean",
    correlation = "Correlation", self_agreement = "Agrees with itself"
  )
  rows <- rows[rows$metric %in% names(titles), ]
  if (NROW(rows) == 0) {
    return(NULL)
  }
  is_share <- !rows$metric %in% c("mean", "correlation")
  text <- ifelse(
    is_share, as_percent(rows$estimate, 0), as_decimal(rows$estimate)
  )
  title <- trimws(paste(titles[rows$metric], as_label(rows$class) %|% ""))
  voters <- unique(rows$voter)
  c(list(Voter = voters), lapply(set_names(unique(title)), function(own) {
    text[title == own][match(voters, rows$voter[title == own])]
  }))
}

comparison_lines <- function(audit, full) {
  kind <- answer_kind(audit$panel)
  rows <- headline_rows(audit)
  brief <- c(kind$baseline, "auto", "best_voter", "commonest_class")
  rows <- rows[!is.na(rows[[kind$measure]]) & (full | rows$method %in% brief), ]
  as_figure <- measure_format(audit)
  merit <- figure_text(rows[[kind$measure]], rows$lower, rows$upper, as_figure)
  gain <- figure_text(rows$gain, rows$gain_lower, rows$gain_upper, as_points)
  gain[rows$method == kind$baseline] <- ""
  is_partial <- !is.na(audit$panel$label_gap)
  heading <- if (is_partial) "Where a voter is right" else "Cross-validated"
  c("", trimws(which = "right", paste(
    format(c(heading, rows$label)),
    format(c(kind$measure, merit)), c("gain in points", gain),
    sep = "  "
  )))
}

# The rows of compare_votes() that a summary shows, the votes first.
headline_rows <- function(audit) {
  rows <- audit$compare_votes
  rows <- rows[method_field(rows$method, "headline"), ]
  rows[order(rows$kind != "vote"), ]
}

finding_lines <- function(findings, width) {
  mark <- ifelse(findings$severity == "warning", "!", "i")
  unname(Map(hanging, mark, findings$message, width))
}

# The warnings in `room` lines, the last of which counts what is not shown.
warning_lines <- function(findings, width, room) {
  warnings <- findings[findings$severity == "warning", ]
  lines <- finding_lines(warnings, width)
  warnings$message <- warnings$brief
  short <- finding_lines(warnings, width)
  for (at in rev(seq_along(lines))) {
    if (sum(lengths(lines)) >= room) lines[at] <- short[at]
  }
  shown <- cumsum(lengths(lines)) < room
  n_notes <- nrow(findings) - length(lines)
  hidden <- c(
    if (!all(shown)) count_of(sum(!shown), "more warning"),
    if (n_notes > 0) count_of(n_notes, "note"),
    "details"
  )
  c(
    unlist(lines[shown]),
    paste0("i See ", join_few(hidden), " with print(x, full = TRUE).")
  )
}

#' @rdname print.voteworth_audit
#' @method tidy voteworth_audit
#' @export
tidy.voteworth_audit <- function(x, ...) {
  x <- upgrade(x)
  measure <- answer_kind(x$panel)$measure
  methods <- if (!is.null(x$compare_votes)) headline_rows(x)
  advice <- x$recommendation
  advice[c("method", "n_items")] <- list("recommended", x$panel$n_gold)
  paired <- c("balanced_accuracy", "gain", "gain_over_constant")
  compare <- function(rows) {
    rows <- c(
      list(figure_rows(rows, measure, measure, "")),
      lapply(paired, \(name) figure_rows(rows, name, name, paste0(name, "_")))
    )
    rows <- vctrs::vec_rbind(!!!rows)
    if (nrow(rows) > 0) rows[!is.na(rows$estimate), ]
  }
  vctrs::vec_rbind(
    figure_rows(x$effective_votes, "effective_votes"),
    figure_rows(x[["panel_agreement"]], "agreement"),
    compare(methods), compare(advice),
    figure_rows(x$condorcet, x$condorcet$figure)
  )
}

# A column of a table as rows of tidy(), or NULL where it lacks the column.
figure_rows <- function(table, figure, column = "estimate", prefix = "") {
  if (!is.null(table[[column]])) {
    tibble(
      figure = figure,
      method = table[["method"]] %||% "majority",
      estimate = table[[column]],
      lower = table[[paste0(prefix, "lower")]] %||% NA_real_,
      upper = table[[paste0(prefix, "upper")]] %||% NA_real_,
      n_items = table$n_items,
      note = table[["note"]] %||% NA_character_
    )
  }
}
