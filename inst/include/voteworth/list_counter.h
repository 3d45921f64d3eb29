// Pair counts by walking lists of votes, for panels on which each item has few
// of the voters. The work is that of the pairs who meet.
#ifndef VOTEWORTH_LIST_COUNTER_H_
#define VOTEWORTH_LIST_COUNTER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "voteworth/pair_counter.h"
#include "voteworth/votes.h"

namespace voteworth {

class ListCounter : public PairCounter {
 public:
  ListCounter(const Votes& votes, const Selection& selection)
      : n_voters_(votes.n_voters()), turns_(votes.n_voters()) {
    Ballot ballot;
    for (int at = 0; at < selection.size(); ++at) {
      votes.read_ballot(selection.items[at], ballot);
      const int end = static_cast<int>(errors_.size() + ballot.size());
      for (const Vote& vote : ballot) {
        const int own = static_cast<int>(errors_.size());
        if (own + 1 < end) turns_[vote.voter].push_back({at, own, end});
        const bool right = vote.answer == selection.reference[at];
        errors_.push_back({vote.voter, right ? kNoAnswer : vote.answer});
      }
    }
  }

  void count_rows(Range voters, const std::uint8_t* weights, bool /*with_same*/,
                  PairCounts* rows) const override {
    for (int a = voters.first; a < voters.last; ++a, rows += n_voters_) {
      const std::vector<Turn>& turns = turns_[a];
      for (std::size_t at = 0; at < turns.size(); ++at) {
        // A voter's items lie far apart, so each is a cache miss otherwise.
        if (at + kLookAhead < turns.size()) {
          __builtin_prefetch(&errors_[turns[at + kLookAhead].own]);
        }
        const int weight = weights == nullptr ? 1 : weights[turns[at].item];
        if (weight > 0) count_turn(turns[at], weight, rows);
      }
    }
  }

 private:
  static constexpr std::size_t kLookAhead = 12;

  // One vote's place in errors_, where the item's later voters follow it.
  struct Turn {
    int item;
    int own;
    int end;
  };

  void count_turn(Turn turn, int weight, PairCounts* row) const {
    const int error_a = errors_[turn.own].answer;
    const int if_a_wrong = error_a != kNoAnswer ? weight : 0;
    for (int at = turn.own + 1; at < turn.end; ++at) {
      const Vote b = errors_[at];
      const int b_wrong = static_cast<int>(b.answer != kNoAnswer);
      PairCounts& counts = row[b.voter];
      counts.common += weight;
      counts.wrong_a += if_a_wrong;
      counts.wrong_b += b_wrong * weight;
      counts.both += b_wrong * if_a_wrong;
      counts.same += static_cast<int>(b.answer == error_a) * if_a_wrong;
    }
  }

  int n_voters_;
  // The votes, item after item, with kNoAnswer in place of a right answer.
  std::vector<Vote> errors_;
  std::vector<std::vector<Turn>> turns_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_LIST_COUNTER_H_
