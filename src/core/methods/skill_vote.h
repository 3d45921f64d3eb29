// The vote without gold: copies count as one voter, weighted by its skill.
#ifndef VOTEWORTH_METHODS_SKILL_VOTE_H_
#define VOTEWORTH_METHODS_SKILL_VOTE_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/methods/rule.h"
#include "core/methods/skill.h"

namespace voteworth {

// Weak voters agree on their errors, which understates the gaps in skill, so
// weight rises steeply with it. Unlike log odds, a power stays bounded for two
// near copies.
constexpr double kSkillPower = 3;

inline std::vector<double> skill_weights(const Skills& skills) {
  std::vector<double> weights;
  for (std::size_t voter = 0; voter < skills.skill.size(); ++voter) {
    weights.push_back(skills.voice[voter] *
                      std::pow(skills.skill[voter], kSkillPower));
  }
  return weights;
}

inline Parameters skill_parameters(const Skills& skills) {
  Parameters parameters{{"weight", skill_weights(skills)},
                        {"voice", skills.voice},
                        {"trust", {skills.trust}}};
  if (!skills.lean.empty()) parameters["lean"] = skills.lean;
  return parameters;
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SKILL_VOTE_H_
