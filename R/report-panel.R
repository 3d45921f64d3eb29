#' Write an audit as a web page
#'
#' Makes one HTML file for a colleague who doesn't use R. Its first screen says
#' which system is best, what to do, and what the panel is worth. The warnings
#' and the items to review follow. The other plots and tables are folded away,
#' and those that have no meaning on this panel are left out.
#'
#' The page says what the audit holds, in the audit's own sentences. It has no
#' scripts and loads nothing, so it can be mailed and read offline. It names the
#' voters, sources, classes and slices and the ids of up to 20 items, and shows
#' their text only if `text` asks for it. Writing it needs htmltools and
#' base64enc, and neither pandoc nor a network. With over 100 voters, its plots
#' show 60 of them, and its tables all.
#'
#' @param panel An audit from [audit_panel()]; or a panel, or anything that
#'   [vote_panel()] accepts with its defaults, which is audited first. Call
#'   [set.seed()] to repeat that audit.
#' @param file A string: the path to write, in a folder that exists. A file
#'   already there is replaced once the new one is complete.
#' @param title A string: the page's heading.
#' @inheritParams audit_panel
#'
#' @return `file`, invisibly.
#' @export
#' @examplesIf rlang::is_installed(c("htmltools", "base64enc"))
#' set.seed(1)
#' panel <- simulate_panel(200, c(a = 0.8, b = 0.7, c = 0.7), n_gold = 0)
#' file <- report_panel(panel, tempfile(fileext = ".html"))
#' if (interactive()) utils::browseURL(file)
report_panel <- function(panel, file, title = "What this panel is worth",
                         by = NULL, value = NULL, within = NULL, text = NULL) {
  # Checked first, as the audit of a large panel takes a while.
  check_output_path(if (!missing(file)) file, "report.html")
  check_string(title)
  check_installed(c("htmltools", "base64enc"), "to write a report.")
  if (inherits(panel, "voteworth_audit")) {
    audit <- upgrade(panel)
    check_same_audit(audit, by, value, within, text)
  } else {
    panel <- as_audited_panel(panel, by, within)
    audit <- audit_panel(
      panel,
      by = by, value = value, within = within, text = text
    )
  }
  write_whole(report_page(title, report_body(audit, title)), file)
  invisible(file)
}

check_same_audit <- function(audit, by, value, within, text,
                             call = caller_env()) {
  given <- list(by = by, value = value, within = within, text = text)
  given <- Filter(Negate(is.null), given)
  differs <- !as.logical(Map(identical, given, made_with(audit)[names(given)]))
  if (any(differs)) {
    stop_voteworth(
      c(
        "This audit was not made with that {.arg {names(given)[differs]}}.",
        i = "Give that to {.fn audit_panel}, or pass the panel itself."
      ),
      "argument",
      call = call
    )
  }
}

# In the page's order. Each takes the audit and gives the content of its
# section, or NULL if that has no meaning on this panel.
report_sections <- function(audit) {
  from_labels <- function(section) if (has_sound_labels(audit)) section
  Filter(Negate(is.null), list(
    "How do the systems compare?" = leaderboard_section,
    "Does a voter favour a system?" = favour_section,
    "How good is each voter?" = scorecard_section,
    "Is voting better than one voter?" = from_labels(comparison_section),
    "Which voters are worth paying for?" = from_labels(selection_section),
    "What does each voter add?" = from_labels(voter_section),
    "How many independent votes?" = worth_section,
    "How far do the voters agree?" = agreement_section,
    "Which voters are alike?" = pair_section,
    "Can the confidence be trusted?" = from_labels(coverage_section),
    "How common is each class?" = from_labels(rate_section),
    "Further findings" = findings_section,
    "Glossary" = glossary_section,
    "How to reproduce" = reproduce_section
  ))
}

report_body <- function(audit, title) {
  tags <- htmltools::tags
  sections <- Filter(length, lapply(report_sections(audit), exec, audit))
  ids <- chartr(" ", "-", gsub("[^a-z ]", "", tolower(names(sections))))
  section <- function(id, name, content) {
    tags$details(id = id, class = "fold", tags$summary(name), content)
  }
  htmltools::tagList(
    tags$header(tags$h1(title), tags$p(audit_heading(audit$panel))),
    tags$main(
      report_summary(audit),
      tags$section(
        tags$h2("Details"), unname(Map(section, ids, names(sections), sections))
      )
    )
  )
}
