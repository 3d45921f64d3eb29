# The roles in a wide table: which of its columns are voters.

# In "gpt_correct" or "final label", these mark values that can pass for votes.
side_words <- c(
  "correct", "confidence", "conf", "prob", "gold", "truth", "true", "final",
  "majority", "consensus", "agreement"
)

wide_columns <- function(table, roles, given, call) {
  guessed <- !has_name(given, "voters")
  if (!has_name(given, "item")) roles$item <- wide_item(table, roles, call)
  check_one_header(table, roles, call)
  if (guessed) roles$voters <- possible_voters(table, roles)
  if (!has_name(given, "gold")) roles$gold <- wide_gold(table, roles, call)
  check_not_nested(table, roles, call)
  if (!guessed) {
    if (!is.null(table$path)) check_wide_counts(table, roles, FALSE, call)
    return(roles)
  }
  kind <- column_kinds(table, roles)
  if (length(roles$item) == 0 && !has_name(given, "item")) {
    described <- roles$voters[kind == "item"]
    roles$item <- first_as_item(table, roles, described, call)
  }
  odd <- roles$voters[kind == "odd"]
  roles$voters <- roles$voters[kind != "item"]
  # In battles, "winner" is the people's verdict or else the only one.
  winner <- setdiff(which(column_keys(table) == "winner"), unlist(roles))
  role <- if (length(roles$voters) == 0) "voters" else "gold"
  if (length(roles[[role]]) == 0 && !has_name(given, role)) {
    roles[[role]] <- winner
  }
  check_not_transposed(table, roles, call)
  check_wide_counts(table, roles, TRUE, call)
  check_wide_shape(table, roles, call)
  check_guessed_voters(table, roles, odd, call)
  check_no_raters(table, roles, given, call)
  roles
}

# R and pandas write row names under an empty header. Rows that repeat a usual
# name's id are separate items if the table says so, or they are battles.
wide_item <- function(table, roles, call) {
  item <- guess_item(table, roles, call)
  if (length(item) == 0 && names(table$cells)[1] == "") {
    return(1L)
  }
  separate <- isTRUE(table$separate) || has_battles(table)
  if (!any(separate, has_name(roles, "voters"), table$repeated)) {
    return(c(item, crossed_part(table, roles, item)))
  }
  is_id <- !separate || "item" %in% column_keys(table, item) ||
    !anyDuplicated(row_ids(table, item))
  if (is_id) item
}

# Where most ids repeat, the column that tells their rows apart, whatever its
# name: one whose values recur and are no votes. A name for voters is a sign of
# a long table, and bare numbers may count retries.
crossed_part <- function(table, roles, item) {
  id <- row_ids(table, item)
  if (max(id) > 0.75 * length(id)) {
    return(NULL)
  }
  judges <- setdiff(possible_voters(table, roles), item)
  Find(function(j) {
    key <- column_keys(table, j)
    own <- unique(first_labels(table$cells[[j]]))
    others <- table$cells[setdiff(judges, j)]
    fits <- all(
      !key %in% c("", ".", column_aliases$voter), length(others) > 1,
      length(own) <= length(id) / 2, filled_share(table$cells[j]) == 1,
      !anyDuplicated(row_ids(table, c(item, j)))
    )
    fits && (grepl("version|release", key) || !any(
      all(is_number_text(own)), own %in% unlist(lapply(others, first_labels))
    ))
  }, setdiff(free_columns(table, roles[names(roles) != "kept"]), item))
}

# Failing a usual name, the id is a first column that holds no votes.
first_as_item <- function(table, roles, described, call) {
  if (1 %in% c(described, columns_for(table, "voter"))) {
    item <- guess_item(table, roles["gold"], call, ids = 1L)
    if (!anyDuplicated(c("", joined_cells(table, item)))) item
  }
}

# A mostly empty "label" is gold too.
wide_gold <- function(table, roles, call) {
  gold <- guess_gold(table, roles, roles$voters, call)
  labels <- columns_for(table, "answer", free_columns(table, roles))
  labels <- labels[filled_share(table$cells[labels]) < 0.5]
  if (length(gold) == 0 && length(labels) == 1) labels else gold
}

filled_share <- function(columns) {
  vapply(columns, function(x) mean(!cell_text(x) %in% c("", "NA")), 1)
}

possible_voters <- function(table, roles) {
  free <- free_columns(table, roles)
  name <- names(table$cells)[free]
  key <- column_keys(table, free)
  voters <- free[!key %in% c("", ".") & !is_known_name(name)]
  if (!has_battles(table)) {
    return(voters)
  }
  verdicts <- first_labels(table$cells[[match("winner", column_keys(table))]])
  Filter(function(j) {
    !column_keys(table, j) %in% side_names && (
      names_voter(names(table$cells)[j]) ||
        any(first_labels(table$cells[[j]]) %in% verdicts))
  }, voters)
}

check_one_header <- function(table, roles, call) {
  first <- vapply(table$cells[roles$item], function(x) cell_text(x[1]), "")
  is_name <- name_key(first) %in% unlist(column_aliases[c("item", "voter")])
  if (!is.null(table$path) && isTRUE(is_name[1])) {
    stop_table(table, c(
      x = "Row {table$row[1]} starts with {first_few(first)}, like a second
           header.",
      i = "Delete one of the two, or pass over the upper with {.arg skip}."
    ), "ambiguous", call)
  }
}

# What each possible voter's column holds. One that shares no value with the
# others describes the "item" if it has a name such as "system_a", numbers the
# rows or, beside classes or scores, has more texts than there are classes.
# Otherwise it is "odd", and the rest hold "votes".
column_kinds <- function(table, roles) {
  labels <- lapply(table$cells[c(roles$voters, roles$gold)], first_labels)
  values <- lapply(labels, unique)
  numbers <- Map(function(x, values) {
    parse_number(values, comma = "decimal")[match(x, values)]
  }, labels, values)
  wordy <- vapply(numbers, function(x) mean(is.na(x)), 1)
  is_text <- wordy > 0.5 & !is.na(wordy)
  name <- names(table$cells)[roles$voters]
  has <- function(words) c(has_word(name, words), logical(length(roles$gold)))
  named <- has(c(not_voters, "conf", "prob")) |
    (has(c("model", "response", "output", "prompt", "text", "id")) & is_text)
  fit <- shared_share(labels, !named)
  n_values <- function(columns) length(unique(unlist(values[columns])))
  n_classes <- n_values(is_text & fit > 0)
  has_classes <- n_classes %in% seq_len(max_guessed_classes)
  has_scores <- n_classes == 0 & sum(!is_text & !named) > 1
  is_prose <- is_text & lengths(values) > max(n_classes, 2) &
    !names_voter(names(labels)) & (has_classes | has_scores)
  is_count <- vapply(numbers, \(x) length(x) > 9 && all(diff(x) %in% 1), NA)
  item <- fit == 0 & (is_prose | (named & (is_text | has_classes))) |
    (is_count & seq_along(fit) == 1 & fit < 0.5)
  enough <- lengths(labels) > ifelse(named, 0, 2) & !item
  # Without ids, columns that share nothing are no votes at all.
  odd <- enough & fit < 0.25 & any(fit > 0, length(roles$item) == 0)
  if (!any(is_text & !item) && are_scores(numbers[!item])) {
    odd <- odd & named
  } else if (n_values(!odd & !item) > max_guessed_classes) {
    odd <- odd & (named | (fit == 0 & lengths(values) > max_guessed_classes))
  }
  if (!any(odd)) odd <- enough & wordy %in% 0 & any(wordy[!item] %in% 1)
  ifelse(item, "item", ifelse(odd, "odd", "votes"))[seq_along(name)]
}

# Each voter scores on a scale of its own, so scores need share no value. But
# one column of fractions beside yes-or-no votes is as likely a measurement.
are_scores <- function(numbers) {
  fractional <- vapply(numbers, has_fractions, NA)
  binary <- length(unique(unlist(numbers[!fractional]))) <= 2
  any(fractional) && !(sum(fractional) == 1 && binary)
}

# Each column's share of values that another has too, of which one is `trusted`.
shared_share <- function(labels, trusted = TRUE) {
  values <- lapply(labels, unique)
  seen <- unlist(values, use.names = FALSE)
  shared <- intersect(seen[duplicated(seen)], unlist(values[trusted]))
  owner <- rep(seq_along(labels), lengths(labels))
  is_shared <- unlist(labels, use.names = FALSE) %in% shared
  tabulate(owner[is_shared], length(labels)) / pmax(lengths(labels), 1)
}

share_classes <- function(columns) {
  labels <- lapply(columns[!has_word(names(columns), not_voters)], first_labels)
  few <- lengths(lapply(labels, unique)) %in% 2:max_guessed_classes
  sum(shared_share(labels[few]) > 0.5) > 1
}

# A word that all names have, as in "a_correct" and "b_correct", is no sign.
has_word <- function(names, sought) {
  # A unit such as "ms" never opens a name.
  words <- strsplit(sub("^ms[^a-z]", "", fold_case(names)), "[^a-z]+")
  sought <- setdiff(sought, Reduce(intersect, words))
  vapply(words, function(own) any(own %in% sought), NA)
}

check_wide_shape <- function(table, roles, call) {
  header <- names(table$cells)
  twice <- header[roles$voters][duplicated(header[roles$voters])]
  unnamed <- setdiff(which(header == ""), 1)
  unnamed <- unnamed[filled_share(table$cells[unnamed]) > 0]
  item <- if (length(roles$item) > 0 && !isTRUE(table$repeated)) {
    joined_cells(table, roles$item)
  }
  again <- unique(item[duplicated(item) & nzchar(item)])
  problem <- if (length(roles$voters) == 0) {
    "It has no column of votes, only {list_columns(table)}."
  } else if (length(unnamed) > 0) {
    "Column {unnamed[1]} has values but no name."
  } else if (length(twice) > 0) {
    "Several columns are called {first_few(twice)}."
  } else if (length(again) > 0) {
    tells <- \(j) !anyDuplicated(row_ids(table, c(roles$item, j)))
    free <- free_columns(table, roles[!names(roles) %in% c("kept", "voters")])
    free <- free[order(lengths(lapply(table$cells[free], unique)))]
    whole <- header[c(roles$item, Find(tells, free))]
    paste(
      "It has several rows for {first_few(again)}.",
      if (length(whole) > length(roles$item)) {
        "If they are different items, set
         {.code {argument_text('item', whole)}}."
      }
    )
  }
  if (!is.null(problem)) {
    stop_table(table, c(
      x = problem,
      i = "Name the voters' columns with {.arg voters}, or those of a long table
           with {.arg item}, {.arg voter} and {.arg answer}."
    ), "ambiguous", call)
  }
}

check_guessed_voters <- function(table, roles, odd, call) {
  voters <- table$cells[roles$voters]
  labels <- lapply(voters, first_labels)
  free <- free_columns(table, roles)
  rivals <- table$cells[c(
    columns_for(table, "answer", free),
    if (length(roles$gold) > 0) columns_for(table, "weak_gold", free)
  )]
  is_like_votes <- function(x) mean(first_labels(x) %in% unlist(labels)) > 0.9
  doubts <- Filter(length, list(
    "By name, %s may hold something other than votes." = c(
      names(voters)[has_word(names(voters), side_words)],
      names(Filter(is_like_votes, rivals))
    ),
    "Each cell under %s seems to hold a list of answers. Such lists are
     read from JSON and Parquet." = names(voters)[holds_several(labels)],
    "The values under %s aren't the answers that the other columns hold." =
      names(table$cells)[odd]
  ))
  if (length(doubts) > 0) {
    sure <- setdiff(names(voters), unlist(doubts))
    stop_table(table, c(
      x = sprintf(names(doubts)[1], "{first_few(doubts[[1]])}"),
      i = "Name the voters' columns with {.arg voters}, and any of right answers
           with {.arg gold}.",
      i = if (length(sure) > 1) {
        "For the others alone, set {.code {argument_text('voters', sure)}}."
      }
    ), "ambiguous", call)
  }
}

# People label a part of what judges vote on. So beside full columns, those may
# hold gold that have gaps and a name such as "human_1", or else that are mostly
# empty, all on the same rows.
possible_raters <- function(columns) {
  filled <- filled_share(columns)
  gaps <- filled > 0 & filled < 0.9
  named <- gaps & has_word(names(columns), c("human", "expert"))
  empty <- lapply(columns[gaps], \(x) cell_text(x) %in% c("", "NA"))
  alike <- all(filled[gaps] < 0.5, length(unique(empty)) == 1)
  raters <- if (any(named)) named else gaps & alike
  names(columns)[raters & any(filled >= 0.9)]
}

check_no_raters <- function(table, roles, given, call) {
  settled <- any(
    length(roles$gold) > 0, has_name(given, "gold"), length(table$row) < 20
  )
  raters <- if (!settled) possible_raters(table$cells[roles$voters])
  if (all(raters %in% table$raters)) {
    return(invisible())
  }
  stop_table(table, c(
    x = "Only some items have {first_few(raters)}, which may hold gold.",
    i = if (length(raters) == 1) {
      "If so, set {.code {argument_text('gold', raters)}}."
    } else {
      "If they are reference raters, name them in {.fn vote_panel}:
       {.code gold = NULL, {argument_text('gold_from', raters)}}."
    },
    i = if (length(raters) > 1 && !is.null(table$path)) {
      "To read the file for that, set {.code gold = FALSE} here."
    },
    i = "If all are judges, set {.code gold = FALSE} or name the {.arg voters}."
  ), "ambiguous", call)
}
