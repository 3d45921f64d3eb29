test_that("plain strengths and their errors are BradleyTerry2's", {
  skip_if_not_installed("BradleyTerry2")
  withr::local_seed(1)
  battles <- simulate_battles(1500, five_systems, often = c(1, 5, 5, 2, 1))
  battles$gold[1:100] <- "tie"
  won <- c(a = 1, tie = 0.5, b = 0)[battles$gold]
  sides <- lapply(battles[c("model_a", "model_b")], factor)
  # Twice the wins, as it takes whole numbers.
  fit <- BradleyTerry2::BTm(cbind(2 * won, 2 - 2 * won), sides[[1]], sides[[2]])
  theirs <- unname(c(0, stats::coef(fit)))
  board <- estimate_strength(battle_panel(battles))
  for (estimator in c("gold", "corrected", "pooled")) {
    own <- strengths_by(board, estimator)
    expect_equal(own$estimate, theirs - mean(theirs), tolerance = 1e-6)
  }
  centring <- (diag(5) - 1 / 5)[, -1]
  variance <- 2 * diag(centring %*% stats::vcov(fit) %*% t(centring))
  expect_equal(own$se, sqrt(variance), tolerance = 0.1)
  expect_identical(own$n_items, as.vector(table(unlist(sides))))
})

test_that("the result is a leaderboard, which counts each battle once", {
  withr::local_seed(2)
  battles <- simulate_battles(1000, five_systems, 200)
  board <- estimate_strength(battle_panel(battles))
  means <- estimate_mean(battle_panel(battles), "model_a", c(a = 1, b = 0))
  expect_named(board, c("system", names(means)[-1]))
  expect_output(print(board), "5 systems, 1,000 battles, 200 labels")
  expect_identical(tidy(board)$system[c(1, 5)], c("yew", "ash"))
  expect_equal(max(abs(tapply(board$estimate, board$estimator, sum))), 0)
  expect_true(all(is.na(strengths_by(board, "vote")[c("lower", "rank_lower")])))
  points <- ggplot2::layer_data(autoplot(board), 2)
  expect_setequal(points$x, unlist(tidy(board)[c("estimate", "vote")]))
})

test_that("the labels remove the judges' favour, and intervals cover", {
  withr::local_seed(3)
  favour <- c(0, 2, 0, 0, 0)
  rows <- vctrs::vec_rbind(!!!lapply(1:40, function(i) {
    battles <- simulate_battles(1200, five_systems, 150, favour = favour)
    bare_table(estimate_strength(battle_panel(battles, labelled = "at_random")))
  }))
  truth <- five_systems[rows$system]
  by_estimator <- function(x, at = TRUE) tapply(x[at], rows$estimator[at], mean)
  bias <- by_estimator(rows$estimate - truth, rows$system == "elm")
  expect_gt(bias[["vote"]], 1)
  expect_lt(abs(bias[["corrected"]]), 0.1)
  covered <- by_estimator(rows$lower <= truth & truth <= rows$upper)
  expect_gt(min(covered[c("gold", "corrected", "pooled")]), 0.91)
  error <- by_estimator((rows$estimate - truth)^2)
  expect_lt(error[["corrected"]], 0.8 * error[["gold"]])
})

test_that("the side that a system is listed on changes nothing", {
  withr::local_seed(4)
  battles <- simulate_battles(600, five_systems, 150)
  battles$group <- rep(1:60, 10)
  battles$j3[runif(600) < 0.6] <- "a"
  # Labels that seem uneven over one side's column.
  battles$gold[battles$model_a == "fir" & runif(600) < 0.7] <- NA
  ranked <- function(battles) {
    bare_table(estimate_strength(battle_panel(battles), adjust = "longer"))
  }
  expect_identical(battle_panel(battles)$design$strata, "model_a")
  expect_equal(ranked(turn_battles(battles, runif(600) < 0.5)), ranked(battles))
  expect_equal(
    estimate_strength(battle_panel(battles), c("model_b", "model_a"))$estimate,
    estimate_strength(battle_panel(battles))$estimate
  )
})

test_that("a battle in both orders counts once", {
  withr::local_seed(5)
  battles <- simulate_battles(400, five_systems, 150)
  battles$group <- battles$item
  once <- bare_table(estimate_strength(battle_panel(battles)))
  again <- transform(turn_battles(battles), item = item + 400)
  for (more in list(again, transform(again, gold = NA), again[1:150, ])) {
    panel <- battle_panel(rbind(battles, more), labelled = "at_random")
    expect_message(
      board <- estimate_strength(panel),
      class = "voteworth_message_both_orders"
    )
    expect_equal(bare_table(board), once)
  }
  drawn <- suppressMessages(sample_items(panel, n = 250))
  expect_setequal(drawn$item %% 400, battles$item[is.na(battles$gold)] %% 400)
  # Another turn of the conversation is another battle.
  turns <- battle_panel(rbind(cbind(battles, turn = 1), cbind(again, turn = 2)))
  expect_identical(tidy(estimate_strength(turns))$n_items |> sum(), 1600L)
})

test_that("usual spellings need no arguments, and others are not guessed", {
  withr::local_seed(6)
  battles <- simulate_battles(300, five_systems)
  verdicts <- c("j1", "j2", "j3", "gold")
  battles[1:40, verdicts] <- "tie"
  expected <- estimate_strength(battle_panel(battles))$estimate
  spelt <- function(a, b, tie) {
    battles[verdicts] <- lapply(battles[verdicts], function(x) {
      ifelse(x == "a", a, ifelse(x == "b", b, tie))
    })
    battles
  }
  arena <- spelt("model_a", "model_b", c("tie", "tie (bothbad)"))
  for (own in list(
    arena, spelt("[[A]]", "[[B]]", "[[C]]"), spelt("A>B", "B>A", "A=B"),
    spelt(battles$model_a, battles$model_b, "draw")
  )) {
    expect_equal(estimate_strength(battle_panel(own))$estimate, expected)
  }
  shares <- battle_panel(spelt(1, 0, 0.5), scale = "score")
  expect_equal(estimate_strength(shares)$estimate, expected)
  expect_error(
    estimate_strength(battle_panel(spelt(1, 2, 0), scale = "class")),
    class = "voteworth_error_class_values"
  )
  other <- battle_panel(spelt("north", "south", "tie"))
  expect_error(estimate_strength(other), "north.*value")
  value <- c(north = 1, tie = 0.5, south = 0)
  expect_equal(estimate_strength(other, value = value)$estimate, expected)
  expect_error(estimate_strength(other, value = 2 * value), "from 0 to 1")
  expect_null(suppressMessages(audit_panel(other, 20))$estimate_mean)

  skip_if_not_installed("readr")
  arena <- set_names(arena[-4], c(
    "question_id", "model_a", "model_b", "gpt4", "claude", "llama", "winner"
  ))
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(arena, file, row.names = FALSE)
  suppressMessages({
    expect_equal(estimate_strength(arena)$estimate, expected)
    expect_equal(estimate_strength(read_votes(file))$estimate, expected)
    bare <- estimate_strength(arena[c("model_a", "model_b", "winner")])
  })
  expect_equal(strengths_by(bare, "vote")$estimate, expected[4 * 1:5 - 2])
})

test_that("systems that no battles connect are not compared", {
  withr::local_seed(7)
  one <- simulate_battles(300, five_systems)
  other <- simulate_battles(200, c(box = 1, ivy = 0, rue = -1))
  other$item <- other$item + 300
  board <- estimate_strength(battle_panel(rbind(one, other)))
  expect_identical(board$set, rep(1:2, c(20, 12)))
  expect_match(board$note, "can't be compared")
  alone <- estimate_strength(battle_panel(other))
  for (column in c("estimate", "lower", "rank", "rank_upper")) {
    expect_equal(board[[column]][board$set == 2], alone[[column]])
  }
  expect_output(print(board), "8 systems, 2 sets, 500 battles")
  audit <- audit_panel(battle_panel(rbind(one, other)), 20)
  expect_match(audit$verdict$message, "none is first", all = FALSE)
  expect_false("several_questions" %in% audit$findings$code)
})

test_that("a system without labels gets only a forecast", {
  withr::local_seed(8)
  battles <- simulate_battles(2000, five_systems, 500)
  battles$gold[battles$model_a == "yew" | battles$model_b == "yew"] <- NA
  board <- estimate_strength(battle_panel(battles))
  corrected <- strengths_by(board, "corrected")
  expect_identical(is.na(corrected$estimate), corrected$system == "yew")
  expect_identical(corrected$note[5], "No labels.")
  pooled <- strengths_by(board, "pooled")
  expect_match(pooled$note[5], "forecast")
  expect_true(pooled$lower[5] < 1 && 1 < pooled$upper[5])
  expect_gt(pooled$se[5], max(pooled$se[-5]))
})

test_that("a system that never lost is finite and open-ended", {
  withr::local_seed(9)
  battles <- simulate_battles(600, five_systems, 200)
  labelled <- !is.na(battles$gold)
  battles$gold[labelled & battles$model_a == "yew"] <- "a"
  battles$gold[labelled & battles$model_b == "yew"] <- "b"
  board <- estimate_strength(battle_panel(battles))
  rows <- board[board$estimator != "vote", ]
  expect_true(all(is.finite(c(rows$estimate, rows$lower))))
  expect_identical(rows$upper == Inf, rows$system == "yew")
  expect_identical(rows$rank_upper[rows$system == "yew"], rep(1L, 3))
  expect_output(print(board), "to Inf.*limits how strong")

  # Firth's estimate for n wins out of n is log(2 n + 1).
  duel <- simulate_battles(12, c(high = 50, low = 0))
  gold <- strengths_by(estimate_strength(battle_panel(duel)), "gold")
  expect_equal(gold$estimate, c(1, -1) * log(2 * nrow(duel) + 1) / 2)
  expect_identical(c(gold$upper[1], gold$lower[2]), c(Inf, -Inf))
})

test_that("adjust takes out the judges' liking for length", {
  withr::local_seed(10)
  battles <- simulate_battles(
    4000, five_systems, 600,
    wordy = c(200, 0, 0, 0, 0), per_word = 0.01
  )
  panel <- battle_panel(battles)
  expect_lt(strengths_by(estimate_strength(panel), "vote")$rank[1], 3)
  board <- estimate_strength(panel, adjust = "longer")
  expect_identical(strengths_by(board, "vote")$rank, 5:1)
  expect_lt(max(abs(strengths_by(board, "vote")$estimate - five_systems)), 0.2)
  sides <- outer(battles$model_a, names(five_systems), "==") -
    outer(battles$model_b, names(five_systems), "==")
  fit <- stats::glm(
    gold == "a" ~ 0 + sides[, -1] + longer, stats::binomial(), battles
  )
  plain <- unname(c(0, stats::coef(fit)[1:4]))
  expect_equal(
    strengths_by(board, "gold")$estimate, plain - mean(plain),
    tolerance = 1e-6
  )

  few <- transform(battles, gold = replace(gold, which(!is.na(gold))[-1], NA))
  few <- tidy(estimate_strength(battle_panel(few), adjust = "longer"))
  expect_match(few$note, "Too few labels")

  battles$size <- drop(sides %*% 1:5)
  battles$longer[1] <- NA
  for (column in c("size", "longer", "model_a")) {
    expect_error(
      estimate_strength(battle_panel(battles), adjust = column), column,
      class = "voteworth_error_adjust"
    )
  }
})

test_that("within gives each question its own fit and ranks", {
  withr::local_seed(11)
  parts <- list(
    fluent = simulate_battles(400, five_systems, 150),
    true = simulate_battles(400, -five_systems, 150)
  )
  parts$true$item <- parts$true$item + 400
  panel <- battle_panel(vctrs::vec_rbind(!!!parts, .names_to = "criterion"))
  board <- estimate_strength(panel, within = "criterion")
  alone <- lapply(parts, \(part) estimate_strength(battle_panel(part))$estimate)
  expect_equal(split(board$estimate, board$criterion), alone)
  drawn <- sample_items(panel, n = 100, within = "criterion")
  expect_lt(abs(sum(drawn$criterion == "true") - 50), 10)
})

test_that("labels are used as they were drawn", {
  withr::local_seed(12)
  battles <- simulate_battles(6000, five_systems)
  truth <- strengths_by(estimate_strength(battle_panel(battles)), "gold")
  split <- battles$j1 != battles$j2 | battles$j2 != battles$j3
  disputed <- battles
  disputed$gold[runif(6000) > ifelse(split, 0.9, 0.15)] <- NA
  unknown <- tidy(estimate_strength(battle_panel(disputed)))
  expect_true(all(is.na(unknown$estimate)))
  expect_match(unknown$note, "not drawn at random")
  battles$gold[runif(6000) > ifelse(battles$gold == "a", 0.4, 0.1)] <- NA
  for (panel in list(
    battle_panel(disputed, labelled = "by_votes"),
    battle_panel(battles, labelled = "by_gold")
  )) {
    own <- strengths_by(estimate_strength(panel), "corrected")
    expect_lt(max(abs(own$estimate - truth$estimate)), 0.15)
  }
})

test_that("sample_items() spreads labels over the systems", {
  withr::local_seed(13)
  battles <- simulate_battles(4000, five_systems, often = c(1, 12, 12, 12, 1))
  unlabelled <- battle_panel(battles[names(battles) != "gold"])
  drawn <- sample_items(unlabelled, n = 250)
  expect_false(anyDuplicated(drawn$item) > 0)
  expect_gte(min(table(c(drawn$model_a, drawn$model_b))), 95)
  widths <- function(items) {
    battles$gold[!battles$item %in% items] <- NA
    panel <- battle_panel(battles)
    rows <- tidy(estimate_strength(panel))
    list(panel = panel, width = rows$upper - rows$lower)
  }
  first <- widths(drawn$item)
  goal <- 0.9 * max(first$width)
  more <- sample_items(first$panel, width = goal)
  expect_length(intersect(more$item, drawn$item), 0)
  second <- widths(c(drawn$item, more$item))
  expect_equal(max(second$width), goal, tolerance = 0.1)
})

test_that("the audit and the report rank battles", {
  withr::local_seed(14)
  panel <- battle_panel(simulate_battles(600, 2 * five_systems, 200))
  audit <- audit_panel(panel, 20)
  expect_equal(audit$estimate_mean, estimate_strength(panel))
  expect_identical(nrow(audit$estimate_difference), 40L)
  expect_match(audit$verdict$message, "yew.*strength", all = FALSE)
  expect_null(audit_panel(panel, 20, by = character())$estimate_mean)
  skip_if_not_installed("htmltools")
  file <- withr::local_tempfile(fileext = ".html")
  report_panel(audit, file)
  expect_match(readLines(file), "Ranked by the strength", all = FALSE)
})

test_that("what is no battle is left out or refused", {
  withr::local_seed(15)
  battles <- simulate_battles(200, five_systems, 80)
  odd <- battles
  odd$model_a[1:3] <- c(NA, "", odd$model_b[3])
  expect_message(board <- estimate_strength(battle_panel(odd)), "3 items")
  expect_equal(
    board$estimate, estimate_strength(battle_panel(battles[-(1:3), ]))$estimate
  )
  panel <- battle_panel(battles)
  expect_error(estimate_strength(panel, "model_a"), "two columns")
  expect_error(estimate_strength(panel, c("model_a", "rival")), "rival")
  expect_error(estimate_strength(ten_voters), "between")
  battles$group <- 1
  one_group <- tidy(estimate_strength(battle_panel(battles)))
  expect_true(all(is.na(one_group$lower)))
})
