#' Which verdicts can go out unchecked?
#'
#' Finds the lowest confidence at which the share of wrong verdicts can be
#' promised to stay within `error`. Pass the row to
#' [predict()][predict.voteworth_fit()], and send the items below it to a
#' person.
#'
#' @details
#' A threshold read off the held-out accuracy is too low about as often as too
#' high. So thresholds are tested in a fixed order, from strict to lax, with the
#' exact binomial test, until one fails (Angelopoulos et al. 2021). The order
#' starts where the confidences alone say that a test is likeliest to pass, and
#' a part of the allowed risk is kept for later starts. A threshold that passes
#' for a stricter error counts too, so a laxer error never keeps fewer items.
#'
#' A threshold must pass on the held-out verdicts and on those of the fit
#' itself. Items with the same votes pass or fail together in use, while the
#' folds would split them. Items of one group count for as many independent ones
#' as the spread between the groups shows, and labels count with the weights of
#' their design. Confidence only has to rank the items, so any method can be
#' used.
#'
#' @section What the promise needs:
#' * It holds on items like the panel's, for as long as the voters stay the
#'   same. [check_drift()] watches for that. Where the labels can't stand for
#'   the panel, nothing is promised.
#' * An item that lacks a usual voter goes out only if that vote could not have
#'   brought it below the threshold. See [predict.voteworth_fit()].
#' * It is about the long run. One batch may have more errors.
#' * It is approximate, as the labels also served to fit the rule.
#'   `vignette("production")` says how often it failed on real panels.
#'
#' @param fit A fit from [fit_vote()] or a cascade from [fit_cascade()], with
#'   gold. On scores the gold must be 0 or 1, and a verdict is the likelier of
#'   the two.
#' @param error A number between 0 and 1: the share of the verdicts that may be
#'   wrong.
#' @param level A number: the probability with which the promise is to hold.
#' @param class One of the fit's classes. The promise is then about the verdicts
#'   for that class, and is one of precision. No other class goes out under it.
#'
#' @return A tibble with one row:
#' * `threshold`: `Inf` where nothing can be promised. `predict()` refuses such
#'   a row.
#' * `coverage`: the share of the items that reach it. With `class`, it is a
#'   share of the verdicts for that class.
#' * `error`, `upper`: the held-out share of wrong verdicts among those, and its
#'   upper limit.
#' * `n_items`: the labelled items from which `coverage` is taken.
#' * `n_more`: where nothing can be promised, about how many more labels are
#'   likely to change that. It is `NA` if ten times as many in all may not.
#' * `class`, `fit`: what the promise is about. Another fit refuses the row.
#' * `note`: what to mind, or what would help.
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
#' predict(fit, simulate_panel(8, accuracy), threshold = promise)
choose_threshold <- function(fit, error, level = 0.9, class = NULL) {
  call <- current_env()
  fit <- as_fit_or_cascade(fit)
  if (missing(error)) stop_argument(NULL, "a number", "error", call)
  check_promise(error, level)
  if (fit$n_gold == 0) require_gold(list(), "A threshold")
  require_confidence(fit, call)
  if (!is.null(class)) {
    class <- match_class(class, fit, call)
    require_baseline(fit, "A threshold for one class", call)
  }
  verdicts <- labelled_verdicts(fit)
  if (!is.null(class)) verdicts <- verdicts[verdicts$class %in% class, ]
  curves <- error_curves(fit, class, level)
  row <- tibble(
    threshold = Inf, coverage = 0, error = NA_real_, upper = NA_real_,
    n_items = nrow(verdicts), n_more = NA_real_,
    class = as_label(verdict_classes(fit)[class])[1], fit = fit_id(fit)
  )
  promised <- function(error) {
    at <- laxest_threshold(curves, error, level, isTRUE(fit$calibrated))
    best <- curves$held_out[at, ]
    best$coverage <- best$weight / sum(verdicts$weight)
    best$upper <- exact_upper(best$error, best$worth, level)
    best
  }
  if (!is.null(fit[["gap"]])) {
    return(no_promise(row, gap_note(fit$gap)))
  }
  best <- promised(error)
  if (nrow(best) == 0) {
    outlook <- labels_outlook(curves$held_out, error, level)
    row$n_more <- signif(max((outlook$times - 1) * fit$n_gold, 10), 2)
    return(no_promise(
      row, cascade_advice(fit, error),
      labels_advice(outlook$code, row$n_more, fit),
      laxer_advice(promised, error)
    ))
  }
  row[1:4] <- best[names(row)[1:4]]
  row$note <- threshold_caveat(fit)
  row
}

check_promise <- function(error, level, call = caller_env()) {
  check_number(error, min = 0, max = 1, call = call)
  if (error %in% 0:1) stop_argument(error, "between 0 and 1", "error", call)
  check_number(level, min = 0.5, max = 0.9999, call = call)
}

require_baseline <- function(fit, purpose, call) {
  if (is.null(fit[["baseline"]])) {
    stop_voteworth(
      c(
        "{purpose} needs a record that earlier versions of voteworth didn't
        keep in a fit.",
        i = "Refit with {.fn fit_vote} on the same panel."
      ),
      "refit",
      call = call
    )
  }
}

no_promise <- function(row, ...) {
  row$note <- unwrap(sentences("Nothing can be promised.", ...))
  row
}

threshold_caveat <- function(fit) {
  n_groups <- length(unique(fit$held_out[["group"]]))
  sentences(
    "It holds on items like those of the fit's panel.",
    if (n_groups > 0 && n_groups < min_groups) {
      paste0("It rests on only ", count_of(n_groups, "group"), ".")
    },
    if (is.null(fit$baseline)) {
      unwrap("This fit doesn't record groups or how its labels were drawn;
      refit to have both checked.")
    }
  )
}

# With fewer independent verdicts, their errors say next to nothing.
min_verdicts <- 20

cascade_advice <- function(fit, error) {
  if (is_cascade(fit) && !has_name(fit, "aim")) {
    sprintf(
      "Refit with `fit_cascade(error = %s)`, which promises what all voters
      can. The rest of this note is about the cascade as it is.",
      as_label(error)
    )
  }
}

# What more labels would do, as a `code`, and how many `times` as many to have.
labels_outlook <- function(curve, error, level) {
  n <- max(curve$planned, 0)
  if (n < min_verdicts) {
    wanted <- max(3 * least_verdicts(error, level), 2 * min_verdicts)
    return(list(code = "too_few", times = wanted / max(n, 1)))
  }
  chances <- passing_chances(curve, error, level)
  times <- label_multiples[chances >= 0.75][1]
  code <- first_reason(
    likely = !is.na(times), unknown = max(chances) >= 0.1, unlikely = TRUE
  )
  list(code = code, times = times)
}

labels_advice <- function(code, n_more, fit) {
  grouped <- has_name(fit$held_out, "group")
  labels <- sentences(
    format_count(n_more), "more labels", if (grouped) "in new groups"
  )
  switch(code,
    too_few = paste0("There are too few verdicts to tell. Add ", labels, "."),
    likely = paste("About", labels, "are likely to be enough."),
    unknown = "The surest verdicts are wrong about that often, so more labels
      may or may not help.",
    unlikely = "Even the surest verdicts are wrong more often than that, so more
      labels are unlikely to help."
  )
}

# The strictest whole percentage at which a tenth of the items would go out.
laxer_advice <- function(promised, error) {
  laxer <- Filter(function(own) own > error, 1:50 / 100)
  found <- Find(function(own) any(promised(own)$coverage >= 0.1), laxer)
  if (!is.null(found)) {
    sprintf(
      "As it is, `error = %s` would keep %s.",
      as_label(found), as_percent(promised(found)$coverage, 0)
    )
  }
}
