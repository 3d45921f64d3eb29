// Rules that add up scores for each answer and turn them into probabilities.
#ifndef VOTEWORTH_METHODS_SOFTMAX_RULES_H_
#define VOTEWORTH_METHODS_SOFTMAX_RULES_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <vector>

#include "core/base/tally.h"
#include "core/methods/rule.h"

namespace voteworth {

// `rest` is the score of all that is not among the candidates.
inline void softmax(std::vector<Candidate>& candidates,
                    double rest = -HUGE_VAL) {
  double top = rest;
  for (const Candidate& candidate : candidates) {
    top = std::max(top, candidate.score);
  }
  double total = std::exp(rest - top);
  for (Candidate& candidate : candidates) {
    candidate.score = std::exp(candidate.score - top);
    total += candidate.score;
  }
  for (Candidate& candidate : candidates) candidate.score /= total;
}

// Each vote adds its voter's `weight` to its answer. The answers given compete
// with `none`, the score for no voter being right.
class AnswerRule : public Rule {
 public:
  AnswerRule(const Parameters& parameters, Shape shape)
      : weights_(parameter(parameters, "weight", shape.n_voters)),
        none_(parameter(parameters, "none", 1)[0]),
        tally_(shape.n_voters) {}

  const std::vector<Candidate>& score(const Ballot& ballot) override {
    tally_.clear();
    for (const Vote& vote : ballot) {
      tally_.add(vote.answer, weights_[vote.voter]);
    }
    candidates_ = tally_.candidates();
    softmax(candidates_, none_);
    return candidates_;
  }

 private:
  std::vector<double> weights_;
  double none_;
  Tally tally_;
  std::vector<Candidate> candidates_;
};

// `table` has a score for every class: for each voter and answer in turn, and
// last for the intercept. An answer outside the fit's classes says nothing.
class TableRule : public Rule {
 public:
  TableRule(const Parameters& parameters, Shape shape)
      : n_classes_(shape.n_answers),
        table_(parameter(parameters, "table",
                         (row(shape.n_voters, 1) + 1) * n_classes_)),
        keeps_unanimous_(parameter(parameters, "n_labelled", 1)[0] == 0) {}

  const std::vector<Candidate>& score(const Ballot& ballot) override {
    candidates_.clear();
    if (ballot.empty()) return candidates_;
    const double* intercept = table_.data() + table_.size() - n_classes_;
    for (int answer = 0; answer < n_classes_; ++answer) {
      candidates_.push_back({answer + 1, intercept[answer]});
    }
    for (const Vote& vote : ballot) add(vote);
    if (keeps_unanimous_) keep_unanimous(ballot);
    softmax(candidates_);
    return candidates_;
  }

 private:
  std::size_t row(int voter, int answer) const {
    return static_cast<std::size_t>(voter) * n_classes_ + answer - 1;
  }

  void add(Vote vote) {
    if (vote.answer > n_classes_) return;
    const double* scores = &table_[row(vote.voter, vote.answer) * n_classes_];
    for (Candidate& candidate : candidates_) candidate.score += *scores++;
  }

  // Only gold can show that all the voters are wrong.
  void keep_unanimous(const Ballot& ballot) {
    constexpr double kNarrowLead = 1e-6;
    const int answer = ballot.front().answer;
    const auto differs = [&](Vote vote) { return vote.answer != answer; };
    if (answer > n_classes_ ||
        std::any_of(ballot.begin(), ballot.end(), differs))
      return;
    Candidate& own = candidates_[answer - 1];
    for (const Candidate& rival : candidates_) {
      if (rival.answer == answer) continue;
      own.score = std::max(own.score, rival.score + kNarrowLead);
    }
  }

  int n_classes_;
  std::vector<double> table_;
  bool keeps_unanimous_;
  std::vector<Candidate> candidates_;
};

inline std::unique_ptr<Rule> make_softmax_rule(const Parameters& parameters,
                                               Shape shape) {
  if (parameters.count("table") == 0) {
    return std::make_unique<AnswerRule>(parameters, shape);
  }
  require(shape.n_answers > 0, "the fit has no classes");
  return std::make_unique<TableRule>(parameters, shape);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SOFTMAX_RULES_H_
