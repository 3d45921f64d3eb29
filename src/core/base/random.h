// Random numbers that are the same on every platform and thread count.
#ifndef VOTEWORTH_BASE_RANDOM_H_
#define VOTEWORTH_BASE_RANDOM_H_

#include <cstdint>

namespace voteworth {

// SplitMix64. Each replicate takes its own stream of one seed.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream)
      : state_(mix(mix(seed) + stream * kIncrement)) {}

  std::uint64_t next() { return mix(state_ += kIncrement); }

  // Uniform on 0 to bound - 1. Scaling 64 bits leaves a bias below 2^-32.
  std::uint32_t below(std::uint32_t bound) {
    const std::uint64_t bits = next();
    const std::uint64_t low = (bits & 0xffffffffU) * bound;
    return static_cast<std::uint32_t>(((bits >> 32) * bound + (low >> 32)) >>
                                      32);
  }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15U;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_RANDOM_H_
