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
  if (guessed) {
    labels <- lapply(table$cells[c(roles$voters, roles$gold)], first_labels)
    describes <- describes_items(labels, length(roles$voters))
    if (is_unnamed_id(table, roles, given, roles$voters[describes])) {
      roles$item <- 1L
    }
    roles$voters <- roles$voters[!describes]
    if (!isTRUE(table$oriented)) check_not_transposed(table, roles, call)
  }
  if (guessed || !is.null(table$path)) {
    check_wide_counts(table, roles, guessed, call)
  }
  if (guessed) check_guessed_voters(table, roles, given, call)
  roles
}

# R and pandas write row names under an empty header. Rows that repeat a usual
# name's id are `separate` items if the table says so.
wide_item <- function(table, roles, call) {
  item <- guess_item(table, roles, call)
  if (length(item) == 0 && names(table$cells)[1] == "") {
    return(1L)
  }
  is_id <- !isTRUE(table$separate) || "item" %in% column_keys(table, item) ||
    !anyDuplicated(row_ids(table, item))
  if (is_id) item
}

# Failing a usual name, the id is a first column that is no voter and never
# repeats.
is_unnamed_id <- function(table, roles, given, described) {
  length(roles$item) == 0 && !has_name(given, "item") &&
    1 %in% c(described, columns_for(table, "voter")) &&
    !anyDuplicated(c("", cell_text(table$cells[[1]])))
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
  free[!column_keys(table, free) %in% c("", ".") & !is_known_name(name)]
}

check_one_header <- function(table, roles, call) {
  first <- vapply(table$cells[roles$item], function(x) cell_text(x[1]), "")
  is_name <- name_key(first) %in% unlist(column_aliases[c("item", "voter")])
  if (!is.null(table$path) && length(first) > 0 && is_name[1]) {
    stop_table(table, c(
      x = "Row {table$row[1]} starts with {first_few(first)}, like a second
           header.",
      i = "Delete one of the two, or pass over the upper with {.arg skip}."
    ), "ambiguous", call)
  }
}

# Which of the first `n` columns of `labels` plainly hold no votes. They share
# no value with the others, and have a name such as "system_a" or, beside
# classes or scores, more texts than there are classes.
describes_items <- function(labels, n) {
  name <- names(labels)[seq_len(n)]
  is_text <- !are_numbers(labels)
  about_items <- c("model", "response", "output", "prompt", "text", "id")
  named <- has_word(name, c(not_voters, "conf", "prob")) |
    (has_word(name, about_items) & is_text[seq_len(n)])
  named <- c(named, logical(length(labels) - n))
  apart <- shared_share(labels, !named) %in% c(0, NaN)
  classes <- unique(unlist(labels[is_text & !apart]))
  has_scores <- sum(!is_text & !named) > 1 && length(classes) == 0
  has_classes <- length(classes) %in% seq_len(max_guessed_classes)
  is_prose <- is_text & !names_voter(names(labels)) &
    lengths(lapply(labels, unique)) > max(length(classes), 2)
  plain <- (named & (is_text | has_classes)) |
    (is_prose & (has_classes | has_scores))
  (apart & plain)[seq_len(n)]
}

are_numbers <- function(labels) {
  vapply(labels, function(x) isTRUE(mean(is_number_text(x)) > 0.5), NA)
}

# Each column's share of values that another has too, of which one is `trusted`.
shared_share <- function(labels, trusted = TRUE) {
  values <- lapply(labels, unique)
  seen <- unlist(values, use.names = FALSE)
  shared <- intersect(seen[duplicated(seen)], unlist(values[trusted]))
  owner <- rep(seq_along(labels), lengths(labels))
  is_shared <- unlist(labels, use.names = FALSE) %in% shared
  tabulate(owner[is_shared], length(labels)) / lengths(labels)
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

check_guessed_voters <- function(table, roles, given, call) {
  header <- names(table$cells)
  voters <- header[roles$voters]
  doubt <- shape_doubt(table, roles, given)
  if (is.null(doubt)) doubt <- voter_doubt(table, roles, given)
  if (is.null(doubt)) {
    return(invisible())
  }
  sure <- setdiff(voters, doubt$columns)
  stop_table(table, c(
    x = doubt$problem,
    i = if (length(doubt$columns) > 0 && length(sure) > 0) {
      "Set {.code {argument_text('voters', sure)}}, and add any other voter. If
       a column holds the right answers, name it as {.arg gold}."
    } else {
      "Name the voters' columns with {.arg voters}, or those of a long table
       with {.arg item}, {.arg voter} and {.arg answer}."
    },
    i = path_advice(table)
  ), "ambiguous", call)
}

# The first of the problems in `...` that has any values, which stand for
# {first_few(doubt$shown)} in its name.
first_doubt <- function(...) {
  found <- Filter(length, list(...))
  if (length(found) > 0) {
    problem <- sub("%s", "{first_few(doubt$shown)}", names(found)[1])
    list(problem = problem, shown = found[[1]])
  }
}

shape_doubt <- function(table, roles, given) {
  header <- names(table$cells)
  voters <- header[roles$voters]
  unnamed <- setdiff(which(header == ""), 1)
  item <- if (length(roles$item) > 0 && !isTRUE(table$repeated)) {
    joined_cells(table, roles$item)
  }
  first_doubt(
    "It has no column of votes, only %s." =
      if (length(voters) == 0) setdiff(header, ""),
    "Column %s has values but no name." =
      unnamed[filled_share(table$cells[unnamed]) > 0],
    "Several columns are called %s." = unique(voters[duplicated(voters)]),
    "It has a column for each voter but several rows for the items %s. If they
     are different items, give {.arg item} all columns that tell them apart." =
      unique(item[duplicated(item) & nzchar(item)])
  )
}

voter_doubt <- function(table, roles, given) {
  voters <- names(table$cells)[roles$voters]
  free <- free_columns(table, roles)
  rivals <- c(
    columns_for(table, "answer", free),
    if (length(roles$gold) > 0) columns_for(table, "weak_gold", free)
  )
  labels <- lapply(table$cells[c(roles$voters, roles$gold)], first_labels)
  is_like_votes <- function(x) mean(first_labels(x) %in% unlist(labels)) > 0.9
  filled <- filled_share(table$cells[roles$voters])
  may_be_gold <- length(roles$gold) == 0 && !has_name(given, "gold") &&
    length(table$row) >= 20 && sum(filled < 0.9) == 1
  doubt <- first_doubt(
    "By name, %s may hold something other than votes." = c(
      voters[has_word(voters, side_words)],
      names(Filter(is_like_votes, table$cells[rivals]))
    ),
    "Each cell under %s seems to hold a list of answers. Such lists are read
     from JSON and Parquet." = voters[holds_several(labels[seq_along(voters)])],
    "The values under %s aren't the answers that the other columns hold." =
      intersect(odd_columns(labels, length(roles$item) > 0), voters),
    "Only %s is mostly empty, so it may hold gold." =
      voters[may_be_gold & filled > 0 & filled < 0.5]
  )
  if (!is.null(doubt)) c(doubt, list(columns = doubt$shown))
}

# The names of the columns that hold something else than the others do, such as
# a note, a count or a second id. Without ids, columns that share nothing are no
# votes at all.
odd_columns <- function(labels, has_ids) {
  values <- lapply(labels, unique)
  fit <- shared_share(labels)
  named <- has_word(names(labels), not_voters)
  enough <- lengths(labels) > ifelse(named, 0, 2)
  odd <- fit < 0.25 & enough & (any(fit > 0, na.rm = TRUE) || !has_ids)
  numeric <- vapply(values, function(x) mean(is_number_text(x)), 1)
  if (are_scores(lapply(values, parse_number, comma = "decimal"))) {
    odd <- odd & named
  } else if (length(unique(unlist(values[!odd]))) > max_guessed_classes) {
    odd <- odd & (named | (fit == 0 & lengths(values) > max_guessed_classes))
  }
  if (!any(odd) && all(numeric %in% c(0, 1, NaN))) {
    odd <- numeric %in% 1 & enough & any(numeric %in% 0)
  }
  names(labels)[odd]
}

# Each voter scores on a scale of its own, so scores need share no value. But
# one column of fractions beside yes-or-no votes is as likely a measurement.
are_scores <- function(numbers) {
  fractional <- vapply(numbers, has_fractions, NA)
  is_text <- vapply(numbers, function(x) mean(is.na(x)) > 0.5, NA) %in% TRUE
  binary <- length(unique(unlist(numbers[!fractional]))) <= 2
  any(fractional) && !any(is_text) && !(sum(fractional) == 1 && binary)
}
