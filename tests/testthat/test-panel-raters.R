rated <- cbind(
  judge = c(1, 2, 1, 2), ann = c(1, 2, 1, NA), bo = c(1, 1, 2, NA),
  cy = c(2, 1, NA, NA)
)
raters <- c("ann", "bo", "cy")

test_that("the raters' plurality is gold, and a tie is settled", {
  expect_message(
    panel <- vote_panel(rated, gold_from = raters), "tied on 1 item",
    class = "voteworth_message_tied_raters"
  )
  votes <- as.data.frame(panel)
  expect_identical(unique(votes$voter), "judge")
  expect_identical(votes$gold, c(1, 1, 1, NA))
  expect_identical(panel$raters$voters, raters)
})

test_that("items on which two raters disagree count, half for each", {
  withr::local_seed(2)
  truth <- sample(c("yes", "no"), 2000, TRUE)
  hard <- stats::runif(2000) < 0.3
  rate <- function() ifelse(hard, sample(c("yes", "no"), 2000, TRUE), truth)
  votes <- cbind(judge = rate(), ann = rate(), bo = rate())
  rownames(votes) <- paste0("q", 1:2000)
  gold_of <- function(votes) {
    panel <- suppressMessages(vote_panel(votes, gold_from = c("ann", "bo")))
    set_names(panel$answers[panel$gold], panel$items)
  }
  gold <- gold_of(votes)
  split <- votes[, "ann"] != votes[, "bo"]
  expect_equal(mean((gold == votes[, "ann"])[split]), 0.5, tolerance = 0.01)
  expect_equal(
    mean(gold == votes[, "judge"]), mean(votes[, -1] == votes[, "judge"]),
    tolerance = 0.015
  )
  expect_identical(gold_of(votes[2000:1, 3:1])[names(gold)], gold)
})

test_that("the raters' mean score is gold", {
  panel <- vote_panel(rated, gold_from = raters, scale = "score")
  expect_equal(as.data.frame(panel)$gold, c(4 / 3, 4 / 3, 1.5, NA))
  many <- seeded(matrix(sample(100, 4000, replace = TRUE), 1000))
  colnames(many) <- colnames(rated)
  votes <- as.data.frame(vote_panel(many, gold_from = raters, scale = "score"))
  expect_equal(votes$answer, many[, "judge"])
  expect_equal(votes$gold, rowMeans(many[, raters]))
})

test_that("gold_from names some voters, and is the only gold", {
  expect_error(
    vote_panel(rated, gold_from = "dee"), "dee",
    class = "voteworth_error_unknown_name"
  )
  expect_error(vote_panel(rated, gold_from = colnames(rated)), "not all")
  expect_error(
    vote_panel(rated, gold = c(1, 1, 1, 1), gold_from = raters), "gold_from",
    class = "voteworth_error_argument"
  )
})

test_that("verdicts in both orders are kept as they were given", {
  votes <- data.frame(
    item = c(1, 1, 2, 2), voter = "judge", answer = c("A", "B", "A", "A"),
    first = c("A", "B", "A", "B")
  )
  panel <- suppressMessages(
    vote_panel(votes, shown_first = first, repeats = "agree")
  )
  expect_identical(as.data.frame(panel)$answer, c(NA, "A"))
  expect_identical(panel$answers[panel$orders$answer], votes$answer)
  expect_identical(panel$answers[panel$orders$first], votes$first)
  expect_error(
    vote_panel(votes, shown_first = item, repeats = "agree"), "shown_first",
    class = "voteworth_error_argument"
  )
})
