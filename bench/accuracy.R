# What the learned vote gains on real panels, for ?`voteworth-results`.
#
# Usage: Rscript bench/accuracy.R FOLDER [DRAWS]
#
# FOLDER has a folder for each panel, with a `votes.csv` of `item`, `gold` and
# a column for each voter. Every item has gold.
library(voteworth)

label_counts <- c(0, 25, 100)
max_items <- 1500

read_panel <- function(path) {
  cells <- as.matrix(read.csv(
    path,
    row.names = "item", colClasses = "character", na.strings = "",
    check.names = FALSE
  ))
  list(gold = cells[, "gold"], votes = cells[, colnames(cells) != "gold"])
}

# Some voters, and some of the items that they voted on in random order.
draw <- function(data, n_voters) {
  votes <- data$votes[, head(sample(ncol(data$votes)), n_voters)]
  items <- head(sample(which(rowSums(!is.na(votes)) > 0)), max_items)
  votes <- votes[items, ]
  list(gold = data$gold[items], votes = votes[, colSums(!is.na(votes)) > 0])
}

with_labels <- function(data, n_labels) {
  gold <- data$gold
  gold[seq_along(gold) > n_labels] <- NA
  suppressMessages(vote_panel(data$votes, gold = gold))
}

# Each item's top probability, and its credit with ties split.
judge <- function(fit, panel, data) {
  scores <- predict(fit, panel, type = "prob")
  item <- factor(scores$item, rownames(data$votes))
  top <- tapply(scores$probability, item, max, default = 0)
  wins <- scores$probability > top[item] - 1e-10
  hits <- wins & scores$answer == data$gold[item]
  credit <- tapply(hits, item, sum) / tapply(wins, item, sum)
  judged <- data.frame(confidence = top, credit = pmax(credit, 0, na.rm = TRUE))
  judged[-seq_len(max(label_counts)), ]
}

# The mean gap between confidence and accuracy, over ten bins of equal size.
calibration_error <- function(judged) {
  judged <- judged[order(judged$confidence), ]
  bin <- ceiling(10 * seq_len(nrow(judged)) / nrow(judged))
  sum(abs(rowsum(judged$confidence - judged$credit, bin))) / nrow(judged)
}

score_draw <- function(data) {
  panels <- lapply(label_counts, with_labels, data = data)
  labelled <- panels[[length(panels)]]
  accuracy <- function(panel, ...) {
    mean(judge(fit_vote(panel, ...), panel, data)$credit)
  }
  majority <- accuracy(panels[[1]], "majority")
  three <- select_voters(labelled, 3, resamples = 0)$voters[[3]]
  accuracies <- c(
    setNames(vapply(panels, accuracy, 1), paste0("auto_", label_counts)),
    dawid_skene_0 = accuracy(panels[[1]], "dawid_skene"),
    best_voter = accuracy(labelled, "best_voter"),
    three = accuracy(labelled, voters = three)
  )
  tested <- data$gold[-seq_len(max(label_counts))]
  c(
    majority = majority, constant = max(table(tested)) / length(tested),
    accuracies - majority,
    calibration = calibration_error(judge(fit_vote(labelled), labelled, data))
  )
}

score_panels <- function(panels, n_voters, n_draws) {
  t(vapply(panels, function(data) {
    rowMeans(replicate(n_draws, score_draw(draw(data, n_voters))))
  }, numeric(length(label_counts) + 6)))
}

all_labels <- function(data) {
  held_out <- fit_vote(with_labels(data, Inf))$held_out
  held_out$confidence[is.na(held_out$confidence)] <- 0
  majority <- fit_vote(with_labels(data, Inf), "majority")$held_out
  c(
    auto_all = mean(held_out$credit - majority$credit),
    calibration_all = calibration_error(held_out)
  )
}

show <- function(title, scores, dense) {
  means <- colMeans(scores[intersect(rownames(scores), dense), , drop = FALSE])
  cat("\n", title, "\n", sep = "")
  print(round(100 * rbind(scores, `mean of dense panels` = means), 1))
}

arguments <- commandArgs(TRUE)
n_draws <- as.integer(c(arguments[-1], 20)[1])
paths <- Sys.glob(file.path(arguments[1], "*", "votes.csv"))
panels <- setNames(lapply(paths, read_panel), basename(dirname(paths)))
dense <- names(Filter(function(data) mean(is.na(data$votes)) < 0.5, panels))

options(width = 140)
set.seed(2024)
show(
  "All voters: the baselines, gains over the majority and calibration error",
  cbind(
    score_panels(panels, Inf, n_draws), t(vapply(panels, all_labels, c(1, 1)))
  ),
  dense
)
show("Five random voters", score_panels(panels[dense], 5, n_draws), dense)
