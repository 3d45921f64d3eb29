# Findings that only a panel of scores has, or has in its own way.

find_unrelated_voters <- function(audit, panel) {
  if (has_no_signal(audit)) {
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

# A long tail looks the same, so the panel can't refuse such scores.
find_outlying_scores <- function(audit, panel) {
  votes <- list_votes(thin_panel(panel))
  scores <- split(panel$answers[votes$answer], votes$voter)
  lowest <- vapply(scores, score_above_scale, 0)
  voters <- panel$voters[as.integer(names(scores))][!is.na(lowest)]
  if (length(voters) > 0) {
    finding(
      "outlying_scores", "warning",
      sprintf(
        "A few scores of %s lie far above the others, from %s up.",
        first_few(sort_text(voters), 2),
        as_label(signif(min(lowest, na.rm = TRUE), 3))
      ),
      "Check that the prompt asks for one scale, and that it is parsed rightly."
    )
  }
}
