# The two layouts of a panel's votes, as src/core/base/votes.h reads
# them. Dense: `cells`, a byte for each item and voter, 0 for no vote. Sparse:
# `voter` (from 0) and `answer` for each vote, item after item, and each item's
# `start` in them.

max_byte_answer <- 255L

# The sparse layout takes 8 bytes a vote, and the dense one a byte a cell.
suits_dense <- function(n_votes, n_items, n_voters, n_answers) {
  n_answers <= max_byte_answer && n_votes * 8 >= as.double(n_items) * n_voters
}

# `rows` has `item`, `voter` and `answer` as codes.
store_votes <- function(rows, n_items, n_voters, n_answers) {
  if (suits_dense(length(rows$item), n_items, n_voters, n_answers)) {
    cells <- raw(as.double(n_items) * n_voters)
    cells[(rows$voter - 1) * n_items + rows$item] <- as.raw(rows$answer)
    return(list(cells = cells))
  }
  sorted <- order(rows$item, rows$voter)
  list(
    start = c(0L, cumsum(tabulate(rows$item, n_items))),
    voter = rows$voter[sorted] - 1L,
    answer = rows$answer[sorted]
  )
}

# The votes of the voters at positions `at`, who are numbered by their place
# in it.
list_votes <- function(panel, at = seq_along(panel$voters)) {
  number <- match(seq_along(panel$voters), at, nomatch = 0L)
  vctrs::new_data_frame(guard_core(core_list_votes(panel, number)))
}

count_votes <- function(panel) sum(voter_records(panel)$n_votes)

# Each voter's votes, votes on labelled items, and right votes.
voter_records <- function(panel) guard_core(core_voter_records(panel))

# The votes on the items at positions `at`, in the layout that they have.
item_votes <- function(panel, at) guard_core(core_item_votes(panel, at))
