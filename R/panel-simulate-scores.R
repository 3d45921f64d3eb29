# The scores of simulate_panel().

# Gold and every voter's score are standard normal.
draw_scores <- function(n_items, correlation, source, copy) {
  gold <- stats::rnorm(n_items)
  votes <- matrix(NA_real_, n_items, length(correlation))
  for (members in source_members(source, length(correlation))) {
    shared <- stats::rnorm(n_items)
    for (voter in members) {
      error <- copy[voter] * shared +
        sqrt(1 - copy[voter]^2) * stats::rnorm(n_items)
      # A scale that runs backwards turns the error with it.
      votes[, voter] <- correlation[voter] * gold +
        sqrt(1 - correlation[voter]^2) * error * (-1)^(correlation[voter] < 0)
    }
  }
  list(gold = gold, votes = votes)
}

score_panel_of <- function(drawn, voters, source, abstention, n_gold) {
  n_items <- length(drawn$gold)
  colnames(drawn$votes) <- voters
  for (voter in which(abstention > 0)) {
    drawn$votes[stats::runif(n_items) < abstention[voter], voter] <- NA
  }
  drawn$gold[sample.int(n_items, n_items - n_gold)] <- NA
  vote_panel(drawn$votes, gold = drawn$gold, source = source, scale = "score")
}

source_members <- function(source, n_voters) {
  vctrs::vec_group_loc(source %||% seq_len(n_voters))$loc
}

# Standard normal scores as ratings from 1 to `n_points`, in equal steps over
# two and a half standard deviations on either side.
as_ratings <- function(scores, n_points) {
  pmin(pmax(ceiling((scores / 5 + 0.5) * n_points), 1), n_points)
}
