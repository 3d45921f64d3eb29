# Plots of predicted scores, and of a fit's held-out scores against gold.

# More items than this can't be told apart, and are slow to draw.
max_drawn_items <- 2000

#' @rdname voteworth-plots
#' @method autoplot voteworth_scores
#' @export
autoplot.voteworth_scores <- function(object, ...) {
  check_no_dots()
  items <- plot_table(object, "answer", c("lower", "upper"))
  title <- "The combined score of each item"
  scored <- items[order(items$answer, na.last = NA), ]
  if (nrow(scored) == 0) {
    return(empty_plot(title, "No item has a score."))
  }
  n_unscored <- nrow(items) - nrow(scored)
  scored$place <- (seq_len(nrow(scored)) - 0.5) / nrow(scored)
  scored <- evenly_drawn(scored)
  ggplot2::ggplot(scored, ggplot2::aes(.data$place, .data$answer)) +
    line_with_band(scored) +
    ggplot2::geom_point(colour = plot_colour("blue"), size = 0.8) +
    ggplot2::scale_x_continuous(labels = percent_label, limits = c(0, 1)) +
    plot_titles(
      title,
      if (all(is.na(scored$lower))) {
        "An interval needs a fit with gold."
      } else {
        "The band is where an item's gold would fall."
      },
      c(
        interval_caption(object, marks = "The band shows"),
        if (n_unscored > 0) {
          paste0("Left out: ", count_of(n_unscored, "item"), " with no score.")
        }
      ),
      x = "Items, from the lowest score to the highest", y = "Score"
    ) +
    plot_theme()
}

evenly_drawn <- function(rows) {
  n <- nrow(rows)
  rows[round(seq(1, n, length.out = min(n, max_drawn_items))), ]
}

score_reliability_plot <- function(fit, call = caller_env()) {
  require_held_out(fit$held_out$answer, call)
  items <- plot_table(fit$held_out, c("answer", "gold"), call = call)
  items$weight <- held_out_weights(fit$held_out)
  items <- items[order(items$answer, na.last = NA), ]
  bins <- score_bins(items)
  ggplot2::ggplot(bins, ggplot2::aes(.data$answer, .data$gold)) +
    ggplot2::geom_point(
      data = evenly_drawn(items), colour = "grey60", size = 0.8, alpha = 0.5
    ) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey45") +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = plot_colour("blue"), size = 0.35, na.rm = TRUE
    ) +
    plot_titles(
      "Can the scores be believed?",
      "On the dashed line, items with a score have that gold on average.",
      sprintf(
        "%s in grey, and the mean gold of %s in blue, with 95%% intervals.",
        count_of(nrow(items), "held-out item"), count_of(nrow(bins), "bin")
      ),
      x = "Predicted score", y = "Gold"
    ) +
    plot_theme()
}

score_bins <- function(items) {
  bins <- unname(split(items, equal_bins(items$answer)))
  vctrs::vec_rbind(!!!lapply(bins, function(bin) {
    average <- function(x) weighted_mean(x, bin$weight)
    n <- effective_count(bin$weight)
    gold <- average(bin$gold)
    if (all(items$gold %in% 0:1)) {
      limits <- accuracy_interval(gold * n, n)
    } else {
      plan <- list(level = 0.95, grouped = TRUE, n_units = n)
      limits <- normal_interval(gold, average((bin$gold - gold)^2) / n, plan)
    }
    tibble(answer = average(bin$answer), gold, !!!limits[c("lower", "upper")])
  }))
}
