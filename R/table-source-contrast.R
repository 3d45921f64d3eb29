# Pairs of one source against pairs of different sources, for the audit.

# A row for each measure and reference; NULL unless there are pairs of both
# kinds.
source_contrast <- function(panel, resamples, level) {
  n_sources <- length(unique(panel$source))
  if (n_sources < 2 || n_sources == length(panel$voters)) {
    return(NULL)
  }
  vctrs::vec_rbind(
    contrast_rows(panel, "majority", c("rate", "agreement"), resamples, level),
    if (has_gold(panel)) {
      contrast_rows(panel, "gold", c("rate", "phi"), resamples, level)
    }
  )
}

contrast_rows <- function(panel, against, measures, resamples, level) {
  if (is_score(panel)) measures <- setdiff(measures, "rate")
  counts <- pair_counts(panel, against)
  pairs <- voter_pairs(length(panel$voters))
  same <- panel$source[pairs$a] == panel$source[pairs$b]
  plan <- pair_plan(panel, against, resamples, level)
  draws <- resample_pair_means(panel, against, counts, measures, plan)
  rows <- lapply(measures, function(measure) {
    values <- pair_values(counts, measure)
    within <- mean_defined(values[same])
    across <- mean_defined(values[!same])
    interval <- centred_interval(
      within - across, draws[[measure]]$same - draws[[measure]]$across, plan
    )
    widest <- if (measure == "phi" || is_score(panel)) 2 else 1
    interval <- pmin(pmax(interval, -widest), widest)
    tibble(
      against = against, measure = measure,
      same_source = within, cross_source = across,
      difference = within - across, lower = interval[1], upper = interval[2],
      n_items = length(plan$items),
      note = if (is.na(within - across)) {
        "Undefined for all pairs of one kind."
      } else if (resamples > 0 && anyNA(interval)) {
        "No interval: too many resamples have no figure."
      } else {
        join_notes(plan_caveat(plan))
      }
    )
  })
  vctrs::vec_rbind(!!!rows)
}
