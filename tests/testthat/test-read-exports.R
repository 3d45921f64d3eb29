skip_if_not_installed("readr")
skip_if_not_installed("jsonlite")

read_export <- function(name, ...) {
  quiet(read_votes(example_file("exports", name), ...))
}

test_that("a path leads into JSON that stands in a text", {
  content <- "response.body.choices.1.message.content"
  read <- function(lines) {
    read_lines(
      lines,
      item = "custom_id", voter = "response.body.model",
      answer = paste0(content, ".score")
    )
  }
  lines <- readLines(example_file("exports", "openai-batch.jsonl"))
  votes <- read(lines)
  expect_identical(c(table(votes$answer)), c(false = 20L, true = 40L))

  failed <- c(
    '{"custom_id": "q01", "response": null, "error": {"code": "expired"}}',
    '{"custom_id": "q99", "response": {"body": {"error": {"type": "x"}}}}'
  )
  lines[1] <- sub('"content":"(.*true.)"', '"content":"I refuse."', lines[1])
  lines[2] <- sub('t":"(.*true.)"', 't":"```json\\\\n\\1\\\\n```"', lines[2])
  mixed <- read(c(lines, failed))
  expect_identical(mixed$answer, c(NA, votes$answer[-1], NA))
  expect_length(vote_panel(mixed)$items, 31)

  cells <- c("item,voter,answer", paste0("1,", 1:2, ',"{""is"": ', 3:4, '}"'))
  expect_refusal(read_lines(cells), "ambiguous", "\"answer.is\"")
  expect_identical(read_lines(cells, answer = "answer.is")$answer, c("3", "4"))
})

test_that("an error lists the file's own paths", {
  expect_refusal(
    read_export("openai-batch.jsonl"),
    "column", "response.body.choices.message.content.score"
  )
  followed <- read_export(
    "openai-batch.jsonl",
    item = "custom_id", voter = "response.body.model",
    answer = "response.body.choices.message.content.score"
  )
  expect_identical(sum(followed$answer == "true"), 40L)
  expect_refusal(
    read_export("deepeval.json"), "format", "testCases.metricsData.score"
  )
  expect_refusal(
    read_export("mlflow.json", voters = "tone"), "column", "tone/v1/score"
  )
})

test_that("the exports of MLflow, Ragas and DeepEval are panels of scores", {
  judges <- c("tone/v1/score", "facts/v1/score")
  mlflow <- read_export("mlflow.json", item = "inputs", voters = judges)
  scores <- stats::na.omit(as.numeric(mlflow$answer))
  expect_identical(c(length(scores), sum(scores)), c(23, 66))
  expect_identical(read_export("mlflow.json"), mlflow)

  metrics <- c("faithfulness", "answer_relevancy")
  ragas <- read_export("ragas.csv", item = "user_input", voters = metrics)
  expect_identical(read_export("ragas.csv"), ragas)
  panel <- vote_panel(ragas, scale = "score")
  expect_false(has_gold(panel))
  expect_named(panel$item_data, c("response", "reference"))

  deepeval <- read_export(
    "deepeval.json",
    item = "testCases.name", voter = "testCases.metricsData.name",
    answer = "testCases.metricsData.score"
  )
  expect_identical(
    deepeval$answer, c("0.9", "0.8", "0.3", "0.45", "0.7", NA, "1", "0.95")
  )
})

test_that("gold may be named after the answer", {
  votes <- read_case(
    "label-gold.csv",
    item = "_unit_id", voter = "_worker_id", answer = "label"
  )
  expect_identical(sum(!is.na(votes$gold)), 12L)
})

test_that("a NUL and half an emoji stay text", {
  expect_length(unique(read_case("zero-byte.jsonl")$answer), 4)
  expect_identical(nrow(read_case("surrogate.jsonl")), 4L)
  text <- '["\\ud83d\\ude00", "a\\ud83d b", "\\\\u0000", "\\uDE00\\""]'
  expect_identical(
    unlist(read_json_values(text_file(text), NULL)),
    c("\U0001f600", "a\ufffd b", "\\u0000", "\ufffd\"")
  )
})

test_that("Parquet's floats and unsigned integers are what was stored", {
  skip_if_not_installed("nanoparquet", "0.5.1")
  skip_if_not_installed("bit64")
  read <- function(...) {
    path <- tempfile(fileext = ".parquet")
    nanoparquet::write_parquet(
      data.frame(...), path,
      schema = nanoparquet::parquet_schema(
        item = "UINT_64", a = "FLOAT", b = "UINT_32"
      )
    )
    quiet(read_votes(path, voters = c("a", "b")))
  }
  votes <- read(
    item = c(1e19, 2^63, 7), a = c(0.1, -9.9, 1 / 3), b = c(3e9, 2^31, 1)
  )
  expect_identical(
    unique(votes$item), c("10000000000000000000", "9223372036854775808", "7")
  )
  expect_identical(
    votes$answer,
    c("0.1", "3000000000", "-9.9", "2147483648", "0.33333334", "1")
  )
  expect_refusal(read(item = 1:2, a = 1, b = c(2^31, NA)), "format", "\"b\"")
})
