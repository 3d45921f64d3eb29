# How the results of estimate_mean() and check_release() are shown.

#' A leaderboard as a table for a paper
#'
#' Gives what the print of a leaderboard shows, with its figures as numbers.
#'
#' @param x The result of [estimate_mean()] or [estimate_strength()].
#' @param ... Must be empty.
#'
#' @return A tibble with a row for each slice, the best first within each
#'   question. After the columns of `within` and `by` come the `"corrected"`
#'   `estimate`, `lower`, `upper`, `rank`, `rank_lower` and `rank_upper`, the
#'   judges' own figure as `vote`, `n_items`, `n_gold`, the `n_unscored` items
#'   that have no vote, and the `note`.
#' @method tidy voteworth_estimate_mean
#' @export
#' @examples
#' set.seed(1)
#' right <- rbinom(900, 1, c(0.5, 0.6, 0.8))
#' panel <- vote_panel(
#'   replicate(3, rbinom(900, 1, 0.2 + 0.7 * right)),
#'   gold = replace(right, sample(900, 600), NA),
#'   item_data = data.frame(system = rep(c("a", "b", "c"), 300))
#' )
#' tidy(estimate_mean(panel, by = "system"))
tidy.voteworth_estimate_mean <- function(x, ...) {
  check_no_dots()
  x <- leaderboard_to_version_3(x)
  if (!is_as_made(x)) {
    stop_voteworth(
      c(
        "This table is no longer a whole leaderboard.",
        i = "Call {.fn tidy} before you change its rows or columns."
      ),
      "changed_result"
    )
  }
  rows <- board_rows(x)
  tibble::as_tibble(rows[c(
    attr(x, "within"), attr(x, "by"), "estimate", "lower", "upper", "rank",
    "rank_lower", "rank_upper", "vote", "n_items", "n_gold", "n_unscored",
    "note"
  )])
}

is_as_made <- function(x) {
  made <- attr(x, "leaderboard")
  !is.null(made$slices) && identical(made$columns, hash_columns(x))
}

# All that is shown of each slice, the best first within each question.
board_rows <- function(x) {
  table <- bare_table(x)
  rows <- vctrs::vec_cbind(
    vctrs::vec_slice(table, table$estimator == "corrected"),
    vote = table$estimate[table$estimator == "vote"],
    attr(x, "leaderboard")$slices,
    .name_repair = "minimal"
  )
  question <- vctrs::vec_group_id(rows[attr(x, "within")])
  vctrs::vec_slice(rows, order(question, -rows$estimate, -rows$vote))
}

#' @export
print.voteworth_estimate_mean <- function(x, ...) {
  board <- leaderboard_to_version_3(x)
  if (!is_leaderboard(board) || ...length() > 0) {
    return(NextMethod())
  }
  writeLines(leaderboard_lines(board))
  invisible(x)
}

# A table that was changed, or that has one slice, is shown as any tibble.
is_leaderboard <- function(x) {
  length(attr(x, "by")) > 0 && nrow(x) > 4 && is_as_made(x)
}

max_printed_slices <- 30

leaderboard_lines <- function(x, width = getOption("width")) {
  boards <- leaderboards(x)
  field <- function(name) lapply(boards, `[[`, name)
  common <- Reduce(intersect, field("remarks"))
  blocks <- Map(function(board, title) {
    c(
      if (nzchar(title)) c("", printable(title)),
      table_lines(board$columns, board$by),
      wrap_remarks(setdiff(board$remarks, common), width)
    )
  }, boards, names2(boards))
  # A battle is counted by both of its systems.
  battles <- !is.null(attr(x, "between"))
  total <- function(name) sum(unlist(field(name))) / (1 + battles)
  c(
    paste("<voteworth leaderboard>", toString(c(
      count_of(length(unique(unlist(field("names")))), slice_word(x)),
      if (is_named(boards)) {
        count_of(length(boards), if (is_in_sets(x)) "set" else "question")
      },
      count_of(total("n_items"), if (battles) "battle" else "item"),
      count_of(total("n_gold"), "label")
    ))),
    unlist(blocks, use.names = FALSE), "",
    wrap_remarks(
      c(common, "tibble::as_tibble() shows the rows of all estimators."), width
    )
  )
}

slice_word <- function(x) if (is.null(attr(x, "between"))) "slice" else "system"

printable <- function(text, width = 60) {
  shorten(gsub("[[:cntrl:]]", " ", text), width)
}

wrap_remarks <- function(remarks, width) strwrap(remarks, width, exdent = 2)

# Columns of text under their names, those that are named `left` on the left.
table_lines <- function(columns, left) {
  n <- length(columns[[1]])
  shown <- seq_len(min(n, max_printed_slices))
  columns <- Map(function(name, cells) {
    cells <- printable(c(name, cells[shown]), 40)
    format(cells, justify = if (name %in% left) "left" else "right")
  }, names(columns), columns)
  c(
    exec(paste, !!!unname(columns), sep = "  "),
    if (n > length(shown)) paste("and", format_count(n - length(shown)), "more")
  )
}

# A leaderboard() for each question, which names it if `within` was given.
leaderboards <- function(x) {
  rows <- board_rows(x)
  within <- attr(x, "within")
  questions <- vctrs::vec_split(rows, rows[within])
  boards <- lapply(questions$val, \(rows) leaderboard(x, rows))
  if (length(within) == 0) {
    return(boards)
  }
  set_names(boards, paste0(toString(within), ": ", key_names(questions$key)))
}

# One question's leaderboard as text, best first: its `columns`, and `remarks`.
leaderboard <- function(x, rows = board_rows(x)) {
  by <- attr(x, "by")
  slices <- key_names(rows[by])
  figure <- mean_format(rows, attr(x, "is_share"))
  scale <- rows$vote_scale[1]
  judged <- if (scale == "gold") figure else as_decimal
  columns <- Filter(length, list(
    Rank = or_dash(rows$rank, rows$rank),
    slices,
    Corrected = or_dash(estimate_text(rows, figure), rows$estimate),
    `Could rank` = or_dash(rank_range_text(rows), rows$rank),
    `Judges' vote` = or_dash(judged(rows$vote), rows$vote),
    Labels = format_count(rows$n_gold),
    Unscored = if (any(rows$n_unscored > 0)) format_count(rows$n_unscored)
  ))
  names(columns)[2] <- toString(by)
  list(
    columns = columns, names = slices, by = names(columns)[2],
    n_items = sum(rows$n_items), n_gold = sum(rows$n_gold),
    remarks = unwrap(c(
      sprintf("Each figure is a %s's %s.", slice_word(x), measure_name(x)),
      if (any(!is.na(rows$lower))) {
        sprintf(
          "Intervals are at %.4g%%. The ranks allow for comparing all pairs.",
          100 * attr(x, "level")
        )
      },
      neighbour_text(slices, rows, slice_word(x)),
      if (sum(rows$n_gold) > 0) {
        slice_remarks(slices, rows$note)
      } else {
        "Without labels, nothing shows whether the judges' order is right.
        sample_items() draws the items to label."
      },
      vote_remarks(slices, rows)
    ))
  )
}

# What a result measures, within a sentence.
measure_name <- function(x) {
  sub("^(.)", "\\L\\1", attr(x, "measure"), perl = TRUE)
}

or_dash <- function(text, known) ifelse(is.na(known), "-", as.character(text))

rank_range_text <- function(rows) {
  ifelse(
    rows$rank_lower == rows$rank_upper, rows$rank_lower,
    paste(rows$rank_lower, "to", rows$rank_upper)
  )
}

neighbour_text <- function(slices, rows, word) {
  n_pairs <- sum(!is.na(rows$estimate)) - 1
  close <- which(rows$close_to_next)
  if (n_pairs < 1) {
    return(NULL)
  }
  if (length(close) == 0) {
    return(paste("Each", word, "can be told apart from its neighbours."))
  }
  if (length(close) == n_pairs && n_pairs > 3) {
    return("No two neighbours can be told apart.")
  }
  quoted <- vapply(slices, first_few, "", USE.NAMES = FALSE)
  listed <- paste(quoted[close], "from", quoted[close + 1])
  paste0(
    "Neighbours that can't be told apart: ",
    join_few(utils::head(listed, 10), length(listed)), "."
  )
}

vote_remarks <- function(slices, rows) {
  c(
    if (any(rows$n_unscored > 0)) {
      "Unscored items have no vote, and the judges' figure leaves them out."
    },
    # Beside a corrected figure, its own note says it.
    slice_remarks(slices, note_where(is.na(rows$estimate), rows$vote_remark)),
    if (!all(is.na(rows$vote))) {
      switch(rows$vote_scale[1],
        standard = standard_note,
        own = if (any(rows$n_gold > 0)) "The judges' scale is not the labels'."
      )
    }
  )
}

max_remarks <- 6

# Each note once, after the slices that have it.
slice_remarks <- function(slices, notes) {
  by_note <- split(slices, factor(notes, unique(notes)))
  named <- paste0(vapply(by_note, first_few, "", n = 3), ": ")
  named[lengths(by_note) == length(slices)] <- ""
  more <- length(by_note) - max_remarks
  c(
    utils::head(paste0(named, names(by_note))[seq_along(by_note)], max_remarks),
    if (more > 0) paste("The column `note` has", format_count(more), "more.")
  )
}

#' @export
print.voteworth_check_release <- function(x, ...) {
  if (!is_as_made(x) || ...length() > 0) {
    return(NextMethod())
  }
  writeLines(release_lines(x))
  invisible(x)
}

release_lines <- function(x, width = getOption("width")) {
  rows <- bare_table(x)
  keys <- c(attr(x, "within"), attr(x, "by"))
  slices <- key_names(rows[keys])
  forecast <- attr(x, "leaderboard")$slices
  is_share <- attr(x, "is_share")
  # A digit more than the widths call for shows which side of the margin it is.
  finer <- rows[c("lower", "upper")] / 10
  figure <- if (is_share) as_points else mean_format(finer)
  margin <- attr(x, "margin")
  columns <- list(
    slices,
    Decision = rows$decision,
    Difference = or_dash(estimate_text(rows, figure), rows$estimate),
    `Labels to go` = or_dash(format_count(rows$n_more), rows$n_more)
  )
  names(columns)[1] <- toString(keys)
  c(
    sprintf(
      "<voteworth release check> against %s, with a margin of %s",
      first_few(attr(x, "baseline")),
      if (is_share) paste(100 * margin, "points") else margin
    ),
    table_lines(columns, c(names(columns)[1], "Decision")), "",
    wrap_remarks(width = width, unwrap(c(
      sprintf("A higher %s counts as better.", measure_name(x)),
      sprintf(
        "Intervals hold at %.4g%%, however often this is run.",
        100 * attr(x, "level")
      ),
      slice_remarks(slices, rows$note),
      slice_remarks(slices, note_where(!is.na(forecast$lower), sprintf(
        "If the judges treat it as they do the others, the forecast is %s. That
        is no ground for a pass.",
        estimate_text(forecast, figure)
      )))
    ))),
    if (any(rows$n_more > 0, na.rm = TRUE)) draw_hint(x)
  )
}

# The call that draws the labels for the row that needs most.
draw_hint <- function(x) {
  row <- which.max(x$n_more)
  within <- attr(x, "within")
  panel <- if (length(within) == 0) {
    "panel"
  } else {
    sprintf(
      "split(panel, %s)[[%s]]", deparse1(within),
      deparse1(key_names(bare_table(x)[within])[row])
    )
  }
  c("Draw the items to label with", sprintf(
    "  sample_items(%s, n = %d, by = %s)",
    panel, x$n_more[row], deparse1(attr(x, "by"))
  ))
}
