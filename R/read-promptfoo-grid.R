# The results of promptfoo form a grid: a row a test, and a column a provider
# with a prompt.

# A row a result, in the order of the grid: its place, and the names for it.
promptfoo_cells <- function(results) {
  cells <- promptfoo_columns(results)
  cells$fields <- lapply(results, function(result) {
    variables <- dig(result, "testCase", "vars") %||% dig(result, "vars")
    if (is_json_object(variables)) variables else list()
  })
  cells$content <- unlist(Map(function(result, variables) {
    test <- dig_list(result, "testCase")
    fingerprint(value_text(variables), test[c("description", "assert")])
  }, results, cells$fields))
  # Before version 3, a test is known by its variables alone.
  cells$position <- parse_number(each_text(results, "testIdx"))
  if (anyNA(cells$position)) {
    test <- paste(cells$content, occurrence(cells$content, cells$column))
    cells$position <- match(test, unique(test)) - 1
  }
  # An error in grading leaves the output, and only a failed call has none.
  output <- vapply(results, \(x) value_text(dig(x, "response", "output")), "")
  failed <- !is.na(each_text(results, "response", "error"))
  cells$output <- replace(output, failed | output %in% "[output stripped]", NA)
  crashed <- each_text(results, "failureReason") %in% "2"
  cells <- vote_once(
    cells, paste(cells$position, cells$column),
    order(is.na(cells$output), crashed, -seq_along(results))
  )
  cells <- cells[order(cells$position, cells$column), ]
  tests <- cells[!duplicated(cells$position), ]
  test <- match(cells$position, tests$position)
  first <- tests$position[match(tests$content, tests$content)][test]
  # Without variables, which can be stripped, equal tests can't be told.
  has_variables <- all(lengths(cells$fields) > 0)
  repeated <- has_variables && length(unique(table(tests$content))) == 1
  cells$test <- as_label(if (repeated) first else cells$position)
  cells$repetition <- if (repeated) occurrence(tests$content)[test] else 1L
  cells$group <- as_label(if (has_variables) first else cells$position)
  cells
}

promptfoo_columns <- function(results) {
  # A test's own provider, or an output that it gives, replaces the column's.
  own <- lapply(results, function(result) {
    given <- length(dig(result, "testCase", "providerOutput")) > 0
    if (given) "given output" else dig(result, "testCase", "provider")
  })
  is_own <- lengths(own) > 0
  providers <- replace(lapply(results, dig, "provider"), is_own, own[is_own])
  provider <- provider_name(providers)
  provider[is_own] <- provider[is_own] %|% "test's provider"
  prompt <- each_text(results, "prompt", "label") %|%
    each_text(results, "prompt", "display") %|% ""
  pair <- paste(provider, prompt)
  column <- parse_number(each_text(results, "promptIdx"))
  if (anyNA(column)) column <- match(pair, unique(pair))
  # A prompt without a label goes by its text, which makes a poor name.
  long <- nchar(prompt) > 40 | grepl("[\n{]", prompt) | prompt == ""
  number <- match(prompt, unique(prompt[order(column)]))
  prompt[long] <- paste("prompt", number[long])
  column[is_own] <- column[!is_own][match(pair[is_own], pair[!is_own])] %|%
    (max(column) + match(pair[is_own], pair))
  name <- ifelse(
    varies_within(prompt, provider), paste0(provider, " / ", prompt), provider
  )
  name[is.na(provider)] <- prompt[is.na(provider)]
  vctrs::data_frame(
    result = results, column = column, source = provider_model(providers),
    writer = number_names(name, column + 1, "column")
  )
}

# A judge that is among the providers is logged without its id. That of an HTTP
# provider is its address, which can hold a key.
provider_id <- function(providers) {
  fields <- c("id", "modelName", "deploymentName", "scriptPath", "url")
  id <- Reduce(`%|%`, lapply(fields, each_text, records = providers))
  id <- id %|% each_text(providers)
  sub("(://)(?:[^/@]*@)?([^?#]*).*", "\\1\\2", id, perl = TRUE)
}

provider_name <- function(providers) {
  each_text(providers, "label") %|% provider_id(providers)
}

# One script or address can stand for many models, which only labels tell apart.
provider_model <- function(providers) {
  id <- provider_id(providers)
  generic <- grepl("://|^(exec|python|golang|ruby):|^(https?|echo)$", id)
  replace(id, generic, provider_name(providers)[generic])
}
