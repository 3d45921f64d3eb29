# Tables that hold how many votes each class got, and not who gave them.

# `votes` has an `item`, a `voter` and an `answer`, as text, for each cell. Only
# the user can say that such columns are voters, by naming them.
check_not_counts <- function(votes, table, guessed, call) {
  if (!look_like_counts(votes, by_name = guessed)) {
    return(invisible())
  }
  problem <- c(
    "The values under {first_few(unique(votes$voter))} look like counts or
     shares of votes, in which no voter can be told from another.",
    i = "Give each voter's own answers, as a row a vote."
  )
  if (!guessed) {
    return(warn_voteworth(problem, "counts"))
  }
  stop_table(table, c(
    set_names(problem, c("x", "i")),
    i = "If these are voters, name their columns with {.arg voters}, or their
         level of keys with {.arg voter}."
  ), "counts", call)
}

check_wide_counts <- function(table, roles, guessed, call) {
  columns <- lapply(table$cells[roles$voters], \(x) utils::head(x, 5000))
  columns <- lapply(columns, cell_text)
  rows <- lapply(columns, function(x) which(nzchar(x)))
  check_not_counts(list(
    item = unlist(rows, use.names = FALSE),
    voter = rep(names(columns), lengths(rows)),
    answer = unlist(Map(`[`, columns, rows), use.names = FALSE)
  ), table, guessed, call)
}

look_like_counts <- function(votes, by_name) {
  filled <- nzchar(votes$answer)
  values <- index_values(as.character(votes$answer[filled]))
  x <- parse_number(values$values, comma = "decimal")[values$at]
  voter <- votes$voter[filled]
  if (!all(is.finite(x) & x >= 0) || length(unique(voter)) < 2) {
    return(FALSE)
  }
  pattern <- "^(n|num|count|votes)[ _.-][a-z]|[ _.-](n|count|votes)$"
  named <- by_name && all(grepl(pattern, unique(voter), ignore.case = TRUE))
  (named && max(x) > 1) ||
    sum_like_counts(x, vctrs::vec_group_id(votes$item[filled]), voter)
}

# Every row has the same sum, or has it in a column of its own. Or no row adds
# up to much more than the largest cell, as one would on which voters agree.
sum_like_counts <- function(x, item, voter) {
  total <- rowsum(x, item)[, 1]
  largest <- sort(tapply(x, voter, max), decreasing = TRUE)
  is_full <- length(x) == length(total) * as.double(length(largest))
  is_steady <- diff(range(total)) <= 0.03 * max(total) &&
    vctrs::vec_unique_count(data.frame(x, voter)) > length(largest)
  # Two voters may simply disagree, and a crowd has empty cells for another
  # reason than a count of 0.
  if (all(x %in% 0:1)) {
    return(all(is_full, is_steady, length(largest) > 2, length(total) > 5))
  }
  is_total <- rowsum(as.integer(2 * x != total[item]), voter) == 0
  are_tallies <- all(
    is_full, !has_fractions(x), mean(x == 0) > 0.1, total > 0,
    max(total) < 1.5 * largest[1], largest[2] > largest[1] / 3
  )
  has_total <- all(sum(is_total) == 1, largest[3] > 0, length(total) > 5)
  length(total) > 3 && isTRUE(is_steady || are_tallies || has_total)
}
