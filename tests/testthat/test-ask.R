# collect_votes() and run_cascade(), with an `ask` of the user's own.

judged <- function(n_items, seed = 1, ...) {
  judges <- c(a = 0.88, b = 0.85, c = 0.8, d = 0.75, e = 0.7, f = 0.5)
  withr::with_seed(seed, simulate_panel(n_items, judges, ...))
}

cascade <- fit_cascade(judged(400, n_gold = 150), max_size = 4)

# An `ask` that notes what it has been paid for.
billed <- function(answer) {
  bill <- character()
  function(voter, items) {
    reply <- answer(voter, items)
    bill <<- c(bill, paste(voter, items))
    reply
  }
}
bill_of <- function(ask) environment(ask)$bill

from_panel <- function(panel) {
  votes <- text_votes(panel)
  billed(function(voter, items) votes[as.character(items), voter])
}
echo <- function(voter, items) paste0(voter, as_label(items))

local_answers <- function(ext = ".csv", env = parent.frame()) {
  if (ext != ".csv") skip_if_not_installed("jsonlite")
  withr::local_tempfile(fileext = ext, .local_envir = env)
}
bytes_of <- function(file) readBin(file, "raw", file.size(file))

test_that("every voter is asked about every item, in batches", {
  sizes <- NULL
  votes <- collect_votes(45:1, c("z", "a"), function(voter, items) {
    sizes <<- c(sizes, length(items))
    echo(voter, items)
  })
  voter <- rep(c("z", "a"), each = 45)
  item <- rep(45:1, 2)
  expect_identical(votes, tibble(item, voter, answer = paste0(voter, item)))
  expect_equal(sizes, c(20, 20, 5, 20, 20, 5))
  expect_equal(nrow(collect_votes(character(), "a", stop)), 0)
})

test_that("a named reply goes to its items or is refused", {
  items <- c(100000, 7, 2e6)
  reply <- function(names, answers = c("c", "a", "b")) {
    collect_votes(items, "v", \(...) set_names(answers, names))$answer
  }
  expect_equal(reply(c("2e+06", "1e+05", "7")), c("a", "b", "c"))
  expect_equal(reply(c("2000000", "100000", "7")), c("a", "b", "c"))
  expect_equal(reply(c("Some", "prompt's", "text")), c("c", "a", "b"))
  expect_warning(some <- reply("7", "b"), class = "voteworth_warning_ask")
  expect_equal(some, c(NA, "b", NA))
  for (names in list(c("2e6", "x", "7"), c("7", "7", "1e5"), c("", "7", ""))) {
    error <- expect_error(reply(names), class = "voteworth_error_reply")
    expect_equal(unname(error$reply), c("c", "a", "b"))
  }
  for (names in list(c("Q2", "Q1"), c("q3", "q4"))) {
    expect_error(
      collect_votes(
        paste0("q", 1:4), "v", \(...) set_names(1:2, names),
        batch_size = 2
      ),
      class = "voteworth_error_reply"
    )
  }
})

test_that("a rerun asks only for what failed, and the file can be read", {
  skip_if_not_installed("readr")
  for (ext in c(".csv", ".jsonl")) {
    file <- local_answers(ext)
    flaky <- function(voter, items) {
      if (voter == "b" && 25 %in% items) stop("key sk-123 is over its limit")
      replace(echo(voter, items), items %in% 3:4 & voter == "b", NA)
    }
    expect_warning(
      first <- collect_votes(1:50, c("a", "b"), flaky, file),
      "22 items",
      class = "voteworth_warning_ask"
    )
    expect_equal(which(is.na(first$answer)), 50 + c(3:4, 21:40))
    expect_false(any(grepl("sk-123", readLines(file))))
    ask <- billed(echo)
    votes <- collect_votes(1:50, c("a", "b"), ask, file)
    expect_equal(bill_of(ask), paste("b", c(3:4, 21:40)))
    expect_identical(votes, collect_votes(1:50, c("a", "b"), echo))
    read <- suppressMessages(read_votes(file))
    expect_equal(sort(read$answer), sort(votes$answer))
    expect_equal(read$answer, echo(read$voter, read$item))
  }
})

test_that("ids, answers and costs come back from the file as they were", {
  items <- c("007", "7", " 7", "NA", "a,\"b\"\r\nc\\", "caf\u00e9 }")
  answers <- list(items, c(1.5, 10, -2, 0, 1e-9, 3), 1:6 > 3, paste(1:6))
  for (ext in c(".csv", ".jsonl")) {
    for (answer in answers) {
      file <- local_answers(ext)
      ask <- function(...) structure(answer, cost = c(NA, 1:5 / 1e6))
      votes <- collect_votes(items, "v", ask, file)
      expect_equal(votes$cost, c(NA, 1:5 / 1e6))
      expect_equal(expect_silent(collect_votes(items, "v", stop, file)), votes)
    }
  }
})

test_that("the collected table gives each voter's mean cost", {
  panel <- judged(100)
  ask <- from_panel(panel)
  votes <- collect_votes(panel$items, panel$voters, function(voter, items) {
    cost <- match(voter, letters) * c(1, 2, 3, NA)
    structure(ask(voter, items), cost = rep_len(cost, length(items)))
  })
  expect_equal(
    fit_cascade(panel, cost = votes),
    fit_cascade(panel, cost = set_names(2 * 1:6, letters[1:6]))
  )
  selected <- select_voters(panel, cost = votes, max_size = 1)
  expect_equal(selected$cost, 2 * match(selected$voters[[1]], letters))
})

test_that("a file cut at any byte of a line loses only that line", {
  items <- c("one", "t\"w\no\u00e9}")
  score <- function(voter, items) nchar(items) * 101
  for (ext in c(".csv", ".jsonl")) {
    file <- local_answers(ext)
    collect_votes(items[1], "v", score, file)
    ends <- file.size(file)
    whole <- collect_votes(items, "v", score, file)
    bytes <- bytes_of(file)
    ends <- c(ends, length(bytes))
    sizes <- c(0, 3, seq(ends[1] - 2, ends[2]))
    n_asked <- vapply(sizes, function(size) {
      writeBin(bytes[seq_len(size)], file)
      ask <- billed(score)
      votes <- suppressMessages(collect_votes(items, "v", ask, file))
      is_whole <- identical(bytes_of(file), bytes) && all(votes == whole)
      if (is_whole) length(bill_of(ask)) else NA_integer_
    }, 1L)
    # A line that lacks only its newline is whole.
    expect_equal(n_asked, 2 - findInterval(sizes, ends - 1))
    writeBin(c(bytes[seq_len(ends[1] + 4)], raw(50)), file)
    expect_message(
      collect_votes(items, "v", score, file),
      class = "voteworth_message_mended"
    )
    expect_identical(bytes_of(file), bytes)
  }
})

test_that("a file with other content is refused and left alone", {
  for (ext in c(".csv", ".jsonl")) {
    file <- local_answers(ext)
    collect_votes(1:3, "v", echo, file)
    lines <- readLines(file)
    others <- list(
      "My notes", "item,voter,answer\n1,v,x\n", "{\"item\":\"1\",\"x\":2}",
      paste0(append(lines, substr(lines[2], 1, 12), 2), "\n", collapse = "")
    )
    for (text in others) {
      writeBin(charToRaw(text), file)
      expect_error(
        collect_votes(1:3, "v", echo, file),
        class = "voteworth_error_file"
      )
      expect_identical(bytes_of(file), charToRaw(text))
    }
  }
})

test_that("answers survive a file that can no longer be written", {
  folder <- withr::local_tempdir()
  ask <- function(voter, items) {
    if (voter == "b") unlink(folder, recursive = TRUE)
    echo(voter, items)
  }
  error <- expect_error(
    collect_votes(1:3, c("a", "b", "c"), ask, file.path(folder, "votes.csv")),
    "last_error",
    class = "voteworth_error_reply"
  )
  file <- local_answers()
  ask <- billed(echo)
  votes <- collect_votes(1:3, c("a", "b", "c"), ask, file, error$votes)
  expect_equal(bill_of(ask), paste("c", 1:3))
  expect_equal(collect_votes(1:3, c("a", "b", "c"), stop, file), votes)
})

test_that("arguments are checked before the first call", {
  ask <- billed(echo)
  refused <- function(code, class) {
    expect_error(code, class = paste0("voteworth_error_", class))
  }
  refused(collect_votes(c(1, 1), "a", ask), "duplicate_names")
  refused(collect_votes(c(1, NA), "a", ask), "missing_id")
  refused(collect_votes(list(1), "a", ask), "argument")
  refused(collect_votes(1, c("a", "a"), ask), "duplicate_names")
  refused(collect_votes(1, c("a", NA), ask), "argument")
  refused(collect_votes(1, "a", function(items) 1), "argument")
  refused(collect_votes(1, "a", ask, file.path(tempfile(), "x.csv")), "file")
  refused(collect_votes(1, "a", ask, tempfile(fileext = ".xlsx")), "argument")
  refused(collect_votes(1, "a", ask, votes = 1), "argument")
  refused(collect_votes(1, "a", ask, batch_size = 0), "argument")
  refused(run_cascade(cascade, 1, ask, threshold = 2), "argument")
  refused(run_cascade(cascade, 1, ask, ties = "last"), "argument")
  expect_length(bill_of(ask), 0)
})

test_that("a live run equals the replay, and asks only what it pays for", {
  panel <- judged(60, seed = 3)
  ask <- from_panel(panel)
  live <- run_cascade(cascade, panel$items, ask, threshold = 0.9)
  replayed <- predict(cascade, panel, threshold = 0.9)
  expect_equal(live, replayed, ignore_attr = "votes")
  expect_setequal(bill_of(ask), paste(
    cascade$voters[sequence(live$n_asked)], rep(panel$items, live$n_asked)
  ))
  expect_length(bill_of(ask), sum(live$n_asked))
  expect_equal(nrow(attr(live, "votes")), sum(live$n_asked))
  for (form in list(rev, as.list, function(x) factor(unname(x)))) {
    other <- run_cascade(cascade, panel$items, \(...) form(ask(...)))
    expect_equal(other$confidence, live$confidence)
  }
  expect_equal(nrow(run_cascade(cascade, integer(), stop)), 0)
})

test_that("a voter that fails abstains, and the cascade goes on", {
  panel <- judged(30, seed = 3)
  ask <- from_panel(panel)
  first <- cascade$voters[1]
  votes <- text_votes(panel)
  votes[, first] <- NA
  failures <- list(\(items) stop("{down}"), \(items) items * NA, \(items) {
    rep("", length(items))
  })
  for (fail in failures) {
    failing <- function(voter, items) {
      if (voter == first) fail(items) else ask(voter, items)
    }
    expect_warning(
      live <- run_cascade(cascade, panel$items, failing),
      class = "voteworth_warning_ask"
    )
    expected <- suppressMessages(predict(cascade, votes))
    expect_equal(live[-1], expected[-1], ignore_attr = "votes")
  }
})

test_that("a bad reply or an interrupt loses no answer", {
  panel <- judged(60, seed = 3)
  whole <- run_cascade(cascade, panel$items, from_panel(panel))
  halts <- list(
    voteworth_error_reply = function() "1",
    voteworth_error_interrupt = function() signal("", "interrupt")
  )
  for (class in names(halts)) {
    for (file in list(NULL, local_answers())) {
      ask <- from_panel(panel)
      halting <- function(voter, items) {
        if (voter == cascade$voters[2]) halts[[class]]() else ask(voter, items)
      }
      error <- expect_error(
        run_cascade(cascade, panel$items, halting, file = file),
        class = class
      )
      expect_equal(nrow(error$votes), 60)
      votes <- if (is.null(file)) error$votes
      resumed <- run_cascade(cascade, panel$items, ask, votes, file = file)
      expect_equal(resumed, whole)
      expect_length(bill_of(ask), sum(whole$n_asked))
    }
  }
})

test_that("an error that was caught is no answer, and is not stored", {
  one <- function(item) if (item == 2) stop("key sk-SECRET") else "yes"
  catchers <- list(
    \(item) try(one(item), silent = TRUE),
    \(item) tryCatch(one(item), error = identity)
  )
  for (catch in catchers) {
    asks <- list(\(voter, items) lapply(items, catch), \(voter, x) catch(x))
    for (at in 1:2) {
      file <- local_answers()
      expect_warning(
        votes <- collect_votes(
          1:3, "a", asks[[at]], file,
          batch_size = c(3, 1)[at]
        ),
        class = "voteworth_warning_ask"
      )
      expect_equal(votes$answer, c("yes", NA, "yes"))
      expect_false(any(grepl("SECRET", readLines(file))))
    }
  }
})

test_that("known votes that conflict are refused before any call", {
  ask <- billed(echo)
  votes <- data.frame(item = 1, voter = cascade$voters[1], answer = 1:2)
  expect_error(
    run_cascade(cascade, 1:3, ask, votes),
    class = "voteworth_error_conflict"
  )
  expect_length(bill_of(ask), 0)
})
