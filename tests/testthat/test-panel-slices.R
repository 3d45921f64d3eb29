sliced_votes <- function() {
  votes <- as.data.frame(seeded(simulate_panel(12, c(a = 0.8, b = 0.7))))
  votes$system <- c("y", "x", NA)[votes$item %% 3 + 1]
  votes
}

test_that("item columns come from a long table, a wide one and a matrix", {
  votes <- sliced_votes()
  long <- vote_panel(votes, item_data = system)
  expect_identical(as.data.frame(long), votes)
  wide <- data.frame(a = 1:2, b = 1:2, system = c("x", "y"))
  panel <- vote_panel(wide, voters = everything(), item_data = "system")
  expect_identical(panel$voters, c("a", "b"))
  expect_identical(
    vote_panel(as.matrix(wide[1:2]), item_data = wide[3])$item_data,
    panel$item_data
  )
  expect_error(
    vote_panel(as.matrix(wide[1:2]), item_data = wide[1, ]),
    class = "voteworth_error_argument"
  )
})

test_that("an item column that varies within an item is refused", {
  votes <- transform(sliced_votes(), system = voter)
  expect_error(
    vote_panel(votes, item_data = system), "system",
    class = "voteworth_error_conflict"
  )
})

test_that("slices are sorted, and a missing value is a slice", {
  panel <- vote_panel(sliced_votes(), item_data = system)
  slices <- panel_slices(panel, "system")
  expect_identical(slices$keys$system, c("x", "y", NA))
  expect_equal(slices$items, list(c(1, 4, 7, 10), 1:4 * 3, c(2, 5, 8, 11)))
  expect_error(
    panel_slices(panel, "task"), "item_data",
    class = "voteworth_error_unknown_name"
  )
})

test_that("a grouping is the default slices, or is pooled with a warning", {
  skip_if_not_installed("dplyr")
  votes <- sliced_votes()
  grouped <- dplyr::group_by(votes, system)
  expect_identical(nrow(panel_slices(vote_panel(grouped), NULL)$keys), 3L)
  for (pools in list(shared_errors, fit_vote, corrected_vote, voter_blocs)) {
    expect_warning(pools(grouped), "system", class = "voteworth_warning_pooled")
  }
  for (column in c("voter", "item")) {
    expect_warning(
      panel <- vote_panel(dplyr::group_by(votes, .data[[column]])), column,
      class = "voteworth_warning_pooled"
    )
    expect_identical(panel, vote_panel(votes))
  }
})

test_that("a subset of items keeps all that belongs to them", {
  for (abstention in c(0.1, 0.92)) {
    votes <- as.data.frame(
      seeded(simulate_panel(80, rep(0.7, 30), abstention = abstention))
    )
    votes <- transform(
      votes,
      group = as.character(item %/% 4), task = item %% 2, first = item %% 2 + 1
    )
    encode <- function(votes) {
      suppressMessages(vote_panel(
        votes,
        gold = NULL, item_data = task, shown_first = first,
        gold_from = c("V1", "V2", "V3")
      ))
    }
    panel <- encode(votes)
    at <- which(panel$items > 20)
    part <- take_items(panel, at)
    rows <- function(panel) {
      table <- as.data.frame(panel)
      table <- table[!is.na(table$answer) & table$item > 20, ]
      as.list(table[order(table$item, table$voter), ])
    }
    expect_identical(part$items, panel$items[at])
    expect_identical(rows(part), rows(panel))
    raters <- lapply(list(part, panel), aside_panel, "raters")
    expect_identical(rows(raters[[1]]), rows(raters[[2]]))
    expect_identical(
      part$items[part$orders$item],
      votes$item[votes$item > 20 & !is.na(votes$answer)]
    )
  }
})
