# What a matrix and a wide table share on their way to a panel.

# The ids of a wide table or matrix, in the form of panel_from_long().
grid_frame <- function(items, n_rows, voters, source, call) {
  index <- if (is.null(items)) {
    list(ids = seq_len(n_rows), at = seq_len(n_rows))
  } else {
    index_ids(items, "item", call)
  }
  source <- align_values(source, voters, "source", "voter", call)
  list(
    items = index$ids, owner = index$at, voters = voters,
    source = names_of_owners(
      source, seq_along(voters), voters, "source", "voter", call
    )
  )
}

# Below this many cells, finding the equal ones costs little.
min_listed_scores <- 1e5

are_distinct_scores <- function(cells, rules) {
  UseMethod("are_distinct_scores", answer_kind(rules))
}

are_distinct_scores.default <- function(cells, rules) FALSE

are_distinct_scores.score <- function(cells, rules) {
  is_bare_double(cells) && length(cells) >= min_listed_scores &&
    length(run_core(core_distinct_cells, cells)) == 0
}

# `cells` go voter after voter.
panel_from_grid <- function(long, cells, rules, call) {
  has_repeats <- length(long$owner) > length(long$items)
  if (has_repeats || !are_distinct_scores(cells, rules)) {
    dim(cells) <- NULL
    return(panel_from_long(with_cells(long, cells), rules, call))
  }
  check_limits(votes = length(cells), call = call)
  encoded <- encode_with_gold(NULL, long, rules, NULL, call)
  scores <- as_scores(cells, rules$abstain, "scores", call)
  check_grid_scores(scores, long$voters, encoded$answers, rules, call)
  votes <- core_list_scores(scores, length(long$items), encoded$answers)
  encoded["gold"] <- list(if (!is.null(encoded$gold)) {
    encoded$gold + length(votes$answer)
  })
  encoded$answers <- votes$answers
  n_votes <- tabulate(votes$voter, length(long$voters) - 1)
  n_votes <- c(length(votes$voter) - sum(n_votes), n_votes)
  finish_grid(long, encoded, votes[1:3], n_votes, rules, call)
}

# `n_votes` is each voter's number of `votes`.
finish_grid <- function(long, encoded, votes, n_votes, rules, call) {
  total <- sum(as.double(n_votes))
  check_limits(votes = total, call = call)
  dense <- suits_dense(
    total, length(long$items), length(long$voters), length(encoded$answers)
  )
  if (dense != has_name(votes, "cells") || any(n_votes == 0)) {
    whole <- c(long[c("items", "voters")], encoded["answers"])
    votes <- take_voters(c(whole, list(votes = votes)), which(n_votes > 0))
  }
  finish_panel(long, encoded, votes, n_votes > 0, rules, call)
}

# Missing cells are not listed, unless an item has several rows and they hold
# the place of a repeat.
with_cells <- function(long, cells) {
  n_rows <- length(long$owner)
  repeated <- n_rows > length(long$items)
  at <- if (repeated) seq_along(cells) else which(!is.na(cells))
  long$item <- long$owner[(at - 1L) %% n_rows + 1L]
  long$voter <- as.integer((at - 1L) %/% n_rows) + 1L
  long$answer <- cells[at]
  long
}

# A value for each of `ids`, from a vector in their order or named by them.
align_values <- function(x, ids, arg, whose, call) {
  check_values(x, arg, call)
  if (is.null(x)) {
    return(NULL)
  }
  labels <- if (!is.null(names(x))) as_label(ids)
  if (is.null(labels) || identical(names(x), labels)) {
    if (length(x) != length(ids)) {
      expected <- sprintf("one value for each %s (%d)", whose, length(ids))
      stop_argument(x, expected, arg, call)
    }
    return(unname(x))
  }
  check_unique_names(names(x), paste0("The values of `", arg, "`"), call)
  check_known(names(x), labels, arg, whose, call)
  unname(x[match(labels, names(x))])
}

refuse_roles <- function(roles, refused, form, call) {
  given <- intersect(refused, names(roles))
  if (length(given) > 0) {
    stop_voteworth(
      "{.arg {given}} can't be used with {form}.", "argument",
      call = call
    )
  }
}

check_item_data <- function(item_data, n_rows, call) {
  if (is.null(item_data)) {
    return(NULL)
  }
  if (!is.data.frame(item_data) || nrow(item_data) != n_rows) {
    expected <- sprintf("a data frame with a row for each item (%d)", n_rows)
    stop_argument(item_data, expected, "item_data", call)
  }
  check_unique_names(names(item_data), "Item columns", call)
  columns <- Map(check_values, item_data, names(item_data), list(call))
  tibble::new_tibble(lapply(columns, unname), nrow = n_rows)
}
