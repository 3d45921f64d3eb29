# What the votes alone say of each item. Each function gives a list with a
# number for each item, named in words.

open_features <- function(panel) {
  majority <- majority_vote(panel)
  list(
    "how much the voters agree" = majority$confidence,
    "how many voters voted" = majority$n_votes
  )
}

closed_features <- function(panel) {
  rows <- list_votes(panel)
  n_items <- length(panel$items)
  n_votes <- tabulate(rows$item, n_items)
  commonest <- order(-tabulate(rows$answer, length(panel$answers)))
  classes <- utils::head(commonest, if (length(commonest) == 2) 1 else 10)
  shares <- lapply(classes, function(class) {
    tabulate(rows$item[rows$answer == class], n_items) / n_votes
  })
  names(shares) <- rep("which classes the voters give", length(shares))
  c(open_features(panel), shares)
}

score_features <- function(panel) {
  rows <- list_votes(panel)
  value <- panel$answers[rows$answer]
  z <- stats::ave(value, rows$voter, FUN = function(x) scale(x)[, 1])
  z[!is.finite(z)] <- 0
  n_votes <- tabulate(rows$item, length(panel$items))
  item_means <- function(x) {
    sums <- rowsum(x, rows$item, reorder = FALSE)
    replace(n_votes * NA_real_, n_votes > 0, sums / n_votes[n_votes > 0])
  }
  # Each voter is turned to rise with the others, as scales may run backwards.
  reference <- replace(z, rows$voter != order_values(panel$voters)[1], 0)
  for (pass in 1:3) {
    falls <- stats::ave(z * item_means(reference)[rows$item], rows$voter) < 0
    reference <- z <- ifelse(falls, -z, z)
  }
  level <- item_means(z)
  # Of several values for one item, the last stays.
  last_of <- function(at) replace(level, rows$item[at], z[at])
  list(
    "how high the scores are" = level,
    "the lowest score" = last_of(order(-z)),
    "the highest score" = last_of(order(z)),
    "how extreme the scores are" = abs(level),
    "how much the voters agree" = item_means(z^2) - level^2,
    "how many voters voted" = n_votes
  )
}

# Each voter's answer, by its rank. Open answers have no meaning across items,
# and in a crowd no one voter decides what is labelled.
voter_features <- function(panel) {
  if (panel$open || length(panel$voters) > 100) {
    return(list())
  }
  rank <- order(order_values(panel$answers))
  sorted <- order_values(panel$voters)
  votes <- list_votes(panel, sorted)
  rows <- split(seq_along(votes$voter), factor(votes$voter, seq_along(sorted)))
  names(rows) <- paste("the votes of", lapply(panel$voters[sorted], first_few))
  lapply(rows, function(at) {
    none <- rep(NA_integer_, length(panel$items))
    replace(none, votes$item[at], rank[votes$answer[at]])
  })
}
