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
  counts <- pair_counts(panel, against)
  # Scores have correlations, and no counts for a rate.
  on_counts <- has_name(counts, "same")
  if (!on_counts) measures <- setdiff(measures, "rate")
  gap <- if (against == "gold") no_label_reason(panel)
  values <- lapply(set_names(measures), function(measure) {
    pair_values(counts, measure) * if (is.null(gap)) 1 else NA
  })
  pairs <- voter_pairs(length(panel$voters))
  same <- panel$source[pairs$a] == panel$source[pairs$b]
  plan <- pair_plan(panel, against, resamples, level)
  draws <- if (is.null(gap)) {
    resample_pair_means(panel, against, counts, values, plan)
  }
  rows <- lapply(measures, function(measure) {
    within <- mean_defined(values[[measure]][same])
    across <- mean_defined(values[[measure]][!same])
    widest <- if (on_counts && measure != "phi") 1 else 2
    limits <- centred_interval(within - across, draws[[measure]]$contrast, plan)
    limits <- pmin(pmax(limits, -widest), widest)
    tibble(
      against = against, measure = measure,
      same_source = within, cross_source = across,
      difference = within - across, lower = limits[1], upper = limits[2],
      n_items = length(plan$items),
      note = gap %||% first_reason(
        "Undefined for all pairs of one kind." = is.na(within - across),
        "No interval: too many resamples have no figure." =
          resamples > 0 && anyNA(limits)
      )
    )
  })
  vctrs::vec_rbind(!!!rows)
}
