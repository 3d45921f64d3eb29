#include "core/pairs/score_pairs.h"

#include "bridge.h"
#include "core/analysis/score_influence.h"
#include "core/base/votes_copy.h"
#include "core/resample/score_effects.h"
#include "units.h"

namespace {

vw::Votes as_scores(const Rcpp::List& panel) {
  const vw::Votes votes = as_votes(panel);
  vw::require(votes.shape().has_scores(), "the answers are not scores");
  return votes;
}

std::vector<int> as_items(SEXP items, const vw::Votes& votes) {
  return as_positions(items, Rf_length(items), votes.n_items());
}

std::vector<double> as_gold(const Rcpp::List& panel, const vw::Votes& votes) {
  return vw::standard_gold(votes.shape(),
                           as_answers(field(panel, "gold"), votes));
}

Rcpp::List as_correlations(const std::vector<vw::Products>& sums) {
  Rcpp::NumericVector n(sums.size());
  Rcpp::NumericVector correlation(sums.size());
  for (std::size_t at = 0; at < sums.size(); ++at) {
    n[at] = sums[at].count;
    correlation[at] = or_na(sums[at].correlation());
  }
  return Rcpp::List::create(Rcpp::Named("n") = n,
                            Rcpp::Named("correlation") = correlation);
}

}  // namespace

// The correlations on the plan's items of all `pairs`: of their scores, or of
// their `errors`. Then there is also each voter's correlation with `gold`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_score_pairs(const Rcpp::List& panel, const Rcpp::List& plan,
                            bool errors, const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_scores(panel);
  const std::vector<int> at = as_items(field(plan, "items"), votes);
  vw::StandardScores scores(votes, at, as_item_weights(plan, votes));
  std::vector<vw::Products> with_gold;
  if (errors) with_gold = scores.remove_gold(at, as_gold(panel, votes));
  return Rcpp::List::create(Rcpp::Named("gold") = as_correlations(with_gold),
                            Rcpp::Named("pairs") = as_correlations(
                                vw::pair_products(scores, at, run.executor)));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_pair_effects(const Rcpp::List& panel,
                                      const Rcpp::List& plan, bool errors,
                                      SEXP source, const std::vector<int>& sign,
                                      const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_scores(panel);
  const int n_voters = votes.n_voters();
  vw::require(static_cast<int>(sign.size()) == n_voters,
              "the signs don't match the voters");
  const std::vector<int> at = as_items(field(plan, "items"), votes);
  vw::StandardScores scores(votes, at, as_item_weights(plan, votes));
  if (errors) scores.remove_gold(at, as_gold(panel, votes));
  return vw::pair_effects(scores, as_units(plan, votes),
                          as_positions(source, n_voters, n_voters), sign,
                          run.executor);
}

// `estimate` and `variance` are matrices of the three figures by the voters.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_score_influence(const Rcpp::List& panel, const Rcpp::List& plan,
                                const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_scores(panel);
  vw::StandardScores scores(votes, vw::positions(votes.n_items()));
  const vw::ScoreInfluence influence = vw::score_influence(
      scores, as_gold(panel, votes), as_units(plan, votes), run.executor);
  const auto as_matrix = [](const std::vector<vw::VoterCorrelations>& voters) {
    Rcpp::NumericMatrix matrix(3, static_cast<int>(voters.size()));
    double* cell = matrix.begin();
    for (const vw::VoterCorrelations& voter : voters) {
      cell = std::transform(voter.begin(), voter.end(), cell, or_na);
    }
    return matrix;
  };
  return Rcpp::List::create(
      Rcpp::Named("mean") = or_na(influence.mean),
      Rcpp::Named("estimate") = as_matrix(influence.estimate),
      Rcpp::Named("variance") = as_matrix(influence.variance));
}
