// A copy of some items and voters of a panel.
#ifndef VOTEWORTH_METHODS_SUBSET_H_
#define VOTEWORTH_METHODS_SUBSET_H_

#include <vector>

#include "core/base/votes_copy.h"
#include "core/methods/rule.h"

namespace voteworth {

// Owns the votes that its evidence views. `voters` are in rising order.
class Subset {
 public:
  Subset(const Evidence& whole, const std::vector<int>& items,
         const std::vector<int>& voters)
      : votes_(whole.votes, items, voters),
        evidence_{
            votes_.view(),
            take(whole.gold, items),
            take(whole.source, voters),
            take(whole.name_rank, voters),
            whole.open,
            whole.weight.empty() ? whole.weight : take(whole.weight, items)} {}
  Subset(const Subset&) = delete;
  Subset& operator=(const Subset&) = delete;

  const Evidence& evidence() const { return evidence_; }

 private:
  VotesCopy votes_;
  Evidence evidence_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SUBSET_H_
