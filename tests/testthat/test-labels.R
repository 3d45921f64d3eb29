classes_of <- function(...) {
  panel <- suppressMessages(vote_panel(cbind(a = c(...), b = c(...))))
  unique(as.data.frame(panel)$answer)
}

test_that("the spellings of one class merge, with a message", {
  spellings <- list(
    c("Yes", "Yes", "**Yes**", "Yes.", "\"Yes\"", "[[Yes]]", "**yes.**"),
    c("A", "A", "(A)", "[a]", "`A`"),
    c("0.5", "0.5", "0.50", ".5"),
    c("10", "10", "10.0", "10."),
    c("1", "1", "TRUE", "true"),
    c("caf\u00e9", "caf\u00e9", "cafe\u0301", "CAF\u00c9"),
    c("-1", "-1", "\u22121", "-1.00")
  )
  for (own in spellings) {
    expect_identical(classes_of(own), own[1])
    expect_message(vote_panel(cbind(own)), class = "voteworth_message_merged")
  }
})

test_that("signs that carry meaning keep classes apart", {
  apart <- c(
    "C", "C++", "C#", "A+", "A", "A*", "-1", "1", "10", "100", "1.05", "1.5",
    "invalid", "__invalid__", "(0,1)", "[0,1]", ".", "..."
  )
  expect_setequal(vote_panel(cbind(apart), abstain = NA)$answers, apart)
})

test_that("neither the locale nor the decimal mark changes a panel", {
  votes <- data.frame(
    a = c("\u00c9", "\u00e9", "0.5"), b = c("e\u0301", "x", "0.50"),
    c = c(NA, NA, 0.5)
  )
  encode <- function() suppressMessages(vote_panel(votes, voters = a:c))
  expected <- encode()
  expect_length(expected$answers, 3)
  withr::local_locale(c(LC_CTYPE = "C", LC_COLLATE = "C"))
  withr::local_options(OutDec = ",")
  expect_identical(encode(), expected)
})

test_that("predict() reads decorated votes as the fit's classes", {
  votes <- cbind(a = c("Yes", "No"), b = c("Yes", "No"))
  decorated <- cbind(a = c("**No**", "yes."), b = c("[[No]]", "\"Yes\""))
  decided <- suppressMessages(predict(fit_vote(votes), decorated))
  expect_identical(decided$answer, c("No", "Yes"))
})

test_that("times a millisecond apart are different ids", {
  times <- as.POSIXct("2026-01-05 10:00:00", tz = "UTC") + c(0, 0.001, 0.002)
  votes <- data.frame(
    item = rep(times, 3), voter = rep(times, each = 3), answer = "a",
    group = rep(times, 3)
  )
  panel <- vote_panel(votes)
  expect_identical(panel$items, times)
  expect_length(unique(panel$voters), 3)
  expect_length(unique(panel$group), 3)
})

# As haven::labelled_spss() makes it.
labelled <- function(x, labels, ...) {
  structure(
    x,
    labels = labels, ...,
    class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double")
  )
}

test_that("labelled columns give their values, less those declared missing", {
  wide <- tibble::tibble(
    a = labelled(c(1e5, 2, 99), c(yes = 1e5, no = 2), na_values = 99),
    b = labelled(c(1e5, -8, 2), c(yes = 1e5, no = 2), na_range = c(-9, -1)),
    c = c("100000", "2", "2")
  )
  vote <- corrected_vote(vote_panel(wide, voters = a:c))
  expect_identical(vote$answer, c("100000", "2", "2"))
  expect_identical(vote$n_votes, c(3L, 2L, 2L))
  expect_identical(vote$confidence, c(1, 1, 1))
})

test_that("labelled columns that code one class differently are refused", {
  wide <- tibble::tibble(
    a = labelled(c(1, 2), c(yes = 1, no = 2)),
    b = labelled(c(2, 1), c(yes = 2, no = 1))
  )
  expect_error(
    vote_panel(wide, voters = a:b), "as_factor",
    class = "voteworth_error_value_labels"
  )
})

test_that("a number is read rightly or not at all, whatever is beside it", {
  right <- c(
    "02" = 2, " +1.50 " = 1.5, ".5" = 0.5, "7." = 7, "1E3" = 1000, "**8**" = 8,
    "[[9]]" = 9, "True" = 1, "-Inf" = -Inf, "0,125" = 0.125, "7,5" = 7.5,
    "1234,567" = 1234.567, "1,000,000" = 1e6, "1,000.5" = 1000.5
  )
  none <- c("1,000", "0x1A", "1d3", "1e", "NaN", "8/10", "5%", "1,2,3", "", NA)
  text <- c(names(right), none)
  expected <- c(unname(right), rep(NA, length(none)))
  expect_identical(parse_number(text), expected)
  expect_identical(parse_number(factor(text)), expected)
  expect_identical(unname(vapply(text, parse_number, 0)), expected)
  expect_identical(parse_number(NULL), double())
})

test_that("a comma is settled by the other values, or refused", {
  expect_identical(read_numbers(c("1,250", "0,5", "x")), c(1.25, 0.5, NA))
  expect_identical(read_numbers(c("1,250", "1,000,000")), c(1250, 1e6))
  for (text in list(c("500", "1,000", "2,000"), c("1,000", "2,000"))) {
    expect_error(read_numbers(text), class = "voteworth_error_ambiguous_number")
  }
})

test_that("the spellings of a number share a key, and lists and codes don't", {
  expect_identical(fold_label(c("02", "+2", "2.0", "2e0", "2.")), rep("2", 5))
  apart <- c("1,2", "1,20", "1.2", "12345678901234567", "12345678901234568")
  expect_identical(fold_label(apart), apart)
})

test_that("unmarked UTF-8 stays as typed in the C locale", {
  unmarked <- rawToChar(charToRaw("r\u00e9ussi"))
  withr::local_locale(LC_CTYPE = "C")
  expect_identical(charToRaw(as_label(unmarked)), charToRaw(unmarked))
})

test_that("64-bit integers are the numbers that were stored", {
  skip_if_not_installed("bit64")
  digits <- c("-6", "-5", "9007199254740992", "9007199254740993")
  big <- bit64::as.integer64(digits)
  panel <- vote_panel(data.frame(a = big[4:1], gold = digits[4:1]), voters = a)
  expect_identical(as_label(panel$answers), digits)
  expect_identical(panel$gold, 4:1)
  mixed <- data.frame(a = bit64::as.integer64(c(10, 2, NA)), b = c(10, 2, 2))
  expect_identical(vote_panel(mixed, voters = a:b)$answers, c(2, 10))
  expect_identical(cast_like(digits[4], 1), digits[4])
})

test_that("full-width letters are the same class, in any locale", {
  withr::local_locale(c(LC_CTYPE = "C"))
  expect_identical(fold_label(c("\uff30\uff41\uff53\uff53", NA)), c("pass", NA))
})
