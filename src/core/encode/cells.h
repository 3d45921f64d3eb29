// Turns a matrix into votes: a byte for each cell if it has few distinct
// values, or a list of its scores.
#ifndef VOTEWORTH_ENCODE_CELLS_H_
#define VOTEWORTH_ENCODE_CELLS_H_

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/votes.h"

namespace voteworth {

// A matrix, column after column. Cells compare by their bits.
template <typename Cell>
struct Grid {
  const Cell* cells;
  std::size_t n_rows;
  std::size_t n_columns;

  std::uint64_t key(std::size_t position) const {
    std::uint64_t bits = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer is its own key.
    std::memcpy(&bits, cells + position, sizeof(Cell));
    return bits;
  }
};

// A hash table small enough for the first-level cache. Its empty slots hold a
// key that is present, so a hit takes one comparison.
class SmallDictionary {
 public:
  static constexpr int kCapacity = 1024;

  SmallDictionary(std::uint64_t first_key, std::uint8_t code) {
    keys_.fill(first_key);
    insert(first_key, code);
  }

  // The key's slot, or an empty one.
  std::size_t find(std::uint64_t key) const {
    std::size_t slot = (key * 0x9e3779b97f4a7c15U) >> (64 - kDigits);
    while (__builtin_expect(keys_[slot] != key, 0) && used_[slot]) {
      slot = (slot + 1) % kSlots;
    }
    return slot;
  }

  bool contains(std::uint64_t key) const { return keys_[find(key)] == key; }
  std::uint8_t code(std::uint64_t key) const { return codes_[find(key)]; }

  void insert(std::uint64_t key, std::uint8_t code) {
    const std::size_t slot = find(key);
    keys_[slot] = key;
    codes_[slot] = code;
    used_[slot] = true;
  }

 private:
  static constexpr int kDigits = 12;
  static constexpr std::size_t kSlots = std::size_t{1} << kDigits;

  std::array<std::uint64_t, kSlots> keys_{};
  std::array<std::uint8_t, kSlots> codes_{};
  std::array<bool, kSlots> used_{};
};

namespace detail {

// Those of n positions that show a value for the first time. It stops one past
// the dictionary's capacity.
template <typename Cell, typename PositionAt>
std::vector<std::size_t> first_occurrences(const Grid<Cell> grid, std::size_t n,
                                           const PositionAt position_at) {
  std::vector<std::size_t> found{position_at(0)};
  SmallDictionary seen(grid.key(found[0]), 0);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint64_t key = grid.key(position_at(i));
    if (__builtin_expect(seen.contains(key), 1)) continue;
    found.push_back(position_at(i));
    if (found.size() > SmallDictionary::kCapacity) break;
    seen.insert(key, 0);
  }
  return found;
}

}  // namespace detail

// The first position of each distinct value of a grid with at least one cell;
// none if there are too many for a SmallDictionary.
template <typename Cell>
std::vector<std::size_t> distinct_cells(const Grid<Cell> grid,
                                        Executor& executor) {
  std::vector<std::vector<std::size_t>> by_column(grid.n_columns);
  executor.run(grid.n_columns, [&](std::size_t column) {
    const std::size_t top = column * grid.n_rows;
    by_column[column] = detail::first_occurrences(
        grid, grid.n_rows, [top](std::size_t row) { return top + row; });
  });
  std::vector<std::size_t> all;
  for (const auto& found : by_column) {
    all.insert(all.end(), found.begin(), found.end());
  }
  all = detail::first_occurrences(grid, all.size(),
                                  [&](std::size_t i) { return all[i]; });
  if (all.size() > SmallDictionary::kCapacity) all.clear();
  return all;
}

// Writes to `bytes` the code of each cell's value, codes[i] being that of the
// value at distinct[i]. Returns the number of votes in each column.
template <typename Cell>
std::vector<int> encode_cells(const Grid<Cell> grid,
                              const std::vector<std::size_t>& distinct,
                              const std::vector<std::uint8_t>& codes,
                              std::uint8_t* bytes, Executor& executor) {
  SmallDictionary dictionary(grid.key(distinct[0]), codes[0]);
  for (std::size_t i = 1; i < distinct.size(); ++i) {
    dictionary.insert(grid.key(distinct[i]), codes[i]);
  }
  std::vector<int> n_votes(grid.n_columns);
  executor.run(grid.n_columns, [&](std::size_t column) {
    // Locals, as a store through a byte pointer could change anything else.
    const Grid<Cell> own{grid.cells + column * grid.n_rows, grid.n_rows, 1};
    const SmallDictionary& table = dictionary;
    std::uint8_t* const out = bytes + column * grid.n_rows;
#pragma GCC unroll 4
    for (std::size_t row = 0; row < own.n_rows; ++row) {
      out[row] = table.code(own.key(row));
    }
    n_votes[column] = count_nonzero(out, own.n_rows);
  });
  return n_votes;
}

// Where a panel's sparse layout is written.
struct ScoreLists {
  int* start;
  int* voter;
  int* answer;
  double* values;
};

// Lists the scores that are not NaN, each as an answer of its own. Finding the
// equal ones among millions would take more memory than it saves.
inline void list_scores(const Grid<double> grid, const ScoreLists lists) {
  int n_listed = 0;
  for (std::size_t row = 0; row < grid.n_rows; ++row) {
    lists.start[row] = n_listed;
    for (std::size_t column = 0; column < grid.n_columns; ++column) {
      const double score = grid.cells[column * grid.n_rows + row];
      if (std::isnan(score)) continue;
      lists.voter[n_listed] = static_cast<int>(column);
      lists.values[n_listed] = score;
      lists.answer[n_listed] = n_listed + 1;
      ++n_listed;
    }
  }
  lists.start[grid.n_rows] = n_listed;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ENCODE_CELLS_H_
