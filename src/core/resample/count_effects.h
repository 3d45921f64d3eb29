// What each item adds to a measure of pairs whose counts are weighted: the
// jackknife. The design of the labels turns these effects into a variance.
#ifndef VOTEWORTH_RESAMPLE_COUNT_EFFECTS_H_
#define VOTEWORTH_RESAMPLE_COUNT_EFFECTS_H_

#include <array>
#include <map>
#include <vector>

#include "core/base/parallel.h"
#include "core/pairs/list_counter.h"
#include "core/pairs/pair_counts.h"
#include "core/resample/pair_study.h"

namespace voteworth {

// One pair's weight of each outcome, in each set of items centred together.
class WeightedPair {
 public:
  void add(int stratum, int outcome, double weight) {
    strata_[stratum][outcome] += weight;
  }

  Terms terms(Measure measure) const {
    Terms total;
    for (const auto& [key, own] : strata_) total += terms_of(measure, own);
    return total;
  }

  // What is left of the terms `all` without one item.
  Terms without(Measure measure, const Terms& all, int stratum, int outcome,
                double weight) const {
    Outcomes own = strata_.at(stratum);
    const Terms before = terms_of(measure, own);
    own[outcome] -= weight;
    Terms rest{all.top - before.top, all.left - before.left,
               all.right - before.right};
    return rest += terms_of(measure, own);
  }

 private:
  using Outcomes = std::array<double, kOutcomes>;

  static Terms terms_of(Measure measure, const Outcomes& own) {
    return measure_terms(measure, counts_of_outcomes([&](Outcome outcome) {
                           return own[outcome];
                         }));
  }

  std::map<int, Outcomes> strata_;
};

// For each item that has a reference, how much the sums of the study's first
// measure fall without it. `weight` is by item.
inline std::vector<PairSums> count_effects(const Votes& votes,
                                           const PairStudy& study,
                                           const std::vector<double>& weight,
                                           Executor& executor) {
  const Measure measure = study.measures.front();
  const Selection selection = select_items(study.reference);
  const ListCounter counter(votes, selection);
  const auto stratum = [&](int at) {
    return study.by_class ? selection.reference[at] : 0;
  };
  std::vector<PairSums> effects(selection.size());
  std::vector<Terms> terms(votes.n_voters());
  for (int a = 0; a < votes.n_voters(); ++a) {
    executor.checkpoint();
    std::vector<WeightedPair> pairs(votes.n_voters());
    counter.each_common_item(a, [&](int b, int at, int outcome) {
      pairs[b].add(stratum(at), outcome, weight[selection.items[at]]);
    });
    for (int b = a + 1; b < votes.n_voters(); ++b) {
      terms[b] = pairs[b].terms(measure);
    }
    counter.each_common_item(a, [&](int b, int at, int outcome) {
      if (!terms[b].is_defined()) return;
      const Terms rest = pairs[b].without(measure, terms[b], stratum(at),
                                          outcome, weight[selection.items[at]]);
      const bool same = study.source[a] == study.source[b];
      PairSums& effect = effects[at];
      (same ? effect.same_source : effect.cross_source) +=
          terms[b].value() - (rest.is_defined() ? rest.value() : 0);
      (same ? effect.n_same_source : effect.n_cross_source) +=
          static_cast<double>(!rest.is_defined());
    });
  }
  return effects;
}

}  // namespace voteworth

#endif  // VOTEWORTH_RESAMPLE_COUNT_EFFECTS_H_
