// Builds a panel one step at a time, from labelled items.
#ifndef VOTEWORTH_ANALYSIS_FORWARD_SEARCH_H_
#define VOTEWORTH_ANALYSIS_FORWARD_SEARCH_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "core/methods/credit.h"
#include "core/methods/rule.h"
#include "core/methods/subset.h"

namespace voteworth {

// What one step can add: a voter, or all the voters of a source.
struct Addition {
  std::vector<int> voters;
  double cost = 0;
};

struct Search {
  Method method;
  // Whether the method's confidence is a probability.
  bool calibrated = false;
  // In the order that settles ties.
  std::vector<Addition> additions;
  int max_size = 0;
  Kernel kernel{};
  // Whether a step takes the most gain for its cost, or the most gain.
  bool per_cost = true;
  // Whether a voter whose answers speak against themselves is tried as well.
  bool two_sided = false;
};

// A method fitted to some voters, which scores the ballots of all.
class SubPanel {
 public:
  // `voters` are in rising order.
  SubPanel(const Evidence& evidence, const std::vector<int>& voters,
           const Search& search, Executor& executor)
      : place_(evidence.votes.n_voters(), -1) {
    for (std::size_t at = 0; at < voters.size(); ++at) {
      place_[voters[at]] = static_cast<int>(at);
    }
    const Subset subset(evidence, positions(evidence.votes.n_items()), voters);
    rule_ = search.method.make_rule(
        search.method.fit(subset.evidence(), search.kernel, executor),
        subset.evidence().votes.shape());
  }

  const std::vector<Candidate>& score(const Ballot& ballot) {
    own_.clear();
    for (const Vote& vote : ballot) {
      const int place = place_[vote.voter];
      if (place >= 0) own_.push_back({place, vote.answer});
    }
    return rule_->score(own_);
  }

 private:
  std::vector<int> place_;
  std::unique_ptr<Rule> rule_;
  Ballot own_;
};

class ForwardSearch {
 public:
  // Every item of `labelled` has gold.
  ForwardSearch(const Evidence& labelled, const Search& search,
                Executor& executor)
      : labelled_(labelled),
        search_(search),
        executor_(executor),
        earned_(labelled, search.calibrated),
        merit_(earned_.chance()) {}

  // Makes the best addition that keeps the cost within `budget`, if there is
  // one.
  bool step(double budget) {
    const std::vector<int> additions = shortlist(budget);
    if (additions.empty()) return false;
    std::vector<std::unique_ptr<SubPanel>> trials(additions.size());
    std::vector<double> merits(additions.size());
    executor_.run(additions.size(), [&](std::size_t at) {
      trials[at] = std::make_unique<SubPanel>(
          labelled_, voters_with(additions[at]), search_, executor_);
      merits[at] = measure(*trials[at]);
    });
    const auto value = [&](std::size_t at) {
      return worth(merits[at] - merit_, additions[at]);
    };
    std::size_t best = 0;
    for (std::size_t at = 1; at < additions.size(); ++at) {
      if (value(at) > value(best)) best = at;
    }
    voters_ = voters_with(additions[best]);
    cost_ += search_.additions[additions[best]].cost;
    taken_.push_back(additions[best]);
    merit_ = merits[best];
    panel_ = std::move(trials[best]);
    return true;
  }

  const std::vector<int>& taken() const { return taken_; }
  const std::vector<int>& voters() const { return voters_; }
  double merit() const { return merit_; }
  // The fit to the voters taken. Not before the first step.
  SubPanel& panel() { return *panel_; }

 private:
  double measure(SubPanel& panel) const {
    double merit = 0;
    Ballot ballot;
    for (int item = 0; item < labelled_.votes.n_items(); ++item) {
      labelled_.votes.read_ballot(item, ballot);
      merit += earned_(item, panel.score(ballot));
    }
    return merit;
  }

  // Gains are rounded, so that copies tie and the order of the additions
  // decides.
  double worth(double gain, int addition) const {
    constexpr double kLeastCost = 1e-30;
    gain = std::round(gain * 1e6);
    if (!search_.per_cost) return gain;
    const double cost = std::max(search_.additions[addition].cost, kLeastCost);
    return gain > 0 ? gain / cost : (gain - 1) * cost;
  }

  std::vector<int> voters_with(int addition) const {
    std::vector<int> voters = search_.additions[addition].voters;
    voters.insert(voters.end(), voters_.begin(), voters_.end());
    std::sort(voters.begin(), voters.end());
    return voters;
  }

  // How far each voter's votes speak for the gold, beyond what the panel
  // expects: the score test for giving it weight, squared with its sign.
  std::vector<double> score_tests() const {
    std::vector<double> surplus(labelled_.votes.n_voters());
    std::vector<double> variance(surplus.size(), 1);
    const std::vector<Candidate> no_view;
    Ballot ballot;
    for (int item = 0; item < labelled_.votes.n_items(); ++item) {
      labelled_.votes.read_ballot(item, ballot);
      const std::vector<Candidate>& expected =
          panel_ && earned_.is_graded() ? panel_->score(ballot) : no_view;
      for (const Vote& vote : ballot) {
        const double surprise = earned_.surprise(item, vote, expected);
        surplus[vote.voter] += surprise;
        variance[vote.voter] += surprise * surprise;
      }
    }
    for (std::size_t voter = 0; voter < surplus.size(); ++voter) {
      const double own = surplus[voter];
      const bool two_sided = search_.two_sided || earned_.may_run_backwards();
      surplus[voter] *= (two_sided ? own : std::abs(own)) / variance[voter];
    }
    return surplus;
  }

  bool is_open_to(int addition, double budget) const {
    const Addition& own = search_.additions[addition];
    const auto size = static_cast<int>(voters_.size() + own.voters.size());
    return size <= search_.max_size &&
           cost_ + own.cost <= budget * (1 + kTieTolerance) &&
           std::find(taken_.begin(), taken_.end(), addition) == taken_.end();
  }

  // The additions worth a fit of their own. Without probabilities the test is
  // only a count of hits, so many are tried. With many labels it is a sure
  // guide, and fits are slow.
  std::vector<int> shortlist(double budget) const {
    const std::size_t length = !earned_.is_graded()                ? 30
                               : labelled_.votes.n_items() <= 2000 ? 5
                                                                   : 2;
    const std::vector<double> tests = score_tests();
    std::vector<std::pair<double, int>> ranked;
    for (const int addition :
         positions(static_cast<int>(search_.additions.size()))) {
      if (!is_open_to(addition, budget)) continue;
      const std::vector<double> own =
          take(tests, search_.additions[addition].voters);
      const double best = *std::max_element(own.begin(), own.end());
      ranked.emplace_back(-worth(best, addition), addition);
    }
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min(ranked.size(), length));
    std::vector<int> additions;
    additions.reserve(ranked.size());
    for (const auto& entry : ranked) additions.push_back(entry.second);
    return additions;
  }

  const Evidence& labelled_;
  const Search& search_;
  Executor& executor_;
  Merit earned_;
  std::vector<int> taken_;
  std::vector<int> voters_;
  double cost_ = 0;
  double merit_;
  std::unique_ptr<SubPanel> panel_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_FORWARD_SEARCH_H_
