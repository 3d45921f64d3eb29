# Time and memory of read_votes() on JSON Lines, at a size and ten times it.
#
# Usage: Rscript bench/reading.R
#
# Each file is read in a process of its own. Its memory is the peak resident
# size from /proc, so this needs Linux, less that of R before the call.
library(voteworth)

status_bytes <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("\\D", "", line)) * 1024
}

in_new_process <- function(code) {
  parallel::mccollect(parallel::mcparallel(code))[[1]]
}

write_votes <- function(n_votes, extra) {
  set.seed(1)
  path <- tempfile(fileext = ".jsonl")
  vote <- seq_len(n_votes) - 1
  writeLines(sprintf(
    '{"item": "item-%d", "voter": "judge-%d", "answer": "%s"%s}',
    vote %/% 10, vote %% 10, sample(c("yes", "no"), n_votes, TRUE), extra(vote)
  ), path)
  path
}

shapes <- list(
  "votes alone" = function(vote) "",
  "with reasons" = function(vote) {
    sprintf(
      ', "latency": %.3f, "reason": "%s%d"',
      rexp(length(vote)), strrep("The answer is supported. ", 4), vote
    )
  }
)

# Packages load on first use, which is no cost of the file's size.
invisible(suppressMessages(read_votes(write_votes(1000, shapes[[1]]))))

n_lines <- c("votes alone" = 1e5, "with reasons" = 3e4)

for (shape in names(shapes)) {
  for (n_votes in n_lines[[shape]] * c(1, 10)) {
    path <- in_new_process(write_votes(n_votes, shapes[[shape]]))
    result <- in_new_process({
      before <- status_bytes("^VmRSS")
      time <- system.time(suppressMessages(read_votes(path)))[["user.self"]]
      c(time, status_bytes("^VmHWM") - before)
    })
    cat(sprintf(
      "%-12s %8d lines %4.0f MB: %5.1f s, %4.0f MB, %4.1f times the file\n",
      shape, n_votes, file.size(path) / 1e6, result[1], result[2] / 1e6,
      result[2] / file.size(path)
    ))
    unlink(path)
  }
}
