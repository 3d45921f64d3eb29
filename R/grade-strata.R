# The item columns on which labelling is uneven. Labels are weighted within
# their values, so that an unevenness that a column explains biases nothing.

# A slice needs this many labels for a corrected figure of its own.
min_slice_labels <- 5

# Each item's `stratum`: its slice, split by the `columns` that matter. The
# column with the most uneven labelling splits first.
label_strata <- function(panel, slice, unit) {
  labelled <- !is.na(panel$gold)
  usable <- function(column) {
    vctrs::vec_unique_count(column) <= sum(labelled) / min_slice_labels
  }
  left <- if (!all(labelled)) Filter(usable, as.list(panel$item_data))
  stratum <- slice
  columns <- character()
  while (length(left) > 0) {
    splits <- lapply(left, pair_ids, stratum)
    p <- vapply(splits, unevenness, 0, stratum, labelled, unit)
    # Weighting costs nothing where every stratum has labels, so less evidence
    # is asked for there.
    well_labelled <- vapply(splits, function(split) {
      all(tabulate(split[labelled], max(split)) >= min_slice_labels)
    }, NA)
    p[p >= ifelse(well_labelled, 0.05, 0.001)] <- NA
    if (all(is.na(p))) break
    best <- which.min(p)
    stratum <- splits[[best]]
    columns <- c(columns, names(left)[best])
    left <- left[-best]
  }
  list(stratum = stratum, columns = columns)
}

# The p-value of the likelihood-ratio test that the parts into which `split`
# divides each stratum have the same share of labelled items.
unevenness <- function(split, stratum, labelled, unit) {
  rate <- function(key) mean_by(labelled, key, max(key))[key]
  log_likelihood <- function(p) sum(log(p[labelled]), log1p(-p[!labelled]))
  df <- sum(tabulate(split) > 0) - max(stratum)
  own <- rate(split)
  # Labels drawn a group at a time are uneven by chance more often.
  cell <- pair_ids(unit, split)
  design_effect <- max(
    share(sum(sum_by(labelled - own, cell, max(cell))^2), sum(own * (1 - own))),
    1,
    na.rm = TRUE
  )
  statistic <- 2 * (log_likelihood(own) - log_likelihood(rate(stratum)))
  if (df < 1) {
    return(1)
  }
  stats::pchisq(statistic / design_effect, df, lower.tail = FALSE)
}

# " in a and b" for a message, or nothing where it holds for every slice.
name_slices <- function(chosen, names, word = "in") {
  if (all(chosen)) "" else paste("", word, first_few(names[chosen], 3))
}

# For each slice, why its labels may not stand for it, or NA. Warns of them.
label_doubts <- function(panel, sample, columns, names) {
  test <- test_label_sample(panel, sample$stratum)
  selected <- seq_len(sample$n_slices) %in% sample$strata$slice[test$slices] &
    sample$n > 0 & sample$n < sample$size
  if (any(selected)) {
    warn_voteworth(
      c(
        "The labelled items{name_slices(selected, names)} don't look like a
        random sample: they differ from the others in {test$differs}.",
        i = "The estimates that use them may be biased. Draw the items to label
        with {.fn sample_items}."
      ),
      "selected_gold"
    )
  }
  left_out <- 1 - sample$covered / sample$size
  uncovered <- sample$n > 0 & left_out > 0.01
  if (any(uncovered)) {
    warn_voteworth(
      c(
        "Some values of {first_few(columns)} have no labelled
        item{name_slices(uncovered, names)}.",
        i = "The estimates take their items to be like the labelled ones. Label
        some of each with {.fn sample_items} and its {.arg by}."
      ),
      "unlabelled_slices"
    )
  }
  add_note(
    note_where(selected, selected_gold_note),
    sprintf(
      "Assumes that the %s of items whose %s has no labels are like the rest.",
      as_percent(left_out, 0), first_few(columns)
    ),
    uncovered
  )
}

note_where <- function(where, note) ifelse(where, note, NA_character_)
