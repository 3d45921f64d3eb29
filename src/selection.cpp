#include "core/analysis/selection.h"

#include "bridge.h"
#include "evidence.h"

namespace {

// `plan` comes from plan_search() in R.
vw::Search as_search(const Rcpp::List& plan, const vw::Votes& votes,
                     vw::Kernel kernel) {
  const Rcpp::List additions = plan["additions"];
  const auto costs = Rcpp::as<std::vector<double>>(plan["costs"]);
  vw::require(costs.size() == static_cast<std::size_t>(additions.size()),
              "the costs don't match the voters");
  vw::Search search{
      method_named(Rcpp::as<std::string>(plan["method"]), votes.shape()),
      Rcpp::as<bool>(plan["calibrated"]),
      {},
      Rcpp::as<int>(plan["max_size"]),
      kernel};
  for (SEXP voters : additions) {
    vw::require(Rf_length(voters) > 0, "a source has no voters");
    search.additions.push_back(
        {as_positions(voters, Rf_length(voters), votes.n_voters()),
         costs[search.additions.size()]});
  }
  return search;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<int> core_select(const Rcpp::List& panel, const Rcpp::List& plan,
                             int max_steps, double budget,
                             const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  vw::Path path = vw::select_additions(
      evidence, as_search(plan, evidence.votes, run.kernel), max_steps, budget,
      run.executor);
  for (int& addition : path.additions) ++addition;
  return path.additions;
}

// The confidence or score, and the credit, of the labelled items, by repeats by
// steps.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_validate_selection(const Rcpp::List& panel,
                                   const Rcpp::List& plan,
                                   const std::vector<double>& costs,
                                   const Rcpp::List& folds,
                                   const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const vw::Folds repeats = as_folds(folds, evidence.votes);
  std::vector<int> row(evidence.gold.size());
  int n_rows = 0;
  for (std::size_t item = 0; item < row.size(); ++item) {
    if (evidence.gold[item] != vw::kNoAnswer) row[item] = n_rows++;
  }
  const std::size_t size = n_rows * repeats.size() * costs.size();
  std::vector<double> score(size, NA_REAL);
  std::vector<double> credit(size);
  vw::validate_selection(evidence, as_search(plan, evidence.votes, run.kernel),
                         costs, repeats, run.executor,
                         [&](std::size_t step, std::size_t repeat, int item,
                             const vw::Decision& decision) {
                           const std::size_t at =
                               (step * repeats.size() + repeat) * n_rows +
                               row[item];
                           score[at] = or_na(decision.score);
                           credit[at] = decision.credit;
                         });
  return Rcpp::List::create(Rcpp::Named(score_name(evidence)) = score,
                            Rcpp::Named("credit") = credit);
}
