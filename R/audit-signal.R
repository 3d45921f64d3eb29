# Whether the votes say anything about gold, and whether they favour a class.
# Accuracy can't tell: on skewed classes a voter who always gives the commonest
# scores high, and an informative one who favours a rare class scores low.

# A class with fewer labels adds more noise than evidence.
min_class_labels <- 5
# The chance that guessing voters escape the finding of no signal.
signal_test_level <- 0.01
# The chance that they pass any one of the tests for a recommendation.
proof_test_level <- 0.01
# Fewer labels condemn no panel.
min_damning_labels <- 50
# Without it, a voter with few labels could never be told from chance.
chance_margin <- 0.15

# The votes on labelled items, with their `gold`, `unit` and `weight`.
labelled_votes <- function(panel) {
  items <- labelled_items(panel)
  votes <- list_votes(take_items(panel, items))
  votes$gold <- panel$gold[items][votes$item]
  votes$unit <- item_units(panel, items)[votes$item]
  votes$weight <- label_weights(panel, items)[votes$item]
  votes
}

# For each of `n_rows`, which own the votes as `row` says: the balanced accuracy
# as `estimate` and `variance`, and its `chance` level, which the same answers
# would get on shuffled items. NA where under two classes have enough labels.
signal_of <- function(votes, row, n_rows) {
  cell <- pair_ids(row, votes$gold)
  first <- !duplicated(pair_ids(row, votes$item))
  kept <- tabulate(cell[first])[cell] >= min_class_labels
  votes <- vctrs::vec_slice(votes, kept)
  row <- row[kept]
  means <- balanced_means(
    votes$answer == votes$gold, votes$gold, votes$unit, row, n_rows,
    votes$weight
  )
  counted <- vctrs::vec_in(
    vctrs::data_frame(row = row, class = votes$answer),
    vctrs::data_frame(row = row, class = votes$gold)
  )
  means$chance <- share(
    sum_by(votes$weight * counted, row, n_rows),
    sum_by(votes$weight, row, n_rows) * means$n_classes
  )
  means$estimate[means$n_classes < 2] <- NA
  means
}

# A row for each voter: its `balanced_accuracy` where it voted, with an interval
# and its `chance` level, and the class that it `favours`, if any. The attribute
# `signal` is the whole panel's, by these figures alone.
voter_signal <- function(panel, level) {
  if (!has_classes(panel)) {
    return(NULL)
  }
  votes <- labelled_votes(panel)
  n_voters <- length(panel$voters)
  plan <- labelled_plan(panel, 0, level)
  own <- signal_of(votes, votes$voter, n_voters)
  pooled <- signal_of(votes, rep(1L, nrow(votes)), 1)
  interval <- normal_interval(own$estimate, own$variance, plan, 0, 1)
  tibble::new_tibble(
    vctrs::df_list(
      voter = panel$voters, !!!name_interval(interval, "balanced_accuracy"),
      chance = own$chance, !!!favoured_classes(panel, votes, plan),
      note = first_reason(
        "Needs labels in two classes or more." = is.na(own$estimate)
      )
    ),
    signal = class_signal(own, pooled, plan)
  )
}

# There is none if no voter and not their average differs from chance, on labels
# enough to show that the average is near it.
class_signal <- function(own, pooled, plan) {
  p_value <- function(x) {
    2 * stats::pnorm(-abs(x$estimate - x$chance) / sqrt(x$variance))
  }
  upper <- normal_interval(pooled$estimate, pooled$variance, plan)$upper
  least <- min(p_value(pooled), p_value(own) * nrow(own), 1, na.rm = TRUE)
  first_reason(
    none = least > signal_test_level / 2 &
      upper < pooled$chance + chance_margin,
    shown = least < proof_test_level,
    unproven = !is.na(pooled$estimate)
  )
}

# A voter favours the class that it gives most in excess of gold, if that excess
# is `min_excess_share` of its votes and its recall there is surely
# `min_recall_gap` above that elsewhere. Either alone is no bias: on skewed
# classes even-handed errors inflate the rare class, and an unbiased voter
# recalls the common one better.
min_excess_share <- 0.1
min_recall_gap <- 0.1

favoured_classes <- function(panel, votes, plan) {
  n_voters <- length(panel$voters)
  count <- function(class, weight = votes$weight) {
    cells <- (class - 1) * n_voters + votes$voter
    matrix(sum_by(weight, cells, n_voters * length(panel$answers)), n_voters)
  }
  given <- count(votes$answer)
  gold <- count(votes$gold)
  top <- cbind(seq_len(n_voters), max.col(given - gold, "first"))
  n_votes <- rowSums(given)
  # Hits on the class and misses elsewhere average one half plus half the gap.
  inside <- votes$gold == top[votes$voter, 2]
  lean <- balanced_means(
    (votes$answer == votes$gold) == inside, inside, votes$unit, votes$voter,
    n_voters, votes$weight
  )
  n_labels <- count(votes$gold, rep(1, nrow(votes)))
  plan$level <- 1 - (1 - plan$level) / n_voters
  gap <- 2 * normal_interval(lean$estimate, lean$variance, plan)$lower - 1
  biased <- given[top] - gold[top] >= min_excess_share * n_votes &
    pmin(n_labels[top], rowSums(n_labels) - n_labels[top]) >= min_class_labels &
    gap > min_recall_gap
  list(
    favours = as_label(panel$answers)[ifelse(biased, top[, 2], NA_integer_)],
    class_share = ifelse(biased, given[top] / n_votes, NA_real_),
    gold_share = ifelse(biased, gold[top] / n_votes, NA_real_)
  )
}

# Whether sound labels show that the votes follow gold: "shown", "unproven",
# "none", or NA where there is no test.
panel_signal <- function(audit) {
  signal <- kind_signal(audit)
  is_hasty <- signal %in% "none" && audit$panel$n_gold < min_damning_labels
  if (is_hasty) "unproven" else signal
}

kind_signal <- function(audit) {
  UseMethod("kind_signal", answer_kind(audit$panel))
}

kind_signal.open <- function(audit) NA_character_

kind_signal.closed <- function(audit) {
  learned <- audit_row(audit$compare_votes, "auto")
  if (isTRUE(learned$gain_over_constant_lower > 0)) {
    return("shown")
  }
  attr(audit$voter_signal, "signal")
}

# A correlation with gold that is surely under this is of no use.
useless_correlation <- 0.35

kind_signal.score <- function(audit) {
  z <- function(row) fisher_z(row$correlation, row$lower, row$upper, audit)
  plain <- audit_row(audit$compare_votes, "mean")
  learned <- audit_row(audit$compare_votes, "auto")
  first_reason(
    shown = any(
      gold_directions(audit) != 0,
      abs(z(plain)) > stats::qnorm(1 - proof_test_level / 2),
      z(learned) > stats::qnorm(1 - proof_test_level / 4)
    ),
    none = plain$lower < 0 && plain$upper < useless_correlation &&
      !isTRUE(learned$lower > 0),
    unproven = TRUE
  )
}

# A correlation in standard errors. An interval from few labels is often too
# narrow, so the error is at least that of as many independent ones.
fisher_z <- function(r, lower, upper, audit) {
  fisher <- function(r) atanh(pmin(pmax(r, -1), 1) * (1 - 1e-9))
  error <- (fisher(upper) - fisher(lower)) / 2 /
    stats::qnorm((1 + audit$panel$level) / 2)
  fisher(r) / pmax(error, 1 / sqrt(audit$panel$n_gold - 3))
}

# 1 or -1 for each voter whose correlation with gold has a clear sign, allowing
# for the number of voters, and otherwise 0.
gold_directions <- function(audit) {
  voters <- audit$voter_influence
  z <- fisher_z(
    voters$correlation_answered, voters$correlation_answered_lower,
    voters$correlation_answered_upper, audit
  )
  bar <- stats::qnorm(1 - proof_test_level / 2 / nrow(voters))
  ifelse(abs(z) > bar, sign(z), 0) %|% 0
}
