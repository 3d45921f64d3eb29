#' Plot an audit
#'
#' Sums up an audit in one figure. Each of its tables has a plot of its own too,
#' such as `autoplot(audit$shared_errors)`.
#'
#' @details
#' * `"summary"`: the weight of each voter, beside the held-out accuracy of each
#'   way to vote and of single voters. They are the shared-error weights, or
#'   those of [fit_vote()] where these say nothing: with two classes, or when
#'   all are equal. Without usable labels it has the weights alone or, in those
#'   two cases, each voter's share of each class.
#' * `"size"` (needs gold): the majority's accuracy and the effective votes of
#'   smaller panels drawn from these voters, beside what the same voters would
#'   give if they erred independently.
#'
#' On scores, the correlation with gold stands in place of accuracy, and the
#' mean of standardised scores, each turned to rise with gold, in place of the
#' majority.
#'
#' @param object An audit from [audit_panel()].
#' @param type A string: `"summary"` or `"size"`.
#' @param ... Must be empty.
#'
#' @return A ggplot.
#' @seealso [voteworth-plots] for the plots of tables.
#' @method autoplot voteworth_audit
#' @export
#' @examples
#' set.seed(1)
#' audit <- audit_panel(ten_voters)
#' autoplot(audit)
#' autoplot(audit, type = "size")
autoplot.voteworth_audit <- function(object, type = c("summary", "size"), ...) {
  check_no_dots()
  object <- upgrade(object)
  type <- match_choice(type, c("summary", "size"))
  if (type == "size") {
    return(size_plot(object))
  }
  weights <- object$voter_weights
  subtitle <- weights_subtitle("shared_error")
  if (!has_telling_weights(object)) {
    profile <- object[["voter_profile"]]
    if ("share" %in% profile$metric) {
      return(class_share_plot(profile[profile$metric == "share", ]))
    }
    weights <- tidy(object$fit_vote)
    subtitle <- "The weights are the learned vote's."
  }
  weights <- plot_table(weights, c("voter", "weight"), "source")
  if (!has_sound_labels(object)) {
    return(weight_plot(weights, c(subtitle, "Testing the vote needs labels.")))
  }
  summary_plot(weights, object$compare_votes, subtitle)
}

class_share_plot <- function(shares) {
  n_voters <- length(unique(shares$voter))
  shares$voter <- top_down(shares$voter)
  shares$class <- in_order(as_label(shares$class))
  colours <- if (nlevels(shares$class) <= length(plot_colours)) {
    unname(plot_colours)
  } else {
    grDevices::hcl.colors(nlevels(shares$class))
  }
  ggplot2::ggplot(shares, ggplot2::aes(.data$estimate, .data$voter)) +
    ggplot2::geom_col(
      ggplot2::aes(fill = .data$class),
      position = ggplot2::position_stack(reverse = TRUE), width = 0.7,
      colour = "white", linewidth = 0.2, na.rm = TRUE
    ) +
    ggplot2::scale_fill_manual(NULL, values = colours, labels = axis_label) +
    ggplot2::scale_x_continuous(labels = percent_label, expand = zero_based()) +
    name_axis(n_voters) +
    plot_titles(
      "What each voter says",
      "Its share of each class. Only labels show whose is right."
    ) +
    when_narrow(ggplot2::guides(
      fill = ggplot2::guide_legend(ncol = ceiling(nlevels(shares$class) / 7))
    )) +
    plot_theme(n_voters) +
    no_row_lines()
}

summary_plot <- function(weights, comparison, subtitle, call = caller_env()) {
  measure <- plot_measure(comparison)
  figures <- in_order(
    c("Weight of each voter", paste("Held-out", measure$column))
  )
  weights <- sort_voters(weights, weights$weight)
  weights$figure <- figures[1]
  methods <- comparison_rows(comparison, measure$column, call)
  methods$value <- methods$figure
  methods$figure <- figures[2]
  # The rows share one scale, so a prefix keeps a voter's name from a method's.
  rows <- top_down(c(paste0("v", weights$voter), paste0("m", methods$label)))
  weights$row <- utils::head(rows, nrow(weights))
  methods$row <- utils::tail(rows, nrow(methods))
  ggplot2::ggplot(mapping = ggplot2::aes(y = .data$row)) +
    source_bars(weights) +
    accuracy_marks(methods) +
    ggplot2::facet_wrap(ggplot2::vars(.data$figure), scales = "free") +
    ggplot2::scale_x_continuous(n.breaks = 4, guide = name_guide(Inf)) +
    ggplot2::scale_y_discrete(
      limits = function(shown) intersect(levels(rows), shown),
      labels = summary_label, guide = name_guide(nrow(weights))
    ) +
    plot_titles(
      paste("Weights and", measure$column), subtitle,
      c(
        held_out_text(methods, measure$name), interval_caption(comparison),
        hindsight_caption(methods), equal_weights_caption(weights$weight),
        missing_caption(methods$label, methods$value, methods$note)
      )
    ) +
    plot_theme(nrow(weights)) +
    no_row_lines() +
    ggplot2::theme(
      legend.box = "vertical", legend.margin = ggplot2::margin(),
      legend.spacing.y = ggplot2::unit(2, "pt"),
      legend.key.size = ggplot2::unit(11, "pt")
    )
}

summary_label <- function(rows) {
  names <- substring(rows, 2)
  ifelse(startsWith(rows, "v"), axis_label(names, 28), wrap_label(names, 20))
}

source_bars <- function(weights) {
  bars <- function(...) ggplot2::geom_col(..., data = weights, width = 0.7)
  if (!sources_group(weights$source, length(plot_colours))) {
    return(bars(ggplot2::aes(.data$weight), fill = plot_colour("blue")))
  }
  list(
    bars(ggplot2::aes(.data$weight, fill = .data$source)),
    ggplot2::scale_fill_manual(
      "Source",
      values = unname(plot_colours), labels = axis_label,
      guide = ggplot2::guide_legend(ncol = 4, byrow = TRUE, order = 1)
    ),
    when_narrow(ggplot2::guides(fill = ggplot2::guide_legend(order = 1)))
  )
}

# In ink alone, as colour stands for the sources.
accuracy_marks <- function(methods) {
  shapes <- c(
    "A vote" = 16, "One voter" = 15, "No voter" = 4,
    "The vote's mean confidence" = 5
  )
  marks <- vctrs::data_frame(
    vctrs::vec_rep(methods[c("figure", "row")], 2),
    value = c(methods$value, methods$confidence),
    mark = names(shapes)[c(as.integer(methods$kind), rep(4, nrow(methods)))]
  )
  list(
    interval_marks(data = methods, colour = "grey40"),
    ggplot2::geom_point(
      ggplot2::aes(.data$value, shape = .data$mark),
      data = marks[!is.na(marks$value), ], size = 2.2
    ),
    ggplot2::scale_shape_manual(NULL, values = shapes, breaks = names(shapes))
  )
}

size_plot <- function(audit, call = caller_env()) {
  panel_size <- audit$panel_size
  open <- audit$panel$open
  if (is.null(panel_size)) {
    stop_voteworth(
      c(
        "This plot needs labels that stand for all items.",
        i = "{audit$recommendation$message}"
      ),
      if (audit$panel$n_gold == 0) "no_gold" else "label_gap",
      call = call
    )
  }
  title <- "What more voters buy"
  if (nrow(panel_size) == 0) {
    return(empty_plot(title, "No labelled item has a vote."))
  }
  curves <- size_rows(panel_size, call)
  few <- max(curves$size) <= 15
  ggplot2::ggplot(curves, ggplot2::aes(.data$size, .data$value)) +
    ggplot2::geom_ribbon(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      data = curves[!is.na(curves$lower) & !is.na(curves$upper), ],
      fill = plot_colour("blue"), alpha = 0.2
    ) +
    list(
      if (max(curves$size) > 1) {
        ggplot2::geom_line(
          ggplot2::aes(colour = .data$voters, linetype = .data$voters),
          linewidth = 0.7
        )
      },
      if (few) ggplot2::geom_point(ggplot2::aes(colour = .data$voters))
    ) +
    ggplot2::facet_wrap(ggplot2::vars(.data$figure), scales = "free_y") +
    ggplot2::scale_colour_manual(NULL, values = plot_colour("blue", "red")) +
    ggplot2::scale_linetype_manual(NULL, values = c("solid", "22")) +
    ggplot2::scale_x_continuous(breaks = whole_breaks) +
    plot_titles(
      title,
      "The gap between the lines is the cost of shared errors.",
      c(
        "Panels of each size are drawn at random from these voters.",
        stats::na.omit(panel_size$note[1]),
        if (open) "Independent wrong answers are taken never to coincide.",
        if (any(!is.na(curves$lower))) "The band is a confidence interval."
      ),
      x = "Voters on the panel"
    ) +
    when_narrow(ggplot2::facet_wrap(
      ggplot2::vars(.data$figure),
      scales = "free_y", ncol = 1
    )) +
    plot_theme()
}

# A row for each size, figure and kind of voters.
size_rows <- function(panel_size, call) {
  measure <- plot_measure(panel_size)$column
  merit <- paste0(measure, c("", "_independent"))
  sizes <- plot_table(
    panel_size, c("size", merit, "effective_votes"),
    c("effective_votes_lower", "effective_votes_upper"), call
  )
  titles <- c(
    accuracy = "Accuracy of the majority (%)",
    correlation = "The mean's correlation with gold (x 100)"
  )
  figures <- in_order(c(titles[[measure]], "Effective votes"))
  voters <- in_order(c("These voters", "If they erred independently"))
  curve <- function(figure, voters, value, lower = NA, upper = NA) {
    vctrs::data_frame(
      size = sizes$size, figure = figure, voters = voters, value = value,
      lower = lower, upper = upper
    )
  }
  curves <- vctrs::vec_rbind(
    curve(figures[1], voters[1], 100 * sizes[[merit[1]]]),
    curve(figures[1], voters[2], 100 * sizes[[merit[2]]]),
    curve(
      figures[2], voters[1], sizes$effective_votes,
      sizes$effective_votes_lower, sizes$effective_votes_upper
    ),
    curve(figures[2], voters[2], sizes$size)
  )
  curves[!is.na(curves$value), ]
}
