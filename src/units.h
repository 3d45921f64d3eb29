// The units of a resampling plan, as the core takes them.
#ifndef VOTEWORTH_UNITS_H_
#define VOTEWORTH_UNITS_H_

#include <cmath>
#include <vector>

#include "bridge.h"

// The items of each unit of a plan from bootstrap_plan() in R.
inline std::vector<std::vector<int>> as_units(const Rcpp::List& plan,
                                              const vw::Votes& votes) {
  const int n_units = Rcpp::as<int>(plan["n_units"]);
  const int n_listed = Rf_length(field(plan, "items"));
  const std::vector<int> items =
      as_positions(field(plan, "items"), n_listed, votes.n_items());
  const std::vector<int> unit =
      as_positions(field(plan, "unit"), n_listed, n_units);
  vw::require(n_listed > 0, "no item has gold");
  std::vector<std::vector<int>> units(n_units);
  for (int at = 0; at < n_listed; ++at) units[unit[at]].push_back(items[at]);
  return units;
}

// The weights of a plan's items, by item of the panel; empty if it has none.
inline std::vector<double> as_item_weights(const Rcpp::List& plan,
                                           const vw::Votes& votes) {
  if (!Rcpp::as<bool>(plan["weighted"])) return {};
  const int n_listed = Rf_length(field(plan, "items"));
  SEXP given = field(plan, "weight");
  vw::require(is_vector(given, REALSXP, n_listed),
              "the labels' weights don't match the items");
  const double* next = REAL(given);
  std::vector<double> weight(votes.n_items(), 1);
  for (const int item :
       as_positions(field(plan, "items"), n_listed, votes.n_items())) {
    vw::require(*next > 0 && std::isfinite(*next), "a weight is not positive");
    weight[item] = *next++;
  }
  return weight;
}

#endif  // VOTEWORTH_UNITS_H_
