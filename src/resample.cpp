#include "bridge.h"
#include "core/resample/bootstrap.h"

// `sums` is an array of columns by units by versions.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_resample_totals(const Rcpp::NumericVector& sums,
                                         int n_columns, const Rcpp::List& plan,
                                         const Rcpp::List& settings) {
  Run run(settings);
  const vw::Bootstrap bootstrap = as_bootstrap(plan);
  const R_xlen_t version_size = R_xlen_t{n_columns} * bootstrap.n_units;
  vw::require(version_size > 0 && sums.size() >= version_size &&
                  sums.size() % version_size == 0,
              "the sums don't match the units");
  const int n_versions = static_cast<int>(sums.size() / version_size);
  return vw::resample_totals({sums.begin(), n_columns, n_versions}, bootstrap,
                             run.executor);
}
