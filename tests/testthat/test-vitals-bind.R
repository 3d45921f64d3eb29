# The shape that vitals 0.4.0 returns for a task of two epochs and one of one.
bound <- function(result = c("Paris", "Lyon", "Paris"), input = "France?") {
  samples <- tibble::tibble(input, target = "Paris", result)
  tibble::tibble(
    task = c("large", "large", "small"), id = 1L, epoch = c(1L, 2L, NA),
    score = ordered(c("C", "I", "C"), c("I", "P", "C")),
    metadata = vctrs::vec_chop(samples)
  )
}

test_that("vote_panel() takes bound vitals tasks", {
  votes <- as.data.frame(vote_panel(bound()))
  expect_equal(votes$voter, c("large (epoch 1)", "large (epoch 2)", "small"))
  expect_equal(votes$answer, c("Paris", "Lyon", "Paris"))
  expect_equal(votes$gold, rep("Paris", 3))
  expect_equal(votes$source, c("large", "large", "small"))
  once <- bound()[-2, c("task", "id", "score", "metadata")]
  expect_equal(as.data.frame(vote_panel(once))$voter, c("large", "small"))
})

test_that("named columns let the scores vote", {
  panel <- vote_panel(
    bound()[-1, ],
    item = "id", voter = "task", answer = "score"
  )
  expect_equal(as.character(as.data.frame(panel)$answer), c("I", "C"))
})

test_that("tasks that don't fit together are reported", {
  expect_refusal(vote_panel(bound(input = c("a", "a", "b"))), "items_differ")
  expect_refusal(vote_panel(bound(NA_character_[c(1, 1, 1)])), "no_votes")
  warned(vote_panel(bound(c("In Paris", "Lyon", "Paris"))), "grades_differ")
  expect_false(is_vitals_bind(ten_voters))
})

test_that("in a panel of scores, tasks vote with their numbers", {
  scores <- function(data) as.data.frame(vote_panel(data, scale = "score"))
  judged <- bound(rep("Paris", 3))
  expect_identical(scores(judged)$answer, c(1, 0, 1))
  judged$score <- c(0.1 + 0.2, 7, 2.5)
  expect_identical(scores(judged)$answer, judged$score)
  expect_refusal(scores(bound()), "no_panel", "different outputs")

  rows <- utils::read.csv(log_fixture("unreadable-grade", "samples.csv"))
  unread <- tibble::tibble(rows[1:3], metadata = vctrs::vec_chop(rows[4:6]))
  votes <- scores(unread)
  expect_identical(c(table(votes$answer)), c("0" = 3L, "1" = 4L))
  expect_true(all(c("input", "result") %in% names(votes)))
})
