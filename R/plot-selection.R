#' @rdname voteworth-plots
#' @method autoplot voteworth_selection
#' @export
autoplot.voteworth_selection <- function(object, ...) {
  check_no_dots()
  measure <- plot_measure(object)
  steps <- plot_table(
    object, c("size", "cost", measure$column), c("lower", "upper", "note")
  )
  steps$figure <- steps[[measure$column]]
  title <- "Which voters are worth paying for"
  absent <- missing_caption(
    count_of(steps$size, "voter"), steps$figure, steps$note
  )
  steps <- steps[!is.na(steps$figure), ]
  if (nrow(steps) == 0) {
    return(empty_plot(title, absent))
  }
  # The voters' names slant to the right, by about 4 points a letter.
  room <- 10 + 4 * max(nchar(step_labels(steps[["voters"]])), 0)
  priced <- any(steps$cost != steps$size)
  ggplot2::ggplot(steps, ggplot2::aes(.data$cost, .data$figure)) +
    line_with_band(steps) +
    ggplot2::geom_point(colour = plot_colour("blue"), size = 2.2) +
    ggplot2::scale_x_continuous(
      breaks = if (priced) ggplot2::waiver() else whole_breaks,
      sec.axis = step_axis(steps)
    ) +
    ggplot2::scale_y_continuous(labels = measure$axis) +
    plot_titles(
      title,
      "Each point is scored on items that played no part in choosing voters.",
      c(interval_caption(object, marks = "The band shows"), absent),
      x = if (priced) "Cost per item" else "Voters",
      y = paste("Held-out", tolower(measure$name))
    ) +
    plot_theme() +
    ggplot2::theme(plot.margin = ggplot2::margin(5.5, room, 5.5, 5.5))
}

step_axis <- function(steps) {
  if (is.null(steps[["voters"]])) {
    return(ggplot2::waiver())
  }
  ggplot2::dup_axis(
    name = NULL, breaks = steps$cost, labels = step_labels(steps$voters),
    guide = ggplot2::guide_axis(
      angle = if (nrow(steps) > 12) 90 else 45, check.overlap = nrow(steps) > 40
    )
  )
}

# Names what each of the `panels` adds to the one before it.
step_labels <- function(panels) {
  unlist(Map(function(voters, before) {
    grows <- length(before) > 0 && all(before %in% voters)
    named <- if (grows) setdiff(voters, before) else voters
    paste0(
      if (grows) "+ ", axis_label(named[1], 30),
      if (length(named) > 1) paste(" and", length(named) - 1, "more")
    )
  }, panels, c(list(NULL), panels[-length(panels)])))
}
