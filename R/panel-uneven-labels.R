# Whether some values of an item column got more than their share of the labels.

# The chance that random labels are taken to be uneven over a column.
uneven_test_level <- 0.001

has_few_values <- function(column, labelled) {
  vctrs::vec_unique_count(column) <= sum(labelled) / min_slice_labels
}

# The names of the `columns`, each with a value an item, over which the panel's
# labels are clearly uneven.
uneven_columns <- function(panel, columns = panel$item_data) {
  if (length(columns) == 0 || !is_partly_labelled(panel)) {
    return(character())
  }
  labelled <- !is.na(panel$gold)
  unit <- group_codes(panel) %||% seq_along(labelled)
  is_uneven <- function(column) {
    value <- as.vector(vctrs::vec_group_id(column))
    shares <- function(at) proportions(tabulate(value[at], max(value)))
    sum(abs(shares(labelled) - shares(TRUE))) / 2 >= min_label_excess &&
      unevenness(value, rep(1L, length(value)), labelled, unit) <
        uneven_test_level
  }
  usable <- Filter(\(x) has_few_values(x, labelled), as.list(columns))
  names(Filter(is_uneven, usable))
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

# The panel with those of a table's `spare` columns as item columns that the
# labels are uneven over, as every figure from gold would be biased without
# them. Their rows belong to the items at `owner`.
with_uneven_columns <- function(panel, spare, owner) {
  if (length(spare) == 0 || !is_partly_labelled(panel)) {
    return(panel)
  }
  is_plain <- function(x) is.atomic(x) && is.null(dim(x))
  first <- match(seq_along(panel$items), owner)
  columns <- lapply(Filter(is_plain, spare), `[`, first)
  labelled <- !is.na(panel$gold)
  for (name in uneven_columns(panel, columns)) {
    own <- columns[[name]]
    # One that labelled and unlabelled items never share says who labelled them,
    # or that nobody did.
    describes_items <- any(own[labelled] %in% own[!labelled]) &&
      all(vctrs::vec_equal(spare[[name]], own[owner], na_equal = TRUE))
    if (describes_items) {
      panel$item_data <- vctrs::vec_cbind(
        panel$item_data, vctrs::new_data_frame(columns[name])
      )
    }
  }
  panel
}
