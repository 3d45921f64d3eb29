#' Which items should a person look at?
#'
#' Lists the items whose verdict is in doubt, whose label may be wrong, or on
#' which a model disagrees with itself, each with its text and its votes. The
#' list is ready for [utils::write.csv()], and draws no random numbers.
#'
#' @section Reasons:
#' An item is listed once, for the first of these reasons that applies.
#' * `"gold"`: the learned vote, fitted without this label, contradicts it. The
#'   label that it finds least likely comes first. A score contradicts gold if
#'   it misses it by more than 1.65 times the typical error.
#' * `"unsure"`: the item has no label, and its verdict has a confidence under
#'   0.9 or, on a panel without gold, under 90% of the votes. The lowest
#'   confidence comes first, after the items on which nobody voted. On scores,
#'   these are the quarter of the items on which the voters are furthest apart,
#'   unless gold is 0 or 1 and makes the score a probability. Where every item
#'   has a label, held-out verdicts are listed instead.
#' * `"flaky"`: votes of one source differ. The most divided item comes first.
#'
#' The list takes the same share of the labelled items for `"gold"` as of the
#' others for `"unsure"`. The `"flaky"` ones follow.
#'
#' @section Bringing labels back:
#' Fill in the column `gold`, and pass the file as `gold` to [read_votes()].
#' These items were chosen by their votes and are harder than the rest. The
#' sheet shows that, so the panel gets `labelled = "by_votes"`; give it to
#' [vote_panel()] yourself if the labels come back another way. The easy items
#' need labels too, and until they have some, figures for the whole panel are
#' `NA`: draw those with [sample_items()]. `vignette("reading-an-audit")` goes
#' round this loop.
#'
#' Rechecking only the labels that the vote disputes flatters the voters. It
#' mends the wrong labels that count against them and keeps those that agree
#' with their errors. So the vote's accuracy can only rise, and it ends above
#' the truth, by about the share of wrong labels times the vote's error rate.
#' Recheck a random sample before you publish an accuracy.
#'
#' @param panel A panel from [vote_panel()], or anything that it accepts.
#' @param n A whole number: the most items to list, or `Inf` for all.
#' @param reason A character vector of the reasons to list. Those that don't
#'   apply to the panel are skipped, and it is an error if none does.
#'
#' @return A tibble with a row for each item, the most urgent first:
#' * `item`, `reason`, and the panel's item columns.
#' * `answer` and `confidence`, of the learned vote. A labelled item gets those
#'   of a fit that didn't see its label. A tie has no `answer`. `confidence` is
#'   `NA` on scores, and while the labels don't stand for all items.
#' * `gold`, which is `NA` where there is no label.
#' * A column for each voter who voted on a listed item.
#'
#' Text that a spreadsheet would run as a formula, such as `=1+1`, gets an
#' apostrophe in front. A column whose name is taken gets a number after it.
#' @export
#' @examples
#' set.seed(1)
#' panel <- simulate_panel(500, c(a = 0.9, b = 0.8, c = 0.8), n_gold = 100)
#' review_items(panel, n = 10)
#' review_items(panel, n = 3, reason = "gold")
review_items <- function(panel, n = 20, reason = c("unsure", "gold", "flaky")) {
  if (!identical(n, Inf)) check_number(n, min = 0, whole = TRUE)
  reason <- match_choice(reason, eval(formals()$reason), multiple = TRUE)
  panel <- as_panel(panel)
  if (!"unsure" %in% reason && !("flaky" %in% reason && has_repeats(panel))) {
    if (!"gold" %in% reason) stop_no_repeats()
    require_gold(panel, "Finding wrong labels")
  }
  rule <- fit_rule(without_misleading_gold(panel), "auto")
  listed <- list_for_review(panel, rule, n, reason)
  guard_table(review_table(panel, listed, panel$item_data))
}

# The panel, without labels that would skew a fit.
without_misleading_gold <- function(panel) {
  if (labels_mislead(panel)) panel[c("gold", "design", "stratum")] <- list(NULL)
  panel
}

stop_no_repeats <- function(call = caller_env()) {
  stop_voteworth(
    c(
      "Finding flaky items needs a source that voted more than once.",
      i = "Give {.fn vote_panel} each voter's {.arg source}, or
      {.code repeats = \"voters\"}."
    ),
    "no_sources",
    call = call
  )
}

# The rows to review: each item's position `at`, its `reason`, and its verdict.
list_for_review <- function(panel, rule, n, reason) {
  verdicts <- review_verdicts(panel, rule)
  labelled <- seq_along(panel$items) %in% labelled_items(panel)
  if (!all(labelled)) verdicts$doubt[labelled] <- NA
  disputed <- if ("gold" %in% reason) by_urgency(verdicts$conflict, panel, n)
  unsure <- if ("unsure" %in% reason) by_urgency(verdicts$doubt, panel, n)
  place <- c(
    seq_along(disputed) / sum(labelled), seq_along(unsure) / sum(!labelled)
  )
  at <- unique(c(disputed, unsure)[order(place)])
  if (length(at) < n && "flaky" %in% reason && has_repeats(panel)) {
    at <- union(at, by_urgency(flakiness(panel), panel, n))
  }
  at <- as.integer(utils::head(at, n))
  if (!is.null(label_gap(panel))) verdicts$confidence[] <- NA
  vctrs::data_frame(
    at = at,
    reason = first_reason(
      gold = at %in% disputed, unsure = at %in% unsure,
      flaky = rep(TRUE, length(at))
    ),
    vctrs::vec_slice(verdicts[c("answer", "confidence")], at)
  )
}

# At most `n` of the items that have an `urgency`. Equal ones are shuffled, or
# the labels that come back would favour the start of the file.
by_urgency <- function(urgency, panel, n) {
  at <- which(!is.na(urgency))
  at <- at[order_values(panel$items[at])][fixed_shuffle(length(at))]
  utils::head(at[order(-signif(urgency[at], 8))], n)
}

# `columns` are the item columns to show.
review_table <- function(panel, listed, columns) {
  at <- listed$at
  votes <- if (length(at) > 0) list_votes(take_items(panel, at))
  by_voter <- lapply(split(seq_along(votes$item), votes$voter), function(own) {
    panel$answers[votes$answer[own][match(seq_along(at), votes$item[own])]]
  })
  names(by_voter) <- panel$voters[as.integer(names(by_voter))]
  own <- list(
    item = panel$items[at], reason = listed$reason, answer = listed$answer,
    confidence = listed$confidence,
    gold = panel$answers[(panel$gold %||% NA_integer_)[at]]
  )
  data <- lapply(columns[names(columns) != "item"], vctrs::vec_slice, at)
  table <- c(own, by_voter, data)
  names(table) <- make.unique(names(table))
  n_before <- length(own) + length(by_voter)
  tibble::new_tibble(
    table[c(1:2, n_before + seq_along(data), 3:n_before)],
    nrow = length(at)
  )
}

sure_confidence <- 0.9
# In typical errors: what one right label in ten exceeds.
disputed_miss <- 1.65

# For each item its `answer` and `confidence`, and how urgent the `doubt` about
# it and its `conflict` with gold are: NA where there is none.
review_verdicts <- function(panel, rule) {
  UseMethod("review_verdicts", answer_kind(panel))
}

review_verdicts.default <- function(panel, rule) {
  decided <- apply_rule(panel, rule)
  conflict <- rep(NA_real_, length(panel$items))
  support <- 1
  if (has_gold(panel)) {
    held_out <- held_out_verdicts(panel)
    at <- held_out$at
    for (field in c("answer", "confidence", "n_tied")) {
      decided[[field]][at] <- held_out[[field]]
    }
    # Of labels that nobody gave, the one against the surest vote is first.
    conflict[at] <- ifelse(
      held_out$of_gold < held_out$confidence * (1 - 1e-9),
      1 - held_out$of_gold + (held_out$of_gold == 0) * held_out$confidence, NA
    )
  } else {
    support <- majority_vote(panel)$confidence
  }
  doubt <- 1 - decided$confidence
  doubt[which(pmin(decided$confidence, support) >= sure_confidence)] <- NA
  vctrs::data_frame(
    answer = panel$answers[replace(decided$answer, decided$n_tied > 1, NA)],
    confidence = decided$confidence,
    doubt = replace(doubt, decided$n_votes == 0, Inf), conflict = conflict
  )
}

# The labelled items' positions `at`, their verdicts by fits that didn't see
# them, and the probability `of_gold`.
held_out_verdicts <- function(panel) {
  items <- review_sample(panel)
  part <- take_items(panel, items)
  scores <- vctrs::new_data_frame(run_core(
    core_cross_score, as_evidence(part), "auto", fixed_folds(part, 10),
    task = "Cross-validating"
  ))
  scores <- vctrs::vec_slice(scores, order(scores$item, -scores$score))
  top <- vctrs::vec_slice(scores, !duplicated(scores$item))
  row <- match(scores$item, top$item)
  total <- function(values) sum_by(values, row, nrow(top))
  verdicts <- vctrs::data_frame(
    at = items[top$item], answer = top$answer, confidence = top$score,
    n_tied = total(scores$score >= top$score[row] * (1 - 1e-9)),
    of_gold = total(scores$score * (scores$answer == part$gold[scores$item]))
  )
  vctrs::vec_slice(verdicts, !is.na(part$gold[top$item]))
}

# The labelled items, and enough of the others for a fit to learn from.
review_sample <- function(panel) {
  c(labelled_items(panel), thin_items(which(is.na(panel$gold)), panel))
}

review_verdicts.score <- function(panel, rule) {
  estimates <- estimate_scores(panel, rule)
  score <- estimates$answer
  gold <- panel$answers[panel$gold %||% rep(NA_integer_, length(score))]
  if (count_labelled_units(panel) > 1) {
    items <- review_sample(panel)
    part <- take_items(panel, items)
    held_out <- cross_validate(part, "auto", fixed_folds(part, 10))
    score[items[held_out$items]] <- held_out$score
  }
  score[estimates$n_votes == 0] <- NA
  miss <- abs(gold - score)
  typical <- sqrt(mean_defined(miss^2))
  if (setequal(stats::na.omit(gold), 0:1)) {
    doubt <- pmin(score, 1 - score)
    doubt[which(doubt <= 1 - sure_confidence)] <- NA
  } else {
    doubt <- score_disagreement(panel)
    usual <- stats::quantile(doubt, 0.75, na.rm = TRUE, names = FALSE)
    doubt[which(doubt < usual | doubt < 1e-12)] <- NA
  }
  vctrs::data_frame(
    answer = score, confidence = NA_real_,
    doubt = replace(doubt, estimates$n_votes == 0, Inf),
    conflict = ifelse(miss > disputed_miss * typical, miss, NA_real_)
  )
}

# The variance of each item's standardised scores; NA from one vote.
score_disagreement <- function(panel) {
  n_items <- length(panel$items)
  sign <- pair_counts(panel, "majority")$sign
  n <- total <- squares <- numeric(n_items)
  # A part of the voters at a time, to spare memory.
  for (at in split(seq_along(sign), seq_along(sign) %% 20)) {
    votes <- list_votes(panel, at)
    z <- standard_votes(votes, panel) * sign[at][votes$voter]
    n <- n + tabulate(votes$item, n_items)
    total <- total + sum_by(z, votes$item, n_items)
    squares <- squares + sum_by(z^2, votes$item, n_items)
  }
  share(pmax(squares - total^2 / n, 0), n - 1)
}

# How far the votes of one source differ on each item; NA where none do.
flakiness <- function(panel) {
  votes <- list_votes(panel)
  votes$source <- source_ids(panel)[votes$voter]
  votes$cell <- pair_ids(votes$item, votes$source)
  n_items <- length(panel$items)
  apart <- share(
    sum_by(vote_distances(panel, votes), votes$item, n_items),
    sum_by(tabulate(votes$cell)[votes$cell] - 1, votes$item, n_items)
  )
  replace(apart, apart < 1e-12, NA)
}

# For each vote, its summed distance from the others of its `cell`.
vote_distances <- function(panel, votes) {
  UseMethod("vote_distances", answer_kind(panel))
}

vote_distances.default <- function(panel, votes) {
  alike <- pair_ids(votes$cell, votes$answer)
  tabulate(votes$cell)[votes$cell] - tabulate(alike)[alike]
}

vote_distances.score <- function(panel, votes) {
  # The samples of a source share its scale.
  z <- standard_votes(list(answer = votes$answer, voter = votes$source), panel)
  n <- tabulate(votes$cell)
  n[votes$cell] * (z - mean_by(z, votes$cell, length(n))[votes$cell])^2
}
