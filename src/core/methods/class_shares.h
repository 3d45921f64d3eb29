// How readily each voter, and the panel, gives each class.
#ifndef VOTEWORTH_METHODS_CLASS_SHARES_H_
#define VOTEWORTH_METHODS_CLASS_SHARES_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/votes.h"

namespace voteworth {

// A voter's figures start as this many votes of the panel's average voter.
constexpr double kPriorVotes = 10;
// The most that a voter's class shares scale one of its votes, up or down.
constexpr double kMaxLean = 4;

struct AnswerCounts {
  // `classes` is 0 where answers compare only within an item.
  AnswerCounts(const Votes& votes, int classes)
      : n_classes(classes),
        n_votes(votes.n_voters()),
        by_class(n_votes.size() * n_classes) {
    Ballot ballot;
    for (int item = 0; item < votes.n_items(); ++item) {
      votes.read_ballot(item, ballot);
      for (const Vote& vote : ballot) {
        ++n_votes[vote.voter];
        if (classes > 0) ++by_class[vote.voter * n_classes + vote.answer - 1];
      }
    }
  }

  std::size_t n_classes;
  std::vector<int> n_votes;   // by voter
  std::vector<int> by_class;  // by voter and class
};

class ClassShares {
 public:
  ClassShares() = default;

  // `voice` is how much each voter counts in the panel.
  ClassShares(const AnswerCounts& counts, const std::vector<double>& voice)
      : n_classes_(counts.n_classes), panel_(n_classes_, 0.5) {
    double total = 0.5 * n_classes_;
    for (std::size_t at = 0; at < counts.by_class.size(); ++at) {
      const double votes = voice[at / n_classes_] * counts.by_class[at];
      panel_[at % n_classes_] += votes;
      total += votes;
    }
    for (double& share : panel_) share /= total;
    for (std::size_t at = 0; at < counts.by_class.size(); ++at) {
      own_.push_back(
          (counts.by_class[at] + kPriorVotes * panel_[at % n_classes_]) /
          (counts.n_votes[at / n_classes_] + kPriorVotes));
    }
  }

  // How often two voters would agree by their class shares alone.
  double chance(int a, int b) const {
    double sum = 0;
    for (std::size_t answer = 0; answer < n_classes_; ++answer) {
      sum += own_[a * n_classes_ + answer] * own_[b * n_classes_ + answer];
    }
    return sum;
  }

  // How often two independent wrong answers are the same, by the number of
  // equally common classes that the votes amount to.
  double coincidence() const {
    double chance = 0;
    for (const double share : panel_) chance += share * share;
    return chance < 0.5 ? chance / (1 - chance) : 1;
  }

  // By voter and class: above 1 for an answer that the voter gives less
  // readily than the panel does.
  std::vector<double> leans() const {
    std::vector<double> leans(own_.size());
    for (std::size_t at = 0; at < own_.size(); ++at) {
      leans[at] = std::clamp(panel_[at % n_classes_] / own_[at], 1 / kMaxLean,
                             kMaxLean);
    }
    return leans;
  }

 private:
  std::size_t n_classes_ = 0;
  std::vector<double> panel_;
  std::vector<double> own_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_CLASS_SHARES_H_
