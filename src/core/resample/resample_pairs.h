// The means of pair measures over bootstrap resamples of the items.
#ifndef VOTEWORTH_RESAMPLE_RESAMPLE_PAIRS_H_
#define VOTEWORTH_RESAMPLE_RESAMPLE_PAIRS_H_

#include <vector>

#include "core/resample/bit_resampler.h"
#include "core/resample/list_resampler.h"
#include "core/resample/pair_study.h"

namespace voteworth {

// The sums of each measure, resample after resample.
inline std::vector<PairSums> resample_pairs(const Votes& votes,
                                            const PairStudy& study,
                                            const Bootstrap& bootstrap,
                                            Kernel kernel, Executor& executor) {
  if (votes.is_thin()) {
    return ListResampler(votes, study).run(bootstrap, executor);
  }
  return BitResampler(votes, study, kernel, executor).run(bootstrap, executor);
}

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_RESAMPLE_PAIRS_H_
