// The majority's accuracy by panel size: as it is, and as it would be if each
// voter kept its answers given gold but erred independently of the others.
#ifndef VOTEWORTH_ANALYSIS_CONDORCET_H_
#define VOTEWORTH_ANALYSIS_CONDORCET_H_

#include <algorithm>
#include <cmath>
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
#include "core/resample/bootstrap.h"

namespace voteworth {

class Condorcet {
 public:
  struct Curves {
    std::vector<double> real;  // by the number of votes, from 1
    std::vector<double> independent;
    // The answers that a vote is redrawn from, as a harmonic mean over votes.
    double pool_size;
  };

  // `units` lists the labelled items of each unit. Votes are kept in the order
  // of the voters' names, so that the panel's order changes no draw.
  Condorcet(const Evidence& evidence,
            const std::vector<std::vector<int>>& units)
      : n_answers_(evidence.votes.n_answers()), open_(evidence.open) {
    std::map<std::pair<int, int>, int> pools;
    Tally tally(evidence.votes.n_voters());
    Ballot ballot;
    for (std::size_t unit = 0; unit < units.size(); ++unit) {
      for (const int item : units[unit]) {
        evidence.votes.read_ballot(item, ballot);
        std::sort(ballot.begin(), ballot.end(), [&](Vote a, Vote b) {
          return evidence.name_rank[a.voter] < evidence.name_rank[b.voter];
        });
        const int gold = evidence.gold[item];
        items_.push_back({static_cast<int>(unit), gold, votes_.size(),
                          votes_.size() + ballot.size(),
                          decide(tally.count(ballot), gold).credit});
        for (const Vote& vote : ballot) {
          const auto pool = pools.try_emplace({vote.voter, open_ ? 0 : gold},
                                              static_cast<int>(pools.size()));
          votes_.push_back({pool.first->second, vote.answer});
        }
        most_votes_ = std::max(most_votes_, ballot.size());
      }
    }
    n_pools_ = pools.size();
    n_units_ = units.size();
  }

  // Accuracy with the first k of each item's votes, in a random order.
  Curves curves(std::uint64_t seed, Executor& executor) const {
    const Pools pools = fill_pools(std::vector<std::uint8_t>(n_units_, 1));
    Curves curves{std::vector<double>(most_votes_),
                  std::vector<double>(most_votes_),
                  static_cast<double>(votes_.size()) /
                      static_cast<double>(std::max<std::size_t>(n_pools_, 1))};
    const std::size_t n_passes = passes(kCurveItems);
    const double worth = 1.0 / static_cast<double>(n_passes * items_.size());
    RunningMajority real(n_answers_, most_votes_);
    RunningMajority independent(n_answers_, most_votes_);
    Random random(seed, kCurveStream);
    std::vector<PooledVote> order;
    DistinctItems distinct_items(items_.size());
    for (std::size_t draw = 0; draw < n_passes * items_.size(); ++draw) {
      if (draw % 1024 == 0) executor.checkpoint();
      const Item& item = items_[draw % items_.size()];
      order.assign(votes_.data() + item.first, votes_.data() + item.last);
      real.start(item.gold);
      independent.start(item.gold);
      distinct_items.clear();
      for (std::size_t k = 0; k < most_votes_; ++k) {
        if (k < order.size()) {
          const auto n_left = static_cast<std::uint32_t>(order.size() - k);
          std::swap(order[k], order[k + random.below(n_left)]);
          real.add(order[k].answer);
          const std::size_t at =
              distinct_items.draw(pools, order[k].pool, random);
          independent.add(answer_at(pools, at, item.gold));
        }
        curves.real[k] += worth * real.credit();
        curves.independent[k] += worth * independent.credit();
      }
    }
    return curves;
  }

  // The real and the independent accuracy of each resample, in turn, to be
  // used for their spread alone. A large panel gets smaller resamples, and
  // their spread is scaled down to that of whole ones.
  std::vector<double> resample(const Bootstrap& bootstrap,
                               Executor& executor) const {
    const int n_draws = std::min<int>(bootstrap.n_units, kResampleItems);
    const double scale = std::sqrt(1.0 * n_draws / bootstrap.n_units);
    std::vector<double> accuracy(std::size_t{2} * bootstrap.n_resamples);
    executor.run(bootstrap.n_resamples, [&](std::size_t resample) {
      std::vector<std::uint8_t> times;
      bootstrap.draw_some(resample, n_draws, times);
      Random random(bootstrap.seed, kCurveStream + 1 + resample);
      const auto [real, independent] = accuracies(times, random);
      accuracy[2 * resample] = scale * real;
      accuracy[2 * resample + 1] = scale * independent;
    });
    return accuracy;
  }

 private:
  // Simulated items: enough to keep their noise near a quarter of a point in
  // the curves, and under the sampling noise of a small panel in a resample.
  static constexpr std::size_t kCurveItems = 40000;
  static constexpr std::size_t kResampleItems = 3000;
  static constexpr std::uint64_t kCurveStream = std::uint64_t{1} << 32;

  struct Item {
    int unit;
    int gold;
    std::size_t first;
    std::size_t last;
    double credit;
  };

  // A pool holds one voter's answers to the items of one gold class. On an
  // open panel it holds all of them, as right (1) or wrong (0).
  struct PooledVote {
    int pool;
    int answer;
  };

  // Pool p's answers are at positions start[p] to start[p + 1] - 1.
  struct Pools {
    std::vector<std::size_t> start;
    std::vector<int> answers;
    std::vector<int> items;

    std::size_t size(int pool) const { return start[pool + 1] - start[pool]; }
    std::size_t draw(int pool, Random& random) const {
      return start[pool] + random.below(static_cast<std::uint32_t>(size(pool)));
    }
  };

  // Two answers from one item keep their shared error, so each vote of a
  // simulated item comes from another item, until a pool may have run out.
  class DistinctItems {
   public:
    explicit DistinctItems(std::size_t n_items) : last_round_(n_items) {}

    void clear() {
      ++round_;
      n_used_ = 0;
    }

    std::size_t draw(const Pools& pools, int pool, Random& random) {
      if (n_used_ >= pools.size(pool)) clear();
      std::size_t at = pools.draw(pool, random);
      while (last_round_[pools.items[at]] == round_) {
        at = pools.draw(pool, random);
      }
      last_round_[pools.items[at]] = round_;
      ++n_used_;
      return at;
    }

   private:
    std::vector<std::size_t> last_round_;
    std::size_t round_ = 0;
    std::size_t n_used_ = 0;
  };

  std::size_t passes(std::size_t n_wanted) const {
    return (n_wanted + items_.size() - 1) / items_.size();
  }

  Pools fill_pools(const std::vector<std::uint8_t>& times) const {
    // Each pool is filled from its end, which leaves its start behind.
    Pools pools{std::vector<std::size_t>(n_pools_ + 1), {}, {}};
    for (const Item& item : items_) {
      const std::size_t copies = times[item.unit];
      for (std::size_t at = item.first; copies > 0 && at < item.last; ++at) {
        pools.start[votes_[at].pool] += copies;
      }
    }
    std::partial_sum(pools.start.begin(), pools.start.end(),
                     pools.start.begin());
    pools.answers.resize(pools.start.back());
    pools.items.resize(pools.start.back());
    for (const Item& item : items_) {
      for (int copy = times[item.unit]; copy > 0; --copy) {
        for (std::size_t at = item.first; at < item.last; ++at) {
          const PooledVote vote = votes_[at];
          const std::size_t place = --pools.start[vote.pool];
          pools.items[place] = static_cast<int>(&item - items_.data());
          pools.answers[place] =
              open_ ? static_cast<int>(vote.answer == item.gold) : vote.answer;
        }
      }
    }
    return pools;
  }

  int answer_at(const Pools& pools, std::size_t at, int gold) const {
    return open_ ? pools.answers[at] * gold : pools.answers[at];
  }

  std::pair<double, double> accuracies(const std::vector<std::uint8_t>& times,
                                       Random& random) const {
    const Pools pools = fill_pools(times);
    const std::size_t n_passes = passes(kResampleItems);
    RunningMajority majority(n_answers_, most_votes_);
    double real = 0;
    double independent = 0;
    double n_drawn = 0;
    for (const Item& item : items_) {
      for (std::size_t draw = 0; draw < n_passes * times[item.unit]; ++draw) {
        majority.start(item.gold);
        for (std::size_t at = item.first; at < item.last; ++at) {
          const std::size_t drawn = pools.draw(votes_[at].pool, random);
          majority.add(answer_at(pools, drawn, item.gold));
        }
        real += item.credit;
        independent += majority.credit();
        ++n_drawn;
      }
    }
    return {real / n_drawn, independent / n_drawn};
  }

  int n_answers_;
  bool open_;
  std::vector<Item> items_;
  std::vector<PooledVote> votes_;
  std::size_t most_votes_ = 0;
  std::size_t n_pools_ = 0;
  std::size_t n_units_ = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_CONDORCET_H_
