test_that("ten_voters has one vote for each of 80 items and 10 voters", {
  expect_named(
    ten_voters, c("item", "voter", "source", "answer", "gold", "ability")
  )
  expect_equal(
    as.vector(table(ten_voters$item, ten_voters$voter)), rep(1, 800)
  )
  expect_true(all(startsWith(ten_voters$answer, paste0(ten_voters$item, "/"))))
})

test_that("gold is missing on 23 items, and elsewhere some voter's answer", {
  gold <- ten_voters$gold[!duplicated(ten_voters$item)]
  expect_equal(sum(is.na(gold)), 23)
  expect_true(all(gold[!is.na(gold)] %in% ten_voters$answer))
})

test_that("accuracies on all items are those that the author published", {
  right <- (ten_voters$answer == ten_voters$gold) %in% TRUE
  expect_equal(
    100 * rowMeans(matrix(right, nrow = 10)),
    c(46.25, 41.25, 40, 41.25, 45, 45, 48.75, 46.25, 40, 35)
  )
})
