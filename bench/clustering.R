# How cluster_answers() grows: CPU time at a size and at ten times it. The aim
# is a ratio of at most 15.
#
# Usage: Rscript bench/clustering.R
library(voteworth)
options(cli.progress_show_after = Inf)

seconds <- function(data, ...) {
  force(data)
  once <- function() system.time(cluster_answers(data, ...))[["user.self"]]
  min(once(), once())
}

compare <- function(job, make_data, size, ...) {
  times <- vapply(size * c(1, 10), function(n) seconds(make_data(n), ...), 0)
  cat(sprintf(
    "%-42s %6.2f s %6.2f s  ratio %4.1f\n",
    job, times[1], times[2], times[2] / times[1]
  ))
}

# No two items share a text, so no verdict of `same` can be reused.
many_items <- function(n) {
  set.seed(1)
  data <- expand.grid(voter = 1:10, item = seq_len(n))
  data$answer <- paste(sample(letters[1:8], nrow(data), TRUE), data$item)
  data
}
same_initial <- function(a, b) substr(a, 1, 1) == substr(b, 1, 1)
compare("same, 1,000 items", many_items, 1000, same = same_initial)

fillers <- c(
  words = "Ab c. ", blanks = " ", dots = ".", `dots and blanks` = ". ",
  accents = "\u00c9 \u2019", `no-break spaces` = "\u00a0",
  `minus signs` = "\u2212"
)
for (name in names(fillers)) {
  long_cell <- function(n) {
    text <- strrep(fillers[[name]], n / nchar(fillers[[name]]))
    data.frame(item = 1, voter = 1:2, answer = c(paste0("a", text, "b"), "c"))
  }
  compare(paste("a cell of 1 million", name), long_cell, 1e6)
}
