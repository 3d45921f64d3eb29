// A read-only view of a panel's votes, in either of its two layouts.
#ifndef VOTEWORTH_VOTES_H_
#define VOTEWORTH_VOTES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace voteworth {

// Items and voters count from 0. Answers count from 1, in the order that
// settles ties, so that 0 can mean "no vote" or "no gold".
constexpr int kNoAnswer = 0;
constexpr int kMaxByteAnswer = 255;

struct Shape {
  int n_items = 0;
  int n_voters = 0;
  int n_answers = 0;
};

struct Vote {
  int voter;
  int answer;
};

// The votes cast on one item, in voter order.
using Ballot = std::vector<Vote>;

inline void require(bool holds, const char* problem) {
  if (!holds) throw std::invalid_argument(problem);
}

class Votes {
 public:
  // `cells` holds a byte for each item and voter, voter after voter.
  static Votes dense(Shape shape, const std::uint8_t* cells) {
    Votes votes(shape);
    votes.cells_ = cells;
    return votes;
  }

  // Item i's votes are at positions start[i] to start[i + 1] - 1.
  static Votes sparse(Shape shape, const int* start, const int* voter,
                      const int* answer) {
    Votes votes(shape);
    votes.start_ = start;
    votes.voter_ = voter;
    votes.answer_ = answer;
    return votes;
  }

  Shape shape() const { return shape_; }
  int n_items() const { return shape_.n_items; }
  int n_voters() const { return shape_.n_voters; }
  int n_answers() const { return shape_.n_answers; }
  bool is_dense() const { return cells_ != nullptr; }

  // One voter's answers to all items. Dense layout only.
  const std::uint8_t* column(int voter) const {
    return cells_ + static_cast<std::size_t>(voter) * shape_.n_items;
  }

  void read_ballot(int item, Ballot& ballot) const {
    ballot.clear();
    if (is_dense()) {
      for (int voter = 0; voter < n_voters(); ++voter) {
        const int answer = column(voter)[item];
        if (answer != kNoAnswer) ballot.push_back({voter, answer});
      }
      return;
    }
    for (int at = start_[item]; at < start_[item + 1]; ++at) {
      ballot.push_back({voter_[at], answer_[at]});
    }
  }

 private:
  explicit Votes(Shape shape) : shape_(shape) {}

  Shape shape_;
  const std::uint8_t* cells_ = nullptr;
  const int* start_ = nullptr;
  const int* voter_ = nullptr;
  const int* answer_ = nullptr;
};

}  // namespace voteworth

#endif  // VOTEWORTH_VOTES_H_
