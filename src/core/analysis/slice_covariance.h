// The covariance of the means of slices that share units.
#ifndef VOTEWORTH_ANALYSIS_SLICE_COVARIANCE_H_
#define VOTEWORTH_ANALYSIS_SLICE_COVARIANCE_H_

#include <cstddef>
#include <numeric>
#include <vector>

namespace voteworth {

// The positions of the items, in the order of their `key`s from 0 to `n_keys`.
inline std::vector<int> order_by_key(const std::vector<int>& key, int n_keys) {
  std::vector<int> next(n_keys + 1);
  for (const int own : key) ++next[own + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> order(key.size());
  int item = 0;
  for (const int own : key) order[next[own]++] = item++;
  return order;
}

// Sums each item's `part` by unit and slice, and returns the cross-products of
// those sums over the units: a square matrix with a side of `n_slices`. A unit
// costs the square of the number of slices that it has items in.
inline std::vector<double> slice_covariance(const std::vector<double>& part,
                                            const std::vector<int>& slice,
                                            int n_slices,
                                            const std::vector<int>& unit,
                                            int n_units) {
  const std::size_t side = n_slices;
  const std::vector<int> order = order_by_key(unit, n_units);
  std::vector<double> covariance(side * side);
  std::vector<double> sum(side);
  std::vector<int> last_unit(side, -1);
  std::vector<int> seen;
  for (std::size_t at = 0; at < order.size();) {
    const int current = unit[order[at]];
    seen.clear();
    for (; at < order.size() && unit[order[at]] == current; ++at) {
      if (part[order[at]] == 0) continue;
      const int own = slice[order[at]];
      if (last_unit[own] != current) {
        last_unit[own] = current;
        sum[own] = 0;
        seen.push_back(own);
      }
      sum[own] += part[order[at]];
    }
    for (const int a : seen) {
      for (const int b : seen) covariance[a * side + b] += sum[a] * sum[b];
    }
  }
  return covariance;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_SLICE_COVARIANCE_H_
