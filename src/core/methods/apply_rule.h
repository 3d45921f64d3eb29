// Decides every item of a panel with a fitted rule.
#ifndef VOTEWORTH_METHODS_APPLY_RULE_H_
#define VOTEWORTH_METHODS_APPLY_RULE_H_

#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/methods/rule.h"

namespace voteworth {

// Calls visit(item, ballot, candidates) once for each item, from any thread.
// make_rule() gives each thread its rule.
template <typename MakeRule, typename Visit>
void apply_rule(const Votes& votes, const MakeRule& make_rule,
                Executor& executor, const Visit& visit) {
  const Chunks chunks{votes.n_items(), 4096};
  executor.run_workers(chunks.size(), [&] {
    return [&, rule = make_rule(),
            ballot = Ballot()](std::size_t chunk) mutable {
      for (int item = chunks[chunk].first; item < chunks[chunk].last; ++item) {
        votes.read_ballot(item, ballot);
        visit(item, ballot, rule->score(ballot));
      }
    };
  });
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_APPLY_RULE_H_
