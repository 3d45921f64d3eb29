// A piecewise-linear function.
#ifndef VOTEWORTH_METHODS_CURVE_H_
#define VOTEWORTH_METHODS_CURVE_H_

#include <algorithm>
#include <cstddef>
#include <vector>

namespace voteworth {

// Straight between its knots `x`, which rise, and flat beyond them.
struct Curve {
  std::vector<double> x;
  std::vector<double> y;

  double operator()(double at) const {
    if (!(at > x.front())) return y.front();
    if (at >= x.back()) return y.back();
    const std::size_t next =
        std::upper_bound(x.begin(), x.end(), at) - x.begin();
    const double along = (at - x[next - 1]) / (x[next] - x[next - 1]);
    return y[next - 1] + along * (y[next] - y[next - 1]);
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_CURVE_H_
