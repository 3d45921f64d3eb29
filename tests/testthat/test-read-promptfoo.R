skip_if_not_installed("jsonlite")

rubric <- function(provider, value = "Is true", ...) {
  list(type = "llm-rubric", value = value, provider = provider, ...)
}

verdict <- function(assertion, pass = TRUE, reason = "Fine") {
  list(pass = pass, score = as.numeric(pass), reason = reason,
       assertion = assertion)
}

result_of <- function(grades, listed = lapply(grades, `[[`, "assertion"),
                      test = 0, column = 0, provider = "p") {
  list(
    testIdx = test, promptIdx = column, success = TRUE,
    prompt = list(label = "ask"), provider = list(id = provider, label = ""),
    testCase = list(vars = list(n = test), assert = listed),
    response = list(output = "text"),
    gradingResult = list(componentResults = grades)
  )
}

read_results <- function(..., voters = "assertions", gold = NULL) {
  path <- json_file(list(results = list(version = 3, results = list(...))))
  quiet(read_promptfoo(path, voters, gold))
}

test_that("providers vote, a repetition is a voter and a crash abstains", {
  path <- test_path("fixtures", "promptfoo", "providers.json")
  votes <- quiet(read_promptfoo(path))
  expect_identical(
    votes$voter[1:4],
    paste(c("large", "small"), rep(c("(repeat 1)", "(repeat 2)"), each = 2))
  )
  expect_identical(unique(votes$source), c("large", "small"))
  small <- votes[votes$voter == "small (repeat 2)", ]
  expect_identical(small$answer, c("Paris", "Sydney", NA))
  expect_identical(small$gold, c("Paris", "Canberra", "Ankara"))
  expect_identical(quiet(read_promptfoo(paste0(path, "l"))), votes)
  expect_identical(
    quiet(read_promptfoo(path, gold = "capital")),
    votes[names(votes) != "capital"]
  )
  expect_identical(quiet(read_promptfoo(path, gold = FALSE)), votes[-4])
  expect_refusal(read_promptfoo(path, gold = "truth"), "argument", "country")
  expect_refusal(read_promptfoo(path, "assertions"), "no_votes")
})

test_that("judges vote once each, in a set or not, whatever their weight", {
  votes <- quiet(
    read_promptfoo(example_file("promptfoo.json"), "assertions", "verdict")
  )
  expect_identical(votes$voter, rep(c("strict", "lenient", "advisory"), 3))
  expect_identical(
    votes$answer, c("pass", "pass", NA, "fail", "pass", "fail", NA, NA, "pass")
  )
  expect_identical(votes$gold, rep(c("pass", "fail", "pass"), each = 3))
})

test_that("older logs show a crashed judge only by its reason or assertion", {
  judges <- lapply(letters[1:5], rubric)
  votes <- read_results(result_of(listed = judges, list(
    verdict(NULL, FALSE, "connection reset"),
    verdict(judges[[2]], FALSE, "Could not extract JSON from the response"),
    verdict(judges[[3]], FALSE, "No output was given, so this fails"),
    verdict(judges[[4]], FALSE, "API error: 429"),
    verdict(judges[[5]], FALSE, "API error handling is missing from the code")
  )))
  expect_identical(votes$voter, letters[1:5])
  expect_identical(votes$answer, c(NA, NA, "fail", NA, "fail"))
})

test_that("different rubrics are different items", {
  grades <- lapply(
    list(rubric("a"), rubric("a", "Is kind"), rubric("b", "Is kind")), verdict
  )
  votes <- read_results(result_of(grades))
  expect_identical(votes$item, paste0("0 (rubric ", c(1, 2, 2), ")"))
  expect_identical(votes$group, rep("0", 3))
  expect_identical(votes$rubric, c("Is true", "Is kind", "Is kind"))
  warned(read_results(result_of(grades[-2])), "no_panel")
  expect_refusal(read_results(result_of(grades), gold = "n"), "shared_gold")
})

test_that("judges get distinct names that hold no key", {
  address <- "https://me:SECRET@example.org/judge?key=SECRET"
  votes <- read_results(result_of(lapply(list(
    rubric(NULL), rubric("a", metric = "x"), rubric("a", metric = "y"),
    rubric(list(id = address, config = list(apiKey = "SECRET")))
  ), verdict)))
  expect_identical(
    votes$voter,
    c("default grader", "a / x", "a / y", "https://example.org/judge")
  )
  expect_identical(votes$source[2:3], c("a", "a"))
  expect_no_match(unlist(votes), "SECRET")
})

test_that("each column is a voter, and each output an item for judges", {
  grades <- lapply(list(rubric("a"), rubric("b")), verdict)
  results <- list(result_of(grades, column = 1), result_of(grades))
  votes <- exec(read_results, !!!results, voters = "providers", gold = FALSE)
  expect_identical(votes$voter, c("p (column 1)", "p (column 2)"))
  expect_identical(
    unique(exec(read_results, !!!results)$item),
    c("0/p (column 1)", "0/p (column 2)")
  )
})

test_that("without indices, tests are matched by their variables", {
  row <- function(body, prompt, output) {
    list(
      prompt = list(display = prompt), vars = list(body = body),
      response = list(output = output), success = FALSE, error = "Assertion"
    )
  }
  path <- json_file(list(version = 1, results = list(
    row("x", "short", list(b = 1, a = 2)), row("y", "short", "y1"),
    row("y", "long", "y2"), row("x", "long", list(a = 2, b = 1))
  )))
  votes <- quiet(read_promptfoo(path))
  expect_identical(votes$item, c("0", "0", "1", "1"))
  expect_identical(votes$voter, c("short", "long", "short", "long"))
  expect_identical(votes$answer, c(rep("{\"a\":2,\"b\":1}", 2), "y1", "y2"))
})

test_that("a file without results or outputs says how to export them", {
  expect_refusal(read_results(), "no_votes", "promptfoo eval")
  stripped <- result_of(list())
  stripped$response$output <- "[output stripped]"
  expect_refusal(read_results(stripped, voters = "providers"), "no_votes")
})

test_that("judges' scores and the judged system are kept", {
  grades <- lapply(list(rubric("a"), rubric("b")), verdict)
  grades[[1]]$score <- 0.125
  grades[[2]]$reason <- "No output"
  votes <- read_results(
    result_of(grades), result_of(grades, column = 1, provider = "q")
  )
  expect_identical(votes$score, c(0.125, NA, 0.125, NA))
  expect_identical(votes$system, c("p", "p", "q", "q"))
  expect_identical(votes$group, rep("0", 4))
  expect_identical(votes$output, rep("text", 4))
})

test_that("providers' votes are held against their assertions", {
  read <- function(type, ...) {
    grades <- list(verdict(list(type = type, value = "ex")))
    read_results(result_of(grades), voters = "providers", ...)
  }
  warned(read("equals"), "grades_differ")
  warned(read("contains"), "no_gold", "Set `gold`")
  warned(read("contains", gold = "n"), "grades_differ")
  expect_no_warning(read("contains", gold = FALSE))
})

test_that("a panel of scores takes the judges' numbers", {
  results <- lapply(0:2, function(test) {
    grades <- lapply(list(rubric("a"), rubric("b")), verdict)
    grades[[1]]$score <- test / 8
    grades[[2]]$score <- 1 - test / 4
    result_of(grades, test = test)
  })
  votes <- exec(read_results, !!!results)
  expect_message(panel <- vote_panel(votes, scale = "score"), "column score")
  expect_identical(as.data.frame(panel)$answer, c(0, 8, 1, 6, 2, 4) / 8)
  labelled <- cbind(votes, gold = rep(c("pass", NA, "Fail"), each = 2))
  panel <- quiet(vote_panel(labelled, scale = "score"))
  expect_identical(as.data.frame(panel)$gold, rep(c(1, NA, 0), each = 2))
  votes$answer[6] <- "unsure"
  panel <- quiet(vote_panel(votes, scale = "score", abstain = "Unsure"))
  expect_false(0.5 %in% as.data.frame(panel)$answer)

  # A column of that name that says something else is never taken.
  votes$answer[1] <- "7"
  expect_refusal(vote_panel(votes, scale = "score"), "scores", "abstain")
  votes[1, c("answer", "score")] <- list("refused", NA_real_)
  expect_refusal(vote_panel(votes, scale = "score"), "scores", "abstain")
})

test_that("a grader that doesn't flag its failure abstains all the same", {
  path <- log_fixture("judge-failures", "a.json")
  expect_identical(
    unname(ballots(quiet(read_promptfoo(path, "assertions")))),
    c("pass pass pass pass pass", "NA NA NA NA NA")
  )
  answers <- function(type, reasons, tokens = 9) {
    results <- Map(function(test, reason, tokens) {
      grade <- verdict(list(type = type), reason == "Fine", reason)
      grade$tokensUsed$total <- tokens
      result_of(list(grade), test = test)
    }, seq_along(reasons), reasons, tokens)
    exec(read_results, !!!results)$answer
  }
  verdicts <- c(
    "model-graded-closedqa" = "The submission does not meet the criterion:\nN",
    "answer-relevance" = "Relevance 0.00 is less than threshold 0.5",
    "context-recall" = "Recall 0.00 is < 0.5",
    "context-relevance" = "Context relevance 0.00 is < 0.5",
    "context-faithfulness" = "Faithfulness 0.00 is < 0.5",
    "select-best" = "Output not selected: shortest"
  )
  for (type in names(verdicts)) {
    expect_identical(answers(type, c(verdicts[[type]], "EOF")), c("fail", NA))
  }
  reasons <- c("Fine", "Factual error: no", "xAI API error: 500", "hang up")
  expect_identical(
    answers("factuality", reasons, c(9, 9, 9, 0)), c("pass", "fail", NA, NA)
  )
  expect_identical(answers("factuality", reasons[1:2], 0), c("pass", "fail"))
})

test_that("an error in grading costs the judges' votes, not the output", {
  judges <- list(rubric("a"), rubric("b"))
  crashed <- c(result_of(list(), judges, test = 1), failureReason = 2)
  fine <- result_of(lapply(judges, verdict))
  outputs <- read_results(fine, crashed, voters = "providers", gold = FALSE)
  expect_identical(outputs$answer, c("text", "text"))
  expect_identical(read_results(crashed, fine)$score, c(1, 1, NA, NA))
  retried <- result_of(lapply(judges, verdict, pass = FALSE), test = 1)
  expect_identical(read_results(retried, crashed)$answer, c("fail", "fail"))
})

test_that("a judge is known by its model and its settings", {
  path <- log_fixture("judge-is-provider", "a.json")
  votes <- quiet(read_promptfoo(path, "assertions"))
  expect_identical(unique(votes$voter), paste0("model-", c("x", "y", "z")))
  expect_identical(nrow(unique(votes[c("voter", "answer")])), 3L)
  grades <- lapply(0:1, function(seed) {
    verdict(rubric(list(id = "a", config = list(seed = seed))), seed == 0)
  })
  votes <- read_results(result_of(grades), result_of(rev(grades), test = 1))
  expect_identical(unname(ballots(votes)), c("pass pass", "fail fail"))
})

test_that("a test's own provider or output is not the column's", {
  path <- log_fixture("test-provider", "a.json")
  expect_identical(
    unname(ballots(quiet(read_promptfoo(path, gold = FALSE)))),
    c("blue blue", "red red", "green")
  )
  results <- lapply(0:1, function(column) {
    result <- result_of(list(verdict(rubric("a"))), column = column)
    result$testCase$providerOutput <- "text"
    result
  })
  expect_identical(exec(read_results, !!!results)$system, "given output")
})
