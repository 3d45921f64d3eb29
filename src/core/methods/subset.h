// A copy of some items and voters of a panel.
#ifndef VOTEWORTH_METHODS_SUBSET_H_
#define VOTEWORTH_METHODS_SUBSET_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/base/votes.h"
#include "core/methods/rule.h"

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

// Owns the votes that its evidence views. `voters` are in rising order.
class Subset {
 public:
  Subset(const Evidence& whole, const std::vector<int>& items,
         const std::vector<int>& voters)
      : evidence_{copy_votes(whole.votes, items, voters),
                  take(whole.gold, items), take(whole.source, voters),
                  take(whole.name_rank, voters), whole.open} {}
  Subset(const Subset&) = delete;
  Subset& operator=(const Subset&) = delete;

  const Evidence& evidence() const { return evidence_; }

 private:
  Votes copy_votes(const Votes& votes, const std::vector<int>& items,
                   const std::vector<int>& voters) {
    const Shape shape{static_cast<int>(items.size()),
                      static_cast<int>(voters.size()), votes.n_answers()};
    if (votes.is_dense() && !items.empty() && !voters.empty()) {
      cells_.resize(items.size() * voters.size());
      std::uint8_t* cell = cells_.data();
      for (const int voter : voters) {
        const std::uint8_t* column = votes.column(voter);
        for (const int item : items) *cell++ = column[item];
      }
      return Votes::dense(shape, cells_.data());
    }
    std::vector<int> place(votes.n_voters(), -1);
    for (int at = 0; at < shape.n_voters; ++at) place[voters[at]] = at;
    Ballot ballot;
    for (const int item : items) {
      votes.read_ballot(item, ballot);
      for (const Vote& vote : ballot) {
        if (place[vote.voter] < 0) continue;
        voter_.push_back(place[vote.voter]);
        answer_.push_back(vote.answer);
      }
      start_.push_back(static_cast<int>(voter_.size()));
    }
    return Votes::sparse(shape, start_.data(), voter_.data(), answer_.data());
  }

  std::vector<std::uint8_t> cells_;
  std::vector<int> start_{0};
  std::vector<int> voter_;
  std::vector<int> answer_;
  Evidence evidence_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SUBSET_H_
