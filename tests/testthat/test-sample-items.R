withr::local_options(voteworth.threads = 1)

test_that("unlabelled items are drawn evenly, on the same prompts", {
  withr::local_seed(1)
  panel <- class_systems(c(0.5, 0.6, 0.7), 0.2, 10, 50, paired = TRUE)
  drawn <- sample_items(panel, 31, by = "system")
  at <- match(drawn$item, panel$items)
  expect_named(drawn, c("item", "system"))
  expect_identical(drawn$system, panel$item_data$system[at])
  expect_true(all(is.na(panel$gold[at])) && !anyDuplicated(at))
  expect_equal(sort(as.vector(table(drawn$system))), c(10, 10, 11))
  expect_length(unique(panel$group[at]), 11)
  expect_equal(as.vector(table(drawn$system[1:12])), c(4, 4, 4))
})

test_that("every item of a slice is as likely, whatever its group's size", {
  withr::local_seed(1)
  panel <- vote_panel(
    cbind(judge = rep(0:1, 6)),
    group = rep(c(1, 1, 1, 1, 2, 3), 2),
    item_data = data.frame(system = rep(1:2, each = 6))
  )
  drawn <- replicate(300, sample_items(panel, 4, by = "system")$item)
  expect_gt(stats::chisq.test(table(drawn))$p.value, 0.01)
})

test_that("the slices with fewest labels are topped up, on others' prompts", {
  withr::local_seed(1)
  panel <- class_systems(rep(0.5, 3), 0.2, c(40, 10, 0), 100, paired = TRUE)
  drawn <- sample_items(panel, 50, by = "system")
  expect_equal(as.vector(table(drawn$system)), c(0, 20, 30))
  expect_true(all(drawn$system[1:10] == "c"))
  prompts <- panel$group[match(drawn$item, panel$items)]
  expect_true(all(prompts %in% panel$group[!is.na(panel$gold[1:100])]))
})

test_that("prompts that only one slice has keep their chance", {
  withr::local_seed(1)
  panel <- vote_panel(
    cbind(judge = rep(0:1, 150)),
    gold = rep(c(0, 1, NA), c(25, 25, 250)), group = c(1:100, 1:200),
    item_data = data.frame(system = rep(1:2, c(100, 200))),
    labelled = "at_random"
  ) |> suppressMessages()
  drawn <- as.integer(sample_items(panel, 50, by = "system")$item)
  expect_gt(stats::binom.test(sum(drawn > 200), 50)$p.value, 0.001)
})

test_that("strata without labels are drawn first, and then have a figure", {
  withr::local_seed(1)
  full <- class_systems(c(0.5, 0.6, 0.7), 0.2, 100, 100)
  panel <- reveal_gold(NULL, full, list(item = 1:200))
  drawn <- sample_items(panel, 5)
  expect_true(all(drawn$system == "c"))
  labelled <- reveal_gold(panel, full, drawn)
  expect_true(is.na(estimate_mean(panel)$estimate[3]))
  expect_false(is.na(estimate_mean(labelled)$estimate[3]))
  expect_message(
    planned <- sample_items(panel, width = 0.1),
    class = "voteworth_message_lacking_first"
  )
  expect_equal(nrow(planned), 5)
})

test_that("a slice that runs out leaves its share to the others", {
  withr::local_seed(1)
  panel <- class_systems(c(0.5, 0.6), 0.2, c(47, 0), 50)
  small <- take_items(panel, c(which(is.na(panel$gold))[1:3], 51:100))
  drawn <- sample_items(small, 20, by = "system")
  expect_equal(as.vector(table(drawn$system)), c(3, 17))
  expect_warning(
    all <- sample_items(panel, 99),
    class = "voteworth_warning_few_items"
  )
  expect_equal(nrow(all), 53)
  expect_equal(nrow(sample_items(panel, 0)), 0)
})

test_that("the width reached is the one asked for", {
  withr::local_seed(1)
  panels <- list(
    class_systems(c(0.5, 0.8), 0.3, 2000, 2000),
    score_systems(c(0, 1), c(0, 1), 2000, 2000)
  )
  for (case in Map(list, full = panels, width = c(0.1, 0.25))) {
    panel <- case$full
    panel$gold[-sample(4000, 200)] <- NA
    drawn <- sample_items(panel, width = case$width, by = "system")
    panel <- reveal_gold(panel, case$full, drawn)
    reached <- width_of(rows_of(estimate_mean(panel, "system"), "corrected"))
    expect_lt(max(abs(reached / case$width - 1)), 0.2)
    expect_equal(nrow(sample_items(panel, width = 1.3 * case$width)), 0)
  }
})

test_that("a width needs labels, or plans for the worst case", {
  votes <- cbind(judge = rep(c("pass", "fail"), 1000))
  expect_message(
    drawn <- sample_items(votes, width = 0.1),
    class = "voteworth_message_worst_case"
  )
  # The textbook size for 5 points either way is 385.
  expect_equal(nrow(drawn), 385, tolerance = 0.02)
  expect_error(
    sample_items(seeded(score_systems(0:1, 0, 0)), width = 0.1),
    class = "voteworth_error_no_gold"
  )
  expect_warning(
    all <- sample_items(seeded(score_systems(0:1, 0, 50)), width = 0.01),
    class = "voteworth_warning_width_out_of_reach"
  )
  expect_equal(nrow(all), 500)
  expect_error(sample_items(votes), class = "voteworth_error_argument")
  expect_error(sample_items(votes, 5, 0.1), class = "voteworth_error_argument")
  expect_error(
    sample_items(votes, width = 0),
    class = "voteworth_error_argument"
  )
})

test_that("drawn items come back as gold", {
  skip_if_not_installed("readr")
  withr::local_seed(1)
  files <- withr::local_tempfile(fileext = c(".csv", ".csv"))
  votes <- as.data.frame(simulate_panel(200, rep(0.8, 3)))
  utils::write.csv(votes[1:3], files[1], row.names = FALSE)
  drawn <- sample_items(suppressMessages(read_votes(files[1])), 40)
  drawn$gold <- votes$gold[match(drawn$item, votes$item)]
  utils::write.csv(drawn, files[2], row.names = FALSE)
  labelled <- suppressMessages(read_votes(files[1], gold = files[2]))
  gold <- rows_of(estimate_mean(labelled), "gold")
  expect_equal(c(gold$n_gold, gold$estimate), c(40, mean(drawn$gold)))
})

test_that("a width is planned from the labels as they fell over the strata", {
  withr::local_seed(1)
  part <- rep(c("large", "small"), c(3600, 400))
  truth <- stats::rbinom(4000, 1, 0.7)
  votes <- replicate(3, stats::rbinom(4000, 1, 0.2 + 0.6 * truth))
  with_labels <- function(at) {
    vote_panel(
      votes,
      gold = replace(truth, -at, NA), item_data = data.frame(part),
      strata = "part"
    )
  }
  reached <- \(panel) width_of(rows_of(estimate_mean(panel), "corrected"))
  at <- c(1:100, 3601:3900)
  width <- 0.7 * reached(with_labels(at))
  drawn <- as.integer(sample_items(with_labels(at), width = width)$item)
  expect_equal(reached(with_labels(c(at, drawn))) / width, 1, tolerance = 0.12)
})
