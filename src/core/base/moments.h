// A running mean and standard deviation, by Welford's method.
#ifndef VOTEWORTH_BASE_MOMENTS_H_
#define VOTEWORTH_BASE_MOMENTS_H_

#include <cmath>
#include <vector>

namespace voteworth {

class Moments {
 public:
  Moments() = default;
  explicit Moments(const std::vector<double>& values) {
    for (const double value : values) add(value);
  }

  // The `weights` have a mean of about 1.
  Moments(const std::vector<double>& values,
          const std::vector<double>& weights) {
    auto weight = weights.begin();
    for (const double value : values) add(value, *weight++);
  }

  void add(double value, double weight = 1) {
    const double step = value - mean_;
    count_ += weight;
    mean_ += weight * step / count_;
    squares_ += weight * step * (value - mean_);
  }

  double mean() const { return mean_; }
  double variance() const { return count_ > 1 ? squares_ / (count_ - 1) : 0; }
  double sd() const { return std::sqrt(variance()); }

  // 0 where the values don't vary.
  double standardise(double value) const {
    return variance() > 0 ? (value - mean_) / sd() : 0;
  }

 private:
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_MOMENTS_H_
