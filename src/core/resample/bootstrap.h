// The bootstrap: units drawn with replacement, a unit being an item or a group.
#ifndef VOTEWORTH_RESAMPLE_BOOTSTRAP_H_
#define VOTEWORTH_RESAMPLE_BOOTSTRAP_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"

namespace voteworth {

struct Bootstrap {
  int n_units = 0;
  int n_resamples = 0;
  std::uint64_t seed = 0;

  // How often each unit is drawn. A byte is enough: the chance of 256 draws
  // of one unit is below 1e-500.
  void draw(std::size_t resample, std::vector<std::uint8_t>& times) const {
    times.assign(n_units, 0);
    std::uint8_t* const tally = times.data();
    const auto bound = static_cast<std::uint32_t>(n_units);
    Random random(seed, resample);
    for (int i = 0; i < n_units; ++i) ++tally[random.below(bound)];
  }
};

// Per-unit sums of some quantities, in one or more versions (the repeats of a
// cross-validation): sums[(version * n_units + unit) * n_columns + column].
struct UnitSums {
  const double* sums;
  int n_columns;
  int n_versions;
};

// Each resample's totals of the columns, resample after resample. Resample r
// uses version r % n_versions, so versions add no precision of their own.
inline std::vector<double> resample_totals(const UnitSums& units,
                                           const Bootstrap& bootstrap,
                                           Executor& executor) {
  const std::size_t width = units.n_columns;
  std::vector<double> totals(width * bootstrap.n_resamples);
  executor.run_workers(bootstrap.n_resamples, [&] {
    return [&, times = std::vector<std::uint8_t>(),
            total = std::vector<double>()](std::size_t resample) mutable {
      bootstrap.draw(resample, times);
      total.assign(width, 0);
      const double* sums =
          units.sums + resample % units.n_versions * times.size() * width;
      for (const std::uint8_t drawn : times) {
        for (double& sum : total) sum += drawn * *sums++;
      }
      std::copy(total.begin(), total.end(), totals.data() + resample * width);
    };
  });
  return totals;
}

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_BOOTSTRAP_H_
