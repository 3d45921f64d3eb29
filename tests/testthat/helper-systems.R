# Panels of systems that answer the same prompts, with known means.

# `labels` items of each system, the same prompts for all if `paired`.
keep_labels <- function(gold, items, labels, paired) {
  n_prompts <- max(items$prompt)
  systems <- unique(items$system)
  order <- replicate(length(systems), sample(n_prompts))
  turn <- if (paired) rep(order[, 1], length(systems)) else as.vector(order)
  replace(gold, turn > rep_len(labels, length(systems))[items$system], NA)
}

system_items <- function(n_prompts, n_systems) {
  expand.grid(
    prompt = seq_len(n_prompts), system = letters[seq_len(n_systems)]
  )
}

# Pass or fail. The judges pass a wrong output of each system at its `leniency`,
# and a right one 45 points more often.
class_systems <- function(rates, leniency, labels, n_prompts = 300,
                          paired = FALSE) {
  items <- system_items(n_prompts, length(rates))
  ease <- sqrt(0.5) * (rnorm(n_prompts)[items$prompt] + rnorm(nrow(items)))
  right <- as.integer(ease < stats::qnorm(rates)[items$system])
  passes <- rep_len(leniency, length(rates))[items$system] + 0.45 * right
  suppressMessages(vote_panel(
    replicate(5, stats::rbinom(nrow(items), 1, passes)),
    gold = keep_labels(right, items, labels, paired),
    group = items$prompt, item_data = items["system"], labelled = "at_random"
  ))
}

# Scores. The judges add each system's `bias`, and can't see part of what makes
# a prompt hard.
score_systems <- function(means, bias, labels, n_prompts = 300,
                          paired = FALSE) {
  items <- system_items(n_prompts, length(means))
  seen <- means[items$system] + rnorm(nrow(items))
  gold <- seen + 0.8 * rnorm(n_prompts)[items$prompt]
  seen <- seen + rep_len(bias, length(means))[items$system]
  suppressMessages(vote_panel(
    replicate(3, seen + rnorm(nrow(items), sd = 0.7)),
    gold = keep_labels(gold, items, labels, paired),
    group = items$prompt, item_data = items["system"], scale = "score",
    labelled = "at_random"
  ))
}

# The panel with `full`'s gold on the `drawn` items too.
reveal_gold <- function(panel, full, drawn) {
  kept <- c(which(!is.na(panel$gold)), match(drawn$item, full$items))
  full$gold[!seq_along(full$gold) %in% kept] <- NA
  if (length(kept) == 0) full["gold"] <- list(NULL)
  suppressMessages(voteworth:::settle_design(full, labelled = "at_random"))
}

rows_of <- function(table, estimator) {
  as.data.frame(table)[table$estimator == estimator, ]
}

covers <- function(rows, truth) rows$lower <= truth & truth <= rows$upper

width_of <- function(rows) rows$upper - rows$lower
