// The steps that the methods for scores share.
#ifndef VOTEWORTH_METHODS_SCORE_FIT_H_
#define VOTEWORTH_METHODS_SCORE_FIT_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/methods/learning_items.h"
#include "core/methods/score_calibration.h"
#include "core/methods/score_regression.h"
#include "core/methods/subset.h"

namespace voteworth {

// The sampled items, with their votes transformed.
struct ScoreData {
  std::vector<Curve> transforms;
  std::vector<ScoreRow> rows;  // the labelled ones first
  std::vector<double> gold;
  std::vector<double> weight;  // of each label, with a mean of 1

  ScoreData(const Evidence& evidence,
            Curve (*fit_transform)(const std::vector<double>&)) {
    const LearningItems sample(evidence);
    const Shape shape = evidence.votes.shape();
    std::vector<std::vector<double>> by_voter(shape.n_voters);
    Ballot ballot;
    for (const auto* items : {&sample.labelled, &sample.unlabelled}) {
      for (const int item : *items) {
        evidence.votes.read_ballot(item, ballot);
        if (ballot.empty()) continue;
        if (items == &sample.labelled) {
          gold.push_back(shape.value(evidence.gold[item]));
          weight.push_back(evidence.weight_of(item));
        }
        rows.emplace_back().reserve(ballot.size());
        for (const Vote& vote : ballot) {
          rows.back().push_back({vote.voter, shape.value(vote.answer)});
          by_voter[vote.voter].push_back(shape.value(vote.answer));
        }
      }
    }
    normalise_weights(weight);
    for (const auto& votes : by_voter) {
      transforms.push_back(fit_transform(votes));
    }
    for (ScoreRow& row : rows) {
      for (Score& score : row) {
        score.value = transforms[score.voter](score.value);
      }
    }
  }

  // 1 for a voter whose votes vary, and 0 for another.
  std::vector<double> varying() const {
    std::vector<double> varies;
    for (const Curve& own : transforms) varies.push_back(own.x.size() > 1);
    return varies;
  }

  std::vector<double> combine(const Weighting& weighting) const {
    std::vector<double> combined;
    for (const ScoreRow& row : rows) combined.push_back(weighting.combine(row));
    return combined;
  }

  // Scales the weights to a combined score with a standard deviation of 1, and
  // returns what that was.
  double normalise(Weighting& weighting) const {
    const double sd = Moments(combine(weighting)).sd();
    if (sd < 1e-9) return 0;
    for (double& weight : weighting.weight) weight /= sd;
    return sd;
  }
};

// Shares in proportion to the sizes of the weights.
inline Weighting weighting_of(const std::vector<double>& weights, double base) {
  double total = 0;
  for (const double weight : weights) total += std::abs(weight);
  Weighting weighting{weights, weights, base};
  for (double& share : weighting.share) {
    share = total > 0 ? (1 - base) * std::abs(share) / total : 0;
  }
  return weighting;
}

// What a method believes before it sees the gold.
struct ScorePrior {
  std::vector<std::vector<double>> guesses;  // at the weights
  std::vector<int> free;  // the voters whose weights may depart from them
  RegressionPrior regression;
  bool curved;
};

// Sets the weights, for the shares as they are. Returns the items' leverage.
inline Eigen::ArrayXd regress(const ScoreData& data, const ScorePrior& prior,
                              Weighting& weighting) {
  const auto n_items = static_cast<int>(data.gold.size());
  const auto n_free = static_cast<int>(prior.free.size());
  const auto n_guesses = static_cast<int>(prior.guesses.size());
  std::vector<Weighting> guesses(n_guesses, weighting);
  Eigen::MatrixXd guessed(n_items, n_guesses);
  for (int guess = 0; guess < n_guesses; ++guess) {
    guesses[guess].weight = prior.guesses[guess];
    data.normalise(guesses[guess]);
    for (int item = 0; item < n_items; ++item) {
      guessed(item, guess) = guesses[guess].combine(data.rows[item]);
    }
  }
  std::vector<int> column(weighting.weight.size(), -1);
  for (int at = 0; at < n_free; ++at) column[prior.free[at]] = at;
  Eigen::MatrixXd scores = Eigen::MatrixXd::Zero(n_items, n_free);
  Eigen::VectorXd gold(n_items);
  const Moments moments(data.gold, data.weight);
  for (int item = 0; item < n_items; ++item) {
    gold[item] = moments.standardise(data.gold[item]);
    const double presence = weighting.presence(data.rows[item]);
    for (const Score& score : data.rows[item]) {
      const int at = column[score.voter];
      if (at >= 0) scores(item, at) = score.value / presence;
    }
  }
  // Weighted least squares are plain ones on rows scaled by the weights' roots.
  const auto weight = Eigen::VectorXd::Map(data.weight.data(), n_items);
  const Eigen::ArrayXd root = weight.array().sqrt();
  for (Eigen::MatrixXd* columns : {&scores, &guessed}) {
    columns->rowwise() -= (weight.transpose() * *columns / n_items).eval();
    columns->array().colwise() *= root;
  }
  gold.array() *= root;
  const Regression fit =
      ScoreRegression(scores, guessed, gold).solve(prior.regression);
  for (std::size_t voter = 0; voter < column.size(); ++voter) {
    double& weight = weighting.weight[voter];
    weight = column[voter] < 0 ? 0 : fit.departures[column[voter]];
    for (int guess = 0; guess < n_guesses; ++guess) {
      weight += fit.multiples[guess] * guesses[guess].weight[voter];
    }
  }
  return fit.leverage;
}

// Normalises the weights, which predict standardised gold.
inline Calibration prepare_calibration(const ScoreData& data,
                                       const Eigen::ArrayXd& leverage,
                                       Weighting& weighting) {
  Calibration result;
  result.slope = data.normalise(weighting);
  result.sample = data.combine(weighting);
  const Moments gold(data.gold, data.weight);
  const Moments labelled(
      take(result.sample, positions(static_cast<int>(data.gold.size()))),
      data.weight);
  for (int item = 0; item < leverage.size(); ++item) {
    if (!weighting.decides(data.rows[item])) continue;
    const double combined = result.sample[item];
    const double residual =
        gold.standardise(data.gold[item]) / std::max(result.slope, 1e-9) -
        (combined - labelled.mean());
    result.gold.push_back(data.gold[item]);
    result.weight.push_back(data.weight[item]);
    result.combined.push_back(combined);
    result.left_out.push_back(combined -
                              residual * leverage[item] / (1 - leverage[item]));
    result.presence.push_back(weighting.presence(data.rows[item]));
  }
  normalise_weights(result.weight);
  return result;
}

// Without gold the answer is the combined score. Gold that doesn't vary gives
// its one value. Neither has an interval.
inline Parameters fit_scores(const ScoreData& data, const ScorePrior& prior,
                             const Weighting& without_gold) {
  const Moments gold(data.gold, data.weight);
  ScoreModel model{data.transforms, without_gold,
                   straight_link(gold.mean(), data.gold.empty() ? 1 : 0, 0)};
  data.normalise(model.weighting);
  Parameters extra;
  if (!data.gold.empty()) {
    extra["n_labelled"] = {static_cast<double>(data.gold.size())};
  }
  if (gold.variance() > 0) {
    Weighting& weighting = model.weighting;
    Eigen::ArrayXd leverage = regress(data, prior, weighting);
    if (!prior.free.empty()) {
      // The shares follow the weights, and on items with gaps the weights
      // follow the shares.
      weighting = weighting_of(weighting.weight, weighting.base);
      const auto has_gap = [&](const ScoreRow& row) {
        return row.size() < data.transforms.size();
      };
      if (std::any_of(data.rows.begin(), data.rows.end(), has_gap)) {
        leverage = regress(data, prior, weighting);
      }
    }
    const Calibration labelled = prepare_calibration(data, leverage, weighting);
    if (Moments(labelled.gold).variance() > 0) {
      const Curve widths = calibrate(labelled, prior.curved, model);
      extra.insert(
          {{"interval_level", widths.x}, {"interval_width", widths.y}});
    }
  }
  extra.merge(model.store());
  return extra;
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_FIT_H_
