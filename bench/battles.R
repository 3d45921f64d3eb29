# Times estimate_strength() as battles grow, and its plain fit against
# BradleyTerry2. Times are CPU seconds on one thread.
# Usage: Rscript bench/battles.R [VOTES.csv]
# The file has system_a, system_b and gold (a, b or tie) for each battle. By
# default the comparison is on simulated battles of Arena's size.
library(voteworth)
options(voteworth.threads = 1)
set.seed(1)

seconds <- function(run, times = 1) {
  system.time(for (i in seq_len(times)) run())[["user.self"]] / times
}

simulate <- function(n, n_systems) {
  a <- sample(n_systems, n, TRUE)
  b <- (a + sample(n_systems - 1, n, TRUE) - 1) %% n_systems + 1
  strength <- rnorm(n_systems, sd = 0.7)
  lead <- strength[a] - strength[b] + rlogis(n)
  verdict <- function(x) c("b", "tie", "a")[findInterval(3 * x, c(-1, 1)) + 1]
  names <- sprintf("s%03d", seq_len(n_systems))
  data.frame(
    system_a = names[a], system_b = names[b], gold = verdict(lead),
    j = replicate(3, verdict(lead + rnorm(n)))
  )
}

as_battles <- function(battles, voters, gold) {
  vote_panel(
    as.matrix(battles[voters]),
    gold = gold, item_data = battles[c("system_a", "system_b")],
    labelled = "at_random", strata = character()
  )
}

cat("200 systems, three judges, 1% of the battles labelled\n")
print(do.call(rbind, lapply(c(250000, 500000, 1000000), function(n) {
  battles <- simulate(n, 200)
  gold <- replace(battles$gold, runif(n) > 0.01, NA)
  panel <- as_battles(battles, paste0("j.", 1:3), gold)
  time <- seconds(\() estimate_strength(panel))
  data.frame(battles = n, seconds = time, per_million_votes = time / 3e-6 / n)
})), digits = 3, row.names = FALSE)

file <- commandArgs(TRUE)[1]
battles <- if (is.na(file)) simulate(27000, 20) else read.csv(file)
systems <- sort(unique(c(battles$system_a, battles$system_b)))
a <- factor(battles$system_a, systems)
b <- factor(battles$system_b, systems)
won <- unname(c(a = 1, tie = 0.5, b = 0)[battles$gold])
theirs <- function() BradleyTerry2::BTm(cbind(2 * won, 2 - 2 * won), a, b)
plain <- function() {
  schedule <- list(
    a = as.integer(a), b = as.integer(b), z = matrix(0, length(a), 0),
    n_systems = length(systems)
  )
  voteworth:::fit_strengths(schedule, won, rep(1, length(a)))
}
panel <- as_battles(battles, "gold", battles$gold)
whole <- function() estimate_strength(panel)

reference <- c(0, coef(theirs()))
cat(sprintf(
  "\n%d battles, all labelled. Largest difference from BradleyTerry2: %.1g\n",
  length(a), max(abs(plain() - reference + mean(reference)))
))
times <- c(seconds(theirs, 2), seconds(plain, 50), seconds(whole, 10))
print(data.frame(
  fit = c("BradleyTerry2", "the plain fit", "estimate_strength(), whole"),
  seconds = times, times_as_fast = times[1] / times
), digits = 3, row.names = FALSE)
