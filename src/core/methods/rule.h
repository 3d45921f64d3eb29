// What a voting method learns from, and what it gives back.
#ifndef VOTEWORTH_METHODS_RULE_H_
#define VOTEWORTH_METHODS_RULE_H_

#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/popcount.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

// All that a fit may see. Cross-validation hands it a copy of the training
// items, so held-out items and their gold are out of its reach.
struct Evidence {
  Votes votes;
  std::vector<int> gold;       // by item; kNoAnswer where unknown
  std::vector<int> source;     // by voter, from 0
  std::vector<int> name_rank;  // by voter; settles ties between voters
  bool open = false;
  // By item, and positive: how many items its label stands for, in any unit.
  // Empty where all labels weigh the same.
  std::vector<double> weight{};

  double weight_of(int item) const { return weight.empty() ? 1 : weight[item]; }
};

// Scales `weights` to a mean of 1.
inline void normalise_weights(std::vector<double>& weights) {
  double total = 0;
  for (const double weight : weights) total += weight;
  const double mean = total / static_cast<double>(weights.size());
  for (double& weight : weights) weight /= mean;
}

// A model may relate each class to each other only where they are this few.
constexpr int kMaxTableClasses = 26;

// The classes of such a table, or 0 where answers are compared item by item.
inline int table_classes(const Evidence& evidence) {
  const int n_classes = evidence.votes.n_answers();
  const bool few = 2 <= n_classes && n_classes <= kMaxTableClasses;
  return !evidence.open && few ? n_classes : 0;
}

// A fit is plain named numbers, which the caller can store.
using Parameters = std::map<std::string, std::vector<double>>;

// Stored parameters may have been edited, so they are checked on use.
inline const std::vector<double>& parameter(const Parameters& parameters,
                                            const std::string& name,
                                            std::size_t size) {
  const auto found = parameters.find(name);
  require(found != parameters.end() && found->second.size() == size,
          "a parameter of the fit is missing or has the wrong length");
  for (const double value : found->second) {
    require(std::isfinite(value), "a parameter of the fit is not finite");
  }
  return found->second;
}

// A rule keeps scratch space, so each thread makes its own.
class Rule {
 public:
  virtual ~Rule() = default;

  // The answers in question, each with its confidence; none for no decision.
  // New items may bring answers above the fit's n_answers. On scores, the
  // figures of an Estimate (see credit.h).
  virtual const std::vector<Candidate>& score(const Ballot& ballot) = 0;
};

struct Method {
  const char* name;
  Parameters (*fit)(const Evidence& evidence, Kernel kernel,
                    Executor& executor);
  // `shape` is that of the votes it was fitted to, with the `values` of those
  // that it will score.
  std::unique_ptr<Rule> (*make_rule)(const Parameters& parameters, Shape shape);
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_RULE_H_
