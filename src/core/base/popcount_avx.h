// The x86 vector kernels. See Kernel in popcount.h for their contract.
#ifndef VOTEWORTH_BASE_POPCOUNT_AVX_H_
#define VOTEWORTH_BASE_POPCOUNT_AVX_H_

#include <immintrin.h>

#include <array>
#include <cstdint>

#include "core/base/bits.h"

namespace voteworth {

namespace avx2 {

constexpr int kWords = 4;
static_assert(kBlockWords / kWords * 8 < 256,
              "a block's counts must fit in the byte lanes");

[[gnu::target("avx2")]] inline __m256i load(const Word* words) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(words));
}

// AVX2 has no popcount, so each half byte is looked up in a table.
[[gnu::target("avx2")]] inline __m256i add_counts(__m256i counts,
                                                  __m256i bits) {
  const __m256i table = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i half = _mm256_set1_epi8(0x0f);
  const __m256i low = _mm256_and_si256(bits, half);
  const __m256i high = _mm256_and_si256(_mm256_srli_epi16(bits, 4), half);
  return _mm256_add_epi8(counts,
                         _mm256_add_epi8(_mm256_shuffle_epi8(table, low),
                                         _mm256_shuffle_epi8(table, high)));
}

[[gnu::target("avx2")]] inline int total(__m256i counts) {
  const __m256i sums = _mm256_sad_epu8(counts, _mm256_setzero_si256());
  const __m128i pair = _mm_add_epi64(_mm256_castsi256_si128(sums),
                                     _mm256_extracti128_si256(sums, 1));
  return _mm_cvtsi128_si32(_mm_add_epi64(pair, _mm_unpackhi_epi64(pair, pair)));
}

[[gnu::target("avx2")]] inline int count_both(const Word* x, const Word* y,
                                              int n_words) {
  __m256i counts = _mm256_setzero_si256();
  for (int word = 0; word < n_words; word += 2 * kWords) {
    const int next = word + kWords;
    counts =
        add_counts(counts, _mm256_and_si256(load(x + word), load(y + word)));
    counts =
        add_counts(counts, _mm256_and_si256(load(x + next), load(y + next)));
  }
  return total(counts);
}

[[gnu::target("avx2")]] inline int count_same(const Word* x, const Word* y,
                                              const Word* code_x,
                                              const Word* code_y, int n_planes,
                                              int n_words) {
  __m256i counts = _mm256_setzero_si256();
  for (int word = 0; word < n_words; word += 2 * kWords) {
    __m256i first = _mm256_and_si256(load(x + word), load(y + word));
    __m256i second =
        _mm256_and_si256(load(x + word + kWords), load(y + word + kWords));
    for (int at = word; at < n_planes * n_words; at += n_words) {
      const int next = at + kWords;
      first = _mm256_andnot_si256(
          _mm256_xor_si256(load(code_x + at), load(code_y + at)), first);
      second = _mm256_andnot_si256(
          _mm256_xor_si256(load(code_x + next), load(code_y + next)), second);
    }
    counts = add_counts(add_counts(counts, first), second);
  }
  return total(counts);
}

}  // namespace avx2

namespace avx512 {

constexpr int kWords = 8;

[[gnu::target("avx512f,avx512vpopcntdq")]] inline int count_same(
    const Word* x, const Word* y, const Word* code_x, const Word* code_y,
    int n_planes, int n_words) {
  // The truth table of: first and not (second xor third).
  constexpr int kKeepEqual = 0x90;
  __m512i counts = _mm512_setzero_si512();
  for (int word = 0; word < n_words; word += kWords) {
    __m512i same = _mm512_and_si512(_mm512_loadu_si512(x + word),
                                    _mm512_loadu_si512(y + word));
    for (int at = word; at < n_planes * n_words; at += n_words) {
      same = _mm512_ternarylogic_epi64(same, _mm512_loadu_si512(code_x + at),
                                       _mm512_loadu_si512(code_y + at),
                                       kKeepEqual);
    }
    counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(same));
  }
  std::array<Word, kWords> lanes{};
  _mm512_storeu_si512(lanes.data(), counts);
  Word count = 0;
  for (const Word lane : lanes) count += lane;
  return static_cast<int>(count);
}

[[gnu::target("avx512f,avx512vpopcntdq")]] inline int count_both(const Word* x,
                                                                 const Word* y,
                                                                 int n_words) {
  return count_same(x, y, x, y, 0, n_words);
}

}  // namespace avx512

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_POPCOUNT_AVX_H_
