judges <- function(n = 400, n_gold = 100, ...) {
  seeded(simulate_panel(n, c(a = 0.9, b = 0.8, c = 0.7), n_gold = n_gold, ...))
}

test_that("unsure items have no label and the fit's lowest confidences", {
  panel <- judges()
  listed <- review_items(panel, 30, "unsure")
  expect_named(
    listed, c("item", "reason", "answer", "confidence", "gold", "a", "b", "c")
  )
  expect_true(all(is.na(listed$gold)))
  predicted <- predict(fit_vote(panel), panel)
  unlabelled <- predicted[is.na(panel$gold), ]
  expect_equal(listed$confidence, sort(unlabelled$confidence)[1:30])
  expect_equal(listed$answer, predicted$answer[listed$item])
  votes <- subset(as.data.frame(panel), voter == "c")
  expect_equal(listed$c, votes$answer[match(listed$item, votes$item)])
})

test_that("the list depends on no seed and no order of the items", {
  votes <- as.data.frame(judges())
  listed <- review_items(votes)
  expect_setequal(listed$reason, c("gold", "unsure"))
  shuffled <- review_items(votes[seeded(sample(nrow(votes))), ])
  expect_equal(shuffled[names(listed)], listed, tolerance = 1e-6)
})

test_that("the first tenth holds most of the labels that were changed", {
  withr::local_seed(1)
  changed <- sample(600, 30)
  found <- function(votes, gold, ...) {
    listed <- review_items(vote_panel(votes, gold = gold, ...), 60)
    mean(changed %in% listed$item)
  }
  gold <- sample(4, 600, TRUE)
  votes <- replicate(5, ifelse(runif(600) < 0.6, gold, sample(4, 600, TRUE)))
  gold[changed] <- gold[changed] %% 4 + 1
  expect_gt(found(votes, gold), 0.8)
  expect_gt(found(votes + 4 * 1:600, gold + 4 * 1:600, open = TRUE), 0.8)
  drawn <- dependent_scores(600, 5, 0)
  drawn$gold[changed] <- stats::rnorm(30)
  expect_gt(found(drawn$votes, drawn$gold, scale = "score"), 0.5)
})

test_that("flaky items are those on which one source differs", {
  votes <- cbind(a1 = c(1, 1, 1, 2), a2 = c(1, 2, 1, 2), a3 = c(1, 3, 2, NA))
  votes <- cbind(votes, b = c(2, 1, 1, 1))
  for (scale in c("class", "score")) {
    panel <- vote_panel(votes, source = c("a", "a", "a", "b"), scale = scale)
    listed <- review_items(panel, Inf, "flaky")
    expect_equal(as.integer(listed$item), 2:3)
    expect_identical(listed$reason, rep("flaky", 2))
  }
})

test_that("on scores, the voters' scales and directions raise no doubt", {
  quality <- seeded(stats::runif(40))
  votes <- cbind(a = quality, b = 100 * quality, c = 5 - quality)
  votes[which.max(quality), "b"] <- 0
  listed <- review_items(vote_panel(votes, scale = "score"))
  expect_equal(as.integer(listed$item[1]), which.max(quality))
  expect_true(all(is.na(listed$confidence)))
})

test_that("the list survives a file, and no cell of it is a formula", {
  votes <- cbind(answer = c("y", "y", NA), b = c("n", "y", NA))
  rownames(votes) <- c("=1+1", "q2", "q3")
  columns <- tibble::tibble(
    text = c("@SUM(A1)", "", "a, \"b\"\nc"), reason = 3:1
  )
  listed <- review_items(vote_panel(votes, item_data = columns))
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(listed, file, row.names = FALSE)
  back <- utils::read.csv(file)
  expect_identical(back$item, c("q3", "'=1+1"))
  expect_identical(back$text, c(columns$text[3], "'@SUM(A1)"))
  expect_identical(back$reason.1, c(1L, 3L))
  expect_identical(back$answer.1, c(NA, "y"))
  expect_true(is.na(back$answer[1]))
})

test_that("a reason that can't apply is an error, and no item is no row", {
  panel <- judges(50, 0)
  expect_error(
    review_items(panel, 5, "gold"),
    class = "voteworth_error_no_gold"
  )
  expect_error(
    review_items(panel, 5, "flaky"),
    class = "voteworth_error_no_sources"
  )
  expect_error(review_items(panel, -1), class = "voteworth_error_argument")
  expect_error(review_items(panel, 5, "x"), class = "voteworth_error_argument")
  expect_identical(nrow(review_items(panel, 0)), 0L)
  expect_identical(nrow(review_items(matrix(1:2, 10, 3))), 0L)
  expect_gt(nrow(review_items(judges(50, 1))), 0)
})

test_that("labels from the list come back, and end in right figures", {
  skip_if_not_installed("readr")
  withr::local_seed(1)
  truth <- stats::rbinom(2000, 1, 0.6)
  votes <- binary_votes(truth, 5, 0.78)
  folder <- withr::local_tempdir()
  write <- function(table, name) {
    utils::write.csv(table, file.path(folder, name), row.names = FALSE)
    file.path(folder, name)
  }
  ids <- paste0("=q", 1:2000)
  file <- write(data.frame(item = ids, votes), "votes.csv")
  label <- function(items, name) {
    items$gold <- truth[match(unguard_text(items$item), ids)]
    write(items, name)
  }
  read <- function(gold = NULL) {
    suppressMessages(vote_panel(read_votes(file, gold = gold)))
  }
  reviewed <- label(review_items(read(), 150), "reviewed.csv")
  expect_identical(compare_votes(read(reviewed), "majority")$accuracy, NA_real_)
  drawn <- sample_items(read(reviewed), 150)
  panel <- read(c(reviewed, label(drawn, "drawn.csv")))
  expect_length(labelled_items(panel), 300)
  right <- (rowMeans(votes) > 0.5) == truth
  row <- compare_votes(panel, "majority")
  expect_lt(mean(right[labelled_items(panel)]), row$lower)
  expect_true(row$lower < mean(right) && mean(right) < row$upper)
})
