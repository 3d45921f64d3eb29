wide <- data.frame(
  item = c("q2", "q1", "q3"),
  gold = c("pass", "fail", NA),
  b = c(NA, "fail", "pass"),
  a = c("pass", "pass", "fail"),
  c = c("pass", "fail", "fail")
)
cells <- `rownames<-`(as.matrix(wide[3:5]), wide$item)
sources <- c(b = "x", a = "x", c = "y")
long <- data.frame(
  item = rep(wide$item, each = 3), voter = c("b", "a", "c"),
  answer = c(t(cells)), gold = rep(wide$gold, each = 3),
  source = unname(sources)
)

test_that("long, wide and matrix input give one panel", {
  panel <- vote_panel(long)
  expect_identical(vote_panel(wide, voters = b:c, source = sources), panel)
  expect_identical(vote_panel(wide, everything(), source = rev(sources)), panel)
  expect_identical(vote_panel(cells, gold = wide$gold, source = sources), panel)
  expect_identical(
    vote_panel(cells, gold = c(q1 = "fail", q2 = "pass"), source = sources),
    panel
  )
  expect_identical(vote_panel(as.data.frame(panel)), panel)
  expect_identical(vote_panel(panel), panel)
})

test_that("columns are chosen by name, string or any letter case", {
  renamed <- setNames(long, c("task", "judge", "verdict", "Gold", "model"))
  column <- "judge"
  expect_identical(
    vote_panel(renamed,
      item = task, voter = column, answer = "verdict", source = model
    ),
    vote_panel(long)
  )
  expect_false(has_gold(vote_panel(long, gold = NULL)))
  expect_error(vote_panel(renamed), "task", class = "voteworth_error_columns")
  expect_error(vote_panel(long, gold = truht), "truht")
  expect_error(vote_panel(wide, c(a, z)), class = "voteworth_error_columns")
})

test_that("the print says what the panel is", {
  expect_snapshot({
    vote_panel(long)
    vote_panel(ten_voters)
  })
})

test_that("up to 26 distinct answers make a closed panel", {
  expect_false(vote_panel(cbind(1:26))$open)
  expect_true(vote_panel(cbind(1:27))$open)
  expect_false(vote_panel(cbind(1:27), classes = 1:30)$open)
  expect_false(vote_panel(cbind(1:27), open = FALSE)$open)
  expect_true(vote_panel(cbind(1:2), open = TRUE)$open)
  expect_error(
    vote_panel(cbind(1:3), classes = 1:2), "\"3\"",
    class = "voteworth_error_classes"
  )
})

test_that("answers of any type give the same numbers, and keep their type", {
  ones <- seeded(random_votes(40, 5, 2)$votes) - 1L
  as_table <- function(convert) {
    columns <- lapply(as.data.frame(ones), convert)
    vote_panel(data.frame(columns), voters = everything())
  }
  converters <- list(
    as.double, as.logical, as.character, factor, ordered,
    function(x) as.Date("2026-01-01") + x
  )
  expected <- corrected_vote(ones)
  for (convert in converters) {
    panel <- as_table(convert)
    expect_equal(shared_errors(panel), shared_errors(ones))
    expect_identical(corrected_vote(panel)$answer, convert(expected$answer))
  }
  expect_identical(corrected_vote(ones == 1)$answer, expected$answer == 1)
})

test_that("gold matches answers of another type", {
  right <- function(votes, gold) {
    voter_influence(vote_panel(cbind(votes), gold = gold))$accuracy
  }
  expect_equal(right(c(TRUE, FALSE), c(1, 1)), 0.5)
  expect_equal(right(c(1, 0), c(TRUE, TRUE)), 0.5)
  expect_equal(right(c(1L, 2L), c("1.0", "3")), 0.5)
  expect_silent(vote_panel(cbind(1:2), gold = c("1.0", "3")))
  expect_equal(right(c("100000", "2"), c(1e5, 1e5)), 0.5)
  expect_equal(right(c("b", "a"), factor(c("b", "z"), c("z", "b"))), 0.5)
})

test_that("-1 is a class unless it is declared an abstention", {
  votes <- rbind(c(-1, -1, 1))
  expect_equal(corrected_vote(votes)$answer, -1)
  vote <- corrected_vote(vote_panel(rbind(votes, 1), abstain = -1))
  expect_equal(vote$answer, c(1, 1))
  expect_equal(vote$n_votes, c(1, 3))
})

test_that("factor columns match by label, whatever their order", {
  table <- data.frame(
    a = factor(c("x", "y", "x"), c("x", "y")),
    b = factor(c("x", "y", "y"), c("y", "x", "z"))
  )
  expect_equal(shared_errors(vote_panel(table, c(a, b)))$agreement, 2 / 3)
  expect_identical(
    corrected_vote(vote_panel(table, c(a, b)))$answer,
    corrected_vote(vote_panel(table, c(b, a)))$answer
  )
})

test_that("a closed panel merges spellings and says so; an open one trims", {
  votes <- rbind(c("Yes", "yes ", " YES"), c("Yes", "No", "No"))
  expect_message(
    panel <- vote_panel(votes, gold = c(" Yes", "no")),
    "\" YES\" as \"Yes\"",
    class = "voteworth_message_merged"
  )
  expect_equal(corrected_vote(panel)$answer, c("Yes", "No"))
  expect_equal(voter_influence(panel)$accuracy, c(0.5, 1, 1))
  open <- expect_silent(vote_panel(votes, open = TRUE))
  expect_equal(open$answers, c("No", "YES", "Yes", "yes"))
  expect_message(floats <- vote_panel(rbind(c("1", "1.0", "1", "1.5"))), "1.0")
  expect_equal(floats$answers, c("1", "1.5"))
})

test_that("the print stays short, and shows no item's text", {
  data <- data.frame(item = 1:4, a = 0:1, b = 1, prompt = paste("Secret", 1:4))
  data[paste0("a_long_name_of_a_column_", 1:30)] <- "x"
  lines <- format(vote_panel(data, voters = a:b))
  expect_lte(max(nchar(lines)), 80)
  expect_match(lines, "\"prompt\".* more", all = FALSE)
  expect_no_match(lines, "Secret")
})

test_that("one text in two encodings is one answer", {
  text <- "caf\u00e9"
  votes <- cbind(text, iconv(text, "UTF-8", "latin1"), deparse.level = 0)
  expect_equal(shared_errors(votes)$agreement, 1)
})

test_that("gold that shares no value with the answers shows both sets", {
  expect_error(
    vote_panel(cbind(1:2), gold = c("A", "B")), "(?s)\"1\" and \"2\".*\"A\"",
    perl = TRUE, class = "voteworth_error_gold_mismatch"
  )
})

test_that("a voter who never votes is named and doesn't count", {
  blank <- list("q1", "d", "", NA, NA)
  for (data in list(cbind(cells, d = NA), rbind(long, blank))) {
    expect_warning(
      panel <- vote_panel(data), "\"d\"",
      class = "voteworth_warning_silent_voter"
    )
    expect_equal(effective_votes(panel, "agreement")$n_voters, 3)
    expect_equal(shared_errors(panel)$n_items, c(2, 2, 3))
  }
})

test_that("repeated votes are refused, or settled as asked", {
  twice <- data.frame(
    item = c(1, 1, 2, 2, 3, 3, 1), voter = c(rep("a", 6), "b"),
    answer = c("x", "y", "x", "x", NA, "y", "x")
  )
  expect_error(
    vote_panel(twice), "(?s)\"a\" on item \"1\".*repeats",
    perl = TRUE, class = "voteworth_error_repeats"
  )
  answers_of_a <- function(repeats) {
    expect_message(
      panel <- vote_panel(twice, repeats = repeats),
      class = "voteworth_message_repeats"
    )
    corrected_vote(panel, c(a = 1, b = 0))$answer
  }
  expect_equal(answers_of_a("first"), c("x", "x", "y"))
  expect_equal(answers_of_a("last"), c("y", "x", "y"))
  expect_equal(answers_of_a("agree"), c(NA, "x", "y"))
  samples <- voter_influence(vote_panel(twice, repeats = "voters"))
  expect_equal(samples$voter, c("a.1", "a.2", "b"))
  expect_equal(samples$source, c("a", "a", "b"))
  expect_equal(samples$coverage, c(2, 3, 1) / 3)
  expect_error(vote_panel(cells[c(2, 2), ]), class = "voteworth_error_repeats")
})

test_that("contradictory gold, sources and names are named", {
  changed <- function(column, value) `[<-`(long, 1, column, value)
  conflict <- "voteworth_error_conflict"
  expect_error(vote_panel(changed("gold", "fail")), "\"q2\"", class = conflict)
  expect_error(vote_panel(changed("source", "z")), "\"b\"", class = conflict)
  expect_identical(vote_panel(changed("gold", NA)), vote_panel(long))
  expect_error(
    vote_panel(changed("item", " ")),
    class = "voteworth_error_missing_id"
  )
  twice <- "voteworth_error_duplicate_names"
  expect_error(vote_panel(cells[, c(1, 1)]), "\"b\"", class = twice)
  expect_error(vote_panel(cbind(wide, a = 1), 3:6), "\"a\"", class = twice)
})

test_that("ids stay distinct and as typed", {
  ids <- c("007", "7", "12345678901234567890", "12345678901234567891")
  voters <- rep(c(1e5, 2^53), each = 4)
  votes <- data.frame(item = ids, voter = voters, answer = 1)
  expect_identical(corrected_vote(votes)$item, ids)
  expect_identical(voter_weights(votes)$voter, c("100000", "9007199254740992"))
})

test_that("what is no panel is refused", {
  expect_error(vote_panel(long[0, ]), class = "voteworth_error_no_votes")
  expect_error(vote_panel(cbind(NA, NA)), class = "voteworth_error_no_votes")
  argument <- "voteworth_error_argument"
  expect_error(vote_panel(list(1)), class = argument)
  expect_error(vote_panel(matrix(list(1))), class = argument)
  expect_error(vote_panel(cells, gold = "pass"), class = argument)
  expect_error(vote_panel(cells, repeats = "mean"), class = argument)
  expect_error(vote_panel(cells, open = TRUE, classes = 1), class = argument)
  expect_error(
    vote_panel(cells, source = c(z = "x")),
    class = "voteworth_error_unknown_name"
  )
})

test_that("a panel past the limits is refused", {
  limit <- "voteworth_error_limit"
  expect_error(vote_panel(matrix(1, 1, 5001)), "5,000 voters", class = limit)
  expect_error(vote_panel(cbind(1:10001), open = FALSE), class = limit)
  expect_error(simulate_panel(3e7, 0.7), "items", class = limit)
})

test_that("one id in two encodings, or zero with either sign, is one value", {
  spellings <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"))
  panel <- vote_panel(data.frame(
    item = spellings, voter = c("a", "b"), answer = c(0, -0)
  ))
  expect_equal(as.data.frame(panel)$item, rep("caf\u00e9", 2))
  expect_equal(shared_errors(panel)$agreement, 1)
})
