# What becomes of a voter's second row for one item.

# `rows` has `item`, `voter` and `answer` as codes, in the user's order. Gives
# the `rows` with one to a cell, and the `voters` with their `source`.
settle_repeats <- function(rows, long, repeats, call) {
  items <- long$items
  voters <- long$voters
  source <- long$source
  if (!core_has_repeats(rows$item, rows$voter, length(items), length(voters))) {
    return(list(rows = rows, voters = voters, source = source))
  }
  rows <- vctrs::vec_slice(rows, order(rows$item, rows$voter))
  first <- !repeats_previous(rows)
  if (repeats == "error") {
    apart <- distinguishing_columns(long$item, long$voter, long$unused)
    stop_repeats(vctrs::vec_slice(rows, !first), items, voters, apart, call)
  }
  if (repeats == "voters") {
    return(repeats_as_voters(rows, first, voters, source, call))
  }
  list(rows = keep_one_vote(rows, repeats), voters = voters, source = source)
}

repeats_previous <- function(rows) {
  c(FALSE, diff(rows$item) == 0 & diff(rows$voter) == 0)[seq_along(rows$item)]
}

stop_repeats <- function(extra, items, voters, apart, call) {
  cells <- vctrs::vec_unique(extra[c("item", "voter")])
  shown <- utils::head(cells, 3)
  examples <- paste(
    "voter", vapply(voters[shown$voter], first_few, ""),
    "on item", vapply(as_label(items[shown$item]), first_few, "")
  )
  stop_voteworth(
    c(
      "A voter has several rows for one item:
      {join_few(examples, nrow(cells))}.",
      i = if (length(apart) > 0) {
        "They differ in {first_few(apart)}. If that is a part of the item's id,
        add it to the columns in {.arg item}, as in
        {.code item = c(..., {first_few(apart[1])})}."
      },
      i = "Say what they are with {.arg repeats}: {.val first}, {.val last},
      {.val agree} or {.val voters}."
    ),
    "repeats",
    examples = examples,
    call = call
  )
}

keep_one_vote <- function(rows, repeats) {
  rows <- vctrs::vec_slice(rows, !is.na(rows$answer))
  first <- !repeats_previous(rows)
  keep <- if (repeats == "last") c(first[-1], TRUE)[seq_along(first)] else first
  cell <- cumsum(first)
  differing <- unique(cell[rows$answer != rows$answer[first][cell]])
  if (repeats == "agree") keep <- keep & !cell %in% differing
  outcome <- if (repeats == "agree") {
    "became abstentions"
  } else {
    paste("kept the", repeats, "vote")
  }
  inform_voteworth(
    "Set aside {count_of(sum(!keep), 'repeated vote')}; the
    {count_of(length(differing), 'case')} where a voter's answers differed
    {outcome}.",
    "repeats",
    outcome = outcome
  )
  vctrs::vec_slice(rows, keep)
}

repeats_as_voters <- function(rows, first, voters, source, call) {
  turn <- seq_along(first) - which(first)[cumsum(first)] + 1L
  n_turns <- rep(1L, length(voters))
  by_turn <- order(turn)
  n_turns[rows$voter[by_turn]] <- turn[by_turn]
  check_limits(voters = sum(n_turns), call = call)
  origin <- rep(seq_along(voters), n_turns)
  suffix <- ifelse(n_turns[origin] > 1, paste0(".", sequence(n_turns)), "")
  rows$voter <- c(0L, cumsum(n_turns))[rows$voter] + turn
  list(
    rows = rows,
    voters = make.unique(paste0(voters[origin], suffix)),
    source = (source %||% voters)[origin]
  )
}
