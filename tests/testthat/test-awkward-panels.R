analyses <- list(
  shared_errors, effective_votes, voter_weights, corrected_vote, voter_influence
)

test_that("a tie is flagged, and abstains or goes to what sorts first", {
  votes <- rbind(c("C", NA, "I"), c("I", NA, "C"), c("C", NA, NA), "I", NA)
  vote <- corrected_vote(votes, ties = "first")
  expect_equal(vote$answer, c("C", "C", "C", "I", NA))
  expect_equal(vote$tied, c(TRUE, TRUE, FALSE, FALSE, FALSE))
  expect_equal(vote$n_votes, c(2, 2, 1, 3, 0))
  expect_equal(vote$confidence, c(0.5, 0.5, 1, 1, NA))
  expect_equal(corrected_vote(votes)$answer, c(NA, NA, "C", "I", NA))
  winner <- function(answer) {
    votes <- data.frame(item = 1, voter = 1:2, answer = answer)
    corrected_vote(votes, ties = "first")$answer
  }
  expect_equal(winner(c(10, 9)), 9)
  expect_equal(winner(c("a", "B")), "B")
  expect_equal(as.character(winner(factor(c("a", "b"), c("b", "a")))), "b")
})

test_that("sums that differ only by rounding are a tie", {
  votes <- cbind(a = "y", b = "y", c = "x")
  vote <- corrected_vote(votes, c(c = 0.3, a = 0.1, b = 0.2), "first")
  expect_true(vote$tied)
  expect_equal(vote$answer, "x")
  huge <- corrected_vote(votes, c(a = 1e308, b = 1e308, c = 1e308))
  expect_equal(huge$confidence, 2 / 3)
})

test_that("a missing vote is no class, and two don't agree", {
  pairs <- shared_errors(rbind(c(1, 1, 2), c(1, 1, NA), c(NA, 1, 2), NA))
  expect_equal(pairs$n_items, c(2, 1, 2))
  expect_equal(pairs$agreement, c(1, 0, 0))
})

test_that("bad weights are refused with their cause", {
  votes <- cbind(a = 1, b = 2)
  refuses <- function(weights, cause) {
    expect_error(
      corrected_vote(votes, weights), cause,
      class = "voteworth_error"
    )
  }
  refuses(c(a = -1, b = 1), "negative")
  refuses(c(a = NA, b = 1), "missing")
  refuses(c(a = 1), "missing.*\"b\"")
  refuses(c(a = 0, b = 0), "all zero")
  refuses(c(a = 1, b = 1, z = 1), "\"z\"")
  refuses(c(1, 1), "named by voter")
})

test_that("degenerate panels give values or a note, and never NaN", {
  x <- c(0, 1, 1, 0, 1, 0)
  panels <- list(
    one_voter = vote_panel(cbind(x), gold = rev(x)),
    one_item = vote_panel(rbind(c(1, 1, 2)), gold = 1),
    one_class = vote_panel(matrix(1, 4, 3), gold = rep(1, 4)),
    apart = vote_panel(cbind(c(1, NA), c(NA, 2)), gold = 1:2),
    mirror = vote_panel(matrix(c(x, 1 - x, x), 6), gold = c(0, 0, 0, 1, 1, 1))
  )
  for (panel in panels) {
    for (analysis in analyses) expect_no_nan(analysis(panel))
    pairs <- shared_errors(panel, "gold")
    expect_no_nan(pairs)
    expect_false(anyNA(pairs$note[is.na(pairs$phi)]))
    expect_no_nan(compare_votes(panel, resamples = 50))
    worth <- effective_votes(panel, dependence_methods$method, resamples = 50)
    expect_no_nan(worth)
    expect_false(anyNA(worth$note[is.na(worth$estimate + worth$upper)]))
  }
  expect_equal(effective_votes(panels$one_voter)$estimate, c(1, 1, 1))
  expect_equal(effective_votes(panels$one_class)$estimate, c(1, NA, NA))
  expect_equal(effective_votes(panels$apart)$estimate, rep(NA_real_, 3))
})

test_that("a pair with no common item, or one, leaves the rest working", {
  votes <- cbind(
    a = c(1, 2, 1, NA, NA, NA), b = c(NA, NA, NA, 1, 2, 1),
    c = c(1, 2, 2, 1, 2, 2), d = c(NA, NA, 1, 2, NA, NA)
  )
  pairs <- shared_errors(vote_panel(votes, gold = rep(1, 6)), "gold")
  expect_equal(pairs$n_items, c(0, 3, 1, 3, 1, 2))
  expect_equal(pairs$agreement, c(NA, 2 / 3, 1, 2 / 3, 0, 0))
  expect_equal(pairs$phi, c(NA, 0.5, NA, 0.5, NA, -1))
  expect_equal(
    effective_votes(votes, "agreement")$estimate, 4 / (1 + 3 * 7 / 15)
  )
})

test_that("strongly opposed errors give NA, and mild ones exceed the voters", {
  turns <- cbind(never = 0, `colnames<-`(diag(3)[rep(1:3, 5), ], 1:3))
  result <- effective_votes(vote_panel(turns, gold = rep(0, 15)), "error")
  expect_equal(result$dependence, -0.5)
  expect_identical(result$estimate, NA_real_)
  expect_equal(result$n_voters, 3)
  expect_match(result$note, "negatively correlated.*\"never\"")
  mild <- vote_panel(rbind(turns, 0, 0, 0), gold = rep(0, 18))
  expect_equal(effective_votes(mild, "error")$estimate, 13)
})

test_that("the figure of a sparse panel says that no item had it", {
  withr::local_seed(1)
  votes <- data.frame(
    item = rep(1:600, each = 5), voter = c(replicate(600, sample(200, 5))),
    answer = stats::rbinom(3000, 1, 0.8)
  )
  result <- effective_votes(votes, "agreement", resamples = 50)
  expect_match(result$note, "no item had: at most 5 of 200")
  expect_equal(result$dependence, 0.68, tolerance = 0.05)
})

test_that("a method that lacks gold or classes says so", {
  result <- effective_votes(cbind(1:3, 1:3), c("error", "agreement"))
  expect_equal(result$note[1], "Needs gold.")
  expect_equal(result$estimate, c(NA, 1))
  expect_match(effective_votes(ten_voters, "conditional")$note, "closed")
  expect_error(
    shared_errors(diag(2), "gold"),
    class = "voteworth_error_no_gold"
  )
  expect_error(
    voter_weights(diag(2), "source"),
    class = "voteworth_error_no_sources"
  )
})

test_that("an edited panel gives an error", {
  withr::local_seed(1)
  dense <- simulate_panel(30, rep(0.7, 3), source = 1:3)
  sparse <- vote_panel(ten_voters)
  edits <- list(
    function(p) `[[<-`(p, "items", p$items[-1]),
    function(p) `[[<-`(p, "voters", p$voters[1]),
    function(p) `[[<-`(p, "answers", p$answers[1]),
    function(p) `[[<-`(p, "gold", p$gold + 1000L),
    function(p) `[[<-`(p, "gold", as.character(p$gold)),
    function(p) `[[<-`(p, "votes", NULL),
    function(p) `[[<-`(p, "votes", lapply(p$votes, function(x) x[-1])),
    function(p) `[[<-`(p, "votes", lapply(p$votes, function(x) -as.integer(x))),
    function(p) `[[<-`(p, "format_version", NULL)
  )
  for (edit in edits) {
    for (panel in list(edit(dense), edit(sparse))) {
      expect_error(effective_votes(panel), class = "voteworth_error_damaged")
      expect_error(compare_votes(panel), class = "voteworth_error_damaged")
    }
  }
  dense$format_version <- 99L
  expect_error(shared_errors(dense), class = "voteworth_error_format_version")
})

test_that("a voter's name stays text in messages", {
  name <- "<b>{x}</b> 100%"
  votes <- `colnames<-`(cbind(1:2, NA), c("a", name))
  expect_warning(vote_panel(votes), name, fixed = TRUE)
  expect_error(
    corrected_vote(votes[, 1, drop = FALSE], setNames(1, name)), name,
    fixed = TRUE
  )
  votes[, 2] <- 1
  expect_output(print(vote_panel(votes)), name, fixed = TRUE)
})
