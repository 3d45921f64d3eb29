#' Audit a panel
#'
#' Asks every question that the panel's data can answer, and says in plain words
#' what the panel is worth, what is wrong with it, and what to do.
#' `vignette("reading-an-audit")` explains each figure. Call [set.seed()] to
#' repeat the intervals and the folds.
#'
#' @section Findings:
#' Each `code` is raised when:
#'
#' * `majority_bloc`: a bloc, or one source of several, has over half of the
#'   voters.
#' * `single_voter_better`: one voter beats the majority; a warning only if it
#'   was picked in advance and its interval says so.
#' * `inert`: all voters have one source, or all weights are equal.
#' * `binary_weights`: there are two classes, so shared-error weights say
#'   nothing.
#' * `shared_mistakes`: the interval of the effective votes, within gold classes
#'   on a closed panel, is under 80% of the voters.
#' * `shared_leniency`: the interval of `"conditional"` is above that of
#'   `"error"`.
#' * `constant_better`: always giving the commonest class beats the majority; a
#'   warning only if its interval says so.
#' * `overconfident`: the majority's vote share is above its accuracy, by 5
#'   points and beyond chance.
#' * `selected_gold`: on a partly labelled open panel with shared mistakes, some
#'   voter is right on every labelled item.
#' * `at_chance`: a voter is surely worse than guessing, or can't be told from
#'   it and is surely within 15 points.
#' * `constant_voter`: a voter gives one answer 20 times or more, and no other.
#' * `heavy_abstention`: a voter answers under 80% of the items.
#' * `minority_vote`: some item is decided by under half of the voters.
#' * `no_vote`: some item has no vote.
#' * `many_ties`: over 5% of the items are tied.
#' * `stray_class`: one of three or more classes is never gold or the plurality,
#'   and has under 3% of an even share of the votes. Other findings don't count
#'   it as a class.
#' * `ordered_scores`: the classes are an ordered factor, or numbers that voters
#'   miss mostly by one step.
#' * `few_items`, `few_labels`, `few_groups`: there are under 100 items or
#'   labels, or under 20 groups.
#' * `favoured_system`: with `by`, the vote surely overrates or underrates a
#'   slice more than the others, also among items of equal gold.
#' * `no_gold`, `no_sources`: these are missing.
#'
#' @inheritParams effective_votes
#' @param resamples A whole number of bootstrap resamples, at least 20.
#' @param by A character vector of item columns, such as `"system"`, whose
#'   slices get a leaderboard. The default is the columns of a
#'   [dplyr::group_by()]. The rest of the audit is of all items.
#' @param value For the leaderboard, as in [estimate_mean()]. Without it,
#'   classes that are words are ranked by the share of one, such as `"pass"`,
#'   which the audit names.
#'
#' @return A `voteworth_audit`: a list whose tables are `NULL` where the panel
#'   lacks what they need.
#' * `findings`: a `code`, a `severity` (`"note"` or `"warning"`) and a
#'   `message` for each.
#' * `verdict`: the printed answers, a `topic` and a `message` for each.
#' * `recommendation`: one row with the `voters` and `method` to use, the
#'   `accuracy` and the `gain` over the whole panel's majority to expect,
#'   `gain_lower`, `gain_upper` and a `message`. It is the smallest selection
#'   within a point of the best cross-validated accuracy, if its interval rules
#'   out a loss of 2 points. Otherwise it is all voters, with [fit_vote()] if
#'   that gains anything and the majority if not.
#' * The results of [shared_errors()] (against gold if there is any),
#'   [voter_metrics()], [panel_agreement()],
#'   [voter_blocs()], [effective_votes()], [voter_influence()],
#'   [voter_weights()], [corrected_vote()], [fit_vote()], [compare_votes()],
#'   [select_voters()] (up to 7 voters) and [estimate_rate()], under those
#'   names.
#' * With `by`, the results of [estimate_mean()] and, with simultaneous
#'   intervals, [estimate_difference()]. `favoured_slices` has a row for each
#'   `slice` on which the vote's error stands out, with its `excess` over the
#'   error on the others, from `lower` to `upper`.
#' * `source_contrast`: the mean of each pair `measure` for pairs of the
#'   `same_source` and `cross_source`, and their `difference` with its interval.
#' * `condorcet`: three figures with intervals. `independent_accuracy` is the
#'   majority's accuracy, by simulation, if each voter kept its answers given
#'   gold but erred independently. `condorcet_gap` is that minus the real
#'   accuracy. Both are `NA` where a voter has on average under 8 labels in a
#'   class. `unanimous_wrong` is how often the answer is wrong when two or more
#'   vote and all agree.
#' * `panel_size`: for each `size`, the `accuracy` of the majority of that many
#'   random votes of an item, `accuracy_independent`, `effective_votes` and a
#'   `note`.
#' * `panel`: one row that describes the panel, with the largest source's
#'   `source_share` of the voters. Of its `n_classes`, `n_stray` are stray.
#' @seealso [report_panel()] for the audit as a web page.
#' @export
#' @examples
#' set.seed(1)
#' audit <- audit_panel(ten_voters)
#' audit
#' audit$findings
audit_panel <- function(panel, resamples = 1000, level = 0.95, by = NULL,
                        value = NULL) {
  check_number(resamples, min = 20, whole = TRUE)
  check_interval(resamples, level)
  panel <- as_panel(panel, sliced = TRUE, by = by)
  by <- by %||% panel$by
  panel["by"] <- list(NULL)
  call <- current_env()
  # The audit says these once, as findings.
  audit <- withCallingHandlers(
    {
      systems <- system_tables(panel, by, value, level, call)
      c(audit_tables(panel, resamples, level), systems)
    },
    voteworth_warning_few_groups = function(cnd) cnd_muffle(cnd),
    voteworth_warning_selected_gold = function(cnd) cnd_muffle(cnd)
  )
  findings <- audit_findings(audit, panel)
  structure(
    c(
      list(
        format_version = format_version,
        verdict = audit_verdict(audit, panel),
        findings = findings,
        recommendation = recommend(audit, panel, findings)
      ),
      audit
    ),
    class = "voteworth_audit"
  )
}
