// The items that a fit on scores learns from. Their number is bounded, so that
// the work of a fold is too.
#ifndef VOTEWORTH_METHODS_SCORE_SAMPLE_H_
#define VOTEWORTH_METHODS_SCORE_SAMPLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <vector>

#include "core/base/random.h"
#include "core/methods/rule.h"

namespace voteworth {

constexpr double kSampleVotes = 1e5;
constexpr double kMinSampleItems = 500;
constexpr double kMaxSampleItems = 50000;

// Depends on the order of neither the items nor the voters.
inline std::uint64_t hash_ballot(const Evidence& evidence,
                                 const Ballot& ballot) {
  std::uint64_t sum = 0;
  for (const Vote& vote : ballot) {
    const double value = evidence.votes.shape().value(vote.answer);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    sum += Random(bits, evidence.name_rank[vote.voter]).next();
  }
  return sum;
}

// Evenly spaced among `items`, once those are sorted by gold and by a hash of
// their votes. So each gold and each pattern of votes keeps its share. Takes
// about `n_votes` votes.
inline std::vector<int> sample_evenly(const Evidence& evidence,
                                      const std::vector<int>& items,
                                      double n_votes) {
  const auto n_items = static_cast<double>(items.size());
  if (n_items <= kMaxSampleItems &&
      n_items * evidence.votes.n_voters() <= n_votes) {
    return items;
  }
  std::vector<std::tuple<double, std::uint64_t, int>> keys;
  keys.reserve(items.size());
  double n_cast = 0;
  Ballot ballot;
  for (const int item : items) {
    evidence.votes.read_ballot(item, ballot);
    n_cast += static_cast<double>(ballot.size());
    const int gold = evidence.gold[item];
    keys.emplace_back(
        gold == kNoAnswer ? 0 : evidence.votes.shape().value(gold),
        hash_ballot(evidence, ballot), item);
  }
  const auto size = static_cast<std::size_t>(
      std::clamp(n_items * n_votes / std::max(n_cast, 1.0), kMinSampleItems,
                 kMaxSampleItems));
  if (size >= items.size()) return items;
  std::sort(keys.begin(), keys.end());
  std::vector<int> sample(size);
  for (std::size_t at = 0; at < size; ++at) {
    sample[at] = std::get<int>(keys[(2 * at + 1) * keys.size() / (2 * size)]);
  }
  return sample;
}

struct ScoreSample {
  std::vector<int> labelled;
  std::vector<int> unlabelled;

  explicit ScoreSample(const Evidence& evidence) {
    for (int item = 0; item < evidence.votes.n_items(); ++item) {
      (evidence.gold[item] == kNoAnswer ? unlabelled : labelled)
          .push_back(item);
    }
    labelled = sample_evenly(evidence, labelled, 20 * kSampleVotes);
    unlabelled = sample_evenly(evidence, unlabelled, kSampleVotes);
  }
};

// The items that the folds of a panel may train on: on classes, all.
class LearningItems {
 public:
  explicit LearningItems(const Evidence& evidence)
      : learns_(evidence.gold.size(), !evidence.votes.shape().has_scores()) {
    if (!evidence.votes.shape().has_scores()) return;
    const ScoreSample sample(evidence);
    for (const int item : sample.labelled) learns_[item] = true;
    for (const int item : sample.unlabelled) learns_[item] = true;
  }

  std::vector<int> among(const std::vector<int>& items) const {
    std::vector<int> kept;
    for (const int item : items) {
      if (learns_[item]) kept.push_back(item);
    }
    return kept;
  }

 private:
  std::vector<bool> learns_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_SAMPLE_H_
