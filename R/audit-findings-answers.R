# Findings on answers that are not what the panel takes them for.

find_failure_markers <- function(audit, panel) {
  markers <- union(failure_markers(panel), private_classes(panel))
  if (length(markers) == 0) {
    return(NULL)
  }
  shares <- rowSums(answer_shares(panel, markers))
  worst <- order(-shares, panel$voters, method = "radix")[1]
  finding(
    "failure_marker", "warning",
    sprintf(
      "%s may mark a failed call, yet counts as an answer: %s gave it on %s of
      its items%s.",
      first_few(as_label(panel$answers[markers]), 3),
      first_few(panel$voters[worst]), bare_percent(shares[worst], 0),
      if (has_gold(panel)) ", and it is never gold" else ""
    ),
    "In R, pass it to vote_panel() as abstain if it means no vote."
  )
}

# Of a voter's votes, and as a multiple of the median voter's share.
min_private_share <- 0.1
min_private_ratio <- 5

# Whatever their wording: the classes that are never gold, and that some voter
# gives often while most hardly do.
private_classes <- function(panel) {
  applies <- has_classes(panel) &&
    length(labelled_items(panel)) >= min_labels &&
    length(unique(stats::na.omit(panel$gold))) > 1
  unused <- if (applies) setdiff(seq_along(panel$answers), panel$gold)
  if (length(unused) == 0) {
    return(integer())
  }
  regular <- voter_records(panel)$n_votes >= min_items / 2
  if (!any(regular)) {
    return(integer())
  }
  shares <- answer_shares(panel, unused)[regular, , drop = FALSE]
  most <- apply(shares, 2, max)
  usual <- apply(shares, 2, stats::median)
  unused[most >= pmax(min_private_share, min_private_ratio * usual)]
}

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
      "In R, pass it to vote_panel() as abstain if it marks a failed call."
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

# A scale from 0 to 10 still works as classes, and so do quarters from 0 to 1.
max_whole_classes <- 11
max_fractional_classes <- 5

find_scores_as_classes <- function(audit, panel) {
  votes <- numeric_votes(thin_panel(panel))
  if (!is.null(votes) && look_like_scores(votes, panel$voters)) {
    given <- panel$answers[unique(list_votes(panel)$answer)]
    values <- unique(parse_number(as_label(given)))
    values <- values[is.finite(values)]
    finding(
      "scores_as_classes", "warning",
      sprintf(
        "The answers look like ratings or probabilities, with %s from %s to %s.
        They were compared as classes, so a near miss counts as wrong.",
        count_of(length(values), "value"),
        as_label(signif(min(values), 3)), as_label(signif(max(values), 3))
      ),
      "In R, use vote_panel() with scale = \"score\"."
    )
  }
}

# Voters who compute a number hit the same one far more often than its
# neighbours. Voters who rate land next to each other about as often.
look_like_scores <- function(votes, voters) {
  fractional <- mean(votes$value != round(votes$value)) > 0.5
  most <- if (fractional) max_fractional_classes else max_whole_classes
  # Each vote is paired with the next on its item.
  ranked <- order(votes$item, order(order_values(voters))[votes$voter])
  paired <- which(diff(votes$item[ranked]) == 0)
  a <- votes$step[ranked[paired]]
  b <- votes$step[ranked[paired + 1]]
  if (max(votes$step) <= most || length(paired) < min_labels) {
    return(FALSE)
  }
  p <- tabulate(votes$step) / nrow(votes)
  same <- mean(a == b)
  beside <- mean(abs(a - b) == 1) / (2 * sum(p[-1] * p[-length(p)]))
  peaked <- same - sum(p^2) > 0.05 && same / sum(p^2) > 3 * beside
  ordered <- isTRUE(
    abs(suppressWarnings(stats::cor(a, b))) > 3 / sqrt(length(a))
  )
  lie_within <- function(top) all(votes$value >= 0 & votes$value <= top)
  percent <- lie_within(100) && max(votes$value) > 90
  probability <- all(fractional, lie_within(1), same < 0.5)
  probability || (!peaked && any(ordered, percent, fractional))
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
      "In R, use vote_panel() with scale = \"score\"."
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
