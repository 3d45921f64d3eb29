# Writes simulated Inspect logs in which three judges grade three systems, and
# the true grades: of all outputs, and of a random 80 of each system. The judges
# are too kind to "wordy", so that their own ranking is wrong.

set.seed(1)
n_prompts <- 250
pass_rate <- c(concise = 0.8, wordy = 0.6, small = 0.45)
false_pass <- c(concise = 0.1, wordy = 0.65, small = 0.15)
false_fail <- c(concise = 0.12, wordy = 0.03, small = 0.1)
judges <- paste0("example/judge-", c("a", "b", "c"))
keys <- paste0("model_graded_qa", c("", 1, 2))

folder <- "inst/extdata/leaderboard"
dir.create(folder, showWarnings = FALSE)
ease <- rnorm(n_prompts)

labels <- lapply(names(pass_rate), function(system) {
  good <- (ease + rnorm(n_prompts)) / sqrt(2) > qnorm(1 - pass_rate[[system]])
  error_rate <- ifelse(good, false_fail[[system]], false_pass[[system]])
  samples <- lapply(seq_len(n_prompts), function(i) {
    passed <- xor(good[i], runif(length(judges)) < error_rate[i])
    scores <- lapply(ifelse(passed, "C", "I"), \(grade) list(value = grade))
    list(id = i, input = paste("Prompt", i), scores = setNames(scores, keys))
  })
  scorers <- lapply(judges, function(judge) {
    list(name = "model_graded_qa", options = list(model = judge))
  })
  log <- list(
    version = 2, status = "success",
    eval = list(task = "support", model = system, scorers = scorers),
    samples = samples
  )
  file <- gzfile(file.path(folder, paste0(system, ".json.gz")), "w")
  writeLines(jsonlite::toJSON(log, auto_unbox = TRUE), file)
  close(file)
  data.frame(
    item = paste0(seq_len(n_prompts), "/", system),
    gold = ifelse(good, "C", "I"),
    drawn = seq_len(n_prompts) %in% sample(n_prompts, 80)
  )
})
labels <- do.call(rbind, labels)
write_grades <- function(rows, name) {
  write.csv(
    labels[rows, c("item", "gold")], paste0(folder, name),
    row.names = FALSE, quote = FALSE
  )
}
write_grades(labels$drawn, "-gold.csv")
write_grades(TRUE, "-truth.csv")
