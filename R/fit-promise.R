# Which verdicts a threshold lets out. predict() of a fit and of a cascade end
# here, and the queries and the Python reference restate it.

# NULL where every verdict goes out. Otherwise the `threshold`, and the code of
# the one `class` that may go out, if there is one.
as_threshold <- function(threshold, fit, call = caller_env()) {
  threshold <- threshold %||% fit[["promise"]]
  if (is.null(threshold) || inherits(threshold, "voteworth_promise")) {
    return(threshold)
  }
  require_confidence(fit, call)
  class <- NULL
  if (is.data.frame(threshold)) {
    check_promise_row(threshold, fit, call)
    if (!all(is.na(threshold[["class"]]))) {
      class <- match_class(threshold$class, fit, call)
    }
    threshold <- threshold$threshold
  }
  if (!identical(unname(threshold), Inf)) {
    check_number(threshold, min = 0, max = 1, arg = "threshold", call = call)
  }
  structure(
    list(threshold = unname(threshold), class = class),
    class = "voteworth_promise"
  )
}

check_promise_row <- function(row, fit, call) {
  if (nrow(row) != 1 || !is.numeric(row[["threshold"]])) {
    expected <- "a number, or one row from `choose_threshold()`"
    stop_argument(row, expected, "threshold", call)
  }
  if (has_name(row, "fit") && !identical(as_label(row$fit), fit_id(fit))) {
    stop_voteworth(
      c(
        "This {.arg threshold} was chosen for another fit or cascade, and
        promises nothing of this one.",
        i = "Call {.fn choose_threshold} on this one."
      ),
      "other_fit",
      call = call
    )
  }
  if (is.infinite(row$threshold)) {
    stop_voteworth(
      c(
        "No verdict can go out under this promise.",
        i = if (is_string(row[["note"]])) "{row$note}",
        i = "For all verdicts and no promise, use {.code threshold = 0}."
      ),
      "no_promise",
      call = call
    )
  }
}

# A checksum of what decides, and of the labels that it was tested on. That of
# rlang::hash() may change between releases, and a stored row must stay valid.
fit_id <- function(fit) {
  steps <- lapply(c(fit[["rules"]], fit[["calibrations"]]), `[[`, "parameters")
  tested <- intersect(c("confidence", "credit", "answer"), names(fit$held_out))
  numbers <- unlist(use.names = FALSE, list(
    fit[["parameters"]], steps, fit[["stop_at"]], fit$n_items, fit$n_gold,
    lapply(as.list(fit$held_out)[tested], utils::head, 1000)
  ))
  bytes <- as.double(c(
    writeBin(as.double(numbers[!is.na(numbers)]), raw(), endian = "little"),
    charToRaw(paste(as_label(fit$voters), collapse = "\n"))
  ))
  sums <- vapply(c(999983, 1000003), function(prime) {
    place <- ((seq_along(bytes) %% prime)^2 %% prime * 618033) %% prime
    sum(bytes * place) %% prime
  }, 1)
  paste0("fit-", paste(sprintf("%05x", as.integer(sums)), collapse = ""))
}

# The classes that a verdict can have; NULL on open answers.
verdict_classes <- function(fit) UseMethod("verdict_classes", answer_kind(fit))

verdict_classes.default <- function(fit) fit$answers

verdict_classes.score <- function(fit) if (predicts_probability(fit)) c(0, 1)

predicts_probability <- function(fit) {
  all(fit$held_out$gold %in% 0:1) && identical(fit$parameters$limits, c(0, 1))
}

require_confidence <- function(fit, call) {
  if (is.null(verdict_classes(fit))) {
    refuse_scores(
      fit, "Unless gold is 0 or 1, a threshold",
      "Use the intervals of {.fn predict}.", call
    )
  }
}

match_class <- function(class, fit, call) {
  known <- clean_label(verdict_classes(fit))
  if (length(known) == 0) require_closed(fit, "A threshold for one class", call)
  check_values(class, "class", call)
  code <- match_label(clean_label(class), known, fold = TRUE)
  if (length(code) != 1 || is.na(code)) {
    stop_argument(class, paste("one of", first_few(known, 10)), "class", call)
  }
  code
}

# A probability of 1 as apply_rule() would give it, with the codes of 0 and 1.
round_probability <- function(p) {
  list(
    answer = 1L + (p > 0.5), confidence = pmax(p, 1 - p),
    n_tied = 1L + (p %in% 0.5)
  )
}

# What a fit loses with each of its `usual` voters. `sway` is the most that the
# voter's vote can move a verdict: in log `odds`, or else as a share of the
# weight. `slack` is the sway that an item of the fit's panel lacked on average.
new_reliance <- function(rule, usual, panel) {
  sway <- voter_sway(rule) * (rule$voters %in% usual)
  slack <- if (is.null(panel)) 0 else mean(missing_sway(panel, sway))
  odds <- any(has_name(rule$parameters, c("table", "none", "link_score")))
  list(sway = sway, slack = slack, odds = odds)
}

voter_sway <- function(rule) {
  own <- rule$parameters
  n_voters <- length(rule$voters)
  span <- function(x) max(x) - min(x)
  if (has_name(own, "link_score")) {
    if (!identical(own$limits, c(0, 1))) {
      return(numeric(n_voters))
    }
    # That of a score two standard deviations out.
    log_odds <- stats::qlogis(pmin(pmax(own$link_answer, 1e-6), 1 - 1e-6))
    slope <- max(abs(diff(log_odds) / diff(own$link_score)))
    return(2 * abs(own$weight) * slope)
  }
  if (has_name(own, "table")) {
    n_classes <- length(rule$answers)
    by_vote <- matrix(utils::head(own$table, -n_classes), n_classes)
    return(apply(matrix(apply(by_vote, 2, span), n_classes), 2, max))
  }
  abs(own$weight) / if (has_name(own, "none")) 1 else max(sum(own$weight), 1e-9)
}

# For each item, the sway of the voters who gave no vote.
missing_sway <- function(panel, sway) {
  votes <- list_votes(panel, which(sway > 0))
  present <- sway[sway > 0][votes$voter]
  pmax(sum(sway) - sum_by(present, votes$item, length(panel$items)), 0)
}

# The confidence that would be left if the voters who are missing, beyond those
# who usually are, had all voted against the verdict.
assured_confidence <- function(confidence, lack, reliance) {
  excess <- pmax(lack - reliance$slack, 0)
  if (!reliance$odds) {
    return(confidence * (1 - excess))
  }
  confidence / (confidence + (1 - confidence) * exp(pmin(excess, 700)))
}

# A confidence that falls short only by rounding reaches the threshold.
least_confidence <- function(threshold) threshold * (1 - tie_tolerance)

# `decided` is as apply_rule() gives it, and `lack` as missing_sway() does. It
# is only evaluated if there is a promise to keep.
keep_promise <- function(table, decided, lack, fit, promise) {
  if (!isTRUE(promise$threshold > 0) && is.null(promise$class)) {
    return(table)
  }
  least <- least_confidence(promise$threshold)
  sure <- decided$confidence >= least & decided$n_tied == 1
  if (!is.null(promise$class)) sure <- sure & decided$answer == promise$class
  kept <- sure &
    assured_confidence(decided$confidence, lack, fit$reliance) >= least
  n_lacking <- sum(sure & !kept, na.rm = TRUE)
  if (n_lacking > 0) {
    inform_voteworth(
      "Withheld {count_of(n_lacking, 'verdict')} that a missing vote could have
      brought below the threshold.",
      "withheld"
    )
  }
  table$answer[which(!kept)] <- NA
  table
}
