// Rows of bits, one bit an item, and the slicing of bytes into them.
#ifndef VOTEWORTH_BASE_BITS_H_
#define VOTEWORTH_BASE_BITS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace voteworth {

using Word = std::uint64_t;

constexpr int kWordBits = 64;
// Rows are padded with zeros to a multiple of the widest vector.
constexpr int kWordStep = 8;
// Items are packed in blocks, so that the rows in use stay in the cache.
constexpr int kBlockWords = 120;
constexpr int kBlockItems = kBlockWords * kWordBits;

// Sixteen bytes that the compiler maps to the platform's own vectors.
using Bytes = std::uint8_t __attribute__((vector_size(16)));
constexpr int kLanes = sizeof(Bytes);

inline Bytes load_bytes(const std::uint8_t* bytes) {
  Bytes lanes;
  std::memcpy(&lanes, bytes, sizeof lanes);
  return lanes;
}

inline std::uint8_t largest_byte(const std::uint8_t* bytes, std::size_t n) {
  Bytes lanes{};
  std::size_t at = 0;
  for (; at + kLanes <= n; at += kLanes) {
    const Bytes next = load_bytes(bytes + at);
    lanes = next > lanes ? next : lanes;
  }
  std::uint8_t largest = 0;
  for (; at < n; ++at) largest = std::max(largest, bytes[at]);
  for (int lane = 0; lane < kLanes; ++lane) {
    largest = std::max<std::uint8_t>(largest, lanes[lane]);
  }
  return largest;
}

inline int count_nonzero(const std::uint8_t* bytes, std::size_t n) {
  int count = 0;
  std::size_t at = 0;
  while (at + kLanes <= n) {
    Bytes lanes{};
    for (int step = 0; step < 255 && at + kLanes <= n; ++step, at += kLanes) {
      lanes -= __builtin_convertvector(load_bytes(bytes + at) != 0, Bytes);
    }
    for (int lane = 0; lane < kLanes; ++lane) count += lanes[lane];
  }
  for (; at < n; ++at) count += static_cast<int>(bytes[at] != 0);
  return count;
}

inline int padded_words(int n_items) {
  constexpr int kStepItems = kWordStep * kWordBits;
  return (n_items + kStepItems - 1) / kStepItems * kWordStep;
}

inline int binary_digits(int value) {
  int digits = 0;
  for (; value > 0; value >>= 1) ++digits;
  return digits;
}

// Binary digit `digit` of 64 bytes, the first byte's in the lowest bit.
inline Word slice_word(const std::uint8_t* bytes, int digit) {
  Word word = 0;
#ifdef __SSE2__
  const __m128i shift = _mm_cvtsi32_si128(7 - digit);
#pragma GCC unroll 4
  for (int at = 0; at < kWordBits; at += kLanes) {
    const __m128i lanes =
        _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    word |= static_cast<Word>(_mm_movemask_epi8(_mm_sll_epi16(lanes, shift)))
            << at;
  }
#else
  for (int at = 0; at < kWordBits; at += 8) {
    Word eight = 0;
    for (int byte = 0; byte < 8; ++byte) {
      eight |= static_cast<Word>(bytes[at + byte]) << (8 * byte);
    }
    // The product gathers the lowest bit of each byte in the highest byte.
    const Word lowest = (eight >> digit) & 0x0101010101010101U;
    word |= (lowest * 0x0102040810204080U) >> 56 << at;
  }
#endif
  return word;
}

// Writes n_planes rows of padded_words(n) words: row p holds digit p of the
// n bytes.
inline void slice_bytes(const std::uint8_t* bytes, int n, int n_planes,
                        Word* planes) {
  const int n_words = padded_words(n);
  const int n_whole = n / kWordBits;
  std::array<std::uint8_t, kWordBits> rest{};
  std::copy(bytes + n - n % kWordBits, bytes + n, rest.begin());
  for (int plane = 0; plane < n_planes; ++plane, planes += n_words) {
    const std::uint8_t* next = bytes;
    for (int word = 0; word < n_whole; ++word, next += kWordBits) {
      planes[word] = slice_word(next, plane);
    }
    std::fill(planes + n_whole, planes + n_words, 0);
    if (n_whole < n_words) planes[n_whole] = slice_word(rest.data(), plane);
  }
}

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_BITS_H_
