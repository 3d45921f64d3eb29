# Which column of a table plays which role.

# Names are compared by name_key(). A role's weak names count only when the
# table has none of its others.
column_aliases <- list(
  item = c(
    "item", "itemid", "task", "taskid", "questionid", "qid", "sampleid",
    "exampleid", "docid", "instanceid", "caseid", "testid", "promptid", "id"
  ),
  weak_item = c(
    "question", "sample", "example", "instance", "case", "prompt", "input",
    "text", "index"
  ),
  voter = c(
    "voter", "voterid", "worker", "workerid", "performer", "judge", "judgeid",
    "judgename", "judgemodel", "model", "modelid", "modelname", "annotator",
    "annotatorid", "rater", "raterid", "grader", "evaluator", "reviewer",
    "labeler", "labeller", "coder", "llm"
  ),
  answer = c(
    "answer", "label", "vote", "verdict", "prediction", "pred", "response",
    "output", "choice", "judgement", "judgment", "decision", "rating", "grade",
    "annotation", "predictedlabel", "predictedanswer", "modelanswer",
    "modeloutput", "modelresponse"
  ),
  weak_answer = c("score", "value", "result", "class"),
  gold = c(
    "gold", "goldlabel", "goldanswer", "truth", "groundtruth", "gt",
    "truelabel", "trueanswer", "correctanswer", "correctlabel", "target",
    "reference", "referenceanswer", "expected", "expectedanswer"
  ),
  source = c("source", "basemodel"),
  group = c("group", "groupid")
)

# For the help page.
list_aliases <- function(role) {
  lists <- column_aliases[sub("weak_", "", names(column_aliases)) == role]
  paste(vapply(lists, paste, "", collapse = ", "), collapse = "; else ")
}

name_key <- function(name) {
  gsub("[\\s_.:-]", "", tolower(name), perl = TRUE)
}

list_columns <- function(table) {
  first_few(setdiff(names(table$cells), ""), 20)
}

# The position of the column called `name`; letter case matters only to choose
# between several.
named_column <- function(table, name, arg, call) {
  header <- names(table$cells)
  found <- which(header == name)
  if (length(found) == 0) {
    found <- which(name_key(header) == name_key(name))
  }
  if (length(found) != 1) {
    stop_file(table$path, c(
      x = "{.arg {arg}} names {first_few(name)}, and {length(found)} columns
           are called that.",
      i = "The columns are {list_columns(table)}."
    ), "column", call)
  }
  found
}

# The positions, among `free`, of the columns whose names suit `role`.
columns_for <- function(table, role, free = seq_along(table$cells)) {
  key <- name_key(names(table$cells))[free]
  found <- free[key %in% column_aliases[[role]]]
  if (length(found) == 0) {
    found <- free[key %in% column_aliases[[paste0("weak_", role)]]]
  }
  found
}

# One of `found`, or none. A column with the role's own name beats the others.
settle_column <- function(table, role, found, call, own_name_wins = TRUE) {
  own <- found[name_key(names(table$cells)[found]) == role]
  if (own_name_wins && length(own) == 1) {
    return(own)
  }
  if (length(found) > 1) {
    stop_file(table$path, c(
      x = "Each of the columns {first_few(names(table$cells)[found])} could be
           the {role}.",
      i = "Choose one with {.arg {role}}, or rename the others."
    ), "ambiguous", call)
  }
  found
}

# `given` holds the user's column names by role, and FALSE for a role that no
# column has. Returns the positions by role; a wide table has `voters`.
assign_columns <- function(table, given, call) {
  named <- Filter(is.character, given)
  roles <- Map(function(names, arg) {
    vapply(names, named_column, 1L, table = table, arg = arg, call = call)
  }, named, names(named))
  if (anyDuplicated(unlist(roles))) {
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

free_columns <- function(table, roles) {
  setdiff(seq_along(table$cells), unlist(roles))
}

guess_column <- function(table, role, roles, call) {
  found <- columns_for(table, role, free_columns(table, roles))
  voter <- roles[["voter"]]
  if (role == "item") {
    found <- item_columns(table, found, roles, long = length(voter) == 1)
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
  lacking <- setdiff(c("item", "voter", "answer"), names(roles))
  if (length(lacking) > 0) {
    stop_lacking(table, lacking[1], call)
  }
  if (is.null(given$source)) {
    roles$source <- guess_column(table, "source", roles, call)
  }
  roles <- Filter(length, roles)
  check_long_shape(table, roles, given, call)
  if (is.null(given$answer)) {
    check_guessed_answer(table, roles, call)
  }
  roles
}

# Rows that each have an item of their own make no panel.
check_long_shape <- function(table, roles, given, call) {
  if (anyDuplicated(table$cells[[roles$item]])) {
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
  several <- length(unique(table$cells[[roles$voter]])) > 1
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
  item <- table$cells[[roles$item]]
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

na_if_empty <- function(x) replace(x, x == "", NA)

stop_lacking <- function(table, role, call) {
  stop_file(table$path, c(
    x = "No column is recognised as the {role} among {list_columns(table)}.",
    i = "For a row a vote, name the columns with {.arg item}, {.arg voter} and
         {.arg answer}.",
    i = "For a column a voter, name them with {.arg item}, {.arg voters} and,
         if one holds the right answers, {.arg gold}.",
    i = "If these aren't the columns' names, set {.arg skip} to the number of
         rows above the header.",
    i = "Logs of evaluation tools have their own readers: see
         {.code ?read_votes}."
  ), "column", call)
}
