# Makes a cascade's steps serve a promise.

# How boldly to stop, boldest first. `regret` is the error that an early verdict
# may add and `doubt` the most that it may have, as multiples of the promised
# error. `give_up` is the share of the items given up that asking on would have
# let out. The last asks everyone.
early_stops <- list(
  c(regret = 0.04, doubt = Inf, give_up = 0.08),
  c(regret = 0.01, doubt = Inf, give_up = 0.03),
  c(regret = 0.01, doubt = 0.5, give_up = 0.03),
  c(regret = 0.002, doubt = 0.25, give_up = 0.01),
  c(regret = 0.002, doubt = 0.1, give_up = 0),
  c(regret = 0, doubt = 0, give_up = 0)
)
# The share of the items that a cascade may keep less than its full fit.
max_coverage_loss <- 0.04
# The items from which the steps learn the full fit's confidence.
n_teaching_items <- 2000
# Beyond the steps that are searched for, a cascade may stop each time that the
# number of voters has grown by this factor.
stage_growth <- 1.5

# The full fit's `threshold` and `coverage`. Where it can promise nothing, the
# aim is the verdicts that would keep the promise each by itself.
promise_aim <- function(panel, error, level) {
  full <- choose_threshold(fit_vote(panel, "stacked"), error, level)
  list(
    threshold = if (is.finite(full$threshold)) full$threshold else 1 - error,
    error = error, level = level, coverage = full$coverage
  )
}

# The `steps` that were searched for, and after them the other voters, the
# heaviest for its cost first. With all of them, the verdict is the full fit's.
aim_steps <- function(steps, full, panel, plan) {
  sample <- take_items(
    panel, spread_items(seq_along(panel$items), n_teaching_items)
  )
  rest <- order(-voter_sway(full) / pmax(plan$cost, 1e-30), plan$samples$turn)
  voters <- union(match(steps$voters, panel$voters), rest)
  voters <- panel$voters[first_samples(voters, plan$samples)]
  voters <- utils::head(voters, plan$max_size)
  teachers <- teaching_panels(sample, full)
  n_searched <- length(steps$voters)
  stages <- unique(c(
    seq_len(n_searched),
    pmin(ceiling(n_searched * stage_growth^(1:30)), length(voters))
  ))
  for (stage in stages) {
    own <- intersect(full$voters, voters[seq_len(stage)])
    learn <- function(teacher) fit_rule(keep_voters(teacher, own), "stacked")
    is_all <- stage == length(full$voters)
    steps$calibrations[[stage]] <- if (is_all) full else learn(teachers$drawn)
    if (is_all) {
      steps$rules[[stage]] <- sure_rule(full)
    } else if (stage > n_searched) {
      steps$rules[[stage]] <- learn(teachers$decided)
    }
  }
  # A step within a stage only matters if the stage's last voter abstains.
  for (step in setdiff(seq_along(voters), stages)) {
    stage <- min(stages[stages > step])
    for (part in c("rules", "calibrations")) {
      steps[[part]][[step]] <-
        part_of_rule(steps[[part]][[stage]], voters[seq_len(step)])
    }
  }
  steps$voters <- voters
  # The later steps stop by their confidence alone.
  steps$stop_at <- c(steps$stop_at, numeric(length(voters) - n_searched))
  steps[c("release_at", "give_up_at")] <- list(numeric(length(voters)))
  after <- lapply(stages, function(step) {
    steps$stop_at <- rep(Inf, step)
    steps$voters <- voters[seq_len(step)]
    replay_cascade(sample, steps)
  })
  list(steps = steps, variants = lapply(early_stops, function(allowed) {
    stop_limits(steps$stop_at, stages, after, plan$aim, allowed)
  }))
}

# The same verdicts, each with a confidence of nearly 1.
sure_rule <- function(rule) {
  scaled <- intersect(c("weight", "table"), names(rule$parameters))
  rule$parameters[scaled] <- lapply(rule$parameters[scaled], `*`, 100)
  if (has_name(rule$parameters, "none")) rule$parameters$none <- -100
  rule
}

# The rule as it decides when only these `voters` vote.
part_of_rule <- function(rule, voters) {
  kept <- rule$voters %in% voters
  own <- rule$parameters
  own$weight <- own$weight[kept]
  own$voice <- NULL
  if (has_name(own, "table")) {
    n_classes <- length(rule$answers)
    intercept <- rep(TRUE, n_classes)
    own$table <- own$table[c(rep(kept, each = n_classes^2), intercept)]
  }
  rule[c("parameters", "voters")] <- list(own, rule$voters[kept])
  rule
}

# The panel with gold as `decided` by the `full` fit, and with gold `drawn` from
# its probabilities in an even sequence, for which few items are repeated.
teaching_panels <- function(panel, full) {
  panel[c("design", "stratum", "group")] <- list(NULL)
  decided <- apply_rule(panel, full)
  scores <- run_core(core_score, panel, full, task = "Voting")
  scores <- vctrs::new_data_frame(scores)[order(scores$item, scores$answer), ]
  n_items <- length(panel$items)
  n_copies <- max(n_teaching_items %/% n_items, 1)
  item <- rep(seq_len(n_items), each = n_copies)
  # Items that are alike come in a row, so their gold is in proportion.
  turn <- order(order(decided$answer[item], decided$confidence[item]))
  # Each answer has its stretch of the unit that starts at its item's number.
  ends <- scores$item + pmin(running_total(scores$score, scores$item), 1)
  row <- findInterval(item + (turn * 0.6180339887) %% 1, ends) + 1
  is_hit <- (scores$item[row] == item) %in% TRUE
  drawn <- panel
  # On an open panel, what is left is the chance that no voter is right.
  if (has_name(full$parameters, "none")) {
    drawn$answers <- seq_len(length(panel$answers) + 1)
  }
  none <- if (has_name(full$parameters, "none")) length(drawn$answers) else NA
  drawn$gold <- as.integer(ifelse(is_hit, scores$answer[row], none))
  drawn$items <- seq_along(item)
  votes <- list_votes(panel)
  copy <- rep(seq_len(n_copies), nrow(votes))
  votes <- vctrs::vec_rep_each(votes, n_copies)
  votes$item <- as.integer((votes$item - 1) * n_copies + copy)
  drawn$votes <- store_votes(
    votes, length(item), length(panel$voters), length(drawn$answers)
  )
  panel$gold <- decided$answer
  list(decided = panel, drawn = drawn)
}

# The confidence at which each step lets a verdict out or gives it up, from the
# verdicts `after` each of the `stages`.
stop_limits <- function(stop_at, stages, after, aim, allowed) {
  last <- after[[length(after)]]
  goes_out <- (last$confidence >= aim$threshold) %in% TRUE
  open <- !is.na(last$confidence)
  release_at <- rep(1, length(stop_at))
  give_up_at <- numeric(length(stop_at))
  for (at in seq_along(stages)) {
    step <- stages[at]
    own <- after[[at]]
    asked <- open & !is.na(own$confidence)
    low <- asked & own$confidence < aim$threshold
    high <- asked & !low & own$agreement >= stop_at[step] &
      1 - own$confidence <= allowed[["doubt"]] * aim$error
    regret <- pmax(last$confidence, aim$threshold) -
      ifelse(own$answer == last$answer, last$confidence, 1 - last$confidence)
    release_at[step] <- min(1, -safe_limit(
      -own$confidence[high], pmax(regret[high], 0),
      allowed[["regret"]] * aim$error
    ))
    give_up_at[step] <- max(0, 1e-9 + safe_limit(
      own$confidence[low], goes_out[low], allowed[["give_up"]]
    ))
    open[high & own$confidence >= release_at[step]] <- FALSE
    open[low & own$confidence < give_up_at[step]] <- FALSE
  }
  list(stop_at = stop_at, release_at = release_at, give_up_at = give_up_at)
}

# The greatest of `values` up to which the mean of `missed` stays within
# `allowed`, also among the last of them; -Inf if there is none.
safe_limit <- function(values, missed, allowed) {
  sorted <- order(values)
  gain <- cumsum(allowed - missed[sorted])
  ends <- which(!duplicated(values[sorted], fromLast = TRUE) & gain > 0)
  max(values[sorted][ends[which.max(gain[ends])]], -Inf)
}

# The boldest variant that keeps about as much as the full fit. `build(at)`
# gives the cascade with the variant at that place.
promising_cascade <- function(build, aim) {
  promised <- function(at) {
    cascade <- build(at)
    cascade$promise <- choose_threshold(cascade, aim$error, aim$level)
    cascade$aim <- aim
    cascade
  }
  # With fewer steps than voters, even the last variant may keep less.
  most <- min(aim$coverage, promised(length(early_stops))$promise$coverage)
  for (at in seq_along(early_stops)) {
    cascade <- promised(at)
    coverage <- cascade$promise$coverage
    if (coverage >= most - min(max_coverage_loss, most / 2)) break
  }
  threshold <- cascade$promise$threshold
  if (is.finite(threshold)) {
    cascade$release_at <- pmax(cascade$release_at, threshold)
  } else {
    inform_voteworth("{cascade$promise$note}", "no_promise")
  }
  list(cascade = cascade, at = at)
}
