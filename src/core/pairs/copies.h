// Finds voters who copy one another, from the votes alone.
#ifndef VOTEWORTH_PAIRS_COPIES_H_
#define VOTEWORTH_PAIRS_COPIES_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/votes.h"
#include "core/pairs/pair_counts.h"

namespace voteworth {

// There are two bars for a copy, because the two mistakes differ in cost.
//
// voter_blocs() only reports copies, so its bar is a plain share of the items:
// independent voters who differ this rarely are right 97% of the time.
constexpr double kReportedCopyDisagreement = 0.06;

// A fit merges copies, and merging good voters who resemble each other costs
// accuracy. So it takes only the pairs that differ at most this share as often
// as expected. The bar is lower with many answers, where agreeing on an error
// is no accident.
inline double copy_disagreement(int n_classes) {
  const double coincidence = n_classes > 1 ? 1.0 / (n_classes - 1) : 0;
  return coincidence * 0.05 + (1 - coincidence) * 0.15;
}

// An ordinary pair that should differ this often never does 1 time in 150.
constexpr double kCopyEvidence = 5;

// Two voters, a < b, with at least one item in common.
struct Overlap {
  int a;
  int b;
  int common;
  int agreed;
  bool copies = false;
};

inline std::vector<Overlap> list_overlaps(const Votes& votes, Kernel kernel,
                                          Executor& executor) {
  if (votes.n_items() == 0 || votes.n_answers() == 0) return {};
  std::vector<std::vector<Overlap>> by_voter(votes.n_voters());
  // Agreement is the same against any reference.
  const std::vector<int> reference(votes.n_items(), 1);
  count_pairs(votes, reference, kernel, executor,
              [&](int a, int b, const PairCounts& n) {
                if (n.common == 0) return;
                const int both_right =
                    n.common - n.wrong_a - n.wrong_b + n.both;
                by_voter[a].push_back({a, b, n.common, both_right + n.same});
              });
  std::vector<Overlap> overlaps;
  for (std::vector<Overlap>& own : by_voter) {
    overlaps.insert(overlaps.end(), own.begin(), own.end());
    own = std::vector<Overlap>();
  }
  return overlaps;
}

// Whether their common items are most of the items of each.
inline bool vote_together(const Overlap& pair,
                          const std::vector<int>& n_votes) {
  return pair.common >= 0.5 * std::max(n_votes[pair.a], n_votes[pair.b]);
}

// Each voter's `voice`: 1 over the number of its copies, itself
// included, on its average item.
inline std::vector<double> voices(const std::vector<Overlap>& overlaps,
                                  const std::vector<int>& n_votes) {
  std::vector<double> voice(n_votes.size(), 1);
  for (const Overlap& pair : overlaps) {
    if (!pair.copies) continue;
    voice[pair.a] += static_cast<double>(pair.common) / n_votes[pair.a];
    voice[pair.b] += static_cast<double>(pair.common) / n_votes[pair.b];
  }
  for (double& own : voice) own = 1 / own;
  return voice;
}

// How often two voters differ. Identical voters count as one, so adding more
// of them changes nothing.
inline double usual_disagreement(std::vector<Overlap>& overlaps,
                                 const std::vector<int>& n_votes) {
  for (Overlap& pair : overlaps) {
    pair.copies = pair.agreed == std::max(n_votes[pair.a], n_votes[pair.b]);
  }
  const std::vector<double> voice = voices(overlaps, n_votes);
  double differed = 0;
  double common = 0;
  for (const Overlap& pair : overlaps) {
    if (pair.copies) continue;
    differed += voice[pair.a] * voice[pair.b] * (pair.common - pair.agreed);
    common += voice[pair.a] * voice[pair.b] * pair.common;
  }
  return common > 0 ? differed / common : 0;
}

// The number of voters who voted, copies counting as one.
inline double count_distinct(const std::vector<double>& voice,
                             const std::vector<int>& n_votes) {
  double total = 0;
  for (std::size_t voter = 0; voter < voice.size(); ++voter) {
    if (n_votes[voter] > 0) total += voice[voter];
  }
  return total;
}

// Marks the pairs that are far more alike than the panel's usual pair.
// `n_classes` is 0 for many.
inline void mark_copies(std::vector<Overlap>& overlaps,
                        const std::vector<int>& n_votes, int n_classes) {
  const double most = copy_disagreement(n_classes);
  const double usual = usual_disagreement(overlaps, n_votes);
  for (Overlap& pair : overlaps) {
    const double expected = usual * pair.common;
    pair.copies = vote_together(pair, n_votes) && expected >= kCopyEvidence &&
                  pair.common - pair.agreed <= most * expected;
  }
  // With under three distinct voters, nothing tells copies from voters who
  // agree because they are right.
  if (count_distinct(voices(overlaps, n_votes), n_votes) < 2.5) {
    for (Overlap& pair : overlaps) pair.copies = false;
  }
}

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_COPIES_H_
