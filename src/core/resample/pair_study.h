// What a bootstrap of pair measures takes and gives.
#ifndef VOTEWORTH_RESAMPLE_PAIR_STUDY_H_
#define VOTEWORTH_RESAMPLE_PAIR_STUDY_H_

#include <cstddef>
#include <map>
#include <vector>

#include "core/base/votes.h"
#include "core/pairs/pair_counter.h"
#include "core/pairs/pair_measures.h"

namespace voteworth {

// A measure summed over the pairs for which it is defined.
struct PairSums {
  double same_source = 0;
  double n_same_source = 0;
  double cross_source = 0;
  double n_cross_source = 0;
};

struct PairStudy {
  std::vector<int> reference;  // by item; kNoAnswer leaves the item out
  std::vector<int> unit;       // by item, from 0
  std::vector<int> source;     // by voter
  std::vector<Measure> measures;
  bool by_class = false;  // centre within each reference answer

  // The items that are centred together.
  std::map<int, Selection> strata() const {
    std::map<int, Selection> strata;
    for (std::size_t item = 0; item < reference.size(); ++item) {
      if (reference[item] == kNoAnswer) continue;
      Selection& selection = strata[by_class ? reference[item] : 0];
      selection.items.push_back(static_cast<int>(item));
      selection.reference.push_back(reference[item]);
    }
    return strata;
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_PAIR_STUDY_H_
