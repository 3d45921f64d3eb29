#include "bridge.h"
#include "core/methods/apply_rule.h"
#include "core/methods/credit.h"
#include "core/methods/methods.h"
#include "evidence.h"

namespace {

// `fit` has a method, its parameters, and the shape that it was fitted to.
auto rule_maker(const Rcpp::List& fit, const vw::Votes& votes) {
  const vw::Parameters parameters = as_parameters(fit["parameters"]);
  vw::Shape shape = as_shape(fit);
  shape.values = votes.shape().values;
  vw::require(shape.n_voters == votes.n_voters(),
              "the fit doesn't match the voters");
  const vw::Method method =
      vw::find_method(Rcpp::as<std::string>(fit["method"]), shape);
  return [=] { return method.make_rule(parameters, shape); };
}

Rcpp::List list_candidates(
    const std::vector<std::vector<vw::Candidate>>& by_item) {
  std::vector<int> items;
  std::vector<int> answers;
  std::vector<double> scores;
  std::vector<double> credits;
  int item = 0;
  for (const std::vector<vw::Candidate>& candidates : by_item) {
    ++item;
    const vw::Decision decision = vw::decide(candidates);
    for (const vw::Candidate& candidate : candidates) {
      items.push_back(item);
      answers.push_back(candidate.answer);
      scores.push_back(candidate.score);
      credits.push_back(
          candidate.score >= decision.floor ? 1.0 / decision.n_tied : 0);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("item") = items, Rcpp::Named("answer") = answers,
      Rcpp::Named("score") = scores, Rcpp::Named("credit") = credits);
}

}  // namespace

vw::Method method_named(const std::string& name, vw::Shape shape) {
  return vw::find_method(name, shape);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit(const Rcpp::List& panel, const std::string& method,
                    const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  return Rcpp::wrap(vw::find_method(method, evidence.votes.shape())
                        .fit(evidence, run.kernel, run.executor));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_decide(const Rcpp::List& panel, const Rcpp::List& fit,
                       const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  std::vector<int> answer(votes.n_items());
  std::vector<double> confidence(votes.n_items());
  std::vector<int> n_votes(votes.n_items());
  std::vector<int> n_tied(votes.n_items());
  vw::apply_rule(votes, rule_maker(fit, votes), run.executor,
                 [&](int item, const vw::Ballot& ballot, const auto& scores) {
                   const vw::Decision decision = vw::decide(scores);
                   answer[item] = answer_or_na(decision.answer);
                   confidence[item] = or_na(decision.score);
                   n_votes[item] = static_cast<int>(ballot.size());
                   n_tied[item] = decision.n_tied;
                 });
  return Rcpp::List::create(
      Rcpp::Named("answer") = answer, Rcpp::Named("confidence") = confidence,
      Rcpp::Named("n_votes") = n_votes, Rcpp::Named("n_tied") = n_tied);
}

// Each item's estimate, on a panel of scores.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_estimate(const Rcpp::List& panel, const Rcpp::List& fit,
                         const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  vw::require(votes.shape().has_scores(), "the votes are not scores");
  std::vector<double> answer(votes.n_items());
  std::vector<double> spread(votes.n_items());
  std::vector<double> standard(votes.n_items());
  std::vector<int> n_votes(votes.n_items());
  vw::apply_rule(votes, rule_maker(fit, votes), run.executor,
                 [&](int item, const vw::Ballot& ballot, const auto& figures) {
                   const vw::Estimate estimate = vw::Estimate::read(figures);
                   answer[item] = or_na(estimate.value);
                   spread[item] = or_na(estimate.spread);
                   standard[item] = or_na(estimate.standard);
                   n_votes[item] = static_cast<int>(ballot.size());
                 });
  return Rcpp::List::create(
      Rcpp::Named("answer") = answer, Rcpp::Named("spread") = spread,
      Rcpp::Named("standard") = standard, Rcpp::Named("n_votes") = n_votes);
}

// Every candidate answer of every item.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_score(const Rcpp::List& panel, const Rcpp::List& fit,
                      const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  std::vector<std::vector<vw::Candidate>> by_item(votes.n_items());
  vw::apply_rule(votes, rule_maker(fit, votes), run.executor,
                 [&](int item, const vw::Ballot& /*ballot*/,
                     const auto& scores) { by_item[item] = scores; });
  return list_candidates(by_item);
}

// As core_score(), each item by a rule that was fitted without its fold.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_cross_score(const Rcpp::List& panel, const std::string& method,
                            const Rcpp::List& folds,
                            const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  vw::require(folds.size() == 1, "cross-fitting takes one repeat");
  std::vector<std::vector<vw::Candidate>> by_item(evidence.votes.n_items());
  vw::cross_validate(
      evidence, vw::positions(evidence.votes.n_items()),
      {vw::find_method(method, evidence.votes.shape())},
      as_folds(folds, evidence.votes), run.kernel, run.executor,
      [&](std::size_t /*method*/, std::size_t /*repeat*/, int item,
          const auto& scores) { by_item[item] = scores; });
  return list_candidates(by_item);
}

// Each result is an array of the `wanted` items by repeats by methods.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_cross_validate(const Rcpp::List& panel,
                               const std::vector<std::string>& names,
                               const Rcpp::List& folds, SEXP wanted,
                               const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const int n_items = evidence.votes.n_items();
  const vw::Folds repeats = as_folds(folds, evidence.votes);
  std::vector<vw::Method> methods;
  methods.reserve(names.size());
  for (const std::string& name : names) {
    methods.push_back(vw::find_method(name, evidence.votes.shape()));
  }
  const std::vector<int> items =
      as_positions(wanted, Rf_length(wanted), n_items);
  std::vector<int> row(n_items);
  int n_rows = 0;
  for (const int item : items) row[item] = n_rows++;
  const std::size_t size = n_rows * repeats.size() * methods.size();
  std::vector<int> answer(size, NA_INTEGER);
  std::vector<double> score(size, NA_REAL);
  std::vector<double> credit(size);
  vw::cross_validate(
      evidence, items, methods, repeats, run.kernel, run.executor,
      [&](std::size_t method, std::size_t repeat, int item,
          const auto& scores) {
        const std::size_t at =
            (method * repeats.size() + repeat) * n_rows + row[item];
        const vw::Decision decision = vw::assess(evidence, item, scores);
        answer[at] = answer_or_na(decision.answer);
        score[at] = or_na(decision.score);
        credit[at] = decision.credit;
      });
  return Rcpp::List::create(Rcpp::Named("answer") = answer,
                            Rcpp::Named(score_name(evidence)) = score,
                            Rcpp::Named("credit") = credit);
}

// Dawid-Skene as published: other programs neither smooth nor stop as ours.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_dawid_skene(const Rcpp::List& panel, double smoothing,
                            int iterations, const Rcpp::List& settings) {
  Run run(settings);
  return Rcpp::wrap(vw::dawid_skene(as_evidence(panel),
                                    {smoothing, iterations, 0}, run.executor));
}

// The stacked model's loss and gradient at `at`, recycled, for tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_stacked_loss(const Rcpp::List& panel,
                             const std::vector<double>& at,
                             const Rcpp::List& settings) {
  Run run(settings);
  const vw::Evidence evidence = as_evidence(panel);
  const vw::Skills skills =
      vw::estimate_skills(evidence, run.kernel, run.executor);
  const vw::Patterns labelled(evidence, vw::Patterns::Items::kLabelled);
  vw::StackedLoss loss(labelled, skills, vw::table_classes(evidence),
                       evidence.votes.n_items());
  vw::require(!at.empty(), "there are no parameters");
  Eigen::VectorXd x = loss.inverse_curvature();
  for (Eigen::Index i = 0; i < x.size(); ++i) x[i] = at[i % at.size()];
  Eigen::VectorXd gradient;
  const double value = loss(x, gradient);
  return Rcpp::List::create(Rcpp::Named("loss") = value,
                            Rcpp::Named("gradient") = std::vector<double>(
                                gradient.data(), gradient.data() + x.size()));
}
