verdicts <- function(classes = c("pass", "fail"), n = 120, m = 5) {
  withr::local_seed(1)
  gold <- sample(classes, n, TRUE)
  votes <- replicate(m, {
    ifelse(stats::runif(n) < 0.8, gold, sample(classes, n, TRUE))
  })
  list(votes = votes, gold = gold)
}

# The panel is the one that NA in place of the `markers` gives.
expect_abstains <- function(votes, at, markers, ...) {
  expect_message(
    panel <- vote_panel(replace(votes, at, markers), ...),
    paste("Read", length(at), "answers"),
    class = "voteworth_message_failure_marker"
  )
  expect_identical(
    as.data.frame(panel), as.data.frame(vote_panel(replace(votes, at, NA), ...))
  )
  panel
}

outage <- c(1:30, 121:150, 241:270)

test_that("failed calls among verdicts abstain, with or without gold", {
  drawn <- verdicts()
  markers <- list(
    "API_ERROR", "Error: 429 Too Many Requests", "timeout", "null", "error",
    "__invalid__", "parse_failed", "N/A", "-", "?", "#DIV/0!", "NaN",
    "I'm sorry, but I can't help there.",
    sprintf("RateLimitError: request %d was refused", 1:30),
    sprintf("Something broke at node %d", 1:30)
  )
  for (marker in markers) {
    expect_abstains(drawn$votes, outage, marker)
    expect_abstains(drawn$votes, outage, marker, gold = drawn$gold)
  }
  expect_abstains(drawn$votes, outage, "timeout", classes = c("pass", "fail"))
  both <- verdicts(c("error", "no_error"))
  expect_abstains(both$votes, outage, "API_ERROR")
})

test_that("a retry replaces a failed call", {
  long <- data.frame(
    item = c(1, 1, 2), voter = "a", answer = c("API_ERROR", "pass", "fail")
  )
  panel <- suppressMessages(vote_panel(long, repeats = "first"))
  expect_identical(as.data.frame(panel)$answer, c("pass", "fail"))
})

test_that("a real class stays, with or without gold", {
  sets <- list(
    c("error", "no_error"), c("correct", "error"), c("null", "alternative"),
    c("valid", "invalid", "unclear"), c("info", "warning", "error"),
    c("factual error", "logic error", "none"), c("+", "-", "0")
  )
  for (classes in sets) {
    drawn <- verdicts(classes)
    for (gold in list(NULL, drawn$gold)) {
      expect_silent(panel <- vote_panel(drawn$votes, gold = gold))
      expect_setequal(panel$answers, classes)
    }
  }
})

test_that("a word that may be either is asked about, and each answer works", {
  classes <- c("solved", "crashed", "timeout")
  drawn <- verdicts(classes)
  expect_error(
    vote_panel(drawn$votes), "timeout.*abstain",
    class = "voteworth_error_failure_marker"
  )
  expect_length(vote_panel(drawn$votes, gold = drawn$gold)$answers, 3)
  expect_length(vote_panel(drawn$votes, classes = classes)$answers, 3)
  expect_length(vote_panel(drawn$votes, abstain = "timeout")$answers, 2)
  expect_length(vote_panel(drawn$votes, abstain = NA)$answers, 3)
  expect_null(vote_panel(drawn$votes, abstain = NA)$abstain)
  own <- replace(verdicts()$votes, 1:30, "BLOCKED")
  expect_error(vote_panel(own), "V1.*BLOCKED.*abstain")
  expect_silent(vote_panel(replace(own, 1:30, "unsure")))
})

test_that("an outage of any wording is asked about, and each answer works", {
  drawn <- verdicts()
  texts <- c(
    "overloaded_error", "ValueError", "unknown_error", "ERR", "429", "None",
    "-1", "Connection reset by peer", "I can't help with that.", "{x} 100%"
  )
  for (text in texts) {
    votes <- drawn$votes
    votes[1:18, ] <- text
    for (gold in list(NULL, drawn$gold)) {
      error <- expect_error(
        vote_panel(votes, gold = gold), "abstain.*classes",
        class = "voteworth_error_failure_marker"
      )
      expect_identical(error$markers, text)
    }
  }
  expect_length(vote_panel(votes, abstain = text)$answers, 2)
  expect_length(vote_panel(votes, classes = unique(c(votes)))$answers, 3)
  expect_length(vote_panel(votes, abstain = NA)$answers, 3)
  for (classes in list(0:1, c("helpful", "harmful"))) {
    drawn <- verdicts(classes)
    for (code in c(-1, 429)) {
      votes <- drawn$votes
      votes[1:18, ] <- code
      expect_error(vote_panel(votes, gold = drawn$gold), "abstain")
    }
  }
})

test_that("further verdicts, other classes and a few strays are no outage", {
  sets <- list(
    c("pass", "fail", "partial"), c("relevant", "irrelevant", "very relevant"),
    c("safe", "safe", "safe", "hate", "spam"), c("1", "2", "tie"), 0:20
  )
  for (classes in sets) expect_silent(vote_panel(verdicts(classes)$votes))
  votes <- verdicts()$votes
  expect_silent(vote_panel(replace(votes, 1, "banana")))
  expect_error(estimate_mean(replace(votes, 1, "refused")), "refusal.*abstain")
})

test_that("a placeholder in gold is asked about, and can mean no label", {
  for (classes in list(c("pass", "fail"), 1:5, paste0("town", 1:60))) {
    drawn <- verdicts(classes)
    for (word in c("TBD", "None", "unknown", "0")) {
      gold <- replace(drawn$gold, 41:120, word)
      expect_error(
        vote_panel(drawn$votes, gold = gold), paste0("abstain = \"", word),
        class = "voteworth_error_failure_marker"
      )
      panel <- quiet(vote_panel(drawn$votes, gold = gold, abstain = word))
      expect_identical(labelled_items(panel), 1:40)
    }
  }
  gold <- replace(drawn$gold, 41:120, "None")
  expect_error(vote_panel(replace(drawn$votes, 1, "None"), gold = gold), "None")
  drawn <- verdicts(1:10)
  scored <- function(...) {
    gold <- replace(drawn$gold, 41:120, "TBD")
    vote_panel(drawn$votes, gold = gold, scale = "score", ...)
  }
  expect_error(scored(), "TBD.*abstain")
  expect_identical(labelled_items(quiet(scored(abstain = "TBD"))), 1:40)
})

test_that("gold of \"null\" is no label", {
  drawn <- verdicts()
  expect_message(
    panel <- vote_panel(drawn$votes, gold = replace(drawn$gold, 1:20, "null")),
    "no label"
  )
  expect_identical(labelled_items(panel), 21:120)
  rubric <- verdicts(c("yes", "no", "N/A"))
  expect_length(vote_panel(rubric$votes, gold = rubric$gold)$answers, 3)
  expect_error(
    vote_panel(
      replace(drawn$votes, 1:9, "N/A"),
      gold = replace(drawn$gold, 1:90, "N/A")
    ),
    class = "voteworth_error_failure_marker"
  )
})

test_that("among open answers an outage abstains, and a stray word stays", {
  votes <- verdicts(paste0("town", 1:60))$votes
  panel <- expect_abstains(votes, outage, "timeout")
  expect_identical(panel$abstain, "timeout")
  expect_abstains(votes, 1:2, "API_ERROR")
  expect_silent(vote_panel(replace(votes, 1:4, c("error", "TypeError"))))
})

test_that("a failure code among ratings stops, in votes or in gold", {
  drawn <- verdicts(1:10)
  for (scale in c("class", "score")) {
    for (code in c(-1, -99, 999)) {
      failing <- replace(drawn$votes, 7, code)
      advice <- paste0("abstain = ", code)
      expect_error(vote_panel(failing, scale = scale), advice)
      expect_error(
        vote_panel(
          drawn$votes,
          gold = replace(drawn$gold, 7, code), scale = scale
        ),
        advice
      )
      settled <- vote_panel(failing, scale = scale, abstain = code)
      expect_equal(sort(settled$answers), 1:10)
      meant <- vote_panel(failing, scale = scale, abstain = NA)
      expect_length(meant$answers, 11)
    }
  }
  many <- seeded(matrix(stats::runif(1e5), ncol = 4))
  expect_error(
    vote_panel(replace(many, 30000, -1), scale = "score"), "V2",
    class = "voteworth_error_failure_marker"
  )
  expect_abstains(drawn$votes, outage, "API_ERROR", scale = "score")
})

test_that("scales that reach below zero are no failures", {
  for (scale in list(c(-1, 1), -1:1, -2:2, c(-25, -9, -5, -1, 0))) {
    drawn <- verdicts(scale)
    expect_silent(vote_panel(drawn$votes, gold = drawn$gold))
    expect_silent(vote_panel(drawn$votes, gold = drawn$gold, scale = "score"))
  }
  mild <- verdicts(-2:2)$votes
  gold <- rep(c(-1, 0, 0.5, 1, NA), 24)
  expect_silent(vote_panel(mild + 3, gold = gold, scale = "score"))
  mild[, 1] <- pmax(mild[, 1], -1)
  expect_silent(vote_panel(mild, scale = "score"))
})

test_that("beside 0 and 1, a -1 in gold or one voter alone is asked about", {
  drawn <- verdicts(0:1)
  expect_error(
    vote_panel(drawn$votes, gold = replace(drawn$gold, 1:80, -1)),
    "abstain = -1"
  )
  expect_error(vote_panel(replace(drawn$votes, 1:30, -1)), "-1.*abstain")
})

test_that("ratings and probabilities need a scale", {
  withr::local_seed(5)
  quality <- stats::runif(200, 10, 90)
  ratings <- replicate(4, pmin(pmax(stats::rnorm(200, quality, 8), 0), 100))
  forms <- list(
    round(ratings), 5 * round(ratings / 5), ratings / 100, round(ratings / 5),
    round(ratings / 10) / 2, ratings - 50, round(ratings[, 1, drop = FALSE]),
    round(ratings[1:12, ]), matrix(sprintf("%.1f", ratings), 200),
    replace(round(ratings), 1:50, -1)
  )
  for (votes in forms) {
    expect_error(vote_panel(votes), "scale", class = "voteworth_error_scale")
  }
  expect_true(vote_panel(round(ratings), scale = "class")$open)
  expect_true(vote_panel(round(ratings), open = TRUE)$open)
})

test_that("answers to sums and class codes need none", {
  withr::local_seed(6)
  for (total in list(sample(5:95, 300, TRUE), sample(999, 300) / 4)) {
    for (accuracy in c(0.5, 0.9)) {
      votes <- replicate(5, {
        total + (stats::runif(300) > accuracy) * sample(-3:3, 300, TRUE)
      })
      expect_silent(vote_panel(votes))
    }
  }
  for (codes in list(0:3, 1:10, 0:19, 0:99)) {
    expect_silent(vote_panel(verdicts(codes)$votes))
  }
})

test_that("gold that is spelled otherwise stops, and shows both spellings", {
  drawn <- verdicts()
  failed <- sub("fail", "failed", drawn$gold)
  golds <- list(
    failed, sub("fail", "incorrect", drawn$gold), 1 * (drawn$gold == "pass"),
    replace(drawn$gold, 1, "pas"), replace(failed, -(1:6), NA),
    c(1, rep(NA, 119))
  )
  shown <- c("failed", "incorrect", "1", "pas", "failed", "1")
  for (i in seq_along(golds)) {
    error <- expect_error(
      vote_panel(drawn$votes, gold = golds[[i]]),
      class = "voteworth_error"
    )
    expect_match(conditionMessage(error), sprintf('"%s"', shown[i]))
    expect_match(conditionMessage(error), '"(pass|fail)"')
  }
  codes <- verdicts(0:1)
  expect_error(
    vote_panel(codes$votes, gold = codes$gold + 1),
    class = "voteworth_error_spellings"
  )
  towns <- verdicts(paste0("town", 1:60))
  expect_error(
    vote_panel(towns$votes, gold = toupper(towns$gold)),
    class = "voteworth_error_gold_mismatch"
  )
})

test_that("a judge's own spelling stops, and a class of its own doesn't", {
  drawn <- verdicts(c("A", "B"))
  for (own in list(1, 1:2)) {
    votes <- drawn$votes
    votes[, own] <- sprintf("Choice (%s)", votes[, own])
    expect_error(vote_panel(votes), "Choice \\(A\\).*V1.*\"A\"")
  }
  expect_error(vote_panel(replace(verdicts()$votes, 9, "fial")), "fial.*fail")
  expect_error(vote_panel(replace(drawn$votes, 1:3, "Choice (A)")), "Choice")
  for (tie in c("tie", "tie (bothbad)")) {
    expect_silent(vote_panel(replace(drawn$votes, 1:120, c("A", tie))))
  }
  expect_silent(vote_panel(cbind(rep(1:3, 20), rep(3:5, 20))))
})

test_that("a class that no voter gives is no error", {
  drawn <- verdicts()
  for (gold in list(
    replace(drawn$gold, 1:3, "off topic"), replace(drawn$gold, 1:40, "tie"),
    c("off topic", rep(NA, 119))
  )) {
    panel <- suppressMessages(vote_panel(drawn$votes, gold = gold))
    expect_length(panel$answers, 3)
  }
})

test_that("the only letter in both cases is two classes", {
  drawn <- verdicts(c("m", "M"))
  means <- estimate_mean(
    vote_panel(drawn$votes, gold = drawn$gold),
    value = c(m = 0, M = 1)
  )
  expect_equal(
    means$estimate[means$estimator == "gold"], mean(drawn$gold == "M")
  )
  expect_length(vote_panel(verdicts(c("m", "M", "tie"))$votes)$answers, 3)
  expect_message(vote_panel(verdicts(c("a", "A", "B"))$votes), "Merged")
  starred <- replace(drawn$votes, 1, "**m**")
  expect_error(vote_panel(starred), class = "voteworth_error_spellings")
  expect_error(vote_panel(starred, classes = c("m", "M")), "[*]m[*]")
  words <- verdicts(c("us", "US", "them"))
  expect_error(vote_panel(words$votes, gold = words$gold), "classes")
})

test_that("a large panel is judged in each of its forms", {
  drawn <- verdicts(c("A", "B"), n = 30000, m = 3)
  drawn$votes[, 2] <- sprintf("Choice (%s)", drawn$votes[, 2])
  long <- data.frame(
    item = 1:30000, voter = rep(1:3, each = 30000), answer = c(drawn$votes)
  )
  expect_error(vote_panel(drawn$votes), class = "voteworth_error_spellings")
  expect_error(vote_panel(long), class = "voteworth_error_spellings")
})

use_case <- function(name, file = "votes.csv", ...) {
  path <- test_path("fixtures", "use", name, file)
  suppressWarnings(quiet(read_votes(path, ...)))
}

test_that("candidates called \"m\" and \"M\" have a win rate of 0.6", {
  votes <- use_case("classes-differ-by-case")
  means <- estimate_mean(votes, value = c(m = 0, M = 1))
  expect_equal(means$estimate[means$estimator == "gold"], 0.6)
})

test_that("a mean doesn't take in the -1 of failed calls", {
  votes <- use_case("failed-score-in-mean", "votes.jsonl")
  expect_error(estimate_mean(votes), "abstain = -1")
  means <- estimate_mean(vote_panel(votes, abstain = -1))
  expect_equal(round(means$estimate[means$estimator == "vote"], 2), 7.88)
})

test_that("a voter who writes 417.0 is not called wrong", {
  votes <- use_case("open-number-spellings", voters = c("owl", "fox", "elk"))
  expect_error(voter_metrics(votes), "(?s)fox.*cluster_answers", perl = TRUE)
  metrics <- voter_metrics(cluster_answers(votes))
  own <- metrics$voter == "fox" & metrics$metric == "accuracy"
  expect_equal(metrics$estimate[own], 1)
})

test_that("text that is taken for the gold of scores can be left out", {
  votes <- data.frame(a = 1:3, b = 3:1, gold = c("Dawn.", "Noon.", "Dusk."))
  expect_error(vote_panel(votes, a:b, scale = "score"), "gold = NULL")
  expect_null(vote_panel(votes, a:b, scale = "score", gold = NULL)$gold)
})
