# Panels whose labels were drawn in each of the known ways.

# Two easy slices in three items, and a hard one on which errors are shared.
# `gold` is 1 for a quarter of the items. Scores are noisier on the hard ones.
design_world <- function(n, scale = "class", n_voters = 5, group = 1) {
  unit <- (seq_len(n) - 1) %/% group + 1
  hard <- (stats::runif(n) < 0.2)[unit]
  gold <- as.integer(stats::runif(n) < 0.25)
  noise <- matrix(stats::rnorm(n * n_voters), n) +
    (0.3 + hard) * (stats::rnorm(n) + stats::rnorm(n)[unit]) / 2
  votes <- 2 * gold - 0.8 + noise * ifelse(hard, 1, 0.6)
  if (scale == "class") votes[] <- votes > 0
  votes[stats::runif(length(votes)) < 0.05 & col(votes) == 1] <- NA
  colnames(votes) <- letters[seq_len(n_voters)]
  list(
    votes = votes, gold = gold, scale = scale,
    group = if (group > 1) unit, slice = ifelse(hard, "hard", "easy")
  )
}

# `way` is "all", "at_random", "strata", "by_votes" or "by_gold".
design_panel <- function(world, way, n_labels = 200, ...) {
  side <- switch(way,
    strata = world$slice,
    by_votes = rowSums(world$votes > 0, na.rm = TRUE) %% ncol(world$votes) == 0,
    by_gold = world$gold,
    numeric(length(world$gold))
  )
  sides <- split(seq_along(side), side)
  shares <- if (way == "by_votes") c(0.8, 0.2) else 1 / length(sides)
  drawn <- unlist(Map(sample, sides, round(n_labels * shares)))
  gold <- world$gold
  if (way != "all") gold[-drawn] <- NA
  suppressMessages(vote_panel(
    world$votes,
    gold = gold, group = world$group, scale = world$scale,
    item_data = data.frame(slice = world$slice),
    strata = if (way == "strata") "slice" else character(),
    labelled = if (startsWith(way, "by")) way else "at_random", ...
  ))
}
