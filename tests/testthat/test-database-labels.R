# Four voters, who share errors on the small "hard" part alone. `chance` gives
# each item's chance of a label from the table of items.
labelled_votes <- function(n_items, chance) {
  items <- data.frame(
    item = sprintf("q%d", seq_len(n_items)),
    part = ifelse(seq_len(n_items) %% 5 == 0, "hard", "easy"),
    truth = sample(c("x", "y"), n_items, replace = TRUE)
  )
  trap <- items$part == "hard" & runif(n_items) < 0.3
  wrong <- matrix(runif(4 * n_items) < ifelse(trap, 0.95, 0.12), n_items)
  items$is_split <- rowSums(wrong) %in% 1:3
  items$gold <- ifelse(runif(n_items) < chance(items), items$truth, NA)
  data.frame(
    items[c("item", "part", "gold")],
    voter = rep(letters[1:4], each = n_items),
    answer = c(ifelse(wrong, chartr("xy", "yx", items$truth), items$truth))
  )
}

from_gold <- function(x, ...) {
  methods <- c("correctness", "error", "conditional")
  suppressMessages(effective_votes(x, methods, resamples = 0, ...))
}

by_part <- function(items) ifelse(items$part == "hard", 0.8, 0.2)

on_each_engine("labels drawn within a column are weighted", \(engine) {
  withr::local_seed(1)
  data <- labelled_votes(400, by_part)
  data$part[data$item %in% c("q1", "q2")] <- "Easy "
  data$round <- match(data$item, data$item) %% 2L
  data$latency <- runif(nrow(data))
  table <- store_table(test_database(engine), data)
  said <- conditions_of(errors <- shared_errors(table, "gold"))
  expect_equal(said, conditions_of(expected <- shared_errors(data, "gold")))
  expect_match(said, "uneven over \"part\"", all = FALSE)
  expect_equal(errors, expected)
  expect_equal(from_gold(table), from_gold(data))
  by <- c("part", "round")
  expect_equal(from_gold(table, by = by), from_gold(data, by = by))

  # The textbook's stratified mean.
  a <- data[data$voter == "a", ]
  agrees <- a$answer == data$answer[data$voter == "b"]
  part <- a$part == "hard"
  means <- tapply(agrees[!is.na(a$gold)], part[!is.na(a$gold)], mean)
  expect_equal(errors$agreement[1], sum(means * proportions(table(part))))
})

on_each_engine("chosen labels give no figure until that is said", \(engine) {
  withr::local_seed(2)
  data <- labelled_votes(400, \(items) ifelse(items$is_split, 0.7, 0.15))
  table <- store_table(test_database(engine), data)
  said <- conditions_of(votes <- effective_votes(table))
  expect_named(said, "voteworth_message_labels_chosen")
  expect_equal(is.na(votes$estimate[c(1, 3)]), c(FALSE, TRUE))
  expect_equal(from_gold(table), from_gold(data))
  for (labelled in c("at_random", "by_votes", "by_gold")) {
    told <- function(x) suppressMessages(vote_panel(x, labelled = labelled))
    figures <- from_gold(told(table))
    expect_false(anyNA(figures$estimate))
    expect_equal(figures, from_gold(told(data)))
  }
})

test_that("strata can be named, and one without labels leaves no figure", {
  withr::local_seed(3)
  data <- labelled_votes(300, by_part)
  table <- copy_table(data)
  for (strata in list("part", character())) {
    told <- function(x) {
      vote_panel(x, strata = !!strata, labelled = "at_random")
    }
    expect_equal(from_gold(told(table)), from_gold(told(data)))
  }
  expect_error(
    from_gold(vote_panel(table, strata = voter)),
    class = "voteworth_error_conflict"
  )
  expect_silent(shared_errors(table))
  data$gold[data$part == "hard"] <- NA
  table <- copy_table(data)
  expect_match(from_gold(table)$note, "strata without labels")
  expect_equal(from_gold(table, by = "part"), from_gold(data, by = "part"))
})

test_that("labels drawn a group at a time are not taken to be uneven", {
  withr::local_seed(4)
  prompt <- function(item) (as.integer(sub("q", "", item)) - 1) %/% 20
  data <- labelled_votes(600, \(items) prompt(items$item) %in% c(0:5, 29))
  data$prompt_id <- prompt(data$item)
  data$half <- data$prompt_id %/% 15
  for (group in list(quo(), NULL)) {
    told <- function(x) suppressMessages(vote_panel(x, group = !!group))
    source <- suppressMessages(as_count_source(told(copy_table(data))))
    fields <- c("labelled", "strata", "sizes")
    expect_equal(source$design[fields], told(data)$design[fields])
    expect_equal(is.null(source$labelled$group), is.null(group))
  }
})

test_that("a large table sends the votes of a part, for the same figures", {
  withr::local_seed(5)
  n_items <- 2.4 * max_tested_items
  chances <- list(
    \(items) ifelse(items$part == "hard", 0.9, 0.4),
    \(items) ifelse(items$is_split, 0.02, 0.005)
  )
  for (chance in chances) {
    data <- labelled_votes(n_items, chance)
    source <- suppressMessages(as_count_source(copy_table(data)))
    expect_lt(count_votes(source$labelled), 0.6 * nrow(data))
    expect_equal(
      shared_errors(source, "gold"),
      suppressMessages(shared_errors(data, "gold"))
    )
  }
  expect_equal(label_gap(source)$code, "chosen")
})
