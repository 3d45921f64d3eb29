# What cli logs of the progress bars that `code` shows, a line for each event.
logged_progress <- function(code) {
  withr::local_options(
    cli.progress_show_after = 0, cli.progress_handlers_only = "logger"
  )
  utils::capture.output(invisible(code))
}

count_bars <- function(lines) {
  length(unique(sub("^\\S+ (\\S+) .*", "\\1", lines)))
}

test_that("each long task runs with its bar showing, and shows one bar", {
  panel <- seeded(simulate_panel(
    150, rep(0.7, 5), c(1, 1, 2, 2, 3),
    n_classes = 3, n_gold = 100
  ))
  fit <- fit_vote(panel)
  tasks <- list(
    audit_panel, compare_votes, corrected_vote, effective_votes, estimate_rate,
    fit_vote, select_voters, shared_errors, voter_blocs, voter_influence,
    voter_weights, function(panel) predict(fit, panel)
  )
  for (task in tasks) {
    expect_equal(count_bars(logged_progress(task(panel))), 1)
  }
})

test_that("the core reports a share from 0 to 1, and stops on an error", {
  panel <- seeded(simulate_panel(200, rep(0.7, 400), n_classes = 4))
  share_at_stop <- function(binding, ...) {
    settings <- list(
      threads = 2, kernel = "portable",
      progress = function(share) abort("", "stopped", share = share)
    )
    expect_error(binding(..., settings), class = "stopped")$share
  }
  plan <- pair_plan(panel, "majority", resamples = 1e6, level = 0.95)
  inside_loop <- share_at_stop(
    core_resample_pairs, panel, NULL, "agreement", FALSE, source_ids(panel),
    plan
  )
  # The Condorcet curves check in before any parallel loop has begun.
  before_loop <- share_at_stop(
    core_condorcet, as_evidence(panel), labelled_items(panel), 1
  )
  expect_true(all(c(inside_loop, before_loop) >= 0))
  expect_true(all(c(inside_loop, before_loop) < 1))
})

test_that("a bar takes any share of the work, none included", {
  lines <- logged_progress(for (share in c(0, 0.5, 1, 0)) {
    progress_reporter("Working")(share)
  })
  expect_gt(length(lines), 0)
})
