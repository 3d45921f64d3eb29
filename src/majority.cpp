#include "bridge.h"
#include "core/analysis/condorcet.h"
#include "core/analysis/influence.h"
#include "evidence.h"
#include "units.h"

// An array of the five sums by the three ratios by the voters.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_influence(const Rcpp::List& panel,
                                   const Rcpp::List& plan,
                                   const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  std::vector<double> flat;
  for (const vw::Influence& voter :
       vw::voter_influence(evidence.votes, evidence.gold,
                           as_units(plan, evidence.votes), run.executor)) {
    for (const vw::RatioSums& sums :
         {voter.right, voter.right_answered, voter.gain_without}) {
      flat.insert(flat.end(), {sums.y, sums.n, sums.yy, sums.yn, sums.nn});
    }
  }
  return flat;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_condorcet(const Rcpp::List& panel, SEXP items, int seed,
                          const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  vw::require(Rf_length(items) > 0, "no item has gold");
  const vw::Condorcet condorcet(
      evidence,
      as_positions(items, Rf_length(items), evidence.votes.n_items()));
  const auto curves = condorcet.curves(seed, run.executor);
  return Rcpp::List::create(
      Rcpp::Named("real") = curves.real,
      Rcpp::Named("independent") = curves.independent,
      Rcpp::Named("real_influence") = curves.real_influence,
      Rcpp::Named("independent_influence") = curves.independent_influence,
      Rcpp::Named("pool_size") = curves.pool_size);
}
