// The methods for scores: the plain mean, the best voter, and learned weights.
#ifndef VOTEWORTH_METHODS_SCORE_METHODS_H_
#define VOTEWORTH_METHODS_SCORE_METHODS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <vector>

#include "core/methods/score_fit.h"
#include "core/methods/score_loadings.h"

namespace voteworth {

// Where all voters run one way, gold seldom runs the other.
constexpr double kLogOddsReversed = -4.5;

// Gold sets only the scale.
inline Parameters fit_fixed_weights(const ScoreData& data,
                                    const std::vector<double>& weights) {
  return fit_scores(data, {{weights}, {}, {{0}, kLogOddsReversed}, false},
                    weighting_of(weights, 0));
}

inline Parameters fit_mean_score(const Evidence& evidence, Kernel /*kernel*/,
                                 Executor& /*executor*/) {
  const ScoreData data(evidence, z_score);
  return fit_fixed_weights(data, data.varying());
}

// The voter that correlates most with gold, either way, a gap counting as the
// voter's mean.
inline Parameters fit_best_score(const Evidence& evidence, Kernel /*kernel*/,
                                 Executor& /*executor*/) {
  const ScoreData data(evidence, z_score);
  const int n_voters = evidence.votes.n_voters();
  const Moments gold(data.gold, data.weight);
  Eigen::ArrayXd sum = Eigen::ArrayXd::Zero(n_voters);
  Eigen::ArrayXd squares = sum;
  Eigen::ArrayXd products = sum;
  for (std::size_t item = 0; item < data.gold.size(); ++item) {
    for (const Score& score : data.rows[item]) {
      const double weighted = data.weight[item] * score.value;
      sum[score.voter] += weighted;
      squares[score.voter] += weighted * score.value;
      products[score.voter] += weighted * gold.standardise(data.gold[item]);
    }
  }
  squares -= sum.square() / std::max<double>(data.gold.size(), 1);
  // Rounded, so that copies tie and their names decide.
  const Eigen::ArrayXd fit =
      (1e6 * products.square() / squares.max(1e-9)).round();
  const std::vector<int> voters = positions(n_voters);
  const int best =
      *std::min_element(voters.begin(), voters.end(), [&](int a, int b) {
        return std::tuple(-fit[a], evidence.name_rank[a]) <
               std::tuple(-fit[b], evidence.name_rank[b]);
      });
  std::vector<double> weights(n_voters);
  weights[best] = products[best] < 0 ? -1 : 1;
  return fit_fixed_weights(data, weights);
}

// The work grows with the cube of their number, so only the voters with the
// most labelled votes get a weight of their own.
inline std::vector<int> free_voters(const ScoreData& data,
                                    const std::vector<int>& name_rank) {
  constexpr std::size_t kMaxFree = 200;
  std::vector<int> n_votes(name_rank.size());
  for (std::size_t item = 0; item < data.gold.size(); ++item) {
    for (const Score& score : data.rows[item]) ++n_votes[score.voter];
  }
  std::vector<int> voters;
  for (const int voter : positions(static_cast<int>(name_rank.size()))) {
    if (data.transforms[voter].x.size() > 1) voters.push_back(voter);
  }
  std::sort(voters.begin(), voters.end(), [&](int a, int b) {
    return std::tuple(-n_votes[a], name_rank[a]) <
           std::tuple(-n_votes[b], name_rank[b]);
  });
  voters.resize(std::min(voters.size(), kMaxFree));
  return voters;
}

inline std::vector<double> as_vector(const Eigen::ArrayXd& values) {
  return {values.data(), values.data() + values.size()};
}

inline Parameters fit_learned_score(const Evidence& evidence, Kernel /*kernel*/,
                                    Executor& executor) {
  const ScoreData data(evidence, z_score_and_rank);
  const int n_voters = evidence.votes.n_voters();
  const AgreementWeights guesses(
      ScoreProducts(data.rows, n_voters, executor),
      Eigen::Map<const Eigen::ArrayXd>(data.varying().data(), n_voters),
      evidence.name_rank);
  const Eigen::ArrayXd blend = guesses.blend();
  // From 1 where all voters run one way to 0 where half do.
  const double lead =
      std::max(blend.sum(), 0.0) / std::max(blend.abs().sum(), 1e-9);
  const ScorePrior prior{{as_vector(guesses.trusting), as_vector(guesses.wary),
                          as_vector(guesses.equal)},
                         free_voters(data, evidence.name_rank),
                         {{0.04, 0.12, 0.27, 0.55}, kLogOddsReversed * lead},
                         true};
  return fit_scores(data, prior,
                    weighting_of(as_vector(blend), guesses.unexplained));
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_METHODS_H_
