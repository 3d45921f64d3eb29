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

first_upper <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}

html_definitions <- function(terms, texts) {
  tags <- htmltools::tags
  entry <- function(term, text) tags$div(tags$dt(term), tags$dd(text))
  tags$dl(unname(Map(entry, terms, texts)))
}

figure_inches <- 6.8

# The plot as an image inside the page. Its section's heading is its title, and
# its other sentences become text, which wraps on a phone.
html_figure <- function(plot, alt, height) {
  tags <- htmltools::tags
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  ggplot2::ggsave(
    path, plot + ggplot2::labs(title = NULL, subtitle = NULL, caption = NULL),
    width = figure_inches, height = height, dpi = 180
  )
  caption <- sentences(plot$labels$subtitle, plot$labels$caption)
  tags$figure(
    tags$div(class = "scroll", tabindex = "0", tags$img(
      src = base64enc::dataURI(file = path, mime = "image/png"),
      alt = unwrap(alt)
    )),
    tags$figcaption(unwrap(caption))
  )
}

# The height of a figure with so many labelled rows.
rows_height <- function(n_rows, per_row = 0.3, margin = 1) {
  margin + max(per_row * n_rows, 0.8)
}

# A figure with a row for each voter. A page has the height that a plot on its
# own lacks, so the names keep a size that can be read.
voter_figure <- function(plot, alt, n_rows) {
  text <- ggplot2::element_text(size = if (n_rows > 20) 7.5 else 9)
  html_figure(
    plot + ggplot2::theme(axis.text.y = text, strip.text.y = text), alt,
    rows_height(n_rows, if (n_rows > 20) 0.17 else 0.28, 1.2)
  )
}

# `columns` is a named list of text, whose first names the rows. A column with
# nothing in it is left out. A table of over `most` rows is folded away.
html_table <- function(caption, columns, notes = NULL, most = 15) {
  tags <- htmltools::tags
  columns <- Filter(function(column) !all(is.na(column)), columns)
  n_rows <- max(lengths(columns), 0)
  if (n_rows == 0) {
    return(html_paragraphs(unique(notes), class = "notes"))
  }
  # Cells are pasted a column at a time, as a tag for each is slow.
  cells <- Map(html_cells, columns, seq_along(columns) == 1)
  rows <- exec(paste, "<tr>", !!!unname(cells), "</tr>", collapse = "\n")
  header <- function(name, column) {
    tags$th(scope = "col", class = if (is_figures(column)) "number", name)
  }
  table <- htmltools::tagList(
    tags$div(class = "scroll", tabindex = "0", tags$table(
      tags$caption(caption),
      tags$thead(tags$tr(unname(Map(header, names(columns), columns)))),
      tags$tbody(htmltools::HTML(rows))
    )),
    html_paragraphs(unique(notes), class = "notes")
  )
  if (n_rows <= most) {
    return(table)
  }
  summary <- paste0(caption, ": a table of ", count_of(n_rows, "row"))
  tags$details(tags$summary(summary), table)
}

# A figure's interval may move to the next line, but only as a whole.
html_cells <- function(column, names_row) {
  text <- htmltools::htmlEscape(enc2utf8(as.character(unclass(column))))
  if (is_figures(column)) {
    text <- sub(" (", "</span> <span>(", text, fixed = TRUE)
    text <- paste0("<span>", text, "</span>")
  }
  longest <- max(nchar(column, "bytes"), 0, na.rm = TRUE)
  class <- if (is_figures(column)) {
    "number"
  } else if (longest > 12) {
    if (longest > 60) "prose" else "long"
  }
  paste0(
    if (names_row) "<th scope=\"row\"" else "<td",
    sprintf(" class=\"%s\"", class), ">",
    replace(text, is.na(column), "\u2013"), if (names_row) "</th>" else "</td>"
  )
}

is_figures <- function(column) inherits(column, "figures")

as_figures <- function(text) {
  structure(replace(text, text %in% "-", NA), class = "figures")
}

# Numbers as text for a table, each with its interval if it has one.
table_figures <- function(format, estimate, lower = NA, upper = NA) {
  text <- figure_text(estimate, lower, upper, format)
  as_figures(replace(text, is.na(estimate), NA))
}

# A column of `table` with its interval, from `<prefix>lower` and
# `<prefix>upper`. NULL if the table lacks it.
column_figures <- function(table, name, format, prefix = paste0(name, "_")) {
  if (!is.null(table[[name]])) {
    end <- function(end) table[[paste0(prefix, end)]] %||% NA
    table_figures(format, table[[name]], end("lower"), end("upper"))
  }
}

# The notes of the `shown` rows, each once, after the names of its rows unless
# it holds for all.
row_notes <- function(names, notes, shown = TRUE) {
  keep <- shown & !is.na(notes)
  by_note <- lapply(split(names[keep], in_order(notes[keep])), unique)
  ifelse(
    lengths(by_note) == length(unique(names)), names(by_note),
    sprintf("%s: %s", vapply(by_note, first_few, "", n = 3), names(by_note))
  )
}
