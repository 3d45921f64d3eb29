# Which column of a table plays which role, in a file or a data frame.

# `given` holds the user's columns by role, and FALSE for a role that no column
# has. Returns the positions by role. A wide table has `voters`, and the item
# columns that the user named are `kept`.
assign_columns <- function(table, given, call) {
  named <- Filter(Negate(isFALSE), given)
  roles <- Map(function(columns, arg) {
    vapply(unname(columns), find_column, 1L, table, arg, call)
  }, named, sub("kept", "item_data", names(named)))
  if (anyDuplicated(unlist(roles[c("item", "voter", "answer", "voters")]))) {
    stop_voteworth("Each column can have one role only.", "column", call = call)
  }
  assign_rest <- if (is_long(table, roles)) long_columns else wide_columns
  roles <- Filter(length, assign_rest(table, roles, given, call))
  if (!has_name(given, "group")) {
    roles$group <- guess_group(table, roles, call, !has_name(given, "item"))
  }
  Filter(length, roles)
}

# Beside several columns of votes, "model" and "response" are what they judged.
is_long <- function(table, roles) {
  if (any(has_name(roles, c("voters", "voter", "answer")))) {
    return(!has_name(roles, "voters"))
  }
  free <- free_columns(table, roles)
  voter <- column_keys(table, columns_for(table, "voter", free))
  answer <- names(table$cells)[columns_for(table, "answer", free)]
  judges <- names(table$cells)[possible_voters(table, roles)]
  if (length(answer) == 0 && names_labeller(table, free)) voter <- character()
  is_wide <- all(length(judges) > 1, voter %in% item_parts) &&
    !any(answer %in% table$nested) &&
    (min(length(voter), length(answer)) == 0 || sum(names_voter(judges)) > 1)
  length(c(voter, setdiff(name_key(answer), "winner"))) > 0 && !is_wide
}

# Whether a column such as "annotator" says who gave the gold: it has gaps, as
# no column of voters can, or each item has one row without it.
names_labeller <- function(table, free) {
  who <- columns_for(table, "voter", free)
  who <- who[!column_keys(table, who) %in% item_parts]
  if (length(who) == 0 || length(possible_voters(table, list())) < 2) {
    return(FALSE)
  }
  ids <- columns_for(table, "item", free)
  parts <- which(column_keys(table) %in% item_parts)
  all(filled_share(table$cells[who]) < 0.9) ||
    (length(ids) > 0 && length(columns_for(table, "gold")) > 0 &&
       !anyDuplicated(row_ids(table, c(ids, parts))))
}

long_columns <- function(table, roles, given, call) {
  for (role in setdiff(c("voter", "answer", "source"), names(given))) {
    found <- columns_for(table, role, free_columns(table, roles))
    voter <- column_keys(table, roles[["voter"]])
    # Beside a judge's "verdict", "response" is a text and no vote.
    texts <- grepl("(response|output)$", column_keys(table, found))
    if (!any(voter %in% item_parts) && !all(texts)) found <- found[!texts]
    # Beside "model" and "prediction", "answer" is as likely to be the gold.
    own_name_wins <- role != "answer" || identical(voter, "voter")
    roles[[role]] <- settle_column(table, role, found, call, own_name_wins)
  }
  if (length(roles[["voter"]]) == 0) {
    roles$voter <- match(utils::tail(table$places, 1), names(table$cells))
  }
  if (!has_name(given, "item")) roles$item <- guess_item(table, roles, call)
  # Battles need no id, and each may have one of its own.
  needed <- c("voter", if (!has_battles(table)) "item", "answer")
  lacking <- setdiff(needed, names(Filter(length, roles)))
  if (length(lacking) > 0) stop_lacking(table, lacking[1], call)
  if (!has_name(given, "gold")) {
    roles$gold <- guess_gold(table, roles, roles$answer, call)
  }
  check_not_nested(table, roles, call)
  if (!has_name(given, "item")) check_item_repeats(table, roles, call)
  if (!has_name(given, "answer")) {
    if (!has_name(given, "voter")) check_not_wide(table, roles, call)
    check_not_json(table, roles$answer, call)
    check_guessed_answer(table, roles, call)
  }
  roles
}

# The columns that have no role, or that the role's column doesn't repeat, by
# the names under which they can stand in a long table.
spare_columns <- function(table, roles, given) {
  header <- names(table$cells)
  key <- column_keys(table)
  shown <- c(
    if (length(roles$item) > 1) roles$item,
    if (!has_name(given, "group")) roles$group[key[roles$group] != "group"]
  )
  spare <- sort(union(free_columns(table, roles), setdiff(shown, roles$kept)))
  unwanted <- header %in% c("", table$nested, table$places) |
    duplicated(header) | (key == "gold" & !has_name(roles, "gold"))
  spare <- spare[!unwanted[spare]]
  is_role <- fold_case(header[spare]) %in% long_roles
  set_names(spare, paste0(ifelse(is_role, "item_", ""), header[spare]))
}

long_roles <- c("item", "voter", "answer", "gold", "source", "group")

# For the message: which columns were taken, and how to undo a guessed group.
role_notes <- function(table, roles, given, none) {
  header <- names(table$cells)
  header[header == ""] <- "the first"
  single <- roles[intersect(long_roles, names(roles))]
  taken <- Map(argument_text, names(single), lapply(single, \(i) header[i]))
  is_shared <- !has_name(given, "group") &&
    !all(column_keys(table, roles$group) %in% column_aliases$group)
  c(
    if (length(taken) > 0) paste0("Columns: ", toString(taken), "."),
    if (is_shared) {
      paste0(
        "Items that share ", first_few(header[roles$group]), " count as ",
        "related in intervals. If they aren't, set `group = ", none, "`."
      )
    }
  )
}

# An id that no two rows share may only number them.
check_item_repeats <- function(table, roles, call) {
  repeats <- function(columns) anyDuplicated(row_ids(table, columns)) > 0
  is_doubtful <- !"item" %in% column_keys(table, roles$item) &&
    !has_battles(table) &&
    !repeats(roles$item) && max(row_ids(table, roles[["voter"]])) > 1
  rival <- if (is_doubtful) Find(repeats, free_columns(table, roles))
  if (!is.null(rival)) {
    stop_table(table, c(
      x = "No two rows have the same
           {first_few(names(table$cells)[roles$item])}, so it may number the
           rows and not name the items.",
      i = "Choose among {list_columns(table)} with {.arg item}."
    ), "ambiguous", call)
  }
}

# A row an item, or a "model" beside columns that share a few classes.
check_not_wide <- function(table, roles, call) {
  others <- possible_voters(table, roles)
  is_wide <- length(others) > 1 && (
    !anyDuplicated(row_ids(table, roles$item)) ||
      all(column_keys(table, roles[["voter"]]) %in% item_parts) &&
        share_classes(table$cells[others])
  )
  if (is_wide) {
    stop_table(table, c(
      x = "It may have a column for each voter, or a row for each vote.",
      i = "Set {.code {argument_text('voters', names(table$cells)[others])}}, or
           {.code {argument_text('voter', names(table$cells)[roles$voter])}}."
    ), "ambiguous", call)
  }
}

check_not_json <- function(table, column, call) {
  texts <- setdiff(utils::head(table$cells[[column]], 200), "")
  json <- grep("^(```\\w*\\s*)?\\{\\s*\"", texts, value = TRUE)
  if (!is.null(table$path) && length(json) > length(texts) / 2) {
    stop_table(table, c(
      x = "The texts under {first_few(names(table$cells)[column])} hold JSON.",
      i = "Set {.arg answer} to that name for the whole text, or to one of
           {first_few(leaf_paths(json[1], names(table$cells)[column]), 20)}."
    ), "ambiguous", call)
  }
}

# A column on which all voters always agree may be the gold, or the text that
# they judged.
check_guessed_answer <- function(table, roles, call) {
  item <- row_ids(table, roles$item)
  varies <- function(x) any(varies_within(na_if_empty(cell_text(x)), item))
  free <- free_columns(table, roles)
  ignored <- c("", not_voters, column_aliases$item, column_aliases$weak_item)
  free <- free[!column_keys(table, free) %in% ignored]
  if (length(free) == 0 || varies(table$cells[[roles$answer]])) {
    return(invisible())
  }
  rivals <- names(Filter(varies, table$cells[free]))
  if (length(rivals) > 0) {
    stop_table(table, c(
      x = "All voters on an item have the same
           {first_few(names(table$cells)[roles$answer])}, but differ in
           {first_few(rivals)}.",
      i = "Name the column of votes with {.arg answer}, and any of right answers
           with {.arg gold}."
    ), "ambiguous", call)
  }
}
