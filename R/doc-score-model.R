#' The model behind a combined score
#'
#' The formulas of [fit_vote()] on a panel of scores. [voteworth-results] says
#' what they gain.
#'
#' A fit learns from an even sample of about 100,000 unlabelled and 2 million
#' labelled votes where the panel has more. The sample doesn't depend on the
#' order of the items.
#'
#' @section The rule:
#' Voter \eqn{j}'s score goes through a piecewise-linear curve, which gives
#' \eqn{z_j}{z[j]} with mean 0 and variance 1 on the fit's items. For `"mean"`
#' and `"best_voter"` that is the z-score. Otherwise it is the mean of the
#' z-score and the standardised rank, and is flat past the scores that the fit
#' saw, so that one wild score can't decide an item. The combined score is
#' \deqn{c = \frac{\sum_j w_j z_j}{b + \sum_j s_j},}{
#'   c = sum(w[j] * z[j]) / (b + sum(s[j])),}
#' summed over those who voted. The shares \eqn{s} follow the sizes of the
#' weights, and with \eqn{b} add up to 1. So the voters present stand in for
#' the absent ones, and an item with few votes is drawn toward the mean. A last
#' curve takes \eqn{c} to gold's scale.
#'
#' @section Without gold:
#' A one-factor model is fitted to the voters' correlations. Voter \eqn{j} has
#' the loading \eqn{l_j}{l[j]}, and a voice \eqn{v_j}{v[j]} of 1 over the number
#' of voters like it, each counted by the fourth power of their correlation.
#' Three guesses at the weights are then blended:
#' * 45%, that voters who agree are good: \eqn{\sqrt{v_j} l_j^2}{
#'   sqrt(v[j]) * l[j]^2}, with the loading's sign.
#' * 25%, that voters who agree closely share their errors: the same, from a fit
#'   in which a pair with correlation \eqn{r} counts \eqn{(1 - r^2)^3}.
#' * 30%, that agreement says nothing: 1, or -1 for a voter that runs against
#'   the others.
#'
#' Voters whom the factor leaves out, but who agree with each other, keep a
#' loading of their own. Where chance could explain all the correlations, the
#' weights are equal.
#'
#' @section With gold:
#' The weights are the posterior mean of a linear regression of standardised
#' gold on \eqn{z}. Its prior is a multiple of one of the three guesses, plus a
#' normal departure for each voter. The guess, the multiple, the size of the
#' departures and the noise are averaged over a grid. Where all voters run one
#' way, the prior odds that gold runs the other are 1 to 90, so a few unlucky
#' labels don't turn a weak panel round. At most 200 voters, those with the most
#' labelled votes, depart from the guesses.
#'
#' A proportional-odds model then bends the line to gold's own distribution, and
#' gives each item a spread. With gold of 0 and 1 it is a logistic curve. The
#' interval is the multiple of that spread which holds the share `level` of the
#' labelled items' leave-one-out errors. It is wider where votes are missing,
#' and ends at an extreme of gold that several labels share. It takes the
#' labelled items to be independent, so it is too narrow for new groups if all
#' labels come from a few.
#'
#' @name voteworth-score-model
#' @examples
#' # The third voter's scale runs backwards, and the fourth is noise.
#' set.seed(1)
#' correlation <- c(0.8, 0.7, -0.7, 0)
#' panel <- simulate_panel(500, correlation, n_gold = 0, scale = "score")
#' tidy(fit_vote(panel))
NULL
