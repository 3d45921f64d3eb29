// Pair counts by popcount, for panels on which most voters see most items.
#ifndef VOTEWORTH_PAIRS_BIT_COUNTER_H_
#define VOTEWORTH_PAIRS_BIT_COUNTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/bits.h"
#include "core/base/parallel.h"
#include "core/base/popcount.h"
#include "core/pairs/packed_block.h"
#include "core/pairs/pair_counter.h"

namespace voteworth {

class BitCounter {
 public:
  // The selected items are in rising order.
  BitCounter(const Votes& votes, const Selection& selection, Kernel kernel,
             Executor& executor)
      : n_voters_(votes.n_voters()),
        kernel_(kernel),
        chunks_{selection.size(), kBlockItems},
        blocks_(chunks_.size()) {
    executor.run(blocks_.size(), [&](std::size_t block) {
      blocks_[block] = PackedBlock(votes, selection, chunks_[block]);
    });
  }

  // `weights` says how often each selected item counts, and is null for once.
  // They are sliced into binary digits too: the items with digit d set are
  // counted together, and their counts are worth 2^d.
  void count_rows(Range voters, PairCounts* rows,
                  const std::uint8_t* weights = nullptr,
                  bool with_same = true) const {
    std::array<Word, std::size_t{8} * kBlockWords> masks;
    std::vector<Totals> totals(n_voters_);
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const PackedBlock& block = blocks_[index];
      const Range items = chunks_[index];
      int n_digits = 1;
      if (weights == nullptr) {
        std::fill_n(masks.begin(), block.n_words(), ~Word{0});
      } else {
        const std::uint8_t* own = weights + items.first;
        n_digits = binary_digits(largest_byte(own, items.size()));
        slice_bytes(own, items.size(), n_digits, masks.data());
      }
      const Word* mask = masks.data();
      for (int digit = 0; digit < n_digits; ++digit, mask += block.n_words()) {
        const Layer layer{block, mask, 1 << digit, with_same};
        count_totals(layer, voters.first, totals);
        PairCounts* row = rows;
        for (int a = voters.first; a < voters.last; ++a, row += n_voters_) {
          count_row(layer, a, totals, row);
        }
      }
    }
  }

 private:
  // The items of a block that share one digit of their weights.
  struct Layer {
    const PackedBlock& block;
    const Word* mask;
    int worth;
    bool with_same;
  };

  struct Totals {
    int voted = 0;
    int wrong = 0;
  };

  void count_totals(const Layer& layer, int first,
                    std::vector<Totals>& totals) const {
    const PackedBlock& block = layer.block;
    const auto count = [&](const Word* row) {
      return kernel_.count_both(layer.mask, row, block.n_words());
    };
    int all_items = -1;
    for (int voter = first; voter < n_voters_; ++voter) {
      const bool gaps = block.has_gaps(voter);
      if (!gaps && all_items < 0) all_items = count(block.voted(voter));
      totals[voter] = {gaps ? count(block.voted(voter)) : all_items,
                       count(block.wrong(voter))};
    }
  }

  // Against a voter without gaps, the other's own totals are the counts.
  void count_row(const Layer& layer, int a, const std::vector<Totals>& totals,
                 PairCounts* row) const {
    const PackedBlock& block = layer.block;
    const int n_words = block.n_words();
    const bool a_gaps = block.has_gaps(a);
    alignas(64) std::array<Word, kBlockWords> voted;
    alignas(64) std::array<Word, kBlockWords> wrong;
    intersect(block.wrong(a), layer.mask, n_words, wrong.data());
    if (a_gaps) intersect(block.voted(a), layer.mask, n_words, voted.data());
    const auto count = [&](const auto& of_a, const Word* of_b) {
      return kernel_.count_both(of_a.data(), of_b, n_words);
    };
    for (int b = a + 1; b < n_voters_; ++b) {
      const bool b_gaps = block.has_gaps(b);
      PairCounts& counts = row[b];
      counts.common +=
          layer.worth * (a_gaps && b_gaps ? count(voted, block.voted(b))
                                          : totals[a_gaps ? a : b].voted);
      counts.wrong_a += layer.worth * (b_gaps ? count(wrong, block.voted(b))
                                              : totals[a].wrong);
      counts.wrong_b += layer.worth * (a_gaps ? count(voted, block.wrong(b))
                                              : totals[b].wrong);
      const int both = count(wrong, block.wrong(b));
      counts.both += layer.worth * both;
      if (!layer.with_same || both == 0) continue;
      counts.same +=
          layer.worth * kernel_.count_same(wrong.data(), block.wrong(b),
                                           block.code(a), block.code(b),
                                           block.n_planes(), n_words);
    }
  }

  static void intersect(const Word* __restrict x, const Word* __restrict y,
                        int n_words, Word* __restrict both) {
    for (int first = 0; first < n_words; first += kWordStep) {
#pragma GCC unroll 8
      for (int step = 0; step < kWordStep; ++step) {
        both[first + step] = x[first + step] & y[first + step];
      }
    }
  }

  int n_voters_;
  Kernel kernel_;
  Chunks chunks_;
  std::vector<PackedBlock> blocks_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_BIT_COUNTER_H_
