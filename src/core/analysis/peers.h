// How each voter stands among the others, which takes no gold.
#ifndef VOTEWORTH_ANALYSIS_PEERS_H_
#define VOTEWORTH_ANALYSIS_PEERS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/analysis/influence.h"
#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

// Each is a mean over the voter's votes. The share of each class follows them.
enum PeerFigure : std::uint8_t {
  kAgreement,      // the share of the other votes that are the same
  kOutvoted,       // whether another answer has more, of three votes or more
  kSelfAgreement,  // as kAgreement, among the votes of its source
  kPeerFigures
};

class PeerCounter {
 public:
  PeerCounter(const std::vector<int>& source, int n_classes)
      : source_(source),
        n_classes_(n_classes),
        width_(kPeerFigures + n_classes),
        tally_(static_cast<int>(source.size())),
        of_source_(source.size()),
        of_place_(source.size()),
        n_votes_(source.size()),
        unit_(source.size() * width_),
        sums_(unit_.size()) {}

  void add_item(Ballot& ballot) {
    double most = 0;
    for (const Candidate& candidate : tally_.count(ballot)) {
      most = std::max(most, candidate.score);
    }
    const auto n = static_cast<double>(ballot.size());
    for (const Vote& vote : ballot) {
      if (n_votes_[vote.voter]++ == 0) present_.push_back(vote.voter);
      ++of_source_[source_[vote.voter]];
      const double alike = tally_.candidates()[place(vote)].score;
      if (n > 1) add(vote, kAgreement, (alike - 1) / (n - 1));
      if (n > 2) add(vote, kOutvoted, static_cast<double>(alike < most));
      if (n_classes_ > 0) add(vote, kPeerFigures + vote.answer - 1, 1);
    }
    add_sources(ballot);
  }

  void close_unit() {
    for (const int voter : present_) {
      for (std::size_t figure = 0; figure < width_; ++figure) {
        Mean& own = unit_[voter * width_ + figure];
        sums_[voter * width_ + figure].add(
            own.total, figure < kPeerFigures ? own.count : n_votes_[voter]);
        own = {};
      }
      n_votes_[voter] = 0;
    }
    present_.clear();
  }

  const std::vector<RatioSums>& sums() const { return sums_; }

 private:
  struct Mean {
    double total = 0;
    double count = 0;
  };

  int place(Vote vote) { return tally_.add(vote.answer, 0); }

  void add(Vote vote, int figure, double value) {
    Mean& own = unit_[vote.voter * width_ + figure];
    own.total += value;
    ++own.count;
  }

  void add_sources(Ballot& ballot) {
    const auto by_source = [&](Vote a, Vote b) {
      return source_[a.voter] < source_[b.voter];
    };
    if (!std::is_sorted(ballot.begin(), ballot.end(), by_source)) {
      std::sort(ballot.begin(), ballot.end(), by_source);
    }
    for (auto first = ballot.begin(); first != ballot.end();) {
      int& n = of_source_[source_[first->voter]];
      const auto last = first + n;
      if (n > 1) {
        std::for_each(first, last, [&](Vote v) { ++of_place_[place(v)]; });
        std::for_each(first, last, [&](Vote v) {
          add(v, kSelfAgreement, (of_place_[place(v)] - 1.0) / (n - 1));
        });
        std::for_each(first, last, [&](Vote v) { of_place_[place(v)] = 0; });
      }
      n = 0;
      first = last;
    }
  }

  const std::vector<int>& source_;
  int n_classes_;
  std::size_t width_;
  Tally tally_;
  std::vector<int> of_source_;  // one item's votes
  std::vector<int> of_place_;   // one source's votes for each candidate
  std::vector<double> n_votes_;
  std::vector<int> present_;
  std::vector<Mean> unit_;
  std::vector<RatioSums> sums_;
};

// The sums of each figure, voter after voter. `unit` is by item, and
// `n_classes` is the number of answers, or 0 to leave their shares out.
inline std::vector<RatioSums> peer_sums(const Votes& votes,
                                        const std::vector<int>& unit,
                                        const std::vector<int>& source,
                                        int n_classes, Executor& executor) {
  std::vector<int> items(votes.n_items());
  std::iota(items.begin(), items.end(), 0);
  std::stable_sort(items.begin(), items.end(),
                   [&](int a, int b) { return unit[a] < unit[b]; });
  PeerCounter counter(source, n_classes);
  Ballot ballot;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at % 1024 == 0) executor.checkpoint();
    if (at > 0 && unit[items[at]] != unit[items[at - 1]]) counter.close_unit();
    votes.read_ballot(items[at], ballot);
    counter.add_item(ballot);
  }
  counter.close_unit();
  return counter.sums();
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_PEERS_H_
