// Correlates, fits, cross-validates and selects on scores of awkward sizes.
// Estimates must be finite, and the same on any number of threads.
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "core/analysis/score_influence.h"
#include "core/analysis/selection.h"
#include "core/methods/score_methods.h"
#include "core/resample/score_effects.h"
#include "panels.h"

namespace voteworth::test {
namespace {

// Ratings from 0, a long tail, tiny steps on a large base, or huge numbers.
std::vector<double> draw_values(int n_answers, std::size_t turn) {
  std::vector<double> values;
  for (const int at : positions(n_answers)) {
    const std::array<double, 4> kinds{1.0 * at, -std::exp(30.0 / (at + 1)),
                                      1e9 + at * 1e-6, at * 1e90};
    values.push_back(kinds[turn % kinds.size()]);
  }
  return values;
}

// Each held-out estimate, of the method and of a selection of two voters.
std::vector<double> estimates(const Evidence& evidence, const Method& method,
                              int n_threads) {
  const std::string name = method.name;
  const Kernel kernel = available_kernels().back();
  const std::size_t n_items = evidence.gold.size();
  Executor executor(n_threads);
  // Loading checks that every parameter is finite.
  method.make_rule(method.fit(evidence, kernel, executor),
                   evidence.votes.shape());
  std::vector<double> found(3 * n_items);
  cross_validate(evidence, positions(evidence.votes.n_items()), {method},
                 two_folds(evidence), kernel, executor,
                 [&](std::size_t, std::size_t, int item, const auto& figures) {
                   if (figures.empty()) return;
                   const Estimate estimate = Estimate::read(figures);
                   expect(std::isfinite(estimate.value + estimate.standard) &&
                              estimate.spread >= 0,
                          name + " gives finite estimates");
                   found[item] = estimate.value;
                 });
  Search search{method, false, {}, 2, kernel};
  for (const int voter : positions(evidence.votes.n_voters())) {
    search.additions.push_back({{voter}, 1});
  }
  const Path path = select_additions(
      evidence, search, 2, std::numeric_limits<double>::infinity(), executor);
  expect(!path.additions.empty() && std::isfinite(path.merit),
         name + " selects a voter");
  validate_selection(
      evidence, search, {1, 2}, two_folds(evidence), executor,
      [&](std::size_t step, std::size_t, int item, const Decision& decision) {
        found[(step + 1) * n_items + item] = decision.credit;
      });
  return found;
}

// The labelled items form up to seven units.
void check_correlations(const Evidence& evidence) {
  const Votes& votes = evidence.votes;
  std::vector<int> items;
  std::vector<std::vector<int>> units;
  for (const int item : positions(votes.n_items())) {
    if (evidence.gold[item] == kNoAnswer) continue;
    if (units.size() < 7) units.emplace_back();
    units[items.size() % 7].push_back(item);
    items.push_back(item);
  }
  Executor executor(1);
  const std::vector<double> gold = standard_gold(votes.shape(), evidence.gold);
  StandardScores scores(votes, items);
  const ScoreInfluence influence =
      score_influence(scores, gold, units, executor);
  expect(std::isnan(influence.mean) || std::abs(influence.mean) <= 1 + 1e-9,
         "the mean has a correlation with gold or none");
  scores.remove_gold(items, gold);
  const std::vector<int> sign(votes.n_voters(), 1);
  for (const double effect :
       pair_effects(scores, units, evidence.source, sign, executor)) {
    expect(std::isfinite(effect), "each unit has a finite effect");
  }
}

// Each layout is fitted by the next method.
void check_panel(const Panel& classes) {
  const std::array<Method, 3> methods{
      {{"mean", fit_mean_score, make_score_rule},
       {"best_voter", fit_best_score, make_score_rule},
       {"auto", fit_learned_score, make_score_rule}}};
  std::size_t turn = classes.n_votes();
  const std::vector<double> values = draw_values(classes.n_answers(), turn / 3);
  Recipe recipe = classes.recipe();
  recipe.shape.values = values.data();
  recipe.open = false;
  const Panel panel(recipe, turn);
  for (const Votes& votes : panel.layouts()) {
    const Evidence evidence = panel.evidence(votes);
    check_correlations(evidence);
    const Method& method = methods[turn++ % methods.size()];
    expect(estimates(evidence, method, kThreadCounts.front()) ==
               estimates(evidence, method, kThreadCounts.back()),
           std::string(method.name) + " ignores the threads");
  }
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(120, 1e5, voteworth::test::check_panel);
}
