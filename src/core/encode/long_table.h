// The passes over a long table, a row for each vote, that build a panel. They
// keep tables the size of the distinct values, where R's are that of the rows.
#ifndef VOTEWORTH_ENCODE_LONG_TABLE_H_
#define VOTEWORTH_ENCODE_LONG_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/encode/cells.h"

namespace voteworth {

// Numbers distinct keys from 1, in the order in which they are first seen.
class Numbering {
 public:
  int number(std::uint64_t key) {
    if (2 * static_cast<std::size_t>(size_) >= slots_.size()) grow();
    Slot& slot = find(key);
    if (slot.number == 0) slot = {key, ++size_};
    return slot.number;
  }

  void prefetch(std::uint64_t key) const {
    __builtin_prefetch(&slots_[home(key)]);
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    int number = 0;
  };

  // Doubles differ in their high bits, which a product alone would lose.
  std::size_t home(std::uint64_t key) const {
    return ((key ^ (key >> 32)) * 0x9e3779b97f4a7c15U) >> (64 - digits_);
  }

  Slot& find(std::uint64_t key) {
    std::size_t at = home(key);
    while (slots_[at].key != key && slots_[at].number != 0) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return slots_[at];
  }

  void grow() {
    std::vector<Slot> old(std::size_t{1} << ++digits_);
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.number != 0) find(slot.key) = slot;
    }
  }

  int digits_ = 8;
  int size_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << digits_);
};

// Writes the number of each row's value, and gives the first row of each value.
// Rows and numbers count from 1.
template <typename Cell>
std::vector<int> number_values(const Grid<Cell> column, int* numbers) {
  constexpr std::size_t kLookAhead = 16;
  Numbering numbering;
  std::vector<int> first_rows;
  for (std::size_t row = 0; row < column.n_rows; ++row) {
    if (row + kLookAhead < column.n_rows) {
      numbering.prefetch(column.key(row + kLookAhead));
    }
    numbers[row] = numbering.number(column.key(row));
    if (static_cast<std::size_t>(numbers[row]) > first_rows.size()) {
      first_rows.push_back(static_cast<int>(row) + 1);
    }
  }
  return first_rows;
}

// Whether some voter has two rows for one item. Both count from 1.
inline bool has_repeats(const int* item, const int* voter, std::size_t n_rows,
                        int n_items, int n_voters) {
  std::vector<int> next(static_cast<std::size_t>(n_voters) + 2);
  for (std::size_t row = 0; row < n_rows; ++row) ++next[voter[row] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<int> by_voter(n_rows);
  for (std::size_t row = 0; row < n_rows; ++row) {
    by_voter[next[voter[row]]++] = item[row];
  }
  std::vector<int> last_voter(static_cast<std::size_t>(n_items) + 1);
  for (int own = 1; own <= n_voters; ++own) {
    for (int at = next[own - 1]; at < next[own]; ++at) {
      if (last_voter[by_voter[at]] == own) return true;
      last_voter[by_voter[at]] = own;
    }
  }
  return false;
}

struct OwnedCodes {
  std::vector<int> code;
  std::vector<bool> clashes;  // whether the owner's rows have several codes
};

// The code that each owner, such as an item, has in its rows. A row's code is
// codes[value[row] - 1], and may be `none`.
inline OwnedCodes codes_by_owner(const std::vector<int>& codes, int none,
                                 const int* value, const int* owner,
                                 std::size_t n_rows, int n_owners) {
  OwnedCodes owned{std::vector<int>(n_owners, none),
                   std::vector<bool>(n_owners)};
  for (std::size_t row = 0; row < n_rows; ++row) {
    const int code = codes[value[row] - 1];
    int& own = owned.code[owner[row] - 1];
    if (code == none || code == own) continue;
    if (own != none) owned.clashes[owner[row] - 1] = true;
    own = code;
  }
  return owned;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ENCODE_LONG_TABLE_H_
