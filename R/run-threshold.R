#' Which verdicts can go out unchecked?
#'
#' Finds the lowest confidence at which the share of wrong verdicts can be
#' promised to stay within `error`. Pass it to
#' [predict()][predict.voteworth_fit()], and send the items below it to a
#' person.
#'
#' @details
#' A threshold read off the held-out accuracy is too low about as often as too
#' high. So thresholds are tested in a fixed order, from strict to lax, with the
#' exact binomial test, until one fails (Angelopoulos et al. 2021). The order
#' starts where the confidences alone say that a test is likeliest to pass, and
#' a part of the allowed risk is kept for later starts.
#'
#' A threshold must pass on the held-out verdicts and on those of the fit
#' itself. Items with the same votes pass or fail together in use, while the
#' folds would split them. Items of one group count for as many independent ones
#' as the spread between the groups shows. Confidence only has to rank the
#' items, so any method can be used.
#'
#' @section What the promise needs:
#' * It holds on items like the labelled ones, for as long as the voters stay
#'   the same. [check_drift()] watches for that. Where the labelled items don't
#'   look like a random sample of the fit's panel, nothing is promised.
#' * It is about the long run. One batch may have more errors.
#' * It is approximate, as the labels also served to fit the rule.
#'   `vignette("production")` says how often it failed on real panels.
#'
#' @param fit A fit from [fit_vote()] or a cascade from [fit_cascade()], on
#'   classes or open answers, with gold. A cascade's threshold is one on the
#'   `probability` of its verdicts.
#' @param error A number between 0 and 1: the share of the verdicts that may be
#'   wrong.
#' @param level A number: the probability with which the promise is to hold.
#' @param class One of the fit's classes. The promise is then about the verdicts
#'   for that class alone, and is one of precision.
#'
#' @return A tibble with one row:
#' * `threshold`: `Inf` where nothing can be promised, so that no verdict goes
#'   out.
#' * `coverage`: the share of the labelled items that reach it. With `class`, it
#'   is a share of the verdicts for that class.
#' * `error`, `upper`: the held-out share of wrong verdicts among those, and its
#'   upper limit.
#' * `n_items`: the labelled items of which `coverage` is a share.
#' * `note`: what to mind, or how many more labels would help.
#' @references Angelopoulos, A. N., Bates, S., Candes, E. J., Jordan, M. I. and
#'   Lei, L. (2021). Learn then test: calibrating predictive algorithms to
#'   achieve risk control. \doi{10.48550/arXiv.2110.01052}
#' @export
#' @examples
#' set.seed(1)
#' accuracy <- c(a = 0.8, b = 0.75, c = 0.7, d = 0.7, e = 0.6)
#' fit <- fit_vote(simulate_panel(600, accuracy))
#' promise <- choose_threshold(fit, error = 0.1)
#' promise
#' predict(fit, simulate_panel(8, accuracy), threshold = promise$threshold)
choose_threshold <- function(fit, error, level = 0.9, class = NULL) {
  call <- current_env()
  fit <- as_fit_or_cascade(fit)
  refuse_scores(fit, "A threshold", "Use the intervals of {.fn predict}.")
  if (missing(error)) stop_argument(NULL, "a number", "error", call)
  check_number(error, min = 0, max = 1)
  if (error %in% 0:1) stop_argument(error, "between 0 and 1", "error", call)
  check_number(level, min = 0.5, max = 0.9999)
  if (fit$n_gold == 0) require_gold(list(), "A threshold")
  class <- match_class(class, fit, call)
  verdicts <- labelled_verdicts(fit$held_out, class)
  n_items <- verdicts$n_items
  if (!is.null(fit$baseline) && !is.null(test_label_sample(fit$baseline))) {
    return(no_threshold(n_items, c(
      selected_gold_note,
      "Label items from sample_items() alone, drawn without `by`, and refit."
    )))
  }
  curve <- error_curve(verdicts, error, level)
  best <- laxest_threshold(curve, error, level, isTRUE(fit$calibrated))
  if (is.null(best)) {
    return(no_threshold(n_items, labels_advice(curve, error, level, fit)))
  }
  tibble(
    threshold = best$threshold, coverage = best$n / n_items, error = best$error,
    upper = exact_upper(best$error, best$worth, level), n_items = n_items,
    note = threshold_caveat(fit)
  )
}

no_threshold <- function(n_items, reason) {
  tibble(
    threshold = Inf, coverage = 0, error = NA_real_, upper = NA_real_,
    n_items = n_items,
    note = unwrap(sentences("Nothing can be promised.", reason))
  )
}

match_class <- function(class, fit, call) {
  if (is.null(class)) {
    return(NULL)
  }
  require_closed(fit, "A threshold for one class", call)
  check_values(class, "class", call)
  known <- clean_label(fit$answers)
  code <- match_label(clean_label(class), known, fold = TRUE)
  if (length(code) != 1 || is.na(code)) {
    stop_argument(class, paste("one of", first_few(known, 10)), "class", call)
  }
  require_baseline(fit, "A threshold for one class", call)
  code
}

# The `held_out` and the `fitted` verdicts, for `class` if it is given.
labelled_verdicts <- function(record, class) {
  verdicts <- function(prefix) {
    # A fit of format version 1 has only the held-out confidence and credit.
    column <- function(name) record[[paste0(prefix, name)]] %||% record[[name]]
    all <- vctrs::data_frame(
      confidence = as.double(column("confidence")),
      wrong = !(column("right") %||% (record[["credit"]] == 1)),
      unit = record[["group"]] %||% seq_len(NROW(record))
    )
    wanted <- if (is.null(class)) TRUE else column("class") %in% class
    vctrs::vec_slice(all, wanted & !is.na(all$confidence))
  }
  held_out <- verdicts("")
  list(
    held_out = held_out, fitted = verdicts("fitted_"),
    n_items = if (is.null(class)) NROW(record) else nrow(held_out)
  )
}

threshold_caveat <- function(fit) {
  n_groups <- length(unique(fit$held_out[["group"]]))
  sentences(
    "It holds on items like the labelled ones.",
    if (n_groups > 0 && n_groups < min_groups) {
      paste0("It rests on only ", count_of(n_groups, "group"), ".")
    },
    if (is.null(fit$baseline)) {
      unwrap("This fit doesn't record groups or how its labels were drawn;
      refit to have both checked.")
    }
  )
}

labels_advice <- function(curve, error, level, fit) {
  least <- 2 * least_verdicts(error, level)
  n <- max(curve$n, 0)
  more <- function(times) format_count(signif(max(times * fit$n_gold, 10), 2))
  in_groups <- if (has_name(fit$held_out, "group")) " in new groups"
  # The surest few verdicts may all be right by luck.
  curve <- curve[curve$n >= min(max(0.1 * n, 20), n), ]
  hopeful <- curve[curve$error < error, ]
  if (nrow(hopeful) > 0) {
    needed <- pmax(verdicts_needed(hopeful$error, error, level), least)
    best <- which.min(needed / hopeful$worth)
    sprintf(
      "About %s more labels%s may be enough, if the error among the surest %s of
      the verdicts stays at %s.",
      more(max(needed[best] / hopeful$worth[best] - 1, 0.5)),
      sentences(in_groups), as_percent(hopeful$n[best] / n, 0),
      as_percent(hopeful$error[best])
    )
  } else if (n < 20) {
    sprintf(
      "There are too few held-out verdicts to tell. It takes %s more labels%s at
      the least.",
      more(max(least, 20) / max(n, 1) - 1), sentences(in_groups)
    )
  } else {
    best <- curve[which.min(curve$error), ]
    in_reach <- exact_p_value(1 - best$error, best$worth, 1 - error) > 0.1
    sprintf(
      "Even the surest verdicts are wrong %s of the time, so %s. Allow more
      errors, or find better voters.",
      as_percent(best$error),
      if (in_reach) {
        paste("even", more(3), "more labels may not be enough")
      } else {
        "more labels are unlikely to help"
      }
    )
  }
}
