// Minimises a smooth function by limited-memory BFGS.
#ifndef VOTEWORTH_METHODS_MINIMISE_H_
#define VOTEWORTH_METHODS_MINIMISE_H_

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "core/base/parallel.h"

namespace voteworth {

// The inverse curvature that the last few steps imply.
class Curvature {
 public:
  // `guess` is roughly the inverse of the Hessian's diagonal.
  explicit Curvature(Eigen::VectorXd guess) : guess_(std::move(guess)) {}

  void remember(Eigen::VectorXd moved, Eigen::VectorXd turned) {
    const double bend = moved.dot(turned);
    if (!(bend > kLeastBend)) return;
    scale_ = bend / turned.dot(guess_.cwiseProduct(turned));
    if (steps_.size() == kMemory) steps_.pop_front();
    steps_.push_back({std::move(moved), std::move(turned), bend});
  }

  Eigen::VectorXd times(Eigen::VectorXd vector) const {
    std::vector<double> along(steps_.size());
    for (std::size_t at = steps_.size(); at-- > 0;) {
      along[at] = steps_[at].moved.dot(vector) / steps_[at].bend;
      vector -= along[at] * steps_[at].turned;
    }
    vector = scale_ * guess_.cwiseProduct(vector);
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      const double back = steps_[at].turned.dot(vector) / steps_[at].bend;
      vector += (along[at] - back) * steps_[at].moved;
    }
    return vector;
  }

 private:
  static constexpr std::size_t kMemory = 8;
  static constexpr double kLeastBend = 1e-12;

  struct Step {
    Eigen::VectorXd moved;
    Eigen::VectorXd turned;
    double bend;
  };

  Eigen::VectorXd guess_;
  std::deque<Step> steps_;
  // A diagonal guess overshoots where parameters move together.
  double scale_ = 0.1;
};

// Starts from 0, and stops when two steps in a row are expected to gain less
// than `tolerance`. loss(x, gradient) gives the value at x and sets the
// gradient.
template <typename Loss>
Eigen::VectorXd minimise(Loss& loss, const Eigen::VectorXd& guess,
                         double tolerance, Executor& executor) {
  constexpr int kMaxEvaluations = 500;
  constexpr double kLongestMove = 2;
  constexpr double kLeastDescent = 1e-4;
  Curvature curvature(guess);
  Eigen::VectorXd x = Eigen::VectorXd::Zero(guess.size());
  Eigen::VectorXd gradient;
  Eigen::VectorXd next_gradient;
  double value = loss(x, gradient);
  int n_small = 0;
  for (int evaluations = 1; evaluations < kMaxEvaluations;) {
    Eigen::VectorXd move = -curvature.times(gradient);
    n_small = -gradient.dot(move) < tolerance ? n_small + 1 : 0;
    if (n_small == 2) break;
    move /= std::max(move.cwiseAbs().maxCoeff() / kLongestMove, 1.0);
    for (; evaluations++ < kMaxEvaluations; move /= 2) {
      executor.checkpoint();
      const double next = loss(x + move, next_gradient);
      if (!(next <= value + kLeastDescent * gradient.dot(move))) continue;
      x += move;
      value = next;
      curvature.remember(std::move(move), next_gradient - gradient);
      gradient.swap(next_gradient);
      break;
    }
  }
  return x;
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_MINIMISE_H_
