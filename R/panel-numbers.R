# Numbers that were given as classes or open answers, and may be scores. See
# panel-uses.R for `uses`.

# `labels` has each value's label, or NA for one that abstains.
check_not_scores <- function(labels, uses, call) {
  if (sum(!is.na(labels)) <= max_graded_classes ||
    !any(is_number_text(utils::head(labels, 1000)))) {
    return(invisible())
  }
  votes <- uses$votes()
  votes <- vctrs::vec_slice(votes, !is.na(labels[votes$value]))
  given <- unique(votes$value)
  numbers <- rep(NA_real_, length(labels))
  numbers[given] <- parse_number(labels[given], comma = "thousands")
  votes$x <- numbers[votes$value]
  if (sum(votes$n[is.finite(votes$x)]) < 0.9 * sum(votes$n)) {
    return(invisible())
  }
  votes <- vctrs::vec_slice(votes, is.finite(votes$x))
  if (look_like_scores(votes, function() near_misses(uses$pairs(), numbers))) {
    stop_voteworth(
      c(
        "The answers look like ratings or probabilities, from {ends[1]} to
        {ends[2]}, and no {.arg scale} was given.",
        i = "Use {.code vote_panel(scale = \"score\")} if a near miss is better
        than a far one.",
        i = "Use {.code vote_panel(scale = \"class\")} if answers are either
        equal or wrong."
      ),
      "scale",
      call = call, env = env(ends = as_label(signif(range(votes$x), 3)))
    )
  }
}

# Quarters from 0 to 1 work as classes, and so do whole numbers up to 10.
max_graded_classes <- 5
max_whole_class <- 10

# `votes` has each `voter`'s number `x` and its count `n`. Probabilities and
# round percentages show in their values. For the rest see near_misses().
look_like_scores <- function(votes, compare) {
  x <- votes$x
  share <- function(holds) sum(votes$n[holds]) / sum(votes$n)
  n_values <- length(unique(x))
  whole <- x == round(x)
  if (n_values <= max_graded_classes) {
    return(FALSE)
  }
  if (any(vapply(c(list(x), split(x, votes$voter)), are_probabilities, NA))) {
    return(TRUE)
  }
  if (share(whole & abs(x) <= max_whole_class) >= 0.9 &&
    n_values <= max_guessed_classes) {
    return(FALSE)
  }
  plain <- x[!x %in% failure_codes]
  percent <- all(plain >= 0 & plain <= 100) && any(plain >= 80)
  if (percent && share(x %% 5 == 0 | x %in% failure_codes) >= 0.8) {
    return(TRUE)
  }
  are_graded(compare(), plain, percent, share(!whole) >= 0.25)
}

are_probabilities <- function(x) {
  x <- setdiff(x, failure_codes)
  length(x) > max_graded_classes && all(x >= 0 & x <= 1)
}

# `misses` is from near_misses(). Whole numbers past 100 are answers to sums,
# unless voters all but never agree on one.
are_graded <- function(misses, x, percent, fractional) {
  many <- fractional || length(unique(x)) > max_whole_class + 1
  rated <- all(abs(x) <= 100) || misses$agreement < 0.05
  many && !misses$exact && (percent || fractional || (misses$near && rated))
}

# Voters who work a number out, or name a class, hit the same one far more often
# than its neighbours: they are `exact`. Voters who rate differ, but land `near`
# each other.
near_misses <- function(pairs, numbers) {
  steps <- sort(unique(numbers))
  step <- match(numbers, steps)
  known <- !is.na(step[pairs$a] + step[pairs$b])
  a <- step[pairs$a[known]]
  b <- step[pairs$b[known]]
  p <- tabulate(c(a, b), length(steps)) / (2 * length(a))
  chance <- sum(p^2)
  agreement <- (mean(a == b) - chance) / (1 - chance)
  beside <- mean(abs(a - b) == 1) / (2 * sum(p[-1] * p[-length(p)]))
  peaked <- agreement > 0.05 && mean(a == b) / chance > 3 * beside
  differ <- a != b
  order <- if (sum(differ) > 2) {
    suppressWarnings(stats::cor(a[differ], b[differ]))
  }
  list(
    agreement = agreement %|% 0, exact = isTRUE(agreement > 1 / 3 || peaked),
    near = isTRUE(abs(order %||% 0) > 4 / sqrt(sum(differ)))
  )
}

# Among classes, a failure code shows only beside a short scale of ratings that
# voters use again and again. `n_votes` is the most votes of any voter.
check_rating_codes <- function(classes, voted, n_votes, call) {
  numbers <- parse_number(classes)
  coded <- numbers %in% failure_codes
  ratings <- numbers[!coded]
  if (!any(coded) || !isTRUE(all(abs(ratings) <= max_whole_class)) ||
    n_votes < length(numbers)) {
    return(invisible())
  }
  check_failure_codes(list(numbers), "this panel", call)
  # Beside 0 and 1, -1 may be a class. Gold alone has it for "no label".
  if (!any(voted[coded]) && sum(voted) > 1 && min(ratings) >= 0) {
    stop_failure_codes(numbers[coded], numbers, "this panel", call)
  }
}
