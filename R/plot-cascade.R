#' Plot a cascade
#'
#' @details
#' * `"accuracy"`: held-out accuracy against the mean cost of an item, for this
#'   and other values of `agreement`, beside the accuracy of all voters.
#' * `"order"`: the share of the items on which each voter is asked.
#'
#' @param object A cascade from [fit_cascade()].
#' @param type A string: `"accuracy"` or `"order"`.
#' @param ... Must be empty.
#'
#' @return A ggplot.
#' @method autoplot voteworth_cascade
#' @export
#' @examples
#' set.seed(1)
#' cascade <- fit_cascade(simulate_panel(500, c(0.85, 0.8, 0.75, 0.75, 0.7)))
#' autoplot(cascade)
#' autoplot(cascade, type = "order")
autoplot.voteworth_cascade <- function(object, type = c("accuracy", "order"),
                                       ...) {
  check_no_dots()
  object <- as_cascade(object)
  type <- match_choice(type, c("accuracy", "order"))
  if (type == "order") cascade_order_plot(object) else cascade_cost_plot(object)
}

cascade_cost_plot <- function(cascade) {
  settings <- cascade$settings
  own <- own_setting(cascade)
  title <- "What accuracy costs"
  if (is.na(own$accuracy)) {
    return(empty_plot(title, own$note))
  }
  # Of the settings that ask alike, the axis names one.
  named <- vctrs::vec_rbind(own, settings)
  named <- named[!duplicated(named$cost), ]
  order <- paste(axis_label(utils::head(cascade$voters, 6)), collapse = ", ")
  ggplot2::ggplot(settings, ggplot2::aes(.data$cost, .data$accuracy)) +
    line_with_band(if (nrow(named) == 1) own else settings) +
    ggplot2::geom_hline(
      yintercept = own$accuracy - own$gain,
      linetype = "dashed", colour = "grey45"
    ) +
    ggplot2::geom_point(colour = plot_colour("blue"), size = 2) +
    ggplot2::geom_point(data = own, colour = plot_colour("red"), size = 3.5) +
    ggplot2::scale_x_continuous(sec.axis = ggplot2::dup_axis(
      name = "Agreement", breaks = named$cost, labels = named$agreement,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    )) +
    ggplot2::scale_y_continuous(labels = percent_label) +
    ggplot2::expand_limits(x = if (nrow(named) == 1) 0 else own$cost) +
    plot_titles(
      title,
      paste0("Order: ", order, if (length(cascade$voters) > 6) ", ...", "."),
      c(
        sprintf(
          "The large point is this cascade. The dashed line is the vote of all
          %s, at a cost of %s. The band shows 95%% intervals.",
          count_of(cascade$n_voters, "voter"), as_cost(cascade$full_cost)
        ),
        stats::na.omit(own$note)
      ),
      x = if (all(cascade$cost == 1)) "Calls per item" else "Cost per item",
      y = "Held-out accuracy"
    ) +
    plot_theme()
}

cascade_order_plot <- function(cascade) {
  steps <- tidy(cascade)
  steps$voter <- top_down(steps$voter)
  ggplot2::ggplot(steps, ggplot2::aes(.data$asked, .data$voter)) +
    ggplot2::geom_col(fill = plot_colour("blue"), width = 0.6) +
    ggplot2::scale_x_continuous(labels = percent_label, expand = zero_based()) +
    name_axis(nrow(steps)) +
    plot_titles(
      "Whom the cascade asks", "From the first voter to the last.",
      x = "Share of the items"
    ) +
    plot_theme(nrow(steps)) +
    no_row_lines()
}
