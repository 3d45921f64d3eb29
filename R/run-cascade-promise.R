# Makes a cascade's steps serve a promise.

# The share of early decisions that asking everyone may overturn.
early_miss <- c(release = 0.05, give_up = 0.03)
# The items from which the steps learn the full fit's confidence.
n_teaching_items <- 2000

# The full fit's `threshold` and `coverage`. Where it can promise nothing, the
# aim is the verdicts that would keep the promise each by itself.
promise_aim <- function(panel, error, level) {
  full <- choose_threshold(fit_vote(panel, "stacked"), error, level)
  list(
    threshold = if (is.finite(full$threshold)) full$threshold else 1 - error,
    coverage = full$coverage
  )
}

aim_steps <- function(steps, full, panel, aim) {
  sample <- take_items(
    panel, spread_items(seq_along(panel$items), n_teaching_items)
  )
  taught <- teaching_panel(sample, full, steps$voters)
  steps$calibrations <- lapply(steps$rules, function(rule) {
    fit_rule(keep_voters(taught, rule$voters), "stacked")
  })
  with_early_stops(steps, sample, aim$threshold)
}

# A panel of these `voters` with gold drawn from the `full` fit's probabilities,
# in an even sequence. Items are repeated where they are few.
teaching_panel <- function(panel, full, voters) {
  scores <- run_core(core_score, panel, full, task = "Voting")
  panel <- keep_voters(panel, voters)
  n_items <- length(panel$items)
  n_copies <- max(n_teaching_items %/% n_items, 1)
  # Rising, so that items that are alike get gold in the right proportions.
  turn <- order(order(apply_rule_order(scores, n_items)))
  item <- rep(seq_len(n_items), n_copies)
  copy <- rep(seq_len(n_copies) - 1, each = n_items)
  draw <- ((turn[item] * n_copies + copy) * 0.6180339887) %% 1
  sorted <- order(scores$item, -scores$score)
  scores <- lapply(scores[c("item", "answer", "score")], `[`, sorted)
  # Each answer has its stretch of its item's unit of the number line.
  ends <- scores$item + pmin(running_total(scores$score, scores$item), 1)
  row <- findInterval(item + draw, cummax(ends)) + 1
  # What is left is the chance that no voter is right.
  is_hit <- (scores$item[row] == item) %in% TRUE
  if (!has_name(full$parameters, "table") && !all(is_hit)) {
    panel$answers <- seq_len(length(panel$answers) + 1)
  }
  votes <- list_votes(panel)
  votes <- vctrs::vec_rep(votes, n_copies)
  votes$item <- votes$item +
    rep(seq_len(n_copies) - 1L, each = nrow(votes) / n_copies) * n_items
  panel[c("design", "stratum", "group")] <- list(NULL)
  panel$items <- seq_along(item)
  panel$gold <- ifelse(is_hit, scores$answer[row], NA_integer_)
  if (!has_name(full$parameters, "table")) {
    panel$gold[!is_hit] <- length(panel$answers)
  }
  panel$votes <- store_votes(
    votes, length(item), length(voters), length(panel$answers)
  )
  panel
}

apply_rule_order <- function(scores, n_items) sum_by(scores$score^2, scores$item, n_items)

# Sets the confidence at which each step lets a verdict out, or gives it up, so
# that few would fare otherwise after the last step.
with_early_stops <- function(steps, sample, threshold) {
  n_steps <- length(steps$voters)
  after <- lapply(seq_len(n_steps), function(step) {
    steps$stop_at <- replace(rep(Inf, n_steps), step, 0)
    steps$voters <- steps$voters[seq_len(step)]
    replay_cascade(sample, steps)
  })
  last <- after[[n_steps]]
  goes_out <- last$confidence >= threshold & !is.na(last$confidence)
  open <- rep(TRUE, length(goes_out))
  for (step in seq_len(n_steps)) {
    own <- after[[step]]
    asked <- open & !is.na(own$confidence)
    high <- asked & own$confidence >= threshold &
      own$agreement >= steps$stop_at[step]
    low <- asked & own$confidence < threshold
    stands <- goes_out & own$answer == last$answer
    release_at <- -safe_limit(
      -own$confidence[high], !stands[high], early_miss[["release"]]
    )
    give_up_at <- safe_limit(
      own$confidence[low], goes_out[low], early_miss[["give_up"]]
    )
    steps$release_at[step] <- min(release_at, 1)
    steps$give_up_at[step] <- max(give_up_at + 1e-9, 0)
    open[high & own$confidence >= release_at] <- FALSE
    open[low & own$confidence <= give_up_at] <- FALSE
  }
  steps
}

# The greatest of `values` up to which the share that is `missed` stays within
# `allowed`, also among the last of them; -Inf if there is none.
safe_limit <- function(values, missed, allowed) {
  sorted <- order(values)
  gain <- cumsum(allowed - missed[sorted])
  ends <- which(!duplicated(values[sorted], fromLast = TRUE) & gain > 0)
  max(values[sorted][ends[which.max(gain[ends])]], -Inf)
}

with_promise <- function(cascade, aim, error, level) {
  cascade$promise <- choose_threshold(cascade, error, level)
  cascade$aim <- list(error = error, level = level, coverage = aim$coverage)
  threshold <- cascade$promise$threshold
  if (is.finite(threshold)) {
    cascade$release_at <- pmax(cascade$release_at, threshold)
  } else {
    inform_voteworth("{cascade$promise$note}", "no_promise")
  }
  cascade
}
