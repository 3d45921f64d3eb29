#' @rdname voteworth-plots
#' @method autoplot voteworth_shared_errors
#' @export
autoplot.voteworth_shared_errors <- function(object, measure = NULL, ...) {
  check_no_dots()
  chosen <- match_choice(
    measure %||% telling_measure(object), names(pair_measure_titles),
    arg = "measure"
  )
  if (chosen %in% c("phi", "capa") && !against_gold(object)) {
    stop_voteworth(
      c(
        "{.field {chosen}} is measured against gold only.",
        i = "Plot {.code shared_errors(panel, against = \"gold\")}."
      ),
      "plot_columns"
    )
  }
  pairs <- plot_table(
    object, c("voter_a", "voter_b", chosen), c("source_a", "source_b")
  )
  if (nrow(pairs) == 0) {
    return(empty_plot("Who errs together", "There is no pair of voters."))
  }
  pair_plot(pairs, chosen, is.null(measure), object)
}

pair_plot <- function(pairs, chosen, by_default, object) {
  voters <- voters_by_source(pairs)
  on_scores <- identical(attr(object, "scale"), "score")
  shown <- if (on_scores && chosen == "agreement") "correlation" else chosen
  heat_map(pairs, chosen, voters) + heat_scale(shown) + plot_titles(
    "Who errs together",
    describe_pair_measure(shown, against_gold(object)),
    c(
      if (by_default && chosen != "rate" && !on_scores) {
        "No shared-error rate is below 1, as always with two classes."
      },
      if (sources_group(voters$source, Inf)) "A box holds one source's voters.",
      if (anyNA(pairs[[chosen]])) "A grey pair has no figure."
    )
  )
}

pair_measure_titles <- c(
  rate = "Shared-error rate", phi = "Error correlation (phi)",
  agreement = "Agreement", capa = "Agreement beyond accuracy (CAPA)"
)

against_gold <- function(object) {
  identical(attr(object, "against"), "gold") ||
    any(c("phi", "capa") %in% names(object))
}

# With two classes every defined rate is 1.
telling_measure <- function(object) {
  rate <- object[["rate"]]
  if (is.null(rate) || any(rate < 1, na.rm = TRUE)) {
    "rate"
  } else if (any(!is.na(object[["phi"]]))) {
    "phi"
  } else {
    "agreement"
  }
}

describe_pair_measure <- function(measure, against_gold) {
  switch(measure,
    rate = paste(
      "How often two voters give the same answer when both",
      if (against_gold) "are wrong." else "differ from the majority."
    ),
    phi = "How far two voters are wrong on the same items: 0 if independent.",
    agreement = "How often two voters give the same answer, right or wrong.",
    correlation = "How far two voters' scores rise together, right or wrong.",
    capa = "How far two voters agree beyond what their accuracies explain."
  )
}

voters_by_source <- function(pairs) {
  voters <- vctrs::data_frame(
    voter = c(pairs$voter_a, pairs$voter_b),
    source = c(pairs$source_a, pairs$source_b)
  )
  voters <- voters[!duplicated(voters$voter), ]
  voters[order(in_order(voters$source)), ]
}

# The axes are continuous, as only those can name the sources opposite.
heat_map <- function(pairs, measure, voters) {
  m <- nrow(voters)
  a <- match(pairs$voter_a, voters$voter)
  b <- match(pairs$voter_b, voters$voter)
  cells <- vctrs::data_frame(
    x = c(a, b), y = m + 1 - c(b, a), value = rep(pairs[[measure]], 2)
  )
  blocks <- source_blocks(voters$source)
  tiles <- if (m > 200) ggplot2::geom_raster else ggplot2::geom_tile
  ggplot2::ggplot(cells, ggplot2::aes(.data$x, .data$y)) +
    tiles(ggplot2::aes(fill = .data$value)) +
    cell_numbers(cells, m) +
    source_boxes(blocks, m) +
    heat_axes(voters$voter, blocks) +
    ggplot2::coord_fixed(clip = "off") +
    plot_theme(1.3 * m) +
    ggplot2::theme(
      panel.grid.major = ggplot2::element_blank(),
      axis.text.x = ggplot2::element_text(size = label_size(1.3 * m)),
      axis.text.y.right = ggplot2::element_text(size = label_size(m) + 0.5),
      legend.title = ggplot2::element_text(
        vjust = 1, margin = ggplot2::margin(r = 10)
      ),
      legend.key.width = ggplot2::unit(28, "pt"),
      legend.key.height = ggplot2::unit(9, "pt")
    ) +
    when_narrow(
      # The cells are then too small for their numbers.
      ggplot2::scale_discrete_manual(
        "label",
        values = character(min(nrow(cells), 200) + 1), guide = "none"
      ),
      ggplot2::theme(
        legend.direction = "horizontal",
        legend.key.width = ggplot2::unit(13, "pt"),
        axis.text.x = ggplot2::element_text(size = min(label_size(2 * m), 6.5))
      )
    )
}

# Each source's run of positions, from its `start` to its `end` edge.
source_blocks <- function(source) {
  if (sources_group(source, Inf)) {
    runs <- rle(as.character(source))
    end <- cumsum(runs$lengths) + 0.5
    blocks <- vctrs::data_frame(
      source = runs$values, start = end - runs$lengths, end = end
    )
    blocks[runs$lengths > 1 | nrow(blocks) <= 15, ]
  }
}

source_boxes <- function(blocks, m) {
  if (!is.null(blocks)) {
    ggplot2::annotate(
      "rect",
      xmin = blocks$start, xmax = blocks$end,
      ymin = m + 1 - blocks$end, ymax = m + 1 - blocks$start,
      fill = NA, colour = "black", linewidth = 0.5
    )
  }
}

cell_numbers <- function(cells, m) {
  if (m <= 12) {
    cells <- cells[!is.na(cells$value), ]
    ggplot2::geom_text(
      ggplot2::aes(label = as_decimal(.data$value)),
      data = cells, size = min(26 / m, 3.4),
      colour = ifelse(abs(cells$value) > 0.7, "white", "black")
    )
  }
}

heat_axes <- function(voters, blocks) {
  m <- length(voters)
  sources <- if (!is.null(blocks)) {
    ggplot2::dup_axis(
      breaks = m + 1 - (blocks$start + blocks$end) / 2,
      labels = axis_label(blocks$source, 24),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    )
  }
  list(
    ggplot2::scale_x_continuous(
      breaks = seq_len(m), labels = axis_label(voters), expand = c(0, 0),
      guide = name_guide(m, angle = if (m <= 12) 45 else 90)
    ),
    ggplot2::scale_y_continuous(
      breaks = rev(seq_len(m)), labels = axis_label(voters), expand = c(0, 0),
      guide = name_guide(m), sec.axis = sources %||% ggplot2::waiver()
    )
  )
}

# A value has the same colour in every plot, so that two can be compared.
heat_scale <- function(measure) {
  blues <- c("#F7F7F7", "#C9DFEE", "#7FB5D9", "#1F6FAE", "#08234D")
  oranges <- c("#5C2600", "#B35806", "#F0A95B", "#FBDDB5")
  signed <- measure %in% c("phi", "capa", "correlation")
  ggplot2::scale_fill_gradientn(
    c(pair_measure_titles, correlation = "Correlation")[[measure]],
    colours = c(if (signed) oranges, blues), limits = c(-signed, 1),
    oob = function(x, range) pmin(pmax(x, range[1]), range[2]),
    na.value = "grey65"
  )
}
