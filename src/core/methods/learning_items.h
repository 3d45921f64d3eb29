// The items that a fold, or any fit on scores, learns from. Their number is
// bounded, so that the work of a fold is too.
#ifndef VOTEWORTH_METHODS_LEARNING_ITEMS_H_
#define VOTEWORTH_METHODS_LEARNING_ITEMS_H_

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
// Whether two voters' classes are copies shows only in their rare differences.
constexpr double kClassVotesPerVoter = 1000;
constexpr double kMinSampleItems = 500;

// A score's number or a class's code.
inline double answer_key(Shape shape, int answer) {
  return answer != kNoAnswer && shape.has_scores() ? shape.value(answer)
                                                   : answer;
}

// Depends on the order of neither the items nor the voters.
inline std::uint64_t hash_ballot(const Evidence& evidence,
                                 const Ballot& ballot) {
  std::uint64_t sum = 0;
  for (const Vote& vote : ballot) {
    const double value = answer_key(evidence.votes.shape(), vote.answer);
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
  if (n_items * evidence.votes.n_voters() <= n_votes) return items;
  std::vector<std::tuple<double, std::uint64_t, int>> keys;
  keys.reserve(items.size());
  double n_cast = 0;
  Ballot ballot;
  for (const int item : items) {
    evidence.votes.read_ballot(item, ballot);
    n_cast += static_cast<double>(ballot.size());
    keys.emplace_back(answer_key(evidence.votes.shape(), evidence.gold[item]),
                      hash_ballot(evidence, ballot), item);
  }
  const auto size = static_cast<std::size_t>(
      std::max(n_items * n_votes / std::max(n_cast, n_items), kMinSampleItems));
  if (size >= items.size()) return items;
  std::sort(keys.begin(), keys.end());
  std::vector<int> sample(size);
  for (std::size_t at = 0; at < size; ++at) {
    sample[at] = std::get<int>(keys[(2 * at + 1) * keys.size() / (2 * size)]);
  }
  return sample;
}

struct LearningItems {
  std::vector<int> labelled;
  std::vector<int> unlabelled;

  // A fit on classes uses every label, so its folds do too.
  explicit LearningItems(const Evidence& evidence) {
    for (int item = 0; item < evidence.votes.n_items(); ++item) {
      (evidence.gold[item] == kNoAnswer ? unlabelled : labelled)
          .push_back(item);
    }
    double n_votes = kSampleVotes;
    if (evidence.votes.shape().has_scores()) {
      labelled = sample_evenly(evidence, labelled, 20 * kSampleVotes);
    } else {
      n_votes =
          std::max(n_votes, kClassVotesPerVoter * evidence.votes.n_voters());
    }
    unlabelled = sample_evenly(evidence, unlabelled, n_votes);
  }

  // In the panel's order.
  std::vector<int> all() const {
    std::vector<int> items = labelled;
    items.insert(items.end(), unlabelled.begin(), unlabelled.end());
    std::sort(items.begin(), items.end());
    return items;
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_LEARNING_ITEMS_H_
