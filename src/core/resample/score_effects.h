// What each unit adds to the correlations of a panel of scores: the jackknife.
// A resample then only adds up the effects of the units that it draws, and
// doesn't go through every pair of voters again.
#ifndef VOTEWORTH_RESAMPLE_SCORE_EFFECTS_H_
#define VOTEWORTH_RESAMPLE_SCORE_EFFECTS_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/pairs/correlation.h"
#include "core/pairs/score_pairs.h"

namespace voteworth {

// 0 where the correlation is undefined, with the unit or without it.
inline double effect_of(const Products& unit, const Products& all,
                        double correlation) {
  const double effect = correlation - (all - unit).correlation();
  return std::isnan(effect) ? 0 : effect;
}

// Each unit's effect on two sums of correlations, unit after unit: over pairs
// of one source, and over the others. `sign` turns each voter.
inline std::vector<double> pair_effects(
    StandardScores& scores, const std::vector<std::vector<int>>& units,
    const std::vector<int>& source, const std::vector<int>& sign,
    Executor& executor) {
  struct Pair {
    Products unit;
    double correlation;
    int sign;
    int column;
  };
  std::vector<int> items;
  for (const auto& unit : units) {
    items.insert(items.end(), unit.begin(), unit.end());
  }
  const std::vector<Products> all = pair_products(scores, items, executor);
  std::vector<Pair> pairs;
  pairs.reserve(all.size());
  for (int a = 0; a < scores.n_voters(); ++a) {
    for (int b = a + 1; b < scores.n_voters(); ++b) {
      pairs.push_back({{},
                       all[pairs.size()].correlation(),
                       sign[a] * sign[b],
                       source[a] == source[b] ? 0 : 1});
    }
  }
  std::vector<double> effects(2 * units.size());
  std::vector<std::size_t> seen;
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    for (const int item : units[unit]) {
      executor.checkpoint();
      scores.visit_pairs(item, [&](std::size_t at, const Products& products) {
        if (pairs[at].unit.count == 0) seen.push_back(at);
        pairs[at].unit += products;
      });
    }
    for (const std::size_t at : seen) {
      Pair& pair = pairs[at];
      effects[2 * unit + pair.column] +=
          pair.sign * effect_of(pair.unit, all[at], pair.correlation);
      pair.unit = {};
    }
    seen.clear();
  }
  return effects;
}

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_SCORE_EFFECTS_H_
