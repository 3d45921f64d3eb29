// The units of a resampling plan, as the core takes them.
#ifndef VOTEWORTH_UNITS_H_
#define VOTEWORTH_UNITS_H_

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

#endif  // VOTEWORTH_UNITS_H_
