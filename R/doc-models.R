#' The models behind the learned vote
#'
#' The formulas of `"auto"`, `"stacked"` and `"dawid_skene"` in [fit_vote()].
#' [voteworth-results] says what they gain.
#'
#' A closed panel of 2 to 26 classes gets a *class table*: the model relates
#' each answer to each of the \eqn{K} classes, so the vote can be a class that
#' no voter gave. On any other panel the model scores only the answers given on
#' an item, and the chance that none of them is right.
#'
#' @section Without gold:
#' `"auto"` gives voter \eqn{j} the weight
#' \deqn{u_j = v_j \theta_j^3.}{u[j] = v[j] * theta[j]^3.}
#'
#' **Copies count as one.** \eqn{v_j}{v[j]} is 1 over the number of the voter's
#' copies, itself included. Two voters are copies if they vote mostly on the
#' same items and differ far less often than both the panel's usual pair and
#' their own skills would have them: at most 5% as often with two classes,
#' rising to 15% with many. Voters who are merely alike are left apart, as good
#' voters resemble each other. Nothing is merged where the usual pair would
#' differ on under five items, or where under three distinct voters remain.
#'
#' **Agreement shows skill.** If voters know the answer with probability
#' \eqn{\theta_j}{theta[j]} and otherwise guess independently, Cohen's kappa of
#' a pair is \eqn{\theta_j \theta_k}{theta[j] * theta[k]}. The skills are fitted
#' to all pairs but copies by least squares.
#'
#' **Shared errors look like skill**, so the skills are pulled to their mean,
#' and keep the share
#' \deqn{\frac{s}{s + r} \cdot \frac{M}{M + 16 / (L - 1)^2}}{
#'   s / (s + r) * M / (M + 16 / (L - 1)^2)}
#' of their differences. \eqn{s} is their variance, and \eqn{r} that of the
#' kappas which neither skill nor sampling explains, over the squared mean
#' skill. \eqn{M} counts distinct voters, and \eqn{L} is the number of equally
#' common classes that the votes amount to, at least 2. Five binary judges so
#' vote nearly as equals, and a large crowd is weighted in full.
#'
#' **Noise looks like skill too**, above all among weak voters and on skewed
#' classes. A chi-square statistic \eqn{Q} tests whether the voters' mean kappas
#' differ. Equal voters rarely exceed
#' \eqn{q = (M - 2)(1 + 2 \sqrt{2 / (M - 1)})}{
#' q = (M - 2) * (1 + 2 * sqrt(2 / (M - 1)))}. Up to that value all skills count
#' as equal, and beyond it the share is multiplied by \eqn{1 - (q / Q)^2}.
#'
#' With a class table, a vote counts for more where its voter gives that answer
#' less readily than the panel does: by the ratio of the two shares, from 1/4
#' to 4.
#'
#' @section With gold:
#' `"stacked"` is a conditional logit. Answer \eqn{k} has a probability
#' proportional to \eqn{\exp(S_k)}{exp(S[k])}, where \eqn{a_j}{a[j]} is voter
#' \eqn{j}'s answer and
#' \deqn{S_k = \sum_{j: a_j = k} w_j + b_k +
#'   \sum_j (u_j C_{a_j k} + V_{j a_j k}).}{
#'   S[k] = sum(w[j] where a[j] = k) + b[k] +
#'   sum(u[j] * C[a[j], k] + V[j, a[j], k]).}
#' The weights \eqn{w} are positive, and \eqn{u} is scaled to add up to 1 on the
#' average item. The class terms correct a lenient panel, a shifted scale or one
#' voter's bias. Without a class table they drop out, and "no voter is right"
#' has a score of its own.
#'
#' The fit is the posterior mode, found by L-BFGS. The weights are
#' \deqn{w_j = 3 u_j \exp(\alpha + \beta_j + \sum_k R_{jk} z_k),}{
#'   w[j] = 3 * u[j] * exp(alpha + beta[j] + sum(R[j, k] * z[k])),}
#' where \eqn{R} holds each pair's kappa, rescaled to 0 for the average pair and
#' 1 for copies. Labels for one voter so also inform those who resemble it.
#' Copies split one voter's prior between them.
#'
#' Where labels have weights (see [vote_panel()]), each counts by its weight,
#' and together they count as the number of equal labels that they are worth.
#'
#' The priors are normal around 0 unless said otherwise:
#' * \eqn{\alpha}{alpha}, the scale of all weights: sd 0.5.
#' * \eqn{\beta_j}{beta[j]}, a voter's own merit: the penalty
#'   \eqn{4 \sqrt{5 M} u_j (\beta_j e^{\beta_j} - e^{\beta_j} + 1)}{
#'   4 * sqrt(5 M) * u[j] * (beta exp(beta) - exp(beta) + 1)}. It is near sd 0.5
#'   for one voter among five, and lets a weight fall to 0.
#' * \eqn{z_k}{z[k]}, merit shared with similar voters: sd 0.4.
#' * \eqn{b_k}{b[k]}, a class's intercept: sd 0.3.
#' * \eqn{C}, what an answer says about each class: variance \eqn{1 / (K - 1)}.
#' * \eqn{V_j}{V[j]}, the same for one voter: variance \eqn{1 / (M (K - 1))}.
#' * The score for no voter being right: mean 1.5 and sd 1.5.
#'
#' @section Dawid-Skene:
#' Voters are independent given the true class, and each has a confusion matrix.
#' EM starts from the shares of the votes, leaving out any class that is never
#' gold or an item's plurality. It holds labelled items at their gold,
#' adds 0.01 to every count, and runs for at most 100 iterations. Without a
#' class table each voter has one accuracy instead. It spreads its errors evenly
#' over the other classes or, on an open panel, over as many answers as any item
#' has. Without gold, a unanimous item keeps its answer.
#'
#' @name voteworth-models
#' @examples
#' # Six copies at 55% face four independent voters at 70%, without gold.
#' set.seed(1)
#' panel <- simulate_panel(
#'   500, rep(c(0.55, 0.7), c(6, 4)),
#'   source = c(rep("bloc", 6), 1:4), n_classes = 10, copy = 1, n_gold = 0
#' )
#' tidy(fit_vote(panel))
NULL
