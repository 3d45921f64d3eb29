# Plots of the scorecard and of the panel's agreement.

# `unit` turns a figure into what is shown.
metric_styles <- tibble::tribble(
  ~metric, ~title, ~unit,
  "accuracy", "Accuracy", "%",
  "accuracy_answered", "Accuracy where it answered", "%",
  "balanced_accuracy", "Balanced accuracy", "%",
  "kappa", "Kappa", "",
  "recall", "Recall", "%",
  "precision", "Precision", "%",
  "pearson", "Pearson correlation", "",
  "spearman", "Spearman correlation", "",
  "auc", "AUC", "",
  "bias", "Bias", "points",
  "position_bias", "Bias to the first shown", "points",
  "order_consistency", "Same in both orders", "%",
  "gain_over_raters", "Gain over a rater", "points",
  "share", "Share of its votes", "%",
  "agreement", "Agrees with the others", "%",
  "outvoted", "Outvoted", "%",
  "self_agreement", "Agrees with itself", "%",
  "mean", "Mean score", "",
  "correlation", "Correlation with the others", "",
  "self_correlation", "Correlation with itself", ""
)

# The metrics' titles and units. On scores nothing is a share.
metric_style <- function(metric, on_scores) {
  style <- vctrs::vec_slice(metric_styles, match(metric, metric_styles$metric))
  if (on_scores) style$unit[] <- ""
  style
}

# A scorecard of scores has numbers for its classes, and none of them filled.
rates_scores <- function(metrics) {
  any(metrics$metric %in% c("pearson", "spearman")) ||
    any(metrics$metric == "bias" & is.na(metrics$class))
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_voter_metrics
#' @export
autoplot.voteworth_voter_metrics <- function(object, metric = NULL, ...) {
  check_no_dots()
  rows <- plot_table(
    object, c("voter", "metric", "estimate"),
    c("source", "class", "lower", "upper", "note", "role")
  )
  rows$slice <- slice_names(object)
  on_scores <- rates_scores(rows)
  title <- "Scorecard"
  if (all(is.na(rows$estimate))) {
    return(empty_plot(title, unique(stats::na.omit(rows$note))))
  }
  metric <- match_choice(
    metric %||% telling_metrics(rows), unique(rows$metric),
    multiple = TRUE, arg = "metric"
  )
  rows <- scorecard_marks(rows, metric, on_scores)
  n_rows <- vctrs::vec_unique_count(rows[c("set", "row")])
  neutral <- rows[rows$metric %in% metric_styles$metric[
    metric_styles$unit == "points"
  ], ]
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$row)) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = 0 * .data$estimate),
      data = neutral[!duplicated(neutral[c("set", "figure")]), ],
      linetype = "dashed", colour = "grey45", linewidth = 0.4, na.rm = TRUE
    ) +
    class_marks(rows, n_rows) +
    figure_facets(if (nlevels(rows$set) > 1) ggplot2::vars(set = .data$set)) +
    ggplot2::scale_x_continuous(
      n.breaks = 4, guide = name_guide(Inf),
      sec.axis = if (n_rows > 30) ggplot2::dup_axis() else ggplot2::waiver()
    ) +
    name_axis(n_rows) +
    plot_titles(
      title, scorecard_subtitle(metric, on_scores),
      c(
        interval_caption(object),
        missing_caption(rows$voter, rows$estimate, rows$note)
      )
    ) +
    plot_theme(1.1 * n_rows) +
    ggplot2::theme(strip.placement = "outside")
}

# A column for each `figure`, and a band for each `set` in `bands`.
figure_facets <- function(bands) {
  facets <- function(label) {
    ggplot2::facet_grid(
      bands, ggplot2::vars(figure = .data$figure),
      scales = "free", space = "free_y",
      labeller = ggplot2::labeller(figure = label, set = strip_label)
    )
  }
  text <- ggplot2::element_text(size = 6)
  list(facets(identity), when_narrow(
    facets(\(title) wrap_label(title, 11)),
    ggplot2::theme(strip.text.x = text, axis.text.x = text)
  ))
}

# At most three: how good a voter is, and then how it is biased.
telling_metrics <- function(rows) {
  known <- unique(rows$metric[!is.na(rows$estimate)])
  if (length(known) <= 3) {
    return(known)
  }
  quality <- c("accuracy_answered", "accuracy", "auc", "pearson", "agreement")
  wanted <- c(
    utils::head(intersect(c(quality, "correlation"), known), 1),
    if (length(unique(rows$class)) <= length(plot_colours)) c("bias", "share"),
    "mean", "position_bias", "gain_over_raters", "kappa", "spearman",
    "self_agreement", "self_correlation", "outvoted", "balanced_accuracy"
  )
  shown <- intersect(wanted, known)
  utils::head(if (length(shown) > 0) shown else known, 3)
}

# The rows of these metrics in the units shown, each with its `figure` (a column
# of the plot), `set` (a band of it), `row` and `colour`.
scorecard_marks <- function(rows, metric, on_scores) {
  rows <- rows[rows$metric %in% metric, ]
  rows$colour <- as_label(rows$class)
  classes <- unique(stats::na.omit(rows$colour))
  style <- metric_style(rows$metric, on_scores)
  if (length(classes) %in% 1:2 && !any(c("recall", "precision") %in% metric)) {
    # Of two classes, one's figure is the other's turned round.
    last <- classes[length(classes)]
    titles <- c(bias = "Bias to", share = "Votes for")[rows$metric]
    style$title[!is.na(titles)] <-
      paste(stats::na.omit(titles), first_few(axis_label(last, 14)))
    rows$colour[rows$colour %in% last] <- NA
    style <- style[is.na(rows$colour), ]
    rows <- rows[is.na(rows$colour), ]
  }
  figures <- c("estimate", "lower", "upper")
  rows[figures] <- rows[figures] * ifelse(style$unit == "", 1, 100)
  titles <- sub(" ()", "", sprintf("%s (%s)", style$title, style$unit),
    fixed = TRUE
  )
  shown <- unique(titles[order(match(rows$metric, metric))])
  rows$figure <- factor(titles, shown, wrap_label(shown, 17))
  arrange_voters(rows, rows$metric == metric[1])
}

# The best voter first, by the rows that are `ranked`.
arrange_voters <- function(rows, ranked) {
  merit <- stats::ave(
    replace(rows$estimate, !ranked, NA), rows$voter,
    FUN = mean_defined
  )
  rows <- rows[order(rows$role %in% "rater", -merit), ]
  if (!is.null(rows$slice)) {
    rows$set <- in_order(rows$voter)
    rows$row <- top_down(rows$slice)
    return(rows)
  }
  rows$row <- top_down(rows$voter)
  rows$set <- in_order(if (any(rows$role %in% "rater")) {
    ifelse(rows$role == "rater", "Raters, against the other raters", "Voters")
  } else if (sources_group(rows$source[!duplicated(rows$voter)])) {
    rows$source
  } else {
    character(nrow(rows))
  })
  rows
}

class_marks <- function(rows, n_rows) {
  plain <- rows[is.na(rows$colour), ]
  classes <- rows[!is.na(rows$colour), ]
  classes$colour <- in_order(classes$colour)
  dodge <- ggplot2::position_dodge(0.7)
  size <- point_size(n_rows)
  c(
    interval_marks(data = plain, colour = plot_colour("sky")),
    ggplot2::geom_point(
      data = plain, colour = plot_colour("blue"), size = size, na.rm = TRUE
    ),
    if (nrow(classes) > 0) {
      list(
        ggplot2::geom_pointrange(
          ggplot2::aes(
            xmin = .data$lower, xmax = .data$upper, colour = .data$colour
          ),
          data = classes, position = dodge, size = size / 12, na.rm = TRUE
        ),
        ggplot2::scale_colour_manual(
          "Class",
          values = rep_len(rev(unname(plot_colours)), nlevels(classes$colour)),
          labels = axis_label
        ),
        when_narrow(
          ggplot2::guides(colour = ggplot2::guide_legend(ncol = 2))
        )
      )
    }
  )
}

scorecard_subtitle <- function(metric, on_scores) {
  c(
    if ("bias" %in% metric && on_scores) {
      "Bias is the voter's mean score minus gold's."
    } else if ("bias" %in% metric) {
      "Right of the dashed line, a voter gives a class more often than gold."
    },
    if (any(c("agreement", "outvoted", "correlation") %in% metric)) {
      "Who is right can't be told without gold."
    },
    if ("gain_over_raters" %in% metric) {
      "The gain is over a rater, when both are held against the other raters."
    }
  )
}

agreement_labels <- c(
  krippendorff_alpha = "Krippendorff's alpha", fleiss_kappa = "Fleiss's kappa",
  gwet_ac1 = "Gwet's AC1", icc = "Intraclass correlation"
)

#' @rdname voteworth-plots
#' @method autoplot voteworth_panel_agreement
#' @export
autoplot.voteworth_panel_agreement <- function(object, ...) {
  check_no_dots()
  rows <- plot_table(
    object, c("method", "estimate"), c("lower", "upper", "note")
  )
  title <- "How far the voters agree"
  rows$method <- unname(agreement_labels[rows$method])
  slice <- slice_names(object)
  absent <- missing_caption(slice %||% rows$method, rows$estimate, rows$note)
  if (all(is.na(rows$estimate))) {
    return(empty_plot(title, absent))
  }
  rows$row <- top_down(slice %||% rows$method)
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$row)) +
    reference_line(0) +
    interval_marks(colour = plot_colour("blue"), linewidth = 0.7) +
    ggplot2::geom_point(colour = plot_colour("blue"), size = 2, na.rm = TRUE) +
    list(if (is.null(slice)) {
      mark_labels(as_decimal(.data$estimate))
    } else {
      ggplot2::facet_wrap(ggplot2::vars(in_order(.data$method)))
    }) +
    ggplot2::expand_limits(x = 1) +
    ggplot2::scale_x_continuous(
      n.breaks = 4, expand = ggplot2::expansion(0.08)
    ) +
    name_axis(nlevels(rows$row)) +
    plot_titles(
      title, "Chance is 0 and full agreement 1. Voters can agree and be wrong.",
      c(interval_caption(object), absent),
      x = "Agreement beyond chance"
    ) +
    plot_theme(nlevels(rows$row))
}
