# Time and memory as panels grow.
#
# Usage: Rscript bench/scaling.R
#
# Each job runs in a process of its own, whose peak resident memory is read from
# /proc. So this needs Linux, and the peak includes R and the job's input.
library(voteworth)
options(cli.progress_show_after = Inf)

peak_megabytes <- function() {
  line <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) / 1024
}

measure <- function(job, make_input, work) {
  result <- parallel::mccollect(parallel::mcparallel({
    set.seed(1)
    input <- make_input()
    c(system.time(work(input))[["elapsed"]], peak_megabytes())
  }))[[1]]
  cat(sprintf("%-62s %7.2f s %6.0f MB\n", job, result[1], result[2]))
}

judges <- function(n_items, n_voters) {
  simulate_panel(
    n_items, seq(0.55, 0.8, length.out = n_voters),
    source = rep_len(1:5, n_voters), n_classes = 4, copy = 0.5
  )
}

long_table <- function(n_items, n_voters) {
  votes <- as.data.frame(judges(n_items, n_voters))
  votes$item <- paste("item", seq_len(n_items))[votes$item]
  votes[sample(nrow(votes)), ]
}

crowd <- function(n_items = 3e5, n_voters = 2000, per_item = 5) {
  gold <- rep(sample.int(4, n_items, replace = TRUE), each = per_item)
  voter <- replicate(n_items, sample.int(n_voters, per_item, useHash = TRUE))
  guess <- sample.int(4, length(gold), replace = TRUE)
  data.frame(
    item = rep(seq_len(n_items), each = per_item),
    voter = paste("voter", seq_len(n_voters))[voter],
    answer = ifelse(runif(length(gold)) < 0.6, gold, guess),
    gold = gold
  )
}

size_text <- function(size) sprintf("%d items x %d voters", size[1], size[2])

for (size in list(c(5000, 20), c(50000, 20), c(5000, 200))) {
  measure(
    paste("audit_panel(),", size_text(size)),
    function() judges(size[1], size[2]), audit_panel
  )
}

for (size in list(c(50000, 20), c(500000, 20), c(50000, 200))) {
  measure(
    paste("vote_panel(), long,", size_text(size)),
    function() long_table(size[1], size[2]), vote_panel
  )
}

few_labels <- function(n_items, scale) {
  simulate_panel(
    n_items, seq(0.55, 0.8, length.out = 20),
    source = rep_len(1:5, 20), n_classes = c(class = 4, score = 100)[[scale]],
    copy = 0.5, n_gold = 100, scale = scale
  )
}

jobs <- list(
  `fit and predict()` = function(panel) predict(fit_vote(panel), panel),
  `compare_votes()` = compare_votes, `select_voters()` = select_voters,
  `audit_panel()` = audit_panel
)
for (scale in c("class", "score")) {
  for (n_items in c(30000, 300000)) {
    for (job in names(jobs)) {
      measure(
        sprintf("%s, 100 labels in %d, %s", job, n_items, scale),
        function() few_labels(n_items, scale), jobs[[job]]
      )
    }
  }
}

# Unrounded scores are the worst case, as each is a distinct answer.
million_scores <- function(n_gold, n_items = 1e6) {
  gold <- rnorm(n_items)
  x <- replicate(20, gold + rnorm(n_items, sd = 2))
  vote_panel(x, gold = replace(gold, -seq_len(n_gold), NA), scale = "score")
}

for (n_gold in c(100, 1e6)) {
  measure(
    sprintf("audit_panel(), %d labels in a million, score", n_gold),
    function() million_scores(n_gold), audit_panel
  )
}
measure(
  "audit_panel(), 100 labels in a million, class",
  function() few_labels(1e6, "class"), audit_panel
)

for (name in c("corrected_vote", "effective_votes", "fit_vote")) {
  measure(
    paste0(name, "(), 5 votes an item, ", size_text(c(300000, 2000))),
    crowd, function(votes) match.fun(name)(vote_panel(votes))
  )
}

measure(
  paste("report_panel(), 5 votes an item,", size_text(c(300000, 2000))),
  function() vote_panel(crowd()),
  function(panel) report_panel(panel, tempfile(fileext = ".html"))
)

set.seed(1)
dense <- vote_panel(matrix(sample.int(255, 1e7, TRUE), 1e5), open = FALSE)
cat(sprintf(
  "A dense panel of 255 classes: %.2f bytes a vote\n",
  length(serialize(dense, NULL)) / 1e7
))
