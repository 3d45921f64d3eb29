// Resamples pair measures on a panel where each item has few of the voters.
// Finding the pairs who share items is most of the work, so one walk over them
// serves a batch of resamples, each in a lane of its own.
#ifndef VOTEWORTH_RESAMPLE_LIST_RESAMPLER_H_
#define VOTEWORTH_RESAMPLE_LIST_RESAMPLER_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/pairs/list_counter.h"
#include "core/resample/bootstrap.h"
#include "core/resample/pair_study.h"

namespace voteworth {

class ListResampler {
 public:
  ListResampler(const Votes& votes, const PairStudy& study)
      : study_(study),
        n_voters_(votes.n_voters()),
        selection_(stratum_after_stratum(study)),
        counter_(votes, selection_) {}

  std::vector<PairSums> run(const Bootstrap& bootstrap,
                            Executor& executor) const {
    const std::size_t n_measures = study_.measures.size();
    std::vector<PairSums> sums(n_measures * bootstrap.n_resamples);
    const Chunks batches{bootstrap.n_resamples, kLanes};
    executor.run_workers(batches.size(), [&] {
      return [&, batch = Batch()](std::size_t index) mutable {
        const Range resamples = batches[index];
        start_batch(bootstrap, resamples, batch);
        for (int a = 0; a < n_voters_; ++a) {
          executor.checkpoint();
          add_voter(a, batch);
        }
        PairSums* out = &sums[resamples.first * n_measures];
        for (int lane = 0; lane < resamples.size(); ++lane) {
          for (const Totals& totals : batch.totals) {
            *out++ = {totals[1].sum[lane], totals[1].n[lane],
                      totals[0].sum[lane], totals[0].n[lane]};
          }
        }
      };
    });
    return sums;
  }

 private:
  static constexpr int kLanes = 32;
  static constexpr int kEnd = -1;

  template <typename Value>
  using Lanes = std::array<Value, kLanes>;

  struct Total {
    Lanes<double> sum{};
    Lanes<double> n{};
  };
  using Totals = std::array<Total, 2>;  // across sources, and within one

  // A pair's common items are chained, from its last to its first.
  struct CommonItem {
    int at;
    int outcome;
    int previous;
  };

  struct Batch {
    std::vector<Lanes<std::uint8_t>> weights;  // by selected item
    std::vector<Totals> totals;                // by measure
    std::vector<CommonItem> common_items;      // of one voter
    std::vector<int> last;                     // by other voter
    std::vector<int> partners;
  };

  static Selection stratum_after_stratum(const PairStudy& study) {
    Selection all;
    for (const auto& [key, own] : study.strata()) {
      all.items.insert(all.items.end(), own.items.begin(), own.items.end());
      all.reference.insert(all.reference.end(), own.reference.begin(),
                           own.reference.end());
    }
    return all;
  }

  void start_batch(const Bootstrap& bootstrap, Range resamples,
                   Batch& batch) const {
    batch.weights.assign(selection_.items.size(), {});
    batch.totals.assign(study_.measures.size(), {});
    batch.last.assign(n_voters_, kEnd);
    std::vector<std::uint8_t> times;
    for (int lane = 0; lane < resamples.size(); ++lane) {
      bootstrap.draw(resamples.first + lane, times);
      for (int at = 0; at < selection_.size(); ++at) {
        batch.weights[at][lane] = times[study_.unit[selection_.items[at]]];
      }
    }
  }

  void add_voter(int a, Batch& batch) const {
    batch.common_items.clear();
    batch.partners.clear();
    counter_.each_common_item(a, [&](int b, int at, int outcome) {
      __builtin_prefetch(&batch.weights[at]);
      if (batch.last[b] == kEnd) batch.partners.push_back(b);
      batch.common_items.push_back({at, outcome, batch.last[b]});
      batch.last[b] = static_cast<int>(batch.common_items.size()) - 1;
    });
    for (const int b : batch.partners) {
      const PairCounts whole = count_once(batch.last[b], batch);
      const int same = static_cast<int>(study_.source[a] == study_.source[b]);
      for (std::size_t index = 0; index < batch.totals.size(); ++index) {
        const Measure measure = study_.measures[index];
        const Terms terms = measure_terms(measure, whole);
        // What all the items leave undefined, no resample defines.
        if (!terms.is_defined()) continue;
        Total& total = batch.totals[index][same];
        if (whole.common == 1) {
          const int at = batch.common_items[batch.last[b]].at;
          add_if_drawn(terms.value(), batch.weights[at], total);
        } else {
          add_pair(resampled_terms(measure, batch.last[b], batch), total);
        }
      }
      batch.last[b] = kEnd;
    }
  }

  static PairCounts count_once(int next, const Batch& batch) {
    std::array<int, kOutcomes> tally{};
    for (; next != kEnd; next = batch.common_items[next].previous) {
      ++tally[batch.common_items[next].outcome];
    }
    return counts_of_outcomes([&](Outcome outcome) { return tally[outcome]; });
  }

  Lanes<Terms> resampled_terms(Measure measure, int next,
                               const Batch& batch) const {
    const auto stratum = [&] {
      return study_.by_class ? selection_.reference[batch.common_items[next].at]
                             : 0;
    };
    Lanes<Terms> terms{};
    while (next != kEnd) {
      std::array<Lanes<int>, kOutcomes> tally{};
      for (const int own = stratum(); next != kEnd && stratum() == own;) {
        const CommonItem& common_item = batch.common_items[next];
        const Lanes<std::uint8_t> weights = batch.weights[common_item.at];
        Lanes<int>& times = tally[common_item.outcome];
        for (int lane = 0; lane < kLanes; ++lane) times[lane] += weights[lane];
        next = common_item.previous;
      }
      for (int lane = 0; lane < kLanes; ++lane) {
        terms[lane] +=
            measure_terms(measure, counts_of_outcomes([&](Outcome outcome) {
                            return tally[outcome][lane];
                          }));
      }
    }
    return terms;
  }

  // Most pairs of a large crowd share only one item.
  static void add_if_drawn(double value, const Lanes<std::uint8_t> weights,
                           Total& total) {
    for (int lane = 0; lane < kLanes; ++lane) {
      const double drawn = std::min<std::uint8_t>(weights[lane], 1);
      total.sum[lane] += drawn * value;
      total.n[lane] += drawn;
    }
  }

  // Whether a lane is defined is a coin toss, so nothing branches on it. An
  // undefined measure has a top of 0.
  static void add_pair(const Lanes<Terms>& terms, Total& total) {
    constexpr double kTiny = std::numeric_limits<double>::min();
    for (int lane = 0; lane < kLanes; ++lane) {
      const double spread = terms[lane].left * terms[lane].right;
      total.sum[lane] += terms[lane].top / std::sqrt(spread + kTiny);
      total.n[lane] += static_cast<int>(spread > 0);
    }
  }

  const PairStudy& study_;
  int n_voters_;
  Selection selection_;
  ListCounter counter_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_LIST_RESAMPLER_H_
