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

scores <- as.data.frame(simulate_panel(
  80, c(a = 0.8, b = 0.6, c = -0.6, flat = 0),
  n_classes = 10, abstention = 0.1, n_gold = 50, scale = "score"
))
scores$answer[scores$voter == "flat"] <- 5
scores$system <- c("old", "new")[1 + scores$item %% 2]

# Three judges and three reference raters see each pair in both orders.
pairs <- as.data.frame(simulate_panel(
  60, c(a = 0.8, b = 0.7, c = 0.7, r1 = 0.9, r2 = 0.9, r3 = 0.9),
  n_gold = 0
))
pairs <- merge(pairs, data.frame(first = 1:2))
swayed <- pairs$voter == "c" & runif(nrow(pairs)) < 0.3
pairs$answer[swayed] <- pairs$first[swayed]

panels <- list(
  closed = vote_panel(closed), open = vote_panel(ten_voters), sparse = crowd,
  scores = vote_panel(
    dplyr::group_by(scores, system),
    scale = "score", item_data = "system"
  ),
  pairs = vote_panel(
    pairs,
    repeats = "agree", shown_first = "first", gold_from = c("r1", "r2", "r3")
  )
)

# Labels that were drawn evenly from two unequal systems, and by their class.
weighted <- as.data.frame(simulate_panel(400, c(a = 0.9, b = 0.85, c = 0.8)))
weighted$system <- ifelse(weighted$item > 100, "large", "small")
weighted$gold[!weighted$item %in% c(1:60, 101:160)] <- NA
panels$strata <- vote_panel(weighted)
panels$by_gold <-
  vote_panel(weighted, strata = character(), labelled = "by_gold")

store <- function(panel) {
  is_score <- panel$scale == "score"
  has_gold <- !is.null(panel$gold)
  methods <- c(
    "auto", if (is_score) "mean" else c("dawid_skene", "shared_error"),
    if (has_gold) "best_voter", if (has_gold && !is.null(panel$source)) "source"
  )
  # Functions without slices warn that they pool them.
  fits <- suppressWarnings(lapply(methods, fit_vote, panel = panel))
  votes <- as.data.frame(panel)
  error <- if (!is.null(panel$design$labels)) 0.2
  cascade <- if (has_gold && !is_score) fit_cascade(panel, error = error)
  list(
    panel = panel, votes = votes,
    fits = fits, predictions = lapply(fits, predict, votes),
    cascade = cascade,
    verdicts = if (!is.null(cascade)) predict(cascade, votes),
    audit = audit_panel(panel, resamples = 50)
  )
}

path <- sprintf(
  "tests/testthat/fixtures/stored/format-%d.rds", panels$closed$format_version
)
stopifnot("A released file never changes" = !file.exists(path))
dir.create(dirname(path), showWarnings = FALSE)
saveRDS(lapply(panels, store), path, compress = "xz")
