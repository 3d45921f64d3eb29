scores_of <- function(a, b = seq_along(a), ...) {
  panel <- vote_panel(data.frame(a, b), voters = a:b, scale = "score", ...)
  votes <- as.data.frame(panel)
  votes$answer[votes$voter == "a"]
}

test_that("text that is a number is read as one", {
  text <- c("3,5", " 2.25", "1e-3", "-,5", "\u22124", "**7**", "0,125")
  numbers <- c(3.5, 2.25, 0.001, -0.5, -4, 7, 0.125)
  expect_identical(scores_of(text), numbers)
  expect_identical(scores_of(factor(c("10", "2", "1"))), c(10, 2, 1))
  expect_identical(scores_of(c(TRUE, FALSE, TRUE)), c(1, 0, 1))
})

test_that("numbers keep every digit, and 15 beside a column of text", {
  numbers <- c(1 / 3, pi, 1e-300)
  expect_identical(scores_of(numbers), numbers)
  beside_text <- scores_of(numbers, c("1", "2", "3"))
  expect_equal(beside_text / numbers, c(1, 1, 1), tolerance = 1e-14)
})

test_that("what is no finite number is refused unless it abstains", {
  expect_error(
    scores_of(c("1", "fine", "0x1A")), "\"fine\" and \"0x1A\".*abstain",
    class = "voteworth_error_scores"
  )
  expect_error(scores_of(c(1, Inf, 2)), class = "voteworth_error_scores")
  expect_error(scores_of(c("1", "-inf")), "Infinite")
  expect_error(scores_of(c("950", "1,200")), "decimals or thousands")
  abstaining <- c("1", "N/A", "-1.0", "2")
  expect_identical(scores_of(abstaining, abstain = c("n/a", -1)), c(1, 2))
  expect_identical(scores_of(c(1, Inf, NaN, 2), abstain = Inf), c(1, 2))
})

test_that("a matrix, a wide table and a long one give the same scores", {
  votes <- seeded(matrix(stats::rnorm(600), 200))
  colnames(votes) <- c("a", "b", "c")
  votes[c(5, 300)] <- NA
  gold <- replace(votes[, 3] * 2, 51:200, NA)
  long <- as.data.frame(vote_panel(votes, gold = gold, scale = "score"))
  expect_identical(long$answer[long$voter == "c"], votes[, 3])
  expect_identical(long$gold[long$voter == "c"], gold)
  wide <- vote_panel(data.frame(votes, gold), voters = a:c, scale = "score")
  expect_identical(as.data.frame(wide), long)
  expect_identical(as.data.frame(vote_panel(long, scale = "score")), long)
})

test_that("a constant voter is named and left out", {
  votes <- cbind(a = 1:3, flat = 5, b = c(2, 1, 3))
  expect_warning(
    panel <- vote_panel(votes, scale = "score"), "flat",
    class = "voteworth_warning_constant_voter"
  )
  expect_identical(panel$voters, c("a", "b"))
  restored <- as.data.frame(with_constant_voters(panel))
  expect_identical(restored$answer[restored$voter == "flat"], c(5, 5, 5))
})

test_that("what has no meaning on scores names what to use", {
  votes <- cbind(a = 1:3, b = c(2, 1, 3))
  panel <- vote_panel(votes, scale = "score")
  for (refused in list(corrected_vote, voter_weights)) {
    expect_error(
      refused(panel), "fit_vote",
      class = "voteworth_error_score_panel"
    )
  }
  expect_error(
    vote_panel(votes, scale = "score", classes = 1:3), "classes",
    class = "voteworth_error_argument"
  )
})
