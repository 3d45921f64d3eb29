// The two inner loops of pair counting, once for each instruction set. The
// fastest that the processor has is chosen at run time.
#ifndef VOTEWORTH_BASE_POPCOUNT_H_
#define VOTEWORTH_BASE_POPCOUNT_H_

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#if defined(__x86_64__) && defined(__GNUC__)
#define VOTEWORTH_X86
// MinGW misaligns vector registers that it spills to the stack.
#if !defined(_WIN32)
#define VOTEWORTH_AVX
#include "core/base/popcount_avx.h"
#endif
#endif

#include "core/base/bits.h"

namespace voteworth {

// `n_words` is a multiple of kWordStep, and at most kBlockWords.
struct Kernel {
  const char* name;
  // The bits set in both x and y.
  int (*count_both)(const Word* x, const Word* y, int n_words);
  // Those of them on which two codes are equal. A code is n_planes rows of
  // n_words, one for each of its binary digits.
  int (*count_same)(const Word* x, const Word* y, const Word* code_x,
                    const Word* code_y, int n_planes, int n_words);
};

namespace portable {

[[gnu::always_inline]] inline int count_same(const Word* x, const Word* y,
                                             const Word* code_x,
                                             const Word* code_y, int n_planes,
                                             int n_words) {
  int count = 0;
  for (int word = 0; word < n_words; ++word) {
    Word same = x[word] & y[word];
    for (int at = word; at < n_planes * n_words; at += n_words) {
      same &= ~(code_x[at] ^ code_y[at]);
    }
    count += __builtin_popcountll(same);
  }
  return count;
}

inline int count_both(const Word* x, const Word* y, int n_words) {
  return count_same(x, y, x, y, 0, n_words);
}

}  // namespace portable

#ifdef VOTEWORTH_X86
// The portable loops with the POPCNT instruction, which x86-64 doesn't promise.
namespace popcnt {

[[gnu::target("popcnt")]] inline int count_same(const Word* x, const Word* y,
                                                const Word* code_x,
                                                const Word* code_y,
                                                int n_planes, int n_words) {
  return portable::count_same(x, y, code_x, code_y, n_planes, n_words);
}

[[gnu::target("popcnt")]] inline int count_both(const Word* x, const Word* y,
                                                int n_words) {
  return portable::count_same(x, y, x, y, 0, n_words);
}

}  // namespace popcnt
#endif

// The kernels that this processor runs, slowest first.
inline std::vector<Kernel> available_kernels() {
  std::vector<Kernel> kernels{
      {"portable", portable::count_both, portable::count_same}};
#ifdef VOTEWORTH_X86
  if (__builtin_cpu_supports("popcnt")) {
    kernels.push_back({"popcnt", popcnt::count_both, popcnt::count_same});
  }
#endif
#ifdef VOTEWORTH_AVX
  if (__builtin_cpu_supports("avx2")) {
    kernels.push_back({"avx2", avx2::count_both, avx2::count_same});
  }
  if (__builtin_cpu_supports("avx512f") &&
      __builtin_cpu_supports("avx512vpopcntdq")) {
    kernels.push_back({"avx512", avx512::count_both, avx512::count_same});
  }
#endif
  return kernels;
}

inline Kernel find_kernel(const std::string& name) {
  for (const Kernel& kernel : available_kernels()) {
    if (name == kernel.name) return kernel;
  }
  throw std::invalid_argument("this processor has no such kernel");
}

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_POPCOUNT_H_
