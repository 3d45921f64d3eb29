// Decides items with rules that were fitted without them.
#ifndef VOTEWORTH_ANALYSIS_CROSS_VALIDATION_H_
#define VOTEWORTH_ANALYSIS_CROSS_VALIDATION_H_

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

#include "core/base/parallel.h"
#include "core/methods/learning_items.h"
#include "core/methods/rule.h"
#include "core/methods/subset.h"

namespace voteworth {

// Folds count from 1. Two other values may stand in their place.
constexpr int kAlwaysTrain = 0;
constexpr int kLeftOut = -1;

// One assignment of the items to folds for each repeat.
using Folds = std::vector<std::vector<int>>;

struct Split {
  std::vector<int> training;
  std::vector<int> held_out;
};

// The items of `candidates` that play each part in this fold.
inline Split split_items(const Split& candidates, const std::vector<int>& folds,
                         int fold) {
  Split split;
  for (const int item : candidates.training) {
    if (folds[item] != kLeftOut && folds[item] != fold) {
      split.training.push_back(item);
    }
  }
  for (const int item : candidates.held_out) {
    if (folds[item] == fold) split.held_out.push_back(item);
  }
  return split;
}

inline int count_folds(const Folds& folds) {
  int n_folds = 0;
  for (const std::vector<int>& repeat : folds) {
    for (const int fold : repeat) n_folds = std::max(n_folds, fold);
  }
  return n_folds;
}

// Calls visit(repeat, split) for each fold of each repeat that holds out any of
// the candidates, from any thread.
template <typename Visit>
void each_split(const Split& candidates, const Folds& folds, Executor& executor,
                const Visit& visit) {
  const std::size_t n_folds = count_folds(folds);
  executor.run(folds.size() * n_folds, [&](std::size_t task) {
    const std::size_t repeat = task / n_folds;
    const Split split = split_items(candidates, folds[repeat],
                                    static_cast<int>(task % n_folds) + 1);
    if (!split.held_out.empty()) visit(repeat, split);
  });
}

// Calls visit(method, repeat, item, candidates) for each held-out item among
// the `wanted`, from any thread.
template <typename Visit>
void cross_validate(const Evidence& evidence, const std::vector<int>& wanted,
                    const std::vector<Method>& methods, const Folds& folds,
                    Kernel kernel, Executor& executor, const Visit& visit) {
  const std::vector<int> voters = positions(evidence.votes.n_voters());
  const Split candidates{LearningItems(evidence).all(), wanted};
  each_split(
      candidates, folds, executor, [&](std::size_t repeat, const Split& split) {
        const Subset subset(evidence, split.training, voters);
        const Evidence& training = subset.evidence();
        Ballot ballot;
        // Two names may share one fit.
        std::map<decltype(Method::fit), Parameters> fits;
        for (std::size_t method = 0; method < methods.size(); ++method) {
          executor.checkpoint();
          const auto fit = methods[method].fit;
          if (fits.count(fit) == 0) fits[fit] = fit(training, kernel, executor);
          const auto rule =
              methods[method].make_rule(fits[fit], training.votes.shape());
          for (const int item : split.held_out) {
            evidence.votes.read_ballot(item, ballot);
            visit(method, repeat, item, rule->score(ballot));
          }
        }
      });
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CROSS_VALIDATION_H_
