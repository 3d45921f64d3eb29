// The rule that every method for scores fits. ?`voteworth-score-model` states
// it.
#ifndef VOTEWORTH_METHODS_SCORE_RULE_H_
#define VOTEWORTH_METHODS_SCORE_RULE_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/methods/credit.h"
#include "core/methods/curve.h"
#include "core/methods/rule.h"

namespace voteworth {

// A vote after its voter's transform.
struct Score {
  int voter;
  double value;
};

using ScoreRow = std::vector<Score>;

// Adds up an item's scores. `base` and all shares add up to 1, so the voters
// present stand in for the absent ones, the more so the smaller `base` is.
struct Weighting {
  std::vector<double> weight;
  std::vector<double> share;
  double base = 0;

  double presence(const ScoreRow& row) const {
    double sum = base;
    for (const Score& score : row) sum += share[score.voter];
    return sum;
  }

  bool decides(const ScoreRow& row) const {
    return !row.empty() && presence(row) > 0;
  }

  double combine(const ScoreRow& row) const {
    double sum = 0;
    for (const Score& score : row) sum += weight[score.voter] * score.value;
    return decides(row) ? sum / presence(row) : 0;
  }
};

// From the combined score to gold. The curves share their knots.
struct Link {
  Curve answer;
  Curve spread;
  Curve standard;
  double gap_variance = 0;
  std::vector<double> limits;

  Estimate operator()(double combined, double presence) const {
    const double gaps = gap_variance * std::max(1 / presence - 1, 0.0);
    return {std::clamp(answer(combined), limits[0], limits[1]),
            std::hypot(spread(combined), std::sqrt(gaps)), standard(combined)};
  }
};

struct ScoreModel {
  std::vector<Curve> transforms;
  Weighting weighting;
  Link link;

  Parameters store() const {
    Parameters stored{{"weight", weighting.weight},
                      {"share", weighting.share},
                      {"base", {weighting.base}},
                      {"link_score", link.answer.x},
                      {"link_answer", link.answer.y},
                      {"link_spread", link.spread.y},
                      {"link_standard", link.standard.y},
                      {"gap_variance", {link.gap_variance}},
                      {"limits", link.limits}};
    for (const Curve& transform : transforms) {
      stored["n_knots"].push_back(static_cast<double>(transform.x.size()));
      for (const double x : transform.x) stored["knot_vote"].push_back(x);
      for (const double y : transform.y) stored["knot_score"].push_back(y);
    }
    return stored;
  }
};

inline std::size_t stored_size(const Parameters& stored,
                               const std::string& name) {
  const auto found = stored.find(name);
  return found == stored.end() ? 0 : found->second.size();
}

inline Curve checked_curve(const Curve& curve) {
  require(!curve.x.empty() && std::is_sorted(curve.x.begin(), curve.x.end()),
          "the knots of the fit are missing or out of order");
  return curve;
}

inline ScoreModel load_score_model(const Parameters& stored, int n_voters) {
  ScoreModel model;
  const std::size_t n_all = stored_size(stored, "knot_vote");
  const double* x = parameter(stored, "knot_vote", n_all).data();
  const double* y = parameter(stored, "knot_score", n_all).data();
  std::size_t first = 0;
  for (const double n_knots : parameter(stored, "n_knots", n_voters)) {
    require(n_knots >= 1 && n_knots <= static_cast<double>(n_all - first),
            "the knots of the fit don't match its voters");
    const std::size_t last = first + static_cast<std::size_t>(n_knots);
    model.transforms.push_back(
        checked_curve({{x + first, x + last}, {y + first, y + last}}));
    first = last;
  }
  model.weighting = {parameter(stored, "weight", n_voters),
                     parameter(stored, "share", n_voters),
                     parameter(stored, "base", 1)[0]};
  const auto curve = [&](const std::string& name) {
    const std::size_t size = stored_size(stored, "link_score");
    return checked_curve(
        {parameter(stored, "link_score", size), parameter(stored, name, size)});
  };
  model.link = {curve("link_answer"), curve("link_spread"),
                curve("link_standard"), parameter(stored, "gap_variance", 1)[0],
                parameter(stored, "limits", 2)};
  require(model.link.limits[0] <= model.link.limits[1],
          "the limits of the fit are out of order");
  return model;
}

class ScoreRule : public Rule {
 public:
  ScoreRule(const Parameters& parameters, Shape shape)
      : model_(load_score_model(parameters, shape.n_voters)), shape_(shape) {}

  const std::vector<Candidate>& score(const Ballot& ballot) override {
    row_.clear();
    for (const Vote& vote : ballot) {
      const Curve& transform = model_.transforms[vote.voter];
      row_.push_back({vote.voter, transform(shape_.value(vote.answer))});
    }
    figures_.clear();
    const Weighting& weighting = model_.weighting;
    if (weighting.decides(row_)) {
      model_.link(weighting.combine(row_), weighting.presence(row_))
          .write(figures_);
    }
    return figures_;
  }

 private:
  ScoreModel model_;
  Shape shape_;
  ScoreRow row_;
  std::vector<Candidate> figures_;
};

inline std::unique_ptr<Rule> make_score_rule(const Parameters& parameters,
                                             Shape shape) {
  return std::make_unique<ScoreRule>(parameters, shape);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_RULE_H_
