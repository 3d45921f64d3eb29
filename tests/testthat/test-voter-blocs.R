# Six voters stray from a leader on 3% of the items; four are independent.
copier_votes <- function(n_items, leader_accuracy, n_classes) {
  gold <- sample.int(n_classes, n_items, replace = TRUE)
  leader <- draw_answers(gold, leader_accuracy, n_classes)
  votes <- cbind(
    replicate(6, draw_answers(leader, 0.97, n_classes)),
    replicate(4, draw_answers(gold, 0.7, n_classes))
  )
  colnames(votes) <- letters[1:10]
  votes
}

has_bloc <- function(panel) any(voter_blocs(panel)$bloc_size > 1)

test_that("six copiers are found although they hold the majority", {
  withr::local_seed(1)
  for (n_classes in c(2, 4, 10)) {
    for (accuracy in c(0.55, 0.7)) {
      blocs <- voter_blocs(copier_votes(1000, accuracy, n_classes))
      expect_identical(blocs$bloc, c(rep(1L, 6), 2:5))
      expect_equal(blocs$bloc_share, rep(c(0.6, 0.1), c(6, 4)))
    }
  }
})

test_that("at 200 items they are nearly always found", {
  withr::local_seed(2)
  found <- replicate(30, {
    identical(voter_blocs(copier_votes(200, 0.7, 2))$bloc, c(rep(1L, 6), 2:5))
  })
  expect_gte(mean(found), 0.9)
})

test_that("agreement is that of the bloc's pairs", {
  withr::local_seed(3)
  votes <- copier_votes(300, 0.6, 4)
  same <- utils::combn(6, 2, function(x) mean(votes[, x[1]] == votes[, x[2]]))
  blocs <- voter_blocs(votes)
  expect_s3_class(blocs, "voteworth_voter_blocs")
  expect_equal(blocs$agreement, rep(c(mean(same), NA), c(6, 4)))
  expect_identical(is.na(blocs$note), !is.na(blocs$agreement))
})

test_that("independent voters are no bloc, however good", {
  withr::local_seed(4)
  accuracies <- c(
    lapply(c(0.5, 0.7, 0.95, 0.99), rep, 7),
    list(c(rep(0.95, 7), 0.7, 0.7, 0.6), c(rep(0.95, 7), 0.6))
  )
  for (accuracy in accuracies) {
    for (n_items in c(200, 2000)) {
      panel <- simulate_panel(n_items, accuracy, n_classes = sample(2:4, 1))
      expect_false(has_bloc(panel))
    }
  }
})

test_that("exact copies are found, also among good voters and with gaps", {
  withr::local_seed(5)
  gold <- sample.int(2, 300, replace = TRUE)
  votes <- replicate(4, draw_answers(gold, 0.95, 2))[, c(1, 1, 1, 2, 2, 3, 4)]
  votes[sample.int(length(votes), 200)] <- NA
  expect_identical(voter_blocs(votes)$bloc, c(1L, 1L, 1L, 2L, 2L, 3L, 4L))
  contrary <- cbind(a = gold, b = 3 - gold, c = gold)
  expect_identical(voter_blocs(contrary)$bloc, c(1L, 2L, 1L))
})

test_that("a looser follower doesn't hide the bloc", {
  withr::local_seed(6)
  votes <- copier_votes(400, 0.6, 4)
  votes <- cbind(votes, k = draw_answers(votes[, 1], 0.88, 4))
  expect_identical(voter_blocs(votes)$bloc[1:6], rep(1L, 6))
})

test_that("a unanimous panel is a bloc only on enough items", {
  unanimous <- function(n_items) matrix(rep_len(1:2, n_items), n_items, 3)
  expect_equal(voter_blocs(unanimous(75))$bloc_share, c(1, 1, 1))
  expect_false(has_bloc(unanimous(74)))
})

test_that("a few common items make no bloc, and many do", {
  withr::local_seed(7)
  gold <- sample.int(2, 1000, replace = TRUE)
  votes <- replicate(100, draw_answers(gold, 0.8, 2))
  votes[stats::runif(length(votes)) > 0.05] <- NA
  expect_false(has_bloc(votes))
  votes[1:200, 1] <- draw_answers(gold[1:200], 0.8, 2)
  votes[, 2] <- votes[, 1]
  expect_identical(which(voter_blocs(votes)$bloc_size > 1), 1:2)
})

test_that("blocs don't depend on order, class names, gold or sources", {
  withr::local_seed(8)
  votes <- copier_votes(200, 0.6, 4)
  votes[, "j"] <- votes[, "i"]
  blocs <- voter_blocs(votes)
  shuffled <- votes[sample.int(200), sample.int(10)]
  shuffled[] <- c("z", "b", "y", "a")[shuffled]
  panel <- vote_panel(shuffled, gold = shuffled[, 1], source = 1:10)
  again <- voter_blocs(panel)
  expect_identical(again$voter, colnames(shuffled))
  expect_identical(again$bloc[match(blocs$voter, again$voter)], blocs$bloc)
})

test_that("the smallest panels have blocs of one", {
  expect_equal(voter_blocs(cbind(a = 1:3))$bloc_share, 1)
  expect_identical(voter_blocs(cbind(a = 1, b = 1))$bloc, 1:2)
  expect_identical(voter_blocs(cbind(a = c(1, NA), b = c(NA, 2)))$bloc, 1:2)
  expect_identical(voter_blocs(ten_voters)$bloc_size, rep(1L, 10))
})
