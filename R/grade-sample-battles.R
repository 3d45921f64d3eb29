# Which battles to label, and how many. A label serves both of its systems.

# Up to `n` rows of `system`, a matrix in random order, until each system that
# `has` some labels has those `wanted` or no battle left.
spread_labels <- function(system, has, wanted, n) {
  by_system <- order(system, row(system))
  battle <- row(system)[by_system]
  last <- cumsum(tabulate(system, length(has)))
  place <- c(0L, utils::head(last, -1))
  # The fraction settles ties at random.
  turn <- has + stats::runif(length(has))
  wanted <- rep_len(wanted, length(has))
  turn[has >= wanted | place == last] <- Inf
  drawn <- integer(nrow(system))
  count <- 0L
  while (count < n && is.finite(min(turn))) {
    own <- which.min(turn)
    place[own] <- place[own] + 1L
    row <- battle[place[own]]
    if (drawn[row] == 0) {
      drawn[row] <- count <- count + 1L
      both <- system[row, ]
      turn[both] <- ifelse(turn[both] + 1 >= wanted[both], Inf, turn[both] + 1)
    }
    if (place[own] == last[own]) turn[own] <- Inf
  }
  match(seq_len(count), drawn)
}

# For each question's systems, the labels to have in all. A squared width is a
# line in one over the labels, from the corrected one now to that of labelling
# every battle. A system with few labels is planned for as if each were a coin's
# toss, whose log-odds have a variance of 4.
battles_for_width <- function(panel, between, within, width, value, level,
                              call) {
  board <- suppressMessages(
    strength_board(panel, between, value, NULL, within, level, call)
  )
  rows <- bare_table(board)
  question <- vctrs::vec_group_id(rows[within])
  rows <- rows[order(question, rows$system, method = "radix"), ]
  squared <- split((rows$upper - rows$lower)^2, rows$estimator)
  rows <- rows[rows$estimator == "corrected", ]
  n <- rows$n_gold
  size <- rows$n_items
  is_known <- is.finite(squared$corrected) & n >= min_planning_labels
  toss <- 16 * stats::qnorm((1 + level) / 2)^2
  least <- ifelse(is_known, squared$gold * n, toss) / size
  slope <- ifelse(
    is_known, share(pmax(squared$corrected - least, 0), 1 / n - 1 / size), toss
  )
  warn_out_of_reach(sqrt(least), width, list(keys = rows[c(within, "system")]))
  wanted <- 1 / (1 / size + share(pmax(width^2 - least, 0), slope))
  pmax(ceiling(wanted), min_slice_labels, na.rm = TRUE)
}
