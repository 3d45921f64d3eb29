// Puts the combined score on gold's scale, and sizes its interval.
#ifndef VOTEWORTH_METHODS_SCORE_CALIBRATION_H_
#define VOTEWORTH_METHODS_SCORE_CALIBRATION_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/methods/score_link.h"
#include "core/methods/score_rule.h"
#include "core/methods/score_transform.h"

namespace voteworth {

// Stands for no limit, as parameters are finite.
constexpr double kNoLimit = 1e300;

// Combined scores have a standard deviation of 1 over the sample.
struct Calibration {
  std::vector<double> sample;
  // The rest are by labelled item.
  std::vector<double> gold;
  std::vector<double> weight;  // with a mean of 1
  std::vector<double> combined;
  std::vector<double> left_out;  // as if its own gold had not been seen
  std::vector<double> presence;
  double slope = 0;  // of standardised gold on the combined score
};

inline Link straight_link(double intercept, double slope, double spread) {
  const std::vector<double> x{-kLineReach, kLineReach};
  return {{x, {intercept + slope * x[0], intercept + slope * x[1]}},
          {x, {spread, spread}},
          {x, x},
          0,
          {-kNoLimit, kNoLimit}};
}

// An extreme that several labels share is taken for the end of the scale.
inline std::vector<double> find_limits(const std::vector<double>& gold,
                                       bool two_values) {
  const auto limit = [&](double extreme, double none) {
    const bool shared = std::count(gold.begin(), gold.end(), extreme) > 1;
    return shared || two_values ? extreme : none;
  };
  const auto range = std::minmax_element(gold.begin(), gold.end());
  return {limit(*range.first, -kNoLimit), limit(*range.second, kNoLimit)};
}

inline Link curved_link(const Calibration& data, bool binary) {
  constexpr int kKnots = 33;
  const Moments gold(data.gold, data.weight);
  std::vector<double> standard_gold = data.gold;
  for (double& value : standard_gold) value = gold.standardise(value);
  std::vector<double> all = data.sample;
  all.insert(all.end(), data.combined.begin(), data.combined.end());
  const auto range = std::minmax_element(all.begin(), all.end());
  const Eigen::ArrayXd knots =
      Eigen::ArrayXd::LinSpaced(kKnots, *range.first - 1, *range.second + 1);
  // A few labels that the score happens to separate don't make it certain.
  const double max_steepness =
      binary ? 1 + std::sqrt(data.gold.size()) / 2 : 30;
  const ProportionalOdds odds(knots, data.combined, standard_gold, data.weight,
                              data.slope, max_steepness);
  const double explained = std::min(data.slope * data.slope, 0.999);
  Eigen::ArrayXd mean = odds.mean();
  Eigen::ArrayXd variance = odds.variance();
  if (!binary) {
    // The closer the fit, the more the curve follows the luck of a few labels.
    const double straight = std::pow(explained, 3);
    mean += straight *
            (data.slope * (knots - Moments(data.combined, data.weight).mean()) -
             mean);
    variance += 0.3 * (1 - explained - variance);
  }
  const auto curve = [&](const Eigen::ArrayXd& y) {
    return Curve{{knots.data(), knots.data() + kKnots},
                 {y.data(), y.data() + kKnots}};
  };
  return {curve(gold.mean() + gold.sd() * mean),
          curve(gold.sd() * variance.max(1e-8).sqrt()),
          standardised(curve(mean), data.sample),
          0,
          {}};
}

// The multiple of the spread that holds each share of the labelled items'
// errors. Past the largest error the tail is taken to be exponential.
inline Curve find_widths(const Calibration& data, const Link& link,
                         bool binary) {
  const auto n = static_cast<double>(data.gold.size());
  std::vector<double> sizes;
  for (std::size_t item = 0; item < data.gold.size(); ++item) {
    const Estimate estimate = link(data.left_out[item], data.presence[item]);
    sizes.push_back(std::abs(data.gold[item] - estimate.value) /
                    estimate.spread);
  }
  Curve errors{{0}, {0}};
  double reached = 0;
  for (const auto& [size, weight] : sort_weighted(sizes, data.weight)) {
    reached += weight;
    errors.x.push_back(reached / (n + 1));
    errors.y.push_back(size);
  }
  Curve widths{{0, 0.25, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95,
                0.975, 0.99, 0.995, 0.999, 0.9999},
               {}};
  for (const double level : widths.x) {
    const double beyond = -std::log(1 - level) / std::log(n + 1);
    // The link has seen each item's gold, which the weights have left out.
    const double width = errors(level) * std::max(beyond, 1.0) * (1 + 1 / n);
    // One spread reaches the likelier of two values.
    widths.y.push_back(std::max(width, binary ? 1.05 : 0));
  }
  return widths;
}

// Sets the model's link, and returns the widths of its intervals. The gold
// varies.
inline Curve calibrate(const Calibration& data, bool curved,
                       ScoreModel& model) {
  const Moments gold(data.gold, data.weight);
  const bool binary = distinct(data.gold) == std::vector<double>{0, 1};
  const double slope = data.slope * gold.sd();
  const double intercept =
      gold.mean() - slope * Moments(data.combined, data.weight).mean();
  Link& link = model.link;
  link = curved || binary ? curved_link(data, binary)
                          : straight_link(intercept, slope, gold.sd());
  if (!curved) link.standard.y = link.standard.x;
  link.limits = find_limits(data.gold, binary);
  const double base = model.weighting.base;
  link.gap_variance = slope * slope * base / (1 - base);
  return find_widths(data, link, binary);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_CALIBRATION_H_
