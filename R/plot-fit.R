#' Plot a fitted vote
#'
#' Shows whom the vote listens to, whether its confidence can be believed, and
#' which items to send to a person.
#'
#' @details
#' * `"weights"`: the weight of each voter, as `tidy()` gives it.
#' * `"reliability"`: accuracy against mean confidence, in bins of about equally
#'   many items. A calibrated vote lies on the diagonal.
#' * `"coverage"`: the accuracy of the items that reach each confidence, against
#'   their share of all items. A threshold read off this curve often misses
#'   its accuracy, so take one from [choose_threshold()].
#'
#' The last two need gold. They use the labelled items, each decided by a fit
#' that didn't see it. Their 95% Wilson intervals allow for the panel's
#' groups and the labels' weights, and hold for one bin or threshold at a time.
#'
#' On scores, `"reliability"` draws gold against the predicted score, with the
#' mean gold of each bin. `"coverage"` is refused, as a score has no confidence.
#'
#' @param object A fit from [fit_vote()].
#' @param type A string: `"weights"`, `"reliability"` or `"coverage"`.
#' @param ... Must be empty.
#'
#' @return A ggplot.
#' @seealso [voteworth-plots] for the plots of tables.
#' @method autoplot voteworth_fit
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(500, accuracy = c(0.85, 0.75, 0.7, 0.65, 0.55))
#' fit <- fit_vote(panel)
#' autoplot(fit)
#' autoplot(fit, type = "reliability")
#' autoplot(fit, type = "coverage")
autoplot.voteworth_fit <- function(
    object, type = c("weights", "reliability", "coverage"), ...) {
  check_no_dots()
  object <- as_fit(object)
  type <- match_choice(type, c("weights", "reliability", "coverage"))
  if (type == "weights") {
    return(weight_plot(
      plot_table(tidy(object), c("voter", "weight"), "source"),
      c(
        sprintf("Fitted by \"%s\".", object$method),
        fit_weights_subtitle(object)
      )
    ))
  }
  if (has_label_gap(object)) stop_on_gap(object$gap, "This plot")
  held_out_plot(object, type, current_env())
}

held_out_plot <- function(fit, type, call) {
  UseMethod("held_out_plot", answer_kind(fit))
}

held_out_plot.default <- function(fit, type, call) {
  items <- held_out_items(fit, call)
  if (type == "reliability") reliability_plot(items) else coverage_plot(items)
}

held_out_plot.score <- function(fit, type, call) {
  if (type == "coverage") {
    refuse_scores(fit, "Coverage", "Use {.code type = \"reliability\"}.", call)
  }
  score_reliability_plot(fit, call)
}

fit_weights_subtitle <- function(fit) {
  if (has_name(fit$parameters, "knot_vote")) {
    "A weight is what a standard deviation of the voter adds to the score."
  } else if (is_calibrated(fit$method) && fit$n_gold > 0) {
    log_odds
  } else {
    weights_subtitle(fit$method)
  }
}

# The items that got an answer, the surest first, and the number of all items.
held_out_items <- function(fit, call = caller_env()) {
  require_held_out(fit$held_out$confidence, call)
  items <- plot_table(fit$held_out, c("confidence", "credit"), "group", call)
  items$weight <- held_out_weights(fit$held_out)
  items$inflation <- fit[["inflation"]][1] %||% 1
  # Confidences that differ only by rounding are one threshold.
  items$confidence <- round(items$confidence, 9)
  items[order(-items$confidence), ]
}

reliability_bins <- function(items) {
  items <- items[!is.na(items$confidence), ]
  bin <- equal_bins(items$confidence)
  weight <- items$weight
  sums <- unname(rowsum(cbind(weight * items$confidence, weight, 1), bin))
  intervals <- lapply(unname(split(items, bin)), function(own) {
    running_accuracy(own, items)[nrow(own), ]
  })
  vctrs::data_frame(
    confidence = sums[, 1] / sums[, 2], n_items = sums[, 3],
    vctrs::vec_rbind(!!!intervals)
  )
}

# The accuracy of the first one, two and more of `items`, which are among `all`.
running_accuracy <- function(items, all = items) {
  grouped <- !anyNA(all$group)
  unit <- if (grouped) items$group else seq_len(nrow(items))
  sums <- running_sums(items$credit, items$weight, unit)
  plan <- list(
    level = 0.95, grouped = grouped, n_units = length(unique(all$group))
  )
  interval <- wilson_interval(
    pmin(sums$y / sums$n, 1), effective_items(sums) / items$inflation, plan
  )
  set_names(interval, c("accuracy", "lower", "upper"))
}

reliability_plot <- function(items) {
  bins <- reliability_bins(items)
  limits <- c(min(bins[c("confidence", "accuracy", "lower")], na.rm = TRUE), 1)
  ggplot2::ggplot(bins, ggplot2::aes(.data$confidence, .data$accuracy)) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey45") +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = plot_colour("blue"), size = 0.35, na.rm = TRUE
    ) +
    ggplot2::scale_x_continuous(labels = percent_label) +
    ggplot2::scale_y_continuous(labels = percent_label) +
    ggplot2::coord_cartesian(xlim = limits, ylim = limits) +
    plot_titles(
      "Can the confidence be believed?",
      "Below the dashed line, the vote is surer than it should be.",
      sprintf(
        "%s in %s. Lines are 95%% intervals.",
        count_of(sum(bins$n_items), "held-out item"),
        count_of(nrow(bins), "bin")
      ),
      x = "Mean confidence", y = "Accuracy"
    ) +
    plot_theme()
}

# More points than this draw the same line.
max_coverage_points <- 20000

# A row for each threshold. An item without an answer is never kept.
coverage_curve <- function(items) {
  last <- which(
    !duplicated(items$confidence, fromLast = TRUE) & !is.na(items$confidence)
  )
  step <- ceiling(last * (max_coverage_points / nrow(items)))
  last <- last[!duplicated(step, fromLast = TRUE)]
  vctrs::data_frame(
    threshold = items$confidence[last],
    kept = cumsum(items$weight)[last] / sum(items$weight),
    running_accuracy(items)[last, ]
  )
}

coverage_plot <- function(items) {
  curve <- coverage_curve(items)
  # The interval of the first few items would squeeze the rest of the curve.
  steady <- curve$kept >= min(0.1, max(curve$kept))
  nearest <- function(share) which.min(abs(curve$kept - share))
  marked <- curve[unique(vapply(1:5 / 5, nearest, 1L)), ]
  ggplot2::ggplot(curve, ggplot2::aes(.data$kept, .data$accuracy)) +
    line_with_band(curve) +
    ggplot2::geom_point(data = marked, colour = plot_colour("blue"), size = 2) +
    ggplot2::scale_x_continuous(
      labels = percent_label, breaks = 0:5 / 5,
      sec.axis = ggplot2::dup_axis(
        name = "Least confidence among the items kept",
        breaks = marked$kept, labels = percent_label(marked$threshold),
        guide = ggplot2::guide_axis(check.overlap = TRUE)
      )
    ) +
    ggplot2::scale_y_continuous(labels = percent_label) +
    ggplot2::coord_cartesian(
      xlim = c(0, 1),
      ylim = range(curve[steady, c("accuracy", "lower", "upper")], na.rm = TRUE)
    ) +
    plot_titles(
      "Accuracy when only the surest items are kept",
      caption = paste0(
        count_of(nrow(items), "held-out item"), ", with a 95% interval."
      ),
      x = "Share of the items kept", y = "Accuracy on them"
    ) +
    plot_theme()
}
