skip_if_not_installed("jsonlite")

samples_file <- function(lines, model = "m", task = "t", results = NULL,
                         day = 5) {
  folder <- new_folder(model)
  time <- sprintf("2026-01-%02dT10-00-00.5", day)
  if (!is.null(results)) {
    json_file(results, paste0("results_", time, ".json"), folder = folder)
  }
  text_file(
    vapply(lines, as_json, ""),
    name = paste0("samples_", task, "_", time, ".jsonl"), folder = folder
  )
}

choice <- function(id, likelihoods, target, acc, options = c("a", "b", "c"),
                   doc = list(question = id), ...) {
  list(
    doc_id = id, doc = doc, target = target, acc = acc, ...,
    arguments = lapply(options, function(x) list("Q:", paste0(" ", x))),
    filtered_resps = lapply(likelihoods, function(x) list(paste(x), "False"))
  )
}

generated <- function(id, answer, exact_match, target = "So\n#### 1,200", ...) {
  list(
    doc_id = id, doc = list(question = id), target = target, ...,
    filtered_resps = list(answer), exact_match = exact_match
  )
}

read_samples <- function(lines, ...) {
  quiet(read_lm_eval(samples_file(lines), ...))
}

test_that("a folder gives a voter a model", {
  votes <- quiet(read_lm_eval(example_file("lm-eval")))
  expect_identical(votes$voter, rep(c("large", "small"), each = 3))
  expect_identical(votes$answer, c("0", "1", "2", "0", "0", "1"))
  expect_identical(votes$gold, rep(c("0", "1", "2"), 2))
})

test_that("the voter is the given name, the model's name or the folder", {
  lines <- list(generated(0, "1200", 1))
  paths <- c(
    mine = samples_file(lines),
    samples_file(lines, results = list(model_name = "org/model")),
    samples_file(lines, "org__other", day = 6),
    samples_file(lines, "org__other"), samples_file(lines, "org__other")
  )
  expect_identical(
    quiet(read_lm_eval(paths))$voter,
    c("mine", "org/model", "org__other (run 2)", "org__other (run 1)")
  )
})

test_that("the metric decides which option was chosen", {
  line <- choice(
    0, c(-2, -3, -4.5), "1", 0,
    options = c("a", "bb", "\u00e9\u00e9"), acc_norm = 1, acc_bytes = 0
  )
  chosen <- function(metric) read_samples(list(line), metric = metric)$answer
  expect_identical(chosen("acc"), "0")
  expect_identical(chosen("acc_norm"), "1")
  expect_identical(chosen("acc_bytes"), "2")
  line$arguments <- list("Q:", " a")
  expect_refusal(chosen("acc_norm"), "format", "text of each option")

  mutual <- choice(0, c(-Inf, -2, -2, 0, 0, 0), "1", 1, acc_mutual_info = 0)
  expect_identical(read_samples(list(mutual))$answer, "1")
})

test_that("by default the metric is one that the task logs", {
  line <- choice(0, c(-2, -3), "1", NULL, c("a", "bb"), acc_norm = 1)
  path <- samples_file(list(Filter(length, line)))
  expect_message(read_lm_eval(path), "acc_norm")
  expect_accuracy(read_lm_eval(path), 1, 1)
  votes <- warned(read_lm_eval(path, metric = "acc"), "grades_differ")
  expect_identical(c(votes$answer, votes$gold), c("0", "1"))

  line$acc_norm <- NULL
  line$mcc <- list(1, 0)
  votes <- warned(read_samples(list(Filter(length, line))), "not_compared")
  expect_identical(votes$gold, "1")
})

test_that("the gold is a reading of the target that reproduces the grades", {
  gold <- function(targets, ...) {
    read_samples(list(
      choice(0, c(-1, -2, -3), targets[1], 1, ...),
      choice(1, c(-1, -2, -3), targets[2], 0, ...)
    ))$gold
  }
  expect_identical(gold(c("0", "2")), c("0", "2"))
  expect_identical(gold(c("A", "C")), c("0", "2"))
  expect_identical(gold(c("2", "1"), options = c("2", "0", "1")), c("0", "2"))
  expect_identical(gold(c("went", "home")), c("0", "(other)"))
  from_doc <- read_samples(list(
    choice(0, c(-1, -2, -3), "went", 1, doc = list(answer = "1")),
    choice(1, c(-1, -2, -3), "home", 0, doc = list(answer = "3"))
  ))
  expect_identical(from_doc$gold, c("0", "2"))
  soft <- list(choice(0, c(-1, -2, -3), "0", 0.4))
  expect_false(has_name(warned(read_samples(soft), "no_gold"), "gold"))
})

test_that("one voter's right answer is the gold for all", {
  votes <- quiet(read_lm_eval(c(
    a = samples_file(list(choice(0, c(-1, -2, -3), "went", 0))),
    b = samples_file(list(choice(0, c(-3, -2, -1), "went", 1)))
  )))
  expect_identical(votes$gold, c("2", "2"))
})

test_that("generations are compared as the task compares them", {
  votes <- read_samples(list(
    generated(2, "$1,200.", 1), generated(0, "[invalid]", 0),
    generated(1, "12", 0)
  ))
  expect_identical(votes$answer, c(NA, "12", "1200"))
  expect_identical(votes$gold, rep("1200", 3))

  lines <- list(generated(0, "The Nile!", 1, target = "nile"))
  warned(read_samples(lines), "grades_differ")
  results <- list(configs = list(t = list(metric_list = list(list(
    metric = "exact_match", ignore_case = TRUE, ignore_punctuation = TRUE,
    regexes_to_ignore = list("^The ")
  )))))
  votes <- quiet(read_lm_eval(samples_file(lines, results = results)))
  expect_identical(votes$answer, "nile")
})

test_that("filters are views of one vote", {
  lines <- list(
    generated(0, "[invalid]", 0, filter = "strict"),
    generated(0, "1200", 1, filter = "flexible")
  )
  expect_message(read_lm_eval(samples_file(lines)), "flexible")
  expect_identical(read_samples(lines)$answer, NA_character_)
  expect_identical(read_samples(lines, filter = "flexible")$answer, "1200")
  expect_refusal(read_samples(lines, filter = "none"), "argument")
  other <- list(generated(1, "7", 0, filter = "letter"))
  paths <- c(samples_file(lines), samples_file(other, task = "u"))
  expect_identical(
    quiet(read_lm_eval(paths, c("flexible", "letter")))$answer, c("1200", "7")
  )

  unnamed <- lapply(lines, function(line) line[names(line) != "filter"])
  indented <- text_file(jsonlite::prettify(as_json(unnamed)), name = "m.jsonl")
  expect_identical(quiet(read_lm_eval(indented, filter = "2"))$answer, "1200")
})

test_that("documents are joined only if they are the same", {
  first <- choice(0, c(-1, -2, -3), "0", 1, doc_hash = "x")
  changes <- list(
    list(doc = list(question = "other")), list(doc_hash = "y"),
    list(arguments = rev(first$arguments))
  )
  for (change in changes) {
    other <- replace(first, names(change), change)
    paths <- c(samples_file(list(first)), samples_file(list(other), "n"))
    expect_refusal(read_lm_eval(paths), "items_differ")
  }
  other <- replace(first, "doc", list(list(question = "other")))
  paths <- c(samples_file(list(first)), samples_file(list(other), task = "u"))
  votes <- quiet(read_lm_eval(paths))
  expect_identical(votes$item, c("t/0", "u/0"))
  expect_identical(votes$voter, c("m", "m"))
})

test_that("files without one answer a document are refused", {
  expect_refusal(read_samples(list(choice(0, -1, "0", 1))), "no_votes")
  expect_refusal(read_samples(list(generated(0, list("a", "b"), 1))), "format")
})

test_that("any metric is held against the votes", {
  warned(
    read_lm_eval(log_fixture("process-results")), "grades_differ",
    "\"acc\".*0.25 by its votes.*0.75 in the log"
  )
  lines <- list(generated(0, "1200", 1)[1:4])
  warned(read_samples(lines), "not_compared")
  lines[[1]]$bleu <- 41.5
  votes <- warned(read_samples(lines), "grades_differ", "partial")
  expect_identical(votes$score, 41.5)
})

test_that("repeats are reported, and vote on request", {
  folder <- log_fixture("repeats")
  warned(read_lm_eval(folder), "repeats", "repeats = TRUE")
  for (filter in c("first", "maj@3")) {
    votes <- expect_no_warning(
      quiet(read_lm_eval(folder, filter, repeats = TRUE))
    )
    expect_identical(unique(votes$source), c("demo/model-a", "demo/model-b"))
    expect_identical(sort(unname(ballots(votes))), c(
      "12 36 19 9", "12 36 21 9", "12 42 19 8",
      "12 42 21 8", "12 42 21 8", "13 36 21 8"
    ))
  }
  kept <- list(generated(0, list("1200", "12"), 1))
  votes <- warned(read_samples(kept, repeats = TRUE), "not_compared")
  expect_identical(votes$voter, c("m (repeat 1)", "m (repeat 2)"))
  unknown <- list(generated(0, "1200", 1, resps = list(list("A: 1200", "B"))))
  expect_refusal(read_samples(unknown, repeats = TRUE), "format", "results")
})

test_that("a regular expression picks the match and group that Python does", {
  last <- list(regex_pattern = "(-?[$0-9.,]{2,})|(-?[0-9]+)", group_select = -1)
  expect_identical(regex_answer("From 12 take 5", last), "5")
  expect_identical(regex_answer("From 12 take 5", last[1]), "12")
  expect_identical(regex_answer("a1 b2", list(regex_pattern = "b.")), "b2")
  expect_identical(regex_answer(NA_character_, last), "[invalid]")
})

test_that("any of a list of answers is right", {
  expect_accuracy(read_lm_eval(log_fixture("aliases")), c(0.75, 0.5), 4)
  votes <- read_samples(list(
    generated(0, "it's", 1, target = "['b', 'it\\'s']"),
    generated(1, "c", 1, target = list("b", "c")),
    generated(2, "d", 0, target = "b")
  ))
  expect_identical(votes$answer, c("b", "b", "d"))
  literal <- read_samples(list(generated(0, "[1, 2]", 1, target = "[1, 2]")))
  expect_identical(literal$gold, "[1, 2]")
})

test_that("a target that is a position stands for its option", {
  expect_accuracy(read_lm_eval(log_fixture("choice-text")), c(0.75, 0.5), 4)
  gold <- function(template, answer = "wrong") {
    line <- generated(0, answer, answer == "y", target = "1")
    line$doc <- list(a = "x", b = "y", all = list(text = c("x", "y")))
    results <- list(configs = list(t = list(doc_to_choice = template)))
    quiet(read_lm_eval(samples_file(list(line), results = results)))$gold
  }
  templates <- list(c("x", "y"), "{{['x', 'y']}}", "{{[a, b]}}", "{{all.text}}")
  expect_identical(vapply(templates, gold, ""), rep("y", 4))
  expect_identical(gold(NULL, "y"), "y")
  expect_identical(gold(NULL), "1")
})

test_that("a task without answers is left out of a folder", {
  folder <- log_fixture("several-tasks")
  votes <- warned(read_lm_eval(folder), "skipped", "endings")
  expect_accuracy(votes, c(5, 3) / 6, 6)
  expect_identical(unique(votes$task), c("sums", "town"))
  rolling <- generated(0, "-31.5", NULL, word_perplexity = list(-31.5, 9))
  expect_refusal(read_samples(list(rolling)), "no_votes")
})

test_that("tasks that ask other things of one document are kept apart", {
  votes <- expect_accuracy(
    read_lm_eval(log_fixture("same-documents")), c(5, 3) / 6, 6
  )
  expect_identical(votes$group[1:3], votes$group[4:6])
  paths <- c(
    samples_file(list(generated(0, "a", 1, target = "a"))),
    samples_file(list(generated(0, "b", 1, target = "b")), task = "u")
  )
  expect_identical(quiet(read_lm_eval(paths))$item, c("t/0", "u/0"))
  same_letters <- c(
    samples_file(list(choice(0, c(-1, -2, -3), "0", 1))),
    samples_file(list(choice(0, c(-1, -2, -3), "2", 0)), task = "u")
  )
  expect_accuracy(read_lm_eval(same_letters), 0.5, 2)
})

test_that("a run is known by its settings and its time", {
  file <- function(task, day, arguments, shots = 0) {
    right <- grepl("late", arguments)
    line <- generated(0, if (right) "1200" else "7", as.numeric(right))
    line$doc$question <- task
    samples_file(list(line, line), task = task, day = day, results = list(
      config = list(model_args = paste0("token=SECRET,", arguments)),
      configs = set_names(list(list(num_fewshot = shots)), task)
    ))
  }
  votes <- expect_accuracy(read_lm_eval(c(
    file("t", 1, "revision=early"), file("t", 2, "revision=late"),
    file("u", 3, "revision=late", 5), file("u", 4, "revision=early", 5)
  )), c(0, 1), 2)
  expect_setequal(votes$voter, c("m (revision=early)", "m (revision=late)"))
  expect_identical(votes$question, c("t", "t", "u", "u"))
  expect_accuracy(read_lm_eval(c(
    file("t", 1, "peft=early"), file("t", 2, "peft=late"),
    file("u", 3, "peft=late"), file("u", 4, "peft=early")
  )), c(0, 1), 2)
})
