judges <- c(a = 0.85, b = 0.8, c = 0.8, d = 0.75, e = 0.7)

draw <- function(n_items = 400, accuracy = judges, n_gold = 0, ...) {
  simulate_panel(n_items, accuracy, n_gold = n_gold, ...)
}

named <- function(drift) setdiff(drift$voter[drift$drifted], NA)

figures <- function(drift, check, voter) {
  row <- drift[drift$check == check & drift$voter %in% voter, ]
  c(row$before, row$after)
}

fit <- withr::with_seed(1, fit_vote(draw(600, n_gold = 300)))

test_that("the figures are those of the votes", {
  withr::local_seed(1)
  panels <- replicate(2, draw(200, n_gold = 200, abstention = 0.1), FALSE)
  drift <- check_drift(fit_vote(panels[[1]]), panels[[2]])
  each <- function(figure) {
    vapply(panels, \(x) mean(figure(text_votes(x), x), na.rm = TRUE), 1)
  }
  class <- drift$class[drift$check == "class_share" & drift$voter == "b"]
  expected <- list(
    abstention = \(votes, x) is.na(votes[, "b"]),
    class_share = \(votes, x) votes[, "b"] == class,
    accuracy = \(votes, x) votes[, "b"] == text_gold(x),
    agreement = \(votes, x) rowMeans(votes[, -2] == votes[, "b"], na.rm = TRUE)
  )
  for (check in names(expected)) {
    expect_equal(figures(drift, check, "b"), each(expected[[check]]))
  }
})

test_that("the test of a shift is Hotelling's", {
  withr::local_seed(1)
  x <- matrix(rnorm(3000), ncol = 3) + rep(c(0, 0.1), c(600, 400))
  new <- rep(c(FALSE, TRUE), c(600, 400))
  shift <- measure_shift(list(x[!new, ], x[new, ]), list(NULL, NULL))
  shift$ridge[] <- 0
  hotelling <- summary(manova(x ~ new))$stats[1, "Pr(>F)"]
  expect_equal(shift_p_value(shift), hotelling, tolerance = 0.02)
})

test_that("unchanged voters seldom raise an alarm", {
  withr::local_seed(1)
  alarms <- replicate(30, {
    own <- fit_vote(draw(200, n_gold = 50, n_classes = 3, abstention = 0.02))
    new <- draw(100, n_gold = 30, n_classes = 3, abstention = 0.02)
    any(check_drift(own, new)$drifted)
  })
  expect_lte(sum(alarms), 4)
})

test_that("the voter that changed is named, and no other", {
  withr::local_seed(2)
  worse <- check_drift(fit, draw(accuracy = replace(judges, "b", 0.5)))
  expect_equal(named(worse), "b")
  expect_output(print(worse), "Drift: \"b\" changed.")
  votes <- text_votes(draw())
  lenient <- replace(votes, cbind(1:200, 3), "2")
  expect_equal(named(check_drift(fit, lenient)), "c")
  broken <- check_drift(fit, replace(votes, cbind(1:60, 4), NA))
  expect_equal(broken$check[broken$drifted], "abstention")
  expect_equal(named(broken), "d")
  expect_equal(named(suppressMessages(check_drift(fit, votes[, -1]))), "a")
})

test_that("other items move all voters, and blame none alone", {
  withr::local_seed(2)
  batches <- list(draw(prevalence = c(9, 1)), draw(accuracy = judges - 0.18))
  for (new in batches) {
    drift <- check_drift(fit, new)
    expect_true(drift$drifted[drift$check == "all_voters"])
    expect_false(any(grepl("This voter changed", drift$note)))
    expect_output(print(drift), "changed together")
  }
})

test_that("a worse system is not called other items", {
  drift <- check_drift(fit, seeded(draw(prevalence = c(8, 2))))
  expect_match(drift$note[drift$check == "all_voters"], "worse system")
})

test_that("a voter that is down is named, and the others are not blamed", {
  withr::local_seed(1)
  accuracy <- c(a = 0.55, b = 0.9, c = 0.9)
  own <- fit_vote(draw(1000, accuracy))
  drift <- check_drift(own, text_votes(draw(1000, accuracy))[, -1])
  expect_equal(drift$voter[drift$drifted], "a")
})

test_that("a total outage is drift", {
  scores <- seeded(draw(100, scale = "score"))
  panel <- seeded(draw(200, n_gold = 100))
  fits <- list(fit, fit_cascade(panel), fit_vote(scores), fit_vote(ten_voters))
  for (own in fits) {
    for (answer in list(NA, if (own$open) "" else "API_ERROR")) {
      votes <- matrix(answer, 50, length(own$voters))
      colnames(votes) <- own$voters
      drift <- quiet(check_drift(own, votes))
      expect_true(own$voters[1] %in% named(drift))
      expect_setequal(drift$note[drift$drifted], "This voter gave no vote.")
      expect_output(print(drift), "Drift: No vote from")
    }
  }
})

test_that("scores that leave their scale are flagged", {
  panel <- function(file) {
    votes <- read_votes(test_path("fixtures", "drift-off-scale", file))
    vote_panel(votes, scale = "score")
  }
  drift <- quiet(check_drift(fit_vote(panel("before.csv")), panel("after.csv")))
  expect_equal(named(drift), "fox")
  expect_true(drift$drifted[drift$check == "off_scale"])
  expect_equal(figures(drift, "off_scale", "fox"), c(0, 0.08), tolerance = 0.2)
})

test_that("accuracy is compared with the weights of each side's labels", {
  withr::local_seed(1)
  labelled <- function(n_easy, n_hard) {
    parts <- lapply(c(0.12, -0.2), \(more) draw(1000, judges + more, 1000))
    gold <- unlist(lapply(parts, text_gold))
    gold[-c(seq_len(n_easy), 1000 + seq_len(n_hard))] <- NA
    vote_panel(
      unname(do.call(rbind, lapply(parts, text_votes))),
      gold = gold, item_data = data.frame(kind = rep(1:2, each = 1000)),
      strata = "kind"
    )
  }
  drift <- check_drift(fit_vote(labelled(600, 150)), labelled(150, 600))
  expect_false(any(drift$drifted))
  expect_equal(
    figures(drift, "accuracy", "V1"), c(0.81, 0.81),
    tolerance = 0.05
  )
})

test_that("new gold shows voters that all went wrong together", {
  withr::local_seed(2)
  panel <- draw(n_gold = 400)
  gold <- replace(text_gold(panel), 1:200, "1")
  expect_false(any(check_drift(fit, text_votes(panel))$drifted))
  drift <- check_drift(fit, vote_panel(text_votes(panel), gold = gold))
  expect_true(drift$drifted[drift$check == "accuracy" & is.na(drift$voter)])
  right <- predict(fit, panel)$answer == gold
  expect_equal(figures(drift, "accuracy", NA)[2], mean(right))
})

test_that("copies of an item raise no alarm where they are a group", {
  withr::local_seed(1)
  copied <- function(...) {
    vote_panel(unname(text_votes(draw(40))[rep(1:40, 15), ]), ...)
  }
  alarm <- function(...) {
    any(check_drift(fit_vote(copied(...)), copied(...))$drifted)
  }
  expect_true(alarm())
  expect_lte(sum(replicate(8, alarm(group = rep(1:40, 15)))), 1)
})

test_that("it works on open answers, scores and cascades", {
  withr::local_seed(1)
  worse <- replace(judges, "a", 0.4)
  open <- function(...) vote_panel(text_votes(draw(..., n_classes = 300)))
  own <- fit_vote(open())
  expect_equal(named(check_drift(own, open(accuracy = worse))), "a")
  expect_false(any(check_drift(own, open())$drifted))

  own <- fit_vote(draw(n_gold = 100, scale = "score"))
  new <- draw(n_gold = 100, scale = "score")
  expect_false(any(check_drift(own, new)$drifted))
  votes <- as.data.frame(new)
  votes$answer <- votes$answer + 0.5 * (votes$voter == "c")
  drift <- check_drift(own, votes)
  expect_equal(named(drift), "c")
  mean_c <- mean(votes$answer[votes$voter == "c"])
  expect_equal(figures(drift, "mean", "c")[2], mean_c)
  new <- draw(accuracy = worse, scale = "score")
  drift <- check_drift(own, new)
  expect_equal(named(drift[which.min(drift$p_value), ]), "a")

  cascade <- fit_cascade(draw(800, n_gold = 200))
  live <- function(panel) {
    ask <- \(voter, items) text_votes(panel)[items, voter]
    attr(run_cascade(cascade, panel$items, ask), "votes")
  }
  expect_false(any(check_drift(cascade, live(draw()))$drifted))
  second <- cascade$voters[2]
  changed <- draw(800, replace(judges, second, 0.4))
  drift <- check_drift(cascade, live(changed))
  expect_match(drift$note[drift$drifted], "can't show the cause")
  expect_output(print(drift), "The votes changed")
  expect_equal(named(check_drift(cascade, changed)), second)
})

test_that("a batch too small to test says so", {
  drift <- check_drift(fit, c(a = 1, b = 2, c = 1, d = 1, e = 1))
  expect_false(any(drift$drifted))
  expect_match(drift$note, "nothing to test")
  expect_output(print(drift), "Nothing could be tested")
  expect_error(
    check_drift(fit, data.frame()),
    class = "voteworth_error_no_votes"
  )
})

test_that("a fit's baseline is bounded, and holds no ids or open answers", {
  withr::local_seed(1)
  long <- fit_vote(draw(50000), "majority")
  wide <- fit_vote(draw(600, rep(0.7, 2000)), "majority")
  for (own in list(long, wide)) expect_lt(object.size(own$baseline), 6e5)
  baseline <- fit_vote(ten_voters)$baseline
  expect_type(c(baseline$items, baseline$answers), "integer")
})

test_that("a fit of format version 1 says to refit", {
  case <- readRDS(test_path("fixtures", "stored", "format-1.rds"))[[1]]
  expect_error(
    check_drift(case$fits[[1]], case$votes), "Refit",
    class = "voteworth_error_refit"
  )
})

test_that("the plot shows each figure before and after", {
  withr::local_seed(2)
  drift <- check_drift(fit, draw(accuracy = replace(judges, "b", 0.5)))
  plot <- autoplot(drift)
  points <- drawn(plot, "point")
  expect_setequal(points$x, c(drift$before, drift$after))
  expect_setequal(row_names(plot, points[points$shape == 17, ]), "b")
  expect_draws(plot)
  expect_fits_column(plot)
  expect_draws(autoplot(drift[0, ]))
})
