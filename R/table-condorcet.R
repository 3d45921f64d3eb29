# What dependence costs the majority, for the audit. Needs gold.

# Each of these resamples is a simulation, so fewer serve for a standard error.
condorcet_resamples <- 100
# With fewer labels for a voter and class, the simulation reuses the same few
# items and their shared errors, and the gap comes out too small.
min_pool_size <- 8

# The tables `condorcet` and `panel_size` of an audit. `error` is the row of
# effective_votes() for "error".
condorcet_tables <- function(panel, error, resamples, level) {
  if (is_score(panel)) {
    return(list(panel_size = score_size_curves(panel, error)))
  }
  plan <- labelled_plan(panel, condorcet_resamples, level)
  plan$resamples <- min(resamples, condorcet_resamples)
  simulated <- run_core(
    core_condorcet, as_evidence(panel), plan,
    task = "Simulating independent voters"
  )
  rows <- condorcet_rows(simulated, plan, panel$open)
  curves <- size_curves(simulated, error)
  if (is.na(rows$estimate[1])) {
    curves$accuracy_independent[] <- NA
    curves$note[] <- rows$note[1]
  }
  list(
    condorcet = vctrs::vec_rbind(rows, unanimous_row(panel, level)),
    panel_size = curves
  )
}

condorcet_rows <- function(simulated, plan, open) {
  figure <- c("independent_accuracy", "condorcet_gap")
  if (simulated$pool_size < min_pool_size) {
    return(tibble(
      figure = figure, estimate = NA_real_, lower = NA_real_, upper = NA_real_,
      n_items = length(plan$items),
      note = sprintf(
        "A Condorcet gap needs about %d labels for each voter%s.",
        min_pool_size, if (open) "" else " and class"
      )
    ))
  }
  whole <- function(curve) curve[length(curve)]
  draws <- matrix(simulated$draws, nrow = 2)
  independent <- whole(simulated$independent)
  estimate <- c(independent, independent - whole(simulated$real))
  spread <- c(stats::sd(draws[2, ]), stats::sd(draws[2, ] - draws[1, ]))
  # One made-up item keeps a flawless sample from claiming certainty.
  variance <- spread^2 + 1 / length(plan$items)^2
  tibble(
    figure = figure,
    normal_interval(estimate, variance, plan, c(0, -1), 1),
    n_items = length(plan$items),
    note = join_notes(
      if (open) "Independent wrong answers are taken never to coincide.",
      plan_caveat(plan)
    )
  )
}

unanimous_row <- function(panel, level) {
  majority <- majority_vote(panel)
  items <- which(
    majority$confidence == 1 & majority$n_votes > 1 & !is.na(panel$gold)
  )
  row <- tibble(figure = "unanimous_wrong", n_items = length(items))
  if (length(items) == 0) {
    row$note <- "No labelled item has two or more votes that all agree."
    return(row)
  }
  plan <- bootstrap_plan(panel, items, 0, level)
  wrong <- majority$answer[items] != panel$gold[items]
  vctrs::vec_cbind(row, share_interval(ratio_sums(wrong, plan$unit), plan))
}

size_curves <- function(simulated, error) {
  size <- seq_along(simulated$real)
  tibble(
    size = size,
    accuracy = simulated$real,
    accuracy_independent = simulated$independent,
    !!!size_worth(size, error),
    note = NA_character_
  )
}
