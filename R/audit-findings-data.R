# Findings on the votes themselves, and on what the panel lacks.

min_constant_votes <- 20

find_constant_voters <- function(audit, panel) {
  records <- voter_records(panel)
  constant <- !records$varies & records$n_votes >= min_constant_votes
  if (any(constant)) {
    finding(
      "constant_voter", "warning",
      sprintf(
        "%s gave one answer on every item: %s.",
        count_of(sum(constant), "voter"),
        first_few(sort_text(panel$voters[constant]), 2)
      ),
      "Check the prompt and the parsing, or drop them."
    )
  }
}

min_coverage <- 0.8

find_heavy_abstention <- function(audit, panel) {
  voters <- audit$voter_influence
  absent <- which(voters$coverage < min_coverage)
  if (length(absent) > 0) {
    finding(
      "heavy_abstention", "note",
      sprintf(
        "%s answered under %s of the items: %s.",
        count_of(length(absent), "voter"), as_percent(min_coverage, 0),
        name_lowest(voters, absent, "coverage")
      ),
      "If that is not by design, check for failed calls."
    )
  }
}

find_minority_votes <- function(audit, panel) {
  n_votes <- audit$corrected_vote$n_votes
  n_thin <- sum(n_votes > 0 & n_votes < audit$panel$n_voters / 2)
  if (n_thin > 0) {
    finding(
      "minority_vote", "note",
      sprintf(
        "A minority of the panel decided %s.", count_of(n_thin, "item")
      ),
      "Read n_votes beside the confidence."
    )
  }
}

find_items_without_vote <- function(audit, panel) {
  n_empty <- sum(audit$corrected_vote$n_votes == 0)
  if (n_empty > 0) {
    finding(
      "no_vote", "note",
      sprintf("Nobody voted on %s.", count_of(n_empty, "item")),
      "With gold, each counts as a miss: ask again."
    )
  }
}

max_tied_share <- 0.05

find_many_ties <- function(audit, panel) {
  tied <- mean(majority_vote(panel)$n_tied > 1)
  if (tied > max_tied_share) {
    finding(
      "many_ties", "note",
      sprintf("The majority is tied on %s of the items.", as_percent(tied, 0)),
      "Sort order settles them: use fit_vote(), or ties = \"abstain\"."
    )
  }
}

find_stray_classes <- function(audit, panel) {
  if (audit$panel$n_stray == 0) {
    return(NULL)
  }
  stray <- intersect(stray_classes(panel), list_votes(panel)$answer)
  if (length(stray) > 0) {
    finding(
      "stray_class", "note",
      sprintf(
        "%s got a few votes, and is never the plurality or gold: %s.",
        count_of(length(stray), "class", "classes"),
        first_few(as_label(panel$answers[stray]), 2)
      ),
      "If that is a failed call, pass it to vote_panel() as abstain."
    )
  }
}

find_ordered_scores <- function(audit, panel) {
  if (panel$open || length(panel$answers) < 3) {
    return(NULL)
  }
  if (is.ordered(panel$answers) || misses_by_one_step(panel)) {
    finding(
      "ordered_scores", "note",
      "The classes look like ordered scores, and a near miss counts as wrong as
      a far one. Cut the scale where your decision lies, and audit that too."
    )
  }
}

# Numbers may be mere names. They are scores if votes that leave the plurality
# land next to it clearly more often than the classes' frequencies would give.
misses_by_one_step <- function(panel) {
  score <- parse_number(as_label(panel$answers))
  if (anyNA(score)) {
    return(FALSE)
  }
  step <- rank(score, ties.method = "first")
  votes <- list_votes(panel)
  given <- step[votes$answer]
  plurality <- majority_vote(panel)$answer
  centre <- step[plurality[votes$item]]
  missed <- which(given != centre)
  frequency <- tabulate(given, length(step))
  beside <- c(frequency[-1], 0) + c(0, frequency[-length(step)])
  expected <- share(beside, length(given) - frequency)[centre[missed]]
  excess <- mean((abs(given - centre)[missed] == 1) - expected)
  n_items <- length(unique(votes$item[missed]))
  isTRUE(excess > 0.05 + 1 / sqrt(n_items))
}

find_small_sample <- function(audit, panel) {
  size <- audit$panel
  if (size$n_items < min_items) {
    finding(
      "few_items", "warning",
      sprintf(
        "With %s%s, intervals are wide and may still be too narrow.",
        count_of(size$n_items, "item"),
        if (size$n_gold %in% c(0, size$n_items)) {
          ""
        } else {
          paste(" and", count_of(size$n_gold, "label"))
        }
      ),
      sprintf("Collect at least %d, with gold.", min_items)
    )
  } else if (size$n_gold > 0 && size$n_gold < min_items) {
    finding(
      "few_labels", "warning",
      sprintf(
        "With %s, intervals are wide and may still be too narrow.",
        count_of(size$n_gold, "label")
      ),
      sprintf("Label at least %d random items.", min_items)
    )
  }
}

find_few_groups <- function(audit, panel) {
  n_groups <- count_groups(panel, if (has_gold(panel)) "gold" else "majority")
  if (n_groups > 0 && n_groups < min_groups) {
    finding(
      "few_groups", "warning",
      sprintf(
        "The intervals rest on %s, and tend to be too narrow.",
        count_of(n_groups, "group")
      ),
      sprintf("Collect at least %d.", min_groups)
    )
  }
}

find_no_gold <- function(audit, panel) {
  if (!has_gold(panel)) {
    finding(
      "no_gold", "warning",
      "Without gold, errors that everyone shares can't be seen, and nothing
      tells whether voting beats one voter. About 100 random labels would
      settle both."
    )
  }
}

find_no_sources <- function(audit, panel) {
  if (!has_sources(panel) && audit$panel$n_voters > 1) {
    finding(
      "no_sources", "note",
      "No sources are declared. Pass each voter's model as source to compare
      shared errors within and across models."
    )
  }
}
