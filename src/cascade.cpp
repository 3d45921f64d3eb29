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
                       Rcpp::as<double>(step["stop_at"])});
  }
  return cascade;
}

}  // namespace

// For each step its `voter`, `parameters`, `calibration`, and `stop_at` by
// confidence.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_cascade(const Rcpp::List& panel,
                            const std::vector<double>& costs, int max_size,
                            bool may_shorten,
                            const std::vector<double>& confidences,
                            const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const auto [plan, fitted] =
      vw::CascadeFitter(evidence,
                        cascade_search(evidence, costs, max_size, run.kernel),
                        run.executor)
          .choose(may_shorten);
  std::vector<int> voters;
  std::vector<vw::Parameters> parameters;
  std::vector<vw::Parameters> calibrations;
  for (const vw::CascadeStep& step : fitted.at(1, plan.n_steps)) {
    voters.push_back(step.voter + 1);
    parameters.push_back(step.parameters);
    calibrations.push_back(step.calibration);
  }
  std::vector<double> stop_at;
  for (const double confidence : confidences) {
    for (const vw::CascadeStep& step : fitted.at(confidence, plan.n_steps)) {
      stop_at.push_back(step.stop_at);
    }
  }
  return Rcpp::List::create(Rcpp::Named("voter") = voters,
                            Rcpp::Named("parameters") = parameters,
                            Rcpp::Named("calibration") = calibrations,
                            Rcpp::Named("stop_at") = stop_at,
                            Rcpp::Named("n_thrifty") = plan.n_thrifty);
}

// Fits anew without each fold. Each result is a matrix of the `wanted` items by
// the confidences, and last the fit to all voters.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_validate_cascade(const Rcpp::List& panel,
                                 const std::vector<double>& costs, int n_steps,
                                 int n_thrifty,
                                 const std::vector<double>& confidences,
                                 const Rcpp::List& folds, SEXP wanted,
                                 const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const vw::Votes& votes = evidence.votes;
  const vw::Search search =
      cascade_search(evidence, costs, n_steps, run.kernel);
  const std::vector<int> items =
      as_positions(wanted, Rf_length(wanted), votes.n_items());
  std::vector<int> answer(items.size() * (confidences.size() + 1));
  std::vector<double> probability(answer.size());
  const auto validate = [&](std::size_t /*repeat*/, const vw::Split& split) {
    const auto record = [&](std::size_t column, const auto& decide_item) {
      for (std::size_t row = 0; row < items.size(); ++row) {
        if (!std::binary_search(split.held_out.begin(), split.held_out.end(),
                                items[row])) {
          continue;
        }
        const vw::CascadeVerdict verdict = decide_item(items[row]);
        const std::size_t at = column * items.size() + row;
        answer[at] = answer_or_na(verdict.decision.answer);
        probability[at] = or_na(verdict.probability);
      }
    };
    const vw::Subset training(evidence, split.training,
                              vw::positions(votes.n_voters()));
    vw::CascadeFitter fitter(training.evidence(), search, run.executor);
    const vw::FittedCascade fitted = fitter.fit({n_steps, n_thrifty});
    for (std::size_t column = 0; column < confidences.size(); ++column) {
      const vw::Cascade cascade = fitted.at(confidences[column], n_steps);
      vw::CascadeRunner runner(cascade, search.method, votes.n_answers(),
                               votes);
      record(column, [&](int item) { return runner.run(item); });
    }
    vw::Ballot ballot;
    record(confidences.size(), [&](int item) {
      votes.read_ballot(item, ballot);
      return vw::CascadeVerdict{vw::decide(fitter.full_rule().score(ballot))};
    });
  };
  const std::vector<int> all = vw::positions(votes.n_items());
  vw::each_split({all, all}, as_folds(folds, votes), run.executor, validate);
  return Rcpp::List::create(Rcpp::Named("answer") = answer,
                            Rcpp::Named("probability") = probability);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_replay_cascade(const Rcpp::List& panel, const Rcpp::List& steps,
                               int n_classes, const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const vw::Cascade cascade = as_cascade(steps, votes);
  const vw::Method method = method_named(kMethod);
  std::vector<int> answer(votes.n_items());
  std::vector<double> confidence(answer.size());
  std::vector<double> probability(answer.size());
  std::vector<int> n_votes(answer.size());
  std::vector<int> n_tied(answer.size());
  std::vector<int> n_asked(answer.size());
  const vw::Chunks chunks{votes.n_items(), 4096};
  run.executor.run_workers(chunks.size(), [&] {
    return [&, runner = vw::CascadeRunner(cascade, method, n_classes, votes)](
               std::size_t chunk) mutable {
      for (int item = chunks[chunk].first; item < chunks[chunk].last; ++item) {
        const vw::CascadeVerdict verdict = runner.run(item);
        answer[item] = answer_or_na(verdict.decision.answer);
        confidence[item] = or_na(verdict.decision.score);
        probability[item] = or_na(verdict.probability);
        n_votes[item] = verdict.n_votes;
        n_tied[item] = verdict.decision.n_tied;
        n_asked[item] = verdict.n_asked;
      }
    };
  });
  return Rcpp::List::create(
      Rcpp::Named("answer") = answer, Rcpp::Named("confidence") = confidence,
      Rcpp::Named("n_votes") = n_votes, Rcpp::Named("n_tied") = n_tied,
      Rcpp::Named("n_asked") = n_asked,
      Rcpp::Named("probability") = probability);
}
