// Pair counts by walking lists of votes, for panels on which each item has few
// of the voters. The work is that of the pairs who share an item.
#ifndef VOTEWORTH_PAIRS_LIST_COUNTER_H_
#define VOTEWORTH_PAIRS_LIST_COUNTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/votes.h"
#include "core/pairs/pair_counter.h"

namespace voteworth {

// How two voters fared on one item.
enum Outcome : std::uint8_t {
  kNeitherWrong,
  kOnlyAWrong,
  kOnlyBWrong,
  kWrongApart,
  kWrongAlike,
  kOutcomes
};

// `times(outcome)` is the number of items with that outcome.
template <typename Times>
auto counts_of_outcomes(const Times& times) {
  const auto both = times(kWrongApart) + times(kWrongAlike);
  const auto wrong_a = times(kOnlyAWrong) + both;
  return BasicPairCounts<decltype(+both)>{
      times(kNeitherWrong) + times(kOnlyBWrong) + wrong_a, wrong_a,
      times(kOnlyBWrong) + both, both, times(kWrongAlike)};
}

class ListCounter {
 public:
  ListCounter(const Votes& votes, const Selection& selection)
      : entries_(votes.n_voters()) {
    Ballot ballot;
    for (int at = 0; at < selection.size(); ++at) {
      votes.read_ballot(selection.items[at], ballot);
      const int end = static_cast<int>(errors_.size() + ballot.size());
      for (const Vote& vote : ballot) {
        const int own = static_cast<int>(errors_.size());
        if (own + 1 < end) entries_[vote.voter].push_back({at, own, end});
        const bool right = vote.answer == selection.reference[at];
        errors_.push_back({vote.voter, right ? kNoAnswer : vote.answer});
      }
    }
  }

  // Calls visit(b, at, outcome) for each later voter b who voted with voter a
  // on the item at position `at` of the selection, in the selection's order.
  template <typename Visit>
  void each_common_item(int a, const Visit& visit) const {
    const std::vector<Entry>& entries = entries_[a];
    for (std::size_t index = 0; index < entries.size(); ++index) {
      // A voter's items lie far apart, so each is a cache miss otherwise.
      if (index + kLookAhead < entries.size()) {
        __builtin_prefetch(&errors_[entries[index + kLookAhead].own]);
      }
      const Entry entry = entries[index];
      const int error = errors_[entry.own].answer;
      const int a_wrong = static_cast<int>(error != kNoAnswer);
      for (int other = entry.own + 1; other < entry.end; ++other) {
        const Vote b = errors_[other];
        visit(b.voter, entry.at,
              a_wrong * (1 + static_cast<int>(b.answer == error)) +
                  kOnlyBWrong * static_cast<int>(b.answer != kNoAnswer));
      }
    }
  }

  void count_rows(Range voters, PairCounts* rows) const {
    std::vector<std::array<int, kOutcomes>> tallies;
    const int n_voters = static_cast<int>(entries_.size());
    for (int a = voters.first; a < voters.last; ++a, rows += n_voters) {
      tallies.assign(n_voters, {});
      each_common_item(
          a, [&](int b, int /*at*/, int outcome) { ++tallies[b][outcome]; });
      for (int b = a + 1; b < n_voters; ++b) {
        rows[b] = counts_of_outcomes(
            [&](Outcome outcome) { return tallies[b][outcome]; });
      }
    }
  }

 private:
  static constexpr std::size_t kLookAhead = 12;

  // One vote's place in errors_, where the item's later voters follow it.
  struct Entry {
    int at;
    int own;
    int end;
  };

  // The votes, item after item, with kNoAnswer in place of a right answer.
  std::vector<Vote> errors_;
  std::vector<std::vector<Entry>> entries_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_LIST_COUNTER_H_
