# A panel back as a long table.

#' @rdname vote_panel
#' @param x A panel.
#' @param row.names,optional,... Not used.
#' @export
as.data.frame.voteworth_panel <- function(x, row.names = NULL, # nolint
                                          optional = FALSE, ...) {
  x <- as_panel(x, sliced = TRUE)
  rows <- with_placeholders(list_votes(x), length(x$items), length(x$voters))
  columns <- list(
    item = x$items[rows$item],
    voter = x$voters[rows$voter],
    answer = x$answers[rows$answer],
    gold = if (has_gold(x)) x$answers[x$gold[rows$item]],
    source = x$source[rows$voter],
    group = x$group[rows$item]
  )
  columns <- Filter(Negate(is.null), columns)
  others <- x$item_data[setdiff(names(x$item_data), names(columns))]
  others <- lapply(others, vctrs::vec_slice, rows$item)
  with_empty_roles(vctrs::new_data_frame(c(columns, others)))
}

# Adds the abstentions that keep every item, and the order of the voters.
with_placeholders <- function(rows, n_items, n_voters) {
  empty <- setdiff(seq_len(n_items), rows$item)
  absent <- if (is.unsorted(unique(rows$voter))) {
    setdiff(seq_len(n_voters), rows$voter[rows$item == 1])
  }
  rows <- vctrs::vec_rbind(
    rows,
    vctrs::vec_unique(vctrs::data_frame(
      item = c(empty, rep(1L, length(absent))),
      voter = c(rep(1L, length(empty)), absent)
    ))
  )
  vctrs::vec_slice(rows, order(rows$item, rows$voter))
}
