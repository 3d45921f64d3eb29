# Which columns of a wide table are voters.

# Columns that describe the item or sum up its votes.
not_voters <- c(
  "note", "notes", "comment", "comments", "remark", "remarks", "reason",
  "reasoning", "explanation", "rationale", "description", "title", "context",
  "query", "category", "subject", "topic", "dataset", "split", "subset",
  "language", "difficulty", "url", "date", "time", "timestamp", "createdat",
  "correct", "majority", "majorityvote", "consensus", "agreement", "total",
  "mean", "average", "confidence", "cost", "latency", "tokens", "run", "seed",
  "unnamed0"
)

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
  if (is.null(roles$voters)) {
    roles$voters <- possible_voters(table, roles)
    check_guessed_voters(table, roles, call)
  }
  roles
}

possible_voters <- function(table, roles) {
  free <- free_columns(table, roles)
  name <- names(table$cells)[free]
  described <- name_key(name) %in% c(unlist(column_aliases), not_voters)
  free[nzchar(name) & !described]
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
  item <- if (!is.null(roles$item)) table$cells[[roles$item]]
  again <- unique(item[duplicated(item) & nzchar(item)])
  doubtful <- voters[has_word(voters, side_words)]
  odd <- odd_columns(table$cells[roles$voters], table$cells[roles$gold])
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
  words <- strsplit(tolower(names), "[^[:alpha:]]+")
  sought <- setdiff(sought, Reduce(intersect, words))
  vapply(words, function(own) any(own %in% sought), NA)
}

# The names of the columns that hold something else than the others do, such as
# a note, a count or a second id.
odd_columns <- function(voters, gold) {
  columns <- lapply(c(voters, gold), function(x) {
    fold_label(x[!grepl(missing_marks, x, ignore.case = TRUE) & nzchar(x)])
  })
  values <- lapply(columns, unique)
  seen <- unlist(values, use.names = FALSE)
  shared <- unique(seen[duplicated(seen)])
  fit <- vapply(columns, function(x) mean(x %in% shared), 1)
  named <- has_word(names(columns), not_voters)
  enough <- lengths(columns) > ifelse(named, 0, 2)
  odd <- fit < 0.25 & enough & length(shared) > 0
  if (length(unique(unlist(values[!odd]))) > max_guessed_classes) {
    odd <- odd & (named | (fit == 0 & lengths(values) > max_guessed_classes))
  }
  numbers <- vapply(values, function(x) mean(!is.na(as_number(x))), 1)
  if (!any(odd) && all(numbers %in% c(0, 1, NaN))) {
    odd <- numbers %in% 1 & enough & any(numbers %in% 0)
  }
  names(voters)[odd[seq_along(voters)]]
}
