// The learned vote: the stacked model where there is gold, and the vote by
// skill, on which its prior is centred, where there is none.
#ifndef VOTEWORTH_METHODS_STACKED_H_
#define VOTEWORTH_METHODS_STACKED_H_

#include <memory>

#include "core/methods/minimise.h"
#include "core/methods/patterns.h"
#include "core/methods/rule.h"
#include "core/methods/skill.h"
#include "core/methods/skill_vote.h"
#include "core/methods/softmax_rules.h"
#include "core/methods/stacked_loss.h"
#include "core/methods/weighted_vote.h"

namespace voteworth {

// In loss for each label: far below what any number of labels can resolve.
constexpr double kStackedTolerance = 1e-4;

inline Parameters fit_stacked(const Evidence& evidence, Kernel kernel,
                              Executor& executor) {
  const Skills skills = estimate_skills(evidence, kernel, executor);
  const Patterns labelled(evidence, Patterns::Items::kLabelled);
  if (labelled.n_items() == 0) return skill_parameters(skills);
  StackedLoss loss(labelled, skills, table_classes(evidence),
                   evidence.votes.n_items());
  Parameters parameters = loss.parameters(
      minimise(loss, loss.inverse_curvature(),
               kStackedTolerance * labelled.n_items(), executor));
  parameters["voice"] = skills.voice;
  parameters["n_labelled"] = {1.0 * labelled.n_items()};
  return parameters;
}

inline std::unique_ptr<Rule> make_stacked_rule(const Parameters& parameters,
                                               Shape shape) {
  return parameters.count("n_labelled") == 0
             ? make_weighted_rule(parameters, shape)
             : make_softmax_rule(parameters, shape);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_STACKED_H_
