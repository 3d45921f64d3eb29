#' Which voters vote as one?
#'
#' Finds sets of voters whose answers are so alike that they count as one
#' opinion. It uses the votes alone, without gold or sources, and so sees a bloc
#' that holds the majority, which [voter_weights()] can't.
#'
#' @details
#' Voters are clustered by the share \eqn{d} of their common items on which they
#' differ, with average linkage, so that each cluster joins two halves. The
#' blocs are the largest clusters of which three things hold:
#'
#' 1. **They vote as one.** The halves differ on at most 10% of their items.
#' 2. **They stand apart.** They differ less from each other than from the other
#'    voters, by a binomial test at the 1% level, divided among all pairs.
#'    Equally good independent voters fail this at any accuracy, and so do
#'    voters with few items in common.
#' 3. **Skill doesn't explain it.** Good voters agree because they are right.
#'    Then their common answer is the truth, and accounts for all the agreement
#'    among the *other* voters. With \eqn{k = 1 - dK / (K - 1)} for \eqn{K}
#'    classes, independent members \eqn{a, b} and outsiders \eqn{x, y} have
#'    \deqn{k_{ab} k_{xy} = k_{ax} k_{by}.}{k(a, b) k(x, y) = k(a, x) k(b, y).}
#'    Shared errors make the left side larger. It must exceed the right by the
#'    factor \eqn{1 / k_{ab}}{1 / k(a, b)}, at the 1% level: the members then
#'    share more errors than they make alone.
#'
#' Near copies are excused the third test, as independent voters would each have
#' to be right 97% of the time to look like them. They differ on at most 6% of
#' the items (and significantly under 10%, or never), and stand apart even from
#' their nearest neighbour.
#'
#' A panel that is unanimous on every item is one bloc, given 75 items.
#'
#' On scores, \eqn{d} is 1 less the correlation of two voters, once those whose
#' scales run backwards are turned, and \eqn{k} is that correlation. So the
#' halves of a bloc correlate at 0.9 or more, and near copies at 0.94.
#'
#' @section What the votes can't tell:
#' * Copies look like flawless voters. Independent voters who are right 97% of
#'   the time or more, beside clearly weaker ones, are reported as a bloc.
#' * If all voters copy one leader, with some noise each, they look like good
#'   independent voters, and no bloc is reported.
#' * The third test needs two outsiders who do better than chance, and takes
#'   wrong answers to be spread evenly. Where the outsiders share errors, as
#'   real models do, a bloc may be voters who agree because they are good.
#' * Voters can share many errors and still differ on over 10% of the items, as
#'   samples of one model on hard questions do. They are no bloc.
#'
#' With gold, `phi` from [shared_errors()] settles all of these. The tests take
#' items to be independent, and are too bold on a panel with large groups.
#'
#' @inheritParams shared_errors
#'
#' @return A tibble with a row for each voter:
#' * `voter`, `source`.
#' * `bloc`: an integer, from 1 for the largest. A voter in no bloc is a bloc of
#'   one.
#' * `bloc_share`: the bloc's share of the voters, and `bloc_size`: their
#'   number.
#' * `agreement`: how often two of its members give the same answer, or on
#'   scores their correlation; `NA` for a bloc of one, as `note` says.
#' @export
#' @examples
#' set.seed(1)
#' copiers <- simulate_panel(
#'   300,
#'   accuracy = 0.7, source = c(rep("leader", 6), "a", "b", "c", "d"),
#'   copy = 0.97
#' )
#' voter_blocs(copiers)
#'
#' # These agree on nine items in ten, because they are right.
#' voter_blocs(simulate_panel(300, accuracy = rep(0.95, 7)))
voter_blocs <- function(panel) {
  panel <- as_panel(panel)
  n_voters <- length(panel$voters)
  # In the order of their names, ties in the tree fall the same way every time.
  by_name <- order(panel$voters, method = "radix")
  pairs <- disagreements(panel, by_name)
  blocs <- find_blocs(pairs)
  blocs <- c(blocs, as.list(setdiff(seq_len(n_voters), unlist(blocs))))
  blocs <- blocs[order(-lengths(blocs), vapply(blocs, min, 1))]
  bloc <- integer(n_voters)
  bloc[by_name[unlist(blocs)]] <- rep(seq_along(blocs), lengths(blocs))
  size <- lengths(blocs)[bloc]
  within <- vapply(blocs, function(x) disagreement_between(x, x, pairs), 1)
  new_result(
    list(
      voter = panel$voters,
      source = voter_sources(panel),
      bloc = bloc,
      bloc_share = size / n_voters,
      bloc_size = size,
      agreement = 1 - within[bloc],
      note = first_reason("In no bloc." = size == 1)
    ),
    "voter_blocs"
  )
}

# The most that a bloc's halves may differ: nine items in ten are "as one".
bloc_disagreement <- 0.1
bloc_test_level <- 0.01
# A pair's disagreement is shrunk to the panel's as if by this many more items,
# so that a lucky handful of common items doesn't make two voters neighbours.
bloc_prior_items <- 5

# Matrices of the items that two voters have in `common` and `differ` on, for
# the voters at `positions`; the agreement of blind guesses; and an item's
# `variance` at a disagreement. On scores that is 1 less the correlation.
disagreements <- function(panel, positions) {
  pairs <- pair_disagreements(panel, pair_counts(panel, "majority"))
  for (name in c("common", "differ")) {
    square <- as_square(pairs[[name]], length(positions))
    pairs[[name]] <- square[positions, positions, drop = FALSE]
  }
  pairs
}

pair_disagreements <- function(panel, counts) {
  UseMethod("pair_disagreements", answer_kind(panel))
}

pair_disagreements.default <- function(panel, counts) {
  list(
    common = counts$common,
    differ = counts$wrong_a - counts$both + counts$wrong_b - counts$same,
    chance = if (panel$open) 0 else 1 / length(panel$answers),
    variance = function(d) d * (1 - d)
  )
}

pair_disagreements.score <- function(panel, counts) {
  common <- counts$common * !is.na(counts$agreement)
  list(
    common = common,
    differ = common * round(1 - pmax(counts$agreement, 0, na.rm = TRUE), 12),
    chance = 0, variance = function(d) (d * (2 - d))^2
  )
}

disagreement_between <- function(these, those, pairs) {
  share(sum(pairs$differ[these, those]), sum(pairs$common[these, those]))
}

# The members of each bloc of two or more.
find_blocs <- function(pairs) {
  n_pairs <- sum(pairs$common > 0) / 2
  if (n_pairs == 0) {
    return(list())
  }
  blocs <- list()
  taken <- logical(nrow(pairs$common))
  for (cluster in rev(cluster_voters(pairs))) {
    members <- c(cluster$left, cluster$right)
    if (!taken[members[1]] && is_bloc(cluster, pairs, n_pairs)) {
      blocs <- c(blocs, list(members))
      taken[members] <- TRUE
    }
  }
  blocs
}

# The clusters, each after those inside it: its halves `left` and `right`, and
# its distance to its `neighbour` (NA for the whole panel).
cluster_voters <- function(pairs) {
  typical <- sum(pairs$differ) / sum(pairs$common)
  distance <- (pairs$differ + bloc_prior_items * typical) /
    (pairs$common + bloc_prior_items)
  tree <- stats::hclust(stats::as.dist(distance), "average")
  steps <- seq_along(tree$height)
  neighbour <- tree$height[row(tree$merge)[match(steps, tree$merge)]]
  clusters <- vector("list", length(steps))
  members <- function(node) {
    if (node < 0) -node else c(clusters[[node]]$left, clusters[[node]]$right)
  }
  for (step in steps) {
    clusters[[step]] <- list(
      left = members(tree$merge[step, 1]),
      right = members(tree$merge[step, 2]),
      neighbour = neighbour[step]
    )
  }
  clusters
}

is_bloc <- function(cluster, pairs, n_pairs) {
  # Pairs across the halves see the same items, so they count as a single pair.
  common <- mean(pairs$common[cluster$left, cluster$right])
  differ <- mean(pairs$differ[cluster$left, cluster$right])
  if (is.na(cluster$neighbour)) {
    unanimous <- all(pairs$differ == 0)
    return(unanimous && is_below(0, common, core_copy_disagreement()))
  }
  if (differ > bloc_disagreement * common) {
    return(FALSE)
  }
  members <- c(cluster$left, cluster$right)
  apart_from <- function(rate) is_below(differ, common, rate, n_pairs)
  if (apart_from(cluster$neighbour) && are_copies(members, pairs)) {
    return(TRUE)
  }
  apart_from(disagreement_between(members, -members, pairs)) &&
    isTRUE(outsiders_excess(members, pairs) > stats::qnorm(1 - bloc_test_level))
}

# A one-sided binomial test, one of `n_tests`. The counts may be means.
is_below <- function(count, n, rate, n_tests = 1) {
  count < n && !is.na(rate) &&
    stats::pbeta(rate, count + 1, n - count, lower.tail = FALSE) <
      bloc_test_level / n_tests
}

are_copies <- function(members, pairs) {
  rate <- disagreement_between(members, members, pairs)
  # The members hold as much evidence as half as many separate pairs.
  n <- sum(pairs$common[members, members]) / (length(members) - 1) / 2
  close <- rate <= core_copy_disagreement()
  rate == 0 || (close && is_below(rate * n, n, bloc_disagreement))
}

# A z-score: how much more the outsiders agree with each other than they would
# if the members' common answer were wrong only as often as one strays from it.
outsiders_excess <- function(members, pairs) {
  kappa <- function(d) 1 - d / (1 - pairs$chance)
  to_members <- function(counts) colSums(counts[members, , drop = FALSE])
  with_members <- kappa(
    share(to_members(pairs$differ), to_members(pairs$common))
  )
  outsiders <- setdiff(which(!is.na(with_members)), members)
  skill <- with_members[outsiders] /
    kappa(disagreement_between(members, members, pairs))
  common <- pairs$common[outsiders, outsiders, drop = FALSE]
  differ <- pairs$differ[outsiders, outsiders, drop = FALSE]
  # Outsiders who vote as one themselves say nothing about the members.
  compared <- upper.tri(common) & differ > bloc_disagreement * common
  expected <- (1 - pairs$chance) * (1 - outer(skill, skill)[compared])
  expected <- pmin(pmax(expected, 0), 1)
  share(
    sum(common[compared] * expected - differ[compared]),
    sqrt(sum(common[compared] * pairs$variance(expected)))
  )
}
