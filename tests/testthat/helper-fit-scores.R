score_matrix <- function(panel) {
  long <- as.data.frame(panel)
  votes <- tapply(long$answer, long[c("item", "voter")], identity)
  votes[as.character(panel$items), panel$voters]
}

score_gold <- function(panel) panel$answers[panel$gold]

# Votes and all gold, and the panel with the first `n_gold` labels.
simulated_scores <- function(correlation, n_gold, n_items = 1200, ...) {
  whole <- simulate_panel(n_items, correlation, ..., scale = "score")
  list(votes = score_matrix(whole), gold = score_gold(whole), n_gold = n_gold)
}

labelled_panel <- function(data, ...) {
  gold <- replace(data$gold, seq_along(data$gold) > data$n_gold, NA)
  vote_panel(data$votes, gold = gold, scale = "score", ...)
}
