// The methods that give each voter one weight and add the weights up.
#ifndef VOTEWORTH_METHODS_WEIGHTED_VOTE_H_
#define VOTEWORTH_METHODS_WEIGHTED_VOTE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "core/base/plurality.h"
#include "core/methods/rule.h"
#include "core/pairs/pair_counts.h"
#include "core/pairs/pair_measures.h"

namespace voteworth {

// Confidence is an answer's share of the weight of those who voted. `lean`, if
// not empty, has a factor on the weight for each voter and class.
class WeightedRule : public Rule {
 public:
  explicit WeightedRule(std::vector<double> weights,
                        std::vector<double> lean = {})
      : weights_(std::move(weights)),
        lean_(std::move(lean)),
        n_classes_(lean_.empty() ? 0 : lean_.size() / weights_.size()),
        tally_(static_cast<int>(weights_.size())) {
    double largest = 0;
    for (const double weight : weights_) {
      require(std::isfinite(weight) && weight >= 0, "a weight is out of range");
      largest = std::max(largest, weight);
    }
    for (const double factor : lean_) {
      require(factor > 0, "a weight is out of range");
    }
    // Scaling by a power of two is exact, and keeps huge sums finite.
    int exponent = 0;
    std::frexp(largest, &exponent);
    for (double& weight : weights_) weight = std::ldexp(weight, -exponent);
  }

  const std::vector<Candidate>& score(const Ballot& ballot) override {
    tally_.clear();
    double total = 0;
    for (const Vote& vote : ballot) {
      const double weight = weights_[vote.voter] * lean(vote);
      if (weight == 0) continue;
      tally_.add(vote.answer, weight);
      total += weight;
    }
    shares_ = tally_.candidates();
    for (Candidate& candidate : shares_) candidate.score /= total;
    return shares_;
  }

 private:
  double lean(Vote vote) const {
    const auto answer = static_cast<std::size_t>(vote.answer - 1);
    return answer < n_classes_ ? lean_[vote.voter * n_classes_ + answer] : 1;
  }

  std::vector<double> weights_;
  std::vector<double> lean_;
  std::size_t n_classes_;
  Tally tally_;
  std::vector<Candidate> shares_;
};

inline std::unique_ptr<Rule> make_weighted_rule(const Parameters& parameters,
                                                Shape shape) {
  const auto n_voters = static_cast<std::size_t>(shape.n_voters);
  return std::make_unique<WeightedRule>(
      parameter(parameters, "weight", n_voters),
      parameters.count("lean") == 0
          ? std::vector<double>()
          : parameter(parameters, "lean", n_voters * shape.n_answers));
}

inline Parameters fit_majority(const Evidence& evidence, Kernel /*kernel*/,
                               Executor& /*executor*/) {
  return {{"weight", std::vector<double>(evidence.votes.n_voters(), 1)}};
}

inline Parameters fit_shared_error(const Evidence& evidence, Kernel kernel,
                                   Executor& executor) {
  const Votes& votes = evidence.votes;
  const std::vector<PairCounts> counts =
      count_pairs(votes, plurality(votes, executor), kernel, executor);
  return {
      {"weight", shared_error_weights(votes.n_voters(), [&](std::size_t pair) {
         return counts[pair];
       })}};
}

inline std::vector<double> source_weights(const std::vector<int>& source) {
  std::map<int, int> sizes;
  for (const int own : source) ++sizes[own];
  std::vector<double> weights;
  weights.reserve(source.size());
  for (const int own : source) weights.push_back(1.0 / sizes[own]);
  return weights;
}

inline Parameters fit_source(const Evidence& evidence, Kernel /*kernel*/,
                             Executor& /*executor*/) {
  return {{"weight", source_weights(evidence.source)}};
}

// All weight goes to the voter that is right most often.
inline Parameters fit_best_voter(const Evidence& evidence, Kernel /*kernel*/,
                                 Executor& /*executor*/) {
  std::vector<double> right(evidence.votes.n_voters());
  Ballot ballot;
  for (int item = 0; item < evidence.votes.n_items(); ++item) {
    if (evidence.gold[item] == kNoAnswer) continue;
    evidence.votes.read_ballot(item, ballot);
    for (const Vote& vote : ballot) {
      if (vote.answer != evidence.gold[item]) continue;
      right[vote.voter] += evidence.weight_of(item);
    }
  }
  // Rounded, so that equal records tie and their names decide.
  const auto merit = [&](std::size_t voter) {
    return std::make_pair(std::round(1e6 * right[voter]),
                          -evidence.name_rank[voter]);
  };
  std::vector<double> weights(right.size());
  std::size_t best = 0;
  for (std::size_t voter = 1; voter < right.size(); ++voter) {
    if (merit(voter) > merit(best)) best = voter;
  }
  if (!weights.empty()) weights[best] = 1;
  return {{"weight", weights}};
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_WEIGHTED_VOTE_H_
