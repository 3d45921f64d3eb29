// Resamples pair measures on a panel where most voters see most items.
#ifndef VOTEWORTH_RESAMPLE_BIT_RESAMPLER_H_
#define VOTEWORTH_RESAMPLE_BIT_RESAMPLER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/pairs/bit_counter.h"
#include "core/resample/bootstrap.h"
#include "core/resample/pair_study.h"

namespace voteworth {

class BitResampler {
 public:
  BitResampler(const Votes& votes, const PairStudy& study, Kernel kernel,
               Executor& executor)
      : study_(study),
        n_voters_(votes.n_voters()),
        with_same_(std::any_of(study.measures.begin(), study.measures.end(),
                               needs_same)) {
    for (const auto& [key, selection] : study.strata()) {
      Stratum stratum{BitCounter(votes, selection, kernel, executor), {}};
      for (const int item : selection.items) {
        stratum.unit.push_back(study.unit[item]);
      }
      strata_.push_back(std::move(stratum));
    }
  }

  std::vector<PairSums> run(const Bootstrap& bootstrap,
                            Executor& executor) const {
    const std::size_t n_measures = study_.measures.size();
    std::vector<PairSums> sums(n_measures * bootstrap.n_resamples);
    const Chunks tiles{n_voters_, std::max(8, kTilePairs / (n_voters_ + 1))};
    executor.run_workers(bootstrap.n_resamples, [&] {
      return [&, scratch = Scratch()](std::size_t resample) mutable {
        bootstrap.draw(resample, scratch.times);
        weigh_items(scratch);
        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
          executor.checkpoint();
          add_tile(tiles[tile], scratch, &sums[resample * n_measures]);
        }
      };
    });
    return sums;
  }

 private:
  // As many pairs as keep their counts in the cache.
  static constexpr int kTilePairs = 8192;

  struct Stratum {
    BitCounter counter;
    std::vector<int> unit;
  };

  struct Scratch {
    std::vector<std::uint8_t> times;
    std::vector<std::vector<std::uint8_t>> weights;
    std::vector<PairCounts> rows;
    std::vector<Terms> terms;  // of the strata before the last
  };

  void weigh_items(Scratch& scratch) const {
    scratch.weights.resize(strata_.size());
    const std::uint8_t* times = scratch.times.data();
    for (std::size_t index = 0; index < strata_.size(); ++index) {
      const std::vector<int>& units = strata_[index].unit;
      scratch.weights[index].resize(units.size());
      std::transform(units.begin(), units.end(), scratch.weights[index].begin(),
                     [times](int unit) { return times[unit]; });
    }
  }

  void add_tile(Range voters, Scratch& scratch, PairSums* sums) const {
    const std::size_t n_measures = study_.measures.size();
    const std::size_t n_cells =
        static_cast<std::size_t>(voters.size()) * n_voters_;
    const bool pooled = strata_.size() > 1;
    if (pooled) scratch.terms.assign(n_cells * n_measures, Terms());
    for (std::size_t index = 0; index < strata_.size(); ++index) {
      scratch.rows.assign(n_cells, PairCounts());
      strata_[index].counter.count_rows(voters, scratch.rows.data(),
                                        scratch.weights[index].data(),
                                        with_same_);
      for (std::size_t measure = 0; measure < n_measures; ++measure) {
        add_terms(voters, study_.measures[measure], scratch.rows.data(),
                  pooled ? &scratch.terms[measure * n_cells] : nullptr,
                  index + 1 == strata_.size() ? &sums[measure] : nullptr);
      }
    }
  }

  // Adds one stratum's terms to `earlier`, and with `sums` closes the pairs.
  void add_terms(Range voters, Measure measure, const PairCounts* rows,
                 Terms* earlier, PairSums* sums) const {
    PairSums tile;
    for (int a = voters.first; a < voters.last; ++a) {
      const auto row = static_cast<std::size_t>(a - voters.first) * n_voters_;
      for (int b = a + 1; b < n_voters_; ++b) {
        Terms terms = measure_terms(measure, rows[row + b]);
        if (earlier != nullptr) terms = earlier[row + b] += terms;
        if (sums == nullptr || !terms.is_defined()) continue;
        if (study_.source[a] == study_.source[b]) {
          tile.same_source += terms.value();
          ++tile.n_same_source;
        } else {
          tile.cross_source += terms.value();
          ++tile.n_cross_source;
        }
      }
    }
    if (sums == nullptr) return;
    sums->same_source += tile.same_source;
    sums->n_same_source += tile.n_same_source;
    sums->cross_source += tile.cross_source;
    sums->n_cross_source += tile.n_cross_source;
  }

  const PairStudy& study_;
  int n_voters_;
  bool with_same_;
  std::vector<Stratum> strata_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_BIT_RESAMPLER_H_
