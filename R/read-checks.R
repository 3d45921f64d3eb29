# Signs that the ids or answers of a table are not what its author meant.

check_ids <- function(id, role, columns, table, call) {
  rows <- unique(table$row[id == ""])
  if (length(rows) > 0) {
    stop_table(table, c(
      x = "The {role} is missing in {count_of(length(rows), 'row')}:
           {join_few(utils::head(rows, 5), length(rows))}.",
      i = "Fill it in on every row, merged cells too, or delete the row."
    ), "missing_id", call)
  }
  if (length(columns) > 1) {
    parts <- list(cells = lapply(table$cells[columns], cell_text))
    alike <- unique(id[varies_within(row_ids(parts, seq_along(columns)), id)])
    if (length(alike) > 0) {
      stop_table(table, c(
        x = "Joining the columns gives different {role}s the same id:
             {first_few(alike)}.",
        i = "Remove the slashes from one of the columns."
      ), "ambiguous", call)
    }
  }
}

# A list of answers is a vote for each of its places, never one answer.
check_answer_lists <- function(columns, table, roles, call) {
  header <- names(table$cells)
  place <- paste0(header[roles$answer], ".*")
  cast <- list(row = table$row, item = columns$item, voter = columns$voter)
  if (any(place %in% table$places) &&
    vctrs::vec_duplicate_any(vctrs::new_data_frame(cast))) {
    stop_file(table$path, c(
      x = "{first_few(header[roles$answer])} lists several answers for one
           voter.",
      i = "If each is a vote, add {first_few(place)} to {.arg voter}. To take
           the first alone, end the path of {.arg answer} with {.val .1}."
    ), "format", call)
  }
  if (all(holds_several(columns[c("voter", "answer")], bare = TRUE))) {
    stop_file(table$path, c(
      x = "Each row seems to list several voters and their answers.",
      i = "Write a row a vote, or save the table as JSON."
    ), "format", call)
  }
  if (any(header[roles[["voter"]]] %in% table$positions)) {
    warn_voteworth(c(
      "Positions in the list stand in for voters.",
      i = "Unless each position is the same voter on every item, figures on
           single voters and pairs mean nothing. If a field names the voters,
           give its path as {.arg voter}."
    ), "positions")
  }
}

# The names of the columns in `others` that tell apart a voter's rows for one
# item. Like a part of an item's id, they have values that voters share.
distinguishing_columns <- function(item, voter, others) {
  n_distinct <- function(...) {
    vctrs::vec_unique_count(vctrs::data_frame(..., .name_repair = "minimal"))
  }
  n_rows <- length(item)
  n_cells <- n_distinct(item, voter)
  if (n_cells == n_rows || length(others) == 0) {
    return(character())
  }
  others <- Filter(function(x) {
    n_split <- n_distinct(item, voter, x)
    n_split > n_cells && n_distinct(item, x) <= 0.75 * n_split
  }, Filter(is.atomic, as.list(others)))
  suffices <- function(...) n_distinct(item, voter, ...) == n_rows
  alone <- Filter(suffices, others)
  if (length(alone) > 0) {
    return(names(alone))
  }
  if (exec(suffices, !!!unname(others))) names(others) else character()
}

warn_if_case_differs <- function(id, role) {
  id <- unique(id)
  key <- fold_case(id)
  twice <- which(duplicated(key))
  if (length(twice) > 0) {
    warn_voteworth(c(
      "Kept {role} apart that differ only in letter case, such as
       {first_few(id[key == key[twice[1]]])}.",
      i = "If they are one, spell them alike."
    ), "id_case")
  }
}
