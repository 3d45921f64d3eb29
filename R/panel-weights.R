# What a panel's design (see panel-design.R) says of its labels.

# A stratum or slice needs this many labels for a figure of its own.
min_slice_labels <- 5
# Strata without labels that hold no more of the items move no figure by more.
max_uncovered_share <- 0.01

is_weighted <- function(panel) !is.null(panel$design$labels)

item_strata <- function(panel) {
  panel[["stratum"]] %||% rep(1L, length(panel$items))
}

# The rows of the design's labels that these items have; NA without a label.
label_rows <- function(panel, items) {
  vctrs::vec_match(panel$items[items], panel$design$labels$item)
}

# Their mean over the labels of the whole panel is 1.
label_weights <- function(panel, items = labelled_items(panel)) {
  if (!is_weighted(panel)) {
    return(rep(1, length(items)))
  }
  panel$design$labels$weight[label_rows(panel, items)]
}

# Labels of one cell weigh the same. The numbers are those of the whole panel.
label_cells <- function(panel, items = labelled_items(panel)) {
  if (!is_weighted(panel)) {
    return(rep(1L, length(items)))
  }
  panel$design$labels$cell[label_rows(panel, items)]
}

# Kish's number of equal weights that these are worth.
effective_count <- function(weights) share(sum(weights)^2, sum(weights^2))

# For each stratum of these items that has too few labels: its number
# (`stratum`), `name`, `n_items` here, `n_labels`, and the `n_more` to add.
labels_to_add <- function(panel) {
  sizes <- panel$design$sizes %||%
    vctrs::data_frame(name = NA_character_, n_items = 0L, n_labels = 0L)
  sizes$n_more <- pmin(min_slice_labels, sizes$n_items) - sizes$n_labels
  sizes$n_items <- tabulate(item_strata(panel), nrow(sizes))
  sizes <- vctrs::data_frame(stratum = seq_len(nrow(sizes)), sizes)
  vctrs::vec_slice(sizes, sizes$n_more > 0 & sizes$n_items > 0)
}

# NULL, or why no figure from labels stands for these items. Ask before the
# unlabelled items are taken away.
label_gap <- function(panel) {
  design <- panel$design
  if (!is.null(design$gap) || !is_weighted(panel)) {
    return(design$gap)
  }
  lacking <- labels_to_add(panel)
  lacking <- vctrs::vec_slice(lacking, lacking$n_labels == 0)
  uncovered <- sum(lacking$n_items) / length(panel$items)
  if (uncovered > max_uncovered_share) {
    list(
      code = "uncovered", share = uncovered, n_more = sum(lacking$n_more),
      columns = design$strata, names = unique(lacking$name),
      by_votes = design$labelled == "by_votes"
    )
  }
}

# The cause and what settles it, as plain text; NULL for no gap.
gap_note <- function(gap) {
  if (is.null(gap)) {
    return(NULL)
  }
  unwrap(switch(gap$code,
    chosen = sprintf(
      "The labelled items were not drawn at random: they differ from the others
      in %s. Say how they were chosen, with `labelled` in vote_panel().",
      gap$differs
    ),
    uncovered = sprintf(
      "%s of the items are in strata without labels (%s). Label %s there, which
      sample_items() draws first.",
      as_percent(gap$share, 0), uncovered_text(gap),
      count_of(gap$n_more, "item")
    ),
    solved_only = "Only items on which some voter is right have gold, so every
      accuracy is too high for new items. Give the others their gold too, or
      set `labelled = \"at_random\"` in vote_panel() if this is chance.",
    no_class = "With `labelled = \"by_gold\"` each class needs labels, and one
      has none. Label some items of every class.",
    weak_voters = "With `labelled = \"by_gold\"`, the votes must show how common
      each class is, and these are too weak for so few labels. Label more of
      each class, or use a random sample from sample_items()."
  ))
}

uncovered_text <- function(gap) {
  where <- if (length(gap$columns) > 0) {
    values <- if (is.null(gap$names)) "some values" else first_few(gap$names, 3)
    paste(values, "of", first_few(gap$columns, 3))
  }
  paste(c(if (gap$by_votes) "some patterns of votes", where), collapse = " in ")
}

# As label_gap(), for what is to hold on new items. Gold that was picked from
# the voters' answers gives true figures for the items that some voter solves,
# and no forecast.
forecast_gap <- function(panel) {
  solved_only <- isTRUE(panel$design$solved_only)
  label_gap(panel) %||% if (solved_only) list(code = "solved_only")
}

# The items that a figure from gold is about, where those are not all; or NULL.
scope_note <- function(panel) {
  if (isTRUE(panel$design$solved_only)) {
    "Of the items on which some voter is right: only those have gold."
  }
}

require_fair_labels <- function(panel, purpose, call = caller_env()) {
  stop_on_gap(forecast_gap(panel), purpose, call)
}

# Whether a fit to the labels would be skewed, in its verdicts and confidence.
labels_mislead <- function(panel) isTRUE(panel$design$gap$sure)

stop_on_gap <- function(gap, purpose, call = caller_env()) {
  if (!is.null(gap)) {
    stop_voteworth(
      c(
        "{purpose} needs labels that stand for all items.",
        i = "{gap_note(gap)}"
      ),
      "label_gap",
      call = call
    )
  }
}

# How the labels were drawn, as in "at random within "system""; NULL where all
# items or none have one.
describe_design <- function(panel) {
  if (!has_gold(panel) || !is_partly_labelled(panel)) {
    return(NULL)
  }
  design <- panel$design
  how <- c(
    at_random = "at random", by_votes = "by their votes",
    by_gold = "by their true class", unknown = "in an unknown way"
  )
  if (isTRUE(design$solved_only)) {
    return("only where some voter is right")
  }
  within <- if (length(design$strata) > 0) c("within", first_few(design$strata))
  sentences(how[[design$labelled]], within)
}
