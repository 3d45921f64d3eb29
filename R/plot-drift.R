#' @rdname voteworth-plots
#' @method autoplot voteworth_drift
#' @export
autoplot.voteworth_drift <- function(object, ...) {
  check_no_dots()
  rows <- plot_table(
    object, c("check", "voter", "before", "after", "p_value", "drifted")
  )
  title <- "Does the fit still hold?"
  headline <- drift_headline(object)
  rows <- rows[!is.na(rows$before) & !is.na(rows$after), ]
  if (nrow(rows) == 0) {
    return(empty_plot(title, headline))
  }
  rows$check <- in_order(drift_labels[rows$check])
  rows$voter <- top_down(rows$voter %|% "(all voters)")
  rows$state <- factor(rows$drifted, c(FALSE, TRUE), c("Steady", "Drifted"))
  n_rows <- nlevels(rows$voter)
  size <- point_size(n_rows)
  ggplot2::ggplot(rows, ggplot2::aes(.data$after, .data$voter)) +
    ggplot2::geom_segment(ggplot2::aes(
      xend = .data$before, yend = .data$voter, colour = .data$state
    )) +
    ggplot2::geom_point(
      ggplot2::aes(.data$before),
      shape = 21, fill = "white", colour = plot_colour("grey"), size = size
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = .data$state, shape = .data$state),
      size = size
    ) +
    ggplot2::facet_grid(cols = ggplot2::vars(.data$check), scales = "free_x") +
    ggplot2::scale_colour_manual(
      NULL,
      values = c(Steady = plot_colour("blue"), Drifted = plot_colour("red"))
    ) +
    ggplot2::scale_shape_manual(NULL, values = c(Steady = 16, Drifted = 17)) +
    ggplot2::scale_x_continuous(
      n.breaks = 4, guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    name_axis(n_rows) +
    plot_titles(
      title, headline,
      "Hollow points are the figures at fitting, and filled ones the new."
    ) +
    plot_theme(n_rows) +
    when_narrow(ggplot2::facet_wrap(
      ggplot2::vars(.data$check),
      ncol = 2, scales = "free_x"
    ))
}

drift_labels <- c(
  all_voters = "Agreement", agreement = "Agreement", abstention = "No vote",
  class_share = "Share of a class", mean = "Mean", spread = "Spread",
  off_scale = "Off the scale", accuracy = "Accuracy", error = "Mean error"
)
