# The tables of an audit.

max_audit_selection <- 7

# `shown` is as review_rows() takes it.
audit_tables <- function(panel, resamples, level, shown) {
  after_gc <- garbage_collector(panel)
  audit <- list(panel = describe_panel(panel, level))
  fair <- has_fair_labels(audit)
  worth <- audit_worth(panel, resamples, level)
  fit <- after_gc(fit_vote(without_misleading_gold(panel)))
  part <- around_labels(panel)
  majority <- if (fair) condorcet_tables(part, worth[1, ], resamples, level)
  audit <- list2(
    !!!audit,
    shared_errors = NULL,
    source_contrast = source_contrast(panel, resamples, level),
    voter_blocs = after_gc(voter_blocs(panel)),
    voter_metrics = after_gc(voter_metrics(panel, level = level)),
    panel_agreement = panel_agreement(panel, level = level),
    effective_votes = worth,
    voter_influence = after_gc(voter_influence(panel, level)),
    voter_signal = if (fair) after_gc(voter_signal(panel, level)),
    !!!after_gc(verdict_tables(panel, fit)),
    fit_vote = fit,
    compare_votes = if (has_gold(panel)) {
      after_gc(compare_votes(part, resamples = resamples, level = level))
    },
    select_voters = if (fair) {
      after_gc(select_voters(
        part, max_audit_selection,
        resamples = resamples, level = level
      ))
    },
    estimate_rate = if (has_classes(panel)) {
      after_gc(audit_rates(part, panel, level))
    },
    condorcet = majority$condorcet,
    panel_size = majority$panel_size,
    review_items = review_rows(panel, fit, shown),
    labels_to_add = lacking_strata(panel)
  )
  audit <- c(audit, label_tables(audit, panel, level))
  if (has_sound_labels(audit)) audit$panel$signal <- panel_signal(audit)
  # With many voters this table is most of the audit's memory, so it comes last.
  audit$shared_errors <- after_gc(
    shared_errors(panel, if (fair) "gold" else "majority")
  )
  audit
}

# What sound labels show of samples, or what can be known without them.
label_tables <- function(audit, panel, level) {
  sound <- has_sound_labels(audit)
  list(
    samples = if (sound) samples_worth(panel, level),
    voter_profile = if (!sound) voter_profile(panel, level)
  )
}

# The rows that voter_metrics() has without gold. The attributes count the items
# that have two votes or more, and those on which these differ.
voter_profile <- function(panel, level) {
  rows <- peer_metrics(panel, TRUE, level)
  rows$class <- vctrs::vec_slice(panel$answers, rows$class)
  if (answer_kind(panel)$baseline != "majority") {
    return(tibble::as_tibble(rows))
  }
  majority <- majority_vote(panel)
  tibble::new_tibble(
    rows,
    n_compared = sum(majority$n_votes > 1),
    n_split = sum(majority$confidence < 1 - 1e-9, na.rm = TRUE)
  )
}

# Of votes, or of pairs of voters.
large_audit_size <- 1e6

# R doesn't see the core's memory, so it frees nothing to make room for it. On a
# large panel, the function that this gives does so before its `work` starts.
garbage_collector <- function(panel) {
  size <- max(count_votes(panel), length(panel$voters)^2 / 2)
  function(work) {
    # A full collection takes as long as most tables of ten times that size.
    if (size > large_audit_size) gc(full = size > 10 * large_audit_size)
    work
  }
}

audit_worth <- function(panel, resamples, level) {
  wanted <- c(
    if (has_gold(panel)) c("error", if (has_classes(panel)) "conditional"),
    "agreement", "deviation"
  )
  wanted <- intersect(wanted, answer_kind(panel)$dependence)
  worth <- effective_votes(panel, wanted, resamples, level)
  worth[worth$method != "deviation" | has_worth_range(worth), ]
}

# Past this many unlabelled items, and this many for each label, the error of
# the labels is all that is left in a figure from them.
label_sample_size <- c(least = 30000, per_label = 200)

# The labelled items, and an even sample of the others if there are far more.
around_labels <- function(panel) {
  labelled <- labelled_items(panel)
  others <- which(is.na(panel$gold))
  n <- max(label_sample_size * c(1, length(labelled)))
  if (length(others) <= 2 * n) {
    return(panel)
  }
  others <- others[order_values(panel$items[others])]
  kept <- sort(c(labelled, others[fixed_shuffle(length(others))[seq_len(n)]]))
  part <- take_items(panel, kept)
  if (is.null(label_gap(part)) && is.null(label_gap(panel))) part else panel
}

audit_rates <- function(part, panel, level) {
  rates <- estimate_rate(part, level = level)
  is_sample <- length(part$items) < length(panel$items)
  rates$note <- add_note(rates$note, "From a sample of the items.", is_sample)
  rates
}

# Each item's answer. Scores have no shared-error weights, so the fit gives it.
verdict_tables <- function(panel, fit) {
  UseMethod("verdict_tables", answer_kind(panel))
}

verdict_tables.default <- function(panel, fit) {
  weights <- voter_weights(panel)
  list(voter_weights = weights, corrected_vote = corrected_vote(panel, weights))
}

verdict_tables.score <- function(panel, fit) {
  list(
    voter_weights = NULL, corrected_vote = NULL,
    predict = score_table(panel, fit, 0.95)
  )
}

describe_panel <- function(panel, level) {
  gap <- forecast_gap(panel)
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
    label_fault = label_fault(panel),
    labels_differ = gap$differs %||% NA_character_,
    label_gap = gap$code %||% NA_character_,
    design = if (is_weighted(panel) && is.null(gap)) {
      describe_design(panel)
    } else {
      NA_character_
    },
    signal = NA_character_,
    tied_share = if (answer_kind(panel)$baseline == "majority") {
      mean(majority_vote(panel)$n_tied > 1)
    } else {
      NA_real_
    }
  )
}

# Why figures from the gold can't be trusted, or NA.
label_fault <- function(panel) {
  gold <- panel$gold[labelled_items(panel)]
  first_reason(
    selected = !is.null(label_gap(panel)),
    few = has_gold(panel) && length(gold) < min_labels,
    one_class = !panel$open && length(unique(panel$answers[gold])) == 1,
    solved_only = !is.null(forecast_gap(panel))
  )
}

# The strata that have too few labels, those with none first; NULL for none.
lacking_strata <- function(panel) {
  lacking <- if (is_weighted(panel)) labels_to_add(panel)
  if (NROW(lacking) > 0) {
    tibble::as_tibble(lacking[order(lacking$n_labels, -lacking$n_items), ])
  }
}

# Of an even share of the votes: 1% with three classes.
stray_share <- 0.03

# The classes that hardly get a vote, and are never gold or the plurality.
stray_classes <- function(panel) {
  n_classes <- length(panel$answers)
  if (!has_classes(panel) || all(seq_len(n_classes) %in% panel$gold) ||
        n_classes < 3) {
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

n_audit_review <- 20

# The top of review_items(), with no text that wasn't asked for. `shown` has the
# item `columns` to keep, and the `text` that was asked for.
review_rows <- function(panel, fit, shown) {
  listed <- list_for_review(
    panel, fit, n_audit_review, c("unsure", "gold", "flaky")
  )
  rows <- review_table(panel, listed, shown$columns)
  n_columns <- sum(names(shown$columns) != "item")
  is_asked <- !is.null(shown$text)
  if (!is_asked && any(reads_as_text(rows$item))) {
    rows$item <- paste("Number", listed$at)
  }
  if (!is_asked && panel$open) {
    rows <- rows[c(seq_len(2 + n_columns), match("confidence", names(rows)))]
  }
  columns <- names(rows)[2 + seq_len(n_columns)]
  structure(rows, columns = columns, text = shown$text)
}

# Ids are often the prompts themselves.
reads_as_text <- function(ids) {
  ids <- as_label(ids)
  nchar(ids, "bytes") > 80 |
    grepl("(\\w+ ){3}\\w|[?\n]|[^ -~]{24}", ids, perl = TRUE, useBytes = TRUE)
}
