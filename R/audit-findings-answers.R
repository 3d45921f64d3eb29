# Findings on how a panel's classes are used.

find_stray_classes <- function(audit, panel) {
  if (audit$panel$n_stray == 0) {
    return(NULL)
  }
  stray <- intersect(stray_classes(panel), list_votes(panel)$answer)
  if (length(stray) > 0) {
    finding(
      "stray_class", "note",
      sprintf(
        "%s got a few votes, and is never the plurality or gold: %s.",
        count_of(length(stray), "class", "classes"),
        first_few(as_label(panel$answers[stray]), 2)
      ),
      in_r = "pass it to vote_panel() as abstain if it marks a failed call."
    )
  }
}

# The votes as numbers, or NULL unless nearly all are. Each has its `value`, and
# its `step` among the distinct values.
numeric_votes <- function(panel) {
  value <- parse_number(as_label(panel$answers))
  if (sum(is.finite(value)) < 3) {
    return(NULL)
  }
  votes <- list_votes(panel)
  votes$value <- value[votes$answer]
  if (mean(is.finite(votes$value)) < 0.9) {
    return(NULL)
  }
  votes <- vctrs::vec_slice(votes, is.finite(votes$value))
  votes$step <- match(votes$value, sort(unique(votes$value)))
  votes
}

find_ordered_scores <- function(audit, panel) {
  if (!has_classes(panel) || length(panel$answers) < 3) {
    return(NULL)
  }
  if (is.ordered(panel$answers) || misses_by_one_step(thin_panel(panel))) {
    finding(
      "ordered_scores", "note",
      "The classes look like ordered scores, and a near miss counts as wrong as
      a far one. Cut the scale where your decision lies, or audit the scores.",
      in_r = "use vote_panel() with scale = \"score\"."
    )
  }
}

# Numbers may be mere names. They are scores if votes that leave the plurality
# land next to it clearly more often than the classes' frequencies would give,
# all along the scale: two names that are often confused may be neighbours too.
misses_by_one_step <- function(panel) {
  votes <- numeric_votes(panel)
  if (is.null(votes)) {
    return(FALSE)
  }
  given <- votes$step
  n_steps <- max(given)
  plurality <- majority_vote(panel)$answer[votes$item]
  centre <- given[match(plurality, votes$answer)]
  missed <- which(given != centre)
  frequency <- tabulate(given, n_steps)
  odds <- share(tabulate(centre[missed], n_steps), length(given) - frequency)
  # The misses across each gap between two steps.
  expected <- odds[-1] * frequency[-n_steps] + odds[-n_steps] * frequency[-1]
  near <- missed[abs(given - centre)[missed] == 1]
  seen <- tabulate(pmin(given, centre)[near], n_steps - 1)
  excess <- share(sum(seen - expected), length(missed))
  n_items <- length(unique(votes$item[missed]))
  isTRUE(excess > 0.05 + 1.5 / sqrt(n_items)) &&
    all(seen > 0.8 * expected - 2 * sqrt(expected))
}
