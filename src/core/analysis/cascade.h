// Asks voters in turn, and stops once a verdict is sure enough.
#ifndef VOTEWORTH_ANALYSIS_CASCADE_H_
#define VOTEWORTH_ANALYSIS_CASCADE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/methods/credit.h"
#include "core/methods/rule.h"

namespace voteworth {

// One more voter, and the rule over all who have been asked by then.
struct CascadeStep {
  int voter;  // negative for one that the panel lacks
  // For the voter of each step so far, its place among the rule's voters.
  std::vector<int> place;
  Parameters parameters;
  // A rule fitted to the gold, which says how likely the verdict is right.
  Parameters calibration;
  double stop_at = 1;
};

using Cascade = std::vector<CascadeStep>;

struct CascadeVerdict {
  Decision decision;
  double probability = NAN;
  int n_asked = 0;
  int n_votes = 0;
};

// It keeps scratch space, so each thread makes its own.
class CascadeRunner {
 public:
  // The rules were fitted to `n_classes` answers; 0 allows any answer.
  CascadeRunner(const Cascade& cascade, const Method& method, int n_classes,
                const Votes& votes)
      : cascade_(cascade), n_classes_(n_classes), votes_(votes) {
    std::size_t n_patterns = 1;
    for (const CascadeStep& step : cascade) {
      const Shape shape{0, static_cast<int>(step.place.size()), n_classes};
      rules_.push_back(method.make_rule(step.parameters, shape));
      calibrations_.push_back(method.make_rule(step.calibration, shape));
      n_patterns = std::min(n_patterns * radix(), kMaxPatterns + 1);
      if (n_patterns <= kMaxPatterns) known_.emplace_back(n_patterns);
    }
  }

  // A voter that abstains leaves the verdict as it was.
  CascadeVerdict run(int item) {
    if (!votes_.is_dense()) votes_.read_ballot(item, all_);
    CascadeVerdict verdict;
    asked_.clear();
    std::size_t pattern = 0;
    CascadeVerdict* latest = nullptr;
    for (const CascadeStep& step : cascade_) {
      const int at = verdict.n_asked++;
      const int answer = answer_of(step.voter, item);
      pattern = pattern * radix() + answer;
      if (answer == kNoAnswer) continue;
      asked_.push_back({at, answer});
      latest = &decided(at, pattern);
      if (settles(latest->decision, step)) break;
    }
    verdict.n_votes = static_cast<int>(asked_.size());
    if (latest != nullptr && latest->decision.answer != kNoAnswer) {
      verdict.decision = latest->decision;
      if (std::isnan(latest->probability)) {
        latest->probability =
            score_of(score(calibrations_), verdict.decision.answer);
      }
      verdict.probability = latest->probability;
    }
    return verdict;
  }

 private:
  using Rules = std::vector<std::unique_ptr<Rule>>;

  static constexpr std::size_t kMaxPatterns = 4096;

  // An answer that is none of the classes, such as a refusal, settles nothing.
  bool settles(const Decision& decision, const CascadeStep& step) const {
    return decision.score >= step.stop_at * (1 - kTieTolerance) &&
           (n_classes_ == 0 || decision.answer <= n_classes_);
  }

  std::size_t radix() const {
    return static_cast<std::size_t>(votes_.n_answers()) + 1;
  }

  int answer_of(int voter, int item) const {
    if (voter < 0) return kNoAnswer;
    if (votes_.is_dense()) return votes_.column(voter)[item];
    const auto found = std::find_if(all_.begin(), all_.end(), [&](Vote vote) {
      return vote.voter == voter;
    });
    return found == all_.end() ? kNoAnswer : found->answer;
  }

  // The first steps see few patterns of answers, and decide each one once.
  CascadeVerdict& decided(std::size_t step, std::size_t pattern) {
    const bool kept = step < known_.size();
    CascadeVerdict& verdict = kept ? known_[step][pattern] : scratch_;
    if (!kept || verdict.decision.n_tied == 0) {
      verdict = {decide(score(rules_))};
    }
    return verdict;
  }

  // The votes so far, by the rule of the step that gave the last of them.
  const std::vector<Candidate>& score(const Rules& rules) {
    const int step = asked_.back().voter;
    own_ = asked_;
    for (Vote& vote : own_) vote.voter = cascade_[step].place[vote.voter];
    return rules[step]->score(own_);
  }

  const Cascade& cascade_;
  int n_classes_;
  Votes votes_;
  Rules rules_;
  Rules calibrations_;
  std::vector<std::vector<CascadeVerdict>> known_;
  CascadeVerdict scratch_;
  Ballot all_;
  Ballot asked_;  // by step, in place of voter
  Ballot own_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CASCADE_H_
