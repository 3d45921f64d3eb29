# Findings on voters who guess or favour a class, from `audit$voter_signal`.

has_no_signal <- function(audit) {
  if (is_score(audit$panel)) {
    return(scores_lack_signal(audit))
  }
  learned <- audit_row(audit$compare_votes %||% tibble(method = ""), "auto")
  isTRUE(attr(audit$voter_signal, "no_signal")) &&
    is.na(audit$panel$label_fault) &&
    !isTRUE(learned$gain_over_constant_lower > 0)
}

find_no_signal <- function(audit, panel) {
  if (has_no_signal(audit)) {
    finding(
      "no_signal", "warning",
      "On the labelled items, no voter's answers can be told from guesses.
      Check the prompt, the parsing, and that gold is matched to the right
      items."
    )
  }
}

is_near_chance <- function(voters) {
  voters$balanced_accuracy_lower <= voters$chance &
    voters$balanced_accuracy_upper < voters$chance + chance_margin
}

find_voters_at_chance <- function(audit, panel) {
  voters <- audit$voter_signal
  upper <- voters$balanced_accuracy_upper - voters$chance
  # Among guessing voters, one falls below by luck now and then.
  below <- which(upper < 0 & !has_no_signal(audit))
  near <- setdiff(which(is_near_chance(voters)), below)
  name_voters <- function(rows, fault) {
    if (length(rows) > 0) {
      sprintf(
        "%s %s guessing (%s): %s.",
        count_of(length(rows), "voter"), fault,
        as_percent(mean(voters$chance[rows]), 0),
        name_lowest(voters, rows, "balanced_accuracy")
      )
    }
  }
  if (length(c(below, near)) > 0) {
    finding(
      "at_chance", warning_if(length(below) > 0),
      name_voters(below, "did worse than"),
      name_voters(near, "can't be shown to beat"),
      "That is by balanced accuracy. Check their prompts and label order, and
      keep them out of a plain vote."
    )
  }
}

find_biased_voters <- function(audit, panel) {
  voters <- audit$voter_signal
  # One whom the labels show to be guessing is reported as that.
  biased <- which(
    !is.na(voters$favours) & voters$balanced_accuracy > voters$chance &
      !is_near_chance(voters)
  )
  if (length(biased) == 0 || has_no_signal(audit)) {
    return(NULL)
  }
  excess <- (voters$class_share - voters$gold_share)[biased]
  ranked <- biased[order(-excess, voters$voter[biased], method = "radix")]
  worst <- voters[ranked[1], ]
  finding(
    "biased_voter", "warning",
    sprintf(
      "%s one class: %s answers %s on %s of the labelled items, and gold on
      %s.",
      count_of(
        length(biased), "voter carries signal but favours",
        "voters carry signal but favour"
      ),
      first_few(worst$voter), first_few(worst$favours),
      bare_percent(worst$class_share, 0), bare_percent(worst$gold_share, 0)
    ),
    "The learned vote corrects for that, and the majority does not."
  )
}
