# Writes the stored objects of the installed package's format version, which
# test-stored-objects.R opens in every later release. Run it once a version.
library(voteworth)
set.seed(1)

closed <- as.data.frame(simulate_panel(
  60, c(a = 0.8, b = 0.7, c = 0.7, d = 0.6), c("x", "y", "y", "z"),
  n_classes = 3, copy = 0.6, abstention = 0.1, n_gold = 40
))
closed$group <- closed$item %/% 2
crowd <- simulate_panel(60, rep(0.7, 30), abstention = 0.9, n_gold = 0)
panels <- list(
  closed = vote_panel(closed), open = vote_panel(ten_voters), sparse = crowd
)

store <- function(panel) {
  methods <- c("auto", "dawid_skene", "shared_error")
  if (!is.null(panel$gold)) methods <- c(methods, "best_voter", "source")
  fits <- lapply(methods, fit_vote, panel = panel)
  list(
    panel = panel, votes = as.data.frame(panel),
    fits = fits, predictions = lapply(fits, predict, panel),
    audit = audit_panel(panel, resamples = 50)
  )
}

path <- sprintf(
  "tests/testthat/fixtures/stored/format-%d.rds", panels$closed$format_version
)
stopifnot("A released file never changes" = !file.exists(path))
dir.create(dirname(path), showWarnings = FALSE)
saveRDS(lapply(panels, store), path, compress = "xz")
