# Findings that only a panel of scores has, or has in its own way.

# A correlation with gold that is surely under this is of no use.
useless_correlation <- 0.35
# The chance that a voter who guesses is taken to run one way or the other.
direction_test_level <- 0.01

# Whether the labels show that neither a voter nor any vote follows gold.
scores_lack_signal <- function(audit) {
  if (!is_score(audit$panel) || !has_sound_labels(audit)) {
    return(FALSE)
  }
  plain <- audit_row(audit$compare_votes, "mean")
  learned <- audit_row(audit$compare_votes, "auto")
  isTRUE(plain$lower < 0 && plain$upper < useless_correlation) &&
    !isTRUE(learned$lower > 0) && all(gold_directions(audit) == 0)
}

# 1 or -1 for each voter whose correlation with gold has a clear sign, allowing
# for the number of voters, and otherwise 0.
gold_directions <- function(audit) {
  voters <- audit$voter_influence
  z <- function(column) atanh(voters[[paste0("correlation_answered", column)]])
  error <- (z("_upper") - z("_lower")) / 2 /
    stats::qnorm((1 + audit$panel$level) / 2)
  bar <- stats::qnorm(1 - direction_test_level / nrow(voters))
  clear <- is.infinite(z("")) | abs(z("")) > bar * error
  ifelse(clear %in% TRUE, sign(z("")), 0)
}

find_unrelated_voters <- function(audit, panel) {
  if (!has_gold(panel) || scores_lack_signal(audit)) {
    return(NULL)
  }
  voters <- audit$voter_influence
  lower <- voters$correlation_answered_lower
  upper <- voters$correlation_answered_upper
  near <- which(lower <= 0 & upper >= 0 & upper - lower < 0.5 &
                  pmax(upper, -lower) < useless_correlation)
  if (length(near) > 0) {
    voters$size <- abs(voters$correlation_answered)
    finding(
      "at_chance", "note",
      sprintf(
        "The scores of %s can't be shown to follow gold: %s.",
        count_of(length(near), "voter"), name_lowest(voters, near, "size")
      ),
      "Check their prompts, and keep them out of a plain mean."
    )
  }
}

find_reversed_voters <- function(audit, panel) {
  against_gold <- if (has_sound_labels(audit)) gold_directions(audit) else 0
  scores <- correlate_scores(panel, seq_along(panel$items))$pairs
  against_others <- lean_with_others(scores, length(panel$voters)) < -clear_sign
  known <- any(against_gold < 0)
  reversed <- if (known) {
    against_gold < 0
  } else {
    against_others & against_gold == 0
  }
  if (any(reversed)) {
    finding(
      "reversed_voter", warning_if(known && !all(reversed)),
      sprintf(
        "The scores of %s fall as %s: %s.",
        count_of(sum(reversed), "voter"),
        if (known) "gold rises" else "the others' rise",
        first_few(sort_text(panel$voters[reversed]), 2)
      ),
      "If low means good on their scale, that is no fault: the learned vote
      turns them, and a mean that you take yourself must too. Otherwise check
      their prompts."
    )
  }
}

find_constant_scores <- function(audit, panel) {
  constant <- panel$constant$voters %||%
    panel$voters[!voter_records(panel)$varies & length(panel$items) > 1]
  if (length(constant) > 0) {
    finding(
      "constant_voter", "warning",
      sprintf(
        "%s gave one score on every item, which adds nothing: %s.",
        count_of(length(constant), "voter"), first_few(sort_text(constant), 2)
      ),
      "Check the prompt and the parsing."
    )
  }
}

# What programs write for a failed call where a number is expected.
failure_scores <- c(-1, -9, -99, -999, -9999, 99, 999, 9999)

# A value that lies off the scale of the other `scores`, or NA. A negative
# marker does where the others are all at least `floor`.
failure_score <- function(scores, floor = 0) {
  for (marker in intersect(failure_scores, scores)) {
    others <- unique(scores[scores != marker])
    gap <- max(min(others, Inf) - marker, marker - max(others, -Inf))
    apart <- length(others) > 2 &&
      (gap > diff(range(others)) || (marker < 0 && all(others >= floor)))
    if (apart) {
      return(marker)
    }
  }
  score_above_scale(scores)
}

# The lowest of a few scores far above all others, as 100 is among ratings to
# 10. A lenient voter's rare low scores are meant, and so are probabilities.
score_above_scale <- function(scores) {
  runs <- rle(sort(scores))
  x <- runs$values
  below <- seq_len(max(length(x) - 1, 0))
  apart <- below >= 5 & diff(x) > 3 * (x[below] - x[1]) & x[-1] > 1 &
    cumsum(runs$lengths)[below] >= 0.75 * length(scores)
  x[which(apart)[1] + 1]
}

find_failure_scores <- function(audit, panel) {
  sample <- thin_panel(panel)
  votes <- list_votes(sample)
  scores <- split(panel$answers[votes$answer], votes$voter)
  markers <- vapply(scores, failure_score, 0)
  gold <- panel$answers[panel$gold[labelled_items(panel)]]
  # A scale of gold may well run from -1 through 0.
  in_gold <- failure_score(gold, floor = 1)
  markers[markers %in% setdiff(gold, in_gold)] <- NA
  voters <- panel$voters[as.integer(names(scores))][!is.na(markers)]
  if (length(voters) > 0 || !is.na(in_gold)) {
    finding(
      "failure_marker", "warning",
      if (!is.na(in_gold)) {
        sprintf(
          "Gold has %s, which is off its scale and distorts every figure. Remove
          it if it means no label.",
          first_few(as_label(in_gold))
        )
      },
      if (length(voters) > 0) {
        sprintf(
          "%s may mark a failed call, yet counts as a score: it is off the scale
          of %s. In R, pass it to vote_panel() as abstain if it means no vote.",
          first_few(as_label(sort(unique(markers))), 3),
          first_few(sort_text(voters), 2)
        )
      }
    )
  }
}
