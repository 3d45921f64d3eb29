// Fits, applies and cross-validates every voting method. Confidences must be
// probabilities, and the same on any number of threads and with any kernel.
#include "core/methods/methods.h"

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/analysis/cross_validation.h"
#include "core/methods/apply_rule.h"
#include "panels.h"

namespace voteworth::test {
namespace {

using Decisions = std::vector<std::pair<int, double>>;

std::pair<int, double> checked_decision(
    const Method& method, const std::vector<Candidate>& candidates) {
  double total = 0;
  for (const Candidate& candidate : candidates) {
    total += candidate.score;
    expect(candidate.answer > kNoAnswer && candidate.score >= 0 &&
               total <= 1 + 1e-9,
           std::string(method.name) + " gives probabilities of answers");
  }
  const Decision decision = decide(candidates);
  return {decision.answer, candidates.empty() ? 0 : decision.score};
}

// The rule also meets new votes, with answers that its fit never saw.
Decisions fit_and_apply(const Method& method, const Evidence& evidence,
                        const Votes& new_votes, Kernel kernel,
                        Executor& executor) {
  const Parameters fit = method.fit(evidence, kernel, executor);
  Decisions decisions;
  for (const Votes& votes : {evidence.votes, new_votes}) {
    const std::size_t first = decisions.size();
    decisions.resize(first + votes.n_items());
    apply_rule(
        votes, [&] { return method.make_rule(fit, evidence.votes.shape()); },
        executor,
        [&](int item, const Ballot&, const auto& candidates) {
          decisions[first + item] = checked_decision(method, candidates);
        });
  }
  return decisions;
}

Decisions held_out(const Method& method, const Evidence& evidence,
                   Kernel kernel, Executor& executor) {
  Decisions decisions(evidence.votes.n_items());
  cross_validate(evidence, positions(evidence.votes.n_items()), {method},
                 two_folds(evidence), kernel, executor,
                 [&](std::size_t, std::size_t, int item, const auto& scores) {
                   decisions[item] = checked_decision(method, scores);
                 });
  return decisions;
}

void check_method(const Method& method, const Evidence& evidence,
                  const Votes& new_votes) {
  const std::vector<Kernel> kernels = available_kernels();
  Executor alone(kThreadCounts.front());
  Executor many(kThreadCounts.back());
  const std::string claim = std::string(method.name) + " ignores the threads";
  expect(fit_and_apply(method, evidence, new_votes, kernels.front(), alone) ==
             fit_and_apply(method, evidence, new_votes, kernels.back(), many),
         claim);
  expect(held_out(method, evidence, kernels.front(), alone) ==
             held_out(method, evidence, kernels.back(), many),
         claim + " when cross-validated");
}

// A task that fails must stop the others, and leave the executor usable.
void check_failure(const Panel& panel) {
  const std::size_t n_tasks = panel.n_items();
  Executor executor(kThreadCounts.back());
  bool thrown = false;
  try {
    executor.run(n_tasks, [&](std::size_t task) {
      if (task >= n_tasks / 2) throw std::range_error("on purpose");
    });
  } catch (const std::range_error&) {
    thrown = true;
  }
  std::vector<int> runs(n_tasks);
  executor.run(n_tasks, [&](std::size_t task) { ++runs[task]; });
  expect(thrown && runs == std::vector<int>(n_tasks, 1),
         "an executor passes on a failure and recovers");
}

void check_panel(const Panel& panel) {
  const Shape wider{20, panel.n_voters(), panel.n_answers() + 2};
  const Panel unseen({wider, 0.5, 0, false}, panel.n_votes());
  for (const Votes& votes : panel.layouts()) {
    for (const Method& method : all_methods()) {
      check_method(method, panel.evidence(votes), unseen.layouts().back());
    }
  }
  check_failure(panel);
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(80, 1e5, voteworth::test::check_panel);
}
