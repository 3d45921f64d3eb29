# From votes in the long form, whatever they came as, to a panel.

# `long` has `items` and `voters` (ids), a `source` for each voter or NULL, and
# for each row: `item` and `voter` (positions) and `answer`. `gold` and `group`
# are NULL or go with `owner`, positions of items.
panel_from_long <- function(long, rules, call) {
  check_limits(
    items = length(long$items), voters = length(long$voters),
    votes = length(long$answer), call = call
  )
  answers <- index_values(long$answer)
  encoded <- encode_with_gold(
    answers$values, long, rules, function() tabulate(answers$at), call
  )
  rows <- vctrs::data_frame(
    item = long$item, voter = long$voter, answer = encoded$codes[answers$at]
  )
  settled <- settle_repeats(
    rows, long$items, long$voters, long$source, rules$repeats, call
  )
  rows <- settled$rows
  if (anyNA(rows$answer)) rows <- vctrs::vec_slice(rows, !is.na(rows$answer))
  active <- tabulate(rows$voter, length(settled$voters)) > 0
  if (!all(active)) rows$voter <- cumsum(active)[rows$voter]
  votes <- store_votes(
    rows, length(long$items), sum(active), length(encoded$answers)
  )
  long[c("voters", "source")] <- settled[c("voters", "source")]
  finish_panel(long, encoded, votes, active, rules, call)
}

encode_with_gold <- function(values, long, rules, count_values, call) {
  gold <- if (!is.null(long$gold)) index_values(long$gold)
  encoded <- encode_answers(values, gold$values, rules, count_values, call)
  encoded["gold"] <- list(if (!is.null(gold)) {
    one_each(
      encoded$gold, gold$at, long$owner, long$items, "gold", "item", call
    )
  })
  encoded
}

finish_panel <- function(long, encoded, votes, active, rules, call) {
  if (!rules$allow_silent) report_silent(long$voters, active, call)
  new_panel(
    items = long$items,
    voters = long$voters[active],
    answers = encoded$answers,
    votes = votes,
    gold = encoded$gold,
    source = long$source[active],
    group = names_of_owners(
      long$group, long$owner, long$items, "group", "item", call
    ),
    open = encoded$open,
    abstain = rules$abstain,
    silent = long$voters[!active]
  )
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

# The distinct `values` of a column in order of appearance, and each row's
# position `at` among them.
index_values <- function(x) {
  found <- core_number_values(x)
  values <- unname(x[found$first])
  # The core compares bits, which differ for one text in two encodings.
  if (!vctrs::vec_duplicate_any(values)) {
    return(list(values = values, at = found$at))
  }
  distinct <- vctrs::vec_unique(values)
  list(values = distinct, at = vctrs::vec_match(values, distinct)[found$at])
}

# As index_values(), for `ids`, of which none may be missing.
index_ids <- function(x, what, call) {
  index <- index_values(x)
  ids <- index$values
  at <- index$at
  missing <- if (is_text(ids)) is.na(clean_label(ids, call)) else is.na(ids)
  if (any(missing)) {
    stop_voteworth(
      c(
        "Every row needs its {what}, and these have none:
        {join_few(utils::head(which(missing[at]), 5), sum(missing[at]))}.",
        i = "Fill them in or remove them."
      ),
      "missing_id",
      call = call
    )
  }
  list(ids = ids, at = at)
}

check_unique_names <- function(names, what, call) {
  twice <- unique(names[duplicated(names)])
  if (length(twice) > 0) {
    stop_voteworth(
      "{what} need distinct names, and these are repeated: {first_few(twice)}.",
      "duplicate_names",
      call = call
    )
  }
}

check_values <- function(x, arg, call) {
  plain <- is.atomic(x) && !is.raw(x) && !is.complex(x) && length(dim(x)) < 2
  if (!is.null(x) && !plain) {
    stop_argument(x, "a vector of text, numbers or logicals", arg, call)
  }
  x
}

# A value for each of `ids`, from a vector in their order or named by them.
align_values <- function(x, ids, arg, whose, call) {
  check_values(x, arg, call)
  if (is.null(x)) {
    return(NULL)
  }
  labels <- if (!is.null(names(x))) as_label(ids)
  if (is.null(labels) || identical(names(x), labels)) {
    if (length(x) != length(ids)) {
      expected <- sprintf("one value for each %s (%d)", whose, length(ids))
      stop_argument(x, expected, arg, call)
    }
    return(unname(x))
  }
  check_unique_names(names(x), paste0("The values of `", arg, "`"), call)
  check_known(names(x), labels, arg, whose, call)
  unname(x[match(labels, names(x))])
}

check_known <- function(names, known, arg, whose, call) {
  unknown <- setdiff(names, known)
  if (length(unknown) > 0) {
    stop_voteworth(
      c(
        "{.arg {arg}} names what is no {whose} of the panel:
        {first_few(unknown)}.",
        i = "Its {whose}s are {first_few(known)}."
      ),
      "unknown_name",
      call = call
    )
  }
}
