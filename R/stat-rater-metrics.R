# The rows of a scorecard that set reference raters beside the voters.

rater_metrics <- function(panel, has_gaps, level) {
  raters <- aside_panel(panel, "raters")
  plan <- bootstrap_plan(panel, labelled_items(panel), 0, level)
  seats <- rater_seats(raters)
  seats$at <- match(seats$item, plan$items)
  seats <- vctrs::vec_slice(seats, !is.na(seats$at))
  rows <- gold_metrics(
    raters, list(has_gaps = TRUE, has_auc = FALSE), level, plan,
    split_by_voter(seats, seats$at, seats$others, length(raters$voters))
  )
  # Nobody expects a rater to label every item, so a gap is no miss.
  answered <- rows$metric == "accuracy_answered"
  rows[rows$metric == "accuracy", -2] <- rows[answered, -2]
  rows <- vctrs::vec_slice(rows, has_gaps | !answered)
  rows$note <- add_note(
    rows$note, "Against the other raters.", !is.na(rows$estimate)
  )
  seated <- raters$voters[unique(seats$voter)]
  rows$note[!rows$voter %in% seated] <- "No other rater can be held against it."
  vctrs::vec_rbind(rows, gain_over_raters(panel, seats, plan))
}

# The raters' votes, each with what the `others` say of its item: a code, or a
# score. Votes without others, or whose others are tied, are left out.
rater_seats <- function(raters) UseMethod("rater_seats", answer_kind(raters))

rater_seats.default <- function(raters) {
  votes <- list_votes(raters)
  votes$others <- plurality_of_others(votes)
  vctrs::vec_slice(votes, !is.na(votes$others))
}

rater_seats.score <- function(raters) {
  votes <- list_votes(raters)
  votes$answer <- raters$answers[votes$answer]
  # Subtracting leaves rounding errors, which would rank equal means apart.
  votes$others <- signif(mean_of_others(votes$answer, votes$item), 12)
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

# Each voter in each seat of the items that it answered. Every seat counts
# alike: were it every item, one with only its dissenter seated would count
# against the raters three times over.
gain_over_raters <- function(panel, seats, plan) {
  n_seats <- tabulate(seats$at, length(plan$items))
  first <- match(seq_along(n_seats), seats$at, nomatch = 1)
  seats$weight <- plan$weight[seats$at]
  cards <- lapply(plan_votes(panel, plan), function(own) {
    n <- n_seats[own$at]
    taken <- vctrs::vec_slice(seats, sequence(n, first[own$at]))
    gain <- seat_gains(panel, rep(own$answer, n), taken)
    total <- function(x) sum_by(x, rep(seq_along(n), n), length(n))
    counted <- total(!is.na(gain))
    gain <- total(gain %|% 0) / pmax(counted, 1)
    part <- plan_part(plan, own$at)
    sums <- mean_sums(gain, part, counted)
    apart <- part$weight * counted * (gain - sums$y / sums$n)
    vctrs::data_frame(
      sums = sums, n_items = sum(counted > 0),
      n_steady = steady_units(unit_totals(apart, part)),
      worth = effective_count(part$weight[counted > 0])
    )
  })
  cards <- vctrs::vec_rbind(!!!cards)
  plan <- figure_plan(cards$sums, panel, plan$level)
  plan[c("n_items", "worth")] <- cards[c("n_items", "worth")]
  if (is.double(seats$others)) plan <- student_plan(plan, cards$n_steady)
  metric_rows(
    panel$voters, "gain_over_raters", difference_interval(cards$sums, plan, 1),
    plan, first_reason(
      "It shares too few items with two or more raters." = cards$n_items == 0
    )
  )
}

# What a voter's `answer` gains in each of the `seats` over the rater's own.
seat_gains <- function(panel, answer, seats) {
  UseMethod("seat_gains", answer_kind(panel))
}

seat_gains.default <- function(panel, answer, seats) {
  as.double((answer == seats$others) - (seats$answer == seats$others))
}

# Terms whose mean is a correlation, and whose spread is its influence.
seat_gains.score <- function(panel, answer, seats) {
  gain <- rep(NA_real_, length(answer))
  for (at in split(seq_along(answer), seats$voter)) {
    terms <- function(score) {
      r <- pearson(score, seats$others[at], seats$weight[at])
      r$estimate + r$plain
    }
    if (length(at) > 3) {
      gain[at] <- terms(panel$answers[answer[at]]) - terms(seats$answer[at])
    }
  }
  replace(gain, is.na(gain), NA)
}
