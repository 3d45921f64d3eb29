#include "bridge.h"
#include "core/analysis/slice_covariance.h"

// The sum of `values` for each `key` from 1 to `n_keys`. Unlike rowsum() it
// names no rows, and has a zero for a key that is absent.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_sum_by(const std::vector<double>& values, SEXP key,
                                int n_keys) {
  std::vector<double> sums(n_keys);
  auto value = values.begin();
  for (const int own :
       as_positions(key, static_cast<int>(values.size()), n_keys)) {
    sums[own] += *value++;
  }
  return sums;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_slice_covariance(const std::vector<double>& part,
                                          SEXP slice, int n_slices, SEXP unit,
                                          int n_units) {
  const int n_items = static_cast<int>(part.size());
  return vw::slice_covariance(part, as_positions(slice, n_items, n_slices),
                              n_slices, as_positions(unit, n_items, n_units),
                              n_units);
}
