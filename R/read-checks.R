# Signs that the ids or answers of a table are not what its author meant.

check_ids <- function(id, role, columns, table, call) {
  rows <- unique(table$row[id == ""])
  if (length(rows) > 0) {
    stop_file(table$path, c(
      x = "The {role} is missing in {count_of(length(rows), 'row')}:
           {join_few(utils::head(rows, 5), length(rows))}.",
      i = "Fill it in on every row, merged cells too, or delete the row."
    ), "missing_id", call)
  }
  if (length(columns) > 1) {
    parts <- vctrs::vec_group_id(vctrs::new_data_frame(table$cells[columns]))
    alike <- unique(id[varies_within(parts, id)])
    if (length(alike) > 0) {
      stop_file(table$path, c(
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
  if (holds_several(columns["answer"], holds_several(columns["voter"]))) {
    warn_voteworth(c(
      "Each cell under {first_few(header[roles$answer])} seems to hold a list,
       and was taken for one answer.",
      i = "If each element is a vote, write a row a vote, or save the table as
           JSON."
    ), "answer_lists")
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

check_answers_read <- function(votes, table, call) {
  if (all(is.na(votes$answer))) {
    stop_file(table$path, c(x = "Every answer is empty."), "no_votes", call)
  }
  answers <- c(votes$answer, votes[["gold"]])
  odd <- odd_answers(answers)
  if (length(odd) > 0) {
    warn_voteworth(c(
      "Kept {first_few(odd)} among the answers.",
      i = "List in {.arg na} whatever means no vote, and correct typing errors."
    ), "odd_answers")
  }
  warn_if_spelled_twice(answers, votes$item)
}

# Other software writes "1.0" in a column with gaps. Among a few classes that
# is merged with "1", but open answers are compared as they are. Scores are
# numbers, however they are written.
warn_if_spelled_twice <- function(answers, item) {
  classes <- unique(answers)
  decimal <- grep("^-?[0-9]+[.]0+$", classes, value = TRUE)
  number <- cell_number(setdiff(classes, NA))
  if (length(decimal) == 0 || (!anyNA(number) && has_fractions(number)) ||
    !guess_open(classes, NULL, character())) {
    return(invisible())
  }
  cast <- tibble(item = rep_len(item, length(answers)), answer = answers)
  long <- cast[answers %in% decimal, ]
  short <- tibble(item = long$item, answer = fold_label(long$answer))
  twice <- which(vctrs::vec_in(short, cast))[1]
  if (!is.na(twice)) {
    warn_voteworth(c(
      "Item {first_few(long$item[twice])} has the answers
       {first_few(c(short$answer[twice], long$answer[twice]))}, which count
       as different.",
      i = "Merge such answers with {.fn cluster_answers}."
    ), "number_spelling")
  }
}

missing_marks <- "^(n/?a|nan|null|-+|\u2013|\u2014|\\?|#[a-z/0]+[!?]?)$"

# Among a few classes: marks for a missing value, and text among numbers.
odd_answers <- function(answers) {
  counts <- stats::na.omit(vctrs::vec_count(answers, sort = "location"))
  classes <- counts$key
  odd <- grepl(missing_marks, classes, ignore.case = TRUE)
  has_points <- any(grepl(".", classes, fixed = TRUE))
  number <- is.finite(cell_number(classes)) &
    !(has_points & grepl(",", classes, fixed = TRUE))
  if (sum(counts$count[number]) > 0.9 * sum(counts$count)) {
    odd <- !number
  }
  if (sum(!odd) <= max_guessed_classes) classes[odd]
}
