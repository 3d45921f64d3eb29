# What the plots of held-out items share.

require_held_out <- function(figures, call) {
  if (all(is.na(figures))) {
    stop_voteworth(
      c(
        "This plot needs held-out items with gold, and the fit has none.",
        i = "Label about 100 random items and fit again."
      ),
      "no_gold",
      call = call
    )
  }
}

# At most ten bins of at least 15 items. Equal values share a bin.
equal_bins <- function(x) {
  n_bins <- min(max(length(x) %/% 15, 1), 10)
  ceiling(rank(x) * n_bins / length(x))
}

accuracy_interval <- function(credit, n) {
  interval <- wilson_interval(
    pmin(credit / n, 1), n, list(level = 0.95, grouped = FALSE)
  )
  set_names(interval, c("accuracy", "lower", "upper"))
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

# How the table of compare_votes() or select_voters() measures a vote: its
# `column`, its `name`, and the labels of an `axis` and of a `mark`.
plot_measure <- function(object) {
  if (has_name(object, "correlation")) {
    return(list(
      column = "correlation", name = "Correlation with gold",
      axis = ggplot2::waiver(), mark = as_decimal
    ))
  }
  list(
    column = "accuracy", name = "Accuracy",
    axis = percent_label, mark = function(x) sprintf("%.1f", 100 * x)
  )
}
