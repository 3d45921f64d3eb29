# The judges of promptfoo's model-graded assertions as voters.

model_graded_types <- c(
  "llm-rubric", "g-eval", "factuality", "model-graded-factuality",
  "model-graded-closedqa", "answer-relevance", "context-faithfulness",
  "context-recall", "context-relevance", "conversation-relevance",
  "search-rubric", "agent-rubric", "trajectory:goal-success", "select-best"
)

assertion_votes <- function(cells, path, call) {
  graded <- lapply(cells$result, assertion_grades)
  grades <- unlist(graded, recursive = FALSE)
  type <- sub("^not-", "", each_text(grades, "assertion", "type"))
  judged <- type %in% model_graded_types
  cell <- rep(seq_along(graded), lengths(graded))[judged]
  rows <- judge_rows(grades[judged], type[judged], cells$result[cell])
  if (all(is.na(rows$answer))) {
    stop_file(path, c(
      x = "It holds no verdict of a model-graded assertion.",
      i = "Give each judge an {.code llm-rubric} assertion with its own
           {.code provider}, and export without
           {.envvar PROMPTFOO_STRIP_GRADING_RESULT}. To let the outputs vote,
           use {.code voters = \"providers\"}."
    ), "no_votes", call)
  }
  cells <- cells[cell, ]
  writer <- number_names(cells$writer, cells$repetition, "repeat")
  output <- cells$test
  if (any(writer != writer[1])) output <- paste0(output, "/", writer)
  item <- number_names(output, number_within(rows$asked, cell), "rubric")
  several <- varies_within(paste(cells$output, rows$asked), cells$test)
  if (any(several & !is.na(cells$gold))) {
    stop_file(path, c(
      x = "A test has one gold, but several outputs or rubrics to judge.",
      i = "Leave out {.arg gold}, and add the gold of each item to the votes."
    ), "shared_gold", call)
  }
  votes <- new_long_table(
    item, judge_names(rows, item), rows$answer,
    gold = cells$gold, source = rows$source,
    group = if (any(varies_within(item, cells$group))) cells$group,
    system = cells$writer, score = rows$score, output = cells$output,
    rubric = rows$rubric
  )
  inform_read(votes, "judges that crashed or gave no readable verdict", c(
    i = if (anyNA(type)) {
      "Left out {count_of(sum(is.na(type)), 'failure')} of unnamed judges."
    }
  ))
  warn_if_apart(votes, "Give each judge the same assertion type and value.")
  with_item_columns(votes, cells$fields)
}

# The distinct values of `x`, numbered within each `key` as they come.
number_within <- function(x, key) {
  id <- paste(key, x)
  first <- !duplicated(id)
  occurrence(key[first])[match(id, id[first])]
}

# A judge that grades one item twice is told apart by its metric, else by its
# settings, else by order.
judge_names <- function(rows, item) {
  twice <- function(name) name %in% name[occurrence(item, name) > 1]
  name <- ifelse(
    twice(rows$judge) & !is.na(rows$metric),
    paste0(rows$judge, " / ", rows$metric), rows$judge
  )
  settings <- replace(number_within(rows$config, name), !twice(name), NA)
  name <- number_names(name, settings, "settings")
  number_names(name, occurrence(item, name), "assertion")
}

# The grades of one result, and one without a verdict for each that is lost.
assertion_grades <- function(result) {
  listed <- unname(dig_list(result, "testCase", "assert"))
  listed <- lapply(listed, function(x) dig(x, "assert") %||% list(x))
  listed <- lapply(unlist(listed, recursive = FALSE), \(x) list(assertion = x))
  # A set is logged as its own entry, and then its children again.
  grades <- Filter(
    function(grade) length(dig(grade, "componentResults")) == 0,
    unname(dig_list(result, "gradingResult", "componentResults"))
  )
  # Older versions log a crashed judge without its assertion.
  unnamed <- lengths(lapply(grades, dig, "assertion")) == 0
  if (length(listed) == length(grades)) grades[unnamed] <- listed[unnamed]
  if (length(grades) == 0) listed else grades
}

judge_rows <- function(grades, type, results) {
  field <- function(...) each_text(grades, "assertion", ...)
  providers <- Map(function(grade, result) {
    provider <- dig(grade, "assertion", "provider") %||%
      dig(result, "testCase", "options", "provider")
    dig(provider, "text") %||% provider
  }, grades, results)
  judge <- provider_name(providers) %|% "default grader"
  score <- parse_number(each_text(grades, "score"))
  # With no weight, promptfoo logs a pass whatever the judge said.
  pass <- ifelse(
    field("weight") %in% "0",
    score >= parse_number(field("threshold")) %|% 0.5,
    as.logical(each_text(grades, "pass"))
  )
  pass[judge_failed(grades, type, judge, score)] <- NA
  rubric <- vapply(grades, \(x) value_text(dig(x, "assertion", "value")), "")
  vctrs::data_frame(
    judge = judge, source = provider_model(providers),
    config = vapply(providers, function(x) fingerprint(dig(x, "config")), ""),
    asked = paste(field("type"), field("transform"), rubric), rubric = rubric,
    metric = field("metric"), answer = c("fail", "pass")[pass + 1],
    score = replace(score, is.na(pass), NA)
  )
}

# Only some graders flag a failure. The others log a score of 0 with the error
# as the reason. Most word a true verdict themselves; where the reason is the
# judge's, which may well be "No output was given", errors are known by their
# start, or by a call that took no tokens when the judge's others all did.
judge_failed <- function(grades, type, judge, score) {
  reason <- each_text(grades, "reason")
  verdict <- paste0(
    "^(The submission does not|Output not selected|",
    "(Recall|Relevance|Context relevance|Faithfulness) \\S+ is )"
  )
  error <- paste0(
    "^(No output$|Could not (extract JSON|perform remote)|Invalid category|",
    "[a-z-]+ produced (a )?malformed|Factuality checker output did not|",
    "(([\\w.]+ ){0,2}API (call |response )?error( \\d+)?|\\w*Error|",
    "Error parsing output|Rate limit exceeded|Malformed response data|",
    "(Ollama|Vertex AI) error|Search rubric evaluation failed)(:|$))"
  )
  worded <- grepl("closedqa|^context-|^answer-|^select-", type)
  tokens <- parse_number(each_text(grades, "tokensUsed", "total"))
  passed <- !score %in% c(0, NA)
  counting <- setdiff(judge[passed], judge[passed & tokens %in% c(0, NA)])
  cached <- parse_number(each_text(grades, "tokensUsed", "cached"))
  unpaid <- tokens %in% 0 & cached %in% c(0, NA) & judge %in% counting
  each_text(grades, "metadata", "graderError") %in% "true" |
    grepl(error, reason, perl = TRUE) |
    score %in% 0 & (unpaid | worded & !grepl(verdict, reason))
}
