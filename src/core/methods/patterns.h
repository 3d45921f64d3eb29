// The distinct ballots of a panel, laid out for fits that pass over them often.
#ifndef VOTEWORTH_METHODS_PATTERNS_H_
#define VOTEWORTH_METHODS_PATTERNS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/base/tally.h"
#include "core/methods/rule.h"

namespace voteworth {

// A vote for one of a pattern's options, which count from 0. With a class
// table they are the classes, and otherwise the answers given on the item.
struct Choice {
  std::uint16_t voter;
  std::uint16_t option;

  bool operator==(Choice other) const {
    return voter == other.voter && option == other.option;
  }
};

constexpr int kUnlabelled = -1;

struct Pattern {
  std::size_t first;
  int n_votes;
  int n_options;
  int gold;      // an option, n_options if no voter is right, or kUnlabelled
  double count;  // of the items that have this pattern
};

class Patterns {
 public:
  enum class Items : std::uint8_t { kAll, kLabelled };

  // Items without a vote are left out. Labelled items alone stand for all, and
  // so count by their weights.
  Patterns(const Evidence& evidence, Items items)
      : n_classes_(table_classes(evidence)), tally_(evidence.votes.n_voters()) {
    const Votes& votes = evidence.votes;
    require(votes.n_voters() <= std::numeric_limits<std::uint16_t>::max(),
            "there are too many voters");
    std::size_t n_slots = 2;
    while (n_slots < 2 * evidence.gold.size()) n_slots *= 2;
    std::vector<int> slots(n_slots, kEmpty);
    const bool weighted = items == Items::kLabelled && !evidence.weight.empty();
    const double scale = weighted ? kish_scale(evidence) : 1;
    Ballot ballot;
    for (int item = 0; item < votes.n_items(); ++item) {
      const int gold = evidence.gold[item];
      if (gold == kNoAnswer && items == Items::kLabelled) continue;
      votes.read_ballot(item, ballot);
      if (ballot.empty()) continue;
      Pattern pattern = encode(ballot, gold);
      if (weighted) pattern.count = scale * evidence.weight[item];
      file(pattern, slots);
    }
  }

  const std::vector<Pattern>& list() const { return list_; }
  int n_items() const { return n_items_; }
  int n_labelled() const { return n_labelled_; }
  const Choice* begin(const Pattern& pattern) const {
    return choices_.data() + pattern.first;
  }
  const Choice* end(const Pattern& pattern) const {
    return begin(pattern) + pattern.n_votes;
  }

  // Calls visit(choice) for each of the pattern's votes.
  template <typename Visit>
  void each_choice(const Pattern& pattern, const Visit& visit) const {
    std::for_each(begin(pattern), end(pattern), visit);
  }

 private:
  static constexpr int kEmpty = -1;

  // Makes the weights add up to the number of equal labels that they are worth.
  static double kish_scale(const Evidence& evidence) {
    double sum = 0;
    double squares = 0;
    for (std::size_t item = 0; item < evidence.gold.size(); ++item) {
      if (evidence.gold[item] == kNoAnswer) continue;
      sum += evidence.weight[item];
      squares += evidence.weight[item] * evidence.weight[item];
    }
    return squares > 0 ? sum / squares : 1;
  }

  Pattern encode(const Ballot& ballot, int gold) {
    Pattern pattern{choices_.size(), static_cast<int>(ballot.size()),
                    n_classes_, gold - 1, 1};
    tally_.clear();
    for (const Vote& vote : ballot) {
      const int option =
          n_classes_ > 0 ? vote.answer - 1 : tally_.add(vote.answer, 1);
      choices_.push_back({static_cast<std::uint16_t>(vote.voter),
                          static_cast<std::uint16_t>(option)});
    }
    if (n_classes_ > 0) return pattern;
    const std::vector<Candidate>& given = tally_.candidates();
    pattern.n_options = static_cast<int>(given.size());
    if (gold != kNoAnswer) {
      const auto is_gold = [&](Candidate c) { return c.answer == gold; };
      pattern.gold = static_cast<int>(
          std::find_if(given.begin(), given.end(), is_gold) - given.begin());
    }
    return pattern;
  }

  std::size_t hash(const Pattern& pattern) const {
    std::uint64_t bits = pattern.gold + 2;
    each_choice(pattern, [&](Choice choice) {
      bits = (bits ^ (std::uint64_t{choice.voter} << 16 | choice.option)) *
             0x9e3779b97f4a7c15U;
    });
    return bits >> 32;
  }

  // Adds the pattern, or counts it again and drops its votes.
  void file(const Pattern& pattern, std::vector<int>& slots) {
    ++n_items_;
    if (pattern.gold != kUnlabelled) ++n_labelled_;
    const std::size_t mask = slots.size() - 1;
    std::size_t slot = hash(pattern) & mask;
    for (; slots[slot] != kEmpty; slot = (slot + 1) & mask) {
      Pattern& known = list_[slots[slot]];
      if (known.gold == pattern.gold &&
          std::equal(begin(known), end(known), begin(pattern), end(pattern))) {
        known.count += pattern.count;
        choices_.resize(pattern.first);
        return;
      }
    }
    slots[slot] = static_cast<int>(list_.size());
    list_.push_back(pattern);
  }

  int n_classes_;
  Tally tally_;
  std::vector<Choice> choices_;
  std::vector<Pattern> list_;
  int n_items_ = 0;
  int n_labelled_ = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_PATTERNS_H_
