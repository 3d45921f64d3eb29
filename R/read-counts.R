# Tables that hold how many votes each class got, and not who gave them.

# `votes` has an `item`, a `voter` and an `answer`, as text, for each cell.
check_not_counts <- function(votes, path, guessed, call) {
  by_values <- look_like_counts(votes)
  if (!by_values && !(guessed && are_named_as_counts(votes))) {
    return(invisible())
  }
  problem <- c(
    "The values under {first_few(unique(votes$voter))} look like counts or
     shares of votes, in which no voter can be told from another.",
    i = "Give each voter's own answers, as a row a vote."
  )
  if (!guessed || !by_values) {
    return(warn_voteworth(problem, "counts"))
  }
  stop_file(path, c(
    set_names(problem, c("x", "i")),
    i = "If these are voters, name their columns with {.arg voters}, or their
         level of keys with {.arg voter}."
  ), "counts", call)
}

check_wide_counts <- function(table, roles, guessed, call) {
  columns <- table$cells[roles$voters]
  is_text <- function(x) anyNA(cell_number(setdiff(x, "")))
  if (is.null(Find(is_text, columns))) {
    rows <- lapply(columns, function(x) which(nzchar(x)))
    check_not_counts(list(
      item = unlist(rows, use.names = FALSE),
      voter = rep(names(columns), lengths(rows)),
      answer = unlist(Map(`[`, columns, rows), use.names = FALSE)
    ), table$path, guessed, call)
  }
}

# Where items have very different numbers of votes, only the names can tell.
are_named_as_counts <- function(votes) {
  pattern <- "^(n|num|count|votes)[ _.-][a-z]|[ _.-](n|count|votes)$"
  all(grepl(pattern, unique(votes$voter), ignore.case = TRUE)) &&
    all(grepl("^[0-9]*$", votes$answer)) && !all(votes$answer %in% c("", 0:1))
}

look_like_counts <- function(votes) {
  filled <- nzchar(votes$answer)
  x <- cell_number(votes$answer[filled])
  if (length(x) == 0 || !all(is.finite(x) & x >= 0)) {
    return(FALSE)
  }
  sum_like_counts(
    x, vctrs::vec_group_id(votes$item[filled]),
    vctrs::vec_group_id(votes$voter[filled])
  )
}

# Voters tend to agree, so the sum of their numbers varies at least as much as
# that of independent columns. The sum of counts is constant, or nearly so, or
# stands in a column of its own.
sum_like_counts <- function(x, item, voter) {
  total <- rowsum(x, item)[, 1]
  has_gaps <- length(x) < as.double(max(item)) * max(voter)
  # Two voters may simply disagree, and a crowd has empty cells for another
  # reason than a count of 0.
  if (all(x %in% 0:1)) {
    return(all(!has_gaps, max(voter) > 2) && is_steady(total, x, voter, 0.01))
  }
  if (has_gaps) {
    return(max(voter) > 1 && is_steady(total, x, voter, 0.001))
  }
  are_tallies <- all(!has_fractions(x), mean(x == 0) > 0.1, total > 0)
  is_steady(total, x, voter, 0.01) || has_total_column(total, x, item, voter) ||
    (are_tallies && is_steady(total, x, voter, 0.5, 3, level = 0.005))
}

# Whether the items' totals vary less than `most` times as much as those of
# independent voters, and by more than chance.
is_steady <- function(total, x, voter, most, min_items = 4, level = 0.001) {
  df <- length(total) - 1
  squares <- sum(x^2) - sum(rowsum(x, voter)^2) / length(total)
  ratio <- df * stats::var(total) / squares
  isTRUE(length(total) >= min_items && squares > 1e-9 && ratio < most) &&
    stats::pchisq(df * ratio, df) < level
}

has_total_column <- function(total, x, item, voter) {
  is_half <- rowsum(as.integer(2 * x != total[item]), voter) == 0
  length(total) > 5 && sum(is_half) == 1 && length(unique(voter[x > 0])) > 2
}
