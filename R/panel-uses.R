# How often, and by whom, each distinct value was given. Input is judged from
# this alone, so that votes in a database can be judged as those in memory are.
#
# `uses` is a list of the `voters`' names and three functions, which are called
# only where the distinct values leave a doubt:
#
# votes(exact)  a data frame of `value` and `voter`, both positions, and their
#               count `n`. Unless `exact`, a sample of the items will do.
# gold()        the number of items that have each distinct gold
# pairs()       a data frame of `a` and `b`, the values of two votes on one
#               item, for a sample of the items

max_judged_votes <- 20000

# `gold` is from index_values(). `rows(items)` lists the `item`, `voter` and
# `value` of the votes on these items, or on all for NULL.
answer_uses <- function(long, gold, rows) {
  sampled <- function() {
    n_items <- length(long$items)
    n_votes <- max(length(long$answer), 0)
    if (n_votes == 0) n_votes <- as.double(n_items) * length(long$voters)
    size <- max(ceiling(n_items * max_judged_votes / n_votes), 200)
    # Steps of the golden ratio fall in with no period of the items.
    rows(if (size < n_items) {
      unique(ceiling((seq_len(size) * 0.6180339887) %% 1 * n_items))
    })
  }
  list(
    voters = long$voters,
    votes = function(exact = FALSE) {
      given <- if (exact) rows(NULL) else sampled()
      counts <- vctrs::vec_count(given[c("value", "voter")], sort = "none")
      vctrs::data_frame(counts$key, n = counts$count)
    },
    gold = function() count_gold(gold, long),
    pairs = function() pair_votes(sampled())
  )
}

listed_rows <- function(long, at) {
  function(items) {
    rows <- vctrs::data_frame(item = long$item, voter = long$voter, value = at)
    if (is.null(items)) {
      return(rows)
    }
    vctrs::vec_slice(rows, (tabulate(items, length(long$items)) > 0)[rows$item])
  }
}

grid_rows <- function(cells, values) {
  function(items) {
    if (!is.null(items)) cells <- cells[items, , drop = FALSE]
    at <- which(!is.na(cells))
    vctrs::data_frame(
      item = (at - 1L) %% nrow(cells) + 1L,
      voter = (at - 1L) %/% nrow(cells) + 1L,
      value = match(cells[at], values)
    )
  }
}

count_gold <- function(gold, long) {
  if (is.null(gold)) {
    return(integer())
  }
  codes <- replace(seq_along(gold$values), is.na(clean_label(gold$values)), NA)
  owned <- core_codes_by_owner(codes, gold$at, long$owner, length(long$items))
  tabulate(owned$code, length(codes))
}

# Each vote with the one half way round its item, as neighbours are often copies
# of one model.
pair_votes <- function(rows) {
  rows <- vctrs::vec_slice(rows, order(rows$item, rows$voter))
  runs <- rle(rows$item)$lengths
  size <- rep(runs, runs)
  turn <- sequence(runs) - 1
  other <- seq_along(turn) - turn + (turn + size %/% 2) %% size
  vctrs::data_frame(
    a = rows$value[size > 1], b = rows$value[other[size > 1]]
  )
}

# A matrix of the voters by `n_codes` answers: how often each gave it. `codes`
# has the answer of each value, or NA.
count_by_voter <- function(uses, codes, n_codes, exact = FALSE) {
  counts <- uses$votes(exact)
  n_voters <- length(uses$voters)
  cell <- (codes[counts$value] - 1) * n_voters + counts$voter
  matrix(count_codes(cell, counts$n, n_voters * n_codes), n_voters)
}

# As tabulate(), for `codes` that each occur `n` times.
count_codes <- function(codes, n, n_codes) {
  known <- !is.na(codes)
  sums <- rowsum(as.double(n[known]), codes[known], reorder = FALSE)
  replace(numeric(n_codes), unique(codes[known]), sums)
}

# The voters and then the gold, as a message names them.
party_names <- function(voters) {
  c(encodeString(shorten(voters), quote = "\""), "the gold")
}
