learned <- c("auto", "dawid_skene")
label_free <- c("majority", "shared_error", learned)

mixed_panel <- function(n_classes, n_gold = 60) {
  simulate_panel(
    150, c(a = 0.6, b = 0.6, c = 0.7, d = 0.8, e = 0.9),
    source = c("x", "x", "c", "d", "e"), copy = 0.5,
    n_classes = n_classes, abstention = 0.1, n_gold = n_gold
  )
}

test_that("a fit draws no random numbers and ignores the threads", {
  set.seed(1)
  panel <- mixed_panel(3)
  seed <- .Random.seed
  for (method in class_methods) {
    fits <- lapply(c(1, 2), function(threads) {
      withr::with_options(
        list(voteworth.threads = threads), fit_vote(panel, method)
      )
    })
    expect_identical(fits[[1]], fits[[2]])
  }
  expect_identical(.Random.seed, seed)
})

test_that("order and class names change no confidence", {
  set.seed(2)
  cases <- expand.grid(n_classes = c(2, 4, 60), n_gold = c(0, 60))
  for (panel in Map(mixed_panel, cases$n_classes, cases$n_gold)) {
    votes <- text_votes(panel)
    gold <- if (has_gold(panel)) text_gold(panel)
    classes <- as.character(panel$answers)
    names <- set_names(paste0("k", sample(classes)), classes)
    items <- sample(nrow(votes))
    moved <- votes[items, sample(ncol(votes))]
    moved[] <- names[moved]
    moved_gold <- if (has_gold(panel)) unname(names[gold[items]])
    for (method in learned) {
      one <- fit_vote(vote_panel(votes, gold = gold), method)
      other <- fit_vote(vote_panel(moved, gold = moved_gold), method)
      expected <- predict(one, votes)[items, ]
      actual <- predict(other, moved)
      expect_equal(actual$confidence, expected$confidence)
      sure <- !expected$tied
      expect_equal(actual$answer[sure], unname(names[expected$answer[sure]]))
    }
  }
})

test_that("held-out gold can't reach a fit", {
  set.seed(3)
  for (panel in lapply(c(3, 60), mixed_panel, n_gold = 150)) {
    folds <- random_folds(panel, 3, 1)
    hidden <- folds[[1]] == 1
    changed <- panel
    changed$gold[hidden] <- sample(panel$gold[hidden])
    before <- cross_validate(panel, class_methods, folds)
    after <- cross_validate(changed, class_methods, folds)
    for (part in c("answer", "confidence")) {
      expect_identical(after[[part]][hidden, , ], before[[part]][hidden, , ])
    }
    # The same gold does reach the fits that train on it.
    expect_false(identical(
      after$confidence[!hidden, , "auto"], before$confidence[!hidden, , "auto"]
    ))
  }
})

test_that("the held-out record shows no skill where there is none", {
  set.seed(4)
  noise <- simulate_panel(600, rep(0.5, 300))
  fit <- fit_vote(noise)
  expect_gt(mean(predict(fit, noise)$answer == noise$answers[noise$gold]), 0.6)
  expect_equal(nrow(fit$held_out), 600)
  expect_lt(mean(fit$held_out$credit), 0.56)
})

test_that("without gold, a unanimous item keeps its answer", {
  set.seed(5)
  panel <- simulate_panel(500, rep(0.75, 5), prevalence = c(0.93, 0.07))
  lone <- matrix(NA, 10, 5)
  lone[cbind(1:10, 1:5)] <- rep(as.character(panel$answers), each = 5)
  votes <- unname(rbind(text_votes(panel), lone))
  given <- apply(votes, 1, function(own) unique(own[!is.na(own)]))
  unanimous <- lengths(given) == 1
  for (method in label_free) {
    decided <- predict(fit_vote(votes, method), votes)
    expect_equal(decided$answer[unanimous], unlist(given[unanimous]))
  }
})

test_that("tiny and degenerate panels give defined answers", {
  x <- c(0, 1, 1, 0, 1)
  panels <- list(
    one_voter = cbind(x), one_item = rbind(x), one_class = matrix(1, 4, 3),
    opposed = cbind(x, 1 - x, x), apart = cbind(c(0, NA), c(NA, 1)),
    empty_item = rbind(c(0, 0, 1), NA, c(1, 1, NA))
  )
  for (votes in lapply(panels, unname)) {
    voted <- rowSums(!is.na(votes)) > 0
    for (gold in list(NULL, replace(votes[, 1], !voted, 1))) {
      for (method in learned) {
        fit <- fit_vote(vote_panel(votes, gold = gold), method)
        decided <- predict(fit, votes)
        expect_equal(!is.na(decided$answer), voted)
        expect_true(all(decided$confidence[voted] > 0))
        expect_true(all(decided$confidence[voted] <= 1))
        expect_true(all(is.finite(tidy(fit)$weight)))
        expect_output(print(fit), method)
      }
    }
  }
})

test_that("gold on an item without votes alone calibrates nothing", {
  votes <- rbind(c(0, 0, 1), NA, c(1, 1, 0))
  fit <- fit_vote(vote_panel(votes, gold = c(NA, 1, NA)))
  expect_false(fit$calibrated)
})

test_that("a thousand voters who nearly all agree give finite probabilities", {
  set.seed(6)
  gold <- rep(0:1, 20)
  for (slips in c(0, 0.002)) {
    votes <- matrix(abs(gold - (runif(40000) < slips)), 40)
    for (panel in list(vote_panel(votes), vote_panel(votes, gold = gold))) {
      for (method in learned) {
        fit <- fit_vote(panel, method)
        scores <- predict(fit, panel, type = "prob")
        expect_equal(c(rowsum(scores$probability, scores$item)), rep(1, 40))
        expect_equal(predict(fit, panel)$answer, gold)
      }
    }
  }
})

test_that("a fit doesn't grow with many classes", {
  set.seed(7)
  panel <- simulate_panel(300, c(0.6, 0.7, 0.8), n_classes = 1500)
  panel <- vote_panel(
    text_votes(panel),
    gold = text_gold(panel), classes = as.character(1:1500)
  )
  for (method in learned) {
    expect_lt(sum(lengths(fit_vote(panel, method)$parameters)), 20)
    expect_gt(rest_accuracy(panel, 50, method), 0.8)
  }
})

test_that("`voters` fits as if the panel had no others", {
  set.seed(8)
  panel <- mixed_panel(3)
  few <- vote_panel(text_votes(panel)[, c("a", "e")], gold = text_gold(panel))
  fit <- fit_vote(panel, voters = c("e", "a"))
  expect_equal(fit$parameters, fit_vote(few)$parameters)
  expect_silent(predict(fit, panel))
})

test_that("wrong arguments are named", {
  bare <- cbind(a = c(0, 1), b = c(1, 1))
  expect_error(fit_vote(bare, "stack"), class = "voteworth_error_argument")
  expect_error(fit_vote(bare, voters = 1), class = "voteworth_error_argument")
  expect_error(
    fit_vote(bare, voters = "c"),
    class = "voteworth_error_unknown_name"
  )
  expect_error(fit_vote(bare, "stacked"), class = "voteworth_error_no_gold")
  expect_error(fit_vote(bare, "source"), class = "voteworth_error_no_sources")
})

test_that("the print says what was done and what confidence means", {
  set.seed(9)
  copies <- text_votes(bloc_of_six(200))
  colnames(copies)[1] <- "<b>{x}</b> 100%"
  expect_snapshot({
    fit_vote(copies)
    fit_vote(ten_voters)
    fit_vote(mixed_panel(2, n_gold = 20))
    fit_vote(ten_voters, "dawid_skene")
    fit_vote(ten_voters, "majority")
  })
})

test_that("classes that come in turn don't fill a fold each", {
  for (n_items in c(25, 55, 100, 1000)) {
    panel <- vote_panel(cbind(rep(1, n_items)), gold = rep_len(1:5, n_items))
    folds <- fixed_folds(panel, 5)[[1]]
    expect_lt(max(table(folds, panel$gold)), 0.9 * n_items / 5)
  }
})
