// The list of voting methods.
#ifndef VOTEWORTH_METHODS_METHODS_H_
#define VOTEWORTH_METHODS_METHODS_H_

#include <stdexcept>
#include <string>
#include <vector>

#include "core/methods/dawid_skene.h"
#include "core/methods/rule.h"
#include "core/methods/score_methods.h"
#include "core/methods/softmax_rules.h"
#include "core/methods/stacked.h"
#include "core/methods/weighted_vote.h"

namespace voteworth {

inline std::vector<Method> class_methods() {
  return {
      {"majority", fit_majority, make_weighted_rule},
      {"shared_error", fit_shared_error, make_weighted_rule},
      {"source", fit_source, make_weighted_rule},
      {"best_voter", fit_best_voter, make_weighted_rule},
      {"dawid_skene", fit_dawid_skene, make_softmax_rule},
      {"stacked", fit_stacked, make_stacked_rule},
      {"auto", fit_stacked, make_stacked_rule},
  };
}

inline std::vector<Method> score_methods() {
  return {
      {"mean", fit_mean_score, make_score_rule},
      {"best_voter", fit_best_score, make_score_rule},
      {"stacked", fit_learned_score, make_score_rule},
      {"auto", fit_learned_score, make_score_rule},
  };
}

// The methods for votes of that `shape`; by default, for classes.
inline std::vector<Method> all_methods(Shape shape = {}) {
  return shape.has_scores() ? score_methods() : class_methods();
}

inline Method find_method(const std::string& name, Shape shape = {}) {
  for (const Method& method : all_methods(shape)) {
    if (name == method.name) return method;
  }
  throw std::invalid_argument("unknown voting method");
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_METHODS_H_
