# The time that a cascade takes to fit and to replay, as ratios within one run.
#
# Usage: Rscript bench/cascade.R
library(voteworth)
options(voteworth.threads = 1)

seconds <- function(work, times) {
  min(replicate(times, system.time(work())[["user.self"]]))
}

report <- function(task, limit, rival, work, times = 3) {
  rival <- seconds(rival, times)
  own <- seconds(work, times)
  cat(sprintf(
    "%-36s %6.3f s against %6.3f s: ratio %.2f (at most %d)\n",
    task, own, rival, own / rival, limit
  ))
}

draw <- function(n_items, n_classes, n_gold) {
  simulate_panel(
    n_items, seq(0.85, 0.6, length.out = 45), rep(1:15, each = 3), n_classes,
    copy = 0.6, n_gold = n_gold
  )
}

set.seed(1)
for (n_classes in c(2, 4)) {
  for (n_gold in c(100, 1500)) {
    panel <- draw(1500, n_classes, n_gold)
    report(
      sprintf("fit, %d classes, %d labels", n_classes, n_gold), 3,
      function() select_voters(panel, max_size = 6),
      function() fit_cascade(panel, max_size = 6)
    )
  }
  fit <- fit_vote(panel)
  cascade <- fit_cascade(panel)
  new <- draw(2e5, n_classes, 0)
  report(
    sprintf("replay, %d classes, 200,000 items", n_classes), 1,
    function() predict(fit, new), function() predict(cascade, new),
    times = 5
  )
}
