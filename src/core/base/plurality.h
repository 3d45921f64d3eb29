// Each item's most common answer; a tie goes to the one that sorts first.
#ifndef VOTEWORTH_BASE_PLURALITY_H_
#define VOTEWORTH_BASE_PLURALITY_H_

#include <array>
#include <cstddef>
#include <vector>

#include "core/base/bits.h"
#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

namespace detail {

// Beyond this, a pass for each answer costs more than a tally for each item.
constexpr int kMaxLaneAnswers = 32;
constexpr int kLaneVectors = 64;
constexpr int kLaneItems = kLaneVectors * kLanes;

// kLaneItems items at once, each counted in a byte of its own.
inline void plurality_in_lanes(const Votes& votes, int first, int* winners) {
  std::array<std::array<Bytes, kLaneVectors>, kMaxLaneAnswers> counts;
  for (int answer = 0; answer < votes.n_answers(); ++answer) {
    counts[answer].fill(Bytes{});
  }
  for (int voter = 0; voter < votes.n_voters(); ++voter) {
    for (int answer = 1; answer <= votes.n_answers(); ++answer) {
      const Bytes wanted = Bytes{} + static_cast<std::uint8_t>(answer);
      const std::uint8_t* cells = votes.column(voter) + first;
#pragma GCC unroll 4
      for (Bytes& count : counts[answer - 1]) {
        // A match is all ones, which is minus one.
        count -= __builtin_convertvector(load_bytes(cells) == wanted, Bytes);
        cells += kLanes;
      }
    }
  }
  for (int vector = 0; vector < kLaneVectors; ++vector) {
    Bytes most{};
    Bytes winner{};
    for (int answer = 1; answer <= votes.n_answers(); ++answer) {
      const Bytes count = counts[answer - 1][vector];
      winner =
          count > most ? Bytes{} + static_cast<std::uint8_t>(answer) : winner;
      most = count > most ? count : most;
    }
    for (int lane = 0; lane < kLanes; ++lane) *winners++ = winner[lane];
  }
}

}  // namespace detail

// kNoAnswer for an item on which nobody voted.
inline std::vector<int> plurality(const Votes& votes, Executor& executor) {
  std::vector<int> winners(votes.n_items());
  const bool fits_lanes = votes.is_dense() &&
                          votes.n_voters() <= kMaxByteAnswer &&
                          votes.n_answers() <= detail::kMaxLaneAnswers;
  const Chunks chunks{votes.n_items(), 8 * detail::kLaneItems};
  executor.run(chunks.size(), [&](std::size_t chunk) {
    const Range items = chunks[chunk];
    int item = items.first;
    for (; fits_lanes && item + detail::kLaneItems <= items.last;
         item += detail::kLaneItems) {
      detail::plurality_in_lanes(votes, item, &winners[item]);
    }
    Tally tally(votes.n_voters());
    Ballot ballot;
    for (; item < items.last; ++item) {
      votes.read_ballot(item, ballot);
      winners[item] = decide(tally.count(ballot)).answer;
    }
  });
  return winners;
}

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_PLURALITY_H_
