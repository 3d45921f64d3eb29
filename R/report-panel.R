#' Write an audit as a web page
#'
#' Makes one HTML file for a colleague who doesn't use R: the verdict and the
#' recommendation, then plots and tables, the caveats, and a glossary.
#'
#' The page says what the audit holds, in the audit's own sentences. It has no
#' scripts and loads nothing, so it can be mailed and read offline. It names the
#' voters, sources and classes, and holds no item. Writing it needs the packages
#' htmltools and base64enc, and neither pandoc nor a network.
#'
#' @param panel An audit from [audit_panel()]; or a panel, or anything that
#'   [vote_panel()] accepts with its defaults, which is audited first. Call
#'   [set.seed()] to repeat that audit.
#' @param file A string: the path to write, in a folder that exists. A file
#'   already there is replaced.
#' @param title A string: the page's heading.
#'
#' @return `file`, invisibly.
#' @export
#' @examplesIf rlang::is_installed(c("htmltools", "base64enc"))
#' set.seed(1)
#' panel <- simulate_panel(200, c(a = 0.8, b = 0.7, c = 0.7), n_gold = 0)
#' file <- report_panel(panel, tempfile(fileext = ".html"))
#' if (interactive()) utils::browseURL(file)
report_panel <- function(panel, file, title = "What this panel is worth") {
  check_report_path(if (!missing(file)) file)
  check_string(title)
  check_installed(c("htmltools", "base64enc"), "to write a report.")
  if (inherits(panel, "voteworth_audit")) {
    audit <- upgrade(panel)
  } else {
    panel <- as_panel(panel)
    audit <- audit_panel(panel)
  }
  page <- report_page(title, report_body(audit, title))
  writeLines(enc2utf8(page), file, useBytes = TRUE)
  invisible(file)
}

# Checked first, as the audit of a large panel takes a while.
check_report_path <- function(file, call = caller_env()) {
  check_string(file, "file", call)
  problem <- first_reason(
    "it is empty" = !nzchar(file),
    "it is a folder" = dir.exists(file) || endsWith(file, "/"),
    "its folder doesn't exist" = !dir.exists(dirname(file)),
    "you have no permission" =
      file.access(if (file.exists(file)) file else dirname(file), 2) != 0
  )
  if (!is.na(problem)) {
    stop_voteworth(
      c(
        "Can't write to {.arg file} {.file {file}}: {problem}.",
        i = "Give a path such as {.file report.html}."
      ),
      "file",
      call = call
    )
  }
}

report_body <- function(audit, title) {
  tags <- htmltools::tags
  sections <- Filter(length, c(
    report_sections(audit),
    list(Caveats = caveat_list(audit$findings), Glossary = glossary())
  ))
  ids <- chartr(" ", "-", gsub("[^a-z ]", "", tolower(names(sections))))
  link <- function(id, name) tags$li(tags$a(href = paste0("#", id), name))
  section <- function(id, name, content) {
    tags$section(id = id, tags$h2(name), content)
  }
  htmltools::tagList(
    tags$header(tags$h1(title), tags$p(audit_heading(audit$panel))),
    tags$main(
      report_answer(audit),
      tags$nav(tags$ul(unname(Map(link, ids, names(sections))))),
      unname(Map(section, ids, names(sections), sections))
    ),
    tags$footer(tags$p(sprintf(
      "Written by the R package voteworth %s.",
      utils::packageVersion("voteworth")
    )))
  )
}

report_answer <- function(audit) {
  tags <- htmltools::tags
  n_warnings <- sum(audit$findings$severity == "warning")
  htmltools::tagList(
    tags$section(
      class = "answer", tags$h2("Verdict"),
      html_definitions(audit$verdict$topic, audit$verdict$message)
    ),
    tags$section(
      class = "answer", tags$h2("Recommendation"),
      tags$p(audit$recommendation$message),
      if (n_warnings > 0) {
        tags$p(tags$a(
          href = "#caveats",
          sprintf("Mind the %s below.", count_of(n_warnings, "warning"))
        ))
      }
    )
  )
}

caveat_list <- function(findings) {
  tags <- htmltools::tags
  if (nrow(findings) == 0) {
    return(tags$p("The audit has no findings."))
  }
  findings <- findings[order(findings$severity != "warning"), ]
  item <- function(severity, message) {
    label <- if (severity == "warning") "Warning." else "Note."
    tags$li(class = severity, tags$strong(label), message)
  }
  tags$ul(
    class = "findings", unname(Map(item, findings$severity, findings$message))
  )
}

glossary <- function() {
  terms <- c(
    "Item, voter, source" = "An item is a question. A voter is a model, with its
      prompt, or a person who answers it. A source is the model behind one or
      more voters.",
    "Gold, label" = "The right answer to an item, where someone supplied it.",
    "Effective votes" = "The number of independent voters who would be as steady
      as this panel. Voters who go wrong together count for less.",
    "Bloc" = "Voters who nearly always give the same answer.",
    "Condorcet gap" = "The accuracy that the majority loses because its voters
      go wrong together.",
    "Shared-error weights" = "Less say for voters who leave the majority
      together. They are INERT when they have nothing to work with.",
    "fit_vote(), the fitted or learned vote" = "A rule that weighs the voters,
      learned from the gold where there is some. Whoever ran the audit can apply
      it. Stacked and Dawid-Skene are two ways to learn one.",
    "Held out, cross-validated" = "Scored on items that played no part in
      fitting the rule or choosing the voters.",
    "Figures in brackets" = "A confidence interval: the values that the data
      can't rule out, for these voters on more items like these. A gain whose
      interval includes 0 may be chance."
  )
  html_definitions(names(terms), unwrap(terms))
}
