#' Audit a panel
#'
#' Asks every question that the panel's data can answer, and says in plain words
#' what the panel is worth, what is wrong with it, and what to do.
#' `vignette("reading-an-audit")` explains each figure. Call [set.seed()] to
#' repeat the intervals and the folds.
#'
#' @section Recommendation:
#' Every choice is held against the majority of all voters and, with classes,
#' against the *constant*: asking nobody and always giving the commonest class.
#' The first of these that applies is recommended:
#'
#' 1. Where the labels don't stand for all items, what would settle that: saying
#'    with `labelled` in [vote_panel()] how they were chosen, or adding so many
#'    to the strata that have none. No accuracy is given.
#' 2. Labelling more items, if there are under 20 labels, or they are all of one
#'    class. No accuracy is given.
#' 3. The constant, if the votes carry no signal or no vote is more accurate.
#' 4. No voter and more labels, if these can't tell the votes from guesses.
#' 5. The smallest selection within a point of the best cross-validated
#'    accuracy, if its intervals rule out a loss of 2 points against the
#'    majority and the constant.
#' 6. All voters, with [fit_vote()] or the majority.
#'
#' Where all voters have one source and no choice among them is shown to gain,
#' the advice is how many samples to ask for, and `voters` has the first ones.
#' If only items on which some voter is right have gold, the voters are chosen
#' in the same way, and no accuracy is given.
#' `vignette("reading-an-audit")` says how often that goes wrong in simulation.
#'
#' On scores, the correlation with gold stands for accuracy and the plain mean
#' for the majority. There is no constant: where the scores carry no signal, the
#' advice is to use none of the voters.
#'
#' @section Findings:
#' Each `code` is raised when:
#'
#' * `selected_gold`: the labels don't stand for all items, as [vote_panel()]
#'   found when it made the panel.
#' * `thin_strata`: a stratum has under 5 labels; a warning if those with none
#'   hold over 1% of the items.
#' * `one_class_gold`: all labels are of one class. With this, chosen labels or
#'   under 20, the audit draws no finding on the voters from them.
#' * `no_signal`: by balanced accuracy, no voter and not their average differs
#'   from guessing at the 1% level, and the average is surely within 15 points.
#'   It takes 50 labels, on scores too.
#' * `at_chance`: by balanced accuracy, a voter is surely worse than guessing,
#'   or can't be told from it and is surely within 15 points. Both findings
#'   leave out classes with under 5 labels.
#' * `biased_voter`: a voter who is not at chance gives one class on 10 points
#'   more of the items than gold does, and is surely 10 points more accurate on
#'   that class than on the rest.
#' * `majority_bloc`: a bloc, or one source of several, has over half of the
#'   voters. Without usable labels the bloc's members may differ on up to 25% of
#'   the items, and the finding counts the items on which the rest outvote it.
#' * `single_voter_better`: one voter beats the majority and the constant; a
#'   warning only if it was picked in advance and its intervals say so.
#' * `inert`: all voters have one source, which is a warning, or all weights are
#'   equal, which is no fault of the panel.
#' * `binary_weights`: there are two classes, so shared-error weights say
#'   nothing.
#' * `shared_mistakes`: the interval of the effective votes, within gold classes
#'   on a closed panel, is under 80% of the voters.
#' * `shared_leniency`: the interval of `"conditional"` is above that of
#'   `"error"`.
#' * `constant_better`: always giving the commonest class beats the majority; a
#'   warning only if its interval says so.
#' * `overconfident`: the majority's vote share is above its accuracy, by 5
#'   points and beyond chance; a warning if surely by 5 points.
#' * `constant_voter`: a voter gives one answer 20 times or more, and no other.
#' * `heavy_abstention`: a voter answers under 80% of the items.
#' * `minority_vote`: some item is decided by under half of the voters. Neither
#'   is raised for a crowd: six or more voters who mostly see a part of the
#'   items, so that the average item has at most half of them.
#' * `no_vote`: some item has no vote.
#' * `many_ties`: over 5% of the items are tied.
#' * `stray_class`: one of three or more classes is never gold or the plurality,
#'   and has under 3% of an even share of the votes. Other findings don't count
#'   it as a class.
#' * `ordered_scores`: the classes are an ordered factor, or numbers that voters
#'   miss mostly by one step.
#' * `few_items`, `few_labels`, `few_groups`: there are under 100 items or
#'   labels, which is a warning under 20, or there are under 20 groups.
#' * `several_questions`: with `within`, the voters are audited on all questions
#'   together.
#' * `favoured_system`: with `by`, the vote surely overrates or underrates a
#'   slice more than the others, also among items of equal gold.
#' * `no_gold`, `no_sources`: these are missing.
#'
#' Scores raise none of the codes that speak of classes, ties or shared-error
#' weights. They have these in their own way:
#'
#' * `reversed_voter`: a voter's correlation with gold is negative, by a test at
#'   the 1% level that allows for the number of voters. That is a warning unless
#'   it holds for all. Where the labels don't tell, it is a note on a voter that
#'   runs against the others.
#' * `no_signal`: no voter and no vote can be shown to follow gold, and the
#'   correlation of the plain mean is surely under 0.35.
#' * `at_chance`: a voter's correlation can't be told from 0, and is surely
#'   within 0.35 of it.
#' * `outlying_scores`: a few of a voter's scores are above its others by three
#'   times their range.
#' * `constant_voter`: a voter gives one score on every item.
#'
#' @inheritParams effective_votes
#' @param resamples A whole number of bootstrap resamples, at least 20.
#' @param by A character vector of item columns whose slices get a leaderboard,
#'   or `character()` for none. The default is the columns of a
#'   [dplyr::group_by()], or else one named like `system` or `model`. Failing
#'   those, battles between columns such as `model_a` and `model_b` are ranked
#'   by [estimate_strength()]. The rest of the audit is of all items.
#' @param within For the leaderboard, as in [estimate_mean()]. The default is a
#'   column named `criterion`, `aspect` or `dimension`.
#' @param text A character vector of item columns to show with the items to
#'   review, or `TRUE` for all. Without it that list has no text: no column but
#'   the slices', no open answers, and positions in place of ids that read as
#'   sentences.
#' @param value For the leaderboard, as in [estimate_mean()]. Without it,
#'   classes that are words are ranked by the share of one, such as `"pass"`,
#'   which the audit names.
#'
#' @return A `voteworth_audit`: a list whose tables are `NULL` where the panel
#'   lacks what they need.
#' * `findings`: a `code`, a `severity` (`"note"` or `"warning"`) and a
#'   `message` for each. `brief` is its first part, `plain` all but the R code,
#'   and `hint` that code.
#' * `verdict`: the audit's answers in words, a `topic` and a `message` for
#'   each.
#' * `recommendation`: one row with the `voters` and `method` to use, and a
#'   `message`. It has the `accuracy` to expect, from `lower` to `upper`, the
#'   `constant_accuracy`, and the `gain` over the whole panel's majority and the
#'   `gain_over_constant`, with intervals. Where it is to ask nobody, `voters`
#'   is empty, `method` is `"commonest_class"`, `answer` is that class as text,
#'   and there is no gain. Scores have `correlation` in place of `accuracy`.
#'   `code` is `"say_design"`, `"label_strata"`, `"label"`, `"constant"`,
#'   `"none"`, `"unproven"` or `"vote"`, and `n_more` the labels to add.
#' * The results of [shared_errors()] (against gold if there is any),
#'   [voter_metrics()], [panel_agreement()],
#'   [voter_blocs()], [effective_votes()], [voter_influence()],
#'   [voter_weights()], [corrected_vote()], [fit_vote()], [compare_votes()],
#'   [select_voters()] (up to 7 voters) and [estimate_rate()], under those
#'   names. On scores, `predict` has each item's score in place of
#'   `corrected_vote`. `review_items` has the first 20 of [review_items()].
#'   Past 60,000 unlabelled items, and 400 for each label, the comparison, the
#'   selection and the rates see an even sample of half that many.
#' * `samples`: for each `source` that has `n_samples` of two or more, the
#'   fewest that come within a point of all of them: an `estimate`, from `lower`
#'   to `upper`. `with_one` and `with_all` are the plain vote's accuracy or
#'   correlation, and `gain` their difference, with an interval. `with_enough`
#'   is the figure of those fewest, and `loss` what they give up. A sample that
#'   gave no vote is paid for.
#' * `labels_to_add`: for each stratum with under 5 labels, its `name`,
#'   `n_items`, `n_labels` and the `n_more` to add.
#' * `voter_profile`: without usable labels, the rows that [voter_metrics()] has
#'   on a panel without gold.
#' * With `by`, the results of [estimate_mean()] and, with simultaneous
#'   intervals, [estimate_difference()]. `favoured_slices` has a row for each
#'   `slice` on which the vote's error stands out, with its `excess` over the
#'   error on the others, from `lower` to `upper`. `voter_bias` has the `"bias"`
#'   rows of [voter_metrics()] for each slice.
#' * `voter_signal`: what `at_chance` and `biased_voter` rest on. For each
#'   voter, its `balanced_accuracy` with an interval and the `chance` level, and
#'   any class that it `favours`, with its `class_share` and the `gold_share`.
#' * `source_contrast`: the mean of each pair `measure` for pairs of the
#'   `same_source` and `cross_source`, and their `difference` with its interval.
#' * `condorcet`: three figures with intervals. `independent_accuracy` is the
#'   majority's accuracy, by simulation, if each voter kept its answers given
#'   gold but erred independently. `condorcet_gap` is that minus the real
#'   accuracy. Both are `NA` where a voter has on average under 8 labels in a
#'   class. `unanimous_wrong` is how often the answer is wrong when two or more
#'   vote and all agree.
#' * `panel_size`: for each `size`, the `accuracy` of the majority of that many
#'   random voters, `accuracy_independent`, `effective_votes` and a
#'   `note`.
#' * `panel`: one row that describes the panel, with the largest source's
#'   `source_share` of the voters and the majority's `tied_share` of the items.
#'   Of its `n_classes`, `n_stray` are stray.
#'   `label_fault` is `"selected"`, `"few"`, `"one_class"`, `"solved_only"` or
#'   `NA`, and `signal` is `"shown"`, `"unproven"`, `"none"` or `NA`.
#' @seealso [print.voteworth_audit()] for the print and `tidy()`, and
#'   [report_panel()] for the audit as a web page.
#' @export
#' @examples
#' set.seed(1)
#' audit <- audit_panel(ten_voters)
#' audit
#' audit$findings
audit_panel <- function(panel, resamples = 1000, level = 0.95, by = NULL,
                        value = NULL, within = NULL, text = NULL) {
  check_number(resamples, min = 20, whole = TRUE)
  check_interval(resamples, level)
  call <- current_env()
  panel <- as_audited_panel(panel, by, within, call)
  keys <- system_keys(panel, by, within, value)
  shown <- shown_text(panel, text, unlist(keys, use.names = FALSE), call)
  panel["by"] <- list(NULL)
  # The audit says this once, as a finding.
  audit <- withCallingHandlers(
    {
      systems <- system_tables(panel, keys, value, level, call)
      c(audit_tables(panel, resamples, level, shown), systems)
    },
    voteworth_warning_few_groups = function(cnd) cnd_muffle(cnd)
  )
  structure(
    c(
      list(
        format_version = format_version,
        verdict = audit_verdict(audit, panel),
        findings = audit_findings(audit, panel),
        recommendation = recommend(audit, panel)
      ),
      audit
    ),
    class = "voteworth_audit"
  )
}

as_audited_panel <- function(panel, by, within, call = caller_env()) {
  named <- list(by = by, within = within)
  for (arg in names(Filter(length, named))) {
    if (!is_complete_text(named[[arg]])) {
      stop_argument(named[[arg]], "names of columns", arg, call)
    }
  }
  as_panel(panel, call, sliced = TRUE, by = if (length(by) > 0) c(by, within))
}

# What the items to review may show, as review_rows() takes it.
shown_text <- function(panel, text, keys, call) {
  if (isTRUE(text)) {
    return(list(text = TRUE, columns = panel$item_data))
  }
  if (isFALSE(text)) text <- NULL
  if (!is.null(text)) item_columns(panel, text, "text", call)
  shown <- c(keys, text)
  list(
    text = text,
    columns = if (length(shown) > 0) item_columns(panel, shown, "by", call)
  )
}
