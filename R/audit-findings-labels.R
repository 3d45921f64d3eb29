# Findings on the gold labels: whether there are enough, and which items got
# them.

# Why the labels don't stand for all items: what was `seen`, the `remedy`, and
# that `in_r`.
gap_words <- function(audit) {
  switch(audit$panel$label_gap,
    chosen = list(
      seen = sprintf(
        "The labelled items differ from the others in %s, so they were not drawn
        at random.",
        audit$panel$labels_differ
      ),
      remedy = "Say how they were chosen, and every label will count.",
      in_r = paste0(
        "give vote_panel() labelled = \"by_votes\" if they were picked by what
        the voters said",
        if (has_classes(audit$panel)) ", or \"by_gold\" if by their true class",
        "."
      )
    ),
    uncovered = strata_words(audit),
    solved_only = list(
      seen = "Some voter is right on every labelled item, as if only such items
      got gold, so every accuracy is too high for new items.",
      remedy = "Give those their gold too.",
      in_r = "pass labelled = \"at_random\" to vote_panel() only if the labels
      were drawn so."
    ),
    no_class = list(
      seen = "The labels were drawn by their true class, and a class has none.",
      remedy = "Label some items of every class.",
      in_r = "keep labelled = \"by_gold\"."
    ),
    weak_voters = list(
      seen = "The labels were drawn by their true class, and the votes are too
      weak to show how common each class is.",
      remedy = "Label more of each class, or use a random sample instead.",
      in_r = "labelled = \"by_gold\" needs voters who tell the classes apart."
    )
  )
}

strata_words <- function(audit) {
  strata <- audit$labels_to_add
  empty <- strata$n_labels == 0
  named <- strata[!is.na(strata$name), ]
  counts <- rowsum(named$n_more, named$name, reorder = FALSE)
  places <- sprintf(
    "%d in %s", counts, vapply(rownames(counts), first_few, "")
  )
  list(
    seen = sprintf(
      "%s are in strata with %s.",
      count_of(sum(strata$n_items[empty | !any(empty)]), "item"),
      if (any(empty)) "no label" else paste("under", min_slice_labels, "labels")
    ),
    remedy = paste0(
      "Add ", count_of(sum(strata$n_more), "label"),
      if (length(places) > 0) {
        paste0(": ", join_few(utils::head(places, 5), length(places)))
      } else {
        ", among the items whose kind of votes has too few"
      },
      "."
    ),
    in_r = sample_hint(sum(strata$n_more))
  )
}

# The recommendation has the remedy.
find_selected_gold <- function(audit, panel) {
  if (!audit$panel$label_gap %in% c(NA, "uncovered")) {
    finding("selected_gold", "warning", gap_words(audit)$seen)
  }
}

find_thin_strata <- function(audit, panel) {
  gap <- audit$panel$label_gap
  if (!is.null(audit$labels_to_add) && gap %in% c(NA, "uncovered")) {
    words <- strata_words(audit)
    finding(
      "thin_strata", warning_if(!is.na(gap)), words$seen, words$remedy,
      in_r = words$in_r
    )
  }
}

find_one_class_gold <- function(audit, panel) {
  gold <- unique(panel$answers[panel$gold[labelled_items(panel)]])
  if (!panel$open && length(gold) == 1 && audit$panel$n_gold > 1) {
    finding(
      "one_class_gold", "warning",
      sprintf(
        "Every label is %s, so a good voter can't be told from one that always
        gives that answer.",
        first_few(as_label(gold))
      ),
      "Label more items, until other answers appear."
    )
  }
}

find_small_sample <- function(audit, panel) {
  size <- audit$panel
  if (size$n_items >= min_items && size$n_gold %in% seq_len(min_items - 1)) {
    finding(
      "few_labels", warning_if(size$n_gold < min_labels),
      sprintf("With %s, intervals are wide.", count_of(size$n_gold, "label")),
      sprintf("Another %d would narrow them.", labels_wanted(audit))
    )
  } else if (size$n_items < min_items) {
    finding(
      "few_items", warning_if(size$n_items < min_labels),
      sprintf("With %s, intervals are wide.", count_of(size$n_items, "item")),
      "Only more items would narrow them."
    )
  }
}

find_few_groups <- function(audit, panel) {
  n_groups <- count_groups(panel, if (has_gold(panel)) "gold" else "majority")
  if (n_groups > 0 && n_groups < min_groups) {
    finding(
      "few_groups", "warning",
      sprintf(
        "The intervals rest on %s, which may miss a whole kind of group.",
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
      tells whether voting beats one voter.",
      if (audit$panel$n_items > min_items) {
        sprintf("About %d random labels would settle both.", min_items)
      }
    )
  }
}
