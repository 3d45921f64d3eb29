# No result may depend on the order of items or voters, on the names of the
# classes, or on the threads. Ties go by sort order, so there are none here.

untied_votes <- function() {
  withr::local_seed(1)
  panel <- simulate_panel(
    260, c(0.8, 0.8, 0.7, 0.7, 0.65, 0.6, 0.6), c(1, 1, 2, 2, 2, 3, 4),
    n_classes = 3, copy = 0.6, abstention = 0.05, n_gold = 160
  )
  votes <- as.data.frame(panel)
  majority <- corrected_vote(panel, voter_weights(panel, "equal"))
  votes <- votes[votes$item %in% majority$item[!majority$tied], ]
  votes$answer <- letters[votes$answer]
  votes$gold <- letters[votes$gold]
  votes
}

key_columns <- c(
  "item", "voter", "voter_a", "voter_b", "class", "method", "estimator",
  "metric", "against", "measure", "figure", "size", "code"
)

# A table's keys and numbers, with its rows in the order of the keys.
keyed_numbers <- function(table, classes) {
  table <- as.data.frame(table)
  if (has_name(table, "voter_a")) {
    table[c("voter_a", "voter_b")] <- list(
      pmin(table$voter_a, table$voter_b), pmax(table$voter_a, table$voter_b)
    )
  }
  if (has_name(table, "class")) table$class <- unname(classes[table$class])
  keys <- intersect(key_columns, names(table))
  stopifnot(nrow(table) == 1 || !anyDuplicated(table[keys]))
  rows <- if (length(keys) > 0) vctrs::vec_order(table[keys]) else 1
  numbers <- names(Filter(is.numeric, table))
  lapply(table[union(keys, numbers)], `[`, rows)
}

# `classes` gives each of the panel's classes its original name.
audit_numbers <- function(votes, classes = set_names(letters)) {
  audit <- withr::with_seed(1, audit_panel(votes, resamples = 100))
  tables <- Filter(is.data.frame, unclass(audit))
  tables$verdict <- NULL
  chosen <- sort(audit$recommendation$voters[[1]])
  c(lapply(tables, keyed_numbers, classes), list(chosen))
}

votes <- untied_votes()
expected <- audit_numbers(votes)

test_that("the order of items and voters changes no result", {
  shuffled <- votes[seeded(sample(nrow(votes))), ]
  expect_false(identical(unique(shuffled$voter), unique(votes$voter)))
  expect_equal(audit_numbers(shuffled), expected, tolerance = 1e-5)
})

test_that("the names of the classes change no result", {
  rename <- c(a = "z", b = "x", c = "y")
  renamed <- transform(votes, answer = rename[answer], gold = rename[gold])
  original <- set_names(names(rename), rename)
  expect_equal(audit_numbers(renamed, original), expected, tolerance = 1e-5)
})

test_that("every kernel and thread count gives identical results", {
  for (kernel in core_kernels()) {
    withr::local_options(
      voteworth.kernel = kernel,
      voteworth.threads = if (kernel == "portable") 1 else 2
    )
    expect_identical(audit_numbers(votes), expected)
  }
})

test_that("threads are safe in forked workers", {
  skip_on_os("windows")
  withr::local_options(voteworth.threads = 2)
  worth <- function(worker) seeded(effective_votes(votes))
  here <- worth()
  forked <- parallel::mclapply(1:2, worth, mc.cores = 2)
  expect_identical(forked, list(here, here))
})

test_that("bad options are named", {
  withr::local_options(voteworth.threads = 0)
  expect_error(
    shared_errors(votes), "voteworth.threads",
    class = "voteworth_error_argument"
  )
})
