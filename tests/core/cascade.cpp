// Fits cascades and runs them. Limits must hold, and verdicts be the same in
// both layouts and on any number of threads.
#include "core/analysis/cascade.h"

#include <algorithm>
#include <cstddef>
#include <set>
#include <tuple>
#include <vector>

#include "core/analysis/cascade_fit.h"
#include "core/methods/methods.h"
#include "panels.h"

namespace voteworth::test {
namespace {

constexpr double kAgreement = 0.8;

// Each item's answer, agreement and number of voters asked.
using Verdicts = std::vector<std::tuple<int, double, int>>;

Verdicts replay(const Cascade& cascade, const Method& method,
                const Votes& votes) {
  CascadeRunner runner(cascade, method, votes.n_answers(), votes);
  Verdicts verdicts;
  for (const int item : positions(votes.n_items())) {
    const CascadeVerdict verdict = runner.run(item);
    const bool decided = verdict.decision.answer != kNoAnswer;
    const double agreement = decided ? verdict.decision.score : 0;
    const auto n_asked = static_cast<std::size_t>(verdict.n_asked);
    expect(are_shares({agreement, decided ? verdict.confidence : 0}),
           "agreement and confidence are shares");
    expect(verdict.n_votes <= verdict.n_asked && n_asked <= cascade.size(),
           "a cascade keeps within its steps");
    expect(n_asked == cascade.size() || agreement > kAgreement - 1e-9,
           "a cascade stops early only when it is sure");
    verdicts.emplace_back(verdict.decision.answer, agreement, verdict.n_asked);
  }
  return verdicts;
}

Verdicts fit_and_replay(const Evidence& evidence, int n_threads) {
  const int n_voters = evidence.votes.n_voters();
  const Method method = find_method("stacked");
  Search search{
      method, true, {}, std::min(n_voters, 3), available_kernels().back()};
  for (const int voter : positions(n_voters)) {
    search.additions.push_back({{voter}, static_cast<double>(voter % 3)});
  }
  Executor executor(n_threads);
  const auto [plan, fitted] =
      CascadeFitter(evidence, search, executor).choose(true);
  Cascade cascade = fitted.at(kAgreement, plan.n_steps);
  std::set<int> voters;
  for (const CascadeStep& step : cascade) voters.insert(step.voter);
  expect(!voters.empty() && voters.size() == cascade.size(),
         "a cascade asks each voter once");
  Verdicts verdicts = replay(cascade, method, evidence.votes);
  cascade.front().voter = -1;
  for (CascadeStep& step : cascade) {
    step.release_at = kAgreement;
    step.sway.assign(step.place.size(), 1);
  }
  replay(cascade, method, evidence.votes);
  return verdicts;
}

void check_panel(const Panel& panel) {
  const std::vector<Votes> layouts = panel.layouts();
  expect(
      fit_and_replay(panel.evidence(layouts.front()), kThreadCounts.front()) ==
          fit_and_replay(panel.evidence(layouts.back()), kThreadCounts.back()),
      "a cascade doesn't depend on the layout or the threads");
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(40, 3e4, voteworth::test::check_panel);
}
