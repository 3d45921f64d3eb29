// A block of items with every voter's votes packed into rows of bits.
#ifndef VOTEWORTH_PAIRS_PACKED_BLOCK_H_
#define VOTEWORTH_PAIRS_PACKED_BLOCK_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/bits.h"
#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"
#include "core/pairs/pair_counter.h"

namespace voteworth {

// A voter's rows: the items it voted on, those it got wrong, and the binary
// digits of a code that is equal where two voters' answers are.
class PackedBlock {
 public:
  PackedBlock() = default;

  // `range` is at most kBlockItems positions of the selection.
  PackedBlock(const Votes& votes, const Selection& selection, Range range)
      : n_words_(padded_words(range.size())),
        n_planes_(binary_digits(
            (votes.is_dense() ? votes.n_answers()
                              : std::min(votes.n_answers(), votes.n_voters())) -
            1)),
        stride_(static_cast<std::size_t>(2 + n_planes_) * n_words_),
        words_(stride_ * votes.n_voters()),
        n_votes_(votes.n_voters()),
        n_items_(range.size()) {
    if (votes.is_dense()) {
      pack_columns(votes, selection, range);
    } else {
      pack_ballots(votes, selection, range);
    }
  }

  int n_words() const { return n_words_; }
  int n_planes() const { return n_planes_; }
  bool has_gaps(int voter) const { return n_votes_[voter] < n_items_; }
  const Word* voted(int voter) const { return &words_[stride_ * voter]; }
  const Word* wrong(int voter) const { return voted(voter) + n_words_; }
  const Word* code(int voter) const { return wrong(voter) + n_words_; }

 private:
  using Planes = std::array<Word, std::size_t{8} * kBlockWords>;

  void pack_columns(const Votes& votes, const Selection& selection,
                    Range range) {
    const int n_digits = binary_digits(votes.n_answers());
    const int* items = &selection.items[range.first];
    const bool consecutive = items[n_items_ - 1] - items[0] == n_items_ - 1;
    std::array<std::uint8_t, kBlockItems> bytes{};
    std::copy_n(&selection.reference[range.first], n_items_, bytes.begin());
    Planes reference;
    slice_bytes(bytes.data(), n_items_, n_digits, reference.data());
    Planes answers;
    for (int voter = 0; voter < votes.n_voters(); ++voter) {
      const std::uint8_t* cells = votes.column(voter);
      for (int at = 0; !consecutive && at < n_items_; ++at) {
        bytes[at] = cells[items[at]];
      }
      slice_bytes(consecutive ? cells + items[0] : bytes.data(), n_items_,
                  n_digits, answers.data());
      store_column(voter, answers, reference, n_digits);
    }
  }

  void store_column(int voter, const Planes& answers, const Planes& reference,
                    int n_digits) {
    Word* voted = &words_[stride_ * voter];
    Word* wrong = voted + n_words_;
    int n_votes = 0;
    for (int word = 0; word < n_words_; ++word) {
      Word any = 0;
      Word differs = 0;
      for (int at = word; at < n_digits * n_words_; at += n_words_) {
        any |= answers[at];
        differs |= answers[at] ^ reference[at];
      }
      voted[word] = any;
      wrong[word] = any & differs;
      n_votes += ~any == 0 ? kWordBits : __builtin_popcountll(any);
    }
    n_votes_[voter] = n_votes;
    // The answers 1 to K differ in the digits that 0 to K - 1 need.
    std::copy_n(answers.begin(), n_planes_ * n_words_, wrong + n_words_);
  }

  // Codes are an item's own, so few digits serve a panel of many answers.
  void pack_ballots(const Votes& votes, const Selection& selection,
                    Range range) {
    Tally tally(votes.n_voters());
    Ballot ballot;
    int largest_code = 0;
    for (int at = 0; at < n_items_; ++at) {
      votes.read_ballot(selection.items[range.first + at], ballot);
      tally.clear();
      const Word bit = Word{1} << (at % kWordBits);
      for (const Vote& vote : ballot) {
        const int code = tally.add(vote.answer, 1);
        largest_code = std::max(largest_code, code);
        const bool wrong = vote.answer != selection.reference[range.first + at];
        std::size_t word = stride_ * vote.voter + at / kWordBits;
        for (int rows = code << 2 | (wrong ? 3 : 1); rows != 0; rows >>= 1) {
          if ((rows & 1) != 0) words_[word] |= bit;
          word += n_words_;
        }
        ++n_votes_[vote.voter];
      }
    }
    n_planes_ = binary_digits(largest_code);
  }

  int n_words_ = 0;
  int n_planes_ = 0;
  std::size_t stride_ = 0;
  std::vector<Word> words_;
  std::vector<int> n_votes_;
  int n_items_ = 0;
};

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_PACKED_BLOCK_H_
