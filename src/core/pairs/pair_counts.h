// The one way from votes to pair counts.
#ifndef VOTEWORTH_PAIRS_PAIR_COUNTS_H_
#define VOTEWORTH_PAIRS_PAIR_COUNTS_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/popcount.h"
#include "core/base/votes.h"
#include "core/pairs/bit_counter.h"
#include "core/pairs/list_counter.h"
#include "core/pairs/pair_counter.h"

namespace voteworth {

// Pairs are listed as (0, 1), (0, 2), ..., (1, 2), ...
inline std::size_t n_pairs(int n_voters) {
  const auto m = static_cast<std::size_t>(n_voters);
  return m == 0 ? 0 : m * (m - 1) / 2;
}

inline std::size_t pair_index(int a, int b, int n_voters) {
  return n_pairs(n_voters) - n_pairs(n_voters - a) + (b - a - 1);
}

// The items that have a reference answer.
inline Selection select_items(const std::vector<int>& reference) {
  Selection selection;
  const auto n_selected =
      reference.size() -
      std::count(reference.begin(), reference.end(), kNoAnswer);
  selection.items.reserve(n_selected);
  selection.reference.reserve(n_selected);
  for (std::size_t item = 0; item < reference.size(); ++item) {
    if (reference[item] == kNoAnswer) continue;
    selection.items.push_back(static_cast<int>(item));
    selection.reference.push_back(reference[item]);
  }
  return selection;
}

// Calls visit(a, b, counts) once for each pair, from any thread.
template <typename Visit>
void count_pairs(const Votes& votes, const std::vector<int>& reference,
                 Kernel kernel, Executor& executor, const Visit& visit) {
  const int n_voters = votes.n_voters();
  const Chunks tiles{n_voters, 8};
  const auto count_with = [&](const auto& counter) {
    executor.run(tiles.size(), [&](std::size_t tile) {
      const Range voters = tiles[tile];
      std::vector<PairCounts> rows(static_cast<std::size_t>(voters.size()) *
                                   n_voters);
      counter.count_rows(voters, rows.data());
      const PairCounts* row = rows.data();
      for (int a = voters.first; a < voters.last; ++a, row += n_voters) {
        for (int b = a + 1; b < n_voters; ++b) visit(a, b, row[b]);
      }
    });
  };
  if (votes.is_thin()) {
    count_with(ListCounter(votes, select_items(reference)));
  } else {
    count_with(BitCounter(votes, select_items(reference), kernel, executor));
  }
}

inline std::vector<PairCounts> count_pairs(const Votes& votes,
                                           const std::vector<int>& reference,
                                           Kernel kernel, Executor& executor) {
  std::vector<PairCounts> table(n_pairs(votes.n_voters()));
  count_pairs(votes, reference, kernel, executor,
              [&](int a, int b, const PairCounts& counts) {
                table[pair_index(a, b, votes.n_voters())] = counts;
              });
  return table;
}

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_PAIR_COUNTS_H_
