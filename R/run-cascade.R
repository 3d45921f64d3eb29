#' Replay a cascade on votes that you have
#'
#' Gives the verdicts that [run_cascade()] would give if the voters answered as
#' in `panel`, and what they would cost. Votes are read, and a threshold is
#' kept, as by [predict.voteworth_fit()].
#'
#' @param object A cascade from [fit_cascade()].
#' @inheritParams predict.voteworth_fit
#' @param panel New votes, in any form that [predict.voteworth_fit()] takes.
#' @param threshold The row that [choose_threshold()] gave for this cascade, or
#'   a number. An item with a lower confidence keeps its row and gets no answer.
#'   A cascade that was fitted with `error` keeps its own promise by default,
#'   and gives every verdict with `threshold = 0`.
#'
#' @return A tibble with the columns of [corrected_vote()], whose `confidence`
#'   is the chance that the verdict is right, and:
#' * `n_asked`, `cost`: the voters asked, whether or not they voted, and the sum
#'   of their costs.
#' * `agreement`: the chance that all voters would give the same verdict.
#' @export
#' @examples
#' predict(fit_cascade(ten_voters), ten_voters)
predict.voteworth_cascade <- function(object, panel,
                                      ties = c("abstain", "first"),
                                      threshold = NULL, ...) {
  check_no_dots()
  call <- current_env()
  object <- as_cascade(object)
  ties <- match_choice(ties, c("abstain", "first"))
  promise <- as_threshold(threshold, object)
  if (missing(panel)) stop_argument(NULL, "the votes to decide", "panel", call)
  if (inherits(panel, "tbl_lazy")) {
    return(database_cascade(object, panel, ties, promise, function(votes) {
      panel <- encode_for_fit(votes, object, call)
      report_unasked(panel$absent)
      panel
    }))
  }
  decide_batch(panel, object, function(votes) {
    panel <- encode_for_fit(votes, object, call)
    decided <- replay_cascade(panel, object)
    if (length(panel$items) > 1) {
      asked <- object$voters[seq_len(max(decided$n_asked))]
      report_unasked(intersect(asked, panel$absent))
    }
    table <- verdict_table(panel, decided, ties)
    table$n_asked <- decided$n_asked
    table$cost <- cumsum(object$cost)[decided$n_asked]
    table$agreement <- replace(decided$agreement, is.na(table$answer), NA)
    keep_promise(table, decided, decided$lack, object, promise)
  })
}

report_unasked <- function(absent) {
  if (length(absent) > 0) {
    inform_voteworth(
      c(
        "The cascade asks {first_few(absent)}, whom the panel lacks.",
        i = "They count as abstaining. If they are gone for good, refit."
      ),
      "absent_voter"
    )
  }
}

is_cascade <- function(x) inherits(x, "voteworth_cascade")

as_cascade <- function(cascade, call = caller_env()) {
  if (!is_cascade(cascade)) {
    stop_argument(cascade, "a cascade from `fit_cascade()`", "cascade", call)
  }
  cascade <- upgrade(cascade, call)
  voters <- cascade[["voters"]]
  one_a_step <- function(x) length(x) == length(voters) && !anyNA(x)
  rule_fits <- function(rule, step) {
    is.list(rule) && setequal(rule$voters, voters[seq_len(step)]) &&
      is_named(rule$parameters) && all(vapply(rule$parameters, is.double, NA))
  }
  rules_fit <- function(rules) {
    one_a_step(rules) && all(unlist(Map(rule_fits, rules, seq_along(rules))))
  }
  check_fields(c(
    voters = is_complete_text(voters) && length(voters) > 0,
    cost = is.double(cascade[["cost"]]) && one_a_step(cascade$cost),
    stop_at = is.double(cascade[["stop_at"]]) && one_a_step(cascade$stop_at),
    release_at = one_a_step(cascade[["release_at"]]),
    give_up_at = one_a_step(cascade[["give_up_at"]]),
    reliance = has_reliance(cascade),
    rules = rules_fit(cascade[["rules"]]),
    calibrations = rules_fit(cascade[["calibrations"]]),
    open = identical(cascade[["open"]], is.null(cascade[["answers"]]))
  ), call)
  cascade
}

# What choose_threshold(), check_drift() and export_rule() take as `fit`.
as_fit_or_cascade <- function(fit, call = caller_env()) {
  if (is_cascade(fit)) {
    return(as_cascade(fit, call))
  }
  if (!inherits(fit, "voteworth_fit")) {
    stop_argument(fit, "from `fit_vote()` or `fit_cascade()`", "fit", call)
  }
  as_fit(fit, call)
}

# As apply_rule(), with `n_asked`, `agreement` and `lack`. The panel may have
# other voters too.
replay_cascade <- function(panel, cascade) {
  steps <- lapply(seq_along(cascade$voters), function(step) {
    rule <- cascade$rules[[step]]
    list(
      voter = match(cascade$voters[step], panel$voters, nomatch = 0),
      place = match(cascade$voters[seq_len(step)], rule$voters),
      calibration = cascade$calibrations[[step]]$parameters,
      parameters = rule$parameters, stop_at = cascade$stop_at[step],
      release_at = cascade$release_at[step],
      give_up_at = cascade$give_up_at[step],
      sway = cascade$reliance$sway[[step]] %||% double()
    )
  })
  run_core(
    core_replay_cascade, panel, steps, length(cascade$answers),
    cascade$reliance$slack %||% 0,
    task = "Voting"
  )
}

# As new_reliance(), from a `typical` panel of the cascade's voters. `sway` has
# a vector for each step, of the voters who have been asked by then.
with_reliance <- function(cascade, typical) {
  usual <- voter_records(typical)$n_votes > length(typical$items) / 2
  sway <- lapply(cascade$calibrations, function(rule) {
    asked <- seq_along(rule$voters)
    voter_sway(rule)[match(cascade$voters[asked], rule$voters)] * usual[asked]
  })
  cascade$reliance <- list(sway = sway, slack = 0, odds = TRUE)
  cascade$reliance$slack <- mean(replay_cascade(typical, cascade)$lack)
  cascade
}
