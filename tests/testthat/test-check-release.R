withr::local_options(voteworth.threads = 1)

# Three judges at 90%, who also pass `favour` of the last system's failures.
releases <- function(rates, n_prompts = 1000, favour = 0) {
  items <- system_items(n_prompts, length(rates))
  right <- stats::rbinom(nrow(items), 1, rates[items$system])
  liked <- as.integer(items$system) == length(rates) &
    stats::runif(nrow(items)) < favour
  vote_panel(
    replicate(3, stats::rbinom(nrow(items), 1, 0.1 + 0.8 * (right | liked))),
    gold = right, group = items$prompt, item_data = items["system"]
  )
}

# The first `n` prompts of each system keep their labels.
first_labels <- function(full, n) {
  system <- full$item_data$system
  kept <- occurrence(system) <= rep_len(n, nlevels(system))[system]
  reveal_gold(NULL, full, list(item = full$items[kept]))
}

gate <- function(panel, ...) check_release(panel, "system", "a", 0.1, ...)

test_that("a release passes or fails by the mixture boundary", {
  panel <- first_labels(seeded(releases(c(0.7, 0.72, 0.4, 0.6))), 300)
  checked <- gate(panel)
  expect_named(checked, c(
    "system", "estimate", "lower", "upper", "decision", "n_more", "note"
  ))
  expect_identical(checked$decision, c("pass", "fail", "undecided"))
  expect_identical(checked$n_more > 0, c(FALSE, FALSE, TRUE))
  single <- rows_of(
    estimate_difference(panel, "system", simultaneous = FALSE), "corrected"
  )[1:3, ]
  expect_equal(checked$estimate, -single$estimate)
  expect_equal(
    width_of(checked) / width_of(single),
    rep(sqrt(25 / 24 * log(25 / 0.05^2)) / 1.96, 3),
    tolerance = 0.01
  )
  expect_snapshot(checked)
  plot <- autoplot(checked)
  expect_setequal(drawn(plot, "linerange")$xmin, checked$lower)
  expect_fits_column(plot)
})

test_that("judges who favour a worse release don't get it through", {
  withr::local_seed(1)
  passed <- replicate(6, {
    full <- releases(c(0.7, 0.6), 500, favour = 0.6)
    vapply(c(10, 30, 90, 270), \(n) gate(first_labels(full, n))$decision, "")
  })
  expect_false("pass" %in% passed)
})

test_that("a release without labels is undecided until n_more are drawn", {
  withr::local_seed(1)
  full <- releases(c(0.7, 0.7), 2000)
  for (n in list(0, c(100, 0))) {
    panel <- first_labels(full, n)
    before <- gate(panel)
    expect_identical(before$decision, "undecided")
    drawn <- sample_items(panel, before$n_more, by = "system")
    expect_identical(gate(reveal_gold(panel, full, drawn))$decision, "pass")
  }
  expect_lt(before$n_more, 600)
  expect_output(print(before), sprintf("n = %d", before$n_more))
})

test_that("a forecast is printed, and decides nothing", {
  full <- seeded(releases(c(0.4, 0.5, 0.6, 0.7, 0.9), 400))
  checked <- gate(first_labels(full, c(100, 100, 100, 100, 0)))
  expect_identical(checked$decision[4], "undecided")
  expect_true(is.na(checked$estimate[4]))
  expect_output(print(checked), "forecast is\\s+\\+[45]")
})

test_that("where no labels can decide, none are asked for", {
  spent <- gate(seeded(releases(c(0.7, 0.65), 40)))
  expect_true(is.na(spent$n_more))
  expect_match(spent$note, "only more items")
  votes <- as.data.frame(seeded(releases(c(0.7, 0.7), 300)))
  votes$criterion <- ifelse(as.integer(votes$item) <= 100, "safe", "true")
  lacking <- gate(votes, within = "criterion")
  expect_identical(lacking$decision[1], "undecided")
  expect_match(lacking$note[1], "no items")
  scores <- gate(seeded(score_systems(c(0, 0), 0, 0)))
  expect_equal(scores$n_more, 2 * 59)
})

test_that("a gate that would pass anything is refused", {
  panel <- seeded(releases(c(0.7, 0.7), 20))
  refused <- function(class, ...) {
    class <- paste0("voteworth_error_", class)
    expect_error(check_release(panel, ...), class = class)
  }
  refused("argument", "system", "a", margin = 5)
  refused("argument", "system", "a", margin = -0.1)
  refused("argument", "system", "a")
  refused("argument", "system", c("a", "b"), 0.1)
  refused("unknown_name", "system", "z", 0.1)
  refused("one_slice", NULL, "a", 0.1)
})

test_that("the script of the help page fails a job until the release passes", {
  skip_on_cran()
  skip_if_not_installed("readr")
  script <- system.file("extdata", "release-gate.R", package = "voteworth")
  installed <- file.exists(file.path(dirname(script), "..", "Meta"))
  skip_if_not(installed, "Rscript needs the package installed")
  full <- seeded(releases(c(0.7, 0.75), 600))
  levels(full$item_data$system) <- c("v1", "v2")
  votes <- as.data.frame(full)
  withr::local_dir(withr::local_tempdir())
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = ""
  )
  unlabelled <- votes[names(votes) != "gold"]
  utils::write.csv(unlabelled, "votes.csv", row.names = FALSE)
  status <- function(kept) {
    labels <- unique(votes[kept, c("item", "gold")])
    utils::write.csv(labels, "labels.csv", row.names = FALSE)
    system2(
      file.path(R.home("bin"), "Rscript"), shQuote(script),
      stdout = "log.txt", stderr = FALSE
    )
  }
  kept <- as.integer(votes$group) <= 300
  expect_equal(status(kept & votes$system == "v1"), 1)
  expect_match(readLines("log.txt"), "undecided", all = FALSE)
  expect_equal(status(kept), 0)
})

test_that("scores don't pass on labels that could have missed a rare fault", {
  withr::local_seed(1)
  items <- system_items(500, 2)
  rated <- function(gold, lowest = 4) {
    votes <- replicate(3, 5 - stats::rbinom(1000, 1, 0.1))
    votes[1, ] <- lowest
    vote_panel(
      votes,
      gold = gold, group = items$prompt, item_data = items["system"],
      scale = "score"
    )
  }
  check <- function(panel) check_release(panel, "system", "a", 0.19)
  gold <- 5 - stats::rbinom(1000, 1, 0.05)
  full <- rated(gold)
  panel <- first_labels(full, 40)
  early <- check(panel)
  expect_identical(early$decision, "undecided")
  expect_identical(early$lower, -Inf)
  expect_output(print(early), "needs 59 labels")
  drawn <- sample_items(panel, early$n_more, by = "system")
  expect_identical(check(reveal_gold(panel, full, drawn))$decision, "pass")
  # Votes of 1 show how far a miss could go.
  wide <- check(first_labels(rated(gold, lowest = 1), 60))
  expect_lt(wide$lower, wide$estimate - 3 * 4 / 60)
  # One answer in twenty is worth 1, which is just beyond the margin.
  passed <- replicate(5, {
    full <- rated(replace(gold, 500 + sample(500, 25), 1))
    vapply(c(20, 80, 160), \(n) check(first_labels(full, n))$decision, "")
  })
  expect_false("pass" %in% passed)
})
