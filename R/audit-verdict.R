# The audit's answers in words. They are stored, and print and report show them.

audit_verdict <- function(audit, panel) {
  answers <- c(
    Systems = system_verdict(audit),
    Worth = worth_verdict(audit),
    Agreement = agreement_verdict(audit),
    Outlier = outlier_verdict(audit, panel),
    Majority = majority_verdict(audit),
    Samples = samples_verdict(audit),
    Sources = source_verdict(audit),
    Blocs = bloc_verdict(audit$voter_blocs),
    Weights = if (has_telling_weights(audit)) weight_verdict(audit),
    Rate = rate_verdict(audit, panel)
  )
  tibble(topic = as.character(names(answers)), message = unwrap(answers))
}

worth_verdict <- function(audit) {
  if (audit$panel$n_voters == 1) {
    return("One voter is one vote.")
  }
  error <- audit_row(audit$effective_votes, "error")
  if (!has_sound_labels(audit)) {
    return(range_verdict(audit))
  }
  if (is.na(error$estimate)) {
    return(sentences(
      "The errors give no figure.", error$note, range_verdict(audit)
    ))
  }
  sentences(
    sprintf(
      "%s are worth %s, by their errors on %s.",
      count_of(error$n_voters, "voter"),
      estimate_text(error, as_decimal, " independent votes"),
      count_of(error$n_items, "labelled item")
    ),
    if (has_no_signal(audit)) {
      "Guesses are independent too, so that is no merit here."
    } else if (isTRUE(error$upper < error$n_voters)) {
      sprintf("More such voters would approach %s.", as_decimal(error$ceiling))
    } else {
      "There is no clear sign that they err together."
    },
    if (error$n_voters < audit$panel$n_voters) {
      sprintf(
        "That leaves out %s whose errors can't be correlated with others'.",
        count_of(audit$panel$n_voters - error$n_voters, "voter")
      )
    },
    sparse_caveat(audit)
  )
}

range_verdict <- function(audit) {
  worth <- audit$effective_votes
  if (has_worth_range(worth)) {
    sentences(
      sprintf(
        "%s are worth roughly %.1f (by agreement) to %.1f (by deviation)
        independent votes: a rough range, not bounds.",
        count_of(audit$panel$n_voters, "voter"),
        audit_row(worth, "agreement")$estimate,
        audit_row(worth, "deviation")$estimate
      ),
      sparse_caveat(audit)
    )
  }
}

agreement_verdict <- function(audit) {
  pair <- audit_row(audit$effective_votes, "agreement")$dependence
  profile <- audit$voter_profile
  if (is.null(profile) || audit$panel$n_voters == 1) {
    return(NULL)
  }
  if (is.na(pair)) {
    return("No two voters have enough items in common to be compared.")
  }
  n_split <- attr(profile, "n_split")
  if (is.null(n_split)) {
    return(sprintf(
      "Two voters' scores correlate %s on average.", as_decimal(pair)
    ))
  }
  n_compared <- attr(profile, "n_compared")
  sprintf(
    "The voters are unanimous on %s of %s, and split on %s. Two of them agree on
    %s of the items on average.",
    format_count(n_compared - n_split), count_of(n_compared, "item"),
    format_count(n_split), bare_percent(pair, 0)
  )
}

# Who is furthest from the others. In a crowd that is whoever voted least.
outlier_verdict <- function(audit, panel) {
  rows <- audit$voter_profile
  rows <- rows[rows$metric %in% c("outvoted", "correlation"), ]
  if (NROW(rows) < 3 || is_crowd(panel)) {
    return(NULL)
  }
  direction <- if (rows$metric[1] == "outvoted") 1 else -1
  ranked <- order(-direction * rows$estimate, rows$voter, method = "radix")
  two <- rows$estimate[ranked[1:2]]
  if (abs(diff(two)) < 1e-9) {
    return("No one voter is furthest from the others.")
  }
  rows$note <- NA_character_
  is_clear <- any(!is.na(mark_odd_one(rows, direction)$note))
  sentences(
    first_few(rows$voter[ranked[1]]),
    if (direction > 0) {
      sprintf(
        "is outvoted most, on %s of the items, and the next on %s.",
        bare_percent(two[1], 0), bare_percent(two[2], 0)
      )
    } else {
      sprintf(
        "correlates least with the others, at %s, and the next at %s.",
        as_decimal(two[1]), as_decimal(two[2])
      )
    },
    if (is_clear) {
      "It is the odd one out, and may still be the one who is right."
    } else {
      "That difference may be chance."
    }
  )
}

# Of the source with the most samples.
samples_verdict <- function(audit) {
  samples <- audit$samples
  if (is.null(samples) || !audit$panel$signal %in% c(NA, "shown")) {
    return(NULL)
  }
  if (audit$panel$n_sources == 1 && !are_interchangeable(audit)) {
    return(NULL)
  }
  row <- samples[which.max(samples$n_samples), ]
  sentences(
    sprintf(
      "Of the %d samples of %s, it pays to ask for %s. All of them gain %s over
      one.",
      row$n_samples, first_few(row$source), estimate_text(row, format_count),
      gain_text(row)
    ),
    if (audit$panel$n_sources > 1) "That is for this source on its own.",
    if (row$lower == row$n_samples) "More may gain more."
  )
}

sparse_caveat <- function(audit) {
  most <- max(votes_per_item(audit))
  if (most < audit$panel$n_voters) {
    sprintf("No item had this panel: at most %d voted on one.", most)
  }
}

majority_verdict <- function(audit) {
  applies <- !is.null(audit$condorcet) && audit$panel$n_voters > 1
  if (!applies || !has_sound_labels(audit)) {
    return(NULL)
  }
  figure <- function(name) audit_row(audit$condorcet, name, "figure")
  majority <- audit_row(audit$compare_votes, "majority")
  right <- sprintf(
    "It is right on %s of the items%s",
    figure_text(majority$accuracy, majority$lower, majority$upper, as_percent),
    if (is.na(audit$panel$label_fault)) "" else " on which some voter is right"
  )
  gap <- figure("condorcet_gap")
  unanimous <- figure("unanimous_wrong")
  sentences(
    if (is.na(gap$estimate)) {
      paste0(right, ". ", gap$note)
    } else {
      sprintf(
        "%s; with independent errors%s it would reach %s, a Condorcet gap of
        %s%s.",
        right, if (audit$panel$open) " that never coincide" else "",
        estimate_text(figure("independent_accuracy"), as_percent),
        estimate_text(gap, as_points, " points"),
        if (isTRUE(gap$upper < 0)) {
          ", which is negative because most votes on some class are wrong"
        } else {
          ""
        }
      )
    },
    # Where some voter is always right, a unanimous vote is.
    if (unanimous$n_items > 0 && is.na(audit$panel$label_fault)) {
      sprintf(
        "It is wrong on %s of the unanimous items, by %s.",
        estimate_text(unanimous, as_percent),
        count_of(unanimous$n_items, "label")
      )
    }
  )
}

source_verdict <- function(audit) {
  if (is.null(audit$source_contrast)) {
    return(NULL)
  }
  gold <- has_sound_labels(audit)
  contrast <- audit$source_contrast
  contrast <- contrast[(contrast$against == "gold") == gold, ]
  # With two classes every rate is 1, and scores have none.
  has_rates <- "rate" %in% contrast$measure
  measure <- if (gold) "phi" else "agreement"
  if (has_rates && !is_binary(audit)) measure <- "rate"
  row <- audit_row(contrast, measure, "measure")
  if (is.na(row$difference)) {
    return("Too few errors to compare pairs within and across sources.")
  }
  paste0(
    if (measure == "phi" || !has_rates) {
      correlation_contrast(row, if (gold) "errors" else "scores")
    } else {
      share_contrast(row, gold)
    },
    if (!excludes_zero(row$lower, row$upper)) ", which may be chance", "."
  )
}

correlation_contrast <- function(row, what) {
  sprintf(
    "Two voters' %s correlate %s within a source and %s across sources, a
    difference of %s",
    what, as_decimal(row$same_source), as_decimal(row$cross_source),
    figure_text(row$difference, row$lower, row$upper, as_decimal)
  )
}

share_contrast <- function(row, gold) {
  sprintf(
    "%s agree on %s of the items within a source and %s across sources, a
    difference of %s",
    if (row$measure == "agreement") {
      "Two voters"
    } else {
      paste(
        "Where two voters both", if (gold) "err," else "leave the plurality,",
        "they"
      )
    },
    bare_percent(row$same_source), bare_percent(row$cross_source),
    figure_text(row$difference, row$lower, row$upper, as_points, " points")
  )
}

excludes_zero <- function(lower, upper) isTRUE(lower > 0 || upper < 0)

bloc_verdict <- function(blocs) {
  n_blocs <- length(unique(blocs$bloc[blocs$bloc_size > 1]))
  if (n_blocs == 0) {
    return(NULL)
  }
  sprintf(
    "%s vote as %s; %s %s.",
    count_of(sum(blocs$bloc_size > 1), "voter"), count_of(n_blocs, "bloc"),
    if (n_blocs == 1) "they are" else "the largest is",
    first_few(blocs$voter[blocs$bloc == 1], 2)
  )
}

weight_verdict <- function(audit) {
  weights <- audit$voter_weights
  weights <- weights[order(weights$weight, weights$voter, method = "radix"), ]
  end <- function(row) {
    sprintf("%.3g (%s)", weights$weight[row], first_few(weights$voter[row]))
  }
  sprintf(
    "Shared-error weights run from %s to %s.", end(1), end(nrow(weights))
  )
}

# With all items labelled the rate is known, and with many classes it is long.
rate_verdict <- function(audit, panel) {
  partly_labelled <- audit$panel$n_gold %in% seq_len(audit$panel$n_items - 1)
  if (!is_binary(audit) || !partly_labelled || !has_sound_labels(audit)) {
    return(NULL)
  }
  last <- max(setdiff(seq_along(panel$answers), stray_classes(panel)))
  rates <- audit$estimate_rate
  rates <- rates[rates$class == panel$answers[last], ]
  sprintf(
    "Corrected by the labels, %s of the items are %s.",
    estimate_text(audit_row(rates, "corrected", "estimator"), as_percent),
    first_few(as_label(rates$class[1]))
  )
}
