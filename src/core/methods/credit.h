// What a rule's output means for each kind of answer, and the credit that it
// earns against gold. Folds and searches ask here, and don't know the kind.
#ifndef VOTEWORTH_METHODS_CREDIT_H_
#define VOTEWORTH_METHODS_CREDIT_H_

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/base/moments.h"
#include "core/base/tally.h"
#include "core/methods/rule.h"

namespace voteworth {

// On scores a rule gives these figures in place of candidate answers.
struct Estimate {
  double value = kUndefined;  // on gold's scale
  double spread = kUndefined;
  // The value in standard deviations from the fit's mean. Held-out values are
  // correlated with gold in this form, as a fold's mean gold runs against that
  // of the folds that it was fitted to.
  double standard = kUndefined;

  void write(std::vector<Candidate>& figures) const {
    figures = {{kNoAnswer, value}, {kNoAnswer, spread}, {kNoAnswer, standard}};
  }

  static Estimate read(const std::vector<Candidate>& figures) {
    if (figures.empty()) return {};
    return {figures[0].score, figures[1].score, figures[2].score};
  }
};

// How a rule did on an item. On scores there is no `answer`, and `score` and
// `credit` are the estimate's value and its standard form, which is 0 where
// there is no estimate.
inline Decision assess(const Evidence& evidence, int item,
                       const std::vector<Candidate>& candidates) {
  if (!evidence.votes.shape().has_scores()) {
    return decide(candidates, evidence.gold[item]);
  }
  const Estimate estimate = Estimate::read(candidates);
  Decision decision;
  decision.score = estimate.value;
  decision.credit = candidates.empty() ? 0 : estimate.standard;
  return decision;
}

inline double score_of(const std::vector<Candidate>& candidates, int answer) {
  for (const Candidate& candidate : candidates) {
    if (candidate.answer == answer) return candidate.score;
  }
  return 0;
}

// What a search for voters maximises, on items that all have gold. An item
// earns its weight at most.
class Merit {
 public:
  // `calibrated`: whether a class's confidence is a probability.
  Merit(const Evidence& labelled, bool calibrated)
      : labelled_(labelled),
        shape_(labelled.votes.shape()),
        calibrated_(calibrated),
        voters_(shape_.n_voters) {
    if (!shape_.has_scores()) return;
    Ballot ballot;
    for (int item = 0; item < shape_.n_items; ++item) {
      gold_.add(shape_.value(labelled.gold[item]), labelled.weight_of(item));
      labelled.votes.read_ballot(item, ballot);
      for (const Vote& vote : ballot) {
        voters_[vote.voter].add(shape_.value(vote.answer));
      }
    }
  }

  // Whether a rule's output tells what a further voter would add.
  bool is_graded() const { return calibrated_ || shape_.has_scores(); }

  // The total of guessing each class as often as it is the gold, or the mean.
  double chance() const {
    if (labelled_.open || shape_.has_scores()) return 0;
    std::map<int, double> counts;
    double total = 0;
    for (int item = 0; item < shape_.n_items; ++item) {
      counts[labelled_.gold[item]] += labelled_.weight_of(item);
      total += labelled_.weight_of(item);
    }
    double merit = 0;
    for (const auto& entry : counts) merit += entry.second * entry.second;
    return total > 0 ? merit / total : 0;
  }

  // A probability of the gold tells more than a hit does, so it stands in for
  // the hit where there is one. Scores earn the variance that they explain.
  double operator()(int item, const std::vector<Candidate>& output) const {
    const int gold = labelled_.gold[item];
    const double weight = labelled_.weight_of(item);
    if (shape_.has_scores()) {
      return weight * (std::pow(residual(item, {}), 2) -
                       std::pow(residual(item, output), 2));
    }
    return weight *
           (calibrated_ ? score_of(output, gold) : decide(output, gold).credit);
  }

  // How far a vote speaks for the gold, beyond what `output` expects.
  double surprise(int item, const Vote& vote,
                  const std::vector<Candidate>& output) const {
    const double weight = labelled_.weight_of(item);
    if (shape_.has_scores()) {
      return weight * residual(item, output) *
             voters_[vote.voter].standardise(shape_.value(vote.answer));
    }
    const double right = vote.answer == labelled_.gold[item] ? 1 : 0;
    return weight * (right - score_of(output, vote.answer));
  }

  // Whether a voter who speaks against the gold is of use.
  bool may_run_backwards() const { return shape_.has_scores(); }

 private:
  double residual(int item, const std::vector<Candidate>& output) const {
    const double gold = gold_.standardise(shape_.value(labelled_.gold[item]));
    if (output.empty()) return gold;
    return gold - gold_.standardise(Estimate::read(output).value);
  }

  const Evidence& labelled_;
  Shape shape_;
  bool calibrated_;
  Moments gold_;
  std::vector<Moments> voters_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_CREDIT_H_
