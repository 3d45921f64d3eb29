# Which voters' answers changed: the rows of check_drift() for them.

# `risk` is the chance of a false alarm, which `n_tests` tests share.
answer_rows <- function(drift, n_tests, risk) {
  blocks <- measure_blocks(drift)
  found <- name_voters(drift, blocks, log(risk / n_tests))
  together <- exp(found$together$log_p) * n_tests
  all_moved <- isTRUE(together < risk)
  rows <- voter_figures(drift)
  for (block in blocks) {
    for (voter in block$voters) {
      # Those named later were still among the others when this one was.
      aside <- found$named[seq_len(match(voter, c(found$named, voter)) - 1)]
      alone <- all_moved && !voter %in% found$named
      at <- which(rows$voter == drift$voters[voter])
      rows$p_value[at] <- n_tests *
        check_p_values(block, voter, rows$check[at], aside, alone)
      if (!all_moved) rows$note[at] <- found$notes[voter]
    }
  }
  rows$note[is.na(rows$p_value) | rows$p_value >= risk] <- NA
  agreement <- found$together$agreement
  vctrs::vec_rbind(
    drift_rows("all_voters", NA, agreement[1], agreement[2], together), rows
  )
}

# The log p-value that a voter's features changed, beyond what the block's
# others explain unless it is tested `alone`. Voters set `aside` play no part.
test_voter <- function(voter, block, aside, check = block$check,
                       alone = FALSE) {
  kept <- !block$a %in% aside & !block$b %in% aside
  own <- block$a == voter | block$b == voter
  shift_p_value(
    block$shift, kept & own & block$check %in% check, kept & !own & !alone,
    log = TRUE
  )
}

# One test decides whether the voter changed. The check that shows the change
# best takes its p-value, and another is flagged only if it would be alone.
check_p_values <- function(block, voter, checks, aside, alone) {
  joint <- test_voter(voter, block, aside, alone = alone)
  each <- vapply(checks, function(check) {
    test_voter(voter, block, aside, check, alone)
  }, 1)
  exp(replace(pmax(each, joint), which.min(each), joint))
}

# Sets aside the voter that best explains each block's change, for as long as
# one does so better than a change in all voters. Gives those `named`, `notes`
# by voter, and the test that the rest moved `together`.
name_voters <- function(drift, blocks, log_limit) {
  named <- integer()
  notes <- rep(NA_character_, length(drift$voters))
  repeat {
    together <- test_together(drift, named)
    limit <- min(log_limit, together$log_p, na.rm = TRUE)
    suspects <- Filter(length, lapply(blocks, find_suspect, named, log_limit))
    best <- vapply(suspects, `[[`, 1, "log_p") < limit
    if (!any(best)) break
    for (suspect in suspects[best]) {
      named <- c(named, suspect$voter)
      if (length(suspect$rivals) > 0) {
        notes[suspect$voter] <- paste0(
          "It may instead be ", first_few(drift$voters[suspect$rivals]), "."
        )
      }
    }
  }
  if (isTRUE(together$log_p < log(0.05))) {
    notes[named] <- vapply(
      notes[named], join_notes, "",
      "The others moved a little too, so the cause may be a common one."
    )
  }
  list(named = named, notes = notes, together = together)
}

# A block's likeliest `voter` to have changed, if any is below the limit, and
# the `rivals` that explain the same change nearly as well.
find_suspect <- function(block, named, log_limit) {
  voters <- setdiff(block$voters, named)
  log_p <- vapply(voters, test_voter, 1, block, named)
  if (!any(log_p < log_limit, na.rm = TRUE)) {
    return(NULL)
  }
  best <- which.min(log_p)
  close <- setdiff(voters[which(log_p < log_p[best] + log(20))], voters[best])
  left <- vapply(close, test_voter, 1, block, c(named, voters[best]))
  list(
    voter = voters[best], log_p = log_p[best],
    rivals = close[is.na(left) | left >= log_limit]
  )
}

# The rows for each voter's answers, without their p-values.
voter_figures <- function(drift) {
  votes <- drift$votes
  figures <- function(x, ...) {
    voter_summaries(votes, x, length(drift$voters), ...)
  }
  rows <- function(check, values, ...) {
    drift_rows(check, drift$voters, values[, 1], values[, 2], NA_real_, ...)
  }
  own <- if ("mean" %in% drift$checks) {
    vctrs::vec_rbind(
      rows("mean", figures(votes$answer)),
      rows("spread", figures(votes$answer, stats::sd))
    )
  } else if (length(drift$classes) > 0) {
    by_class <- vctrs::vec_rbind(!!!lapply(seq_along(drift$classes), \(at) {
      rows("class_share", figures(votes$own[, at]), class = drift$classes[at])
    }))
    # Of two classes that move alike, the one that rose.
    change <- round(by_class$after - by_class$before, 10)
    by_class <- by_class[order(-abs(change), -change), ]
    by_class[!duplicated(by_class$voter), ]
  }
  vctrs::vec_rbind(
    rows("agreement", figures(drift$agree_with_rest(votes))), own
  )
}
