// Selects voters and validates the selection, by accuracy and by probability.
// Limits must hold, and results be the same on any number of threads.
#include "core/analysis/selection.h"

#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include "core/methods/methods.h"
#include "panels.h"

namespace voteworth::test {
namespace {

constexpr int kMaxSize = 3;
constexpr double kBudget = 4;

// The additions taken, and each item's credit at each step.
std::pair<std::vector<int>, std::vector<double>> select(
    const Evidence& evidence, const Method& method, int n_threads) {
  const bool calibrated = method.fit == fit_stacked;
  Search search{method, calibrated, {}, kMaxSize, available_kernels().back()};
  for (const int voter : positions(evidence.votes.n_voters())) {
    search.additions.push_back({{voter}, static_cast<double>(voter % 3)});
  }
  Executor executor(n_threads);
  const Path path =
      select_additions(evidence, search, kMaxSize, kBudget, executor);
  std::vector<double> costs;
  double cost = 0;
  for (const int addition : path.additions) {
    cost += search.additions[addition].cost;
    costs.push_back(cost);
  }
  expect(!costs.empty() && costs.size() <= kMaxSize && cost <= kBudget,
         "a selection keeps within its limits");
  const std::set<int> distinct(path.additions.begin(), path.additions.end());
  expect(distinct.size() == path.additions.size(),
         "a selection takes each addition once");
  const std::size_t n_items = evidence.gold.size();
  std::vector<double> credits(n_items * costs.size());
  validate_selection(
      evidence, search, costs, two_folds(evidence), executor,
      [&](std::size_t step, std::size_t, int item, const Decision& decision) {
        credits[step * n_items + item] = decision.credit;
      });
  expect(are_shares(credits), "a validated selection gives shares of credit");
  return {path.additions, credits};
}

// The methods take turns.
void check_panel(const Panel& panel) {
  const std::vector<Method> methods = all_methods();
  std::size_t turn = panel.n_votes();
  for (const Votes& votes : panel.layouts()) {
    const Evidence evidence = panel.evidence(votes);
    const Method& method = methods[turn++ % methods.size()];
    expect(select(evidence, method, kThreadCounts.front()) ==
               select(evidence, method, kThreadCounts.back()),
           "a selection ignores the threads");
  }
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(80, 3e4, voteworth::test::check_panel);
}
