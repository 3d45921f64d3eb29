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
  // The agreement with the fit to all voters at which the step stops.
  double stop_at = 1;
  // Under a promise it also needs this confidence, and gives up below that.
  double release_at = 0;
  double give_up_at = 0;
  // For the voter of each step so far, the log odds by which its vote could
  // move this step's verdict. It may be empty.
  std::vector<double> sway{};
};

using Cascade = std::vector<CascadeStep>;

struct CascadeVerdict {
  Decision decision;  // its score is the agreement
  double confidence = NAN;
  double lack = 0;  // the sway of those who were asked and gave no vote
  int n_asked = 0;
  int n_votes = 0;
};

// It keeps scratch space, so each thread makes its own.
class CascadeRunner {
 public:
  // The rules were fitted to `n_classes` answers; 0 allows any answer. A lack
  // of up to `slack` is usual.
  CascadeRunner(const Cascade& cascade, const Method& method, int n_classes,
                const Votes& votes, double slack = 0)
      : cascade_(cascade), slack_(slack), votes_(votes) {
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
    missing_.clear();
    std::size_t pattern = 0;
    CascadeVerdict* latest = nullptr;
    for (const CascadeStep& step : cascade_) {
      const int at = verdict.n_asked++;
      const int answer = answer_of(step.voter, item);
      pattern = pattern * radix() + answer;
      if (answer == kNoAnswer) missing_.push_back(at);
      verdict.lack = lack_at(step);
      if (answer == kNoAnswer) continue;
      asked_.push_back({at, answer});
      latest = &decided(at, pattern);
      if (settles(*latest, verdict.lack, step)) break;
    }
    verdict.n_votes = static_cast<int>(asked_.size());
    if (latest != nullptr && latest->decision.answer != kNoAnswer) {
      verdict.decision = latest->decision;
      verdict.confidence = confidence(*latest);
    }
    return verdict;
  }

 private:
  using Rules = std::vector<std::unique_ptr<Rule>>;

  static constexpr std::size_t kMaxPatterns = 4096;

  double lack_at(const CascadeStep& step) const {
    double lack = 0;
    if (step.sway.empty()) return lack;
    for (const int at : missing_) lack += step.sway[at];
    return lack;
  }

  // It is worked out once, and only where it is needed.
  double confidence(CascadeVerdict& latest) {
    if (std::isnan(latest.confidence)) {
      latest.confidence =
          score_of(score(calibrations_), latest.decision.answer);
    }
    return latest.confidence;
  }

  bool settles(CascadeVerdict& latest, double lack, const CascadeStep& step) {
    const auto reaches = [](double value, double least) {
      return value >= least * (1 - kTieTolerance);
    };
    const bool agrees = reaches(latest.decision.score, step.stop_at);
    if (step.release_at == 0) return agrees;
    const double own = confidence(latest);
    const double against =
        (1 - own) * std::exp(std::clamp(lack - slack_, 0.0, 700.0));
    // Without a usual voter, a low confidence may yet recover.
    return (lack <= slack_ && !reaches(own, step.give_up_at)) ||
           (agrees && reaches(own / (own + against), step.release_at));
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
  double slack_;
  Votes votes_;
  Rules rules_;
  Rules calibrations_;
  std::vector<std::vector<CascadeVerdict>> known_;
  CascadeVerdict scratch_;
  Ballot all_;
  Ballot asked_;  // by step, in place of voter
  Ballot own_;
  std::vector<int> missing_;  // steps
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CASCADE_H_
