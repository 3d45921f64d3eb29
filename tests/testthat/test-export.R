skip_if_not_installed("jsonlite")
skip_if(!nzchar(Sys.which("python3")), "Python is not installed")

reference <- system.file("python", "voteworth_rule.py", package = "voteworth")

to_json <- function(x) {
  jsonlite::toJSON(x, auto_unbox = TRUE, digits = I(17), na = "null")
}

# What Python prints, as parsed JSON. It reads a line for each of `input`.
python <- function(arguments, input) {
  file <- withr::local_tempfile()
  writeLines(enc2utf8(vapply(input, to_json, "")), file, useBytes = TRUE)
  lines <- system2(
    "python3", shQuote(c("-B", "-S", "-W", "ignore", arguments)),
    stdin = file, stdout = TRUE
  )
  jsonlite::fromJSON(paste0("[", paste(lines, collapse = ","), "]"))
}

# Runs `expression` on each `x` of the input.
python_each <- function(expression, input, ...) {
  code <- paste(
    "import sys, json; sys.path.insert(0, sys.argv[1])",
    "from voteworth_rule import *",
    "for x in map(json.loads, sys.stdin.buffer):",
    sprintf("  print(json.dumps(%s))", expression),
    sep = "\n"
  )
  python(c("-c", code, dirname(reference), ...), input)
}

# `items` has a list of votes for each item, named by voter.
expect_same_verdicts <- function(fit, items, ..., promise = NULL) {
  file <- export_rule(fit, withr::local_tempfile(fileext = ".json"), promise)
  long <- tibble::tibble(
    item = rep(seq_along(items), vapply(items, \(x) sum(lengths(x)), 1)),
    voter = unlist(lapply(items, \(x) rep(names(x), lengths(x)))),
    answer = unlist(items, use.names = FALSE)
  )
  options <- list(...)
  arguments <- c(options, if (!is.null(promise)) list(threshold = promise))
  expected <- suppressWarnings(quiet(exec(predict, fit, long, !!!arguments)))
  expected$item <- NULL
  got <- if (length(options) == 0) {
    python(c(reference, file), items)
  } else {
    options$abstain_on_ties <- !identical(options$ties, "first")
    options$ties <- NULL
    python_each(
      "asdict(Rule.load(sys.argv[2]).decide(x, **json.loads(sys.argv[3])))",
      items, file, to_json(options)
    )
  }
  for (column in names(expected)) {
    own <- expected[[column]]
    expect_equal(is.na(got[[column]]), is.na(own))
    if (is.double(own)) {
      expect_lt(max(abs(got[[column]] - own), 0, na.rm = TRUE), 1e-9)
    } else {
      expect_equal(as.character(got[[column]]), as.character(own))
    }
  }
}

as_items <- function(votes) unname(apply(votes, 1, as.list, simplify = FALSE))

judged <- function(n_items, n_classes, ...) {
  simulate_panel(
    n_items, c(a = 0.85, b = 0.7, c = 0.7, d = 0.6, e = 0.3),
    c("x", "y", "y", "z", "w"), n_classes,
    copy = 0.5, abstention = 0.25, ...
  )
}

test_that("Python gives R's verdicts for every method on classes and answers", {
  withr::local_seed(1)
  kinds <- list(c(2, FALSE), c(4, FALSE), c(30, FALSE), c(12, TRUE))
  for (kind in kinds) {
    old <- judged(150, kind[1])
    panel <- vote_panel(
      text_votes(old),
      gold = text_gold(old), source = old$source, open = kind[2] == 1
    )
    new <- text_votes(judged(60, kind[1] + 1))
    new[1, ] <- NA
    methods <- Filter(\(x) method_applies(x, panel), names(vote_methods))
    fits <- c(
      lapply(methods, fit_vote, panel = panel),
      lapply(
        c("auto", "dawid_skene"), fit_vote, panel = with_gold_on(panel, NULL)
      ),
      list(fit_cascade(panel, set_names(5:1 / 7, old$voters), max_size = 4))
    )
    for (fit in fits) expect_same_verdicts(fit, as_items(new))
  }
  for (fit in fits[c(1, length(fits))]) {
    expect_same_verdicts(fit, as_items(new), threshold = 0.5)
    expect_same_verdicts(fit, as_items(new), ties = "first")
  }
})

test_that("Python gives R's answers and intervals for every method on scores", {
  withr::local_seed(1)
  for (n_classes in c(5, 1000)) {
    panel <- judged(150, n_classes, scale = "score")
    new <- text_votes(judged(60, n_classes, scale = "score"))
    new[1, ] <- NA
    new[2, ] <- c("-1e6", "2,5", "**3**", "1e6", " 4. ")
    new[3, ] <- c("1,000", "no idea", "Inf", "-1", "02")
    methods <- Filter(\(x) method_applies(x, panel), names(vote_methods))
    fits <- lapply(methods, fit_vote, panel = panel)
    for (fit in c(fits, list(fit_vote(with_gold_on(panel, NULL))))) {
      expect_same_verdicts(fit, as_items(new))
    }
    expect_same_verdicts(fit_vote(panel), as_items(new), level = 0.83)
  }
})

test_that("Python reads labels as R does", {
  withr::local_seed(1)
  pieces <- c(
    "*", "**", "`", "\"", "'", "\u201c", "\u201d", "[[", "]]", "[", "]", "(",
    ")", ".", ",", " ", "\t", "\n", "\u00a0", "\u2212", "-", "+", "#", "0", "1",
    "50", "a", "Yes", "TRUE", "false", "\u00c9", "e\u0301", "\u00df", "\u0130"
  )
  texts <- c(
    replicate(3000, paste(sample(pieces, sample(5, 1), TRUE), collapse = "")),
    "**Yes.**", "[[A]]", "(B)", "0.50", "-.5", "1.", "10.0", "C++", "02", "+2",
    "\"'*a*'\".", "2E3", "\uff21", "\uff10\uff12", "\uff08a\uff09",
    "1,000", "1,000,000", "1,000.5", "0,500", "1e15", "0x1A"
  )
  for (values in list(texts, c(0.1 + 0.2, 1e20, -0, 1 / 3, 1e-7), !0:1)) {
    got <- python_each("[clean_label(x), fold_label(clean_label(x))]", values)
    labels <- clean_label(values)
    expect_equal(got[, 1], labels %|% "")
    expect_equal(got[, 2], fold_label(labels) %|% "")
  }
  got <- python_each("[n if (n := parse_number(x)) == n else None]", texts)
  expect_equal(got[, 1], parse_number(texts))
})

test_that("Python follows the fit's types, abstentions and repeats", {
  long <- data.frame(
    item = rep(1:2, each = 3), voter = c("a", "a", "\u00e9 \"b\""),
    answer = c("Yes", "Yes", "No", "No", "No", "No")
  )
  items <- lapply(
    list(
      list(c("yes", "**NO**"), "Yes."), list(c("skip", "no"), c("YES", "yes")),
      list("Skip", " "), list("yes", "no")
    ),
    set_names, unique(long$voter)
  )
  for (repeats in c("first", "last", "agree", "voters")) {
    panel <- suppressMessages(
      vote_panel(long, repeats = repeats, abstain = "skip")
    )
    expect_same_verdicts(fit_vote(panel, "majority"), items)
  }
  types <- list(c(TRUE, FALSE), c(10, 9), factor(2:1, 2:1), "only")
  for (classes in types) {
    votes <- data.frame(a = classes, b = rev(classes))
    fit <- fit_vote(vote_panel(votes, voters = a:b, abstain = -1), "majority")
    votes <- rbind(sapply(votes, as.character), "-1.0")
    expect_same_verdicts(fit, as_items(votes))
  }
  open <- fit_vote(vote_panel(cbind(a = 1:2, b = 2:1), open = TRUE), "majority")
  expect_same_verdicts(open, as_items(cbind(a = c(10, 0.5), b = c(9, 0.5))))
})

test_that("a fit of format version 1 can be exported", {
  for (case in readRDS(test_path("fixtures", "stored", "format-1.rds"))) {
    votes <- text_votes(upgrade(case$panel))
    expect_same_verdicts(case$fits[[1]], as_items(head(votes, 20)))
  }
})

test_that("the file states its format, and a bad path is an error", {
  fit <- fit_vote(ten_voters)
  rule <- jsonlite::read_json(export_rule(fit, withr::local_tempfile()))
  expect_equal(rule[1:2], list(format = "voteworth-rule", version = 2L))
  expect_error(
    export_rule(fit, file.path(tempfile(), "rule.json")),
    class = "voteworth_error_file"
  )
  expect_error(export_rule(ten_voters, "x"), class = "voteworth_error_argument")
})

test_that("the file carries the promise, with its class and its voters", {
  withr::local_seed(9)
  accuracy <- c(a = 0.9, b = 0.8, c = 0.75, d = 0.7, e = 0.6)
  panel <- simulate_panel(800, accuracy, abstention = 0.03)
  scores <- vote_panel(
    sapply(accuracy, \(a) rnorm(800, 3 * a * panel$gold)),
    gold = panel$gold - 1, scale = "score"
  )
  cases <- list(
    list(fit_vote(panel), panel), list(fit_vote(panel, "majority"), panel),
    list(fit_cascade(panel, error = 0.05), panel),
    list(fit_vote(scores), scores)
  )
  for (case in cases) {
    new <- head(text_votes(case[[2]]), 90)
    new[1:30, "a"] <- "refused"
    new[20:45, "c"] <- NA
    for (class in list(NULL, 1)) {
      promise <- choose_threshold(case[[1]], 0.07, class = class)
      expect_same_verdicts(case[[1]], as_items(new), promise = promise)
    }
  }
  expect_same_verdicts(cases[[3]][[1]], as_items(head(text_votes(panel), 90)))
  file <- withr::local_tempfile()
  expect_error(
    export_rule(cases[[1]][[1]], file, promise),
    class = "voteworth_error_other_fit"
  )
})

test_that("Python reads the files of format version 1", {
  folder <- test_path("fixtures", "rules")
  expected <- utils::read.csv(file.path(folder, "verdicts.csv"))
  for (own in split(expected, expected$rule)) {
    file <- file.path(folder, paste0(own$rule[1], ".json"))
    got <- python(c(reference, file), as_items(as.matrix(own[letters[1:3]])))
    expect_equal(got$answer, own$answer)
    expect_equal(as.double(got$confidence), own$confidence)
  }
})

test_that("accents are exported as typed in the C locale", {
  passed <- rawToChar(as.raw(c(0x72, 0xc3, 0xa9, 0x75, 0x73, 0x73, 0x69)))
  withr::local_locale(c(LC_CTYPE = "C"))
  votes <- matrix(c(passed, "no"), 2, 2, dimnames = list(NULL, c(passed, "b")))
  file <- export_rule(fit_vote(votes), withr::local_tempfile())
  bytes <- readBin(file, "raw", 1e4)
  expect_length(grepRaw(charToRaw(passed), bytes, fixed = TRUE, all = TRUE), 3)
})

test_that("the text of a failed call is no open answer, in R or in Python", {
  fit <- fit_vote(ten_voters, "majority")
  failed <- c("Error: 429 Too Many", "API_ERROR", "HTTP 503", "Rate limited.")
  answers <- c(failed, "error", "Error 40", "429", "the rate limit", "httpd")
  votes <- sapply(fit$voters, \(voter) answers)
  expect_message(decided <- predict(fit, votes), "40 answers from a failed")
  expect_equal(is.na(decided$answer), answers %in% failed)
  expect_same_verdicts(fit, as_items(votes))
})
