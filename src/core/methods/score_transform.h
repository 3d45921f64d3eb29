// Puts a voter's scores on a common scale, with mean 0 and variance 1.
#ifndef VOTEWORTH_METHODS_SCORE_TRANSFORM_H_
#define VOTEWORTH_METHODS_SCORE_TRANSFORM_H_

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <vector>

#include "core/base/moments.h"
#include "core/methods/curve.h"

namespace voteworth {

// A straight line is a curve with knots this many standard deviations out.
constexpr double kLineReach = 1024;

inline Curve z_score(const std::vector<double>& votes) {
  const Moments moments(votes);
  const double reach = kLineReach * moments.sd();
  if (reach == 0) return {{moments.mean()}, {0}};
  return {{moments.mean() - reach, moments.mean() + reach},
          {-kLineReach, kLineReach}};
}

inline std::vector<double> distinct(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

// Every value of a short scale, or else quantiles. The outer ones leave out
// the most extreme votes, so that one wild score doesn't flatten the rest.
inline std::vector<double> choose_knots(const std::vector<double>& sorted) {
  constexpr std::size_t kMaxKnots = 12;
  std::vector<double> values = sorted;
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() <= kMaxKnots) return values;
  std::vector<double> knots;
  const auto add = [&](const std::vector<double>& from,
                       std::initializer_list<double> tails) {
    for (const double tail : tails) {
      const auto at =
          static_cast<std::size_t>(tail * static_cast<double>(from.size()));
      knots.insert(knots.end(), {from[at], from[from.size() - 1 - at]});
    }
  };
  add(sorted, {0.003, 0.04, 0.16, 0.38});
  add(values, {0.1, 0.3});
  return distinct(knots);
}

inline Curve standardised(Curve curve, const std::vector<double>& votes) {
  Moments moments;
  for (const double vote : votes) moments.add(curve(vote));
  for (double& y : curve.y) y = moments.standardise(y);
  return curve;
}

// The mean of the z-score and the standardised rank. Ranks tame long tails,
// and z-scores keep what the distances say.
inline Curve z_score_and_rank(const std::vector<double>& votes) {
  if (votes.empty()) return {{0}, {0}};
  std::vector<double> sorted = votes;
  std::sort(sorted.begin(), sorted.end());
  const std::vector<double> knots = choose_knots(sorted);
  Curve rank{knots, {}};
  for (const double knot : knots) {
    const auto ties = std::equal_range(sorted.begin(), sorted.end(), knot);
    rank.y.push_back(static_cast<double>((ties.first - sorted.begin()) +
                                         (ties.second - sorted.begin())));
  }
  rank = standardised(rank, sorted);
  Curve both = standardised({knots, knots}, sorted);
  for (std::size_t at = 0; at < knots.size(); ++at) both.y[at] += rank.y[at];
  return standardised(both, sorted);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_TRANSFORM_H_
