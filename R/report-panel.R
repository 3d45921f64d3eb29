#' Write an audit as a web page
#'
#' Makes one HTML file for a colleague who doesn't use R. It opens with what to
#' do, what the panel is worth, and the warnings. Each voter's scorecard and the
#' other plots and tables follow, then the notes and a glossary. Only the last
#' section, on how to reproduce it, has R code.
#'
#' The page says what the audit holds, in the audit's own sentences. It has no
#' scripts and loads nothing, so it can be mailed and read offline. It names the
#' voters, sources, classes and slices, and holds no item. Writing it needs
#' htmltools and base64enc, and neither pandoc nor a network. With over 100
#' voters, its plots show 60 of them, and its tables all.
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
                         by = NULL, value = NULL) {
  # Checked first, as the audit of a large panel takes a while.
  check_output_path(if (!missing(file)) file, "report.html")
  check_string(title)
  check_installed(c("htmltools", "base64enc"), "to write a report.")
  if (inherits(panel, "voteworth_audit")) {
    audit <- upgrade(panel)
    check_same_slices(audit, by, value)
  } else {
    panel <- as_panel(panel, sliced = TRUE, by = by)
    audit <- audit_panel(panel, by = by, value = value)
  }
  write_whole(report_page(title, report_body(audit, title)), file)
  invisible(file)
}

check_same_slices <- function(audit, by, value, call = caller_env()) {
  means <- audit[["estimate_mean"]]
  differs <- function(x, name) !is.null(x) && !identical(x, attr(means, name))
  if (differs(by, "by") || differs(value, "value")) {
    stop_voteworth(
      c(
        "This audit was not made with that {.arg by} and {.arg value}.",
        i = "Give them to {.fn audit_panel}, or pass the panel itself."
      ),
      "argument",
      call = call
    )
  }
}

# In the page's order. Each takes the audit and gives the content of its
# section, or NULL if the audit lacks what it shows.
report_sections <- function() {
  list(
    "Which system is best?" = leaderboard_section,
    "How good is each voter?" = scorecard_section,
    "Does a voter favour a system?" = favour_section,
    "Is voting better than one voter?" = comparison_section,
    "Which voters are worth paying for?" = selection_section,
    "How many independent votes?" = worth_section,
    "How far do the voters agree?" = agreement_section,
    "Who errs together?" = pair_section,
    "What does each voter add?" = voter_section,
    "Which items need a person?" = coverage_section,
    "How common is each class?" = rate_section,
    "Further findings" = findings_section,
    "Glossary" = glossary_section,
    "How to reproduce" = reproduce_section
  )
}

report_body <- function(audit, title) {
  tags <- htmltools::tags
  sections <- Filter(length, lapply(report_sections(), exec, audit))
  ids <- chartr(" ", "-", gsub("[^a-z ]", "", tolower(names(sections))))
  link <- function(id, name) tags$li(tags$a(href = paste0("#", id), name))
  section <- function(id, name, content) {
    tags$section(id = id, tags$h2(name), content)
  }
  htmltools::tagList(
    tags$header(tags$h1(title), tags$p(audit_heading(audit$panel))),
    tags$main(
      report_summary(audit),
      tags$nav(tags$ul(unname(Map(link, ids, names(sections))))),
      unname(Map(section, ids, names(sections), sections))
    )
  )
}
