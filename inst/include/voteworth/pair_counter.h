// What is counted for a pair of voters, and the interface of the counters.
#ifndef VOTEWORTH_PAIR_COUNTER_H_
#define VOTEWORTH_PAIR_COUNTER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "voteworth/parallel.h"

namespace voteworth {

// Each item has a reference answer, its gold or its plurality, and a vote is
// wrong if it differs. All counts are of items on which both voters voted.
// They add over items, and every pair statistic is a function of them.
template <typename Number>
struct BasicPairCounts {
  Number common = 0;
  Number wrong_a = 0;
  Number wrong_b = 0;
  Number both = 0;  // both are wrong
  Number same = 0;  // both are wrong, with the same answer
};

using PairCounts = BasicPairCounts<std::int32_t>;

// The items to count, in rising order, each with its reference answer.
struct Selection {
  std::vector<int> items;
  std::vector<int> reference;
  int size() const { return static_cast<int>(items.size()); }
};

class PairCounter {
 public:
  virtual ~PairCounter() = default;

  // Adds the counts of each pair a < b, for a in `voters`, to
  // rows[(a - voters.first) * n_voters + b]. `weights` says how often each
  // selected item counts, and is null for once. Without `with_same`, `same`
  // may be left out. Safe to call from several threads.
  virtual void count_rows(Range voters, const std::uint8_t* weights,
                          bool with_same, PairCounts* rows) const = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIR_COUNTER_H_
