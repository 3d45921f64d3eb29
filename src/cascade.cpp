#include "bridge.h"
#include "core/analysis/cascade_fit.h"
#include "evidence.h"

namespace {

constexpr const char* kMethod = "stacked";

// Voters are offered in the order of their names, which settles ties.
vw::Search cascade_search(const vw::Evidence& evidence,
                          const std::vector<double>& costs, int max_size,
                          vw::Kernel kernel) {
  vw::require(costs.size() == evidence.name_rank.size(),
              "the costs don't match the voters");
  vw::Search search{method_named(kMethod), true,
                    std::vector<vw::Addition>(costs.size()), max_size, kernel};
  for (const int voter : vw::positions(evidence.votes.n_voters())) {
    search.additions[evidence.name_rank[voter]] = {{voter}, costs[voter]};
  }
  return search;
}

// `steps` comes from replay_cascade() in R.
vw::Cascade as_cascade(const Rcpp::List& steps, const vw::Votes& votes) {
  vw::Cascade cascade;
  for (const Rcpp::List step : steps) {
    const int voter = Rcpp::as<int>(step["voter"]) - 1;
    vw::require(voter < votes.n_voters(), "a voter is out of range");
    const int size = static_cast<int>(cascade.size()) + 1;
    cascade.push_back({voter, as_positions(step["place"], size, size),
                       as_parameters(step["parameters"]),
                       as_parameters(step["calibration"]),
                       Rcpp::as<double>(step["stop_at"]),
                       Rcpp::as<double>(step["release_at"]),
                       Rcpp::as<double>(step["give_up_at"]),
                       Rcpp::as<std::vector<double>>(step["sway"])});
    const std::size_t n_sways = cascade.back().sway.size();
    vw::require(n_sways == 0 || n_sways == cascade.size(),
                "the sways don't match the voters");
  }
  return cascade;
}

}  // namespace

// For each step its `voter`, `parameters`, `calibration`, and `stop_at` by
// agreement, and the parameters of the `full` fit. With a negative `n_thrifty`
// the plan is chosen.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_cascade(const Rcpp::List& panel,
                            const std::vector<double>& costs, int max_size,
                            bool may_shorten, int n_thrifty,
                            const std::vector<double>& agreements,
                            const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  vw::CascadeFitter fitter(
      evidence, cascade_search(evidence, costs, max_size, run.kernel),
      run.executor);
  const vw::CascadePlan given{max_size, n_thrifty};
  const auto [plan, fitted] = n_thrifty < 0
                                  ? fitter.choose(may_shorten)
                                  : std::make_pair(given, fitter.fit(given));
  std::vector<int> voters;
  std::vector<vw::Parameters> parameters;
  std::vector<vw::Parameters> calibrations;
  for (const vw::CascadeStep& step : fitted.at(1, plan.n_steps)) {
    voters.push_back(step.voter + 1);
    parameters.push_back(step.parameters);
    calibrations.push_back(step.calibration);
  }
  std::vector<double> stop_at;
  for (const double agreement : agreements) {
    for (const vw::CascadeStep& step : fitted.at(agreement, plan.n_steps)) {
      stop_at.push_back(step.stop_at);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("voter") = voters, Rcpp::Named("parameters") = parameters,
      Rcpp::Named("calibration") = calibrations,
      Rcpp::Named("stop_at") = stop_at, Rcpp::Named("full") = fitter.full(),
      Rcpp::Named("n_thrifty") = plan.n_thrifty);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_replay_cascade(const Rcpp::List& panel, const Rcpp::List& steps,
                               int n_classes, double slack,
                               const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const vw::Cascade cascade = as_cascade(steps, votes);
  const vw::Method method = method_named(kMethod);
  std::vector<int> answer(votes.n_items());
  std::vector<double> confidence(answer.size());
  std::vector<double> agreement(answer.size());
  std::vector<double> lack(answer.size());
  std::vector<int> n_votes(answer.size());
  std::vector<int> n_tied(answer.size());
  std::vector<int> n_asked(answer.size());
  const vw::Chunks chunks{votes.n_items(), 4096};
  run.executor.run_workers(chunks.size(), [&] {
    return [&, runner = vw::CascadeRunner(cascade, method, n_classes, votes,
                                          slack)](std::size_t chunk) mutable {
      for (int item = chunks[chunk].first; item < chunks[chunk].last; ++item) {
        const vw::CascadeVerdict verdict = runner.run(item);
        answer[item] = answer_or_na(verdict.decision.answer);
        confidence[item] = or_na(verdict.confidence);
        agreement[item] = or_na(verdict.decision.score);
        lack[item] = verdict.lack;
        n_votes[item] = verdict.n_votes;
        n_tied[item] = verdict.decision.n_tied;
        n_asked[item] = verdict.n_asked;
      }
    };
  });
  return Rcpp::List::create(
      Rcpp::Named("answer") = answer, Rcpp::Named("confidence") = confidence,
      Rcpp::Named("n_votes") = n_votes, Rcpp::Named("n_tied") = n_tied,
      Rcpp::Named("n_asked") = n_asked, Rcpp::Named("agreement") = agreement,
      Rcpp::Named("lack") = lack);
}
