#' Read votes from promptfoo results
#'
#' Reads the file that `promptfoo eval -o results.json` writes, in any of its
#' three versions, or its `.jsonl` form.
#'
#' @section Providers as voters:
#' An item is a test, named by its index, and the answer is the output. A voter
#' is one provider with one prompt, and the provider is its source. A call that
#' failed is an abstention. If every test was run equally often, as with
#' `--repeat`, each repetition is a voter. Votes are checked against a test's
#' `equals` assertion, or else against whether the test passed.
#'
#' @section Assertions as voters:
#' An item is one output under one rubric. The provider and prompt that wrote it
#' are its `system`, and the outputs of a test form a group. The voters are the
#' judges of the model-graded assertions, such as `llm-rubric`, inside an
#' `assert-set` or not, and the answers are `"pass"` and `"fail"`. A judge that
#' crashed or whose reply couldn't be read abstains, though promptfoo logs a
#' failure. With `weight: 0` promptfoo logs a pass, so the answer is whether the
#' score reaches the threshold, or else 0.5.
#'
#' The column `score` has each judge's score, for
#' `vote_panel(votes, scale = "score")`.
#'
#' @inheritSection read_inspect Checks against the log's scores
#' @inheritSection read_votes Limits
#' @param path The path of the results file, as a string.
#' @param voters `"providers"` or `"assertions"`.
#' @param gold The name of the test variable that holds the gold, as a string,
#'   or `FALSE` for none. With `NULL`, the gold for providers is the value of a
#'   test's `equals` assertion, if it has exactly one.
#' @returns The long table (see [read_votes()]), for assertions with the columns
#'   `system` and `score`.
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
  if (!is.null(gold) && !isFALSE(gold)) {
    check_string(gold)
  }
  results <- promptfoo_results(path, call)
  cells <- promptfoo_cells(results)
  cells$gold <- promptfoo_gold(results, gold, voters, call)
  cell_order <- order(cells$position, cells$column)
  cells <- cells[cell_order, ]
  results <- results[cell_order]
  if (voters == "providers") {
    provider_votes(results, cells, gold, path, call)
  } else {
    assertion_votes(results, cells, path, call)
  }
}

promptfoo_results <- function(path, call) {
  values <- read_json_values(path, call, function(x) lapply(x, slim_result))
  top <- values[[1]]
  results <- dig(top, "results", "results") %||% dig(top, "results") %||%
    as_records(values)
  if (!is_json_array(results) || !all(vapply(results, is_result, NA))) {
    stop_file(path, c(
      x = "It isn't a results file of promptfoo.",
      i = "Write one with {.code promptfoo eval -o results.json}."
    ), "format", call)
  }
  if (length(results) == 0) {
    stop_file(path, c(
      x = "It holds no results.",
      i = "Write them with {.code promptfoo eval -o results.json}, or from Node
           with {.code toEvaluateSummary()}."
    ), "no_votes", call)
  }
  results
}

is_result <- function(x) all(c("prompt", "success") %in% names(x))

# Counts of tokens and the like take most of a parsed result's room.
slim_result <- function(x) {
  if (!is_result(x)) {
    return(x)
  }
  x$gradingResult <- list(
    componentResults = dig(x, "gradingResult", "componentResults")
  )
  x[names(x) %in% c(
    "prompt", "promptIdx", "provider", "testCase", "testIdx", "vars",
    "response", "success", "failureReason", "gradingResult"
  )]
}

promptfoo_gold <- function(results, gold, voters, call) {
  if (is_string(gold)) {
    variables <- lapply(results, test_variables)
    known <- unique(unlist(lapply(variables, names)))
    gold <- match_choice(gold, as.character(known), call = call)
    return(vapply(variables, function(x) value_text(x[[gold]]), ""))
  }
  if (is.null(gold) && voters == "providers") {
    return(vapply(results, expected_output, ""))
  }
  rep(NA_character_, length(results))
}

expected_output <- function(result) {
  assertions <- dig_list(result, "testCase", "assert")
  equals <- assertions[each_text(assertions, "type") %in% "equals"]
  if (length(equals) != 1 || !is.null(dig(equals, 1, "transform"))) {
    return(NA_character_)
  }
  value <- value_text(dig(equals, 1, "value"))
  variable <- "^\\{\\{\\s*(\\w+)\\s*\\}\\}$"
  if (grepl(variable, value)) {
    return(value_text(test_variables(result)[[sub(variable, "\\1", value)]]))
  }
  if (grepl("^file://|\\{[{%]", value)) NA_character_ else value
}

# Whether an output passed its one `equals` assertion, or else all that it has.
output_grade <- function(result) {
  grades <- dig_list(result, "gradingResult", "componentResults")
  equals <- grades[each_text(grades, "assertion", "type") %in% "equals"]
  if (length(equals) == 1) {
    dig_text(equals, 1, "score")
  } else {
    if (length(grades) > 0) dig_text(result, "success") else NA_character_
  }
}

provider_votes <- function(results, cells, gold, path, call) {
  answer <- vapply(results, function(result) {
    value_text(dig(result, "response", "output"))
  }, "")
  answer[call_failed(results) | answer %in% "[output stripped]"] <- NA
  if (all(is.na(answer))) {
    stop_file(path, c(
      x = "It holds no outputs: every call failed, or they were stripped.",
      i = "Export it without {.envvar PROMPTFOO_STRIP_RESPONSE_OUTPUT}."
    ), "no_votes", call)
  }
  # With `gold = FALSE` the user has asked for no accuracy.
  grades <- if (!isFALSE(gold)) list(pass = vapply(results, output_grade, ""))
  rows <- vctrs::data_frame(
    item = cells$test, answer = answer, gold = cells$gold,
    source = cells$source, path = path,
    voter = number_names(cells$writer, cells$repetition, "repeat"),
    group = if (any(cells$group != cells$test)) cells$group,
    scores = logged_scores(grades, length(results))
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
