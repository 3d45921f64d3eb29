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
    "inputs", "userinput", "text", "index"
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
  weak_answer = c("score", "value", "result", "class", "winner"),
  gold = c(
    "gold", "goldlabel", "goldanswer", "truth", "groundtruth", "gt",
    "truelabel", "trueanswer", "correctanswer", "correctlabel", "target",
    "reference", "referenceanswer", "expected", "expectedanswer"
  ),
  weak_gold = c(
    "human", "humanlabel", "humanverdict", "humanrating", "humanscore",
    "humangrade", "humananswer", "humanjudgment", "humanjudgement", "expert",
    "expertlabel"
  ),
  source = c("source", "basemodel"),
  group = c("group", "groupid")
)

# The two sides of a battle, such as "model_a" and "left_system".
side_names <- outer(
  c("model", "system", "modelname", "candidate", "player"),
  c("a", "b", "1", "2", "left", "right"),
  function(what, side) paste0(what, side, " ", side, what)
) |>
  strsplit(" ") |>
  unlist()

has_battles <- function(table) {
  key <- column_keys(table)
  "winner" %in% key && sum(key %in% side_names) == 2
}

# Beside a prompt's id, these say which of its items a row is about.
item_parts <- c(
  "system", "systemid", "systemname", "model", "modelid", "modelname",
  "criterion", "aspect", "dimension", "turn", side_names
)

# Items that share one of these are a group.
shared_ids <- c(
  "promptid", "questionid", "qid", "queryid", "conversationid", "docid",
  "documentid"
)
shared_texts <- c("prompt", "question", "query", "userinput")

# Columns that describe the item or sum up its votes.
not_voters <- c(
  "note", "notes", "comment", "comments", "remark", "remarks", "reason",
  "reasoning", "explanation", "rationale", "description", "title", "context",
  "query", "category", "subject", "topic", "dataset", "split", "subset",
  "language", "difficulty", "url", "date", "time", "timestamp", "createdat",
  "correct", "majority", "majorityvote", "consensus", "agreement", "total",
  "mean", "average", "confidence", "cost", "latency", "tokens", "run", "seed",
  "system", "secs", "seconds", "ms", "duration", "elapsed", "length", "price",
  "unnamed0", "criterion", "aspect", "dimension", "turn", "domain", "version",
  "systemid", "systemname"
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

# Programs add columns such as `.group`, which have no role.
column_keys <- function(table, columns = seq_along(table$cells)) {
  name <- as.character(names(table$cells)[columns])
  replace(name_key(name), startsWith(name, "."), ".")
}

is_known_name <- function(name, given = NULL) {
  given <- c(unlist(given), sub("[.].*", "", unlist(given)))
  known <- c(unlist(column_aliases), not_voters, shared_ids, name_key(given))
  name_key(name) %in% known
}

# Which names are such as "judge-a" and "gpt4o".
names_voter <- function(names) {
  first <- sub("[^a-z].*", "", fold_case(names))
  first %in% setdiff(c(column_aliases$voter, model_families), "model")
}

# Whether `names` rather than `others` are the voters: by names such as
# "judge-a" and "q1", or else because there are no more of them.
look_like_voters <- function(names, others, if_alike = TRUE) {
  likeness <- vapply(list(names, others), function(x) {
    first <- sub("[^a-z].*", "", fold_case(x))
    (mean(names_voter(x) | first == "model") > 0.5) -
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
    stop_table(table, c(
      x = "{.arg {arg}} names {describe_value(column)}, and
           {count_of(length(found), 'column')} match it.",
      i = "The columns are {list_columns(table)}.",
      i = if (length(table$key_levels) > 0) {
        "Its keys, such as {first_few(table$cells[[1]][1])}, were read as ids,
         and each level of them as a column."
      },
      i = path_advice(table),
      i = if (length(header) == 1) "If there are more, set {.arg delim}."
    ), "column", call)
  }
  as.integer(found)
}

path_advice <- function(table) {
  if (length(table$nested) > 0) {
    "Lists or objects are in {first_few(table$nested)}. Name one that holds the
     votes as {.arg answer}, or give fields by their paths:
     {join_few(encodeString(table$paths, quote = '\"'))}. In a path, {.val *}
     stands for each key."
  }
}

# The positions, among `free`, of the columns whose names suit `role`.
columns_for <- function(table, role, free = seq_along(table$cells)) {
  key <- column_keys(table, free)
  found <- free[key %in% column_aliases[[role]]]
  if (length(found) == 0) {
    found <- free[key %in% column_aliases[[paste0("weak_", role)]]]
  }
  found
}

# One of `found`, or none. A column with the role's own name beats the others.
settle_column <- function(table, role, found, call, own_name_wins = TRUE) {
  own <- found[column_keys(table, found) == role]
  if (own_name_wins && length(own) == 1) {
    return(own)
  }
  if (length(found) > 1) {
    stop_table(table, c(
      x = "Each of the columns {first_few(names(table$cells)[found])} could be
           the {role}.",
      i = "Give one of them as {.arg {role}}."
    ), "ambiguous", call)
  }
  found
}

# An argument as a user would type it.
argument_text <- function(arg, names) {
  shown <- encodeString(utils::head(names, 8), quote = "\"")
  value <- paste(c(shown, if (length(names) > 8) "..."), collapse = ", ")
  sprintf(if (length(names) == 1) "%s = %s" else "%s = c(%s)", arg, value)
}

free_columns <- function(table, roles) {
  setdiff(seq_along(table$cells), unlist(roles))
}

stop_lacking <- function(table, role, call) {
  in_file <- !is.null(table$path)
  stop_table(table, c(
    x = "No column is recognised as the {role} among {list_columns(table)}.",
    i = "For a row a vote, name the columns with {.arg item}, {.arg voter} and
         {.arg answer}.",
    i = "For a column a voter, name them with {.arg voters} and, if one holds
         the right answers, {.arg gold}.",
    i = path_advice(table),
    i = if (in_file && length(table$nested) == 0) {
      "For a row a voter and a column an item, set {.code transpose = TRUE}.
       If these aren't the columns' names, set {.arg skip} to the number of rows
       above them, or {.code header = FALSE}."
    },
    i = if (in_file) "For logs of evaluation tools, see {.code ?read_votes}."
  ), "column", call)
}

# An id may have several parts, but an answer has one.
check_not_nested <- function(table, roles, call) {
  single <- names(table$cells)[unlist(roles[c("answer", "voters", "gold")])]
  nested <- intersect(single, table$nested)
  if (length(nested) > 0) {
    stop_table(table, c(
      x = "The values of {first_few(nested)} are not single answers.",
      i = path_advice(table)
    ), "format", call)
  }
}
