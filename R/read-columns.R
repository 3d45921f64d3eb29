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
    "annotation"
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

# Columns of a wide table that describe the item or sum up its votes.
not_voters <- c(
  "note", "notes", "comment", "comments", "remark", "remarks", "reason",
  "explanation", "rationale", "description", "title", "context", "query",
  "category", "subject", "topic", "dataset", "split", "subset", "language",
  "difficulty", "url", "date", "time", "timestamp", "createdat", "correct",
  "majority", "majorityvote", "consensus", "agreement", "total", "mean",
  "average", "confidence", "cost", "latency", "unnamed0"
)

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
  if (role == "item" && length(found) > 1) {
    found <- distinct_item_columns(table, found, long = length(voter) == 1)
  }
  # Beside "model" and "prediction", "answer" is as likely to be the gold.
  own_name_wins <- role != "answer" ||
    identical(name_key(names(table$cells)[voter]), "voter")
  settle_column(table, role, found, call, own_name_wins)
}

# Columns that tell the same rows apart are one reading, not two. In a long
# table, one that never repeats numbers the rows.
distinct_item_columns <- function(table, found, long) {
  own <- found[name_key(names(table$cells)[found]) == "item"]
  if (length(own) > 0) {
    return(own)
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
  one_vote_each <- !anyDuplicated(table$cells[[roles$item]])
  guessed <- is.null(given[["voter"]]) && is.null(given$answer)
  if (guessed && one_vote_each && length(possible_voters(table, roles)) > 1) {
    stop_file(table$path, c(
      x = "It has a row an item, like a wide table, but the columns
           {first_few(names(table$cells)[c(roles$voter, roles$answer)])} of a
           long one.",
      i = "Set {.arg voters} if it is wide, or {.arg voter} if it is long."
    ), "ambiguous", call)
  }
  roles
}

stop_lacking <- function(table, role, call) {
  stop_file(table$path, c(
    x = "No column is recognised as the {role} among {list_columns(table)}.",
    i = "For a row a vote, name the columns with {.arg item}, {.arg voter} and
         {.arg answer}.",
    i = "For a column a voter, name them with {.arg item}, {.arg voters} and,
         if one holds the right answers, {.arg gold}.",
    i = "Logs of evaluation tools have their own readers: see
         {.code ?read_votes}."
  ), "column", call)
}

possible_voters <- function(table, roles) {
  free <- free_columns(table, roles)
  name <- names(table$cells)[free]
  described <- name_key(name) %in% c(unlist(column_aliases), not_voters)
  free[nzchar(name) & !described]
}
