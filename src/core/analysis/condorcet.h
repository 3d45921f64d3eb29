// The majority's accuracy by panel size: as it is, and as it would be if each
// voter kept its answers given gold but erred independently of the others.
#ifndef VOTEWORTH_ANALYSIS_CONDORCET_H_
#define VOTEWORTH_ANALYSIS_CONDORCET_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "core/analysis/running_majority.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/tally.h"
#include "core/methods/rule.h"

namespace voteworth {

class Condorcet {
 public:
  struct Curves {
    std::vector<double> real;  // by the number of votes, from 1
    std::vector<double> independent;
    // By item: values whose means vary as the accuracies with all votes do.
    std::vector<double> real_influence;
    std::vector<double> independent_influence;
    // The answers that a vote is redrawn from, as a harmonic mean over votes.
    double pool_size;
  };

  // `items` are the labelled ones. Votes are kept in the order of the voters'
  // names, so that the panel's order changes no draw.
  Condorcet(const Evidence& evidence, const std::vector<int>& items)
      : n_answers_(evidence.votes.n_answers()), open_(evidence.open) {
    std::map<std::pair<int, int>, int> pools;
    Tally tally(evidence.votes.n_voters());
    Ballot ballot;
    for (const int item : items) {
      evidence.votes.read_ballot(item, ballot);
      std::sort(ballot.begin(), ballot.end(), [&](Vote a, Vote b) {
        return evidence.name_rank[a.voter] < evidence.name_rank[b.voter];
      });
      const int gold = evidence.gold[item];
      items_.push_back({gold, evidence.weight_of(item), pool_of_.size(),
                        pool_of_.size() + ballot.size(),
                        decide(tally.count(ballot), gold).credit});
      for (const Vote& vote : ballot) {
        const auto pool = pools.try_emplace({vote.voter, open_ ? 0 : gold},
                                            static_cast<int>(pools.size()));
        pools_.resize(pools.size());
        pool_of_.push_back(pool.first->second);
        answer_of_.push_back(vote.answer);
      }
      most_votes_ = std::max(most_votes_, ballot.size());
    }
    // Outside a crowd all voters were asked, and a missing vote takes a turn.
    const auto n_voters = static_cast<std::size_t>(evidence.votes.n_voters());
    asked_all_ = 2 * pool_of_.size() > items.size() * n_voters ||
                 most_votes_ == n_voters;
    if (asked_all_) most_votes_ = n_voters;
    fill_pools();
  }

  // Accuracy with the first k of each item's votes, in a random order.
  Curves curves(std::uint64_t seed, Executor& executor) const {
    Curves curves{
        std::vector<double>(most_votes_),
        std::vector<double>(most_votes_),
        {},
        std::vector<double>(items_.size()),
        static_cast<double>(pool_of_.size()) /
            static_cast<double>(std::max<std::size_t>(pools_.size(), 1))};
    const std::size_t n_passes = (kCurveItems - 1) / items_.size() + 1;
    const auto passes = static_cast<double>(n_passes);
    RunningMajority real(n_answers_, most_votes_);
    RunningMajority independent(n_answers_, most_votes_);
    Random random(seed, kCurveStream);
    std::vector<std::size_t> order;
    std::vector<int> kinds;
    std::vector<Mean> given_kind(kind_pool_.size());
    DistinctItems distinct_items(items_.size());
    for (std::size_t draw = 0; draw < n_passes * items_.size(); ++draw) {
      if (draw % 1024 == 0) executor.checkpoint();
      const Item& item = items_[draw % items_.size()];
      const double worth = item.weight / (passes * total_weight_);
      order.resize(asked_all_ ? most_votes_ : item.last - item.first);
      std::iota(order.begin(), order.end(), item.first);
      real.start(item.gold);
      independent.start(item.gold);
      distinct_items.clear();
      kinds.clear();
      for (std::size_t k = 0; k < most_votes_; ++k) {
        if (k < order.size()) {
          const auto n_left = static_cast<std::uint32_t>(order.size() - k);
          std::swap(order[k], order[k + random.below(n_left)]);
        }
        if (k < order.size() && order[k] < item.last) {
          real.add(answer_of_[order[k]]);
          const Entry& entry = distinct_items.draw(
              pools_[pool_of_[order[k]]].draw(random), random);
          independent.add(open_ ? entry.answer * item.gold : entry.answer);
          kinds.push_back(entry.kind);
        }
        curves.real[k] += worth * real.credit();
        curves.independent[k] += worth * independent.credit();
      }
      const double credit = independent.credit();
      curves.independent_influence[draw % items_.size()] += credit / passes;
      for (const int kind : kinds) given_kind[kind].add(credit, worth);
    }
    add_answers(given_kind, curves.independent_influence);
    for (const Item& item : items_)
      curves.real_influence.push_back(item.credit);
    return curves;
  }

 private:
  // Simulated items: enough to keep their noise near a quarter of a point.
  static constexpr std::size_t kCurveItems = 40000;
  static constexpr std::uint64_t kCurveStream = std::uint64_t{1} << 32;

  struct Item {
    int gold;
    double weight;
    std::size_t first;  // of its votes
    std::size_t last;
    double credit;
  };

  struct Mean {
    double total = 0;
    double weight = 0;

    void add(double value, double worth) {
      total += worth * value;
      weight += worth;
    }
    double value() const { return total / weight; }
  };

  // Entries of one `kind` have the same pool and answer.
  struct Entry {
    int item;
    int answer;
    int kind;
  };
  using Entries = std::vector<Entry>;

  // One voter's answers to the items of one gold class, in cells of equal
  // weight. On an open panel it holds all of them, as right (1) or wrong (0).
  struct Pool {
    std::vector<Entries> cells;
    std::vector<double> weight_so_far;

    const Entries& draw(Random& random) const {
      if (cells.size() == 1) return cells.front();
      const double at = random.uniform() * weight_so_far.back();
      const auto first = weight_so_far.begin();
      return cells[std::upper_bound(first, weight_so_far.end() - 1, at) -
                   first];
    }
  };

  // Two answers from one item keep their shared error, so each vote of a
  // simulated item comes from another item, until a cell may have run out.
  class DistinctItems {
   public:
    explicit DistinctItems(std::size_t n_items) : last_round_(n_items) {}

    void clear() {
      ++round_;
      n_used_ = 0;
    }

    const Entry& draw(const Entries& cell, Random& random) {
      if (n_used_ >= cell.size()) clear();
      const auto size = static_cast<std::uint32_t>(cell.size());
      const Entry* entry = &cell[random.below(size)];
      while (last_round_[entry->item] == round_) {
        entry = &cell[random.below(size)];
      }
      last_round_[entry->item] = round_;
      ++n_used_;
      return *entry;
    }

   private:
    std::vector<std::size_t> last_round_;
    std::size_t round_ = 0;
    std::size_t n_used_ = 0;
  };

  void fill_pools() {
    std::vector<std::map<double, Entries>> cells(pools_.size());
    std::vector<std::map<int, int>> kinds(pools_.size());
    for (int index = static_cast<int>(items_.size()); index-- > 0;) {
      const Item& item = items_[index];
      total_weight_ += item.weight;
      for (std::size_t at = item.first; at < item.last; ++at) {
        const int pool = pool_of_[at];
        const int answer = open_ ? static_cast<int>(answer_of_[at] == item.gold)
                                 : answer_of_[at];
        const auto [kind, is_new] = kinds[pool].try_emplace(
            answer, static_cast<int>(kind_pool_.size()));
        if (is_new) kind_pool_.push_back(pool);
        cells[pool][item.weight].push_back({index, answer, kind->second});
      }
    }
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
      double so_far = 0;
      for (auto& [weight, entries] : cells[pool]) {
        so_far += weight * static_cast<double>(entries.size());
        pools_[pool].weight_so_far.push_back(so_far);
        pools_[pool].cells.push_back(std::move(entries));
      }
    }
  }

  // An item's answers stand in the pools too. Each adds what the simulated
  // items that drew such an answer earned over all that drew from its pool.
  void add_answers(const std::vector<Mean>& given_kind,
                   std::vector<double>& influence) const {
    std::vector<Mean> given_pool(pools_.size());
    for (std::size_t kind = 0; kind < given_kind.size(); ++kind) {
      given_pool[kind_pool_[kind]].total += given_kind[kind].total;
      given_pool[kind_pool_[kind]].weight += given_kind[kind].weight;
    }
    for (std::size_t pool = 0; pool < pools_.size(); ++pool) {
      for (const Entries& cell : pools_[pool].cells) {
        for (const Entry& entry : cell) {
          const Mean& own = given_kind[entry.kind];
          if (own.weight == 0) continue;
          influence[entry.item] += own.value() - given_pool[pool].value();
        }
      }
    }
  }

  int n_answers_;
  bool open_;
  bool asked_all_ = false;
  std::vector<Item> items_;
  std::vector<int> pool_of_;  // by vote
  std::vector<int> answer_of_;
  std::vector<Pool> pools_;
  std::vector<int> kind_pool_;
  std::size_t most_votes_ = 0;
  double total_weight_ = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CONDORCET_H_
