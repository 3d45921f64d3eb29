# Pair counts, from which every statistic of dependence follows. A source of
# counts has the methods below, and a panel's `voters`, `source`, `open`,
# `answers` (their number matters) and `gold` (NULL or not).

# Five numbers for each pair of voter_pairs(), as PairCounts in the core names
# them: `common`, `wrong_a`, `wrong_b`, `both` and `same`. `against` is
# "majority" or "gold"; `class` keeps the items with that gold. For scores see
# score_pairs().
pair_counts <- function(panel, against, class = NULL) {
  UseMethod("pair_counts")
}

# The `n_items` that have a reference, the `n_voters` who voted on any of them,
# and the `most_votes` on one.
vote_coverage <- function(panel, against) UseMethod("vote_coverage")

# The distinct gold answers, as pair_counts() takes them.
gold_classes <- function(panel) UseMethod("gold_classes")

#' @export
pair_counts.voteworth_panel <- function(panel, against, class = NULL) {
  if (is_score(panel)) {
    return(score_pairs(panel, against))
  }
  reference <- reference_of(panel, against)
  if (!is.null(class)) reference[which(reference != class)] <- NA
  run_core(core_pair_counts, panel, reference, task = "Counting pairs")
}

#' @export
vote_coverage.voteworth_panel <- function(panel, against) {
  run_core(core_coverage, panel, reference_of(panel, against))
}

#' @export
gold_classes.voteworth_panel <- function(panel) sort(unique(panel$gold))

# The core takes NULL for the plurality.
reference_of <- function(panel, against) if (against == "gold") panel$gold

# A measure of pair_measures.h for each pair; NA where it is undefined.
pair_values <- function(counts, measure) {
  if (has_name(counts, "agreement")) {
    return(counts[[measure]] %||% rep(NA_real_, length(counts$common)))
  }
  core_pair_values(function(stratum) counts, 1L, measure)
}

# Phi of the errors, centred within each gold class.
conditional_phi <- function(panel) {
  classes <- gold_classes(panel)
  core_pair_values(
    function(stratum) pair_counts(panel, "gold", classes[stratum]),
    length(classes), "phi"
  )
}
