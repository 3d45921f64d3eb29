one_item <- function(answer, ...) {
  tibble::tibble(item = "q", voter = seq_along(answer), answer = answer, ...)
}

same_initial <- function(a, b) substr(a, 1, 1) == substr(b, 1, 1)

# Texts such as "30" become unit vectors at that angle, in degrees.
embed_angle <- function(texts) {
  angle <- as.numeric(texts) * pi / 180
  cbind(cos(angle), sin(angle))
}

test_that("case and the blanks and dots around an answer don't matter", {
  texts <- c(" Paris", "paris.", "...PARIS .\n", "Paris\u00a0", "Pa.ris")
  expect_equal(
    cluster_answers(one_item(texts))$answer, c(rep("Paris", 4), "Pa.ris")
  )
  expect_equal(
    cluster_answers(one_item(c("5", ".5", "5.")))$answer, c("5", ".5", "5")
  )
})

test_that("an answer has one spelling on all items, as classes need", {
  data <- data.frame(item = 1:2, voter = "a", answer = c("Yes", "yes."))
  expect_equal(cluster_answers(data)$answer, c("Yes", "Yes"))
})

test_that("abstentions become NA and are counted", {
  texts <- c(
    "", " . ", "Unknown", "I don't know.", "i dont know", "I don\u2019t know",
    "N/A", "NA", "None", "No answer", NA, "no"
  )
  expect_message(
    result <- cluster_answers(one_item(texts)),
    "8 answers became abstentions",
    class = "voteworth_message_abstentions"
  )
  expect_equal(result$answer, c(rep(NA, 7), "NA", "None", NA, NA, "no"))
})

test_that("the list of abstentions can be changed", {
  data <- one_item(c("None", "{skip}", ""))
  expect_message(
    result <- cluster_answers(data, abstain = "{SKIP}."), "{skip}",
    fixed = TRUE
  )
  expect_equal(result$answer, c("None", NA, NA))
  expect_equal(cluster_answers(data[1, ], abstain = NULL)$answer, "None")
})

test_that("rows and other columns stay as they were", {
  data <- one_item(factor(c("b", "B")), source = "m", gold_note = "x")
  expect_equal(
    cluster_answers(data), one_item(c("b", "b"), source = "m", gold_note = "x")
  )
  expect_equal(nrow(cluster_answers(data[0, ], same = same_initial)), 0)
})

test_that("columns are found in any letter case, as a panel finds them", {
  data <- data.frame(Item = 1, Voter = 1:2, ANSWER = c("a", "A"), Gold = "A.")
  result <- cluster_answers(data)
  expect_named(result, names(data))
  expect_equal(shared_errors(result, "gold")$n_both, 0)
  expect_equal(result$Gold, c("a", "a"))
})

test_that("an answer is compared with first members only, in voter order", {
  near <- function(a, b) abs(as.numeric(a) - as.numeric(b)) <= 1
  data <- rbind(one_item(c("1", "2", "3")), one_item(c("1", "2", "3")))
  data$item <- rep(c("p", "q"), each = 3)
  expected <- rep(c("1", "1", "3"), 2)
  expect_equal(cluster_answers(data, same = near)$answer, expected)

  shuffled <- c(1, 2, 3, 5, 6, 4)
  expect_equal(
    cluster_answers(data[shuffled, ], same = near)$answer, expected[shuffled]
  )
})

test_that("`same` sees a pair once, and never equal texts", {
  asked <- character()
  same <- function(a, b) {
    asked <<- c(asked, paste(a, b))
    same_initial(a, b)
  }
  data <- expand.grid(voter = 1:5, item = 1:3)
  data$answer <- c("ant", "ANT", "bee", "bat", "Bat.")
  data$gold <- "BAT"
  result <- cluster_answers(data, same = same)
  expect_equal(asked, c("ant bee", "ant bat", "bee bat"))
  expect_equal(result$answer, rep(c("ant", "ant", "bee", "bee", "bee"), 3))
  expect_equal(result$gold, rep("bee", 15))
})

test_that("`embed` joins the nearest cluster that reaches the threshold", {
  data <- one_item(c("0", "60", "35", "20", "150"))
  expect_equal(
    cluster_answers(data, embed = embed_angle)$answer,
    c("0", "60", "60", "0", "150")
  )
  expect_equal(
    cluster_answers(data, embed = embed_angle, threshold = 0.5)$answer,
    c("0", "0", "0", "0", "150")
  )
})

test_that("`embed` may return a list, and a vector's length doesn't matter", {
  embed <- function(texts) lapply(nchar(texts), `*`, c(0.1, 0.7, 0.3))
  data <- one_item(c("a", "bbb", "ccccccc"))
  expect_equal(
    cluster_answers(data, embed = embed, threshold = 1)$answer, rep("a", 3)
  )
})

test_that("`embed` is called once, with the texts that need comparing", {
  calls <- list()
  embed <- function(texts) {
    calls <<- c(calls, list(texts))
    embed_angle(texts)
  }
  data <- expand.grid(voter = 1:2, item = 1:3)
  data$answer <- c("0", "90", "90", "10", "45", "45.")
  cluster_answers(data[5:6, ], embed = embed)
  cluster_answers(data, embed = embed)
  expect_equal(calls, list(c("0", "90", "10")))
})

test_that("gold joins a cluster without bridging two", {
  data <- one_item(c("0", "50"), gold = "30")
  result <- cluster_answers(data, embed = embed_angle)
  expect_equal(result$answer, c("0", "50"))
  expect_equal(result$gold, c("50", "50"))

  data$gold <- "170"
  expect_equal(cluster_answers(data, embed = embed_angle)$gold, data$gold)
})

test_that("gold may be missing, empty or a number", {
  data <- data.frame(item = 1:2, voter = 1, answer = "100000.")
  data$gold <- c(1e5, NA)
  expect_equal(cluster_answers(data)$gold, c("100000.", NA))
  data$gold <- c(" ", NA)
  expect_equal(cluster_answers(data)$gold, c(NA_character_, NA))
})

test_that("a word that is gold is an answer, unless the user lists it", {
  data <- one_item(c("unknown", "a"), gold = "Unknown")
  expect_equal(cluster_answers(data)$answer, c("unknown", "a"))
  expect_message(
    result <- cluster_answers(data, abstain = "unknown"), "lost the gold"
  )
  expect_equal(result$gold, c(NA_character_, NA))
})

test_that("literals compare as written, and equal numbers merge", {
  apart <- c(
    "'abc'", "'ABC'", "['a']", "['A']", "Na", "None", "7", "007", "1", "True",
    "1,2", "1.2", "12345678901234567", "12345678901234568"
  )
  expect_equal(cluster_answers(one_item(apart))$answer, apart)
  alike <- c("417", "417.0", "4.17e2", "417.", "0.50", ".5", "(A)", "(a)")
  expect_equal(
    cluster_answers(one_item(alike))$answer,
    rep(c("417", "0.50", "(A)"), c(4, 2, 2))
  )
})

test_that("the output of programs compares as written throughout", {
  data <- data.frame(
    item = c(1:20, 21, 21), voter = c(rep(1, 21), 2),
    answer = c(sprintf("[%d]", 1:20), "usAr", "USAR")
  )
  expect_message(result <- cluster_answers(data), "exact = FALSE")
  expect_equal(result$answer, data$answer)
  expect_equal(cluster_answers(data, exact = FALSE)$answer[22], "usAr")
})

test_that("clusters equal a plain restatement, with gold or without", {
  restate <- function(answers, same) {
    firsts <- character()
    for (i in seq_along(answers)) {
      joined <- Find(function(first) same(first, answers[i]), firsts)
      if (is.null(joined)) firsts <- c(firsts, answers[i])
      if (!is.null(joined)) answers[i] <- joined
    }
    answers
  }
  near <- function(a, b) abs(as.numeric(a) - as.numeric(b)) <= 2
  withr::local_seed(1)
  data <- expand.grid(voter = 1:7, item = 1:40)
  data$answer <- as.character(sample(12, 280, replace = TRUE))
  expected <- ave(data$answer, data$item, FUN = function(x) restate(x, near))
  expect_equal(cluster_answers(data, same = near)$answer, expected)
  data$gold <- rep(sample(12, 40, replace = TRUE), each = 7)
  expect_equal(cluster_answers(data, same = near)$answer, expected)
})

test_that("a bad return from `same` is an error that names the pair", {
  data <- one_item(c("{a}", "b"))
  for (verdict in list(NA, "yes", 0.9, c(TRUE, TRUE), NULL)) {
    expect_error(
      cluster_answers(data, same = function(a, b) verdict), "\\{a\\}",
      class = "voteworth_error_same"
    )
  }
  expect_error(
    cluster_answers(data, same = function(a, b) stop("rate limit")),
    "rate limit",
    class = "voteworth_error_same"
  )
})

test_that("a bad return from `embed` is an error", {
  data <- one_item(c("a", "b"))
  returns <- list(
    NULL, 1:2, diag(3), matrix("1", 2, 2), list(1:2, 1:3), list(NULL, NULL),
    rbind(1:2, 0), rbind(1:2, NA), rbind(1:2, Inf)
  )
  for (vectors in returns) {
    expect_error(
      cluster_answers(data, embed = function(texts) vectors),
      class = "voteworth_error_embed"
    )
  }
  expect_error(
    cluster_answers(data, embed = function(texts) stop("no key")), "no key",
    class = "voteworth_error_embed"
  )
})

test_that("arguments are checked", {
  data <- one_item("a")
  bad_arguments <- list(
    list("a"), list(data, same = TRUE), list(data, embed = "model"),
    list(data, same = identical, embed = embed_angle),
    list(data, threshold = 78), list(data, abstain = 1)
  )
  for (arguments in bad_arguments) {
    expect_error(
      do.call(cluster_answers, arguments),
      class = "voteworth_error_argument"
    )
  }
  expect_error(cluster_answers(data[-2]), class = "voteworth_error_columns")
  expect_error(
    cluster_answers(transform(data, item = NA)),
    class = "voteworth_error_missing_id"
  )
  not_utf8 <- "caf\xe9"
  Encoding(not_utf8) <- "UTF-8"
  expect_error(
    cluster_answers(one_item(not_utf8)),
    class = "voteworth_error_encoding"
  )
})
