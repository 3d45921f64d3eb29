#' Does the fit still hold?
#'
#' Compares new votes with those at fitting, and names the voter that changed or
#' says that all did. It needs no gold. Where the new items have some, it
#' compares accuracy too.
#'
#' @section Checks:
#' * `"agreement"`: how often the voter agrees with the others. On scores it is
#'   1 less the distance between two voters' scores, each put on a scale from 0
#'   to 1 by its mean and standard deviation at fitting.
#' * `"class_share"`: how often it gives each class. The row shows the class
#'   that moved most. On scores, `"mean"` and `"spread"` (the standard
#'   deviation) take its place.
#' * `"abstention"`: how often it gives no vote, or one that
#'   [predict()][predict.voteworth_fit()] can't use.
#' * `"off_scale"`: how often its score is far off its scale at fitting. A voter
#'   has this row only if that happened.
#' * `"all_voters"`: whether the voters that are not named moved together. The
#'   row shows their agreement.
#' * `"accuracy"`, or on scores `"error"` (the mean absolute error): that of the
#'   verdicts, where `voter` is `NA`, and on classes that of each voter. Labels
#'   count with the weights of their design.
#'
#' A voter's classes and its agreement with each of up to nine others are tested
#' together, allowing for what those others did (Rao's test of additional
#' information). So a row can be flagged though its own mean hardly moved. The
#' voter that best explains a change is named and set aside, and the rest are
#' tested again.
#'
#' @section What to do:
#' When one voter changed, look at its model, prompt and parser, and restore it
#' or refit. When all did, the votes can't say why: the judged system may have
#' become better or worse, or the items or a shared prompt may have changed.
#' Label some new items, and refit. Either way a threshold's promise has lapsed.
#'
#' Voters that all go wrong together, and agree as before, show only in new
#' gold. The test finds any real change once there are enough items, so judge
#' its size by `before` and `after`. Checking every day at `level = 0.95` gives
#' up to one false alarm in 20 days.
#'
#' A fit keeps the votes on an even sample of about 2,000 items, and up to five
#' times as many new items are used.
#'
#' The votes from [run_cascade()] show that something changed, but not what, as
#' a change in an early voter sends other items to the later ones. To find the
#' cause, have all of the cascade's voters answer a few hundred random items,
#' and check those.
#'
#' @param fit A fit from [fit_vote()] or a cascade from [fit_cascade()].
#' @param panel The new votes, in any form that
#'   [predict()][predict.voteworth_fit()] takes but a table in a database. Give
#'   them groups if the fit's panel had any.
#' @param level A number: the probability that no row is flagged when nothing
#'   changed.
#'
#' @return A tibble with a row for each check, which has an `autoplot()` method:
#' * `check`, `voter`, and for `"class_share"` the `class`.
#' * `before`, `after`: the figure at fitting and on the new items.
#' * `p_value`: adjusted for the number of tests, by Bonferroni's rule.
#' * `drifted`: whether `p_value` is below `1 - level`.
#' * `note`: what a flag means, or why `p_value` is `NA`.
#' @seealso `vignette("production")`, which has results on real panels.
#' @export
#' @examples
#' set.seed(1)
#' accuracy <- c(a = 0.85, b = 0.8, c = 0.75, d = 0.7)
#' fit <- fit_vote(simulate_panel(500, accuracy, n_gold = 100))
#' changed <- simulate_panel(300, replace(accuracy, "b", 0.55), n_gold = 0)
#' drift <- check_drift(fit, changed)
#' drift
#' autoplot(drift)
check_drift <- function(fit, panel, level = 0.95) {
  call <- current_env()
  fit <- as_fit_or_cascade(fit)
  check_number(level, min = 0.5, max = 0.9999)
  if (missing(panel)) stop_argument(NULL, "the new votes", "panel", call)
  require_baseline(fit, "Checking for drift", call)
  panel <- encode_for_fit(panel, fit, call, gold = TRUE)
  warn_pooled(panel$by, "Check one slice at a time, or ungroup the votes.")
  warn_lost_groups(fit$baseline, panel)
  samples <- list(
    before = typical_items(fit$baseline),
    after = take_items(
      panel, spread_items(seq_along(panel$items), 5 * sample_size(panel))
    )
  )
  live <- is_cascade(fit) && lacks_unasked_votes(samples, fit)
  votes_used <- function(panel) {
    if (live) votes_asked(panel, fit) else panel
  }
  samples <- lapply(samples, votes_used)
  votes <- drift_votes(samples)
  plain <- vctrs::vec_rbind(
    abstention_rows(samples), off_scale_rows(panel, fit$n_items),
    accuracy_rows(fit, panel, votes_used)
  )
  n_tests <- sum(!is.na(plain$p_value)) + length(fit$voters) + 1
  plain$p_value <- plain$p_value * n_tests
  lost <- is_about_gaps(plain) & plain$p_value < 1 - level
  votes$failing <- which(fit$voters %in% plain$voter[which(lost)])
  rows <- vctrs::vec_rbind(answer_rows(votes, n_tests, 1 - level), plain)
  drift_table(rows, fit, level, live)
}

warn_lost_groups <- function(baseline, panel) {
  if (!is.null(baseline$group) && is.null(panel$group)) {
    warn_voteworth(
      c(
        "The fit's items came in groups, and the new ones have none.",
        i = "They are taken to vary as much as the fit's did. Pass
        {.arg group} for a better test."
      ),
      "no_groups"
    )
  }
}

# A panel of the cascade's voters with only the votes that it asks for, and each
# item's `n_asked`.
votes_asked <- function(panel, cascade) {
  votes <- list_votes(panel)
  panel$n_asked <- replay_cascade(panel, cascade)$n_asked
  panel$votes <- store_votes(
    votes[votes$voter <= panel$n_asked[votes$item], ],
    length(panel$items), length(panel$voters), length(panel$answers)
  )
  panel
}

# Whether the new votes come from a run of the cascade, and not from asking all.
lacks_unasked_votes <- function(samples, cascade) {
  filled <- vapply(samples, function(panel) {
    asked <- votes_asked(panel, cascade)
    n_unasked <- sum(length(panel$voters) - asked$n_asked)
    share(count_votes(panel) - count_votes(asked), n_unasked)
  }, 1)
  isTRUE(filled[["after"]] < 0.9 * filled[["before"]])
}

drift_table <- function(rows, fit, level, live) {
  rows$p_value <- pmin(rows$p_value, 1)
  drifted <- !is.na(rows$p_value) & rows$p_value < 1 - level
  reason <- first_reason(
    "There is nothing to test: too few votes or groups, or no variation." =
      is.na(rows$p_value),
    "The verdicts' accuracy changed." = drifted & is.na(rows$voter) &
      rows$check != "all_voters",
    "This voter gave no vote." = drifted & is_down(rows),
    "This voter's scores left their scale." =
      drifted & rows$check == "off_scale",
    "This voter's share of missing votes changed." =
      drifted & is_about_gaps(rows),
    !!common_cause := drifted & moved_together(rows, drifted),
    "This voter changed." = drifted
  )
  note <- ifelse(drifted & !is.na(rows$note), paste(reason, rows$note), reason)
  rows$note <- ifelse(drifted | is.na(rows$note), note, rows$note)
  if (live) rows$note[drifted & hides_cause(rows)] <- unknown_cause
  rows <- vctrs::df_list(rows[1:6], drifted = drifted, note = rows$note)
  sorted <- order(match(rows$voter, fit$voters), na.last = FALSE)
  new_result(lapply(rows, `[`, sorted), "drift", level = level, live = live)
}

# The rows of a running cascade in which one voter's change moves others.
hides_cause <- function(rows) {
  rows$check != "abstention" & !(rows$check == "accuracy" & is.na(rows$voter))
}

unknown_cause <- unwrap("A cascade's own votes can't show the cause. Have all
  its voters answer a few hundred random items, and check those.")

common_cause <- unwrap("The voters changed together. A better or worse system
  does that, and so does a change in the items or in a shared prompt. Label some
  new items to tell which.")

is_about_gaps <- function(rows) rows$check %in% c("abstention", "off_scale")

is_down <- function(rows) rows$check == "abstention" & rows$after %in% 1

# Voters that fail together, as in an outage, say nothing of what they judge.
moved_together <- function(rows, drifted) {
  drifted <- drifted & !is_about_gaps(rows)
  named <- setdiff(rows$voter[drifted], NA)
  any(drifted & rows$check == "all_voters") ||
    length(named) > max(length(setdiff(rows$voter, NA)) / 2, 1)
}
