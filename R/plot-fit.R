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
#'   their share of all items. Choose the accuracy that you need, read off the
#'   confidence, and send the items below it to a person.
#'
#' The last two need gold. They use the labelled items, each decided by a fit
#' that didn't see it. Their 95% Wilson intervals take the items to be
#' independent, and hold for one bin or threshold at a time.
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
        if (object$calibrated) log_odds else weights_subtitle(object$method)
      )
    ))
  }
  items <- held_out_items(object)
  if (type == "reliability") reliability_plot(items) else coverage_plot(items)
}

# The items that got an answer, the surest first, and the number of all items.
held_out_items <- function(fit, call = caller_env()) {
  if (!any(!is.na(fit$held_out$confidence))) {
    stop_voteworth(
      c(
        "This plot needs held-out items with gold, and the fit has none.",
        i = "Label about 100 random items and fit again."
      ),
      "no_gold",
      call = call
    )
  }
  items <- plot_table(fit$held_out, c("confidence", "credit"), call = call)
  # Confidences that differ only by rounding are one threshold.
  items$confidence <- round(items$confidence, 9)
  items[order(-items$confidence), ]
}

accuracy_interval <- function(credit, n) {
  interval <- wilson_interval(
    pmin(credit / n, 1), n, list(level = 0.95, grouped = FALSE)
  )
  set_names(interval, c("accuracy", "lower", "upper"))
}

# At most ten bins of at least 15 items. Equal confidences share a bin.
reliability_bins <- function(items) {
  items <- items[!is.na(items$confidence), ]
  n_bins <- min(max(nrow(items) %/% 15, 1), 10)
  bin <- ceiling(rank(items$confidence) * n_bins / nrow(items))
  sums <- unname(rowsum(cbind(items$confidence, items$credit, 1), bin))
  vctrs::data_frame(
    confidence = sums[, 1] / sums[, 3], n_items = sums[, 3],
    accuracy_interval(sums[, 2], sums[, 3])
  )
}

reliability_plot <- function(items) {
  bins <- reliability_bins(items)
  limits <- c(min(bins$confidence, bins$lower), 1)
  ggplot2::ggplot(bins, ggplot2::aes(.data$confidence, .data$accuracy)) +
    ggplot2::geom_abline(linetype = "dashed", colour = "grey45") +
    ggplot2::geom_pointrange(
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      colour = plot_colour("blue"), size = 0.35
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

# A row for each threshold. An item without an answer is never kept.
coverage_curve <- function(items) {
  last <- which(
    !duplicated(items$confidence, fromLast = TRUE) & !is.na(items$confidence)
  )
  vctrs::data_frame(
    threshold = items$confidence[last], kept = last / nrow(items),
    accuracy_interval(cumsum(items$credit)[last], last)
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
      ylim = range(curve$lower[steady], curve$upper[steady])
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

# One point makes no line, and gets its interval as a bar.
line_with_band <- function(points) {
  interval <- ggplot2::aes(ymin = .data$lower, ymax = .data$upper)
  blue <- plot_colour("blue")
  if (nrow(points) == 1) {
    return(ggplot2::geom_linerange(interval, colour = blue, na.rm = TRUE))
  }
  list(
    if (!anyNA(points[c("lower", "upper")])) {
      ggplot2::geom_ribbon(interval, fill = blue, alpha = 0.15)
    },
    ggplot2::geom_line(colour = blue, linewidth = 0.7, na.rm = TRUE)
  )
}
