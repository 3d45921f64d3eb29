// Bends a straight line on gold to gold's own distribution, by a
// proportional-odds model. With two values of gold it is a logistic curve.
#ifndef VOTEWORTH_METHODS_SCORE_LINK_H_
#define VOTEWORTH_METHODS_SCORE_LINK_H_

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/moments.h"

namespace voteworth {

// Each value with its weight, the smallest value first.
inline std::vector<std::pair<double, double>> sort_weighted(
    const std::vector<double>& values, const std::vector<double>& weights) {
  std::vector<std::pair<double, double>> pairs;
  pairs.reserve(values.size());
  auto weight = weights.begin();
  for (const double value : values) pairs.emplace_back(value, *weight++);
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// Gold in rising bins of about equally many items. Equal values share a bin.
struct GoldBins {
  std::vector<double> mean;
  std::vector<double> mean_square;
  std::vector<double> share_from;  // of the items in this bin or a later one

  // The `weights` have a mean of 1.
  GoldBins(const std::vector<double>& gold,
           const std::vector<double>& weights) {
    constexpr double kBins = 24;
    const auto sorted = sort_weighted(gold, weights);
    const auto n = static_cast<double>(gold.size());
    std::vector<double> mass;
    double below = 0;
    double last_bin = -1;
    for (auto at = sorted.begin(); at != sorted.end();) {
      const double value = at->first;
      double own = 0;
      do {
        own += at->second;
      } while (++at != sorted.end() && at->first == value);
      // Bins narrow towards the ends, where a long tail has its weight.
      const double place = std::max(1 - (2 * below + own) / n, -1.0);
      const double bin = std::floor(kBins * std::acos(place) / std::acos(-1));
      if (bin != last_bin) {
        for (auto* sums : {&mass, &mean, &mean_square}) sums->push_back(0);
        share_from.push_back(1 - below / n);
        last_bin = bin;
      }
      mass.back() += own;
      mean.back() += own * value;
      mean_square.back() += own * value * value;
      below += own;
    }
    for (std::size_t bin = 0; bin < mass.size(); ++bin) {
      mean[bin] /= mass[bin];
      mean_square[bin] /= mass[bin];
    }
  }
};

// The odds of gold above each threshold rise alike with the combined score.
// The thresholds keep gold's shares on the labelled items, and the steepness
// keeps the line's slope.
class ProportionalOdds {
 public:
  // `knots` are evenly spaced, and span the labelled items' `combined` scores.
  ProportionalOdds(const Eigen::ArrayXd& knots,
                   const std::vector<double>& combined,
                   const std::vector<double>& gold,
                   const std::vector<double>& weights, double slope,
                   double max_steepness)
      : bins_(gold, weights),
        mass_(Eigen::ArrayXd::Zero(knots.size())),
        log_odds_(bins_.mean.size()) {
    // Each item is shared between its two knots, as the link is read.
    const Moments moments(combined, weights);
    const auto n = static_cast<double>(combined.size());
    Eigen::ArrayXd moment = mass_;
    auto weight = weights.begin();
    for (const double score : combined) {
      const double place = (score - knots[0]) / (knots[1] - knots[0]);
      const auto below = static_cast<Eigen::Index>(place);
      const double along = place - static_cast<double>(below);
      const Eigen::Array2d parts = *weight++ * Eigen::Array2d(1 - along, along);
      mass_.segment<2>(below) += parts / n;
      moment.segment<2>(below) += parts * (score - moments.mean()) / (n - 1);
    }
    double low = std::log(1e-3);
    double high = std::log(max_steepness);
    for (int step = 0; step < 16; ++step) {
      const double middle = (low + high) / 2;
      fit_thresholds(std::exp(middle) * (knots - moments.mean()));
      const bool flat = (moment * mean_).sum() < slope * moments.variance();
      (flat ? low : high) = middle;
    }
  }

  // Of gold, at each knot.
  const Eigen::ArrayXd& mean() const { return mean_; }
  Eigen::ArrayXd variance() const {
    return (mean_square_ - mean_.square()).max(0);
  }

 private:
  void fit_thresholds(const Eigen::ArrayXd& tilt) {
    const Eigen::ArrayXd against = (-tilt).min(200).max(-200).exp();
    mean_.setConstant(tilt.size(), bins_.mean[0]);
    mean_square_.setConstant(tilt.size(), bins_.mean_square[0]);
    Eigen::ArrayXd chance;
    for (std::size_t bin = 1; bin < log_odds_.size(); ++bin) {
      // Newton's steps, kept within a shrinking bracket.
      double low = -210;
      double high = 210;
      double& at = log_odds_[bin];
      for (int step = 0; step < 60; ++step) {
        chance = 1 / (1 + std::exp(-at) * against);
        const double excess = (mass_ * chance).sum() - bins_.share_from[bin];
        if (std::abs(excess) < 1e-9) break;
        (excess < 0 ? low : high) = at;
        at -= excess / (mass_ * chance * (1 - chance)).sum();
        if (!(low < at && at < high)) at = (low + high) / 2;
      }
      mean_ += chance * (bins_.mean[bin] - bins_.mean[bin - 1]);
      mean_square_ +=
          chance * (bins_.mean_square[bin] - bins_.mean_square[bin - 1]);
    }
  }

  GoldBins bins_;
  Eigen::ArrayXd mass_;
  std::vector<double> log_odds_;
  Eigen::ArrayXd mean_;
  Eigen::ArrayXd mean_square_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_LINK_H_
