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

# Columns that describe the item or sum up its votes.
not_voters <- c(
  "note", "notes", "comment", "comments", "remark", "remarks", "reason",
  "reasoning", "explanation", "rationale", "description", "title", "context",
  "query", "category", "subject", "topic", "dataset", "split", "subset",
  "language", "difficulty", "url", "date", "time", "timestamp", "createdat",
  "correct", "majority", "majorityvote", "consensus", "agreement", "total",
  "mean", "average", "confidence", "cost", "latency", "tokens", "run", "seed",
  "system", "secs", "seconds", "ms", "duration", "elapsed", "length", "price",
  "unnamed0"
)

model_families <- c(
  "gpt", "claude", "gemini", "gemma", "llama", "mistral", "qwen", "deepseek"
)

# For the help page.
list_aliases <- function(role) {
  lists <- column_aliases[sub("weak_", "", names(column_aliases)) == role]
  paste(vapply(lists, paste, "", collapse = ", "), collapse = "; else ")
}

list_columns <- function(table) {
  first_few(setdiff(names(table$cells), ""), 20)
}

is_known_name <- function(name, given = NULL) {
  given <- c(unlist(given), sub("[.].*", "", unlist(given)))
  name_key(name) %in% c(unlist(column_aliases), not_voters, name_key(given))
}

# Whether `names` rather than `others` are the voters: by names such as
# "judge-a" and "q1", or else because there are no more of them.
look_like_voters <- function(names, others, if_alike = TRUE) {
  likeness <- vapply(list(names, others), function(x) {
    first <- sub("[^a-z].*", "", fold_case(x))
    (mean(first %in% c(column_aliases$voter, model_families)) > 0.5) -
      all(first %in% c("q", "question", "item", "task"))
  }, 1)
  if (likeness[1] != likeness[2]) {
    return(likeness[1] > likeness[2])
  }
  if_alike && length(names) <= length(others)
}

# The position of a column that is given by its name or its position.
find_column <- function(column, table, arg, call) {
  header <- names(table$cells)
  found <- if (is.numeric(column)) {
    intersect(seq_along(header), column)
  } else {
    match_column(header, column)
  }
  if (length(found) != 1) {
    stop_file(table$path, c(
      x = "{.arg {arg}} names {describe_value(column)}, and
           {count_of(length(found), 'column')} match it.",
      i = "The columns are {list_columns(table)}.",
      i = path_advice(table),
      i = if (length(header) == 1) "If there are more, set {.arg delim}."
    ), "column", call)
  }
  as.integer(found)
}

path_advice <- function(table) {
  if (length(table$nested) > 0) {
    "Lists or objects are in {first_few(table$nested)}. If one holds the votes,
     name it as {.arg answer}. Name a field inside by its path, as in
     {.val votes.label}, {.val labels.1} or {.val judges.*.verdict}."
  }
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
  lists <- names(table$cells)[holds_several(table$cells, bare = FALSE)]
  stop_file(table$path, c(
    x = "No column is recognised as the {role} among {list_columns(table)}.",
    i = if (length(lists) > 0) {
      "Lists of labels, as under {first_few(lists)}, are read only from JSON and
       Parquet."
    },
    i = "For a row a vote, name the columns with {.arg item}, {.arg voter} and
         {.arg answer}.",
    i = "For a column a voter, name them with {.arg item}, {.arg voters} and,
         if one holds the right answers, {.arg gold}. Where the items have no
         ids, set {.code item = FALSE}.",
    i = "For a row a voter and a column an item, set {.code transpose = TRUE}.",
    i = path_advice(table) %||% "If these aren't the columns' names, set
         {.arg skip} to the number of rows above them, or
         {.code header = FALSE}.",
    i = "Logs of evaluation tools have their own readers: see
         {.code ?read_votes}."
  ), "column", call)
}

# An id may have several parts, but an answer has one.
check_not_nested <- function(table, roles, call) {
  single <- names(table$cells)[unlist(roles[c("answer", "voters", "gold")])]
  nested <- intersect(single, table$nested)
  if (length(nested) > 0) {
    stop_file(table$path, c(
      x = "The values of {first_few(nested)} are not single answers.",
      i = path_advice(table)
    ), "format", call)
  }
}
