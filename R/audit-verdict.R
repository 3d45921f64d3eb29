# The audit's answers in words. They are stored, and print and report show them.

audit_verdict <- function(audit, panel) {
  answers <- c(
    Systems = system_verdict(audit),
    Worth = worth_verdict(audit),
    Majority = majority_verdict(audit),
    Sources = source_verdict(audit),
    Blocs = bloc_verdict(audit$voter_blocs),
    Weights = if (!is_score(panel)) weight_verdict(audit$voter_weights),
    Rate = rate_verdict(audit, panel)
  )
  tibble(topic = names(answers), message = unwrap(answers))
}

worth_verdict <- function(audit) {
  if (audit$panel$n_voters == 1) {
    return("One voter is one vote.")
  }
  error <- audit_row(audit$effective_votes, "error")
  if (audit$panel$n_gold > 0 && !has_sound_labels(audit)) {
    return(sentences(
      label_free_verdict(audit), "The labels give no figure to rely on."
    ))
  }
  if (is.na(error$estimate)) {
    return(sentences(
      if (!is.na(error$note)) paste("The errors give no figure.", error$note),
      label_free_verdict(audit)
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

label_free_verdict <- function(audit) {
  low <- audit_row(audit$effective_votes, "agreement")
  high <- audit_row(audit$effective_votes, "deviation")
  if (is.na(low$estimate)) {
    return(low$note)
  }
  voters <- count_of(audit$panel$n_voters, "voter")
  has_range <- isTRUE(high$estimate <= high$n_voters) &&
    high$estimate >= low$estimate
  sentences(
    if (has_range) {
      sprintf(
        "%s are worth roughly %.1f (by agreement) to %.1f (by deviation)
        independent votes: a rough range, not bounds.",
        voters, low$estimate, high$estimate
      )
    } else {
      sprintf(
        "By agreement, %s are worth %.1f independent votes. That is usually too
        low, as good voters agree even when independent.",
        voters, low$estimate
      )
    },
    if (!has_range && !is_score(audit$panel)) {
      "There is no upper figure, as each voter has too much say in the majority
      to be measured against it."
    },
    sparse_caveat(audit)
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
    "It is right on %s of the labelled items",
    figure_text(majority$accuracy, majority$lower, majority$upper, as_percent)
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
    if (unanimous$n_items > 0) {
      sprintf(
        "It is wrong on %s of the %s.",
        estimate_text(unanimous, as_percent),
        count_of(unanimous$n_items, "unanimous item")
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
  has_rates <- !is_binary(audit) && !is_score(audit$panel)
  measure <- if (has_rates) "rate" else if (gold) "phi" else "agreement"
  row <- audit_row(contrast, measure, "measure")
  if (is.na(row$difference)) {
    return("Too few errors to compare pairs within and across sources.")
  }
  paste0(
    if (measure == "phi" || is_score(audit$panel)) {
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

weight_verdict <- function(weights) {
  if (has_equal_weights(weights)) {
    return("The shared-error weights are all equal.")
  }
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
    "If the labels are a random sample, %s of items are %s.",
    estimate_text(audit_row(rates, "corrected", "estimator"), as_percent),
    first_few(as_label(rates$class[1]))
  )
}
