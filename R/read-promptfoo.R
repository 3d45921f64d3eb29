#' Read votes from promptfoo results
#'
#' Reads the file that `promptfoo eval -o results.json` writes, in any of its
#' three versions, or its `.jsonl` form.
#'
#' @section Providers as voters:
#' An item is a test, named by its index, and the answer is the output. A voter
#' is one provider with one prompt, and the provider is its source. A call that
#' failed is an abstention. If every test was run equally often, as with
#' `--repeat`, each repetition is a voter.
#'
#' @section Assertions as voters:
#' An item is one output under one rubric, and the outputs of a test form a
#' group. The voters are the judges of the model-graded assertions, such as
#' `llm-rubric`, inside an `assert-set` or not, and the answers are `"pass"` and
#' `"fail"`. A judge that crashed or whose reply couldn't be read abstains,
#' though promptfoo logs a failure. With `weight: 0` promptfoo logs a pass, so
#' the answer is whether the score reaches the threshold, or else 0.5.
#'
#' @inheritSection read_votes Limits
#' @param path The path of the results file, as a string.
#' @param voters `"providers"` or `"assertions"`.
#' @param gold The name of the test variable that holds the gold, as a string,
#'   or `FALSE` for none. With `NULL`, the gold for providers is the value of a
#'   test's `equals` assertion, if it has exactly one.
#' @returns The long table: see [read_votes()].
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
    provider_votes(results, cells, is.null(gold), path, call)
  } else {
    assertion_votes(results, cells, path, call)
  }
}

promptfoo_results <- function(path, call) {
  values <- read_json_values(path, call)
  top <- values[[1]]
  results <- dig(top, "results", "results") %||% dig(top, "results") %||%
    as_records(values)
  is_result <- function(x) all(c("prompt", "success") %in% names(x))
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

# A row a result: its place in promptfoo's grid, and the names for it.
promptfoo_cells <- function(results) {
  columns <- promptfoo_columns(results)
  content <- vapply(results, function(result) {
    test <- dig_list(result, "testCase")
    fingerprint(
      value_text(test_variables(result)), test[["description"]],
      test[["assert"]]
    )
  }, "")
  # Before version 3, a test is known by its variables alone.
  position <- as_number(each_text(results, "testIdx"))
  if (anyNA(position)) {
    position <- vctrs::vec_group_id(vctrs::data_frame(
      content = content,
      repetition = occurrence(content, columns$column)
    )) - 1
  }
  position <- as.vector(position)
  tests <- tibble::tibble(position, content)[!duplicated(position), ]
  tests <- tests[order(tests$position), ]
  tests$repetition <- occurrence(tests$content)
  tests$first <- tests$position[match(tests$content, tests$content)]
  test <- tests[match(position, tests$position), ]
  # Without variables, which can be stripped, equal tests can't be told.
  has_variables <- all(lengths(lapply(results, test_variables)) > 0)
  repeated <- has_variables && length(unique(table(tests$content))) == 1
  vctrs::data_frame(
    columns,
    position = position,
    test = as_label(if (repeated) test$first else position),
    repetition = if (repeated) test$repetition else 1L,
    group = as_label(if (has_variables) test$first else position)
  )
}

test_variables <- function(result) {
  variables <- dig(result, "testCase", "vars") %||% dig(result, "vars")
  if (is_json_object(variables)) variables else list()
}

promptfoo_columns <- function(results) {
  providers <- lapply(results, dig, "provider")
  provider <- vapply(providers, provider_name, "")
  prompt <- each_text(results, "prompt", "label") %|%
    each_text(results, "prompt", "display") %|% ""
  column <- as_number(each_text(results, "promptIdx"))
  if (anyNA(column)) {
    column <- as.vector(vctrs::vec_group_id(paste(provider, prompt)))
  }
  # A prompt without a label goes by its text, which makes a poor name.
  long <- nchar(prompt) > 40 | grepl("[\n{]", prompt) | prompt == ""
  number <- match(prompt, unique(prompt[order(column)]))
  prompt[long] <- paste("prompt", number[long])
  name <- ifelse(
    varies_within(prompt, provider), paste0(provider, " / ", prompt), provider
  )
  name[is.na(provider)] <- prompt[is.na(provider)]
  vctrs::data_frame(
    column = column,
    writer = number_names(name, column + 1, "column"),
    source = vapply(providers, provider_model, "")
  )
}

# The id of an HTTP provider is its address, which can hold a key.
provider_id <- function(provider) {
  id <- dig_text(provider, "id") %|% scalar_text(provider)
  sub("(://)(?:[^/@]*@)?([^?#]*).*", "\\1\\2", id, perl = TRUE)
}

provider_name <- function(provider) {
  dig_text(provider, "label") %|% provider_id(provider)
}

# One script or address can stand for many models, which only labels tell apart.
provider_model <- function(provider) {
  id <- provider_id(provider)
  generic <- grepl("://|^(exec|python|golang|ruby):|^(https?|echo)$", id)
  if (generic) provider_name(provider) else id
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

call_failed <- function(results) {
  each_text(results, "failureReason") %in% "2" |
    !is.na(each_text(results, "response", "error"))
}

provider_votes <- function(results, cells, guessed_gold, path, call) {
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
  votes <- new_long_table(
    cells$test, number_names(cells$writer, cells$repetition, "repeat"), answer,
    gold = cells$gold, source = cells$source,
    group = if (any(cells$group != cells$test)) cells$group
  )
  inform_read(votes, "calls that failed or gave no output", c(
    i = if (guessed_gold && has_name(votes, "gold")) {
      "The gold is the value of each test's {.code equals} assertion."
    }
  ))
  votes
}
