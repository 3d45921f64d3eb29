// What the counters take and give. Each has count_rows(), which sets the counts
// of each pair a < b, for a in a range of voters, in zeroed rows of n_voters
// counts, and is safe to call from several threads.
#ifndef VOTEWORTH_PAIRS_PAIR_COUNTER_H_
#define VOTEWORTH_PAIRS_PAIR_COUNTER_H_

#include <cstdint>
#include <vector>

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

// The items to count, each with its reference answer.
struct Selection {
  std::vector<int> items;
  std::vector<int> reference;
  int size() const { return static_cast<int>(items.size()); }
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_PAIR_COUNTER_H_
