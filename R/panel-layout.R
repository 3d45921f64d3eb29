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

list_votes <- function(panel) {
  vctrs::new_data_frame(guard_core(core_list_votes(panel)))
}

count_votes <- function(panel) sum(voter_records(panel)$n_votes)

# Each voter's votes, votes on labelled items, and right votes.
voter_records <- function(panel) guard_core(core_voter_records(panel))

# The votes of the voters at positions `at`, none for NA.
take_voters <- function(panel, at) {
  rows <- list_votes(panel)
  rows$voter <- match(rows$voter, at)
  store_votes(
    vctrs::vec_slice(rows, !is.na(rows$voter)),
    length(panel$items), length(at), length(panel$answers)
  )
}

# The panel with answer i as answer `codes[i]` of `answers`; NA drops the vote.
recode_answers <- function(panel, codes, answers) {
  if (!identical(codes, seq_along(answers))) {
    rows <- list_votes(panel)
    rows$answer <- codes[rows$answer]
    panel$votes <- store_votes(
      vctrs::vec_slice(rows, !is.na(rows$answer)),
      length(panel$items), length(panel$voters), length(answers)
    )
    panel["gold"] <- list(if (has_gold(panel)) codes[panel$gold])
  }
  panel$answers <- answers
  panel
}

panel_limits <- c(voters = 5000, items = 2e7, votes = 2e9, classes = 10000)

check_limits <- function(..., call) {
  sizes <- c(...)
  for (what in names(sizes)[sizes > panel_limits[names(sizes)]]) {
    stop_voteworth(
      c(
        "A panel can have {format_count(panel_limits[[what]])} {what}, and this
        one has {format_count(sizes[[what]])}.",
        i = switch(what,
          voters = "Check that items and voters are not swapped.",
          classes = "Use {.code open = TRUE} if answers differ by item.",
          "Take a random sample of items, or leave the votes in a database."
        )
      ),
      "limit",
      call = call
    )
  }
}
