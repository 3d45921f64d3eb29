// Learns a cascade. A hundred labels are too few to choose an order and a rule
// for each step, so the fit to all voters labels the items, and the steps learn
// to give its verdicts.
#ifndef VOTEWORTH_ANALYSIS_CASCADE_FIT_H_
#define VOTEWORTH_ANALYSIS_CASCADE_FIT_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "core/analysis/cascade.h"
#include "core/analysis/forward_search.h"
#include "core/methods/subset.h"

namespace voteworth {

// ?fit_cascade explains these.
constexpr int kMaxCascadeItems = 2000;
constexpr double kUsualStake = 0.2;
constexpr double kUsualAgreement = 0.9;
constexpr double kAccuracyPerCall = 0.005;

// The first `n_thrifty` of its steps go by gain for the cost, the rest by gain.
struct CascadePlan {
  int n_steps;
  int n_thrifty;
};

struct FittedCascade {
  Cascade steps;
  // For each step, the accuracy that is lost when the full fit would have
  // given another verdict.
  std::vector<double> stakes;

  // A step with more at stake than is usual needs that much better odds.
  Cascade at(double agreement, std::size_t n_steps) const {
    Cascade cascade = steps;
    cascade.resize(std::min(n_steps, steps.size()));
    for (std::size_t step = 0; step < cascade.size(); ++step) {
      const double top = agreement * std::max(stakes[step] / kUsualStake, 1.0);
      cascade[step].stop_at = top / (top + 1 - agreement);
    }
    return cascade;
  }
};

class CascadeFitter {
 public:
  // Each addition of `search` is one voter.
  CascadeFitter(const Evidence& evidence, Search search, Executor& executor)
      : search_(std::move(search)),
        executor_(executor),
        full_(search_.method.fit(evidence, search_.kernel, executor)),
        costs_(evidence.votes.n_voters()) {
    for (const Addition& own : search_.additions) {
      costs_[own.voters[0]] = own.cost;
    }
    search_.two_sided = table_classes(evidence) > 0;
    label_items(evidence);
    std::vector<int> labelled;
    for (const int item : positions(evidence.votes.n_items())) {
      if (evidence.gold[item] != kNoAnswer) labelled.push_back(item);
    }
    labelled_ = std::make_unique<Subset>(evidence, spread(labelled),
                                         positions(evidence.votes.n_voters()));
  }

  // The fit to all voters.
  const Parameters& full() const { return full_; }

  FittedCascade fit(CascadePlan plan) {
    const Evidence& evidence = sample_->evidence();
    ForwardSearch forward(evidence, search_, executor_);
    FittedCascade fitted;
    std::vector<int> order;
    for (int step = 0; step < plan.n_steps; ++step) {
      search_.per_cost = step < plan.n_thrifty;
      if (!forward.step(HUGE_VAL)) break;
      order.push_back(search_.additions[forward.taken().back()].voters[0]);
      const std::vector<int>& voters = forward.voters();
      CascadeStep next{order.back(),
                       {},
                       fit_voters(evidence, voters),
                       fit_voters(labelled_->evidence(), voters)};
      for (const int voter : order) {
        next.place.push_back(static_cast<int>(
            std::find(voters.begin(), voters.end(), voter) - voters.begin()));
      }
      fitted.steps.push_back(std::move(next));
      fitted.stakes.push_back(stake(forward.panel()));
    }
    return fitted;
  }

  // The cascade whose lost accuracy and cost are least together. Steps by gain
  // for the cost alone could fill it with cheap voters who add next to nothing.
  std::pair<CascadePlan, FittedCascade> choose(bool may_shorten) {
    const int most = search_.max_size;
    const bool priced =
        std::set<double>(costs_.begin(), costs_.end()).size() > 1;
    std::pair<CascadePlan, FittedCascade> best;
    double least = HUGE_VAL;
    double call = 0;
    for (const int n_thrifty :
         priced ? std::set<int>{0, 1, most / 2, most - 1, most}
                : std::set<int>{0}) {
      const FittedCascade fitted = fit({most, n_thrifty});
      if (n_thrifty == 0) call = mean_cost(fitted.steps);
      for (int size = may_shorten ? 1 : most; size <= most; ++size) {
        const double own = burden(fitted.at(kUsualAgreement, size), call);
        if (own >= least - kTieTolerance) continue;
        least = own;
        best = {{size, n_thrifty}, fitted};
      }
    }
    return best;
  }

 private:
  // Steps of uneven length keep items that come in turn from being skipped.
  static std::vector<int> spread(const std::vector<int>& items) {
    const auto n_items = static_cast<int>(items.size());
    if (n_items <= kMaxCascadeItems) return items;
    std::vector<int> taken;
    for (int at = 0; at < kMaxCascadeItems; ++at) {
      const double place = at + std::fmod(at * 0.6180339887, 1);
      taken.push_back(
          items[static_cast<int>(place * n_items / kMaxCascadeItems)]);
    }
    taken.erase(std::unique(taken.begin(), taken.end()), taken.end());
    return taken;
  }

  Parameters fit_voters(const Evidence& evidence,
                        const std::vector<int>& voters) const {
    const Subset own(evidence, positions(evidence.votes.n_items()), voters);
    return search_.method.fit(own.evidence(), search_.kernel, executor_);
  }

  void label_items(const Evidence& evidence) {
    Evidence relabelled = evidence;
    relabelled.weight.clear();
    const auto rule = search_.method.make_rule(full_, evidence.votes.shape());
    std::vector<int> items;
    Ballot ballot;
    for (const int item : spread(positions(evidence.votes.n_items()))) {
      evidence.votes.read_ballot(item, ballot);
      if (ballot.empty()) continue;
      items.push_back(item);
      views_.push_back(rule->score(ballot));
      relabelled.gold[item] = decide(views_.back()).answer;
    }
    sample_ = std::make_unique<Subset>(relabelled, items,
                                       positions(evidence.votes.n_voters()));
  }

  // How much less likely the full fit holds this answer than its own.
  double regret(int item, int answer) const {
    return score_of(views_[item], sample_->evidence().gold[item]) -
           score_of(views_[item], answer);
  }

  // It starts from one made-up disagreement of the usual stake.
  double stake(SubPanel& panel) const {
    const Votes& votes = sample_->evidence().votes;
    double lost = kUsualStake;
    double doubt = 1;
    Ballot ballot;
    for (int item = 0; item < votes.n_items(); ++item) {
      votes.read_ballot(item, ballot);
      const Decision decision = decide(panel.score(ballot));
      if (decision.answer == kNoAnswer) continue;
      lost += regret(item, decision.answer);
      doubt += 1 - decision.score;
    }
    return lost / doubt;
  }

  double mean_cost(const Cascade& cascade) const {
    double total = 0;
    for (const CascadeStep& step : cascade) total += costs_[step.voter];
    return total > 0 ? total / static_cast<double>(cascade.size()) : 1;
  }

  // The accuracy lost, plus that which the cost in `call`s should have bought.
  double burden(const Cascade& cascade, double call) const {
    const Votes& votes = sample_->evidence().votes;
    CascadeRunner runner(cascade, search_.method, votes.n_answers(), votes);
    double total = 0;
    for (int item = 0; item < votes.n_items(); ++item) {
      const CascadeVerdict verdict = runner.run(item);
      total += regret(item, verdict.decision.answer);
      for (int step = 0; step < verdict.n_asked; ++step) {
        total += kAccuracyPerCall * costs_[cascade[step].voter] / call;
      }
    }
    return total;
  }

  Search search_;
  Executor& executor_;
  Parameters full_;
  std::vector<double> costs_;
  std::unique_ptr<Subset> labelled_;
  std::unique_ptr<Subset> sample_;  // with the full fit's verdicts as gold
  std::vector<std::vector<Candidate>> views_;  // the full fit's, of the sample
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CASCADE_FIT_H_
