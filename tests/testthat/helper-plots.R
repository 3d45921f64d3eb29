# The built data of a plot's layers of one geom, such as "point", in one table.
drawn <- function(plot, geom) {
  class <- paste0("Geom", tools::toTitleCase(geom))
  wanted <- vapply(plot$layers, function(x) class(x$geom)[1] == class, TRUE)
  layers <- lapply(ggplot2::ggplot_build(plot)$data[wanted], function(layer) {
    for (axis in intersect(c("x", "y"), names(layer))) {
      layer[[axis]] <- as.numeric(layer[[axis]])
    }
    layer
  })
  vctrs::vec_rbind(!!!layers)
}

# The value of the y scale at each of the built `marks`.
row_names <- function(plot, marks) {
  built <- ggplot2::ggplot_build(plot)
  scale <- built$layout$layout$SCALE_Y[as.integer(marks$PANEL)]
  unlist(Map(function(scale, y) {
    built$layout$panel_scales_y[[scale]]$get_limits()[round(y)]
  }, scale, marks$y))
}

# Draws the plot in full, which finds faults that building it doesn't.
expect_draws <- function(plot) {
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
}

sourced_panel <- function(n_items = 120, n_classes = 3, ...) {
  withr::local_seed(1)
  simulate_panel(
    n_items, c(e = 0.8, b = 0.6, d = 0.75, a = 0.7, c = 0.65),
    source = c("y", "x", "y", "x", "z"), n_classes = n_classes, copy = 0.6, ...
  )
}

# Its titles and legends are within a journal's column, and none is lost.
expect_fits_column <- function(plot, inches = 3.3) {
  withr::local_pdf(NULL, width = inches, height = 4)
  table <- ggplot2::ggplotGrob(plot)
  parts <- grep("^(title|subtitle|caption|guide-box)", table$layout$name)
  widths <- vapply(table$grobs[parts], function(grob) {
    width <- if (inherits(grob, "gtable")) {
      sum(grob$widths)
    } else if (length(grob$children) > 0) {
      grid::grobWidth(grob$children[[1]])
    } else {
      grid::unit(0, "in")
    }
    grid::convertWidth(width, "in", valueOnly = TRUE)
  }, 0)
  testthat::expect_gt(max(widths), 1)
  testthat::expect_lt(max(widths), inches)
}
