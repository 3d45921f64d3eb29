# A large system that the judges get right, and a small one that they don't.
two_systems <- function(n_labels, n_items = c(2400, 600)) {
  system <- rep(c("a", "b"), n_items)
  n <- length(system)
  truth <- rbinom(n, 1, 0.3)
  seen <- ifelse(system == "b" & runif(n) < 0.45, 1 - truth, truth)
  votes <- replicate(5, ifelse(runif(n) < 0.88, seen, 1 - seen))
  colnames(votes) <- letters[22:26]
  labelled <- unlist(Map(sample, split(seq_len(n), system), n_labels))
  list(
    votes = votes, truth = truth, system = system,
    gold = replace(truth, -labelled, NA),
    right = (rowSums(votes) > 2) == truth
  )
}

panel_of <- function(world, gold = world$gold, ...,
                     columns = data.frame(system = world$system)) {
  vote_panel(world$votes, gold = gold, item_data = columns, ...)
}

quiet_panel <- function(...) suppressMessages(panel_of(...))

majority_row <- function(panel) compare_votes(panel, "majority", repeats = 1)

test_that("a label stands for its stratum's items over its labels", {
  world <- seeded(two_systems(c(100, 100)))
  expect_message(panel <- panel_of(world), class = "voteworth_message_strata")
  labelled <- labelled_items(panel)
  expected <- ifelse(world$system[labelled] == "a", 24, 6)
  expect_equal(label_weights(panel), expected / mean(expected))
  expect_equal(
    seeded(majority_row(panel))$accuracy,
    weighted.mean(world$right[labelled], expected)
  )
  part <- take_items(panel, rev(labelled)[1:120])
  expect_equal(label_weights(part), rev(label_weights(panel))[1:120])
  expect_false(is_weighted(panel_of(world, strata = character())))
  expect_silent(panel_of(world, strata = system))
})

test_that("stratified means and their errors are the survey package's", {
  skip_if_not_installed("survey")
  world <- seeded(two_systems(c(60, 90), c(24000, 6000)))
  panel <- quiet_panel(world)
  at <- labelled_items(panel)
  labels <- data.frame(
    right = 1 * world$right[at], system = world$system[at],
    weight = label_weights(panel), half = seq_along(at) %% 2 == 0
  )
  design <- survey::svydesign(
    ~1,
    strata = ~system, weights = ~weight, data = labels
  )
  for (rows in list(rep(TRUE, 150), labels$half)) {
    expected <- survey::svymean(~right, design[rows, ])
    own <- list(labels$right[rows], panel, at[rows])
    expect_equal(do.call(design_means, own), unname(coef(expected)))
    # The strata's shares of 30,000 items add a little.
    expect_equal(
      sqrt(do.call(design_variance, own)) / c(survey::SE(expected)), 1,
      tolerance = 0.005
    )
  }
})

test_that("equal numbers of labels from unequal slices are strata", {
  world <- seeded(two_systems(c(12, 12), c(1800, 1200)))
  expect_identical(quiet_panel(world)$design$strata, "system")
  world <- seeded(two_systems(c(80, 20)))
  expect_silent(panel <- panel_of(world))
  expect_false(is_weighted(panel))
})

test_that("a column that tracks the labelling is no stratum", {
  world <- seeded(two_systems(c(80, 20)))
  done <- !is.na(world$gold)
  columns <- data.frame(
    done,
    rater = ifelse(done, "first", "none"),
    remark = ifelse(done & !world$right, "judges wrong", "")
  )
  expect_false(is_weighted(panel_of(world, columns = columns)))
})

test_that("a stratum without labels leaves no figure, and says what to add", {
  world <- seeded(two_systems(c(150, 0)))
  expect_message(panel <- panel_of(world), "Label 5 items")
  row <- seeded(majority_row(panel))
  expect_identical(c(row$accuracy, row$lower), c(NA_real_, NA_real_))
  expect_match(row$note, "20% of the items")
  expect_identical(labels_to_add(panel)$name, "b")
  expect_null(label_gap(take_items(panel, which(world$system == "a"))))
})

test_that("chosen labels give NA until the user says how", {
  withr::local_seed(1)
  world <- two_systems(c(1, 1))
  disputed <- rowSums(world$votes) %in% 2:3
  gold <- replace(world$truth, -sample(3000, 300, prob = 1 + 9 * disputed), NA)
  expect_message(panel <- panel_of(world, gold), "`labelled`")
  expect_true(is.na(majority_row(panel)$accuracy))
  expect_true(all(is.na(select_voters(panel, 2, resamples = 0)$accuracy)))
  told <- vote_panel(panel, labelled = "by_votes")
  expect_equal(told, panel_of(world, gold, labelled = "by_votes"))
  at <- labelled_items(told)
  expect_lt(abs(design_means(disputed[at], told) - mean(disputed)), 0.01)
  only_disputed <- replace(gold, !disputed, NA)
  panel <- quiet_panel(world, only_disputed, labelled = "by_votes")
  expect_identical(label_gap(panel)$code, "uncovered")
})

test_that("labels by class are weighted by Rogan and Gladen's shares", {
  world <- seeded(two_systems(c(1, 1)))
  at <- unlist(lapply(split(1:3000, world$truth), \(x) seeded(sample(x, 120))))
  gold <- replace(world$truth, -at, NA)
  panel <- vote_panel(world$votes, gold = gold, labelled = "by_gold")
  flagged <- rowMeans(world$votes)
  rates <- tapply(flagged, gold, mean)
  expected <- (mean(flagged) - rates[[1]]) / (rates[[2]] - rates[[1]])
  expect_equal(design_means(gold[labelled_items(panel)], panel), expected)

  noise <- withr::with_seed(9, matrix(rbinom(15000, 1, 0.5), 3000))
  expect_message(
    vote_panel(noise, gold = gold, labelled = "by_gold"),
    class = "voteworth_message_labels_weak_voters"
  )
  one_class <- replace(gold, gold %in% 0, NA)
  expect_message(
    vote_panel(world$votes, gold = one_class, labelled = "by_gold"),
    class = "voteworth_message_labels_no_class"
  )
})

test_that("fits learn from the weighted labels", {
  withr::local_seed(2)
  truth <- rbinom(8000, 1, 0.15)
  gold <- replace(truth, -unlist(lapply(split(1:8000, truth), sample, 500)), NA)
  votes <- binary_votes(truth, 3, 0.75)
  panel <- vote_panel(votes, gold = gold, labelled = "by_gold")
  decided <- predict(fit_vote(panel), panel)
  expect_lt(abs(mean(decided$confidence - (decided$answer == truth))), 0.03)

  scores <- matrix(rnorm(24000, truth), 8000)
  panel <- vote_panel(
    scores,
    gold = gold, scale = "score", labelled = "by_gold"
  )
  expect_lt(abs(mean(predict(fit_vote(panel), panel)$answer) - 0.15), 0.04)
})

test_that("the design's arguments are checked", {
  world <- seeded(two_systems(c(80, 20)))
  expect_error(
    panel_of(world, labelled = "flagged"),
    class = "voteworth_error_argument"
  )
  expect_error(
    panel_of(world, strata = "topic"),
    class = "voteworth_error_columns"
  )
  expect_error(
    vote_panel(ten_voters, labelled = "by_gold"),
    class = "voteworth_error_argument"
  )
  expect_error(
    vote_panel(panel_of(world), abstain = 0),
    class = "voteworth_error_argument"
  )
})

test_that("strata are found among many values, and on few shared groups", {
  withr::local_seed(4)
  world <- two_systems(c(1, 1))
  topic <- sample(60, 3000, replace = TRUE, prob = 1 / 1:60)
  first <- ave(topic, topic, FUN = seq_along) <= 1 + (topic > 20)
  panel <- quiet_panel(
    world, replace(world$truth, !first, NA),
    columns = data.frame(topic)
  )
  expect_identical(panel$design$strata, "topic")

  system <- rep(1:12, each = 250)
  prompt <- rep(1:250, 12)
  gold <- replace(world$truth, system > 4 | prompt > 22, NA)
  panel <- quiet_panel(
    world, gold,
    group = prompt, columns = data.frame(system)
  )
  expect_identical(label_gap(panel)$code, "uncovered")

  document <- sample(rep(1:100, 30))
  gold <- replace(world$truth, document > 8, NA)
  panel <- quiet_panel(world, gold, columns = data.frame(document))
  expect_false(is_weighted(panel))
})

test_that("labels from a review sheet are known to be chosen by the votes", {
  world <- seeded(two_systems(c(80, 20)))
  paths <- replicate(2, tempfile(fileext = ".csv"))
  withr::defer(unlink(paths))
  votes <- data.frame(item = 1:3000, gold = world$gold, world$votes)
  write.csv(votes, paths[1], row.names = FALSE)
  suppressMessages({
    sheet <- review_items(read_votes(paths[1]), reason = "unsure")
    sheet$gold <- world$truth[as.integer(sheet$item)]
    write.csv(sheet, paths[2], row.names = FALSE)
    panel <- vote_panel(read_votes(paths[1], gold = paths[2]))
  })
  expect_identical(panel$design$labelled, "by_votes")
})

test_that("labels by class need strata only if they were drawn within them", {
  withr::local_seed(5)
  system <- rep(c("a", "b"), each = 2000)
  truth <- rbinom(4000, 1, ifelse(system == "a", 0.05, 0.4))
  world <- list(votes = binary_votes(truth, 5, 0.85), system = system)
  strata_of <- function(cells, n) {
    at <- unlist(lapply(split(1:4000, cells), sample, n))
    gold <- replace(truth, -at, NA)
    quiet_panel(world, gold, labelled = "by_gold")$design$strata
  }
  expect_identical(strata_of(truth, 150), character())
  expect_identical(strata_of(paste(system, truth), 60), "system")
})
