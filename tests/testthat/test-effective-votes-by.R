votes <- as.data.frame(sourced_panel(150))
votes$task <- c("b", "a", "c")[votes$item %% 3 + 1]
votes$gold[votes$task == "c"] <- NA
panel <- vote_panel(votes, item_data = task)

test_that("a slice's figures are those of its items alone", {
  sliced <- effective_votes(panel, resamples = 0, by = "task")
  expect_identical(sliced$task, rep(c("a", "b", "c"), each = 3))
  for (task in c("a", "b", "c")) {
    alone <- effective_votes(votes[votes$task == task, ], sliced$method, 0)
    own <- sliced[sliced$task == task, ]
    expect_equal(as.list(own)[names(alone)], as.list(alone)[names(alone)])
  }
  expect_identical(sliced$note[9], "Needs gold.")
})

test_that("a group_by() gives the slices, and an unknown column is refused", {
  skip_if_not_installed("dplyr")
  expect_identical(
    effective_votes(dplyr::group_by(votes, task), resamples = 0),
    effective_votes(panel, resamples = 0, by = "task")
  )
  expect_error(
    effective_votes(panel, by = "topic"),
    class = "voteworth_error_unknown_name"
  )
})

test_that("deviation gives no figure above the number of voters", {
  worth <- seeded(effective_votes(simulate_panel(40, rep(0.8, 3)), "deviation"))
  expect_lt(worth$dependence, 0)
  expect_true(all(is.na(worth[c("estimate", "lower", "upper")])))
  expect_match(worth$note, "sways the plurality")
})

test_that("the plot has a row for each slice", {
  sliced <- effective_votes(panel, "agreement", 20, by = "task")
  plot <- autoplot(sliced)
  points <- drawn(plot, "point")
  expect_equal(points$x, sliced$estimate)
  expect_identical(row_names(plot, points), sliced$task)
  expect_draws(plot)
})
