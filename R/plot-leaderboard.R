# Plots of rates, of the slices' means and of their differences.

#' @rdname voteworth-plots
#' @method autoplot voteworth_estimate_rate
#' @export
autoplot.voteworth_estimate_rate <- function(object, ...) {
  check_no_dots()
  by <- attr(object, "by")
  rates <- plot_table(
    object, c(by, "class", "estimator", "estimate"), c("lower", "upper", "note")
  )
  rates$class <- in_order(as_label(rates$class))
  sliced <- length(by) > 0
  rates$row <- slice_names(object) %||% as.character(rates$class)
  plot <- estimator_plot(
    rates, object, "Share of the items in each class",
    "The vote's own share carries any bias that the voters share.",
    y = if (sliced) toString(by) else "Class", is_share = TRUE
  )
  if (all(is.na(rates$estimate))) {
    return(plot)
  }
  plot + ggplot2::expand_limits(x = 0) +
    if (sliced) ggplot2::facet_wrap(ggplot2::vars(.data$class))
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_estimate_mean
#' @export
autoplot.voteworth_estimate_mean <- function(object, ...) {
  check_no_dots()
  by <- attr(object, "by")
  means <- plot_table(
    object, c(by, "estimator", "estimate"), c("lower", "upper", "note")
  )
  means$row <- slice_names(object) %||% rep("All items", nrow(means))
  means <- main_estimators(means)
  means <- means[order(means$estimator != "corrected", -means$estimate), ]
  estimator_plot(
    means, object, "The judges' figure, and the corrected one",
    "The judges' own figure carries their bias, which can differ by system.",
    x = "Mean", y = if (length(by) > 0) toString(by)
  )
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_estimate_difference
#' @export
autoplot.voteworth_estimate_difference <- function(object, ...) {
  check_no_dots()
  pairs <- plot_table(
    object, c("a", "b", "estimator", "estimate"), c("lower", "upper", "note")
  )
  pairs$row <- paste(as_label(pairs$a), "-", as_label(pairs$b))
  plot <- estimator_plot(
    main_estimators(pairs), object, "Differences between systems",
    c(
      "An interval that crosses the dashed line leaves the order open.",
      if (isTRUE(attr(object, "simultaneous"))) {
        "The intervals hold for all pairs at once."
      }
    ),
    x = "Difference"
  )
  if (all(is.na(pairs$estimate))) plot else plot + reference_line(0)
}

# A table with all estimators shows two, and one that was filtered what it has.
main_estimators <- function(rows) {
  if (all(names(estimator_labels) %in% rows$estimator)) {
    rows <- rows[rows$estimator %in% c("vote", "corrected"), ]
  }
  rows
}

estimator_labels <- c(
  vote = "The vote alone", gold = "The labels alone",
  corrected = "The vote, corrected by the labels", pooled = "Pooled over slices"
)

# Each estimator's mark and interval on each `row` of `rows`, from the top down.
estimator_plot <- function(rows, object, title, subtitle, x = NULL, y = NULL,
                           is_share = attr(object, "is_share")) {
  absent <- estimator_caption(rows)
  rows$row <- top_down(rows$row)
  rows <- rows[!is.na(rows$estimate), ]
  if (nrow(rows) == 0) {
    return(empty_plot(title, absent))
  }
  shown <- intersect(names(estimator_labels), rows$estimator)
  rows$estimator <- factor(rows$estimator, rev(shown))
  n_rows <- nlevels(rows$row)
  dodge <- ggplot2::position_dodge(0.6)
  ggplot2::ggplot(
    rows, ggplot2::aes(.data$estimate, .data$row, colour = .data$estimator)
  ) +
    interval_marks(position = dodge, linewidth = 0.7, show.legend = FALSE) +
    ggplot2::geom_point(
      ggplot2::aes(shape = .data$estimator),
      position = dodge, size = point_size(n_rows)
    ) +
    estimator_scales(shown) +
    ggplot2::scale_x_continuous(
      labels = if (isTRUE(is_share)) percent_label else ggplot2::waiver()
    ) +
    name_axis(n_rows) +
    plot_titles(title, subtitle, c(interval_caption(object), absent), x, y) +
    plot_theme(n_rows) +
    no_row_lines()
}

# Names the estimators that have no mark at all, or else the rows that lack one.
estimator_caption <- function(rows) {
  partial <- intersect(
    rows$estimator[is.na(rows$estimate)], rows$estimator[!is.na(rows$estimate)]
  )
  names <- ifelse(
    rows$estimator %in% partial, paste0(rows$row, ", ", rows$estimator),
    rows$estimator
  )
  missing_caption(names, rows$estimate, rows$note)
}

estimator_scales <- function(shown) {
  scale <- function(make, values) {
    make(
      NULL,
      values = set_names(values, names(estimator_labels)), breaks = shown,
      labels = unname(estimator_labels[shown])
    )
  }
  colours <- plot_colour("orange", "grey", "blue", "green")
  list(
    scale(ggplot2::scale_colour_manual, colours),
    scale(ggplot2::scale_shape_manual, c(17, 15, 16, 18))
  )
}
