// The statistics of a pair of voters, as functions of its counts.
#ifndef VOTEWORTH_PAIRS_PAIR_MEASURES_H_
#define VOTEWORTH_PAIRS_PAIR_MEASURES_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/base/tally.h"
#include "core/pairs/pair_counter.h"

namespace voteworth {

enum class Measure {
  kAgreement,    // the share of items with the same answer
  kCorrectness,  // the share on which both are right or both wrong
  kRate,         // the share of joint errors with the same answer
  kPhi           // the correlation of the errors
};

inline Measure find_measure(const std::string& name) {
  if (name == "agreement") return Measure::kAgreement;
  if (name == "correctness") return Measure::kCorrectness;
  if (name == "rate") return Measure::kRate;
  if (name == "phi") return Measure::kPhi;
  throw std::invalid_argument("unknown pair measure");
}

inline bool needs_same(Measure measure) {
  return measure == Measure::kAgreement || measure == Measure::kRate;
}

// Every measure is top / sqrt(left * right). The terms add over strata of
// items, which for phi centres the errors within each stratum.
struct Terms {
  double top = 0;
  double left = 0;
  double right = 0;

  Terms& operator+=(const Terms& other) {
    top += other.top;
    left += other.left;
    right += other.right;
    return *this;
  }

  bool is_defined() const { return left > 0 && right > 0; }

  double value() const {
    return is_defined() ? top / std::sqrt(left * right) : kUndefined;
  }
};

template <typename Number>
inline Terms measure_terms(Measure measure,
                           const BasicPairCounts<Number>& counts) {
  const double n = counts.common;
  const double wrong_a = counts.wrong_a;
  const double wrong_b = counts.wrong_b;
  const double both = counts.both;
  const double same = counts.same;
  const double neither = n - wrong_a - wrong_b + both;
  switch (measure) {
    case Measure::kAgreement:
      return {neither + same, n, n};
    case Measure::kCorrectness:
      return {neither + both, n, n};
    case Measure::kRate:
      return {same, both, both};
    case Measure::kPhi:
      break;
  }
  // Weighted counts can be below 1.
  const double per_item = 1 / std::max(n, 1e-12);
  return {(n * both - wrong_a * wrong_b) * per_item,
          wrong_a * (n - wrong_a) * per_item,
          wrong_b * (n - wrong_b) * per_item};
}

// 1 / (1 + the sum of a voter's shared-error rates). `counts_of(pair)` gives
// the counts of each pair in turn.
template <typename CountsOf>
std::vector<double> shared_error_weights(int n_voters,
                                         const CountsOf& counts_of) {
  std::vector<double> weights(n_voters, 1);
  std::size_t pair = 0;
  for (int a = 0; a < n_voters; ++a) {
    for (int b = a + 1; b < n_voters; ++b, ++pair) {
      const Terms rate = measure_terms(Measure::kRate, counts_of(pair));
      if (!rate.is_defined()) continue;
      weights[a] += rate.value();
      weights[b] += rate.value();
    }
  }
  for (double& weight : weights) weight = 1 / weight;
  return weights;
}

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_PAIR_MEASURES_H_
