# From votes in the long form, whatever they came as, to a panel.

# `long` has `items` and `voters` (ids), a `source` for each voter or NULL, and
# for each row: `item` and `voter` (positions) and `answer`. `gold` and `group`
# are NULL or go with `owner`, positions of items. `shown_first` is NULL or goes
# with the rows. For `item_data`, `asked` and `grouping` see with_item_data().
# The table's `unused` columns, if any, serve the error on repeats.
panel_from_long <- function(long, rules, call) {
  check_limits(
    items = length(long$items), voters = length(long$voters),
    votes = length(long$answer), call = call
  )
  answers <- index_values(long$answer)
  encoded <- encode_with_gold(
    answers$values, long, rules, listed_rows(long, answers$at), call
  )
  rows <- vctrs::data_frame(
    item = long$item, voter = long$voter, answer = encoded$codes[answers$at]
  )
  rows$first <- first_shown_codes(long$shown_first, encoded, call)
  settled <- settle_repeats(rows, long, rules$repeats, call)
  asked <- if (rules$repeats == "voters") settled$rows else rows
  rows <- settled$rows
  if (anyNA(rows$answer)) rows <- vctrs::vec_slice(rows, !is.na(rows$answer))
  active <- tabulate(rows$voter, length(settled$voters)) > 0
  if (!all(active)) rows$voter <- cumsum(active)[rows$voter]
  votes <- store_votes(
    rows, length(long$items), sum(active), length(encoded$answers)
  )
  long[c("voters", "source")] <- settled[c("voters", "source")]
  panel <- finish_panel(long, encoded, votes, active, rules, call)
  if (!is.null(long$shown_first)) {
    asked$voter <- settled$voters[asked$voter]
    panel$orders <- vctrs::vec_slice(asked, stats::complete.cases(asked))
  }
  panel
}

# A candidate that was shown first and never won gets a code past the answers.
first_shown_codes <- function(shown_first, encoded, call) {
  if (is.null(shown_first)) {
    return(NULL)
  }
  index <- index_values(shown_first)
  labels <- clean_label(cast_like(index$values, encoded$answers), call)
  known <- clean_label(encoded$answers, call)
  codes <- match_label(labels, known, fold = !encoded$open)
  if (all(is.na(codes))) {
    stop_voteworth(
      c(
        "{.arg shown_first} must hold the answer whose candidate came first.",
        i = "It has {first_few(labels)}, and the answers are
        {first_few(known)}."
      ),
      "argument",
      call = call
    )
  }
  unused <- match(labels, labels[is.na(codes)], incomparables = NA)
  (codes %|% (length(known) + unused))[index$at]
}

encode_with_gold <- function(values, long, rules, rows, call) {
  gold <- if (!is.null(long$gold)) index_values(long$gold)
  encode <- rules$encode %||% answer_kind(rules)$encode
  uses <- answer_uses(long, gold, rows)
  encoded <- encode(values, gold$values, rules, uses, call)
  encoded["gold"] <- list(if (!is.null(gold)) {
    one_each(
      encoded$gold, gold$at, long$owner, long$items, "gold", "item", call
    )
  })
  encoded
}

finish_panel <- function(long, encoded, votes, active, rules, call) {
  if (!rules$allow_silent) report_silent(long$voters, active, call)
  settled <- intersect(c("open", "abstain"), names(encoded))
  rules[settled] <- encoded[settled]
  panel <- new_panel(
    items = long$items,
    voters = long$voters[active],
    answers = encoded$answers,
    votes = votes,
    gold = encoded$gold,
    source = long$source[active],
    group = names_of_owners(
      long$group, long$owner, long$items, "group", "item", call
    ),
    encoding = rules,
    silent = long$voters[!active]
  )
  if (length(long$item_data) > 0) {
    panel <- with_item_data(
      panel, long$item_data, long$owner, long$asked, long$grouping, call
    )
  }
  panel
}

report_silent <- function(voters, active, call) {
  if (!any(active)) {
    stop_voteworth(
      "{.arg data} has no votes: every answer is missing or an abstention.",
      "no_votes",
      call = call
    )
  }
  if (!all(active)) {
    warn_voteworth(
      "Left out {count_of(sum(!active), 'voter')} who never voted:
      {first_few(voters[!active])}.",
      "silent_voter"
    )
  }
}

# The one code, or NA, that each of `ids` has in the rows that it owns. The
# rows' codes are `codes[at]`.
one_each <- function(codes, at, owner, ids, what, whose, call) {
  owned <- core_codes_by_owner(codes, at, owner, length(ids))
  if (any(owned$clashes)) {
    stop_voteworth(
      c(
        "Each {whose} can have one {what}, and these have several:
        {first_few(as_label(ids[owned$clashes]))}.",
        i = "Correct the {what}, or give different {whose}s different ids."
      ),
      "conflict",
      call = call
    )
  }
  owned$code
}

# The source of each voter or the group of each item. One without stands alone.
names_of_owners <- function(values, owner, ids, what, whose, call) {
  if (is.null(values)) {
    return(NULL)
  }
  index <- index_values(values)
  labels <- clean_label(index$values, call)
  codes <- match(labels, labels, incomparables = NA)
  names <- labels[one_each(codes, index$at, owner, ids, what, whose, call)]
  alone <- is.na(names)
  if (all(alone)) {
    return(NULL)
  }
  # An item "3" without a group doesn't belong to the group "3".
  taken <- unique(names[!alone])
  own <- make.unique(c(taken, as_label(ids[alone])))
  replace(names, alone, own[-seq_along(taken)])
}
