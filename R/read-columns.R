# Finding a table's columns by their names.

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

list_columns <- function(table) {
  first_few(setdiff(names(table$cells), ""), 20)
}

# The position of the column called `name`; letter case matters only to choose
# between several.
named_column <- function(table, name, arg, call) {
  found <- match_column(names(table$cells), name)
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

free_columns <- function(table, roles) {
  setdiff(seq_along(table$cells), unlist(roles))
}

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
