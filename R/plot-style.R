# What the plots share: colours, theme, axes, captions and checks.

# Okabe and Ito's colours, which colour-blind readers can tell apart.
plot_colours <- c(
  blue = "#0072B2", orange = "#E69F00", green = "#009E73", red = "#D55E00",
  pink = "#CC79A7", sky = "#56B4E9", black = "#000000", grey = "#777777"
)

plot_colour <- function(...) unname(plot_colours[c(...)])

# Labels shrink with the rows, so that 70 fit a figure of seven inches.
label_size <- function(n_rows) min(max(430 / n_rows, 5), 9)

plot_theme <- function(n_rows = 1) {
  text <- ggplot2::element_text
  # Sizes follow the base size, which a narrow figure lowers.
  points <- function(size) ggplot2::rel(size / 11)
  ggplot2::theme_minimal(base_size = 11) + ggplot2::theme(
    plot.background = ggplot2::element_rect(fill = "white", colour = NA),
    plot.title = text(face = "bold", size = points(12)),
    plot.subtitle = text(size = points(9.5), colour = "grey25"),
    plot.caption = text(size = points(8), colour = "grey25", hjust = 0),
    plot.title.position = "plot",
    plot.caption.position = "plot",
    axis.title = text(size = points(10)),
    axis.text.y = text(size = label_size(n_rows)),
    panel.grid.minor = ggplot2::element_blank(),
    panel.spacing.x = ggplot2::unit(14, "pt"),
    panel.spacing.y = ggplot2::unit(label_size(n_rows) - 2, "pt"),
    strip.clip = "off",
    strip.background.y = ggplot2::element_rect(fill = "grey94", colour = NA),
    strip.text.y = text(
      angle = 0, hjust = 0, size = min(label_size(n_rows) + 1, 9)
    ),
    legend.position = "bottom",
    legend.text = text(size = points(8.5)),
    legend.title = text(size = points(9))
  )
}

# Titles are wrapped for a figure this wide, and again for a narrower one.
full_inches <- 6.5
# Below this a figure is laid out for a journal's column.
narrow_inches <- 5

plot_titles <- function(title, subtitle = NULL, caption = NULL, x = NULL,
                        y = NULL) {
  wrap <- function(text, width) {
    if (length(text) > 0) wrap_label(sentences(text), width)
  }
  list(
    ggplot2::labs(
      title = title, subtitle = wrap(subtitle, 92),
      caption = wrap(caption, 110), x = x, y = y
    ),
    when_narrow()
  )
}

# Parts of a plot, such as facets or guides, that only a narrow figure gets.
when_narrow <- function(...) structure(list(...), class = "voteworth_narrow")

#' @exportS3Method ggplot2::ggplot_add
ggplot_add.voteworth_narrow <- function(object, plot, ...) { # nolint
  attr(plot, "narrow") <- c(attr(plot, "narrow"), unclass(object))
  class(plot) <- union("voteworth_plot", class(plot))
  plot
}

# A plot is built once its device is open, and only then is its width known.
#' @exportS3Method ggplot2::ggplot_build
ggplot_build.voteworth_plot <- function(plot, ...) { # nolint
  class(plot) <- setdiff(class(plot), "voteworth_plot")
  inches <- if (grDevices::dev.cur() > 1) grDevices::dev.size()[1] else Inf
  if (inches < narrow_inches) {
    plot <- plot + narrow_theme(plot) + attr(plot, "narrow")
  }
  if (inches < full_inches) plot <- plot + fitted_titles(plot, inches)
  ggplot2::ggplot_build(plot, ...)
}

# NULL for an element that is blank.
text_size <- function(plot, element) {
  theme <- ggplot2::theme_get() + plot$theme
  found <- ggplot2::calc_element(element, theme)
  if (inherits(found, "element_text")) found$size
}

narrow_theme <- function(plot) {
  at_most <- function(element, most) {
    size <- text_size(plot, element)
    if (isTRUE(size > most)) ggplot2::element_text(size = most)
  }
  sizes <- c(text = 8.5, axis.text.y = 6.5, strip.text.y = 6.5)
  ggplot2::theme(
    legend.direction = "vertical", legend.box = "horizontal",
    # A legend that is wider than the panel then runs under the rows' names.
    legend.justification = "right", legend.margin = ggplot2::margin(),
    legend.key.size = ggplot2::unit(8, "pt"),
    legend.box.spacing = ggplot2::unit(4, "pt"),
    panel.spacing.x = ggplot2::unit(8, "pt")
  ) + exec(
    ggplot2::theme, !!!Filter(length, Map(at_most, names(sizes), sizes))
  )
}

fitted_titles <- function(plot, inches) {
  # The share of the width that each has, and a letter's width in its size.
  fit <- function(label, element, share, letter = 0.53) {
    size <- text_size(plot, element)
    if (is_string(plot$labels[[label]]) && !is.null(size)) {
      room <- 72 * (inches - 0.15) * share
      wrap_label(plot$labels[[label]], room / (size * letter))
    }
  }
  exec(ggplot2::labs, !!!Filter(length, list(
    title = fit("title", "plot.title", 1, 0.6),
    subtitle = fit("subtitle", "plot.subtitle", 1),
    caption = fit("caption", "plot.caption", 1),
    x = fit("x", "axis.title.x", 0.6)
  )))
}

percent_label <- function(x) sprintf("%s%%", round(100 * x, 1))

# Long names lose their middle, as related names differ at either end.
axis_label <- function(x, width = 34) {
  x <- gsub("[[:cntrl:]]", " ", as.character(x))
  long <- which(nchar(x) > width)
  end <- (width - 3) %/% 2
  x[long] <- paste0(
    substr(x[long], 1, end), "...", substring(x[long], nchar(x[long]) - end + 1)
  )
  x
}

wrap_label <- function(x, width) {
  vapply(strwrap(x, width, simplify = FALSE), paste, "", collapse = "\n")
}

# A wide strip would leave the panels too narrow for their own titles.
strip_label <- function(x) {
  x <- axis_label(x)
  lines <- gsub("(?=.{19})(.{8,17}[-_./ ]|.{18})", "\\1\n", x, perl = TRUE)
  gsub(" \n", "\n", lines, fixed = TRUE)
}

# A factor whose first value is drawn at the top.
top_down <- function(x) factor(x, rev(unique(x)))

in_order <- function(x) factor(x, unique(x))

# Past 100 rows the names can't all be read, and those that collide are hidden.
name_guide <- function(n_rows, ...) {
  ggplot2::guide_axis(check.overlap = n_rows > 100, ...)
}

name_axis <- function(n_rows) {
  ggplot2::scale_y_discrete(labels = axis_label, guide = name_guide(n_rows))
}

# Room on the right for the marks that sit at the limit.
zero_based <- function() ggplot2::expansion(mult = c(0.01, 0.06))

whole_breaks <- function(limits) unique(round(pretty(limits)))

reference_line <- function(at, ...) {
  ggplot2::geom_vline(
    xintercept = at, linetype = "dashed", colour = "grey45", linewidth = 0.4,
    ...
  )
}

interval_marks <- function(...) {
  ggplot2::geom_linerange(
    ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
    na.rm = TRUE, ...
  )
}

point_size <- function(n_rows) label_size(n_rows) / 3 - 0.6

interval_caption <- function(object, lower = object[["lower"]],
                             marks = "Lines are") {
  if (any(!is.na(lower))) {
    level <- attr(object, "level")
    paste(
      c(marks, if (!is.null(level)) percent_label(level), "intervals."),
      collapse = " "
    )
  }
}

# Names the rows that have no mark, with the table's reason if it has just one.
missing_caption <- function(names, values, notes = NULL) {
  absent <- is.na(values)
  if (any(absent)) {
    reasons <- unique(stats::na.omit(notes[absent]))
    c(
      paste0("No figure for ", first_few(unique(names[absent]), 3), "."),
      if (length(reasons) == 1) reasons
    )
  }
}

empty_plot <- function(title, reason) {
  ggplot2::ggplot() + plot_titles(title, reason) + plot_theme()
}

# The table as a plain data frame, with the `needed` columns checked and the
# `optional` ones NA if they were dropped.
plot_table <- function(object, needed, optional = NULL, call = caller_env()) {
  absent <- setdiff(needed, names(object))
  if (length(absent) > 0) {
    stop_voteworth(
      c(
        "The plot needs {?a column/columns} that the table has lost:
        {.field {absent}}.",
        i = "Plot the result before you drop or rename its columns."
      ),
      "plot_columns",
      call = call
    )
  }
  table <- vctrs::new_data_frame(as.list(object)[names(object)])
  for (name in setdiff(optional, names(table))) {
    table[[name]] <- rep(NA_real_, nrow(table))
  }
  table
}

# Sources are worth showing if they put the voters into several, fewer, sets.
sources_group <- function(source, at_most = 15) {
  n_sources <- length(unique(source))
  !anyNA(source) && n_sources > 1 && n_sources <= at_most &&
    n_sources < length(source)
}

# The rows by source, in order of appearance, and within one by falling `value`.
sort_voters <- function(table, value) {
  by_source <- if (sources_group(table$source)) in_order(table$source)
  table <- table[order(by_source %||% numeric(nrow(table)), -value), ]
  table$voter <- top_down(table$voter)
  table$source <- in_order(table$source)
  table
}

source_facets <- function(source, cols = NULL) {
  rows <- if (sources_group(source)) ggplot2::vars(source = .data$source)
  if (length(c(rows, cols)) > 0) {
    ggplot2::facet_grid(
      rows, cols,
      scales = "free", space = "free_y",
      labeller = ggplot2::labeller(source = strip_label)
    )
  }
}

# Points that show the source by colour and shape, where the palette suffices.
source_points <- function(table, size) {
  if (!sources_group(table$source, length(plot_colours))) {
    return(ggplot2::geom_point(
      data = table, colour = plot_colour("blue"), size = size, na.rm = TRUE
    ))
  }
  legend <- ggplot2::guide_legend(ncol = 3)
  narrow <- ggplot2::guide_legend(ncol = 2)
  list(
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$source, shape = .data$source),
      data = table, size = size, na.rm = TRUE
    ),
    ggplot2::scale_colour_manual(
      "Source",
      values = unname(plot_colours), labels = axis_label, guide = legend
    ),
    ggplot2::scale_shape_manual(
      "Source",
      values = rep(c(16, 17, 15), 3), labels = axis_label, guide = legend
    ),
    when_narrow(ggplot2::guides(colour = narrow, shape = narrow))
  )
}

stems <- function() {
  ggplot2::geom_segment(
    ggplot2::aes(xend = 0, yend = .data$voter),
    colour = "grey75", na.rm = TRUE
  )
}

no_row_lines <- function() {
  ggplot2::theme(panel.grid.major.y = ggplot2::element_blank())
}
