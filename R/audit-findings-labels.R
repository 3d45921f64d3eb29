# Findings on the gold labels: whether there are enough, and which items got
# them.

find_selected_gold <- function(audit, panel) {
  differs <- audit$panel$labels_differ
  solved <- if (is_always_solved(audit, panel)) {
    "Some voter is right on every labelled item; if only such items got gold,
    every accuracy is too high."
  }
  if (!is.na(differs) || !is.null(solved)) {
    finding(
      "selected_gold", warning_if(!is.na(differs)),
      if (!is.na(differs)) {
        sprintf(
          "The labelled items differ from the others in %s, so figures from the
          labels don't hold for the whole panel.",
          differs
        )
      },
      solved, "Label a random sample.",
      if (length(uneven_columns(panel)) > 0) {
        "Corrected means and rates allow for uneven labels by themselves."
      }
    )
  }
}

# Gold that is picked from the voters' answers never shows them all wrong,
# which voters who share their mistakes are on some items.
is_always_solved <- function(audit, panel) {
  suspect <- answer_kind(panel)$name == "open" && is_partly_labelled(panel) &&
    !is.null(find_shared_mistakes(audit, panel))
  if (!suspect) {
    return(FALSE)
  }
  votes <- list_votes(panel)
  solved <- votes$item[which(votes$answer == panel$gold[votes$item])]
  all(labelled_items(panel) %in% solved)
}

find_one_class_gold <- function(audit, panel) {
  gold <- unique(panel$answers[panel$gold[labelled_items(panel)]])
  if (!panel$open && length(gold) == 1 && audit$panel$n_gold > 1) {
    finding(
      "one_class_gold", "warning",
      sprintf(
        "Every label is %s, so a good voter can't be told from one that always
        gives that answer. Label random items until other answers appear.",
        first_few(as_label(gold))
      )
    )
  }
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
