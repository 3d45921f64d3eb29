# The finding that one set of voters carries the majority.

find_majority_bloc <- function(audit, panel) {
  blocs <- audit$voter_blocs
  members <- blocs$voter[blocs$bloc_size > 1 & blocs$bloc_share > 0.5]
  sound <- has_sound_labels(audit)
  outvotes <- !sound && answer_kind(panel)$baseline == "majority"
  if (length(members) == 0 && outvotes) members <- loose_majority(panel)
  if (length(members) == 0) {
    return(find_majority_source(audit, panel))
  }
  finding(
    "majority_bloc", "warning",
    sprintf(
      "%d of the %d voters vote as a bloc, and %s follows the bloc.",
      length(members), nrow(blocs), baseline_name(audit)
    ),
    if (outvotes) dissent_text(audit$fit_vote, panel, members),
    if (sound) {
      "The learned vote can see its errors."
    } else {
      "Only labels can say who is right."
    }
  )
}

find_majority_source <- function(audit, panel) {
  if (audit$panel$n_sources > 1 && audit$panel$source_share > 0.5) {
    sizes <- table(panel$source)
    finding(
      "majority_bloc", "note",
      sprintf(
        "The source %s has %d of the %d voters, and carries %s when they
        agree.",
        first_few(names(which.max(sizes))), max(sizes), sum(sizes),
        baseline_name(audit)
      ),
      if (has_sound_labels(audit)) {
        "Use the learned vote."
      } else {
        "Only labels can say whether that does harm."
      }
    )
  }
}

# Voters who each stray from one leader on a tenth of the items differ on a
# fifth: too often for voter_blocs(), and still they carry the majority.
loose_bloc_disagreement <- 0.25

# The voters of the largest such majority, if it passes the other two tests of
# voter_blocs(). Without labels nothing else would show it.
loose_majority <- function(panel) {
  by_name <- order(panel$voters, method = "radix")
  pairs <- disagreements(panel, by_name)
  n_pairs <- sum(pairs$common > 0) / 2
  if (n_pairs == 0) {
    return(NULL)
  }
  for (cluster in rev(cluster_voters(pairs))[-1]) {
    members <- c(cluster$left, cluster$right)
    common <- mean(pairs$common[cluster$left, cluster$right])
    differ <- mean(pairs$differ[cluster$left, cluster$right])
    found <- length(members) > length(by_name) / 2 &&
      differ <= loose_bloc_disagreement * common &&
      is_below(differ, common, cluster$neighbour, n_pairs) &&
      outsiders_excess(members, pairs) > stats::qnorm(1 - bloc_test_level)
    if (isTRUE(found)) {
      return(panel$voters[by_name[members]])
    }
  }
}

# How often the other voters outvote the bloc, and whose side the fit takes.
dissent_text <- function(fit, panel, members) {
  others <- setdiff(panel$voters, members)
  if (length(others) == 0) {
    return(NULL)
  }
  decide <- function(voters) {
    vote <- majority_vote(keep_voters(panel, voters))
    replace(vote$answer, vote$n_tied > 1, NA)
  }
  bloc <- decide(members)
  contested <- which(decide(others) != bloc)
  sprintf(
    "On %s of %s the %s it among themselves, and the learned vote follows the
    bloc on %s of those.",
    format_count(length(contested)), count_of(length(bloc), "item"),
    count_of(length(others), "other voter outvotes", "other voters outvote"),
    format_count(sum((apply_rule(panel, fit)$answer == bloc)[contested]))
  )
}
