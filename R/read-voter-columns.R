# Which columns of a wide table are voters.

# In "gpt_correct" or "final label", these mark values that can pass for votes.
side_words <- c(
  "correct", "confidence", "conf", "prob", "gold", "truth", "true", "final",
  "majority", "consensus", "agreement"
)

wide_columns <- function(table, roles, given, call) {
  # R and pandas write row names under an empty header.
  if (is.null(roles$item) && names(table$cells)[1] == "") {
    roles$item <- 1L
  }
  if (is.null(roles$item) && !isFALSE(given$item)) {
    stop_lacking(table, "item", call)
  }
  check_one_header(table, roles, call)
  guessed <- is.null(roles$voters)
  if (guessed) roles$voters <- possible_voters(table, roles)
  check_not_nested(table, roles, call)
  check_wide_counts(table, roles, guessed, call)
  if (guessed) {
    if (!isTRUE(table$oriented)) warn_if_transposed(table, roles)
    check_guessed_voters(table, roles, call)
  }
  roles
}

possible_voters <- function(table, roles) {
  free <- free_columns(table, roles)
  name <- names(table$cells)[free]
  free[nzchar(name) & !is_known_name(name)]
}

check_one_header <- function(table, roles, call) {
  first <- vapply(table$cells[roles$item], `[`, "", 1)
  if (any(name_key(first) %in% unlist(column_aliases[c("item", "voter")]))) {
    stop_file(table$path, c(
      x = "Row {table$row[1]} starts with {first_few(first)}, like a second
           header.",
      i = "Delete one of the two, or pass over the upper with {.arg skip}."
    ), "ambiguous", call)
  }
}

check_guessed_voters <- function(table, roles, call) {
  header <- names(table$cells)
  filled <- vapply(table$cells, function(x) any(nzchar(x)), NA)
  unnamed <- setdiff(which(header == "" & filled), 1)
  voters <- header[roles$voters]
  twice <- unique(voters[duplicated(voters)])
  item <- if (!is.null(roles$item)) joined_cells(table, roles$item)
  again <- unique(item[duplicated(item) & nzchar(item)])
  doubtful <- voters[has_word(voters, side_words)]
  odd <- odd_columns(table$cells[roles$voters], table$cells[roles$gold])
  lists <- voters[holds_several(table$cells[roles$voters])]
  problem <- if (length(voters) == 0) {
    "It has no column of votes, only {list_columns(table)}."
  } else if (length(unnamed) > 0) {
    "Column {unnamed[1]} has values but no name."
  } else if (length(twice) > 0) {
    "Several columns are called {first_few(twice)}."
  } else if (length(again) > 0) {
    "It names no voter column, like a wide table, but repeats the items
     {first_few(again)}, like a long one."
  } else if (length(doubtful) > 0) {
    "By name, {first_few(doubtful)} may hold something other than votes."
  } else if (length(lists) > 0) {
    "Each cell under {first_few(lists)} seems to hold a list of answers."
  } else if (length(odd) > 0) {
    "The values under {first_few(odd)} aren't the answers that the other
     columns hold."
  }
  if (!is.null(problem)) {
    stop_file(table$path, c(
      x = problem,
      i = "Name the voters' columns with {.arg voters}, or those of a long
           table with {.arg voter} and {.arg answer}."
    ), "ambiguous", call)
  }
}

# A word that all names have, as in "a_correct" and "b_correct", is no sign.
has_word <- function(names, sought) {
  words <- strsplit(fold_case(names), "[^a-z]+")
  sought <- setdiff(sought, Reduce(intersect, words))
  vapply(words, function(own) any(own %in% sought), NA)
}

# The names of the columns that hold something else than the others do, such as
# a note, a count or a second id.
odd_columns <- function(voters, gold) {
  columns <- lapply(c(voters, gold), function(x) {
    values <- unique(x)
    blank <- grepl(missing_marks, values, ignore.case = TRUE) | values == ""
    at <- match(x, values[!blank], nomatch = 0)
    fold_label(values[!blank])[at]
  })
  values <- lapply(columns, unique)
  numbers <- lapply(values, cell_number)
  seen <- unlist(values, use.names = FALSE)
  shared <- unique(seen[duplicated(seen)])
  is_shared <- vctrs::vec_in(unlist(columns, use.names = FALSE), shared)
  owner <- rep(seq_along(columns), lengths(columns))
  fit <- tabulate(owner[is_shared], length(columns)) / lengths(columns)
  named <- has_word(names(columns), not_voters)
  enough <- lengths(columns) > ifelse(named, 0, 2)
  odd <- fit < 0.25 & enough & length(shared) > 0
  numeric <- vapply(numbers, function(x) mean(!is.na(x)), 1)
  if (are_scores(numbers)) {
    odd <- odd & named
  } else if (length(unique(unlist(values[!odd]))) > max_guessed_classes) {
    odd <- odd & (named | (fit == 0 & lengths(values) > max_guessed_classes))
  }
  if (!any(odd) && all(numeric %in% c(0, 1, NaN))) {
    odd <- numeric %in% 1 & enough & any(numeric %in% 0)
  }
  names(voters)[odd[seq_along(voters)]]
}

# Each voter scores on a scale of its own, so scores need share no value. But
# one column of fractions beside yes-or-no votes is as likely a measurement.
are_scores <- function(numbers) {
  fractional <- vapply(numbers, has_fractions, NA)
  is_text <- vapply(numbers, function(x) mean(is.na(x)) > 0.5, NA) %in% TRUE
  binary <- length(unique(unlist(numbers[!fractional]))) <= 2
  any(fractional) && !any(is_text) && !(sum(fractional) == 1 && binary)
}
