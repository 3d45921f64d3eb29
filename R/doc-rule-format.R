#' The format of an exported rule
#'
#' [export_rule()] writes one JSON object in UTF-8. This page defines version 2.
#' A reader should refuse a `format` other than `"voteworth-rule"` or a
#' `version` that it doesn't know, and ignore fields that it doesn't know.
#'
#' The object has an `encoding`, and a `rule` for a fit or a `cascade`.
#' `unused` names the voters of the fit's panel that the rule does without. It
#' has a `reliance`, and may have a `promise`. Version 1 lacks those two, and
#' `failure`, `sway`, `scale`, `release_at` and `give_up_at`. It is read in the
#' same way.
#'
#' @section Encoding:
#' * `kind`: `"closed"`, `"open"` or `"score"`.
#' * `classes`: for a closed panel, the classes in the order that settles ties.
#' * `abstain`: the labels that mean no vote, beside null and blank text.
#' * `failure`: for open answers, a regular expression. An answer is no vote if
#'   this matches its runs of letters and digits, case-folded and joined by
#'   single blanks.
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
#' 1. Fold its case, as Unicode defines it, and write the full-width forms
#'    U+FF01 to U+FF5E as ASCII.
#' 1. Up to six times, take off one pair of asterisks, backticks or quotes, or
#'    `[[ ]]`, or brackets around a single letter, or else one final full stop.
#' 1. If that leaves a decimal number below 1e15 in size, such as `02`, `+.5` or
#'    `2e3`, write it as a number's label. `true` and `false` are 1 and 0.
#'
#' On closed panels, an answer is the abstention or class with its label, or
#' else with its key. Any other answer is no vote. A score is read as a number
#' in the same way, but for full-width forms, and may have a decimal comma or
#' commas between thousands. It is no vote if it could have either (`1,000`),
#' if it is no finite number, or if it is outside its voter's `scale`. The
#' Python reference has the exact patterns.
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
#'   `i` adds row `i` of its voter's `table`. With
#'   `keep_unanimous`, an answer that has all the votes is raised to at least
#'   1e-6 above every other. The confidences are the softmax of the scores.
#'
#' The verdict is the answer with the highest confidence. Those within a factor
#' of 1 - 1e-10 of it are tied, and there is then no verdict. A reader that is
#' asked to settle ties takes the first: classes in their order, and open
#' answers by value, or by code point if any is text.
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
#' @section Promise:
#' A verdict goes out if it is not tied, if its label is among the promise's
#' `classes` or that list is empty, and if its *assured* confidence reaches the
#' `threshold`, to within the factor of a tie. On scores with `limits` of 0 and
#' 1, the verdict is the likelier of the two, and its confidence is that chance.
#'
#' Let `c` be the confidence, and `e` the sum of the `sway` of the voters who
#' were asked and gave no vote, less the `slack` of `reliance`, and at least 0.
#' `sway` stands beside the `rule`: in a cascade, that of the last step asked.
#' The assured confidence is `c / (c + (1 - c) * exp(e))` if `odds` in
#' `reliance` is true, and otherwise `c * (1 - e)`.
#'
#' @section Cascade:
#' A list of steps, each with a `voter`, its `cost`, three limits, and two
#' rules: `rule` and `calibration`. Ask the step's voter. If it abstains, the
#' verdict stays as it was. Otherwise apply `rule` to all votes so far. That
#' gives the answer, and as its confidence the verdict's `agreement`. The
#' verdict's `confidence` is the one that `calibration` has in that answer. Stop
#' if the agreement reaches `stop_at` and the assured confidence reaches
#' `release_at`, or if `e` is 0 and the confidence doesn't reach `give_up_at`.
#'
#' @name voteworth-rule-format
NULL
