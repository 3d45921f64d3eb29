skip_if_not_installed("jsonlite")
skip_if_not_installed("readr")

log_readers <- list(
  read_inspect, read_lm_eval, read_promptfoo, read_label_studio
)

test_that("cut, empty and foreign files are named, and never quoted", {
  cut <- text_file('{"config": {"apiKey": "SECRET', name = "cut.json")
  broken <- text_file('{"config": {"apiKey": "SECRET" 1}}', name = "bad.json")
  foreign <- text_file('{"config": {"apiKey": "SECRET"}}', name = "other.json")
  for (reader in log_readers) {
    for (path in c(cut, broken, foreign)) {
      error <- expect_refusal(reader(path), "format", basename(path))
      expect_no_match(conditionMessage(error), "SECRET")
    }
    expect_refusal(reader(text_file("")), "no_votes", "empty")
    expect_refusal(reader(text_file("item,a", "1,x")), "format")
    expect_refusal(reader("absent.json"), "file")
    expect_refusal(reader(NULL), "argument")
  }
  expect_refusal(read_promptfoo(text_file('{"a": [1,')), "format", "cut short")
})

test_that("a broken line of JSON Lines is named", {
  path <- text_file('{"item": 1, "a": 1}', "", '{"item": 2, "a"')
  expect_refusal(read_votes(path), "format", "Line 3 is cut short")
})

test_that("a gzipped file that is cut short is refused", {
  lines <- c("item,a", paste0(1:5000, ",x"))
  packed <- gzip_bytes(charToRaw(paste(lines, collapse = "\n")))
  for (size in c(length(packed) - 4, 2000:2005)) {
    path <- bytes_file(packed[seq_len(size)], "votes.csv.gz")
    expect_refusal(read_votes(path), "format", "cut short")
  }
})

test_that("size and nesting have limits", {
  path <- bytes_file(gzip_bytes(raw(1e6)), "large.gz")
  expect_refusal(read_bytes(path, NULL, limit = 1e5), "limit", "100,000")
  expect_length(read_bytes(path, NULL, limit = 1e6), 1e6)
  wide <- text_file(paste0("item", strrep(",", 2e5)), "1,x")
  expect_refusal(read_votes(wide), "limit", "100,000 columns")
  deep <- text_file(strrep("[", 1e5), name = "deep.json")
  for (reader in c(log_readers, read_votes)) {
    expect_refusal(reader(deep), "limit", "126 levels")
  }
})

test_that("Python's numbers are read, and strings are left alone", {
  text <- c("NaN \"[", "\\", strrep("[", 300), "12345678901234567890")
  path <- text_file(paste0(
    '{"text": ', as_json(text), ', "a": NaN, "b": -Infinity,',
    '"c": 12345678901234567890, "d": 0.12345678901234567890}'
  ))
  value <- read_json_values(path, NULL)[[1]]
  expect_identical(unlist(value$text), text)
  expect_identical(value[2:4], list(a = NULL, b = "-Infinity", c = text[4]))
  expect_equal(value$d, 0.123456789012)
})
