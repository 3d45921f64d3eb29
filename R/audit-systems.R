# What an audit says of the slices that `by` names: their leaderboard, and those
# that the judges favour.

# The audit's tables on the slices, or NULL without any.
system_tables <- function(panel, by, value, level, call = caller_env()) {
  slices <- panel_slices(panel, by, call)
  if (nrow(slices$keys) < 2 || !has_means(panel)) {
    warn_pooled(names(slices$keys), if (has_means(panel)) {
      "It doesn't divide the items into sets."
    } else {
      "An open panel has no mean to rank slices by."
    })
    return(NULL)
  }
  given <- value
  counted <- if (needs_value(panel, value)) counted_class(panel)
  if (!is.null(counted)) {
    classes <- as_label(panel$answers)
    value <- set_names(as.double(classes == counted), classes)
  }
  value <- class_values(panel, value, call)
  grading <- new_grading(panel, slices, "auto", call)
  outcome <- grading$outcomes$of(value)
  figures <- grade_outcome(grading, outcome)
  means <- mean_table(grading, figures, level, call)
  attr(means, "counted") <- counted
  attr(means, "value") <- given
  list(
    estimate_mean = means,
    estimate_difference = difference_table(grading, figures, level, TRUE),
    favoured_slices = favoured_slices(grading, outcome, level),
    voter_bias = slice_bias(panel, names(slices$keys), level)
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

has_means <- function(panel) has_classes(panel) || is_score(panel)

passing_words <- c("pass", "yes", "correct", "c", "win", "good", "right")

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
  rows <- vctrs::vec_slice(means, means$estimator == "corrected")
  if (all(is.na(rows$estimate))) {
    return(sprintf(
      "The judges alone can't rank the slices. Label %d or more of each.",
      min_slice_labels
    ))
  }
  names <- key_names(rows[attr(means, "by")])
  best <- which.max(rows$estimate)
  rivals <- setdiff(which(is.na(rows$rank) | rows$rank_lower == 1), best)
  sentences(
    sprintf(
      "%s has the highest corrected %s, %s.", first_few(names[best]),
      ranked_figure(means), estimate_text(rows[best, ], mean_format(means))
    ),
    if (length(rivals) == 0) {
      "It can be told apart from all others."
    } else {
      sprintf("It can't be told from %s.", first_few(names[rivals], 3))
    },
    if (has_selected_labels(means)) selected_gold_note
  )
}

ranked_figure <- function(means) {
  counted <- attr(means, "counted")
  if (is.null(counted)) "mean" else paste("share of", first_few(counted))
}

has_selected_labels <- function(means) {
  any(grepl(selected_gold_note, means$note, fixed = TRUE))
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
  selected <- has_selected_labels(means)
  finding(
    "favoured_system", warning_if(!selected),
    sprintf("The judges %s.", paste(collapse = ", and ", c(
      named("favour", found$excess > 0), named("are hard on", found$excess < 0)
    ))),
    sprintf(
      "They %s the %s for %s by %s more than for the rest.",
      if (found$excess[1] > 0) "overstate" else "understate",
      ranked_figure(means), first_few(found$slice[1]), excess
    ),
    "Publish the corrected figures, and not the judges' own.",
    if (selected) selected_gold_note
  )
}
