#' The format of an exported rule
#'
#' [export_rule()] writes one JSON object in UTF-8. This page defines version 1.
#' A reader should refuse a `format` other than `"voteworth-rule"` or a
#' `version` that it doesn't know, and ignore fields that it doesn't know.
#'
#' The object has an `encoding`, and a `rule` for a fit or a `cascade`.
#' `unused` names the voters of the fit's panel that the rule does without.
#'
#' @section Encoding:
#' * `kind`: `"closed"`, `"open"` or `"score"`.
#' * `classes`: for a closed panel, the classes in the order that settles ties.
#' * `abstain`: the labels that mean no vote, beside null and blank text.
#' * `repeats`: what several votes of one voter are, as in [vote_panel()]. With
#'   `"voters"`, the votes of `a` go to `a.1`, `a.2` and so on, and the first to
#'   `a` if the rule has no `a.1`.
#'
#' An answer's **label** is its text in Unicode's form NFC, with U+00A0 as a
#' space and U+2212 as a hyphen, and without ASCII white space at its ends. A
#' whole number is written in full, another with 15 significant digits, and a
#' logical as `TRUE` or `FALSE`. Open answers are equal if their labels are.
#'
#' A label's **key** is found in three steps:
#' 1. Fold its case, as Unicode defines it.
#' 1. Up to six times, take off one pair of asterisks, backticks or quotes, or
#'    `[[ ]]`, or brackets around a single letter, or else one final full stop.
#' 1. Write `.5` as `0.5`, drop trailing zeros after a decimal point and then
#'    the point, and write `true` and `false` as `1` and `0`.
#'
#' On closed panels and scores, an answer is the abstention or class with its
#' label, or else with its key. Any other answer is an *unseen class* on a
#' closed panel, and must be a number on scores. The Python reference has the
#' exact patterns.
#'
#' @section Rule:
#' `voters` has an object for each voter, under its name. Other voters are
#' ignored, and an item without votes has no verdict. `method` is for
#' information, and `form` says how to compute:
#'
#' * `"share"`: a vote counts for its voter's `weight`, times the voter's `lean`
#'   for that class if it has one. An answer's confidence is its share of the
#'   total, and votes that count for 0 are left out.
#' * `"softmax"`: an answer's score is the sum of its voters' `weight`. The
#'   confidences are the softmax of these scores together with `none`, the score
#'   for no answer being right.
#' * `"table"`: the classes' scores start at `intercept`, and a vote for class
#'   `i` adds row `i` of its voter's `table`. An unseen class scores the least
#'   of those plus its voters' `weight`, each taken as at least 0. With
#'   `keep_unanimous`, an answer that has all the votes is raised to at least
#'   1e-6 above every other. The confidences are the softmax of the scores.
#'
#' The verdict is the answer with the highest confidence. Those within a factor
#' of 1 - 1e-10 of it are tied, and the first wins: classes in their order, then
#' other answers by value, or by code point if any is text. A confidence reaches
#' a threshold if it comes within the same factor. An unseen class reaches no
#' threshold above 0.
#'
#' * `"score"`: write `f(x, y, at)` for the straight lines through the points
#'   `x` and `y`, flat beyond their ends. Over the voters who voted, `d` is
#'   `base` plus the sum of `share`, and `s` is the sum of
#'   `weight * f(knot_vote, knot_score, vote)`, over `d`. There is no answer
#'   unless `d` is positive. The answer is `f(link_score, link_answer, s)`. If
#'   the rule has an `interval_width`, the interval reaches
#'   `f(interval_level, interval_width, level)` times the root of
#'   `f(link_score, link_spread, s)^2 + gap_variance * max(1 / d - 1, 0)` to
#'   either side. All three are kept within `limits`.
#'
#' @section Cascade:
#' A list of steps, each with a `voter`, its `cost`, `stop_at`, and two rules:
#' `rule` and `calibration`. Ask the step's voter. If it abstains, the verdict
#' stays as it was. Otherwise apply `rule` to all votes so far, and stop if the
#' confidence reaches `stop_at` and the verdict is no unseen class. The
#' verdict's `probability`, to which a threshold applies, is the confidence that
#' `calibration` has in that answer.
#'
#' @name voteworth-rule-format
NULL
