# The parts that a report is built from. All text goes through htmltools, which
# escapes it.

report_page <- function(title, body) {
  tags <- htmltools::tags
  css <- system.file("report", "report.css", package = "voteworth")
  head <- htmltools::tagList(
    tags$meta(charset = "utf-8"),
    tags$meta(
      name = "viewport", content = "width=device-width, initial-scale=1"
    ),
    tags$title(title),
    tags$style(htmltools::HTML(paste(readLines(css), collapse = "\n")))
  )
  c(
    "<!DOCTYPE html>", "<html lang=\"en\">",
    "<head>", as.character(head), "</head>",
    as.character(tags$body(body)), "</html>"
  )
}

html_paragraphs <- function(texts, ...) {
  lapply(unwrap(texts[!is.na(texts)]), htmltools::tags$p, ...)
}

html_definitions <- function(terms, texts) {
  tags <- htmltools::tags
  entry <- function(term, text) tags$div(tags$dt(term), tags$dd(text))
  tags$dl(unname(Map(entry, terms, texts)))
}

# Every figure has the width that the plots are laid out for.
figure_inches <- 7.5

# The plot as an image inside the page. Its section's heading is its title.
html_figure <- function(plot, alt, height) {
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  ggplot2::ggsave(
    path, plot + ggplot2::labs(title = NULL),
    width = figure_inches, height = height, dpi = 170
  )
  scrolling(htmltools::tags$img(
    src = base64enc::dataURI(file = path, mime = "image/png"),
    alt = unwrap(alt)
  ))
}

# The height of a figure with so many labelled rows.
rows_height <- function(n_rows, per_row = 0.3, margin = 1.6) {
  margin + min(max(per_row * n_rows, 1), 8)
}

scrolling <- function(content) {
  htmltools::tags$div(class = "scroll", tabindex = "0", content)
}

# `columns` is a named list of text, whose first names the rows. A column with
# nothing in it is left out. A long table is folded away.
html_table <- function(caption, columns, notes = NULL) {
  tags <- htmltools::tags
  columns <- Filter(function(column) !all(is.na(column)), columns)
  classes <- lapply(columns, function(x) if (inherits(x, "figures")) "number")
  rows <- lapply(seq_along(columns[[1]]), function(row) {
    texts <- unname(lapply(columns, function(column) unclass(column)[row]))
    tags$tr(
      tags$th(scope = "row", class = classes[[1]], texts[[1]]),
      Map(html_cell, texts[-1], classes[-1])
    )
  })
  headers <- Map(
    function(name, class) tags$th(scope = "col", class = class, name),
    names(columns), classes
  )
  table <- htmltools::tagList(
    scrolling(tags$table(
      tags$caption(caption), tags$thead(tags$tr(unname(headers))),
      tags$tbody(rows)
    )),
    html_paragraphs(unique(notes), class = "notes")
  )
  if (length(rows) <= 15) {
    return(table)
  }
  summary <- paste0(caption, ": a table of ", count_of(length(rows), "row"))
  tags$details(tags$summary(summary), table)
}

# A figure's interval may move to the next line, but only as a whole.
html_cell <- function(text, class) {
  if (is.na(text)) {
    text <- "\u2013"
  } else if (!is.null(class)) {
    parts <- strsplit(text, " (?=[(])", perl = TRUE)[[1]]
    text <- lapply(parts, htmltools::tags$span)
  }
  htmltools::tags$td(class = class, text)
}

# Numbers as text for a table, each with its interval if it has one.
table_figures <- function(format, estimate, lower = NA, upper = NA) {
  text <- figure_text(estimate, lower, upper, format)
  structure(replace(text, is.na(estimate), NA), class = "figures")
}
