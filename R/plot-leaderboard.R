# Plots of rates, of the slices' means, of their differences and of a gate.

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
    "The judges' own share carries any bias that they have in common.",
    y = if (sliced) toString(by) else "Class", labels = percent_label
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
  object <- leaderboard_to_version_3(object)
  by <- attr(object, "by")
  within <- attr(object, "within")
  means <- plot_table(
    object, c(within, by, "estimator", "estimate"), c("lower", "upper", "note")
  )
  question <- question_names(object)
  means$row <- slice_names(object) %||% question %||%
    rep("All items", nrow(means))
  if (length(by) > 0) means$question <- question
  means <- main_estimators(means)
  means <- means[order(match(means$row, best_first(means))), ]
  if (is_in_sets(object) && !is.null(question)) {
    levels(means$question) <- paste("Set", levels(means$question))
    means <- means[order(means$set), ]
  }
  scales <- attr(object, "leaderboard")$slices$vote_scale
  apart <- any(scales != "gold") && nrow(means) > 0 &&
    length(unique(means$estimator[!is.na(means$estimate)])) > 1
  if (apart) means <- means[means$estimator != "vote", ]
  estimator_plot(
    means, object, "How good is each system?",
    if (apart) {
      "The judges' figure is on another scale, and is left out."
    } else {
      "The judges' own figure carries their bias, which can differ by system."
    },
    x = if (apart || !"standard" %in% scales) {
      attr(object, "measure")
    } else {
      "Standard score"
    },
    y = if (length(c(by, within)) > 0) {
      toString(if (length(by) > 0) by else within)
    }
  )
}

# A factor with each row's question, or NULL if the table has none.
question_names <- function(object) {
  within <- intersect(attr(object, "within"), names(object))
  if (length(within) > 0) in_order(key_names(as.list(object)[within]))
}

# The names of the rows, by their mean over questions. The judges' figure orders
# those that have no other.
best_first <- function(means) {
  mean_of <- function(rows) {
    tapply(means$estimate[rows], in_order(means$row)[rows], mean_defined)
  }
  judged <- means$estimator == "vote"
  unique(means$row)[order(-mean_of(!judged), -mean_of(judged))]
}

# More pairs than this are drawn as a grid.
max_pair_rows <- 28

#' @rdname voteworth-plots
#' @method autoplot voteworth_estimate_difference
#' @export
autoplot.voteworth_estimate_difference <- function(object, ...) {
  check_no_dots()
  pairs <- plot_table(
    object, c(attr(object, "within"), "a", "b", "estimator", "estimate"),
    c("lower", "upper", "note")
  )
  pairs[c("a", "b")] <- lapply(pairs[c("a", "b")], \(x) key_names(list(x)))
  pairs$row <- paste(pairs$a, "-", pairs$b, recycle0 = TRUE)
  pairs$question <- question_names(object)
  pairs <- main_estimators(pairs)
  title <- "Differences between systems"
  at_once <- if (isTRUE(attr(object, "simultaneous"))) {
    "The intervals hold for all pairs at once."
  }
  known <- !is.na(pairs$estimate)
  if (length(unique(pairs$row)) > max_pair_rows && any(known)) {
    return(pair_grid(pairs[known, ], object, title, at_once))
  }
  plot <- estimator_plot(
    pairs, object, title,
    c("An interval across the dashed line leaves the order open.", at_once),
    x = difference_title(object), labels = difference_labels(object)
  )
  if (any(known)) plot + reference_line(0) else plot
}

difference_title <- function(object) {
  if (isTRUE(attr(object, "is_share"))) "Difference in points" else "Difference"
}

difference_labels <- function(object) {
  if (isTRUE(attr(object, "is_share"))) \(x) 100 * x else ggplot2::waiver()
}

# A cell for each pair, by the best estimator that the table has. It is blank
# where the interval holds 0.
pair_grid <- function(pairs, object, title, at_once) {
  estimator <- intersect(
    c("corrected", "pooled", "gold", "vote"), pairs$estimator
  )[1]
  pairs <- pairs[pairs$estimator == estimator, ]
  pairs$shown <- replace(
    pairs$estimate, which(pairs$lower <= 0 & pairs$upper >= 0), NA
  )
  turned <- pairs
  turned[c("a", "b", "estimate", "shown")] <-
    list(pairs$b, pairs$a, -pairs$estimate, -pairs$shown)
  cells <- vctrs::vec_rbind(pairs, turned)
  systems <- names(sort(-tapply(cells$estimate, cells$a, mean)))
  cells$a <- factor(cells$a, rev(systems))
  cells$b <- factor(cells$b, systems)
  # Columns come in the order of the rows, so their place names them.
  places <- seq_along(systems)
  places <- intersect(c(1, whole_breaks(places)), places)
  ggplot2::ggplot(cells, ggplot2::aes(.data$b, .data$a, fill = .data$shown)) +
    ggplot2::geom_tile() +
    ggplot2::scale_fill_gradient2(
      difference_title(object),
      low = plot_colour("red"), mid = "grey90", high = plot_colour("blue"),
      na.value = "white", limits = c(-1, 1) * max(abs(cells$estimate), 1e-9),
      labels = difference_labels(object), n.breaks = 4
    ) +
    ggplot2::scale_x_discrete(breaks = systems[places], labels = places) +
    ggplot2::scale_y_discrete(
      labels = \(x) paste0(axis_label(x, 24), " (", match(x, systems), ")"),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    question_facets(cells) +
    plot_titles(
      title,
      c(
        "Each cell is its row minus its column.",
        if (estimator != "vote") "It is blank where the order is open.", at_once
      ),
      paste0(estimator_labels[[estimator]], "."),
      x = "Place of the other system"
    ) +
    plot_theme(length(systems)) +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      panel.border = ggplot2::element_rect(fill = NA, colour = "grey80")
    ) +
    when_narrow(ggplot2::theme(
      legend.direction = "horizontal",
      legend.key.width = ggplot2::unit(18, "pt")
    ))
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_check_release
#' @export
autoplot.voteworth_check_release <- function(object, ...) {
  check_no_dots()
  keys <- c(attr(object, "within"), attr(object, "by"))
  rows <- plot_table(object, c(keys, "estimate"), c("lower", "upper", "note"))
  rows$row <- key_names(rows[keys])
  rows$estimator <- rep("corrected", nrow(rows))
  plot <- estimator_plot(
    rows, object,
    paste("Releases against", first_few(attr(object, "baseline"))),
    "A release passes if its whole interval is right of the dashed line.",
    x = difference_title(object), labels = difference_labels(object)
  )
  if (all(is.na(rows$estimate))) {
    return(plot)
  }
  plot + reference_line(-attr(object, "margin"))
}

question_facets <- function(rows, scales = "fixed") {
  if (!is.null(rows[["question"]])) {
    facets <- function(n_columns) {
      ggplot2::facet_wrap(
        ggplot2::vars(.data$question),
        ncol = n_columns, scales = scales,
        labeller = ggplot2::as_labeller(strip_label)
      )
    }
    n_columns <- if (nlevels(rows$question) == 4) 2 else 3
    list(facets(n_columns), when_narrow(facets(2)))
  }
}

# A table with all estimators shows two, and one that was filtered what it has.
main_estimators <- function(rows) {
  if (all(names(estimator_labels) %in% rows$estimator)) {
    rows <- rows[rows$estimator %in% c("vote", "corrected"), ]
  }
  rows
}

estimator_labels <- c(
  vote = "The judges alone", gold = "The labels alone",
  corrected = "Corrected by the labels", pooled = "Pooled over slices"
)

# Each estimator's mark and interval on each `row` of `rows`, from the top down.
estimator_plot <- function(rows, object, title, subtitle, x = NULL, y = NULL,
                           labels = mean_labels(object)) {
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
      labels = labels, n.breaks = if (!is.null(rows[["question"]])) 4,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    # Rates share their axis, and scores may each have their own scale.
    question_facets(
      rows, if (isTRUE(attr(object, "is_share"))) "fixed" else "free_x"
    ) +
    name_axis(n_rows) +
    plot_titles(title, subtitle, c(interval_caption(object), absent), x, y) +
    plot_theme(n_rows) +
    no_row_lines()
}

mean_labels <- function(object) {
  if (isTRUE(attr(object, "is_share"))) percent_label else ggplot2::waiver()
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
