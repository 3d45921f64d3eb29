# What dependence costs the majority, for the audit. Needs gold.

# With fewer labels for a voter and class, the simulation reuses the same few
# items and their shared errors, and the gap comes out too small.
min_pool_size <- 8

# The tables `condorcet` and `panel_size` of an audit. `error` is the row of
# effective_votes() for "error".
condorcet_tables <- function(panel, error, resamples, level) {
  UseMethod("condorcet_tables", answer_kind(panel))
}

condorcet_tables.score <- function(panel, error, resamples, level) {
  curves <- score_size_curves(panel, error)
  list(panel_size = without_figures(curves, no_label_reason(panel)))
}

condorcet_tables.default <- function(panel, error, resamples, level) {
  plan <- labelled_plan(panel, 1, level)
  simulated <- run_core(
    core_condorcet, as_evidence(panel), plan$items, plan$seed,
    task = "Simulating independent voters"
  )
  rows <- condorcet_rows(simulated, plan, panel$open)
  if (resamples == 0) rows[c("lower", "upper")] <- NA_real_
  curves <- size_curves(simulated, error)
  if (simulated$pool_size * mean(plan$weight) < min_pool_size) {
    rows <- without_figures(rows, sprintf(
      "A Condorcet gap needs about %d labels for each voter%s.",
      min_pool_size, if (panel$open) "" else " and class"
    ))
    curves$accuracy_independent[] <- NA
    curves$note[] <- rows$note[1]
  }
  rows <- vctrs::vec_rbind(rows, unanimous_row(panel, level))
  rows$note <- add_note(rows$note, scope_note(panel), !is.na(rows$estimate))
  lapply(
    list(condorcet = rows, panel_size = curves),
    without_figures, no_label_reason(panel)
  )
}

condorcet_rows <- function(simulated, plan, open) {
  whole <- function(curve) rev(curve)[1]
  independent <- whole(simulated$independent)
  influence <- simulated$independent_influence -
    cbind(0, simulated$real_influence)
  influence <- sweep(influence, 2, plan_means(influence, plan))
  wrong <- max(1 - whole(simulated$real), 0)
  variance <- plan_variance(influence, plan) + made_up_share(wrong, plan)^2
  tibble(
    figure = c("independent_accuracy", "condorcet_gap"),
    normal_interval(
      independent - c(0, whole(simulated$real)), variance, student_plan(plan),
      c(0, -1), 1
    ),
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
  vctrs::vec_cbind(row, share_interval(mean_sums(wrong, plan), plan))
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
