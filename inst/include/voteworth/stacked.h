// The learned vote: the stacked model where there is gold, and the vote by
// skill, on which its prior is centred, where there is none.
#ifndef VOTEWORTH_STACKED_H_
#define VOTEWORTH_STACKED_H_

#include <memory>

#include "voteworth/minimise.h"
#include "voteworth/patterns.h"
#include "voteworth/rule.h"
#include "voteworth/skill.h"
#include "voteworth/skill_vote.h"
#include "voteworth/softmax_rules.h"
#include "voteworth/stacked_loss.h"
#include "voteworth/weighted_vote.h"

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

#endif  // VOTEWORTH_STACKED_H_
