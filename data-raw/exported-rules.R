# Writes the rules of format version 1, and their verdicts, that test-export.R
# gives to the Python reference. Run it with the release that wrote that format.
library(voteworth)
set.seed(1)

folder <- "tests/testthat/fixtures/rules"
accuracy <- c(a = 0.8, b = 0.75, c = 0.7)
panel <- simulate_panel(200, accuracy)
fits <- list(
  fit = fit_vote(panel), cascade = fit_cascade(panel, max_size = 3),
  scores = fit_vote(simulate_panel(200, accuracy, scale = "score"))
)
votes <- data.frame(item = 1:8, expand.grid(a = 1:2, b = 1:2, c = 1:2))
verdicts <- lapply(names(fits), function(rule) {
  file <- export_rule(fits[[rule]], file.path(folder, paste0(rule, ".json")))
  stopifnot(jsonlite::read_json(file)$version == 1)
  decided <- as.list(predict(fits[[rule]], votes))
  confidence <- c(decided[c("probability", "confidence")], NA)
  data.frame(
    rule, votes[-1],
    answer = decided$answer, confidence = Find(length, confidence)
  )
})
write.csv(
  do.call(rbind, verdicts), file.path(folder, "verdicts.csv"),
  row.names = FALSE
)
