withr::local_options(voteworth.threads = 1)

# Each criterion has a judge who knows it, and one who guesses.
rubric_votes <- function(labels = 40) {
  withr::local_seed(1)
  items <- expand.grid(
    prompt = 1:120, system = c("a", "b", "c"), criterion = c("fluent", "true"),
    stringsAsFactors = FALSE
  )
  rate <- c(0.9, 0.7, 0.5, 0.2, 0.4, 0.6)[rep(1:6, each = 120)]
  right <- stats::rbinom(720, 1, rate)
  knows <- function(criterion) {
    skill <- ifelse(items$criterion == criterion, 0.95, 0.5)
    ifelse(stats::runif(720) < skill, right, 1 - right)
  }
  as.data.frame(vote_panel(
    cbind(stylist = knows("fluent"), checker = knows("true")),
    gold = replace(right, items$prompt > labels, NA), group = items$prompt,
    item_data = items[-1]
  ))
}

test_that("split() gives the panel of each criterion's own rows", {
  votes <- rubric_votes()
  votes <- votes[!(votes$criterion == "true" & votes$voter == "stylist"), ]
  for (column in c("answer", "gold")) {
    votes[[column]] <- votes[[column]] + 2 * (votes$criterion == "true")
  }
  parts <- split(vote_panel(votes), "criterion")
  expect_named(parts, c("fluent", "true"))
  alone <- vote_panel(votes[votes$criterion == "true", ])
  expect_equal(as.data.frame(parts$true), as.data.frame(alone))
  expect_equal(tidy(fit_vote(parts$true)), tidy(fit_vote(alone)))
  expect_error(
    split(vote_panel(votes), "topic"), "criterion",
    class = "voteworth_error_unknown_name"
  )
  expect_error(split(vote_panel(votes), 1), class = "voteworth_error_argument")
})

test_that("a scorer that is constant on one criterion is left out of it", {
  scores <- seeded(cbind(fixed = c(rep(3, 50), runif(50)), fair = runif(100)))
  panel <- vote_panel(
    scores,
    scale = "score", item_data = data.frame(criterion = rep(1:2, each = 50))
  )
  expect_warning(
    means <- estimate_mean(panel, within = "criterion"),
    class = "voteworth_warning_constant_voter"
  )
  expect_equal(
    rows_of(means, "vote")$estimate,
    c(mean(scores[1:50, 2]), mean(scores[51:100, ]))
  )
})

test_that("each criterion has its own fit, ranks and pairs", {
  votes <- rubric_votes()
  own <- votes[votes$criterion == "true", ]
  gate <- \(...) check_release(..., baseline = "a", margin = 0.1)
  for (grade in list(estimate_mean, estimate_difference, gate)) {
    all <- grade(votes, "system", within = "criterion")
    expect_identical(names(all)[1], "criterion")
    expect_equal(
      bare_table(all[all$criterion == "true", -1]),
      bare_table(grade(own, "system"))
    )
    both <- c("criterion", "system")
    expect_equal(grade(votes, both, within = "criterion"), all)
    expect_draws(autoplot(all))
  }
})

test_that("a rubric prints and plots as systems by criteria", {
  means <- estimate_mean(rubric_votes(), "system", within = "criterion")
  expect_snapshot(means)
  table <- tidy(means)
  expect_identical(table$system, c("a", "b", "c", "c", "b", "a"))
  plot <- autoplot(means)
  points <- drawn(plot, "point")
  expect_setequal(
    points$x[points$PANEL == 2], unlist(table[4:6, c("estimate", "vote")])
  )
  expect_fits_column(plot)
  overall <- autoplot(estimate_mean(rubric_votes(), within = "criterion"))
  expect_setequal(row_names(overall, drawn(overall, "point")), table$criterion)
})

test_that("labels are drawn for each system and criterion", {
  withr::local_seed(1)
  draw <- function(...) sample_items(..., by = "system", within = "criterion")
  drawn <- draw(rubric_votes(0), 60)
  expect_equal(as.vector(table(drawn$system, drawn$criterion)), rep(10, 6))
  votes <- rubric_votes()
  planned <- draw(votes, width = 0.2)
  alone <- sample_items(
    votes[votes$criterion == "true", ],
    width = 0.2, by = "system"
  )
  expect_equal(
    table(planned$system[planned$criterion == "true"]), table(alone$system)
  )
})
