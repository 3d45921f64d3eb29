// The majority's credit, ties split, as one item's votes arrive one by one.
#ifndef VOTEWORTH_ANALYSIS_RUNNING_MAJORITY_H_
#define VOTEWORTH_ANALYSIS_RUNNING_MAJORITY_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/votes.h"

namespace voteworth {

// Free of branches, as random answers would defeat their prediction.
class RunningMajority {
 public:
  RunningMajority(int n_answers, std::size_t most_votes)
      : counts_(n_answers + 1), reached_(most_votes + 1), given_(most_votes) {}

  void start(int gold) {
    for (std::size_t at = 0; at < n_given_; ++at) counts_[given_[at]] = 0;
    std::fill_n(reached_.begin(), most_ + 1, 0);
    gold_ = gold;
    n_given_ = most_ = 0;
  }

  // kNoAnswer is a wrong answer that no other vote matches.
  void add(int answer) {
    given_[n_given_++] = answer;
    const std::size_t count = counts_[answer] + 1;
    counts_[answer] = count * static_cast<std::size_t>(answer != kNoAnswer);
    ++reached_[count];
    most_ = std::max(most_, count);
  }

  double credit() const {
    return most_ > 0 && counts_[gold_] == most_ ? 1.0 / reached_[most_] : 0;
  }

 private:
  std::vector<std::size_t> counts_;  // by answer
  std::vector<int> reached_;         // by count: the answers that have as many
  std::vector<int> given_;
  std::size_t n_given_ = 0;
  std::size_t most_ = 0;
  int gold_ = kNoAnswer;
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_RUNNING_MAJORITY_H_
