// Each voter's accuracy, and what the majority gains or loses without it.
#ifndef VOTEWORTH_ANALYSIS_INFLUENCE_H_
#define VOTEWORTH_ANALYSIS_INFLUENCE_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

// Sums over units of a total y and a count n: enough for the ratio y / n and
// for its variance when units are resampled.
struct RatioSums {
  double y = 0;
  double n = 0;
  double yy = 0;
  double yn = 0;
  double nn = 0;

  void add(double total, double count) {
    y += total;
    n += count;
    yy += total * total;
    yn += total * count;
    nn += count * count;
  }
};

struct Influence {
  RatioSums right;           // of all labelled items
  RatioSums right_answered;  // of those that it voted on
  RatioSums gain_without;    // in the majority's credit, of all labelled items
};

namespace detail {

// One voter's totals in one unit.
struct UnitRecord {
  double n_votes = 0;
  double right = 0;
  double gain_without = 0;
};

class InfluenceCounter {
 public:
  explicit InfluenceCounter(int n_voters)
      : tally_(n_voters), unit_(n_voters), influence_(n_voters) {}

  void add_item(const Ballot& ballot, int gold) {
    const double credit = decide(tally_.count(ballot), gold).credit;
    candidates_ = tally_.candidates();
    gains_.clear();
    for (Candidate& candidate : candidates_) {
      --candidate.score;
      gains_.push_back(
          (ballot.size() > 1 ? decide(candidates_, gold).credit : 0) - credit);
      ++candidate.score;
    }
    for (const Vote& vote : ballot) {
      UnitRecord& record = unit_[vote.voter];
      if (record.n_votes++ == 0) present_.push_back(vote.voter);
      record.right += static_cast<double>(vote.answer == gold);
      record.gain_without += gains_[tally_.add(vote.answer, 0)];
    }
  }

  void close_unit(double n_items) {
    all_items_.add(0, n_items);
    for (const int voter : present_) {
      const UnitRecord record = unit_[voter];
      influence_[voter].right.add(record.right, n_items);
      influence_[voter].right_answered.add(record.right, record.n_votes);
      influence_[voter].gain_without.add(record.gain_without, n_items);
      unit_[voter] = {};
    }
    present_.clear();
  }

  // Units that a voter missed add to the counts of items alone.
  std::vector<Influence> finish() {
    for (Influence& voter : influence_) {
      voter.right.n = voter.gain_without.n = all_items_.n;
      voter.right.nn = voter.gain_without.nn = all_items_.nn;
    }
    return influence_;
  }

 private:
  Tally tally_;
  std::vector<Candidate> candidates_;
  std::vector<double> gains_;
  std::vector<UnitRecord> unit_;
  std::vector<int> present_;
  RatioSums all_items_;
  std::vector<Influence> influence_;
};

}  // namespace detail

// `units` lists the labelled items of each unit.
inline std::vector<Influence> voter_influence(
    const Votes& votes, const std::vector<int>& gold,
    const std::vector<std::vector<int>>& units, Executor& executor) {
  detail::InfluenceCounter counter(votes.n_voters());
  Ballot ballot;
  for (const std::vector<int>& items : units) {
    executor.checkpoint();
    for (const int item : items) {
      votes.read_ballot(item, ballot);
      counter.add_item(ballot, gold[item]);
    }
    counter.close_unit(static_cast<double>(items.size()));
  }
  return counter.finish();
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_INFLUENCE_H_
