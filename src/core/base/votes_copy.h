// A copy of the votes of some voters on some items.
#ifndef VOTEWORTH_BASE_VOTES_COPY_H_
#define VOTEWORTH_BASE_VOTES_COPY_H_

#include <cstdint>
#include <numeric>
#include <vector>

#include "core/base/votes.h"

namespace voteworth {

// 0 to n - 1.
inline std::vector<int> positions(int n) {
  std::vector<int> all(n);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

template <typename Value>
std::vector<Value> take(const std::vector<Value>& values,
                        const std::vector<int>& at) {
  std::vector<Value> taken;
  taken.reserve(at.size());
  for (const int position : at) taken.push_back(values[position]);
  return taken;
}

struct VotesCopy {
  // `voters` are in rising order.
  VotesCopy(const Votes& votes, const std::vector<int>& items,
            const std::vector<int>& voters)
      : shape{static_cast<int>(items.size()), static_cast<int>(voters.size()),
              votes.n_answers(), votes.shape().values} {
    if (votes.is_dense()) {
      cells.resize(items.size() * voters.size());
      std::uint8_t* cell = cells.data();
      for (const int own : voters) {
        const std::uint8_t* column = votes.column(own);
        for (const int item : items) *cell++ = column[item];
      }
      if (!cells.empty()) return;
    }
    std::vector<int> place(votes.n_voters(), -1);
    for (int at = 0; at < shape.n_voters; ++at) place[voters[at]] = at;
    Ballot ballot;
    for (const int item : items) {
      votes.read_ballot(item, ballot);
      for (const Vote& vote : ballot) {
        if (place[vote.voter] < 0) continue;
        voter.push_back(place[vote.voter]);
        answer.push_back(vote.answer);
      }
      start.push_back(static_cast<int>(voter.size()));
    }
  }

  // It lives as long as the copy.
  Votes view() const {
    return cells.empty()
               ? Votes::sparse(shape, start.data(), voter.data(), answer.data())
               : Votes::dense(shape, cells.data());
  }

  Shape shape;
  std::vector<std::uint8_t> cells;
  std::vector<int> start{0};
  std::vector<int> voter;
  std::vector<int> answer;
};

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_VOTES_COPY_H_
