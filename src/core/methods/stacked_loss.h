// The stacked model: a conditional logit in which each vote adds its voter's
// weight to its answer. Its loss is the negative log posterior.
//
// All parameters are 0 at the prior's centre. In order:
//   scale     the log of a factor on all weights
//   own       the same for each voter
//   shared    for each voter, a push on the log weights of all who resemble it
// and then without a class table
//   none      the score for no voter being right
// or with one
//   intercept for each class
//   panel     what an answer says about each class, whoever gives it
//   voter     the same for each voter
#ifndef VOTEWORTH_METHODS_STACKED_LOSS_H_
#define VOTEWORTH_METHODS_STACKED_LOSS_H_

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/methods/patterns.h"
#include "core/methods/skill.h"
#include "core/methods/skill_vote.h"
#include "core/methods/softmax_pass.h"

namespace voteworth {

// The prior, in log odds. ?`voteworth-results` says how it was chosen.
namespace prior {
// A unanimous panel starts at this lead, about 95% between two answers.
constexpr double kUnanimous = 3;
constexpr double kScaleSd = 0.5;
// Of the log weight of one voter among five. It widens with the fourth root of
// the panel's size, as a larger panel has more voters that add nothing.
constexpr double kOwnSd = 0.5;
constexpr double kSharedSd = 0.4;
constexpr double kNoneSd = 1.5;
constexpr double kInterceptSd = 0.3;
// Of the panel's class terms, and of the sum of the voters', with two classes.
constexpr double kClassSd = 1;
}  // namespace prior

class StackedLoss {
 public:
  // `n_items` is that of the panel, labelled or not.
  StackedLoss(const Patterns& labelled, const Skills& skills, int n_classes,
              int n_items)
      : labelled_(labelled),
        skills_(skills),
        m_(static_cast<Eigen::Index>(skills.voice.size())),
        k_(n_classes),
        voice_(Eigen::ArrayXd::Map(skills.voice.data(), m_)),
        root_voice_(voice_.sqrt()) {
    set_prior(Eigen::ArrayXi::Map(skills.n_votes.data(), m_).cast<double>() /
              n_items);
  }

  double operator()(const Eigen::VectorXd& x, Eigen::VectorXd& gradient) {
    gradient = precision_ * x.array();
    double loss = x.dot(gradient) / 2;
    // The prior of `own` is the divergence of the weights from their centre,
    // which lets a weight fall to 0 at a finite cost.
    const auto own = x.segment(kOwn, m_).array();
    const Eigen::ArrayXd factor = own.exp();
    loss += (own_precision_ * (factor * (own - 1) + 1)).sum();
    set_scores(x);
    Eigen::ArrayXd by_weight;
    if (k_ == 0) {
      loss += answer_pass<Sum::kGradient>(labelled_, scores_, by_weight);
      gradient[tail()] += by_weight[m_];
    } else {
      loss += table_pass<Sum::kGradient>(labelled_, table_, by_table_);
      by_weight = add_table_gradient(gradient);
    }
    const Eigen::ArrayXd by_log = by_weight.head(m_) * scores_.head(m_);
    gradient[kScale] += by_log.sum();
    gradient.segment(kOwn, m_).array() = by_log + own_precision_ * own * factor;
    gradient.segment(kOwn + m_, m_).array() += root_voice_ * spread(by_log);
    return loss;
  }

  // Roughly the inverse of the Hessian's diagonal. Its factors set the speed
  // of the search, and not where it ends.
  Eigen::VectorXd inverse_curvature() const {
    const double n = labelled_.n_items();
    Eigen::ArrayXd curvature = precision_;
    curvature[kScale] += 0.2 * n;
    curvature.segment(kOwn, m_) =
        own_precision_ + 0.5 * n * coverage_ * share_.square() + 0.1 * voice_;
    curvature.segment(kOwn + m_, m_) += 0.01 * n;
    if (k_ == 0) {
      curvature[tail()] += 0.2 * n;
    } else {
      curvature.segment(tail(), k_) += 0.1 * n / k_;
      curvature.segment(tail() + k_, k_ * k_) += 0.1 * n / (k_ * k_);
      for (Eigen::Index voter = 0; voter < m_; ++voter) {
        curvature.segment(voter_terms(voter), k_ * k_) +=
            0.1 * n * coverage_[voter] / voice_[voter] / (k_ * k_);
      }
    }
    return curvature.inverse();
  }

  // For the rules of softmax_rules.h.
  Parameters parameters(const Eigen::VectorXd& x) {
    set_scores(x);
    return k_ == 0 ? answer_parameters(scores_) : table_parameters(table_);
  }

 private:
  static constexpr Eigen::Index kScale = 0;
  static constexpr Eigen::Index kOwn = 1;

  Eigen::Index tail() const { return kOwn + 2 * m_; }
  Eigen::Index voter_terms(Eigen::Index voter) const {
    return tail() + k_ + (1 + voter) * k_ * k_;
  }

  // Copies split every part of one voter's prior, so they fit as one.
  void set_prior(const Eigen::ArrayXd& coverage) {
    coverage_ = coverage;
    share_ = Eigen::ArrayXd::Map(skill_weights(skills_).data(), m_);
    share_ /= (share_ * coverage).sum();
    const double n_distinct = count_distinct(skills_.voice, skills_.n_votes);
    const auto precision = [](double sd) { return 1 / (sd * sd); };
    own_precision_ =
        precision(prior::kOwnSd) * std::sqrt(5 * n_distinct) * share_;
    precision_.setZero(k_ == 0 ? tail() + 1 : voter_terms(m_));
    precision_[kScale] = precision(prior::kScaleSd);
    precision_.segment(kOwn + m_, m_) = precision(prior::kSharedSd);
    if (k_ == 0) {
      precision_[tail()] = precision(prior::kNoneSd);
      return;
    }
    const double by_class = precision(prior::kClassSd) * (k_ - 1.0);
    precision_.segment(tail(), k_) = precision(prior::kInterceptSd);
    precision_.segment(tail() + k_, k_ * k_) = by_class;
    for (Eigen::Index voter = 0; voter < m_; ++voter) {
      precision_.segment(voter_terms(voter), k_ * k_) =
          by_class * n_distinct / voice_[voter];
    }
  }

  // The matrix of resemblances times `push`.
  Eigen::ArrayXd spread(const Eigen::ArrayXd& push) const {
    Eigen::ArrayXd felt = push;
    for (const Resemblance& pair : skills_.resemblances) {
      felt[pair.a] += pair.value * push[pair.b];
      felt[pair.b] += pair.value * push[pair.a];
    }
    return felt;
  }

  void set_scores(const Eigen::VectorXd& x) {
    const Eigen::ArrayXd log_factor =
        x[kScale] + x.segment(kOwn, m_).array() +
        spread(root_voice_ * x.segment(kOwn + m_, m_).array());
    scores_.resize(m_ + 1);
    scores_.head(m_) = prior::kUnanimous * share_ * log_factor.exp();
    // No voter being right starts as likely as an answer with half the votes.
    scores_[m_] = prior::kUnanimous / 2 + x[tail()];
    if (k_ == 0) return;
    const auto terms = [&](Eigen::Index first) {
      return Eigen::ArrayXXd::Map(&x[first], k_, k_);
    };
    table_.resize(k_, m_ * k_ + 1);
    for (Eigen::Index voter = 0; voter < m_; ++voter) {
      auto own = table_.middleCols(voter * k_, k_);
      own = share_[voter] * terms(tail() + k_) + terms(voter_terms(voter));
      own.matrix().diagonal().array() += scores_[voter];
    }
    table_.rightCols<1>() = x.segment(tail(), k_);
  }

  // Returns the gradient by each voter's weight.
  Eigen::ArrayXd add_table_gradient(Eigen::VectorXd& gradient) const {
    const auto terms = [&](Eigen::Index first) {
      return Eigen::ArrayXXd::Map(&gradient[first], k_, k_);
    };
    Eigen::ArrayXd by_weight(m_);
    for (Eigen::Index voter = 0; voter < m_; ++voter) {
      const auto own = by_table_.middleCols(voter * k_, k_);
      terms(tail() + k_) += share_[voter] * own;
      terms(voter_terms(voter)) += own;
      by_weight[voter] = own.matrix().trace();
    }
    gradient.segment(tail(), k_).array() += by_table_.rightCols<1>();
    return by_weight;
  }

  const Patterns& labelled_;
  const Skills& skills_;
  Eigen::Index m_;  // voters
  Eigen::Index k_;  // classes, or 0 without a class table
  Eigen::ArrayXd voice_;
  Eigen::ArrayXd root_voice_;
  Eigen::ArrayXd coverage_;
  Eigen::ArrayXd share_;  // of the prior weight on the average item
  Eigen::ArrayXd own_precision_;
  Eigen::ArrayXd precision_;
  Eigen::ArrayXd scores_;  // as answer_pass() takes them
  Eigen::ArrayXXd table_;
  Eigen::ArrayXXd by_table_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_STACKED_LOSS_H_
