# The judges of promptfoo's model-graded assertions as voters.

model_graded_types <- c(
  "llm-rubric", "g-eval", "factuality", "model-graded-factuality",
  "model-graded-closedqa", "answer-relevance", "context-faithfulness",
  "context-recall", "context-relevance", "conversation-relevance",
  "search-rubric", "agent-rubric", "trajectory:goal-success", "select-best"
)

assertion_votes <- function(results, cells, path, call) {
  graded <- lapply(results, judge_rows)
  rows <- vctrs::vec_rbind(!!!graded)
  if (nrow(rows) == 0) {
    stop_file(path, c(
      x = "It holds no result of a model-graded assertion.",
      i = "Give each judge an {.code llm-rubric} assertion with its own
           {.code provider}, and export without
           {.envvar PROMPTFOO_STRIP_GRADING_RESULT}."
    ), "no_votes", call)
  }
  cell <- rep(seq_along(graded), vapply(graded, nrow, 1L))
  cells <- cells[cell, ]
  output <- number_names(cells$writer, cells$repetition, "repeat")
  output <- if (all(output == output[1])) {
    cells$test
  } else {
    paste0(cells$test, "/", output)
  }
  item <- number_names(output, rows$rubric, "rubric")
  votes <- new_long_table(
    item, judge_names(rows, item), rows$answer,
    gold = cells$gold, source = rows$source,
    group = if (any(varies_within(item, cells$group))) cells$group,
    system = cells$writer, score = rows$score
  )
  lost <- sum(vapply(graded, attr, 1L, "unnamed"))
  inform_read(votes, "judges that crashed or gave no readable verdict", c(
    i = if (lost > 0) {
      "Left out {count_of(lost, 'failure')} of judges the log doesn't name."
    }
  ))
  if (!anyDuplicated(item)) {
    warn_voteworth(c(
      "No two judges graded an output by the same rubric.",
      i = "Different rubrics ask different questions, so they aren't a panel.
           Give each judge the same assertion type and value."
    ), "no_panel")
  }
  if (has_name(votes, "gold") && any(varies_within(item, cells$test))) {
    warn_voteworth(c(
      "A test's gold was given to each of its outputs and rubrics.",
      i = "If it judges only one of them, leave out {.arg gold}, and give
           {.fn vote_panel} the gold of each item."
    ), "shared_gold")
  }
  votes
}

# A judge that grades one item twice is told apart by metric, else by order.
judge_names <- function(rows, item) {
  twice <- rows$judge %in% rows$judge[occurrence(item, rows$judge) > 1]
  name <- ifelse(
    twice & !is.na(rows$metric), paste0(rows$judge, " / ", rows$metric),
    rows$judge
  )
  number_names(name, occurrence(item, name), "assertion")
}

# A row for each model-graded assertion of one result.
judge_rows <- function(result) {
  listed <- single_assertions(dig_list(result, "testCase", "assert"))
  # A set is logged as its own entry, and then its children again.
  grades <- Filter(
    function(grade) length(dig(grade, "componentResults")) == 0,
    dig_list(result, "gradingResult", "componentResults")
  )
  if (length(grades) == 0 && call_failed(list(result))) {
    grades <- vector("list", length(listed))
  }
  assertions <- lapply(grades, dig, "assertion")
  # Older versions log a crashed judge without its assertion.
  unnamed <- lengths(assertions) == 0
  if (length(listed) == length(grades)) {
    assertions[unnamed] <- listed[unnamed]
  }
  type <- each_text(assertions, "type")
  judged <- which(sub("^not-", "", type) %in% model_graded_types)
  providers <- lapply(assertions[judged], judge_provider, result)
  rubric <- vapply(assertions[judged], function(assertion) {
    fingerprint(assertion[c("type", "value", "transform")])
  }, "")
  answer <- vapply(grades[judged], judge_verdict, "", USE.NAMES = FALSE)
  score <- as_number(each_text(grades[judged], "score"))
  rows <- vctrs::new_data_frame(list(
    judge = vapply(providers, provider_name, "") %|% "default grader",
    source = vapply(providers, provider_model, ""),
    metric = each_text(assertions[judged], "metric"),
    rubric = match(rubric, unique(rubric)),
    answer = answer, score = replace(score, is.na(answer), NA)
  ))
  structure(rows, unnamed = sum(is.na(type)))
}

single_assertions <- function(assertions) {
  unlist(lapply(unname(assertions), function(assertion) {
    is_set <- dig_text(assertion, "type") %in% "assert-set"
    if (is_set) dig_list(assertion, "assert") else list(assertion)
  }), recursive = FALSE)
}

judge_provider <- function(assertion, result) {
  provider <- dig(assertion, "provider") %||%
    dig(result, "testCase", "options", "provider")
  dig(provider, "text") %||% provider
}

judge_verdict <- function(grade) {
  if (judge_failed(grade)) {
    return(NA_character_)
  }
  pass <- if (dig_text(grade, "assertion", "weight") %in% "0") {
    threshold <- as_number(dig_text(grade, "assertion", "threshold")) %|% 0.5
    as_number(dig_text(grade, "score")) >= threshold
  } else {
    as.logical(dig_text(grade, "pass"))
  }
  c("fail", "pass")[pass + 1]
}

# The reasons are matched in full or at their start: a judge's own reason may
# well say "No output was given".
judge_failed <- function(grade) {
  reasons <- paste0(
    "^(No output$|Could not extract JSON|",
    "[a-z-]+ produced (a )?malformed response|",
    "(API (call )?error|Error parsing output|Rate limit exceeded)(:|$))"
  )
  length(dig(grade, "assertion")) == 0 ||
    isTRUE(dig(grade, "metadata", "graderError")) ||
    grepl(reasons, dig_text(grade, "reason"))
}
