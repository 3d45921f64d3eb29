# The tables of an audit, and the questions that its other parts ask of them.

max_audit_selection <- 7

audit_tables <- function(panel, resamples, level) {
  gold <- has_gold(panel)
  after_gc <- garbage_collector(panel)
  worth <- effective_votes(panel, audit_dependence(panel), resamples, level)
  fit <- after_gc(fit_vote(panel))
  majority <- if (gold) condorcet_tables(panel, worth[1, ], resamples, level)
  tables <- list2(
    panel = describe_panel(panel, level),
    shared_errors = NULL,
    source_contrast = source_contrast(panel, resamples, level),
    voter_blocs = after_gc(voter_blocs(panel)),
    voter_metrics = if (gold || !is.null(panel$orders)) {
      after_gc(voter_metrics(panel, level = level))
    },
    panel_agreement = panel_agreement(panel, level = level),
    effective_votes = worth,
    voter_influence = after_gc(voter_influence(panel, level)),
    voter_signal = after_gc(voter_signal(panel, level)),
    !!!after_gc(verdict_tables(panel, fit)),
    fit_vote = fit,
    compare_votes = if (gold) {
      after_gc(compare_votes(panel, resamples = resamples, level = level))
    },
    select_voters = if (gold) {
      after_gc(select_voters(
        panel, max_audit_selection,
        resamples = resamples, level = level
      ))
    },
    estimate_rate = if (has_classes(panel)) {
      after_gc(estimate_rate(panel, level = level))
    },
    condorcet = majority$condorcet,
    panel_size = majority$panel_size
  )
  # With many voters this table is most of the audit's memory, so it comes last.
  tables$shared_errors <- after_gc(
    shared_errors(panel, if (gold) "gold" else "majority")
  )
  is_selected <- tables$panel$label_fault %in% "selected"
  if (is_selected) note_selection(tables) else tables
}

# Of votes, or of pairs of voters.
large_audit_size <- 1e6

# R doesn't see the core's memory, so it frees nothing to make room for it. On a
# large panel, the function that this gives does so before its `work` starts.
garbage_collector <- function(panel) {
  size <- max(count_votes(panel), length(panel$voters)^2 / 2)
  function(work) {
    if (size > large_audit_size) gc()
    work
  }
}

audit_dependence <- function(panel) {
  wanted <- c(
    if (has_gold(panel)) c("error", if (has_classes(panel)) "conditional"),
    "agreement", "deviation"
  )
  intersect(wanted, answer_kind(panel)$dependence)
}

# Each item's answer. Scores have no shared-error weights, so the fit gives it.
verdict_tables <- function(panel, fit) {
  if (is_score(panel)) {
    return(list(
      voter_weights = NULL, corrected_vote = NULL,
      predict = score_table(panel, fit, 0.95)
    ))
  }
  weights <- voter_weights(panel)
  list(voter_weights = weights, corrected_vote = corrected_vote(panel, weights))
}

votes_per_item <- function(audit) {
  (audit$corrected_vote %||% audit$predict)$n_votes
}

# The tables that only an audit has. The others bring the note themselves.
note_selection <- function(tables) {
  own <- c("source_contrast", "voter_signal", "condorcet", "panel_size")
  for (name in own) {
    table <- tables[[name]]
    if (!is.null(table)) {
      from_gold <- (table[["against"]] %||% "gold") == "gold"
      tables[[name]]$note <- add_note(
        table$note, selected_gold_note, rep_len(from_gold, nrow(table))
      )
    }
  }
  tables
}

describe_panel <- function(panel, level) {
  selection <- test_label_sample(panel)
  tibble(
    n_items = length(panel$items),
    n_voters = length(panel$voters),
    n_gold = length(labelled_items(panel)),
    n_sources = length(unique(panel$source)),
    n_groups = length(unique(panel$group)),
    open = panel$open,
    n_classes = if (has_classes(panel)) length(panel$answers) else NA_integer_,
    n_stray = length(stray_classes(panel)),
    source_share = if (has_sources(panel)) {
      max(tabulate(source_ids(panel))) / length(panel$voters)
    } else {
      NA_real_
    },
    level = level,
    scale = panel$scale,
    label_fault = label_fault(panel, selection),
    labels_differ = selection$differs %||% NA_character_
  )
}

# The plain way to combine the votes, as a sentence names it.
baseline_name <- function(audit) paste("the", answer_kind(audit$panel)$baseline)

classes_in_use <- function(audit) audit$panel$n_classes - audit$panel$n_stray

is_binary <- function(audit) isTRUE(classes_in_use(audit) == 2)

# One row of an audit's table as a list, with NAs if the table lacks it.
audit_row <- function(table, key, column = "method") {
  as.list(vctrs::vec_slice(table, match(key, table[[column]])))
}

has_equal_weights <- function(weights) {
  diff(range(weights$weight)) <= 1e-10 * max(weights$weight)
}

# Of an even share of the votes: 1% with three classes.
stray_share <- 0.03

# The classes that hardly get a vote, and are never gold or the plurality.
stray_classes <- function(panel) {
  n_classes <- length(panel$answers)
  if (!has_classes(panel) || n_classes < 3) {
    return(integer())
  }
  n_votes <- tabulate(list_votes(panel)$answer, n_classes)
  rare <- setdiff(which(n_votes < stray_share * mean(n_votes)), panel$gold)
  if (length(rare) == 0) {
    return(rare)
  }
  plurality <- majority_vote(panel)
  setdiff(rare, plurality$answer[plurality$n_tied == 1])
}

# With fewer, an accuracy is mostly luck and the audit promises none.
min_labels <- 20

# Why figures from the gold can't be trusted, or NA. `selection` is the result
# of test_label_sample().
label_fault <- function(panel, selection) {
  gold <- panel$gold[labelled_items(panel)]
  first_reason(
    selected = !is.null(selection),
    few = has_gold(panel) && length(gold) < min_labels,
    one_class = !panel$open && length(unique(panel$answers[gold])) == 1
  )
}

# Whether the audit has labels on which a figure for new items can rest.
has_sound_labels <- function(audit) {
  audit$panel$n_gold > 0 && is.na(audit$panel[["label_fault"]] %||% NA)
}
