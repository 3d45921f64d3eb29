skip_if_not_installed("jsonlite")

# Single quotes stand for double ones.
read_json <- function(lines, ...) read_lines(chartr("'", "\"", lines), ...)

votes <- tibble::tibble(
  item = c("p", "p", "q", "q", "r", "r"), voter = rep(c("a", "b"), 3),
  answer = c("x", "y", "y", "y", "x", "x")
)
each_item <- function(template) {
  sprintf(template, c("p", "q", "r"), c("x", "y", "x"), c("y", "y", "x"))
}
enclose <- function(start, parts, end) paste0(start, toString(parts), end)

test_that("positions in a list of labels stand in for voters", {
  read <- function(...) read_case("label-lists.jsonl", item = "pairID", ...)
  listed <- warned(read(answer = "annotator_labels"), "positions")
  expect_identical(listed$voter, rep(as.character(1:5), 6))
  expect_identical(listed$answer[4:6], c("entailment", "neutral", "neutral"))
  expect_identical(listed$gold[5:6], c("entailment", "neutral"))
  expect_refusal(read(), "format", "annotator_labels.*`answer`")
})

test_that("an array may be a voter's name", {
  read <- function(voter) {
    read_case(
      "judge-array.jsonl",
      item = c("question_id", "model", "turn"), voter = voter, answer = "score"
    )
  }
  judged <- read("judge")
  expect_length(unique(judged$item), 8)
  expect_identical(
    unique(judged$voter), c("judge-a/single-v1", "judge-b/single-v1")
  )
  expect_identical(judged$answer[judged$item == "81/small/2"], c("4", "5"))
  expect_identical(unique(read("judge.1")$voter), c("judge-a", "judge-b"))
})

test_that("keys may be voters and items, in either order", {
  path <- test_path("fixtures", "tables", "keyed.json")
  expect_message(keyed <- read_votes(path), "level 1 for the voters")
  expect_identical(keyed$voter, rep(paste0("judge-", letters[1:3]), each = 6))
  expect_identical(keyed$answer[1:7], c("B", "A", "A", "A", "B", "B", "A"))
  expect_identical(
    read_case("keyed.json", item = 1, voter = 2)$item, keyed$voter
  )

  for (record in c(
    "'%s': {'a': '%s', 'b': '%s'}",
    "'%s': {'a': {'vote': '%s', 'reason': ''}, 'b': {'vote': '%s'}}",
    "'%s': [{'judge': 'a', 'vote': '%s'}, {'judge': 'b', 'vote': '%s'}]",
    "'%s': {'notes': 'hard', 'a': '%s', 'b': '%s'}"
  )) {
    document <- enclose("{", each_item(record), "}")
    expect_identical(read_json(document)[1:3], votes, info = record)
    expect_identical(read_json(enclose("{'all':", document, "}"))[1:3], votes)
  }
})

test_that("an object of columns is a table", {
  for (document in c(
    "{'id': ['p', 'q', 'r'], 'a': ['x', 'y', 'x'], 'b': ['y', 'y', 'x']}",
    "{'id': {'0': 'p', '1': 'q', '2': 'r'}, 'a': {'0': 'x', '1': 'y', '2': 'x'},
      'b': {'2': 'x', '1': 'y', '0': 'y'}}"
  )) {
    expect_identical(read_json(document), votes)
  }
})

test_that("a path names a field", {
  forms <- list(
    list("{'id': '%s', 'v': {'a': '%s', 'b': '%s'}}", answer = "v"),
    list(
      "{'m':{'n':'%s'}, 'v':[{'by':'a', 'is':'%s'}, {'by':'b', 'is':'%s'}]}",
      item = "m.n", voter = "v.by", answer = "v.is"
    ),
    list(
      "{'id': '%s', 'v': {'a': {'is': '%s', 'n': 1}, 'b': {'is': '%s'}}}",
      answer = "v.*.is"
    ),
    list(
      "{'id': '%s', 'v': {'by': ['a', 'b'], 'is': ['%s', '%s']}}",
      voter = "v.by", answer = "v.is"
    )
  )
  for (form in forms) {
    records <- each_item(form[[1]])
    expect_no_warning(read <- exec(read_json, records, !!!form[-1]))
    expect_identical(read, votes, info = form[[1]])
    expect_error(read_json(records), "path", class = "voteworth_error")
  }
  wrapped <- enclose("{'v': 2, 'rows': [", each_item(forms[[1]][[1]]), "]}")
  expect_identical(
    read_json(wrapped, item = "rows.id", answer = "rows.v")[1:3], votes
  )
  wide <- read_json(each_item(forms[[1]][[1]]), voters = c("v.a", "v.b"))
  expect_identical(wide$answer, votes$answer)
})

test_that("several labels by one voter are never one answer", {
  records <- each_item("{'id': '%s', 'judge': 'a', 'label': ['%s', '%s']}")
  expect_refusal(read_json(records), "format", "not single answers")
  expect_refusal(read_json(records, answer = "label"), "format", "several")
  apart <- read_json(
    records, voter = c("judge", "label.*"), answer = "label"
  ) |>
    warned("positions")
  expect_identical(apart$voter, rep(c("a/1", "a/2"), 3))
  expect_identical(
    read_json(records, answer = "label.2")$answer, c("y", "y", "x")
  )
  uneven <- "{'id': 1, 'judge': ['a'], 'label': ['x', 'y']}"
  expect_refusal(
    read_json(uneven, voter = "judge", answer = "label"), "format", "length"
  )
})

test_that("batches of lines add up to the whole file", {
  n <- 300
  records <- sprintf("{'item': %d, 'a': 'x', 'b': 'x', 'note': '\u00e9'}", 1:n)
  records[200] <- "{'d': 'x', 'item': 200}"
  records[100] <- "{'e': 'x', 'item': 100}"
  read <- read_json(records)
  expect_identical(read, read_json(enclose("[", records, "]")))
  expect_identical(read$item[read$voter == "d" & !is.na(read$answer)], "200")
  expect_identical(read_json(paste(records, collapse = "\r\n\r\n")), read)
  expect_refusal(read_json(c(records, "", "{'a'")), "format", "Line 302")
  expect_refusal(read_json(c(records, "[1]")), "format", "Record 301")
})

test_that("an item whose list is empty stays, wherever its line is", {
  for (at in c(1, 17)) {
    records <- sprintf("{'id': %d, 'v': {'a': true, 'b': false}}", 1:17)
    records[at] <- sprintf("{'id': %d, 'v': []}", at)
    expect_no_warning(read <- read_json(records, answer = "v"))
    expect_identical(read$answer[read$item == at], NA_character_)
    expect_identical(read$answer[read$item == 2], c("true", "false"))
    expect_identical(unique(read$voter), c("a", "b"))
  }
})

test_that("counts under keys are never taken for voters", {
  yes <- c(5, 0, 3, 1, 4, 2)
  counts <- sprintf("{'yes': %d, 'no': %d}", yes, 5 - yes)
  counts <- sub("'yes': 0, ", "", counts)
  warned(read_json(
    sprintf("{'id': %d, 'n': %s}", 1:6, counts), answer = "n"
  ), "counts")
  keyed <- enclose("{", sprintf("'i%d': %s", 1:6, counts), "}")
  expect_refusal(read_json(keyed), "counts")
})

test_that("keys that name models are the voters, however many", {
  keyed <- sprintf("'%s': {'7': 'x', '8': 'y'}", c("GPT-4o", "claude", "own"))
  expect_identical(
    unique(read_json(enclose("{", keyed, "}"))$item), c("7", "8")
  )
  columns <- read_json("{'a': ['x', 'y'], 'b': ['y', 'y']}", item = FALSE)
  expect_identical(columns$answer, c("x", "y", "y", "y"))
})
