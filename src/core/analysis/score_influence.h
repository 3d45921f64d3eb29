// Each voter's correlation with gold, and what the plain mean of standardised
// scores gains or loses without it. A missing score counts as the mean.
#ifndef VOTEWORTH_ANALYSIS_SCORE_INFLUENCE_H_
#define VOTEWORTH_ANALYSIS_SCORE_INFLUENCE_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/base/moments.h"
#include "core/base/parallel.h"
#include "core/pairs/correlation.h"
#include "core/pairs/score_pairs.h"

namespace voteworth {

// On all labelled items, on those that the voter scored, and the gain of the
// mean without it.
using VoterCorrelations = std::array<double, 3>;

struct ScoreInfluence {
  double mean = kUndefined;
  std::vector<VoterCorrelations> estimate;
  std::vector<VoterCorrelations> variance;
};

namespace detail {

// A voter's sums hold only what its votes change, so gaps cost no time.
struct InfluenceSums {
  struct Voter {
    Products answered;
    Products own;
    Products without;
  };
  Products blank;
  Products mean;
  std::vector<Voter> voters;

  void add(const StandardScores::Row& row, double gold) {
    const auto n = static_cast<double>(row.size());
    double sum = 0;
    for (const auto& cell : row) sum += cell.value;
    const Products none = Products::of(0, gold);
    const Products all = Products::of(n > 0 ? sum / n : 0, gold);
    blank += none;
    mean += all;
    for (const auto& cell : row) {
      const double others = n > 1 ? (sum - cell.value) / (n - 1) : 0;
      Voter& voter = voters[cell.voter];
      voter.answered += Products::of(cell.value, gold);
      voter.own += Products::of(cell.value, gold) - none;
      voter.without += Products::of(others, gold) - all;
    }
  }

  // On the items that are not in `part`.
  VoterCorrelations without(const InfluenceSums& part, std::size_t at) const {
    const Voter& all = voters[at];
    const Voter& out = part.voters[at];
    const Products rest = mean - part.mean;
    return {
        (blank - part.blank + all.own - out.own).correlation(),
        (all.answered - out.answered).correlation(),
        (rest + all.without - out.without).correlation() - rest.correlation()};
  }
};

}  // namespace detail

// `units` lists the labelled items of each unit. Variances are the jackknife's.
inline ScoreInfluence score_influence(
    StandardScores& scores, const std::vector<double>& gold,
    const std::vector<std::vector<int>>& units, Executor& executor) {
  const auto n_voters = static_cast<std::size_t>(scores.n_voters());
  detail::InfluenceSums empty;
  empty.voters.resize(n_voters);
  const auto add = [&](const std::vector<int>& unit, auto& sums) {
    executor.checkpoint();
    for (const int item : unit) sums.add(scores.row(item), gold[item]);
  };
  detail::InfluenceSums all = empty;
  for (const auto& unit : units) add(unit, all);

  std::vector<std::array<Moments, 3>> spread(n_voters);
  for (const auto& unit : units) {
    detail::InfluenceSums part = empty;
    add(unit, part);
    for (std::size_t voter = 0; voter < n_voters; ++voter) {
      const VoterCorrelations rest = all.without(part, voter);
      for (std::size_t i = 0; i < rest.size(); ++i) {
        spread[voter][i].add(rest[i]);
      }
    }
  }
  const auto n = static_cast<double>(units.size());
  ScoreInfluence influence{all.mean.correlation(), {}, {}};
  for (std::size_t voter = 0; voter < n_voters; ++voter) {
    influence.estimate.push_back(all.without(empty, voter));
    VoterCorrelations& variance = influence.variance.emplace_back();
    for (std::size_t i = 0; i < variance.size(); ++i) {
      variance[i] = n > 1 ? spread[voter][i].variance() * (n - 1) * (n - 1) / n
                          : kUndefined;
    }
  }
  return influence;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_SCORE_INFLUENCE_H_
