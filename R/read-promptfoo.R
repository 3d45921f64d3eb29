#' Read votes from promptfoo results
#'
#' Reads the file that `promptfoo eval -o results.json` writes, in any of its
#' three versions, or its `.jsonl` form.
#'
#' @section Providers as voters:
#' An item is a test, named by its index, and the answer is the output. A voter
#' is one provider with one prompt, and the provider is its source. A call that
#' failed is an abstention, and a test's own provider votes under its own name.
#' If every test was run equally often, as with `--repeat`, each repetition is a
#' voter. Votes are checked against a test's `equals` assertion, or else against
#' whether the test passed.
#'
#' @section Assertions as voters:
#' An item is one output under one rubric. The provider and prompt that wrote it
#' are its `system`, and the outputs of a test form a group. The voters are the
#' judges of the model-graded assertions, such as `llm-rubric`, inside an
#' `assert-set` or not, and the answers are `"pass"` and `"fail"`. A judge that
#' crashed or whose reply couldn't be read abstains, though promptfoo logs a
#' failure. With `weight: 0` promptfoo logs a pass, so the answer is whether the
#' score reaches the threshold, or else 0.5. The column `score` has each judge's
#' score, for `vote_panel(votes, scale = "score")`.
#'
#' @inheritSection read_inspect Checks against the log's scores
#' @inheritSection read_votes Limits
#' @param path The path of the results file, as a string.
#' @param voters `"providers"` or `"assertions"`.
#' @param gold The name of the test variable that holds the gold, as a string,
#'   or `FALSE` for none. With `NULL`, the gold for providers is the value of a
#'   test's `equals` assertion, if it has exactly one.
#' @returns The long table (see [read_votes()]) with the tests' variables, and
#'   for assertions `system`, `score`, `output` and `rubric`.
#' @family readers
#' @examplesIf rlang::is_installed("jsonlite")
#' path <- system.file("extdata", "promptfoo.json", package = "voteworth")
#' read_promptfoo(path, voters = "assertions", gold = "verdict")
#' @export
read_promptfoo <- function(path, voters = c("providers", "assertions"),
                           gold = NULL) {
  call <- current_env()
  check_file(path)
  voters <- match_choice(voters, c("providers", "assertions"))
  if (!is.null(gold) && !isFALSE(gold)) check_string(gold)
  cells <- promptfoo_cells(promptfoo_results(path, call))
  cells$gold <- NA_character_
  if (is_string(gold)) {
    known <- unique(unlist(lapply(cells$fields, names)))
    gold <- match_choice(gold, as.character(known))
    cells$gold <- vapply(cells$fields, function(x) value_text(x[[gold]]), "")
    cells$fields <- lapply(cells$fields, function(x) x[names(x) != gold])
  }
  if (voters == "providers") {
    provider_votes(cells, gold, path, call)
  } else {
    assertion_votes(cells, path, call)
  }
}

promptfoo_results <- function(path, call) {
  values <- read_json_values(path, call, function(x) lapply(x, slim_result))
  top <- values[[1]]
  results <- dig(top, "results", "results") %||% dig(top, "results") %||%
    as_records(values)
  valid <- is_json_array(results) && all(vapply(results, is_result, NA))
  if (!valid || length(results) == 0) {
    stop_file(path, c(
      x = "It holds no results of promptfoo.",
      i = "Write them with {.code promptfoo eval -o results.json}, or from Node
           with {.code toEvaluateSummary()}."
    ), if (valid) "no_votes" else "format", call)
  }
  results
}

is_result <- function(x) all(c("prompt", "success") %in% names(x))

# Counts of tokens and the like take most of a parsed result's room.
slim_result <- function(x) {
  if (!is_result(x)) {
    return(x)
  }
  x$gradingResult <- dig_list(x, "gradingResult")["componentResults"]
  x[names(x) %in% c(
    "prompt", "promptIdx", "provider", "testCase", "testIdx", "vars",
    "response", "success", "failureReason", "gradingResult"
  )]
}

expected_output <- function(result, variables) {
  assertions <- dig_list(result, "testCase", "assert")
  equals <- assertions[each_text(assertions, "type") %in% "equals"]
  if (length(equals) != 1 || !is.null(dig(equals, 1, "transform"))) {
    return(NA_character_)
  }
  value <- value_text(dig(equals, 1, "value"))
  variable <- "^\\{\\{\\s*(\\w+)\\s*\\}\\}$"
  if (grepl(variable, value)) {
    return(value_text(variables[[sub(variable, "\\1", value)]]))
  }
  if (grepl("^file://|\\{[{%]", value)) NA_character_ else value
}

# Whether an output passed its one `equals` assertion, or else all that it has.
output_grade <- function(result) {
  grades <- dig_list(result, "gradingResult", "componentResults")
  equals <- grades[each_text(grades, "assertion", "type") %in% "equals"]
  dig_text(equals[length(equals) == 1], 1, "score") %|%
    if (length(grades) > 0) dig_text(result, "success") else NA_character_
}

provider_votes <- function(cells, gold, path, call) {
  if (all(is.na(cells$output))) {
    stop_file(path, c(
      x = "It holds no outputs: every call failed, or they were stripped.",
      i = "Export it without {.envvar PROMPTFOO_STRIP_RESPONSE_OUTPUT}."
    ), "no_votes", call)
  }
  if (is.null(gold)) {
    cells$gold <- mapply(expected_output, cells$result, cells$fields)
  }
  # With `gold = FALSE` the user has asked for no accuracy.
  grades <- if (!isFALSE(gold)) vapply(cells$result, output_grade, "")
  rows <- vctrs::data_frame(
    cells[c("gold", "source", "fields")],
    item = cells$test, answer = cells$output, path = path,
    voter = number_names(cells$writer, cells$repetition, "repeat"),
    group = if (any(cells$group != cells$test)) cells$group,
    scores = logged_scores(list(pass = grades), nrow(cells))
  )
  votes <- model_votes(
    rows, "Set {.arg gold} to the variable that holds it, or to {.code FALSE}."
  )
  inform_read(votes, "calls that failed or gave no output", c(
    i = if (is.null(gold) && has_name(votes, "gold")) {
      "The gold is the value of each test's {.code equals} assertion."
    }
  ))
  votes
}
