#' Plot a result
#'
#' `autoplot()` draws the table of each analysis function as one ggplot, to
#' which you can add layers, labels and themes.
#'
#' @details
#' | Result of | Plot |
#' | --- | --- |
#' | [voter_metrics()] | Each voter's quality and bias, by slice if any. |
#' | [panel_agreement()] | Each coefficient of agreement. |
#' | [shared_errors()] | A heat map of the pairs, ordered by source. |
#' | [voter_blocs()] | Each voter's bloc and its share of the panel. |
#' | [effective_votes()] | Each method's figure beside the number of voters. |
#' | [voter_influence()] | Each voter's accuracy, and the panel without it. |
#' | [voter_weights()] | The weights, by source. |
#' | [corrected_vote()], `predict()` | The items by confidence, ties marked. |
#' | `predict()` on scores | The items by score, with their intervals. |
#' | [compare_votes()] | Held-out accuracy beside mean confidence. |
#' | [select_voters()] | Held-out accuracy against cost. |
#' | [estimate_rate()] | Each class's share by each estimator. |
#' | [estimate_mean()] | Each system's judged and corrected figure. |
#' | [estimate_difference()] | The same for each pair; over 8, a grid. |
#' | [check_release()] | Each release against the baseline and the margin. |
#'
#' On scores, correlation with gold takes the place of accuracy.
#'
#' Fits and audits have their own pages: [autoplot.voteworth_fit()] and
#' [autoplot.voteworth_audit()].
#'
#' You can filter a table's rows before you plot it. A figure that is `NA` has
#' no mark, and the caption names it. The colours are safe for colour-blind
#' readers. Titles and legends fit themselves to the figure's width, down to a
#' journal's column of 3.3 inches. Give 70 voters a height of 8 inches or more.
#' Past 100 voters, names that would collide are hidden.
#'
#' @param object The table that an analysis function returned.
#' @param measure A string, the column that colours the heat map: `"rate"`,
#'   `"agreement"` or, against gold, `"phi"` or `"capa"`. The default is
#'   `"rate"`. Where no rate is below 1, as with two classes, it is `"phi"`, or
#'   `"agreement"` without that.
#' @param metric A character vector of the scorecard's metrics to draw. By
#'   default there are three: how good a voter is, and how it is biased.
#' @param ... Must be empty.
#'
#' @return A ggplot.
#' @name voteworth-plots
#' @examples
#' autoplot(shared_errors(ten_voters))
#' autoplot(shared_errors(ten_voters, against = "gold"), measure = "phi")
#' autoplot(voter_weights(ten_voters)) + ggplot2::labs(title = NULL)
#' set.seed(1)
#' autoplot(compare_votes(ten_voters, c("majority", "best_voter")))
NULL
