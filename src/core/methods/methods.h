// The list of voting methods.
#ifndef VOTEWORTH_METHODS_METHODS_H_
#define VOTEWORTH_METHODS_METHODS_H_

#include <stdexcept>
#include <string>
#include <vector>

#include "core/methods/dawid_skene.h"
#include "core/methods/rule.h"
#include "core/methods/softmax_rules.h"
#include "core/methods/stacked.h"
#include "core/methods/weighted_vote.h"

namespace voteworth {

inline std::vector<Method> all_methods() {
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

inline Method find_method(const std::string& name) {
  for (const Method& method : all_methods()) {
    if (name == method.name) return method;
  }
  throw std::invalid_argument("unknown voting method");
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_METHODS_H_
