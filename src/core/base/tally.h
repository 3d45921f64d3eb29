// Adds up one item's votes by answer, and names the winner.
#ifndef VOTEWORTH_BASE_TALLY_H_
#define VOTEWORTH_BASE_TALLY_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "core/base/votes.h"

namespace voteworth {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

struct Candidate {
  int answer;
  double score;
};

// Works in time and memory of the votes, however many answers a panel has.
class Tally {
 public:
  explicit Tally(int n_voters) {
    std::size_t size = 2;
    while (size < 2 * static_cast<std::size_t>(n_voters)) size *= 2;
    places_.assign(size, kEmpty);
  }

  void clear() {
    for (const std::size_t slot : used_) places_[slot] = kEmpty;
    used_.clear();
    candidates_.clear();
  }

  // Returns the answer's place among the candidates.
  int add(int answer, double weight) {
    const std::size_t mask = places_.size() - 1;
    std::size_t slot = static_cast<std::size_t>(answer) & mask;
    while (places_[slot] != kEmpty &&
           candidates_[places_[slot]].answer != answer) {
      slot = (slot + 1) & mask;
    }
    if (places_[slot] == kEmpty) {
      places_[slot] = static_cast<int>(candidates_.size());
      used_.push_back(slot);
      candidates_.push_back({answer, 0});
    }
    candidates_[places_[slot]].score += weight;
    return places_[slot];
  }

  // One vote each.
  const std::vector<Candidate>& count(const Ballot& ballot) {
    clear();
    for (const Vote& vote : ballot) add(vote.answer, 1);
    return candidates_;
  }

  // In the order in which they first got a vote.
  const std::vector<Candidate>& candidates() const { return candidates_; }

 private:
  static constexpr int kEmpty = -1;

  std::vector<int> places_;
  std::vector<std::size_t> used_;
  std::vector<Candidate> candidates_;
};

// Scores closer than this share of the larger differ only by rounding.
constexpr double kTieTolerance = 1e-10;

struct Decision {
  int answer = kNoAnswer;
  double score = kUndefined;
  int n_tied = 0;
  // The least score that ties with the best.
  double floor = 0;
  // The chance of being right if a tie were settled by lot.
  double credit = 0;
};

inline Decision decide(const std::vector<Candidate>& candidates,
                       int gold = kNoAnswer) {
  Decision decision;
  double top = -std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : candidates) {
    top = std::max(top, candidate.score);
  }
  decision.floor = top - kTieTolerance * std::abs(top);
  bool gold_is_tied = false;
  for (const Candidate& candidate : candidates) {
    if (candidate.score < decision.floor) continue;
    gold_is_tied |= candidate.answer == gold;
    if (decision.n_tied++ == 0 || candidate.answer < decision.answer) {
      decision.answer = candidate.answer;
      decision.score = candidate.score;
    }
  }
  if (gold_is_tied) decision.credit = 1.0 / decision.n_tied;
  return decision;
}

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_TALLY_H_
