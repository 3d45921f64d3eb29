# Which column of a table plays which role.

# `given` holds the user's columns by role, and FALSE for a role that no column
# has. Returns the positions by role. A wide table has `voters`, and the item
# columns are `kept`.
assign_columns <- function(table, given, call) {
  named <- Filter(Negate(isFALSE), given)
  roles <- Map(function(columns, arg) {
    vapply(unname(columns), find_column, 1L, table, arg, call)
  }, named, sub("kept", "item_data", names(named)))
  distinct <- c("item", "voter", "answer", "voters", "gold")
  if (anyDuplicated(unlist(roles[distinct]))) {
    stop_voteworth("Each column can have one role only.", "column", call = call)
  }
  guessed <- c(
    if (is.null(given$voters)) c("voter", "answer"), "item", "gold", "group"
  )
  for (role in setdiff(guessed, names(given))) {
    roles[[role]] <- guess_column(table, role, roles, call)
  }
  roles <- Filter(length, roles)
  if (any(c("voter", "answer") %in% names(roles))) {
    long_columns(table, roles, given, call)
  } else {
    wide_columns(table, roles, given, call)
  }
}

guess_column <- function(table, role, roles, call) {
  found <- columns_for(table, role, free_columns(table, roles))
  voter <- roles[["voter"]]
  if (role == "item") {
    found <- item_columns(table, found, roles, long = length(voter) > 0)
  }
  # Beside "model" and "prediction", "answer" is as likely to be the gold.
  own_name_wins <- role != "answer" ||
    identical(name_key(names(table$cells)[voter]), "voter")
  settle_column(table, role, found, call, own_name_wins)
}

# Columns that tell the same rows apart are one reading, not two. In a long
# table, one that never repeats numbers the rows.
item_columns <- function(table, found, roles, long) {
  own <- found[name_key(names(table$cells)[found]) == "item"]
  if (length(own) > 0) {
    return(own)
  }
  if (long && all(vapply(table$cells[found], anyDuplicated, 1) == 0)) {
    free <- free_columns(table, roles)
    found <- union(found, columns_for(table, "weak_item", free))
  }
  first_rows <- lapply(table$cells[found], function(x) match(x, x))
  repeats <- vapply(first_rows, anyDuplicated, 1) > 0
  possible <- if (long) repeats else !repeats
  found[!duplicated(first_rows) & (possible | !any(possible))]
}

long_columns <- function(table, roles, given, call) {
  if (is.null(roles$voter) && length(table$places) > 0) {
    roles$voter <- match(utils::tail(table$places, 1), names(table$cells))
  }
  lacking <- setdiff(c("item", "voter", "answer"), names(roles))
  if (length(lacking) > 0) {
    stop_lacking(table, lacking[1], call)
  }
  if (is.null(given$source)) {
    roles$source <- guess_column(table, "source", roles, call)
  }
  roles <- Filter(length, roles)
  check_not_nested(table, roles, call)
  check_long_shape(table, roles, given, call)
  if (is.null(given$answer)) {
    check_guessed_answer(table, roles, call)
  }
  roles
}

# Rows that each have an item of their own make no panel.
check_long_shape <- function(table, roles, given, call) {
  if (anyDuplicated(joined_cells(table, roles$item))) {
    return(invisible())
  }
  guessed <- is.null(given[["voter"]]) && is.null(given$answer)
  if (guessed && length(possible_voters(table, roles)) > 1) {
    stop_file(table$path, c(
      x = "It has a row an item, like a wide table, but the columns
           {first_few(names(table$cells)[c(roles$voter, roles$answer)])} of a
           long one.",
      i = "Set {.arg voters} if it is wide, or {.arg voter} if it is long."
    ), "ambiguous", call)
  }
  repeats <- vapply(table$cells[free_columns(table, roles)], anyDuplicated, 1)
  several <- length(unique(joined_cells(table, roles$voter))) > 1
  if (is.null(given$item) && several && any(repeats > 0)) {
    stop_file(table$path, c(
      x = "No two rows have the same
           {first_few(names(table$cells)[roles$item])}, so it may number the
           rows and not name the items.",
      i = "Choose among {list_columns(table)} with {.arg item}."
    ), "ambiguous", call)
  }
}

# A column on which all voters always agree may be the gold, or the text that
# they judged.
check_guessed_answer <- function(table, roles, call) {
  item <- joined_cells(table, roles$item)
  varies <- function(x) any(varies_within(na_if_empty(x), item))
  if (varies(table$cells[[roles$answer]])) {
    return(invisible())
  }
  free <- table$cells[free_columns(table, roles)]
  ignored <- c("", not_voters, column_aliases$item, column_aliases$weak_item)
  rivals <- Filter(varies, free[!name_key(names(free)) %in% ignored])
  if (length(rivals) > 0) {
    stop_file(table$path, c(
      x = "All voters on an item have the same
           {first_few(names(table$cells)[roles$answer])}, but differ in
           {first_few(names(rivals))}.",
      i = "Name the column of votes with {.arg answer}, and any of right answers
           with {.arg gold}."
    ), "ambiguous", call)
  }
}
