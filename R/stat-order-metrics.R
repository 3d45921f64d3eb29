# The rows of a scorecard on the order in which candidates were shown.

# The answers that name a candidate. Any other is a tie.
order_candidates <- function(panel) {
  shown <- sort(unique(panel$orders$first))
  if (length(panel$answers) == 2 && length(shown) == 1) 1:2 else shown
}

# They cover every voter that was asked, as `repeats = "agree"` leaves no vote
# to one that always picks the first.
order_metrics <- function(panel, layout, level) {
  orders <- panel$orders
  orders$voter <- match(orders$voter, layout$voters)
  orders$unit <- unit_ids(panel)[orders$item]
  rows <- function(metric, verdicts, interval, reason) {
    sums <- voter_ratio_sums(verdicts, length(layout$voters))
    plan <- figure_plan(sums, panel, level)
    asked <- vctrs::vec_unique(verdicts[c("voter", "item")])$voter
    plan$n_items <- plan$worth <- tabulate(asked, length(layout$voters))
    metric_rows(
      layout$voters, metric, interval(sums, plan), plan,
      ifelse(sums$n == 0, reason, NA)
    )
  }
  bias <- rows(
    "position_bias", first_picks(orders, panel$gold, layout$candidates),
    function(sums, plan) difference_interval(sums, plan, 1) / 2,
    "It needs verdicts in both orders, to tell position from merit."
  )
  ties <- setdiff(orders$answer, layout$candidates)
  if (length(ties) > 0) {
    ties <- first_few(as_label(panel$answers[ties]))
    bias$note <- add_note(
      bias$note, paste0("Left out as ties: ", ties, "."), !is.na(bias$estimate)
    )
  }
  vctrs::vec_rbind(bias, rows(
    "order_consistency", consistent_pairs(orders), share_interval,
    "It saw no item in both orders."
  ))
}

# `verdicts` has a `voter`, `unit`, `value` and `weight` in each row.
voter_ratio_sums <- function(verdicts, n_voters) {
  cell <- vctrs::vec_group_id(verdicts[c("voter", "unit")])
  y <- sum_by(verdicts$weight * verdicts$value, cell, attr(cell, "n"))
  n <- sum_by(verdicts$weight, cell, attr(cell, "n"))
  voter <- verdicts$voter[!duplicated(cell)]
  lapply(
    list(y = y, n = n, yy = y^2, yn = y * n, nn = n^2), sum_by, voter, n_voters
  )
}

# For each row, the number of rows that equal it.
count_equal <- function(...) {
  id <- vctrs::vec_group_id(vctrs::new_data_frame(list(...)))
  tabulate(id)[id]
}

# Each verdict as 1 for the first candidate and -1 for the second, with weights
# that make both orders equally common, within gold where it names a candidate.
first_picks <- function(orders, gold, candidates) {
  orders <- vctrs::vec_slice(
    orders, orders$answer %in% candidates & length(candidates) > 1
  )
  better <- candidates[match(gold[orders$item], candidates)]
  if (is.null(gold)) better <- rep(NA_integer_, nrow(orders))
  if (length(candidates) == 2) {
    stratum <- better
    side <- orders$first
  } else {
    stratum <- is.na(better)
    side <- orders$first == better
  }
  n_stratum <- count_equal(a = orders$voter, b = stratum)
  n_side <- count_equal(a = orders$voter, b = stratum, c = side)
  orders$value <- 2 * (orders$answer == orders$first) - 1
  orders$weight <- ifelse(is.na(side), 1, n_stratum / (2 * n_side))
  orders$cell <- as.integer(vctrs::vec_group_id(
    vctrs::data_frame(voter = orders$voter, stratum = stratum, side = side)
  ))
  without_cell_means(vctrs::vec_slice(orders, is.na(side) | n_side < n_stratum))
}

# The weights fix each cell's share, so the differences between cells add no
# variance. Each voter's mean stays as it is.
without_cell_means <- function(verdicts) {
  mean_within <- function(key) {
    total <- function(x) sum_by(x, key, max(key, 0))[key]
    total(verdicts$weight * verdicts$value) / total(verdicts$weight)
  }
  verdicts$value <-
    verdicts$value - mean_within(verdicts$cell) + mean_within(verdicts$voter)
  verdicts
}

# For each voter and item, the share of its pairs of verdicts in different
# orders that are the same.
consistent_pairs <- function(orders) {
  cell <- vctrs::vec_group_id(orders[c("voter", "item")])
  total <- function(x) sum_by(x, cell, attr(cell, "n"))
  alike <- count_equal(a = cell, b = orders$answer) -
    count_equal(a = cell, b = orders$answer, c = orders$first)
  n_pairs <- count_equal(a = cell) - count_equal(a = cell, b = orders$first)
  cells <- vctrs::vec_slice(orders, !duplicated(cell))
  cells$value <- share(total(alike), total(n_pairs))
  cells$weight <- rep(1, nrow(cells))
  vctrs::vec_slice(cells, !is.na(cells$value))
}
