// Each voter's answers held against gold. A variance is the sum over units of
// their squared influence: the one that resampling the units would approach.
#ifndef VOTEWORTH_ANALYSIS_SCORECARD_H_
#define VOTEWORTH_ANALYSIS_SCORECARD_H_

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/analysis/influence.h"
#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

// Each voter's votes on the labelled items, unit after unit.
class LabelledVotes {
 public:
  struct Entry {
    int unit;
    int answer;
    int gold;
  };
  using Entries = std::vector<Entry>;

  LabelledVotes(const Votes& votes, const std::vector<int>& gold,
                const std::vector<int>& unit, Executor& executor)
      : by_voter_(votes.n_voters()), unit_size_(votes.n_items()) {
    std::vector<int> items;
    for (int item = 0; item < votes.n_items(); ++item) {
      if (gold[item] != kNoAnswer) items.push_back(item);
    }
    std::stable_sort(items.begin(), items.end(),
                     [&](int a, int b) { return unit[a] < unit[b]; });
    Ballot ballot;
    for (const int item : items) {
      executor.checkpoint();
      ++unit_size_[unit[item]];
      votes.read_ballot(item, ballot);
      for (const Vote& vote : ballot) {
        by_voter_[vote.voter].push_back({unit[item], vote.answer, gold[item]});
      }
    }
    for (const int size : unit_size_) all_.add(0, size);
  }

  std::size_t n_voters() const { return by_voter_.size(); }
  const Entries& of(std::size_t voter) const { return by_voter_[voter]; }
  int unit_size(int unit) const { return unit_size_[unit]; }
  // The counts of all labelled items, with no total.
  const RatioSums& all() const { return all_; }

 private:
  std::vector<Entries> by_voter_;
  std::vector<int> unit_size_;
  RatioSums all_;
};

namespace detail {

using Entries = LabelledVotes::Entries;

// Calls visit(range) with the positions of each unit's entries.
template <typename Visit>
void for_each_unit(const Entries& entries, const Visit& visit) {
  const int n = static_cast<int>(entries.size());
  for (int first = 0, last = 0; first < n; first = last) {
    while (last < n && entries[last].unit == entries[first].unit) ++last;
    visit(Range{first, last});
  }
}

// The sums of value(position) over each unit.
template <typename Value>
RatioSums sum_by_unit(const Entries& entries, const Value& value) {
  RatioSums sums;
  for_each_unit(entries, [&](Range unit) {
    double total = 0;
    for (int at = unit.first; at < unit.last; ++at) total += value(at);
    sums.add(total, unit.size());
  });
  return sums;
}

// Adds a total to sums whose counts are complete already.
inline void add_total(RatioSums& sums, double total, double count) {
  sums.y += total;
  sums.yy += total * total;
  sums.yn += total * count;
}

}  // namespace detail

struct ClassCard {
  int answer = kNoAnswer;
  RatioSums recall;
  RatioSums precision;
  RatioSums excess;  // of its votes for the class over gold's
};

struct AnswerCard {
  RatioSums right;           // of all labelled items
  RatioSums right_answered;  // of those that it voted on, as all below
  double chance = 0;         // of agreeing with gold, from their class shares
  double kappa_variance = 0;
  double recall_sum_variance = 0;
  std::vector<ClassCard> classes;  // those among its answers or their gold
};

// Fills cards in time of a voter's votes, however many classes there are.
class ClassCounter {
 public:
  explicit ClassCounter(int n_answers) : place_(n_answers + 1, kAbsent) {}

  void count(const detail::Entries& entries, AnswerCard& card) {
    for (const auto& entry : entries) {
      for (const int answer : {entry.answer, entry.gold}) {
        if (place_[answer] != kAbsent) continue;
        place_[answer] = static_cast<int>(card.classes.size());
        const RatioSums counts{0, card.right_answered.n, 0, 0,
                               card.right_answered.nn};
        card.classes.push_back({answer, {}, {}, counts});
      }
    }
    in_unit_.assign(card.classes.size(), {});
    detail::for_each_unit(
        entries, [&](Range unit) { count_unit(entries, unit, card.classes); });
    add_variances(entries, card);
    for (const ClassCard& own : card.classes) place_[own.answer] = kAbsent;
  }

 private:
  static constexpr int kAbsent = -1;

  struct Counts {
    int given = 0;
    int gold = 0;
    int right = 0;
  };

  void count_unit(const detail::Entries& entries, Range unit,
                  std::vector<ClassCard>& classes) {
    for (int at = unit.first; at < unit.last; ++at) {
      const auto& entry = entries[at];
      ++in_unit_[place_[entry.answer]].given;
      Counts& gold = in_unit_[place_[entry.gold]];
      ++gold.gold;
      gold.right += static_cast<int>(entry.answer == entry.gold);
    }
    for (int at = unit.first; at < unit.last; ++at) {
      for (const int answer : {entries[at].answer, entries[at].gold}) {
        const Counts counts = std::exchange(in_unit_[place_[answer]], {});
        ClassCard& own = classes[place_[answer]];
        own.recall.add(counts.right, counts.gold);
        own.precision.add(counts.right, counts.given);
        detail::add_total(own.excess, counts.given - counts.gold, unit.size());
      }
    }
  }

  void add_variances(const detail::Entries& entries, AnswerCard& card) const {
    const double n = card.right_answered.n;
    const auto of = [&](int answer) -> const ClassCard& {
      return card.classes[place_[answer]];
    };
    for (const ClassCard& own : card.classes) {
      card.chance += own.recall.n * own.precision.n / (n * n);
    }
    const double wrong = 1 - card.right_answered.y / n;
    const double ratio = wrong / (1 - card.chance);
    const auto on_kappa = [&](int at) {
      const auto& entry = entries[at];
      const double chance =
          (of(entry.answer).recall.n + of(entry.gold).precision.n) / n;
      return (static_cast<int>(entry.answer != entry.gold) - wrong +
              ratio * (chance - 2 * card.chance)) /
             (n * (1 - card.chance));
    };
    const auto on_recalls = [&](int at) {
      const auto& entry = entries[at];
      const RatioSums& recall = of(entry.gold).recall;
      const int right = static_cast<int>(entry.answer == entry.gold);
      return (right - recall.y / recall.n) / recall.n;
    };
    card.kappa_variance = detail::sum_by_unit(entries, on_kappa).yy;
    card.recall_sum_variance = detail::sum_by_unit(entries, on_recalls).yy;
  }

  std::vector<int> place_;
  std::vector<Counts> in_unit_;
};

// `n_classes` is 0 for an open panel, whose cards have the accuracies alone.
inline std::vector<AnswerCard> answer_cards(const LabelledVotes& votes,
                                            int n_classes, Executor& executor) {
  std::vector<AnswerCard> cards(votes.n_voters());
  executor.run_workers(cards.size(), [&] {
    return [&, counter = ClassCounter(n_classes)](std::size_t voter) mutable {
      const detail::Entries& entries = votes.of(voter);
      AnswerCard& card = cards[voter];
      card.right = votes.all();
      detail::for_each_unit(entries, [&](Range unit) {
        int n_right = 0;
        for (int at = unit.first; at < unit.last; ++at) {
          n_right += static_cast<int>(entries[at].answer == entries[at].gold);
        }
        card.right_answered.add(n_right, unit.size());
        detail::add_total(card.right, n_right,
                          votes.unit_size(entries[unit.first].unit));
      });
      if (n_classes > 0) counter.count(entries, card);
    };
  });
  return cards;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_SCORECARD_H_
