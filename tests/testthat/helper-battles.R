# Battles among systems of these strengths, which take part as `often` says.
# Three judges see the true `lead` through noise, and add `favour` for a system
# and `per_word` for each word by which an answer is longer.
simulate_battles <- function(n, strength, n_gold = n, often = NULL, favour = 0,
                             wordy = 0, per_word = 0) {
  k <- length(strength)
  a <- sample(k, 3 * n + 50, TRUE, often)
  b <- sample(k, 3 * n + 50, TRUE, often)
  at <- which(a != b)[seq_len(n)]
  gap <- function(x) unname(rep_len(x, k)[a[at]] - rep_len(x, k)[b[at]])
  longer <- gap(wordy) + stats::rnorm(n, sd = 100)
  lead <- gap(strength) + stats::rlogis(n)
  verdict <- function(lead) ifelse(lead > 0, "a", "b")
  judge <- function() {
    verdict(lead + gap(favour) + per_word * longer + stats::rnorm(n, sd = 0.6))
  }
  data.frame(
    item = seq_len(n), model_a = names(strength)[a[at]],
    model_b = names(strength)[b[at]], longer = longer,
    j1 = judge(), j2 = judge(), j3 = judge(),
    gold = replace(verdict(lead), sample(n, n - n_gold), NA)
  )
}

five_systems <- c(ash = -1, elm = -0.4, fir = 0, oak = 0.4, yew = 1)

battle_panel <- function(battles, ...) {
  suppressMessages(vote_panel(battles, voters = c("j1", "j2", "j3"), ...))
}

# One estimator's rows, as a plain table.
strengths_by <- function(board, estimator) {
  vctrs::vec_slice(bare_table(board), board$estimator == estimator)
}

# The battles `at`, with their systems listed the other way round.
turn_battles <- function(battles, at = TRUE) {
  battles[at, c("model_a", "model_b")] <- battles[at, c("model_b", "model_a")]
  battles$longer[at] <- -battles$longer[at]
  for (column in c("j1", "j2", "j3", "gold")) {
    battles[[column]][at] <- chartr("ab", "ba", battles[[column]][at])
  }
  battles
}
