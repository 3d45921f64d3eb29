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
  "average", "unnamed0"
)

name_key <- function(name) {
  gsub("[\\s_.:-]", "", tolower(name), perl = TRUE)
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
      i = "The columns are {first_few(header[nzchar(header)], 20)}."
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
  header <- names(table$cells)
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
           {first_few(header[c(roles$voter, roles$answer)])} of a long one.",
      i = "Set {.arg voters} if it is wide, or {.arg voter} if it is long."
    ), "ambiguous", call)
  }
  roles
}

stop_lacking <- function(table, role, call) {
  header <- names(table$cells)
  stop_file(table$path, c(
    x = "No column is recognised as the {role} among
         {first_few(header[nzchar(header)], 20)}.",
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

wide_columns <- function(table, roles, given, call) {
  header <- names(table$cells)
  # R and pandas write row names under an empty header.
  if (is.null(roles$item) && header[1] == "") {
    roles$item <- 1L
  }
  if (is.null(roles$item) && !isFALSE(given$item)) {
    stop_lacking(table, "item", call)
  }
  if (is.null(roles$voters)) {
    roles$voters <- possible_voters(table, roles)
    check_guessed_voters(table, roles, call)
  }
  roles
}

check_guessed_voters <- function(table, roles, call) {
  header <- names(table$cells)
  filled <- vapply(table$cells, function(x) any(nzchar(x)), NA)
  unnamed <- setdiff(which(header == "" & filled), 1)
  voters <- header[roles$voters]
  twice <- unique(voters[duplicated(voters)])
  item <- if (!is.null(roles$item)) table$cells[[roles$item]]
  again <- unique(item[duplicated(item) & nzchar(item)])
  odd <- odd_columns(table$cells[roles$voters], table$cells[roles$gold])
  problem <- if (length(voters) == 0) {
    "It has no column of votes, only {first_few(header[nzchar(header)])}."
  } else if (length(unnamed) > 0) {
    "Column {unnamed[1]} has values but no name."
  } else if (length(twice) > 0) {
    "Several columns are called {first_few(twice)}."
  } else if (length(again) > 0) {
    "It names no voter column, like a wide table, but repeats the items
     {first_few(again)}, like a long one."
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

# Where the other columns share a few classes, the names of those that hold
# something else, such as a note or a count.
odd_columns <- function(voters, gold) {
  columns <- lapply(c(voters, gold), function(x) {
    fold_label(x[!x %in% c("", "NA")])
  })
  seen <- unlist(lapply(columns, unique), use.names = FALSE)
  shared <- unique(seen[duplicated(seen)])
  fit <- vapply(columns, function(x) mean(x %in% shared), 1)
  odd <- fit < 0.25 & lengths(columns) > 2
  classes <- unique(unlist(columns[!odd], use.names = FALSE))
  if (length(shared) == 0 || length(classes) > 26) {
    return(character())
  }
  names(voters)[odd[seq_along(voters)]]
}
