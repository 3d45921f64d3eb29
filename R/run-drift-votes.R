# The features of the votes that check_drift() compares, all from 0 to 1.

max_block_size <- 10
max_drift_classes <- 12

# The `votes` of both samples in one table, with their `side` (1 or 2), `value`
# and `own` features. `checks` names the check of each of those features.
drift_votes <- function(samples) {
  n_items <- vapply(samples, function(panel) length(panel$items), 1L)
  votes <- vctrs::vec_rbind(!!!lapply(1:2, function(side) {
    own <- list_votes(samples[[side]])
    own$item <- own$item + (side - 1L) * n_items[[1]]
    own$side <- rep(side, nrow(own))
    own
  }))
  c(
    describe_votes(votes, samples),
    list(
      voters = samples$after$voters, n_items = n_items,
      groups = lapply(samples, `[[`, "group")
    )
  )
}

describe_votes <- function(votes, samples) {
  UseMethod("describe_votes", answer_kind(samples$after))
}

describe_votes.default <- function(votes, samples) {
  panel <- samples$after
  votes$value <- votes$answer
  code <- integer()
  classes <- character()
  if (has_classes(panel)) {
    counts <- tabulate(votes$answer, length(panel$answers))
    code <- utils::head(order(-counts), min(sum(counts > 0), max_drift_classes))
    code <- sort(code)
    classes <- as_label(panel$answers[code])
  }
  votes$own <- 1 * outer(votes$answer, code, `==`)
  list(
    votes = votes, checks = rep("class_share", length(code)), classes = classes,
    agree = function(a, b) 1 * (a == b),
    agree_with_rest = function(votes) {
      same <- vctrs::vec_group_id(votes[c("item", "value")])
      share(tabulate(same)[same] - 1, tabulate(votes$item)[votes$item] - 1)
    }
  )
}

# The normal distribution function bounds a score, so that outliers can't raise
# an alarm.
describe_votes.score <- function(votes, samples) {
  panel <- samples$after
  first <- c(0, length(samples$before$answers))[votes$side]
  votes$answer <- c(samples$before$answers, panel$answers)[first + votes$answer]
  at_fitting <- function(summary) {
    voter_summaries(votes, votes$answer, length(panel$voters), summary)[, 1]
  }
  spread <- at_fitting(stats::sd)
  spread[is.na(spread) | spread == 0] <- 1
  centre <- at_fitting(mean)
  votes$value <- stats::pnorm(
    votes$answer, replace(centre, is.na(centre), 0)[votes$voter],
    spread[votes$voter]
  )
  votes$own <- cbind(votes$value, abs(2 * votes$value - 1))
  agree <- function(a, b) 1 - abs(a - b)
  list(
    votes = votes, checks = c("mean", "spread"), agree = agree,
    agree_with_rest = function(votes) {
      total <- rowsum(votes$value, votes$item, reorder = FALSE)
      others <- total[match(votes$item, unique(votes$item))] - votes$value
      agree(votes$value, share(others, tabulate(votes$item)[votes$item] - 1))
    }
  )
}

# A matrix of the voters by the two sides.
voter_summaries <- function(votes, x, n_voters, summary = mean_defined) {
  cells <- list(factor(votes$voter, seq_len(n_voters)), factor(votes$side, 1:2))
  matrix(as.double(tapply(x, cells, summary)), ncol = 2)
}

# `features` has a row for each of `items`.
shift_on_items <- function(features, items, drift) {
  is_new <- items > drift$n_items[[1]]
  measure_shift(
    list(features[!is_new, , drop = FALSE], features[is_new, , drop = FALSE]),
    list(
      drift$groups[[1]][items[!is_new]],
      drift$groups[[2]][items[is_new] - drift$n_items[[1]]]
    )
  )
}

# Blocks of voters that are tested against each other, the busiest together.
measure_blocks <- function(drift) {
  votes <- drift$votes
  votes$rest <- drift$agree_with_rest(votes)
  n_voters <- length(drift$voters)
  n_blocks <- ceiling(n_voters / max_block_size)
  n_votes <- tabulate(votes$voter[votes$side == 1], n_voters)
  block <- integer(n_voters)
  block[order(-n_votes, drift$voters, method = "radix")] <-
    ceiling(seq_len(n_voters) * n_blocks / n_voters)
  rows <- split(seq_len(nrow(votes)), factor(block[votes$voter], 1:n_blocks))
  progress <- progress_reporter("Comparing votes")
  lapply(seq_len(n_blocks), function(at) {
    progress(at / n_blocks)
    own <- vctrs::vec_slice(votes, rows[[at]])
    measure_block(own, which(block == at), drift, n_blocks > 1)
  })
}

# The shift of a block's features, each with its `check` and voters `a` and `b`.
measure_block <- function(votes, voters, drift, has_others) {
  items <- unique(votes$item)
  cells <- cbind(match(votes$item, items), match(votes$voter, voters))
  wide <- function(x) {
    replace(matrix(NA_real_, length(items), length(voters)), cells, x)
  }
  values <- wide(votes$value)
  pairs <- voter_pairs(length(voters))
  own <- votes$own
  checks <- drift$checks
  # Voters of a sparse panel seldom meet those of their block.
  if (has_others && mean(is.na(values)) > 0.5 && length(items) > 0) {
    own <- cbind(own, votes$rest)
    checks <- c(checks, "agreement")
  }
  features <- do.call(cbind, c(
    list(drift$agree(
      values[, pairs$a, drop = FALSE], values[, pairs$b, drop = FALSE]
    )),
    lapply(seq_along(checks), function(at) wide(own[, at]))
  ))
  list(
    shift = shift_on_items(features, items, drift), voters = voters,
    check = c(
      rep("agreement", length(pairs$a)), rep(checks, each = ncol(values))
    ),
    a = c(voters[pairs$a], rep(voters, length(checks))),
    b = c(voters[pairs$b], rep(voters, length(checks)))
  )
}

# The log p-value that the voters not `named` moved together, and their mean
# agreement on each side. Those `failing` to vote are left out on both sides, as
# the two would otherwise be of different voters.
test_together <- function(drift, named) {
  named <- union(named, drift$failing)
  votes <- vctrs::vec_slice(drift$votes, !drift$votes$voter %in% named)
  rest <- drift$agree_with_rest(votes)
  items <- unique(votes$item)
  sums <- rowsum(cbind(rep(1, nrow(votes)), rest, votes$own), votes$item, FALSE)
  features <- sums[, -1, drop = FALSE] / sums[, 1]
  several <- length(drift$voters) - length(named) > 1
  list(
    log_p = if (several) {
      shift_p_value(shift_on_items(features, items, drift), log = TRUE)
    } else {
      NA_real_
    },
    agreement = vapply(
      1:2, function(at) mean_defined(rest[votes$side == at]), 1
    )
  )
}
