# How often does check_release() pass a release, when it is run again and again?
#
# Usage: Rscript bench/release.R [RUNS]
#
# Three judges are right 90% of the time on 2,000 prompts. The baseline passes
# 70% of them, and the margin is 10 points.
library(voteworth)
options(cli.progress_show_after = Inf, voteworth.threads = 1)

arguments <- commandArgs(TRUE)
n_runs <- if (length(arguments) > 0) as.integer(arguments[1]) else 200
n_prompts <- 2000
items <- expand.grid(prompt = seq_len(n_prompts), system = c("old", "new"))

# The judges also pass the share `favour` of the new release's failures. Returns
# a function of which items have labels.
draw_releases <- function(rate, favour) {
  right <- rbinom(nrow(items), 1, c(0.7, rate)[items$system])
  liked <- items$system == "new" & runif(nrow(items)) < favour
  votes <- replicate(3, rbinom(nrow(items), 1, 0.1 + 0.8 * (right | liked)))
  function(labelled) {
    suppressMessages(vote_panel(
      votes,
      gold = replace(right, !labelled, NA), group = items$prompt,
      item_data = items["system"], labelled = "at_random"
    ))
  }
}

gate <- function(panel) check_release(panel, "system", "old", margin = 0.1)

# Whether it passed at any look, and at the last.
passes <- function(rate, favour, looks) {
  with_labels <- draw_releases(rate, favour)
  passed <- vapply(looks, function(n) {
    gate(with_labels(items$prompt <= n))$decision == "pass"
  }, NA)
  c(ever = any(passed), at_last = passed[length(looks)])
}

# The labels that an unlabelled release asks for, and whether they decide it.
settles <- function() {
  with_labels <- draw_releases(0.7, 0)
  labelled <- items$system == "old" & items$prompt <= 100
  panel <- with_labels(labelled)
  n_more <- gate(panel)$n_more
  labelled[as.integer(sample_items(panel, n_more, by = "system")$item)] <- TRUE
  c(n_more = n_more, decided = gate(with_labels(labelled))$decision == "pass")
}

show <- function(name, run) {
  set.seed(1)
  cat(name, "\n")
  print(round(rowMeans(replicate(n_runs, run())), 3))
}

looks <- c(10, 20, 30, 50, 80, 120, 200, 300, 500, 1000)
show("At the margin and favoured, ten looks", \() passes(0.6, 0.3, looks))
show("Equal, 300 prompts labelled", \() passes(0.7, 0, 300))
show("Equal and favoured, 300 prompts labelled", \() passes(0.7, 0.3, 300))
show("Equal and without labels", settles)
