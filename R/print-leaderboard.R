# How the result of estimate_mean() is shown.

#' @export
print.voteworth_estimate_mean <- function(x, ...) {
  if (!is_leaderboard(x) || ...length() > 0) {
    return(NextMethod())
  }
  writeLines(leaderboard_lines(x))
  invisible(x)
}

# A table that was changed, or that has one slice, is shown as any tibble.
is_leaderboard <- function(x) {
  length(attr(x, "by")) > 0 && nrow(x) > 4 &&
    identical(attr(x, "leaderboard")$columns, hash_columns(x))
}

max_printed_slices <- 30

leaderboard_lines <- function(x, width = getOption("width")) {
  board <- leaderboard(x)
  shown <- utils::head(seq_along(board$names), max_printed_slices)
  hidden <- length(board$names) - length(shown)
  columns <- Map(function(name, cells) {
    cells <- shorten(gsub("[[:cntrl:]]", " ", c(name, cells[shown])), 40)
    format(cells, justify = if (name == board$by) "left" else "right")
  }, names(board$columns), board$columns)
  c(
    paste0(
      "<voteworth leaderboard> ", count_of(length(board$names), "slice"), ", ",
      count_of(board$n_items, "item"), ", ", count_of(board$n_gold, "label")
    ),
    exec(paste, !!!unname(columns), sep = "  "),
    if (hidden > 0) paste("and", format_count(hidden), "more"),
    "",
    strwrap(
      c(board$remarks, "tibble::as_tibble() shows the rows of all estimators."),
      width,
      exdent = 2
    )
  )
}

# The leaderboard as text, best first: its `columns`, and `remarks` on it.
leaderboard <- function(x) {
  by <- attr(x, "by")
  table <- vctrs::new_data_frame(as.list(x)[names(x)])
  rows <- split(table, table$estimator)
  corrected <- rows$corrected
  slices <- key_names(corrected[by])
  best_first <- order(-corrected$estimate, -rows$vote$estimate)
  figure <- mean_format(x)
  shown <- function(text, known) ifelse(is.na(known), "-", text)
  columns <- list(
    Rank = shown(corrected$rank, corrected$rank),
    slices,
    Corrected = shown(estimate_text(corrected, figure), corrected$estimate),
    `Could rank` = shown(rank_range_text(corrected), corrected$rank),
    `Judges' vote` = shown(figure(rows$vote$estimate), rows$vote$estimate),
    Labels = format_count(corrected$n_gold)
  )
  names(columns)[2] <- toString(by)
  list(
    columns = lapply(columns, \(cells) as.character(cells[best_first])),
    names = slices[best_first], by = names(columns)[2],
    n_items = sum(corrected$n_items), n_gold = sum(corrected$n_gold),
    remarks = unwrap(c(
      if (any(!is.na(corrected$lower))) {
        sprintf(
          "Intervals are at %.4g%%. The ranks allow for comparing all pairs.",
          100 * attr(x, "level")
        )
      },
      neighbour_text(attr(x, "leaderboard")$neighbours, slices, corrected),
      if (sum(corrected$n_gold) > 0) {
        slice_remarks(slices, corrected$note)
      } else {
        "Without labels, nothing shows whether the judges' order is right. Label
        a random sample of each slice."
      },
      if (any(grepl(unscaled_note, rows$vote$note, fixed = TRUE))) unscaled_note
    ))
  )
}

rank_range_text <- function(rows) {
  ifelse(
    rows$rank_lower == rows$rank_upper, rows$rank_lower,
    paste(rows$rank_lower, "to", rows$rank_upper)
  )
}

neighbour_text <- function(pairs, slices, corrected) {
  n_pairs <- sum(!is.na(corrected$estimate)) - 1
  if (n_pairs < 1) {
    return(NULL)
  }
  if (nrow(pairs) == 0) {
    return("Each slice can be told apart from its neighbours.")
  }
  if (nrow(pairs) == n_pairs && n_pairs > 3) {
    return("No two neighbours can be told apart.")
  }
  quoted <- vapply(slices, first_few, "", USE.NAMES = FALSE)
  listed <- paste(quoted[pairs[, "a"]], "from", quoted[pairs[, "b"]])
  paste0(
    "Neighbours that can't be told apart: ",
    join_few(utils::head(listed, 10), length(listed)), "."
  )
}

# Each note once, after the slices that have it.
slice_remarks <- function(slices, notes) {
  by_note <- split(slices, factor(notes, unique(notes)))
  named <- paste0(vapply(by_note, first_few, "", n = 3), ": ")
  paste0(ifelse(lengths(by_note) < length(slices), named, ""), names(by_note))
}
