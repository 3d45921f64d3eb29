# The one path from any reader to the long table.

# Blank text becomes NA, and a column that nothing is known of is left out.
# The columns in `...` keep their type.
new_long_table <- function(item, voter, answer, gold = NULL, source = NULL,
                           group = NULL, ...) {
  labels <- lapply(
    list(gold = gold, source = source, group = group), clean_label
  )
  votes <- tibble::tibble(
    item = unname(item), voter = unname(voter), answer = clean_label(answer),
    !!!Filter(function(x) !all(is.na(x)), c(labels, list(...)))
  )
  if (has_name(votes, "source")) {
    votes$source <- spread_over(votes$source, votes$voter) %|% votes$voter
  }
  votes
}

# Fills the gaps in `x` from other rows of the same `key`.
spread_over <- function(x, key) {
  known <- !is.na(x)
  x[!known] <- x[known][match(key[!known], key[known])]
  x
}

# For each element, how many times its key has come up so far.
occurrence <- function(...) {
  key <- vctrs::vec_group_id(vctrs::data_frame(..., .name_repair = "minimal"))
  rank <- integer(length(key))
  rank[order(key)] <- sequence(tabulate(key, attr(key, "n")))
  rank
}

# Which elements have a `key` that goes with more than one `value`.
varies_within <- function(value, key) {
  known <- !is.na(value)
  pairs <- vctrs::vec_unique(
    vctrs::data_frame(key = key[known], value = value[known])
  )
  key %in% pairs$key[duplicated(pairs$key)]
}

# `abstentions` says what a missing answer stands for in this format.
inform_read <- function(votes, abstentions, notes = NULL, env = caller_env()) {
  n_missing <- sum(is.na(votes$answer))
  inform_voteworth(c(
    "Read {count_of(sum(!is.na(votes$answer)), 'vote')} on
     {count_of(length(unique(votes$item)), 'item')} by
     {first_few(unique(votes$voter))}.",
    i = if (n_missing > 0 && !is.null(abstentions)) {
      paste0(count_of(n_missing, "abstention"), ": ", abstentions, ".")
    },
    notes
  ), "read", env = new_environment(list(votes = votes), env))
}
