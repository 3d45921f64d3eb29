# The rows of a scorecard that hold each voter against the others, and so need
# no gold. A figure that can't be had has no row.

# How each voter agrees with its own source, and with `all` the rest too.
peer_metrics <- function(panel, all, level) {
  if (all || anyDuplicated(panel$source)) {
    rows <- peer_rows(panel, all, level)
    vctrs::vec_slice(rows, !is.na(rows$estimate))
  }
}

peer_rows <- function(panel, all, level) {
  UseMethod("peer_rows", answer_kind(panel))
}

peer_rows.default <- function(panel, all, level) {
  by_class <- all && has_classes(panel) &&
    length(panel$answers) <= max_listed_classes
  classes <- if (by_class) seq_along(panel$answers)
  metrics <- c("agreement", "outvoted", "self_agreement")
  cards <- card_table(
    run_core(
      core_peer_sums, panel, unit_ids(panel), source_ids(panel), by_class
    ),
    character(), c(metrics, classes)
  )
  rows <- Map(function(sums, metric, class) {
    plan <- figure_plan(sums, panel, level)
    interval <- share_interval(sums, plan)
    metric_rows(panel$voters, metric, interval, plan, NA_character_, class)
  }, unname(cards), c(metrics, rep("share", length(classes))), c(
    rep(NA_integer_, 3), classes
  ))
  if (!all) {
    return(rows[[3]])
  }
  rows[[2]] <- mark_odd_one(rows[[2]], 1)
  vctrs::vec_rbind(!!!rows[c(3 + classes, 1:3)])
}

# More votes would add memory, to figures that are already sure.
max_peer_votes <- 2e6

peer_rows.score <- function(panel, all, level) {
  n_kept <- ceiling(length(panel$items) * max_peer_votes / count_votes(panel))
  panel <- take_items(panel, thin_items(seq_along(panel$items), panel, n_kept))
  votes <- list_votes(panel)
  m <- length(panel$voters)
  plan <- bootstrap_plan(panel, seq_along(panel$items), 0, level, FALSE)
  score <- panel$answers[votes$answer]
  z <- standard_votes(votes, panel)
  # The figure of each voter, on those of its votes where `known`.
  rows <- function(metric, known, figure, interval) {
    own <- split(which(known), factor(votes$voter[known], seq_len(m)))
    cards <- vctrs::vec_rbind(!!!lapply(unname(own), function(at) {
      part <- plan_part(plan, votes$item[at])
      sums <- mean_sums(numeric(length(at)), part)
      vctrs::data_frame(sums, figure = t(figure_on(figure(at), part)))
    }))
    each <- student_plan(figure_plan(cards, panel, level))
    found <- interval(cards$figure[, 1], cards$figure[, 2], each)
    metric_rows(panel$voters, metric, found, each, NA_character_)
  }
  with_others <- function(metric, z, key) {
    others <- mean_of_others(z, key)
    squares <- mean_of_others(z^2, key)
    rows(metric, !is.na(others), function(at) {
      mean_correlation(z[at], others[at], squares[at])
    }, correlation_interval)
  }
  self <- if (anyDuplicated(panel$source)) {
    source <- source_ids(panel)[votes$voter]
    with_others("self_correlation", z, pair_ids(votes$item, source))
  }
  if (!all) {
    return(self)
  }
  turned <- z * pair_counts(panel, "majority")$sign[votes$voter]
  vctrs::vec_rbind(
    rows("mean", !is.na(score), function(at) {
      estimate <- mean_defined(score[at])
      list(estimate = estimate, influence = score[at] - estimate)
    }, normal_interval),
    mark_odd_one(with_others("correlation", turned, votes$item), -1),
    self
  )
}

# Each of `votes` as a z-score among its voter's, and 0 if those are all equal.
standard_votes <- function(votes, panel) {
  m <- length(panel$voters)
  score <- panel$answers[votes$answer]
  score <- score - score[match(seq_len(m), votes$voter)][votes$voter]
  score <- score - mean_by(score, votes$voter, m)[votes$voter]
  n <- tabulate(votes$voter, m)
  variance <- share(sum_by(score^2, votes$voter, m), n - 1)
  share(score, sqrt(variance)[votes$voter]) %|% 0
}

# The mean correlation of the z-scores `z` with the others', of which each item
# has the `mean` and the mean `square`. The correlation with their mean would
# grow with their number.
mean_correlation <- function(z, mean, square) {
  n <- length(z)
  z <- standardise(z, rep(1, n))$z
  centre <- mean_defined(mean)
  square <- square - 2 * centre * mean + centre^2
  scale <- mean_defined(square)
  product <- z * (mean - centre) * share(1, sqrt(max(scale, 0)))
  r <- if (n > 2 && isTRUE(scale > 1e-10)) mean_defined(product) else NA_real_
  list(
    estimate = max(r, -1),
    influence = product - r * (z^2 + square / scale) / 2
  )
}

# Notes the voter whose figure is clearly beyond all others in this `direction`.
mark_odd_one <- function(rows, direction) {
  ranked <- order(-direction * rows$estimate, na.last = NA)
  if (length(ranked) < 3) {
    return(rows)
  }
  two <- vctrs::vec_slice(rows, ranked[1:2])
  facing <- if (direction > 0) 1:2 else 2:1
  reach <- c(two$lower[facing[1]], two$upper[facing[2]]) - two$estimate[facing]
  is_clear <- diff(two$estimate)^2 > sum(reach^2)
  rows$note <- add_note(
    rows$note, "It is the odd one out, which need not mean that it is wrong.",
    seq_len(nrow(rows)) == ranked[1] & is_clear
  )
  rows
}
