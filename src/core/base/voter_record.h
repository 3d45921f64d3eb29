// How much each voter voted, and how well.
#ifndef VOTEWORTH_BASE_VOTER_RECORD_H_
#define VOTEWORTH_BASE_VOTER_RECORD_H_

#include <algorithm>
#include <vector>

#include "core/base/votes.h"

namespace voteworth {

struct VoterRecord {
  int n_votes = 0;
  int n_labelled = 0;  // votes on items with gold
  int n_right = 0;
  int first_answer = kNoAnswer;
  bool varies = false;
};

inline std::vector<VoterRecord> voter_records(const Votes& votes,
                                              const std::vector<int>& gold) {
  std::vector<VoterRecord> records(votes.n_voters());
  const Shape shape = votes.shape();
  Ballot ballot;
  for (int item = 0; item < votes.n_items(); ++item) {
    votes.read_ballot(item, ballot);
    for (const Vote& vote : ballot) {
      VoterRecord& record = records[vote.voter];
      if (record.n_votes++ == 0) record.first_answer = vote.answer;
      record.varies |= shape.has_scores() ? shape.value(vote.answer) !=
                                                shape.value(record.first_answer)
                                          : vote.answer != record.first_answer;
      record.n_labelled += static_cast<int>(gold[item] != kNoAnswer);
      record.n_right += static_cast<int>(gold[item] == vote.answer);
    }
  }
  return records;
}

struct Coverage {
  int n_items = 0;     // with a reference answer
  int n_voters = 0;    // who voted on any of them
  int most_votes = 0;  // on one of them
};

inline Coverage coverage(const Votes& votes,
                         const std::vector<int>& reference) {
  Coverage result;
  std::vector<bool> voted(votes.n_voters());
  Ballot ballot;
  for (int item = 0; item < votes.n_items(); ++item) {
    if (reference[item] == kNoAnswer) continue;
    ++result.n_items;
    if (result.most_votes == votes.n_voters()) continue;
    votes.read_ballot(item, ballot);
    for (const Vote& vote : ballot) voted[vote.voter] = true;
    result.most_votes =
        std::max(result.most_votes, static_cast<int>(ballot.size()));
  }
  result.n_voters =
      static_cast<int>(std::count(voted.begin(), voted.end(), true));
  return result;
}

}  // namespace voteworth

#endif  // VOTEWORTH_BASE_VOTER_RECORD_H_
