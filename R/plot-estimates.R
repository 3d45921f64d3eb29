# Plots of estimates with their intervals, a row for each.

#' @rdname voteworth-plots
#' @method autoplot voteworth_effective_votes
#' @export
autoplot.voteworth_effective_votes <- function(object, ...) {
  check_no_dots()
  votes <- plot_table(
    object, c("method", "estimate"), c("lower", "upper", "n_voters", "note")
  )
  title <- "What the panel is worth"
  absent <- missing_caption(votes$method, votes$estimate, votes$note)
  if (all(is.na(votes$estimate))) {
    return(empty_plot(title, absent))
  }
  votes$upper[!is.na(votes$lower) & is.na(votes$upper)] <- Inf
  votes$method <- top_down(votes$method)
  slice <- slice_names(object)
  votes$row <- if (is.null(slice)) votes$method else top_down(slice)
  n_voters <- votes$n_voters[which.max(votes$n_voters)]
  ggplot2::ggplot(votes, ggplot2::aes(.data$estimate, .data$row)) +
    interval_marks(colour = plot_colour("blue"), linewidth = 0.7) +
    ggplot2::geom_point(colour = plot_colour("blue"), size = 2, na.rm = TRUE) +
    reference_line(n_voters) +
    ggplot2::expand_limits(x = 0) +
    ggplot2::scale_x_continuous(
      breaks = whole_breaks, expand = ggplot2::expansion(mult = c(0.01, 0.1))
    ) +
    dependence_layout(slice) +
    plot_titles(
      title,
      sprintf("The dashed line is its %s.", count_of(n_voters, "voter")),
      c(interval_caption(object), absent),
      x = "Effective votes"
    ) +
    plot_theme(nlevels(votes$row))
}

# A row for each method; or for each slice, with the methods side by side.
dependence_layout <- function(slice) {
  if (is.null(slice)) {
    return(list(
      mark_labels(as_decimal(.data$estimate)),
      ggplot2::scale_y_discrete(labels = dependence_label)
    ))
  }
  list(
    ggplot2::facet_wrap(
      ggplot2::vars(in_order(dependence_label(as.character(.data$method)))),
      ncol = 3
    ),
    name_axis(length(unique(slice)))
  )
}

dependence_label <- function(method) {
  meaning <- c(
    error = "from errors against gold",
    conditional = "from errors within each class",
    agreement = "low when voters are good",
    correctness = "agreement on right and wrong",
    deviation = "blind to the majority's errors"
  )[method]
  ifelse(is.na(meaning), method, sprintf("%s\n(%s)", method, meaning))
}

mark_labels <- function(label) {
  ggplot2::geom_text(
    ggplot2::aes(label = {{ label }}),
    vjust = -0.8, size = 2.9, colour = "grey15", na.rm = TRUE
  )
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_compare_votes
#' @export
autoplot.voteworth_compare_votes <- function(object, ...) {
  check_no_dots()
  measure <- plot_measure(object)
  methods <- comparison_rows(object, measure$column)
  title <- "Is voting better than asking one voter?"
  absent <- missing_caption(methods$label, methods$figure, methods$note)
  if (all(is.na(methods$figure))) {
    return(empty_plot(title, absent))
  }
  baseline <- methods[methods$method %in% c("majority", "mean"), ]
  ggplot2::ggplot(methods, ggplot2::aes(.data$figure, .data$label)) +
    interval_marks(colour = plot_colour("blue"), linewidth = 0.7) +
    figure_and_confidence(methods, measure$name) +
    mark_labels(measure$mark(.data$figure)) +
    reference_line(baseline$figure, na.rm = TRUE) +
    ggplot2::facet_grid(
      ggplot2::vars(.data$kind),
      scales = "free_y", space = "free_y"
    ) +
    ggplot2::scale_x_continuous(
      labels = measure$axis, expand = ggplot2::expansion(mult = c(0.05, 0.1))
    ) +
    plot_titles(
      title,
      c(
        held_out_text(methods, measure$name),
        sprintf("The dashed line is the %s.", tolower(baseline$label))
      ),
      c(interval_caption(object), hindsight_caption(methods), absent)
    ) +
    plot_theme()
}

# The votes first, then single voters, then the constant answer.
comparison_rows <- function(object, column, call = caller_env()) {
  methods <- plot_table(
    object, c("method", column),
    c("lower", "upper", "confidence", "n_items", "note"), call
  )
  methods$figure <- methods[[column]]
  methods$label <- methods[["label"]] %||% method_field(methods$method, "label")
  methods$kind <- factor(
    method_field(methods$method, "role"), c("vote", "voter", "constant"),
    c("Votes", "One voter", "No voter")
  )
  methods <- methods[order(methods$kind), ]
  methods$label <- top_down(methods$label)
  methods
}

figure_and_confidence <- function(methods, name) {
  marks <- c(name, "The vote's mean confidence")
  mark <- function(column, name) {
    ggplot2::geom_point(
      ggplot2::aes(x = .data[[column]], colour = name, shape = name),
      data = methods[!is.na(methods[[column]]), ], size = 2.4, stroke = 0.9
    )
  }
  list(
    mark("figure", marks[1]),
    mark("confidence", marks[2]),
    ggplot2::scale_colour_manual(NULL, values = plot_colour("blue", "red")),
    ggplot2::scale_shape_manual(NULL, values = c(16, 5))
  )
}

held_out_text <- function(methods, name) {
  n_items <- methods$n_items[1]
  if (is.na(n_items)) {
    return(paste(name, "on held-out items."))
  }
  sprintf("%s on %s.", name, count_of(n_items, "held-out item"))
}

hindsight_caption <- function(methods) {
  if (any(methods$method %in% names(baselines))) {
    "A pick in hindsight is made on the scored items, which flatters it."
  }
}
