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
Rcpp::List core_condorcet(const Rcpp::List& panel, const Rcpp::List& plan,
                          const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const vw::Bootstrap bootstrap = as_bootstrap(plan);
  const vw::Condorcet condorcet(evidence, as_units(plan, evidence.votes));
  const auto curves = condorcet.curves(bootstrap.seed, run.executor);
  return Rcpp::List::create(
      Rcpp::Named("real") = curves.real,
      Rcpp::Named("independent") = curves.independent,
      Rcpp::Named("pool_size") = curves.pool_size,
      Rcpp::Named("draws") = condorcet.resample(bootstrap, run.executor));
}
