test_that("what a spreadsheet would run is guarded, and comes back as it was", {
  risky <- c("=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", "'=1", "=\u00e9")
  harmless <- c("-1", "+0.5", "-", "+", "-1e-3", "'tis", "a=b", "", NA)
  expect_identical(guard_text(risky), paste0("'", risky))
  expect_identical(guard_text(harmless), harmless)
  both <- c(risky, harmless)
  expect_identical(unguard_text(guard_text(both)), both)
})
