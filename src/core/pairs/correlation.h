// The sums behind a Pearson correlation. Like pair counts, they add over items.
#ifndef VOTEWORTH_PAIRS_CORRELATION_H_
#define VOTEWORTH_PAIRS_CORRELATION_H_

#include <algorithm>
#include <cmath>

#include "core/base/tally.h"

namespace voteworth {

// A variance this far below that of standardised values is rounding.
constexpr double kNoVariance = 1e-10;

// The values are to be standardised, or at least of about that size.
struct Products {
  double count = 0;
  double n = 0;  // the sum of the weights
  double x = 0;
  double y = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;

  static Products of(double x, double y, double w = 1) {
    return {1, w, w * x, w * y, w * x * x, w * y * y, w * x * y};
  }

  Products& operator+=(const Products& other) {
    count += other.count;
    n += other.n;
    x += other.x;
    y += other.y;
    xx += other.xx;
    yy += other.yy;
    xy += other.xy;
    return *this;
  }

  Products operator+(Products other) const { return other += *this; }

  Products operator-(const Products& other) const {
    return {count - other.count, n - other.n,   x - other.x,  y - other.y,
            xx - other.xx,       yy - other.yy, xy - other.xy};
  }

  // Two points always lie on a line, so it takes three.
  double correlation() const {
    const double spread_x = n * xx - x * x;
    const double spread_y = n * yy - y * y;
    if (count < 3 || !(std::min(spread_x, spread_y) > kNoVariance * n * n)) {
      return kUndefined;
    }
    return std::clamp((n * xy - x * y) / std::sqrt(spread_x * spread_y), -1.0,
                      1.0);
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_CORRELATION_H_
