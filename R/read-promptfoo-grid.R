# The results of promptfoo form a grid: a row a test, and a column a provider
# with a prompt.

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

call_failed <- function(results) {
  each_text(results, "failureReason") %in% "2" |
    !is.na(each_text(results, "response", "error"))
}
