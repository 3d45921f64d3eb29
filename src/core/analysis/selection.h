// Selects voters, and measures the selection on items that it never saw.
#ifndef VOTEWORTH_ANALYSIS_SELECTION_H_
#define VOTEWORTH_ANALYSIS_SELECTION_H_

#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/analysis/cross_validation.h"
#include "core/analysis/forward_search.h"
#include "core/methods/credit.h"
#include "core/methods/learning_items.h"
#include "core/methods/subset.h"

namespace voteworth {

inline std::vector<int> labelled_among(const Evidence& evidence,
                                       const std::vector<int>& items) {
  std::vector<int> labelled;
  for (const int item : items) {
    if (evidence.gold[item] != kNoAnswer) labelled.push_back(item);
  }
  return labelled;
}

struct Path {
  std::vector<int> additions;
  double merit;
};

// Steps by gain for the cost can spend a budget on trifles that leave no room
// for the one good voter, so under a budget steps by gain alone compete.
inline Path select_additions(const Evidence& evidence, Search search,
                             int max_steps, double budget, Executor& executor) {
  const Subset labelled(evidence, LearningItems(evidence).labelled,
                        positions(evidence.votes.n_voters()));
  const auto walk = [&](bool per_cost) {
    search.per_cost = per_cost;
    ForwardSearch forward(labelled.evidence(), search, executor);
    int n_steps = 0;
    while (n_steps < max_steps && forward.step(budget)) ++n_steps;
    return Path{forward.taken(), forward.merit()};
  };
  Path by_gain_per_cost = walk(true);
  if (!std::isfinite(budget)) return by_gain_per_cost;
  Path by_gain = walk(false);
  return by_gain.merit > by_gain_per_cost.merit * (1 + 1e-6) ? by_gain
                                                             : by_gain_per_cost;
}

// Selects and fits anew on each fold's training items, spending by each step no
// more than `costs` has for it. Calls visit(step, repeat, item, decision) for
// each labelled held-out item, from any thread.
template <typename Visit>
void validate_selection(const Evidence& evidence, Search search,
                        const std::vector<double>& costs, const Folds& folds,
                        Executor& executor, const Visit& visit) {
  // The most gain for its cost is also the most gain at up to that cost, so
  // this retraces either path, and no fold spends a dear step on a cheap voter.
  search.per_cost = false;
  const std::vector<int> voters = positions(evidence.votes.n_voters());
  const Split candidates{
      LearningItems(evidence).all(),
      labelled_among(evidence, positions(evidence.votes.n_items()))};
  each_split(
      candidates, folds, executor, [&](std::size_t repeat, const Split& split) {
        const std::vector<int>& items = split.training;
        const Subset training(evidence, items, voters);
        const std::vector<int> known = labelled_among(evidence, items);
        const Subset labelled(evidence, known, voters);
        ForwardSearch forward(labelled.evidence(), search, executor);
        Ballot ballot;
        for (std::size_t step = 0; step < costs.size(); ++step) {
          forward.step(costs[step]);
          if (forward.voters().empty()) continue;
          // The search fits to labelled items alone, and fit_vote() to all.
          const auto refitted = known.size() == items.size()
                                    ? nullptr
                                    : std::make_unique<SubPanel>(
                                          training.evidence(), forward.voters(),
                                          search, executor);
          SubPanel& panel = refitted ? *refitted : forward.panel();
          for (const int item : split.held_out) {
            evidence.votes.read_ballot(item, ballot);
            visit(step, repeat, item,
                  assess(evidence, item, panel.score(ballot)));
          }
        }
      });
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_SELECTION_H_
