# Plots with a row for each voter.

#' @rdname voteworth-plots
#' @method autoplot voteworth_voter_weights
#' @export
autoplot.voteworth_voter_weights <- function(object, ...) {
  check_no_dots()
  weights <- plot_table(object, c("voter", "weight"), "source")
  weight_plot(weights, weights_subtitle(attr(object, "method")))
}

weights_subtitle <- function(method) {
  if (identical(method, "equal")) method <- "majority"
  if (!is.null(method)) vote_methods[[method]]$weights
}

equal_weights_caption <- function(weight) {
  if (isTRUE(diff(range(weight)) < 1e-9)) "The weights are all equal."
}

weight_plot <- function(weights, subtitle) {
  m <- nrow(weights)
  if (m == 0) {
    return(empty_plot("Weight of each voter", "There is no voter."))
  }
  weights <- sort_voters(weights, weights$weight)
  ggplot2::ggplot(weights, ggplot2::aes(.data$weight, .data$voter)) +
    ggplot2::geom_col(fill = plot_colour("blue"), width = 0.7, na.rm = TRUE) +
    source_facets(weights$source) +
    ggplot2::scale_x_continuous(expand = zero_based()) +
    name_axis(m) +
    plot_titles(
      "Weight of each voter", subtitle,
      c(
        equal_weights_caption(weights$weight),
        missing_caption(weights$voter, weights$weight)
      ),
      x = "Weight"
    ) +
    plot_theme(m) +
    no_row_lines()
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_voter_blocs
#' @export
autoplot.voteworth_voter_blocs <- function(object, ...) {
  check_no_dots()
  blocs <- plot_table(object, c("voter", "bloc", "bloc_share"), "source")
  m <- nrow(blocs)
  if (m == 0) {
    return(empty_plot("Who votes as one", "There is no voter."))
  }
  size <- blocs[["bloc_size"]] %||% tabulate(blocs$bloc)[blocs$bloc]
  blocs$set <- ifelse(size > 1, paste("Bloc", blocs$bloc), "In no bloc")
  blocs$source <- in_order(blocs$source)
  blocs <- blocs[order(ifelse(size > 1, blocs$bloc, Inf), blocs$source), ]
  blocs$set <- in_order(blocs$set)
  blocs$voter <- top_down(blocs$voter)
  ggplot2::ggplot(blocs, ggplot2::aes(.data$bloc_share, .data$voter)) +
    stems() +
    source_points(blocs, point_size(m)) +
    reference_line(0.5) +
    ggplot2::facet_grid(
      ggplot2::vars(.data$set),
      scales = "free_y", space = "free_y"
    ) +
    ggplot2::scale_x_continuous(labels = percent_label, expand = zero_based()) +
    name_axis(m) +
    plot_titles(
      "Who votes as one",
      c(
        if (all(size == 1)) "No voters were seen to vote as one.",
        "A bloc past the dashed line outweighs all the other voters."
      ),
      x = "The bloc's share of the voters"
    ) +
    plot_theme(1.15 * m) +
    no_row_lines()
}

#' @rdname voteworth-plots
#' @method autoplot voteworth_voter_influence
#' @export
autoplot.voteworth_voter_influence <- function(object, ...) {
  check_no_dots()
  measure <- if (has_name(object, "correlation")) "correlation" else "accuracy"
  voters <- plot_table(
    object,
    c("voter", "coverage", measure, "effective_votes_without"),
    c(
      "source", paste0(measure, c("_lower", "_upper")), "method", "note",
      paste0("gain_without", c("", "_lower", "_upper"))
    )
  )
  m <- nrow(voters)
  if (m == 0) {
    return(empty_plot("What each voter adds", "There is no voter."))
  }
  first <- if (any(!is.na(voters[[measure]]))) measure else "coverage"
  voters <- sort_voters(voters, voters[[first]])
  figures <- influence_figures(voters, first)
  zero_of <- function(name) {
    rows <- figures[figures$figure == influence_titles(first)[[name]], ]
    rows$value <- numeric(nrow(rows))
    rows[!duplicated(rows$source), ]
  }
  ggplot2::ggplot(figures, ggplot2::aes(.data$value, .data$voter)) +
    interval_marks(colour = plot_colour("sky")) +
    ggplot2::geom_point(
      colour = plot_colour("blue"), size = point_size(m), na.rm = TRUE
    ) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$value),
      data = zero_of("gain_without"),
      linetype = "dashed", colour = "grey45", linewidth = 0.4
    ) +
    ggplot2::geom_blank(data = zero_of("coverage")) +
    figure_facets(
      if (sources_group(voters$source)) ggplot2::vars(set = .data$source)
    ) +
    ggplot2::scale_x_continuous(n.breaks = 4, guide = name_guide(Inf)) +
    name_axis(m) +
    influence_text(voters, first, object) +
    plot_theme(1.1 * m)
}

influence_vote <- function(first) {
  if (first == "correlation") "mean" else "majority"
}

# `first` is the figure by which the voters are sorted.
influence_titles <- function(first) {
  c(
    coverage = "Items that it\nvoted on (%)",
    accuracy = "Its own\naccuracy (%)",
    correlation = "Its correlation\nwith gold (x 100)",
    gain_without = paste0(
      "The ", influence_vote(first), "'s gain\nwithout it (points)"
    ),
    effective_votes_without = "Effective votes\nwithout it"
  )
}

# A row for each voter and figure.
influence_figures <- function(voters, first) {
  shown <- c(
    first,
    if (any(!is.na(voters$gain_without))) "gain_without",
    if (any(!is.na(voters$effective_votes_without))) "effective_votes_without"
  )
  figures <- vctrs::vec_rbind(!!!lapply(shown, function(name) {
    unit <- if (name == "effective_votes_without") 1 else 100
    column <- function(end) unit * (voters[[paste0(name, end)]] %||% NA)
    vctrs::data_frame(
      voters[c("voter", "source")],
      figure = influence_titles(first)[[name]],
      value = column(""), lower = column("_lower"), upper = column("_upper")
    )
  }))
  figures$figure <- in_order(figures$figure)
  figures
}

influence_text <- function(voters, first, object) {
  plot_titles(
    "What each voter adds",
    if (first == "coverage") {
      "How good each voter is needs gold labels."
    } else if (any(!is.na(voters$gain_without))) {
      paste(
        "Right of the dashed line, the", influence_vote(first),
        "does better without the voter."
      )
    },
    c(
      interval_caption(object, voters[[paste0(first, "_lower")]]),
      if (!is.na(voters$method[1])) {
        sprintf("Effective votes are by \"%s\".", voters$method[1])
      },
      missing_caption(voters$voter, voters$effective_votes_without, voters$note)
    )
  )
}
