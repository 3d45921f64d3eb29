#' Apply a fit or cascade outside R
#'
#' Writes the whole rule as JSON, with the way in which votes are to be read.
#' The weights of `tidy()` are seldom enough to get the same verdicts.
#'
#' The package ships a reference for Python 3.9 or later, one file that needs
#' only the standard library. Copy it from
#' `system.file("python", "voteworth_rule.py", package = "voteworth")`:
#'
#' ```python
#' from voteworth_rule import Rule
#'
#' rule = Rule.load("rule.json")
#' verdict = rule.decide({"a": "pass", "b": "fail", "c": "pass"})
#' ```
#'
#' It gives the verdicts of [predict()][predict.voteworth_fit()], and its
#' confidences to 9 decimals. It keeps the promise that the file holds, and also
#' reads the files of earlier releases. [voteworth-rule-format] defines the file
#' for other languages.
#'
#' @param fit A fit from [fit_vote()] or a cascade from [fit_cascade()].
#' @param file A string: the path to write to. A file that is there is replaced
#'   in one step, so a service never reads half a rule.
#' @param threshold The row that [choose_threshold()] gave for `fit`, or a
#'   number. The file then withholds what `predict()` would withhold with it. A
#'   cascade that was fitted with `error` has its own by default.
#'
#' @return `file`, invisibly.
#' @export
#' @examplesIf rlang::is_installed("jsonlite")
#' file <- export_rule(fit_vote(ten_voters), tempfile(fileext = ".json"))
#' writeLines(head(readLines(file), 16))
export_rule <- function(fit, file, threshold = NULL) {
  fit <- as_fit_or_cascade(fit)
  promise <- as_threshold(threshold, fit)
  if (!is.null(promise)) {
    check_number(promise$threshold, min = 0, max = 1, arg = "threshold")
  }
  check_output_path(if (!missing(file)) file, "rule.json")
  check_installed("jsonlite", "to export a rule.")
  decision <- if (is_cascade(fit)) {
    list(cascade = lapply(seq_along(fit$voters), export_step, fit))
  } else {
    list(
      rule = export_parameters(fit), sway = by_name(fit$reliance$sway, fit)
    )
  }
  json <- jsonlite::toJSON(
    c(
      list(format = "voteworth-rule", version = rule_format_version),
      list(
        encoding = export_encoding(fit), unused = I(as_label(fit$unused)),
        reliance = fit$reliance[c("odds", "slack")]
      ),
      if (!is.null(promise)) list(promise = export_promise(promise, fit)),
      decision
    ),
    auto_unbox = TRUE, digits = I(17), pretty = TRUE
  )
  write_whole(json, file)
  invisible(file)
}

rule_format_version <- 2L

export_encoding <- function(fit) {
  classes <- fit$answers
  if (is.object(classes) || is.character(classes)) {
    classes <- as_label(classes)
  }
  abstain <- clean_label(fit$abstain)
  if (!is.null(classes)) {
    abstain <- c(abstain, clean_label(cast_like(fit$abstain, fit$answers)))
  }
  c(
    list(
      kind = answer_kind(fit)$name, classes = I(classes %||% character()),
      abstain = I(setdiff(as.character(abstain), NA)), repeats = fit$repeats
    ),
    if (fit$open) list(failure = failed_call())
  )
}

# `x` has a value for the first so many of the voters.
by_name <- function(x, fit) {
  set_names(as.list(x), as_label(fit$voters[seq_along(x)]))
}

export_promise <- function(promise, fit) {
  class <- verdict_classes(fit)[promise$class]
  list(threshold = promise$threshold, classes = I(as_label(class)))
}

export_step <- function(step, cascade) {
  list(
    voter = as_label(cascade$voters[step]), cost = cascade$cost[step],
    stop_at = cascade$stop_at[step], release_at = cascade$release_at[step],
    give_up_at = cascade$give_up_at[step],
    sway = by_name(cascade$reliance$sway[[step]], cascade),
    rule = export_parameters(cascade$rules[[step]]),
    calibration = export_parameters(cascade$calibrations[[step]])
  )
}

# The core's flat vectors, with what belongs to a voter under its name.
export_parameters <- function(rule) {
  own <- rule$parameters
  by_voter <- function(x, n_each = length(x) / length(rule$voters)) {
    if (length(x) > 0) {
      voter <- rep(seq_along(rule$voters), rep_len(n_each, length(rule$voters)))
      lapply(unname(split(x, voter)), I)
    }
  }
  finish <- function(form, voters, ...) {
    voters <- Filter(length, c(list(weight = own[["weight"]]), voters))
    entries <- lapply(seq_along(rule$voters), function(at) {
      lapply(voters, `[[`, at)
    })
    list2(
      method = rule$method, form = form, ...,
      voters = set_names(entries, as_label(rule$voters))
    )
  }
  if (has_name(own, "link_score")) {
    curves <- c(
      "link_score", "link_answer", "link_spread", "limits", "interval_level",
      "interval_width"
    )
    knots <- lapply(own[c("knot_vote", "knot_score")], by_voter, own$n_knots)
    limits <- if (!is.null(rule[["score_limits"]])) t(rule$score_limits)
    return(finish(
      "score", c(own["share"], knots, list(scale = by_voter(c(limits)))),
      !!!own[c("base", "gap_variance")],
      !!!lapply(own[intersect(curves, names(own))], I)
    ))
  }
  if (has_name(own, "table")) {
    n_classes <- length(rule$answers)
    table <- by_voter(utils::head(own$table, -n_classes))
    return(finish(
      "table", list(table = lapply(table, matrix, n_classes, byrow = TRUE)),
      intercept = I(utils::tail(own$table, n_classes)),
      keep_unanimous = own$n_labelled == 0
    ))
  }
  if (has_name(own, "none")) {
    return(finish("softmax", NULL, none = own$none))
  }
  finish("share", list(lean = by_voter(own[["lean"]])))
}
