// A read-only view of a panel's votes, in either of its two layouts.
#ifndef VOTEWORTH_BASE_VOTES_H_
#define VOTEWORTH_BASE_VOTES_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "core/base/bits.h"

namespace voteworth {

// Items and voters count from 0. Answers count from 1, in the order that
// settles ties, so that 0 can mean "no vote" or "no gold".
constexpr int kNoAnswer = 0;
constexpr int kMaxByteAnswer = 255;
constexpr double kThinFill = 0.125;

struct Shape {
  int n_items = 0;
  int n_voters = 0;
  int n_answers = 0;
  // On a panel of scores, the number that each answer stands for.
  const double* values = nullptr;

  bool has_scores() const { return values != nullptr; }
  double value(int answer) const { return values[answer - 1]; }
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
    votes.dense_ = true;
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
  bool is_dense() const { return dense_; }

  // Whether items have so few of the voters that a list beats a row of bits.
  bool is_thin() const {
    return !is_dense() &&
           start_[n_items()] < kThinFill * n_items() * n_voters();
  }

  // One voter's answers to all items. Dense layout only.
  const std::uint8_t* column(int voter) const {
    return cells_ + static_cast<std::size_t>(voter) * shape_.n_items;
  }

  void read_ballot(int item, Ballot& ballot) const {
    if (is_dense()) {
      // Writing every cell and keeping the votes avoids a branch on each.
      ballot.resize(n_voters());
      const std::uint8_t* cell = cells_ + item;
      const Shape shape = shape_;
      Vote* next = ballot.data();
      for (int voter = 0; voter < shape.n_voters; ++voter) {
        *next = {voter, cell[static_cast<std::size_t>(voter) * shape.n_items]};
        next += static_cast<int>(next->answer != kNoAnswer);
      }
      ballot.resize(next - ballot.data());
      return;
    }
    ballot.clear();
    for (int at = start_[item]; at < start_[item + 1]; ++at) {
      ballot.push_back({voter_[at], answer_[at]});
    }
  }

  // Throws unless every position and answer is in range. `n_listed` is the
  // length of the sparse layout's lists.
  void check(std::size_t n_listed) const {
    if (is_dense()) {
      const std::size_t n_cells =
          static_cast<std::size_t>(n_items()) * n_voters();
      require(n_answers() <= kMaxByteAnswer &&
                  largest_byte(cells_, n_cells) <= n_answers(),
              "an answer is out of range");
      return;
    }
    require(start_[0] == 0 && std::is_sorted(start_, start_ + n_items() + 1) &&
                static_cast<std::size_t>(start_[n_items()]) == n_listed,
            "the items don't match the votes");
    for (int item = 0; item < n_items(); ++item) {
      int previous = -1;
      for (int at = start_[item]; at < start_[item + 1]; ++at) {
        require(previous < voter_[at] && voter_[at] < n_voters(),
                "a voter is out of range or order");
        require(0 < answer_[at] && answer_[at] <= n_answers(),
                "an answer is out of range");
        previous = voter_[at];
      }
    }
  }

 private:
  explicit Votes(Shape shape) : shape_(shape) {}

  Shape shape_;
  bool dense_ = false;
  const std::uint8_t* cells_ = nullptr;
  const int* start_ = nullptr;
  const int* voter_ = nullptr;
  const int* answer_ = nullptr;
};

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_VOTES_H_
