// Selects voters and validates the selection, by accuracy and by probability.
// Limits must hold, and results be the same on any number of threads.
#include "voteworth/selection.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "panels.h"
#include "voteworth/methods.h"

namespace voteworth::test {
namespace {

constexpr int kMaxSize = 3;
constexpr double kBudget = 4;

// The offers taken, and each item's credit at each step.
std::pair<std::vector<int>, std::vector<double>> select(
    const Evidence& evidence, const Method& method, int n_threads) {
  const bool calibrated = method.fit == fit_stacked;
  Search search{method, calibrated, {}, kMaxSize, Kernel{}};
  for (const int voter : positions(evidence.votes.n_voters())) {
    search.offers.push_back({{voter}, static_cast<double>(voter % 3)});
  }
  Executor executor(n_threads);
  const Path path =
      select_offers(evidence, search, kMaxSize, kBudget, executor);
  std::vector<double> costs;
  double cost = 0;
  for (const int offer : path.offers) {
    cost += search.offers[offer].cost;
    costs.push_back(cost);
  }
  expect(!costs.empty() && costs.size() <= kMaxSize && cost <= kBudget,
         "a selection keeps within its limits");
  const std::size_t n_items = evidence.gold.size();
  Folds folds(1);
  for (std::size_t item = 0; item < n_items; ++item) {
    folds[0].push_back(item % 2 == 0 ? 1 : 2);
  }
  std::vector<double> credits(n_items * costs.size());
  validate_selection(
      evidence, search, costs, folds, executor,
      [&](std::size_t step, std::size_t, int item, double credit) {
        credits[step * n_items + item] = credit;
      });
  return {path.offers, credits};
}

void check_panel(const Panel& panel) {
  for (const Votes& votes : panel.layouts()) {
    const Evidence evidence = panel.evidence(votes);
    for (const char* name : {"majority", "auto"}) {
      const Method method = find_method(name);
      expect(select(evidence, method, kThreadCounts.front()) ==
                 select(evidence, method, kThreadCounts.back()),
             std::string("selecting for ") + name + " ignores the threads");
    }
  }
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(30, 1e4, voteworth::test::check_panel);
}
