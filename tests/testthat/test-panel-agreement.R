# Krippendorff (2011), "Computing Krippendorff's alpha-reliability".
units <- cbind(
  a = c(1, 2, 3, 3, 2, 1, 4, 1, 2, NA, NA, NA),
  b = c(1, 2, 3, 3, 2, 2, 4, 1, 2, 5, NA, 3),
  c = c(NA, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, NA),
  d = c(1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, NA)
)

# Shrout and Fleiss (1979), table 2.
targets <- cbind(
  a = c(9, 6, 8, 7, 10, 6), b = c(2, 1, 4, 1, 5, 2),
  c = c(5, 3, 6, 2, 6, 4), d = c(8, 2, 8, 6, 9, 7)
)

test_that("the published examples are reproduced", {
  nominal <- panel_agreement(units)
  expect_identical(
    nominal$method, c("krippendorff_alpha", "fleiss_kappa", "gwet_ac1")
  )
  expect_equal(round(nominal$estimate[1], 3), 0.743)
  expect_identical(nominal$n_items, rep(11L, 3))
  interval <- panel_agreement(vote_panel(units, scale = "score"))
  expect_identical(interval$method, c("krippendorff_alpha", "icc"))
  expect_equal(round(interval$estimate[1], 3), 0.849)
  icc <- panel_agreement(vote_panel(targets, scale = "score"))$estimate[2]
  expect_equal(round(icc, 2), 0.29)
})
