skip_if_not_installed("jsonlite")

answer_to <- function(question, ..., type = names(list(...))[1]) {
  list(from_name = question, type = type, value = list(...))
}

annotation <- function(user, ..., extra = list()) {
  c(list(completed_by = user, result = list(...)), extra)
}

task_of <- function(id, ...) {
  list(id = id, data = list(text = id), annotations = list(...))
}

read_tasks <- function(tasks, ...) {
  quiet(read_label_studio(json_file(tasks), ...))
}

yes <- answer_to("q", choices = list("Yes"))

test_that("people and models vote; ground truth is gold and a skip abstains", {
  path <- example_file("label-studio.json")
  expect_identical(quiet(read_label_studio(path))[1:5], tibble::tibble(
    item = rep(c("1", "2"), 3:4),
    voter = c(
      "user 2", "strict", "lenient", "user 2", "user 3", "strict", "lenient"
    ),
    answer = c("Pass", "Pass", "Pass", "Fail", NA, "Fail", "Pass"),
    gold = rep(c("Pass", NA), 3:4), key = rep(c("r1", "r2"), 3:4)
  ))
  models <- quiet(read_label_studio(path, voters = "predictions", item = "key"))
  expect_identical(models$voter, rep(c("strict", "lenient"), 2))
  expect_identical(models$item, c("r1", "r1", "r2", "r2"))
  expect_identical(models$gold, c("Pass", "Pass", NA, NA))
})

test_that("predictions that are only ids are reported", {
  tasks <- list(c(task_of(1, annotation(1, yes)), list(predictions = 1:2)))
  votes <- warned(read_tasks(tasks), "prediction_ids", "snapshot")
  expect_identical(read_tasks(tasks, voters = "annotators"), votes)
  expect_refusal(read_tasks(tasks, voters = "predictions"), "prediction_ids")
})

test_that("each kind of question is read, and one must be chosen", {
  tasks <- list(task_of(1, annotation(
    1,
    answer_to("tags", choices = list("b", "a")),
    answer_to("stars", rating = 4),
    answer_to("tree", taxonomy = list(list("x", "y"))),
    answer_to("why", text = list("Because"), type = "textarea"),
    answer_to("pair", selected = "left", type = "pairwise"),
    answer_to("span", labels = list("Name"), start = 0, end = 4)
  )))
  expect_refusal(
    read_tasks(tasks), "ambiguous", "\"stars\", \"tree\" and \"pair\""
  )
  answer <- function(question) read_tasks(tasks, question)$answer
  expect_identical(
    vapply(c("tags", "stars", "tree", "why"), answer, "", USE.NAMES = FALSE),
    c("a, b", "4", "x > y", "Because")
  )
  expect_identical(answer("pair"), "left")
  expect_refusal(answer("span"), "no_votes", "spans")
  expect_refusal(answer("other"), "argument")
})

test_that("old exports, user objects and bare tasks are read", {
  person <- list(id = 5, email = "someone@example.org")
  votes <- read_tasks(list(
    list(id = 1, completions = list(
      annotation(person, yes), annotation(6, yes, extra = list(skipped = TRUE))
    )),
    task_of(2)
  ))
  expect_identical(votes$item, c("1", "1", "2"))
  expect_identical(votes$voter, c("user 5", "user 6", "user 5"))
  expect_identical(votes$answer, c("Yes", NA, NA))
  expect_identical(read_tasks(task_of(1, annotation(1, yes)))$answer, "Yes")
})

test_that("a storage folder names its files by number alone", {
  folder <- new_folder()
  json_file(task_of(1, annotation(1, yes)), "17", folder = folder)
  expect_identical(quiet(read_label_studio(folder))$answer, "Yes")
})

test_that("JSON-MIN is read once the question is named", {
  row <- function(user, q) {
    list(id = 1, text = "t", annotator = user, annotation_id = user, q = q)
  }
  rows <- list(
    row(1, "Yes"), row(2, list(choices = c("Yes", "No"))),
    row(3, list(list(rating = 3))), row(4, NULL)
  )
  expect_refusal(read_tasks(rows), "ambiguous", "JSON-MIN")
  expect_identical(read_tasks(rows, "q")$answer, c("Yes", "No, Yes", "3", NA))
})

test_that("dependence and contradictions are reported", {
  prompted <- annotation(1, yes, extra = list(parent_prediction = 3))
  warned(read_tasks(list(task_of(1, prompted))), "not_independent", "user 1")
  truth <- function(...) annotation(1, ..., extra = list(ground_truth = TRUE))
  no <- answer_to("q", choices = list("No"))
  expect_refusal(
    read_tasks(list(task_of(1, truth(yes), truth(no)))), "conflict"
  )
  task <- task_of(1, annotation(1, yes))
  other <- replace(task, "data", list(list(text = "other")))
  expect_refusal(read_tasks(list(task, other)), "items_differ")
})

test_that("only equal rankings agree", {
  votes <- quiet(read_label_studio(log_fixture("ranker", "export.json")))
  expect_identical(camps(votes), c("2+1", "1+1+1", "3", "2+1"))
  expect_identical(votes$answer[4], "best: a > b; worst: c")
  ranked <- answer_to("q", ranker = list(q = list("b", "c", "a")))
  expect_identical(
    read_tasks(list(task_of(1, annotation(1, ranked))))$answer, "b > c > a"
  )
  one_bucket <- task_of(
    1, annotation(1, answer_to("q", ranker = list(best = list("a")))),
    annotation(2, answer_to("q", ranker = list(worst = list("a"))))
  )
  expect_identical(camps(read_tasks(list(one_bucket))), "1+1")
})

test_that("the CSV export is read once the question is named", {
  skip_if_not_installed("readr")
  path <- log_fixture("csv", "export.csv")
  expect_refusal(read_label_studio(path), "ambiguous", "\"text\" and \"topic\"")
  votes <- quiet(read_label_studio(path, "topic"))
  expect_identical(camps(votes), c("2+1", "3", "2+1", "1+1"))
  expect_identical(votes$answer[votes$item == "5"], NA_character_)
  expect_identical(votes$answer[8:9], rep("food, service", 2))

  cells <- c('"[{""rating"":4}]"', '"[{""taxonomy"":[[""x"",""y""]]}]"', "[1]")
  path <- text_file(
    "annotation_id\tannotator\tid\tq", paste(1:3, 1:3, 1, cells, sep = "\t"),
    name = "export.tsv"
  )
  expect_identical(
    quiet(read_label_studio(path, "q"))$answer, c("4", "x > y", "[1]")
  )
})

test_that("each image of a task is an item", {
  votes <- quiet(read_label_studio(log_fixture("per-item", "a.json")))
  expect_identical(unique(camps(votes)), "1+1")
  expect_identical(votes$item[1:4], c("1/0", "1/1", "1/0", "1/1"))
  expect_identical(votes$group[1:4], rep("1", 4))
  flat <- list(id = 1, annotator = 1, annotation_id = 1, q = c("cat", "dog"))
  expect_refusal(read_tasks(list(flat), "q"), "ambiguous", "as JSON")
})

test_that("an annotation in two exports votes once, as last edited", {
  version <- function(answer, time, id = 7) {
    task_of(1, annotation(
      1, answer_to("q", choices = list(answer)),
      extra = list(id = id, updated_at = time)
    ))
  }
  exports <- list(version("Yes", "2026-01-01"), version("No", "2026-01-02"))
  expect_identical(read_tasks(exports)$answer, "No")
  expect_identical(read_tasks(rev(exports))$answer, "No")
  exports[[2]] <- version("No", "2026-01-02", id = 8)
  expect_identical(read_tasks(exports)$answer, c("Yes", "No"))
})
