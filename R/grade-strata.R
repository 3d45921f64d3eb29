# The item columns on which labelling is uneven. Labels are weighted within
# their values, so that an unevenness that a column explains biases nothing.

# Each item's `stratum`: its slice, split by the `columns` that matter. The
# column with the most uneven labelling splits first.
label_strata <- function(panel, slice, unit) {
  labelled <- !is.na(panel$gold)
  usable <- function(column) has_few_values(column, labelled)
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
    p[p >= ifelse(well_labelled, 0.05, uneven_test_level)] <- NA
    if (all(is.na(p))) break
    best <- which.min(p)
    stratum <- splits[[best]]
    columns <- c(columns, names(left)[best])
    left <- left[-best]
  }
  list(stratum = stratum, columns = columns)
}

# " in a and b" for a message, or nothing where it holds for every slice.
name_slices <- function(chosen, names, word = "in") {
  if (all(chosen)) "" else paste("", word, first_few(names[chosen], 3))
}

# For each slice, why its labels may not stand for it, or NA. Warns of them.
label_doubts <- function(panel, sample, columns, names) {
  test <- test_label_votes(panel, sample$stratum)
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
