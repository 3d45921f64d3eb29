# Panels of scores with known dependence, and their figures in plain R.

# Every voter's score is `skill` times gold plus an error of variance 1, and the
# errors of any two correlate at `shared`.
dependent_scores <- function(n_items, n_voters, shared, skill = 1) {
  gold <- rnorm(n_items)
  errors <- sqrt(shared) * rnorm(n_items) +
    sqrt(1 - shared) * matrix(rnorm(n_items * n_voters), n_items)
  votes <- outer(gold, rep_len(skill, n_voters)) + errors
  colnames(votes) <- paste0("v", seq_len(n_voters))
  list(votes = votes, gold = gold)
}

panel_of_scores <- function(drawn, ...) {
  vote_panel(drawn$votes, gold = drawn$gold, scale = "score", ...)
}

pair_correlations <- function(x) {
  all <- cor(x, use = "pairwise.complete.obs")
  all[lower.tri(all)]
}

line_residuals <- function(drawn) {
  apply(drawn$votes, 2, function(x) {
    line <- lm(x ~ drawn$gold, na.action = na.exclude)
    residuals(line) * sign(coef(line)[[2]])
  })
}

kish_of_columns <- function(x) {
  ncol(x) / (1 + (ncol(x) - 1) * mean(pair_correlations(x)))
}
