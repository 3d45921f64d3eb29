skip_if_not_installed("jsonlite")

sample_of <- function(id, answer = "A", value = "C", ...) {
  sample <- list(
    id = id, epoch = 1, input = paste("question", id), target = " A",
    output = list(completion = answer),
    scores = list(choice = list(value = value, answer = answer))
  )
  sample[names(list(...))] <- list(...)
  sample
}

log_of <- function(..., model = "m", status = "success", eval = list()) {
  defaults <- list(task = "t", task_id = "1", created = "1", model = model)
  list(
    status = status, eval = utils::modifyList(defaults, eval),
    samples = list(...)
  )
}

read_logs <- function(logs, ...) {
  quiet(read_inspect(vapply(logs, json_file, ""), ...))
}

graded <- function(id, ...) {
  sample_of(id, scores = lapply(list(...), function(x) {
    if (is.list(x)) x else list(value = x)
  }))
}

test_that("models are the voters and the target is the gold", {
  votes <- quiet(read_inspect(example_file("inspect")))
  expect_identical(votes, tibble::tibble(
    item = rep(c("1", "2", "3"), 2),
    voter = rep(c("example/large", "example/small"), each = 3),
    answer = c("Paris", "Canberra", "Ankara", "Paris", "Sydney", "Istanbul"),
    gold = rep(c("Paris", "Canberra", "Ankara"), 2),
    source = voter, task = "capitals",
    input = paste0("Capital of ", rep(c("France?", "Australia?", "Turkey?"), 2))
  ))
})

test_that("scorers vote on outputs, without gold", {
  votes <- quiet(read_inspect(example_file("inspect"), voters = "scorers"))
  expect_named(votes, c(
    "item", "voter", "answer", "source", "group", "system", "task", "score",
    "output", "input"
  ))
  sydney <- votes[votes$item == "2/example/small", ]
  expect_identical(sydney$answer, c("I", "C"))
  expect_identical(sydney$source, c("example/strict", "example/lenient"))
  expect_identical(sydney$output, c("Sydney", "Sydney"))
  expect_identical(sydney$group, c("2", "2"))
  one <- quiet(
    read_inspect(example_file("inspect"), "scorers", "model_graded_qa1")
  )
  expect_identical(one, votes[votes$voter == "model_graded_qa1", ])
})

test_that("logs of vitals give epochs as voters of one source", {
  folder <- test_path("fixtures", "vitals")
  votes <- quiet(read_inspect(folder))
  expect_identical(unique(votes$item), c("1", "2", "3"))
  expect_identical(
    unique(votes$voter),
    c("openai/large (epoch 1)", "openai/large (epoch 2)", "openai/small")
  )
  expect_identical(
    c(tapply(votes$answer == votes$gold, votes$source, sum)),
    c("openai/large" = 6L, "openai/small" = 1L)
  )
  grades <- quiet(read_inspect(folder, "scorers"))
  expect_identical(grades$answer[7:9], c("C", "I", NA))
})

test_that("failed and withdrawn samples abstain", {
  votes <- read_logs(list(log_of(
    sample_of(10), sample_of(2, scores = NULL, error = list(message = "x")),
    sample_of(3, "", "I"), sample_of(4, invalidation = list(reason = "x"))
  )))
  expect_identical(votes$item, c("2", "3", "4", "10"))
  expect_identical(votes$answer, c(NA, NA, NA, "A"))
  expect_identical(votes$gold, rep("A", 4))
})

test_that("a judge without a readable grade abstains", {
  unreadable <- list(value = "I", explanation = "Grade not found in output")
  log <- log_of(
    graded(1, a = "I", b = unreadable), graded(2, a = "C"),
    graded(3, a = "nan", b = list(value = set_names(list()))),
    graded(4, a = "NA", b = "C")
  )
  path <- text_file(sub("\"nan\"", "NaN", as_json(log)))
  expect_identical(
    quiet(read_inspect(path, "scorers"))$answer,
    c("I", NA, "C", NA, NA, NA, NA, "C")
  )
})

test_that("grades are spelled alike, and an object holds several voters", {
  votes <- read_logs(list(log_of(
    graded(1, a = "C", b = list(value = list(x = TRUE, y = 1)), stars = 1),
    graded(2, a = "I", b = list(value = list(y = 0, x = FALSE)), stars = 5)
  )), "scorers")
  expect_identical(unique(votes$voter), c("a", "b/x", "b/y", "stars"))
  expect_identical(votes$answer, c("C", "C", "C", "1", "I", "I", "I", "5"))
})

test_that("scorers that mix spellings of a grade can agree", {
  log <- log_of(graded(1, a = TRUE, b = "yes"), graded(2, a = FALSE, b = "no"))
  expect_identical(
    read_logs(list(log), "scorers")$answer, c("C", "C", "I", "I")
  )
})

judged_by <- function(...) {
  list(scorers = lapply(c(...), function(judge) {
    list(name = "qa", options = list(model = judge))
  }))
}

test_that("a judge keeps its votes when logs list the judges in other orders", {
  votes <- read_logs(list(
    log_of(graded(1, qa = "C", qa1 = "I"), eval = judged_by("x", "y")),
    log_of(graded(2, qa = "I", qa1 = "C"), eval = judged_by("y", "x"))
  ), "scorers")
  expect_identical(
    split(votes$answer, votes$voter),
    list("qa (x)" = c("C", "C"), "qa (y)" = c("I", "I"))
  )
})

test_that("a judge that graded nothing, and models apart, are reported", {
  log <- log_of(graded(1, qa = "C"), eval = judged_by("x", "y"))
  warned(read_logs(list(log), "scorers"), "silent_scorer", "qa1")
  apart <- list(log_of(sample_of(1)), log_of(sample_of(2), model = "n"))
  warned(read_logs(apart), "no_panel")
})

test_that("a combined score is not taken for a vote", {
  listed <- list(scorers = list(
    list(name = "qa", options = list(model = list("x", "y")))
  ))
  events <- list(
    list(event = "model", model = "m"),
    list(event = "span_begin", type = "scorer"),
    list(event = "model", model = "x"), list(event = "model", model = "y")
  )
  logs <- list(
    log_of(graded(1, qa = "C"), eval = listed),
    log_of(graded(1, multi_scorer = "C")),
    log_of(sample_of(1, events = events))
  )
  for (log in logs) {
    expect_refusal(
      read_logs(list(log), "scorers"), "combined_score", "one scorer a judge"
    )
  }
  mixed <- log_of(graded(1, qa = "C", match = "I"), eval = listed)
  warned(read_logs(list(mixed), "scorers"), "combined_score", "\"qa\"")
  single <- log_of(sample_of(1, events = events[1:3]))
  expect_identical(read_logs(list(single), "scorers")$source, "x")
})

test_that("logs are joined by content, never by position", {
  first <- log_of(sample_of(1))
  other <- sample_of(1, input = "another question")
  expect_refusal(read_logs(list(first, log_of(other))), "items_differ")
  tasks <- read_logs(list(first, log_of(other, eval = list(task = "u"))))
  expect_identical(tasks$item, c("t/1", "u/1"))
  expect_identical(tasks$voter, c("m", "m"))

  chat <- function(id) list(list(id = id, role = "user", content = "Why?"))
  chats <- read_logs(list(
    log_of(sample_of(1, input = chat("x"))),
    log_of(sample_of(1, input = chat("y")), model = "n")
  ))
  expect_identical(chats$item, c("1", "1"))
})

test_that("retries and copies count once, and further runs are voters", {
  failed <- log_of(sample_of(1, "B", "I"), status = "error")
  retry <- log_of(sample_of(1), sample_of(2), eval = list(created = "2"))
  expect_identical(read_logs(list(retry, failed, retry))$answer, c("A", "A"))
  warned(read_logs(list(failed)), "unfinished", "error")

  other_task <- retry
  other_task$eval$task_args <- list(shots = 5)
  both <- warned(read_logs(list(failed, other_task)), "unfinished")
  expect_identical(both$answer, c("B", "A", "A"))

  again <- log_of(sample_of(1, "B", "I"))
  runs <- read_logs(list(again, retry))
  expect_identical(runs$voter, c("m (run 1)", "m (run 2)", "m (run 2)"))
  expect_identical(unique(runs$source), "m")
})

test_that("judges in separate logs meet only on the same output", {
  first <- log_of(graded(1, "qa (x)" = "C"))
  second <- log_of(graded(1, "qa (y)" = "I"))
  same <- read_logs(list(first, second), "scorers")
  expect_identical(same$item, c("1", "1"))
  expect_identical(same$source, c("x", "y"))
  second$samples[[1]]$output$completion <- "B"
  apart <- read_logs(list(first, second), "scorers")
  expect_identical(apart$item, c("1/m (run 1)", "1/m (run 2)"))
})

test_that("the answer's origin is chosen where it isn't clear", {
  two <- list(log_of(graded(
    1,
    a = list(value = "C", answer = "A"), b = list(value = "I", answer = "B")
  )))
  expect_refusal(read_logs(two), "ambiguous", "\"a\" and \"b\"")
  expect_identical(read_logs(two, scorer = "b")$answer, "B")
  expect_refusal(read_logs(two, scorer = "c"), "argument")
  none <- list(log_of(graded(1, a = "C")))
  expect_refusal(read_logs(none), "no_votes", "store no answer")
  expect_identical(read_logs(none, answer = "output")$answer, "A")
  unscored <- list(log_of(sample_of(1, scores = NULL)))
  expect_refusal(read_logs(unscored), "no_votes", "no scores")
  expect_refusal(read_logs(list(log_of())), "no_votes", "no samples")
  old <- sample_of(1, scores = NULL, score = list(value = "C", answer = "A"))
  expect_identical(read_logs(list(log_of(old)))$answer, "A")
})

test_that("grades that answer and gold don't reproduce are reported", {
  warned(read_logs(list(log_of(sample_of(1, "It is A.")))), "grades_differ")
  both <- sample_of(1, "A, C", target = list("C", "A"), choices = list(1, 2, 3))
  expect_identical(read_logs(list(log_of(both)))$gold, "A, C")
})

test_that("a folder's index files are passed over", {
  folder <- new_folder()
  json_file(list(a = list(status = "success")), "logs.json", folder = folder)
  expect_refusal(read_inspect(folder), "format")
  json_file(log_of(sample_of(1)), folder = folder)
  expect_identical(quiet(read_inspect(folder))$answer, "A")
})

archive <- c(
  "_journal/start.json" = as_json(log_of()["eval"]),
  "samples/2_epoch_1.json" = as_json(sample_of(2, "B", "I")),
  "samples/1_epoch_1/sample.json" = as_json(sample_of(1)),
  "samples/1_epoch_1/events/0.json" = "[]",
  "samples/2_epoch_1.json" = as_json(sample_of(2, "D", "I")),
  "header.json" = as_json(log_of()[c("status", "eval")])
)

for (method in c(8, 93)) {
  test_that(paste("an archive packed by method", method, "is read"), {
    skip_if_not_installed("zip")
    if (method == 93) skip_if_not_installed("zstd")
    read <- function(bytes) quiet(read_inspect(bytes_file(bytes, "a.eval")))
    bytes <- zip_bytes(archive, method)
    expect_identical(read(bytes)$answer, c("A", "D"))
    killed <- warned(read(zip_bytes(archive[-6], method)), "unfinished")
    expect_identical(killed, read(bytes))

    expect_refusal(read(utils::head(bytes, -30)), "format", "cut short")
    bytes[200:210] <- as.raw(0)
    expect_refusal(read(bytes), "format", "a.eval")
    expect_refusal(read(zip_bytes(archive, method, 2e9)), "limit")
    expect_refusal(read(zip_bytes(archive, method, 20)), "format", "damaged")
    expect_refusal(read(zip_bytes(c(a.txt = "text"), method)), "format")
  })
}

test_that("judges in the role of grader meet on the same outputs", {
  folder <- log_fixture("grader-roles")
  votes <- quiet(read_inspect(folder, "scorers", "model_graded_qa"))
  expect_identical(unique(votes$item), c("1", "2", "3", "4"))
  expect_identical(unique(votes$source), paste0("demo/judge-", letters[24:26]))
  expect_setequal(ballots(votes), c("C C C I", "C I C I", "C I I I"))
  with_match <- quiet(read_inspect(folder, "scorers"))
  expect_identical(with_match[with_match$voter != "match", ], votes)
  expect_identical(ballots(with_match)[["match"]], "C I I I")

  without_events <- lapply(c("x", "y"), function(judge) {
    roles <- list(model_roles = list(grader = list(model = judge)))
    log_of(graded(1, match = "C", model_graded_qa = "I"), eval = roles)
  })
  expect_identical(
    sort(read_logs(without_events, "scorers")$source), c("match", "x", "y")
  )
  without_events[[2]]$samples[[1]]$output$completion <- "another output"
  warned(read_logs(without_events, "scorers"), "no_panel", "same outputs")
})

test_that("a grade that a person set is a vote", {
  folder <- log_fixture("edited-grade")
  expect_message(read_inspect(folder, "scorers"), "3 grades as edited")
  votes <- quiet(read_inspect(folder, "scorers"))
  expect_identical(unname(ballots(votes)), c("C C C I", "C I C I"))
  commented <- list(value = "I", explanation = "Look again", history = list(
    list(value = "I", explanation = "Grade not found"),
    list(value = "UNCHANGED")
  ))
  overwritten <- list(value = "C", explanation = "Grade not found")
  log <- log_of(graded(1, a = commented, b = overwritten))
  expect_identical(read_logs(list(log), "scorers")$answer, c(NA, "C"))
})

test_that("partial scores and scores with several keys are reported", {
  votes <- warned(
    read_inspect(log_fixture("fractional-score")), "grades_differ",
    "\"f1\".*0.25 by its votes.*0.85 in the log.*partial"
  )
  expect_equal(as.vector(tapply(votes$score, votes$voter, mean)), c(0.85, 0.5))
  warned(
    read_inspect(log_fixture("dictionary-score")), "grades_differ",
    "rubric/correct"
  )
  keyed <- sample_of(1, value = list(style = 0.3, correct = TRUE))
  expect_no_warning(read_logs(list(log_of(keyed))))
})

test_that("a right answer in another format is the gold", {
  expect_accuracy(read_inspect(log_fixture("numeric-match")), c(1, 0.5), 4)
  votes <- read_logs(list(log_of(
    sample_of(1, "1.2346e+06", target = "$1,234,567"),
    sample_of(2, "1.2346e+06", "I", target = "1234567"),
    sample_of(3, "the nile.", target = list("Nile", "The Nile"))
  )))
  expect_identical(votes$answer, c("$1,234,567", "1.2346e+06", "Nile"))
})

test_that("a spelling doesn't tell right answers from wrong ones", {
  answers <- c("(A)", "(A)", "-1", "1", "1/2", "12", ".5", "5", "x.", "X")
  answers <- c(answers, "A-", "C", "C#")
  samples <- Map(
    sample_of, 1:13, answers, rep(c("C", "I"), c(1, 12)),
    target = rep(c("A", "B"), c(1, 12))
  )
  expect_identical(
    read_logs(list(exec(log_of, !!!samples)))$answer,
    c("A", "A", answers[3:8], "x.", "x.", answers[11:13])
  )
})

test_that("votes that can't be compared with the log are reported", {
  read <- function(..., answer = "scorer") {
    read_logs(list(log_of(sample_of(1, ...))), answer = answer)
  }
  warned(read(target = ""), "no_gold")
  warned(read(value = "good"), "not_compared")
  warned(read(scores = NULL, answer = "output"), "not_compared")
  warned(read(value = "N"), "grades_differ")
  warned(read(value = "P"), "grades_differ", "partial")
  warned(read(output = NULL, answer = "output"), "grades_differ")
})

test_that("models agree by the text of shuffled choices", {
  votes <- expect_accuracy(
    read_inspect(log_fixture("shuffled-choices")), c(0.75, 0.5, 0.25), 4
  )
  expect_identical(camps(votes), c("3", "2+1", "2+1", "2+1"))

  withr::local_seed(1)
  picks <- replicate(4, sample(30, 2), simplify = FALSE)
  logs <- lapply(seq_along(picks), function(i) {
    order <- if (i == 1) 1:30 else sample(30)
    mark <- function(x) c(LETTERS, 1:4)[sort(match(x, order))]
    log_of(model = paste("model", i), sample_of(
      1, toString(mark(picks[[i]])), "I",
      choices = paste("option", order), target = mark(7)
    ))
  })
  expect_identical(
    read_logs(logs)$answer,
    vapply(picks, function(x) toString(c(LETTERS, 1:4)[sort(x)]), "")
  )
  lower_case <- list(
    log_of(sample_of(1, "B", "I", choices = c("x", "y", "z"))),
    log_of(sample_of(1, "c", "I", choices = c("x", "z", "y")), model = "n")
  )
  expect_identical(read_logs(lower_case)$answer, c("B", "B"))
  logs[[2]]$samples[[1]]$target <- "no letter"
  expect_refusal(read_logs(logs), "items_differ")
})

test_that("numeric grades keep every digit", {
  log <- log_of(graded(1, a = "?", b = 1, c = "P"), graded(2, a = 0, b = 7.5))
  text <- sub("\"?\"", "0.30000000000000004", as_json(log), fixed = TRUE)
  votes <- quiet(read_inspect(text_file(text), "scorers"))
  expect_identical(votes$score, c(0.1 + 0.2, 1, 0.5, 0, 7.5, NA))
  expect_identical(as.numeric(votes$answer[-3]), votes$score[-3])
  for (voters in list(c("a", "b"), c("a", "b", "c"))) {
    some <- votes[votes$voter %in% voters, ]
    panel <- suppressWarnings(quiet(vote_panel(some, scale = "score")))
    expect_identical(as.data.frame(panel)$answer, c(0.1 + 0.2, 1, 0, 7.5))
  }
})

test_that("judged outputs have their system, and their prompt as the group", {
  votes <- quiet(read_inspect(example_file("leaderboard"), "scorers"))
  items <- unique(votes[c("item", "system", "group", "task")])
  expect_identical(anyDuplicated(items$item), 0L)
  expect_identical(c(table(items$system, items$group)), rep(1L, 750))
  gold <- utils::read.csv(example_file("leaderboard-gold.csv"))
  expect_true(all(gold$item %in% items$item))

  epochs <- log_of(sample_of(1), sample_of(1, epoch = 2))
  votes <- read_logs(list(epochs), "scorers")
  expect_identical(votes$item, c("1/m (epoch 1)", "1/m (epoch 2)"))
  expect_identical(votes$system, c("m", "m"))
})

test_that("judges' logs of several systems lead to each system's mean", {
  votes <- quiet(read_inspect(example_file("leaderboard"), "scorers"))
  gold <- utils::read.csv(example_file("leaderboard-gold.csv"))
  means <- estimate_mean(
    merge(votes, gold, all.x = TRUE), "system", c(C = 1, I = 0)
  )
  means <- means[means$estimator == "gold", ]
  by_hand <- tapply(gold$gold == "C", sub(".*/", "", gold$item), mean)
  expect_equal(means$estimate, as.vector(by_hand[means$system]))
})

test_that("a run is known by its settings, whatever the order of the files", {
  files <- list.files(log_fixture("settings"), full.names = TRUE)
  runs <- paste0("demo/model-a (reasoning_effort=", c("high", "low"), ")")
  for (order in list(1:4, c(3, 1, 4, 2))) {
    votes <- quiet(read_inspect(files[order], "scorers"))
    expect_equal(c(tapply(votes$score, votes$system, mean)[runs]), 1:0,
      ignore_attr = TRUE
    )
    votes <- expect_accuracy(read_inspect(files[order]), c(1, 0), 6)
    expect_setequal(votes$voter, runs)
  }
  votes <- warned(read_inspect(log_fixture("not-a-retry")), "unfinished")
  expect_identical(as.vector(table(votes$voter)[runs]), 4:3)
})

test_that("a task's own settings tell runs apart only on the same samples", {
  log <- function(id, answer, created, prompt) {
    sample <- sample_of(id, answer, if (answer == "A") "C" else "I")
    eval <- list(task = paste(id), created = created, task_args = prompt)
    log_of(sample, eval = eval)
  }
  terse <- list(prompt = "SECRET")
  wordy <- list(prompt = "Think")
  crossed <- list(
    log(2, "B", "4", terse), log(1, "A", "2", wordy),
    log(2, "A", "3", wordy), log(1, "B", "1", terse)
  )
  expect_identical(
    ballots(read_logs(crossed)), c("m (run 1)" = "B B", "m (run 2)" = "A A")
  )
  expect_identical(read_logs(crossed[1:2])$voter, c("m", "m"))
})

test_that("equal runs are numbered by time, and a launch stays together", {
  log <- function(id, answer, launch, created) {
    eval <- list(task = paste(id), run_id = launch, created = created)
    log_of(sample_of(id, answer, "I"), eval = eval)
  }
  votes <- read_logs(list(
    log(1, "B", "later", "2026-01-01T09:00:00-05:00"),
    log(2, "B", "later", "2026-01-01T09:00:01-05:00"),
    log(1, "D", "first", "2026-01-01T10:00:00+00:00")
  ))
  expect_identical(ballots(votes), c("m (run 1)" = "D", "m (run 2)" = "B B"))
})

test_that("a sample in several logs votes once, as the latest has it", {
  folder <- log_fixture("rescored-copy")
  expect_identical(c(table(quiet(read_inspect(folder))$voter)), c(
    "demo/model-a" = 4L, "demo/model-b" = 4L
  ))
  votes <- quiet(read_inspect(folder, "scorers"))
  expect_identical(c(table(votes$voter)), c(includes = 4L, match = 8L))

  first <- log_of(sample_of(1, uuid = "u"), sample_of(2, uuid = "v"))
  unscored <- edited <- withdrawn <- first
  unscored$samples[[1]]$scores <- unscored$samples[[2]]$scores <- NULL
  expect_identical(
    expect_no_warning(read_logs(list(unscored, first))), read_logs(list(first))
  )
  edited$samples[[1]]$scores$choice <- list(
    value = "I", history = list(list(value = "C"), list(value = "I"))
  )
  withdrawn$samples[[2]]$invalidation <- list(reason = "leaked")
  for (order in list(1:2, 2:1)) {
    grades <- read_logs(list(first, edited)[order], "scorers")
    expect_identical(grades$answer, c("I", "C"))
    votes <- read_logs(list(first, withdrawn)[order])
    expect_identical(votes$answer[order(votes$item)], c("A", NA))
  }
})

test_that("a retry completes its run, and grades stay with their output", {
  failed <- log_of(
    graded(1, a = "C", b = "C"), graded(2, a = "I"), graded(3, a = "I"),
    status = "error"
  )
  again <- sample_of(2, "B", scores = list(b = list(value = "C")))
  crashed <- sample_of(3, output = NULL, scores = NULL)
  retry <- log_of(again, crashed, eval = list(created = "2"))
  votes <- expect_no_warning(read_logs(list(failed, retry), "scorers"))
  votes <- votes[!is.na(votes$answer), ]
  expect_identical(unique(votes$system), "m")
  expect_setequal(
    paste(votes$item, votes$voter, votes$answer),
    c("1 a C", "1 b C", "2 b C", "3 a I")
  )
})

test_that("an output is kept when its judge fails", {
  began <- list(list(event = "span_begin", type = "scorer", name = "choice"))
  unread <- list(choice = list(value = "I", explanation = "Grade not found"))
  votes <- read_logs(list(log_of(
    sample_of(1), sample_of(2, scores = NULL, events = began),
    sample_of(3, scores = unread), sample_of(4, scores = NULL)
  )))
  expect_identical(votes$answer, c("A", "A", "A", NA))
})

test_that("an answer that a person marked right is right", {
  expect_accuracy(read_inspect(log_fixture("edited-match")), c(0.75, 0.25), 4)
})

test_that("the grades that a reducer collected are votes", {
  votes <- quiet(read_inspect(log_fixture("collect-reducer"), "scorers"))
  expect_identical(unname(ballots(votes)), c("C C I I", "C I I C", "C C C I"))

  members <- lapply(c("x", "y", "z"), \(m) list(params = list(model = m)))
  scorer <- list(name = "multi_scorer", options = list(scorers = members))
  log <- log_of(
    graded(1, multi_scorer = list(value = list("C", "I"))),
    graded(2, multi_scorer = list(value = list("C", "I", "C"))),
    graded(3, multi_scorer = "NaN"),
    eval = list(scorers = list(scorer))
  )
  expect_message(read_inspect(json_file(log), "scorers"), "don't say whose")
  votes <- read_logs(list(log), "scorers")
  expect_identical(votes$answer, c(NA, NA, NA, "C", "I", "C", NA, NA, NA))
  expect_identical(votes$source[1:3], c("x", "y", "z"))
})

test_that("the judges of a combined grade are read from their replies", {
  judged <- function(id, value, ...) {
    replies <- Map(function(model, text) {
      list(event = "model", model = model, output = list(completion = text))
    }, names(c(...)), c(...), USE.NAMES = FALSE)
    sample_of(
      id,
      scores = list(qa = list(value = value)),
      attachments = list(k = "GRADE: I"),
      events = c(list(list(event = "span_begin", type = "scorer")), replies)
    )
  }
  first <- judged(1, "C", x = "GRADE: C", y = "GRADE: C", z = "attachment://k")
  second <- judged(2, "I", z = "GRADE: C?\nGRADE: I", y = "?", x = "GRADE: I")
  votes <- read_logs(list(log_of(first, second)), "scorers")
  expect_identical(
    ballots(votes), c("qa/x" = "C I", "qa/y" = "C NA", "qa/z" = "I I")
  )
  expect_identical(votes$source[1:3], c("x", "y", "z"))
  second$scores$qa$value <- "C"
  expect_refusal(
    read_logs(list(log_of(first, second)), "scorers"), "combined_score"
  )
})

test_that("the solvers of vitals may word one item differently", {
  files <- list.files(log_fixture("prompt-variants"), full.names = TRUE)
  votes <- quiet(read_inspect(files))
  expect_identical(c(table(votes$item, votes$voter)), rep(1L, 6))
  logs <- lapply(files, jsonlite::read_json)
  logs[[2]]$samples[[1]]$target <- "another"
  expect_refusal(read_logs(logs), "items_differ")
})

test_that("an item's text and metadata are kept", {
  about <- list(topic = "art", source = "web", nested = list(a = 1))
  chat <- list(list(content = "Brief"), list(content = list(list(text = "Hi"))))
  logs <- lapply(1:2, function(i) {
    sample <- sample_of(1, input = chat, metadata = c(about, seconds = i))
    log_of(sample, model = letters[i])
  })
  expect_identical(
    as.list(read_logs(logs)[1, -(1:6)]),
    list(input = "Brief\nHi", topic = "art", item_source = "web")
  )
})
