# The rows of a scorecard that set reference raters beside the voters.

rater_metrics <- function(panel, has_gaps, level) {
  raters <- aside_panel(panel, "raters")
  seats <- rater_seats(raters)
  rows <- gold_metrics(seat_panel(raters, seats), TRUE, level)
  # Nobody expects a rater to label every item, so a gap is no miss.
  answered <- rows$metric == "accuracy_answered"
  rows[rows$metric == "accuracy", -2] <- rows[answered, -2]
  rows <- vctrs::vec_slice(rows, has_gaps | !answered)
  rows$note <- add_note(
    rows$note, "Against the other raters.", !is.na(rows$estimate)
  )
  seated <- raters$voters[unique(seats$voter)]
  rows$note[!rows$voter %in% seated] <- "No other rater can be held against it."
  vctrs::vec_rbind(rows, gain_over_raters(panel, seats, level))
}

# The raters' votes, each with what the `others` say of its item: a code, or a
# score. Votes without others, or whose others are tied, are left out.
rater_seats <- function(raters) {
  votes <- list_votes(raters)
  votes$others <- if (is_score(raters)) {
    votes$answer <- raters$answers[votes$answer]
    total <- sum_by(votes$answer, votes$item, length(raters$items))
    others <- share(
      total[votes$item] - votes$answer, tabulate(votes$item)[votes$item] - 1
    )
    # Subtracting leaves rounding errors, which would rank equal means apart.
    signif(others, 12)
  } else {
    plurality_of_others(votes)
  }
  vctrs::vec_slice(votes, !is.na(votes$others))
}

# Without one vote, only an item's three leading answers can win or tie.
plurality_of_others <- function(votes) {
  tally <- vctrs::vec_count(votes[c("item", "answer")], sort = "none")
  tally <- vctrs::vec_slice(tally, order(tally$key$item, -tally$count))
  first <- match(votes$item, tally$key$item)
  leaders <- cbind(first, first + 1, first + 2)
  answer <- matrix(tally$key$answer[leaders], ncol = 3)
  count <- (tally$count[leaders] - (answer == votes$answer)) *
    (tally$key$item[leaders] == votes$item)
  count[is.na(count)] <- 0
  top <- cbind(seq_along(first), max.col(count, "first"))
  replace(answer[top], rowSums(count == count[top]) > 1, NA)
}

# A panel with an item for each seat, whose gold is what the others say.
seat_panel <- function(raters, seats) {
  if (nrow(seats) == 0) {
    return(replace(raters, "gold", list(NULL)))
  }
  n <- nrow(seats)
  if (is_score(raters)) {
    raters$answers <- c(seats$answer, seats$others)
    seats[c("answer", "others")] <- list(seq_len(n), n + seq_len(n))
  }
  raters["group"] <- list(raters$group[seats$item])
  raters$items <- seats$item <- seq_len(n)
  raters$gold <- seats$others
  raters$votes <- store_votes(
    seats, n, length(raters$voters), length(raters$answers)
  )
  raters
}

# Each voter in each seat of the items that it answered.
gain_over_raters <- function(panel, seats, level) {
  rated <- unique(seats$item)
  own <- if (nrow(seats) > 0) list_votes(take_items(panel, rated))
  n_seats <- tabulate(match(seats$item, rated), length(rated))
  first <- match(rated, seats$item)
  unit <- unit_ids(panel)
  voter <- factor(own$voter, seq_along(panel$voters))
  sums <- lapply(unname(split(seq_along(voter), voter)), function(at) {
    item <- as.integer(own$item[at])
    taken <- vctrs::vec_slice(seats, sequence(n_seats[item], first[item]))
    gain <- seat_gains(rep(own$answer[at], n_seats[item]), taken, panel)
    item <- taken$item[!is.na(gain)]
    # Every seat counts alike. Were it every item, one with only its dissenter
    # seated would count against the raters three times over.
    gain <- gain[!is.na(gain)]
    sums <- if (length(item) > 0) ratio_sums(gain, unit[item])
    vctrs::data_frame(
      !!!sums,
      n_items = length(unique(item)),
      n_steady = steady_units(rowsum(gain - mean(gain), unit[item]))
    )
  })
  empty <- vctrs::data_frame(y = 0, n = 0, yy = 0, yn = 0, nn = 0)
  sums <- vctrs::vec_rbind(empty[0, ], !!!sums)
  sums[is.na(sums)] <- 0
  plan <- figure_plan(sums, panel, level)
  plan$n_items <- sums$n_items
  interval <- padded_interval(
    sums, if (is_score(panel)) student_plan(plan, sums$n_steady) else plan
  )
  metric_rows(panel$voters, "gain_over_raters", interval, plan, first_reason(
    "It shares too few items with two or more raters." = sums$n == 0
  ))
}

# What a voter's `answer` gains in each of the `seats` over the rater's own.
seat_gains <- function(answer, seats, panel) {
  if (!is_score(panel)) {
    return((answer == seats$others) - (seats$answer == seats$others))
  }
  by_rater <- function(x, f) stats::ave(x, seats$voter, FUN = f)
  standard <- function(x) {
    by_rater(as.double(x), function(x) {
      x <- x - x[1]
      share(x - mean(x), sqrt(mean((x - mean(x))^2)) * (length(x) > 3))
    })
  }
  others <- standard(seats$others)
  # Terms whose mean is a correlation, and whose spread is its influence.
  terms <- function(z) {
    z * others - by_rater(z * others, mean) * ((z^2 + others^2) / 2 - 1)
  }
  terms(standard(panel$answers[answer])) - terms(standard(seats$answer))
}
