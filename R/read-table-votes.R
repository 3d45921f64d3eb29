# From a table whose columns have their roles to the long table.

table_votes <- function(table, roles, given, second, na, encoding, call) {
  header <- lapply(roles, function(i) names(table$cells)[i])
  if (is.null(roles$voters)) table <- without_blank_votes(table, roles)
  columns <- role_cells(table, roles, call)
  if (any(header[["voter"]] %in% c(table$places, table$key_levels))) {
    guessed <- is.null(given[["voter"]]) && is.null(given$answer)
    check_not_counts(columns, table, guessed, call)
  }
  kept <- kept_cells(table, roles, given, columns, call)
  columns <- c(columns, kept[!names(kept) %in% names(columns)])
  if (!is.null(roles$voters)) {
    columns <- lengthen(columns, table$cells[roles$voters])
  }
  header$kept <- names(kept)
  for (role in names(second)) {
    header$guessed <- !has_name(given, role)
    for (x in second[[role]]) {
      columns <- look_up(x, role, columns, header, na, encoding, call)
      header$guessed <- FALSE
    }
  }
  for (name in setdiff(names(columns), c("item", "voter"))) {
    columns[[name]][columns[[name]] %in% c("", na)] <- NA
  }
  if (all(is.na(columns$answer))) {
    stop_file(table$path, c(x = "Every answer is empty."), "no_votes", call)
  }
  is_role <- names(columns) %in% long_roles
  votes <- exec(new_long_table, !!!columns[is_role])
  votes[names(columns)[!is_role]] <- columns[!is_role]
  with_empty_roles(votes)
}

# A failed request or an empty list has neither a voter nor an answer. Its item
# keeps one row, as an abstention.
without_blank_votes <- function(table, roles) {
  cells <- table$cells[c(roles$voter, roles$answer)]
  blank <- !Reduce(`|`, lapply(cells, nzchar))
  if (!any(blank) || all(blank)) {
    return(table)
  }
  item <- row_ids(table, roles$item)
  keep <- !blank | (!item %in% item[!blank] & !duplicated(item))
  for (j in roles$voter) table$cells[[j]][blank] <- table$cells[[j]][!blank][1]
  table$cells <- lapply(table$cells, `[`, keep)
  table$row <- table$row[keep]
  table
}

role_cells <- function(table, roles, call) {
  problem <- if (!is.null(roles$voters) && !is.null(roles$source)) {
    "A wide table has no place for sources: give {.arg source} a table with the
     columns {.field voter} and {.field source}."
  } else if (length(roles$gold) > 1) {
    "{.arg gold} names several columns. Read several raters as voters, and give
     their names to {.fn vote_panel} as {.arg gold_from}."
  }
  if (!is.null(problem)) stop_voteworth(problem, "argument", call = call)
  single <- roles[names(roles) %in% long_roles]
  columns <- lapply(single, joined_cells, table = table)
  columns$item <- columns$item %||% as.character(seq_along(table$row))
  for (role in intersect(c("item", "voter"), names(columns))) {
    check_ids(columns[[role]], role, roles[[role]], table, call)
  }
  if (is.null(roles$voters)) check_answer_lists(columns, table, roles, call)
  columns
}

# The columns that were asked for, all others with one value an item, and those
# without which vote_panel() couldn't say what tells a voter's repeats apart.
kept_cells <- function(table, roles, given, columns, call) {
  kept <- table$cells[roles$kept]
  new_names <- names2(given$kept)
  names(kept)[nzchar(new_names)] <- new_names[nzchar(new_names)]
  taken <- fold_case(names(kept)) %in% c("", setdiff(long_roles, "group")) |
    duplicated(names(kept)) |
    (names(kept) == "group" & !is.null(roles$group) &
      !roles$kept %in% roles$group)
  if (any(taken)) {
    stop_voteworth(c(
      "An item column can't be called {first_few(names(kept)[taken])}.",
      i = "Rename it, as in {.code item_data = c(dataset = \"source\")}."
    ), "column", call = call)
  }
  spare <- spare_columns(table, roles, given)
  spare <- spare[!names(spare) %in% names(kept)]
  spare <- set_names(table$cells[spare], names(spare))
  spare <- Filter(function(x) any(nzchar(x)), spare)
  if (is.null(roles$voters) && length(spare) > 0) {
    wanted <- vapply(spare, is_constant, NA, vctrs::vec_group_id(columns$item))
    apart <- distinguishing_columns(columns$item, columns$voter, spare[!wanted])
    spare <- spare[wanted | names(spare) %in% apart]
  }
  c(kept, spare)
}
