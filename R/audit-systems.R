# What an audit says of the systems: their leaderboard, and those that the
# judges favour.

system_words <- c("system", "model", "candidate", "generator", "variant")
criterion_words <- c("criterion", "criteria", "aspect", "dimension")

# The columns `by` which slices are ranked, and `within` which. Those that the
# user didn't name are known by their own names.
system_keys <- function(panel, by, within, value) {
  is_free <- is.null(by)
  within <- within %||% setdiff(key_column(panel, criterion_words), by)
  by <- by %||% panel$by %||% if (!panel$open) key_column(panel, system_words)
  between <- if (is_free && length(by) == 0) ranked_battles(panel, value)
  if (!is.null(between)) {
    return(list(between = between, within = within))
  }
  if (length(by) > 0 && all(by %in% within)) within <- NULL
  list(by = setdiff(by, within), within = if (length(by) > 0) within)
}

# The columns of the panel's battles, if it has any that can be ranked. The
# audit of the voters doesn't wait for a `value` that nobody asked to rank by.
ranked_battles <- function(panel, value) {
  between <- battle_columns(panel)
  if (is.null(between)) {
    return(NULL)
  }
  sides <- battle_sides(panel, between)
  is_readable <- !is.null(value) || knows_verdicts(panel, sides, between)
  if (length(sides$systems) > 0 && is_readable) between
}

max_found_slices <- 200

# A `system` with long values is a system prompt.
key_column <- function(panel, words) {
  stems <- sub("[_. ]?(name|id)$", "", tolower(names(panel$item_data)))
  named <- which(stems %in% words)
  most <- min(length(panel$items) / 2, max_found_slices)
  divides <- function(column) {
    values <- if (is.atomic(column)) unique(column)
    length(values) > 1 && length(values) <= most &&
      !any(nchar(as_label(values), "bytes") > 100)
  }
  utils::head(names(Filter(divides, as.list(panel$item_data)[named])), 1)
}

# The audit's tables on the slices, or NULL without any.
system_tables <- function(panel, keys, value, level, call = caller_env()) {
  if (!is.null(keys$between)) {
    return(battle_tables(panel, keys, value, level, call))
  }
  if (length(keys$by) == 0) {
    return(NULL)
  }
  if (nrow(panel_slices(panel, keys$by, call)$keys) < 2 || panel$open) {
    warn_pooled(keys$by, if (panel$open) {
      "An open panel has no mean to rank slices by."
    } else {
      "It doesn't divide the items into sets."
    })
    return(NULL)
  }
  questions <- panel_questions(panel, keys$within, call = call)
  each <- lapply(questions$panels, function(question) {
    rank_slices(question, keys$by, value, level, length(questions$panels), call)
  })
  part <- function(name) lapply(each, `[[`, name)
  join <- \(name) join_questions(part(name), questions, keys$within, call)
  means <- join("means")
  attr(means, "counted") <- unique(unlist(part("counted")))
  attr(means, "value") <- value
  favoured <- vctrs::vec_rbind(!!!part("favoured"))
  if (length(keys$within) > 0) {
    names <- rep(key_names(questions$keys), vctrs::list_sizes(part("favoured")))
    favoured$slice <- sprintf("%s, %s", names, favoured$slice)
  }
  list(
    estimate_mean = means, estimate_difference = join("differences"),
    favoured_slices = favoured,
    voter_bias = slice_bias(panel, c(keys$within, keys$by), level)
  )
}

battle_tables <- function(panel, keys, value, level, call) {
  questions <- battle_questions(panel, keys$between, keys$within, call)
  each <- lapply(questions$panels, function(question) {
    rank_battles(question, keys$between, value, NULL, call)
  })
  join <- function(table) {
    join_questions(lapply(each, table), questions, names(questions$keys), call)
  }
  means <- join(\(own) strength_table(own, level, call))
  attr(means, "value") <- value
  list(
    estimate_mean = means,
    estimate_difference = join(function(own) {
      difference_table(own$grading, own$figures, level, TRUE)
    })
  )
}

# The tables of one of `n_questions`.
rank_slices <- function(panel, by, value, level, n_questions, call) {
  counted <- if (needs_value(panel, value)) counted_class(panel)
  if (!is.null(counted)) {
    classes <- as_label(panel$answers)
    value <- set_names(as.double(classes == counted), classes)
  }
  value <- class_values(panel, value, call)
  grading <- new_grading(panel, panel_slices(panel, by, call), "auto", call)
  outcome <- grading$outcomes$of(value)
  figures <- grade_outcome(grading, outcome)
  list(
    counted = counted, means = mean_table(grading, figures, level, call),
    differences = difference_table(grading, figures, level, TRUE),
    favoured = favoured_slices(grading, outcome, 1 - (1 - level) / n_questions)
  )
}

# Each voter's bias in each slice, which shows one that favours its own family.
slice_bias <- function(panel, by, level) {
  if (!has_gold(panel)) {
    return(NULL)
  }
  panel[c("by", "raters", "orders")] <- list(NULL)
  rows <- voter_metrics(panel, by, level)
  rows[rows$metric == "bias", ]
}

passing_words <- c(
  "pass", "passed", "yes", "correct", "c", "win", "good", "right", "true", "ok",
  "safe", "acceptable", "no_error"
)

# The class whose share is ranked, where the user gave the classes no values.
counted_class <- function(panel) {
  classes <- as_label(panel$answers)
  passing <- classes[fold_label(classes) %in% passing_words]
  c(passing, classes)[1]
}

system_verdict <- function(audit) {
  means <- audit[["estimate_mean"]]
  if (is.null(means)) {
    return(NULL)
  }
  rows <- vctrs::vec_slice(bare_table(means), means$estimator == "corrected")
  if (all(is.na(rows$estimate))) {
    return(unranked_verdict(audit))
  }
  if (is_in_sets(means)) {
    return(unwrap(
      "No chain of battles connects all systems, so none is first. Each set of
      connected ones is ranked apart."
    ))
  }
  questions <- vctrs::vec_split(rows, rows[attr(means, "within")])
  leaders <- lapply(questions$val, leader_of, attr(means, "by"))
  if (length(leaders) > 1) {
    return(question_verdict(key_names(questions$key), leaders, means))
  }
  leader <- leaders[[1]]
  sentences(
    sprintf(
      "%s has the highest corrected %s, %s.", first_few(leader$name),
      ranked_figure(means), estimate_text(leader$row, mean_format(means))
    ),
    if (length(leader$rivals) > 0) {
      sprintf("It can't be told from %s.", first_few(leader$rivals, 3))
    },
    if (length(leader$unranked) > 0) {
      sprintf(
        "For lack of labels, that leaves out %s.", first_few(leader$unranked, 3)
      )
    },
    if (leader$is_clear) "It can be told apart from all others."
  )
}

unranked_verdict <- function(audit) {
  if (audit$panel$label_fault %in% "selected") {
    return("No system can be ranked until the labels stand for its items.")
  }
  sprintf(
    "The judges alone can't rank the systems. Label %d or more items of each.",
    min_slice_labels
  )
}

leader_of <- function(rows, by) {
  names <- key_names(rows[by])
  best <- which.max(rows$estimate)
  rivals <- names[setdiff(which(rows$rank_lower == 1), best)]
  unranked <- names[setdiff(which(is.na(rows$rank_lower)), best)]
  list(
    name = names[best], row = rows[best, ], rivals = rivals,
    unranked = unranked, is_clear = length(c(rivals, unranked)) == 0
  )
}

question_verdict <- function(questions, leaders, means) {
  name <- vapply(leaders, \(leader) c(leader$name, NA_character_)[1], "")
  clear <- vapply(leaders, `[[`, NA, "is_clear")
  won <- split(questions[clear], name[clear])
  listed <- sprintf(
    "%s on %s", vapply(names(won), first_few, ""), vapply(won, first_few, "", 3)
  )
  sentences(
    if (any(clear)) {
      sprintf(
        "The highest corrected %s, told apart from all others, is that of %s.",
        ranked_figure(means), paste(listed, collapse = "; ")
      )
    },
    if (!all(clear)) {
      sprintf("No system is clearly first on %s.", first_few(questions[!clear]))
    }
  )
}

ranked_figure <- function(means) {
  counted <- attr(means, "counted")
  if (is.null(counted)) {
    sub("^(.)", "\\L\\1", attr(means, "measure"), perl = TRUE)
  } else {
    paste("share of", first_few(counted))
  }
}

find_several_questions <- function(audit, panel) {
  within <- asked_within(audit[["estimate_mean"]])
  if (length(within) > 0) {
    finding(
      "several_questions", "note",
      sprintf(
        "The systems are ranked within each %s, and the voters are audited on
        all together.",
        first_few(within)
      ),
      "A voter may be good at one and poor at another, so audit each apart.",
      in_r = sprintf("split(panel, %s) gives their panels.", deparse1(within))
    )
  }
}

find_favoured_system <- function(audit, panel) {
  found <- audit[["favoured_slices"]]
  if (NROW(found) == 0) {
    return(NULL)
  }
  means <- audit$estimate_mean
  is_share <- attr(means, "is_share")
  size <- sort(abs(unlist(found[1, c("lower", "excess", "upper")])))
  excess <- figure_text(
    size[2], size[1], size[3],
    if (is_share) as_margin else mean_format(means),
    if (is_share) " points" else ""
  )
  named <- function(verb, rows) {
    if (any(rows)) paste(verb, first_few(found$slice[rows], 3))
  }
  finding(
    "favoured_system", "warning",
    sprintf("The judges %s.", paste(collapse = ", and ", c(
      named("favour", found$excess > 0), named("are hard on", found$excess < 0)
    ))),
    sprintf(
      "They %s the %s for %s by %s more than for the rest.",
      if (found$excess[1] > 0) "overstate" else "understate",
      ranked_figure(means), first_few(found$slice[1]), excess
    ),
    "Publish the corrected figures, and not the judges' own."
  )
}
