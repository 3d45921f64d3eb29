// Finds voters who copy one another, from the votes alone.
#ifndef VOTEWORTH_COPIES_H_
#define VOTEWORTH_COPIES_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "voteworth/pair_counts.h"
#include "voteworth/parallel.h"
#include "voteworth/votes.h"

namespace voteworth {

// Good voters resemble each other too, so only the nearest pairs are copies:
// those that differ at most this share as often as expected. The bar is lower
// with many answers, where agreeing on an error is no accident.
inline double copy_disagreement(int n_classes) {
  const double coincidence = n_classes > 1 ? 1.0 / (n_classes - 1) : 0;
  return coincidence * 0.05 + (1 - coincidence) * 0.15;
}

// An ordinary pair that should differ this often never does 1 time in 150.
constexpr double kCopyEvidence = 5;

// Two voters, a < b, with at least one item in common.
struct Meeting {
  int a;
  int b;
  int common;
  int agreed;
  bool copies = false;
};

inline std::vector<Meeting> list_meetings(const Votes& votes, Kernel kernel,
                                          Executor& executor) {
  if (votes.n_items() == 0 || votes.n_answers() == 0) return {};
  std::vector<std::vector<Meeting>> by_voter(votes.n_voters());
  // Agreement is the same against any reference.
  const std::vector<int> reference(votes.n_items(), 1);
  count_pairs(votes, reference, kernel, executor,
              [&](int a, int b, const PairCounts& n) {
                if (n.common == 0) return;
                const int both_right =
                    n.common - n.wrong_a - n.wrong_b + n.both;
                by_voter[a].push_back({a, b, n.common, both_right + n.same});
              });
  std::vector<Meeting> meetings;
  for (std::vector<Meeting>& own : by_voter) {
    meetings.insert(meetings.end(), own.begin(), own.end());
    own = std::vector<Meeting>();
  }
  return meetings;
}

// Whether each of the two met the other on most of its items.
inline bool vote_together(const Meeting& pair,
                          const std::vector<int>& n_votes) {
  return pair.common >= 0.5 * std::max(n_votes[pair.a], n_votes[pair.b]);
}

// Each voter's share of one voice: 1 over the number of its copies, itself
// included, on its average item.
inline std::vector<double> voices(const std::vector<Meeting>& meetings,
                                  const std::vector<int>& n_votes) {
  std::vector<double> voice(n_votes.size(), 1);
  for (const Meeting& pair : meetings) {
    if (!pair.copies) continue;
    voice[pair.a] += static_cast<double>(pair.common) / n_votes[pair.a];
    voice[pair.b] += static_cast<double>(pair.common) / n_votes[pair.b];
  }
  for (double& own : voice) own = 1 / own;
  return voice;
}

// How often two voices differ. Identical voters are one voice, so adding more
// of them changes nothing.
inline double usual_disagreement(std::vector<Meeting>& meetings,
                                 const std::vector<int>& n_votes) {
  for (Meeting& pair : meetings) {
    pair.copies = pair.agreed == std::max(n_votes[pair.a], n_votes[pair.b]);
  }
  const std::vector<double> voice = voices(meetings, n_votes);
  double differed = 0;
  double common = 0;
  for (const Meeting& pair : meetings) {
    if (pair.copies) continue;
    differed += voice[pair.a] * voice[pair.b] * (pair.common - pair.agreed);
    common += voice[pair.a] * voice[pair.b] * pair.common;
  }
  return common > 0 ? differed / common : 0;
}

// The number of voices among those who voted.
inline double count_voices(const std::vector<double>& voice,
                           const std::vector<int>& n_votes) {
  double total = 0;
  for (std::size_t voter = 0; voter < voice.size(); ++voter) {
    if (n_votes[voter] > 0) total += voice[voter];
  }
  return total;
}

// Marks the pairs that are far more alike than the panel's usual pair.
// `n_classes` is 0 for many.
inline void mark_copies(std::vector<Meeting>& meetings,
                        const std::vector<int>& n_votes, int n_classes) {
  const double most = copy_disagreement(n_classes);
  const double usual = usual_disagreement(meetings, n_votes);
  for (Meeting& pair : meetings) {
    const double expected = usual * pair.common;
    pair.copies = vote_together(pair, n_votes) && expected >= kCopyEvidence &&
                  pair.common - pair.agreed <= most * expected;
  }
  // With fewer than three voices, nothing tells copies from voters who agree
  // because they are right.
  if (count_voices(voices(meetings, n_votes), n_votes) < 2.5) {
    for (Meeting& pair : meetings) pair.copies = false;
  }
}

}  // namespace voteworth

#endif  // VOTEWORTH_COPIES_H_
