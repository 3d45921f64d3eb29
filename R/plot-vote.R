#' @rdname voteworth-plots
#' @method autoplot voteworth_vote
#' @export
autoplot.voteworth_vote <- function(object, ...) {
  check_no_dots()
  items <- plot_table(object, c("confidence", "tied"))
  title <- "How sure the vote is"
  decided <- items[!is.na(items$confidence), ]
  if (nrow(decided) == 0) {
    return(empty_plot(title, "No item has an answer."))
  }
  n_undecided <- nrow(items) - nrow(decided)
  n_tied <- sum(items$tied) - sum(decided$tied)
  ggplot2::ggplot(
    confidence_counts(decided),
    ggplot2::aes(.data$confidence, .data$n_items, fill = .data$outcome)
  ) +
    ggplot2::geom_col(width = 0.045) +
    ggplot2::scale_fill_manual(
      NULL,
      values = c(`One winner` = plot_colour("blue"), Tied = plot_colour("red")),
      guide = if (any(decided$tied)) "legend" else "none"
    ) +
    ggplot2::expand_limits(x = c(0, 1)) +
    ggplot2::scale_x_continuous(labels = percent_label) +
    ggplot2::scale_y_continuous(
      breaks = whole_breaks, labels = format_count, expand = zero_based()
    ) +
    plot_titles(
      title,
      "Confidence is a probability of being right only from a fit with gold.",
      if (n_undecided > 0) {
        paste0(
          "Left out: ", count_of(n_undecided, "item"), " with no answer",
          if (n_tied > 0) paste0(", ", format_count(n_tied), " tied"), "."
        )
      },
      x = "Confidence, to the nearest 5%", y = "Items"
    ) +
    plot_theme()
}

# Bins are centred on round shares, where the confidences of small panels fall.
confidence_counts <- function(items) {
  counts <- vctrs::vec_count(
    vctrs::data_frame(
      confidence = round(20 * items$confidence) / 20,
      outcome = ifelse(items$tied, "Tied", "One winner")
    ),
    sort = "key"
  )
  vctrs::data_frame(counts$key, n_items = counts$count)
}
