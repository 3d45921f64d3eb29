skip_if_not_installed("dplyr")

votes <- withr::with_seed(1, as.data.frame(simulate_panel(80, rep(0.8, 3))))
votes$task <- votes$item %% 2
votes$third <- votes$item %% 3
votes$gold[votes$item > 60] <- NA
grouped <- dplyr::group_by(votes, task)
battles <- dplyr::mutate(grouped, model_a = paste0("m", third), model_b = "m")

# The first condition that says so ends the call, which keeps this quick.
pools <- function(call) {
  !is.null(rlang::catch_cnd(call, "voteworth_warning_pooled"))
}

test_that("every function of a panel slices a group_by(), or says it doesn't", {
  # The audit and its report have their own tests of slices.
  apart <- c(
    "audit_panel", "report_panel", "estimate_difference", "check_release"
  )
  for (name in setdiff(getNamespaceExports("voteworth"), apart)) {
    own <- getExportedValue("voteworth", name)
    if (!is.function(own) || names(formals(own))[1] != "panel") next
    run <- function() {
      switch(name,
        sample_items = own(grouped, 4),
        estimate_strength = own(battles, value = c(`1` = 1, `2` = 0)),
        own(grouped)
      )
    }
    has_by <- "by" %in% names(formals(own)) && is.null(formals(own)$by)
    if (has_by || name == "estimate_strength") {
      expect_setequal(run()$task, 0:1)
    } else {
      expect_true(pools(run()), label = name)
    }
  }
})

test_that("a `by` that leaves out the grouping says so", {
  expect_true(pools(voter_metrics(grouped, by = "third")))
  expect_false(pools(voter_metrics(grouped, by = c("task", "third"))))
})

test_that("clustering answers keeps the grouping", {
  grouped$answer <- as.character(grouped$answer)
  grouped$gold <- NULL
  expect_identical(dplyr::group_vars(cluster_answers(grouped)), "task")
})
