# Signs that the ids or answers of a table are not what its author meant.

check_ids <- function(id, role, table, call) {
  rows <- table$row[id == ""]
  if (length(rows) > 0) {
    stop_file(table$path, c(
      x = "The {role} is missing in {count_of(length(rows), 'row')}:
           {join_few(utils::head(rows, 5), length(rows))}.",
      i = "Fill it in on every row, merged cells too, or delete the row."
    ), "missing_id", call)
  }
}

warn_if_case_differs <- function(id, role) {
  id <- unique(id)
  twice <- which(duplicated(tolower(id)))
  if (length(twice) > 0) {
    warn_voteworth(c(
      "Kept {role} apart that differ only in letter case, such as
       {first_few(id[tolower(id) == tolower(id[twice[1]])])}.",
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
# is merged with "1", but open answers are compared as they are.
warn_if_spelled_twice <- function(answers, item) {
  classes <- unique(answers)
  decimal <- grep("^-?[0-9]+[.]0+$", classes, value = TRUE)
  if (length(decimal) == 0 || !guess_open(classes, NULL, character())) {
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
  answers <- answers[!is.na(answers)]
  classes <- unique(answers)
  odd <- grepl(missing_marks, classes, ignore.case = TRUE)
  point <- if (any(grepl(".", classes, fixed = TRUE))) "[.]" else ","
  number <- grepl(paste0("^-?[0-9]+(", point, "[0-9]+)?$"), classes)
  if (mean(answers %in% classes[number]) > 0.9) {
    odd <- !number
  }
  if (sum(!odd) <= max_guessed_classes) classes[odd]
}
