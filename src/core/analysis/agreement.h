// What each item adds to the coefficients of agreement among voters.
#ifndef VOTEWORTH_ANALYSIS_AGREEMENT_H_
#define VOTEWORTH_ANALYSIS_AGREEMENT_H_

#include <cstddef>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/tally.h"
#include "core/base/votes.h"

namespace voteworth {

namespace detail {

// Calls visit(item, ballot) for each item that has at least `least` votes.
template <typename Visit>
void for_each_ballot(const Votes& votes, std::size_t least, Executor& executor,
                     const Visit& visit) {
  constexpr int kItemsBetweenChecks = 1024;
  Ballot ballot;
  for (int item = 0; item < votes.n_items(); ++item) {
    if (item % kItemsBetweenChecks == 0) executor.checkpoint();
    votes.read_ballot(item, ballot);
    if (ballot.size() >= least) visit(item, ballot);
  }
}

}  // namespace detail

// A number for each item, 0 where it has too few votes.
struct AnswerAgreement {
  explicit AnswerAgreement(int n_items)
      : n_votes(n_items),
        differing(n_items),
        alike_by_item(n_items),
        alike_by_vote(n_items) {}

  std::vector<double> n_votes;
  std::vector<double> differing;  // the share of its pairs of votes
  // For the mean of its votes, the total of that answer in the panel: each item
  // counting once, or each vote on an item that has two or more.
  std::vector<double> alike_by_item;
  std::vector<double> alike_by_vote;
};

inline AnswerAgreement answer_agreement(const Votes& votes,
                                        Executor& executor) {
  AnswerAgreement items(votes.n_items());
  std::vector<double> by_item(votes.n_answers() + 1);
  std::vector<double> by_vote(votes.n_answers() + 1);
  Tally tally(votes.n_voters());
  detail::for_each_ballot(votes, 1, executor, [&](int item, const Ballot& own) {
    const double n = items.n_votes[item] = static_cast<double>(own.size());
    for (const Candidate& candidate : tally.count(own)) {
      by_item[candidate.answer] += candidate.score / n;
      if (n < 2) continue;
      by_vote[candidate.answer] += candidate.score;
      items.differing[item] +=
          candidate.score * (n - candidate.score) / (n * (n - 1));
    }
  });
  detail::for_each_ballot(votes, 1, executor, [&](int item, const Ballot& own) {
    for (const Vote& vote : own) {
      items.alike_by_item[item] += by_item[vote.answer];
      items.alike_by_vote[item] += by_vote[vote.answer];
    }
    items.alike_by_item[item] /= items.n_votes[item];
    items.alike_by_vote[item] /= items.n_votes[item];
  });
  return items;
}

// Sums over the items with two or more votes, of scores less their mean.
struct ScoreAgreement {
  explicit ScoreAgreement(Shape shape)
      : n_votes(shape.n_items),
        total(shape.n_items),
        within(shape.n_items),
        between_voters(shape.n_items),
        voter_votes(shape.n_voters),
        voter_squares(shape.n_voters),
        voter_products(shape.n_voters) {}

  // For each item.
  std::vector<double> n_votes;
  std::vector<double> total;
  std::vector<double> within;          // squares about its mean
  std::vector<double> between_voters;  // its part of the voters' squares
  // For each voter, about its own mean: squares, and products with the others.
  std::vector<double> voter_votes;
  std::vector<double> voter_squares;
  std::vector<double> voter_products;
};

// `values[answer - 1]` is the score that an answer stands for.
inline ScoreAgreement score_agreement(const Votes& votes, const double* values,
                                      Executor& executor) {
  ScoreAgreement sums(votes.shape());
  // Running means, which stay exact where the scores are all equal.
  std::vector<double> voter_mean(votes.n_voters());
  double mean = 0;
  double n_all = 0;
  detail::for_each_ballot(votes, 2, executor, [&](int, const Ballot& ballot) {
    for (const Vote& vote : ballot) {
      const double score = values[vote.answer - 1];
      double& own = voter_mean[vote.voter];
      own += (score - own) / ++sums.voter_votes[vote.voter];
      mean += (score - mean) / ++n_all;
    }
  });
  detail::for_each_ballot(votes, 2, executor, [&](int item, const Ballot& own) {
    const double n = sums.n_votes[item] = static_cast<double>(own.size());
    double all_centred = 0;
    for (const Vote& vote : own) {
      sums.total[item] += values[vote.answer - 1] - mean;
      all_centred += values[vote.answer - 1] - voter_mean[vote.voter];
    }
    for (const Vote& vote : own) {
      const double score = values[vote.answer - 1] - mean;
      const double lean = voter_mean[vote.voter] - mean;
      const double centred = values[vote.answer - 1] - voter_mean[vote.voter];
      const double apart = score - sums.total[item] / n;
      sums.within[item] += apart * apart;
      sums.between_voters[item] += lean * (2 * score - lean);
      sums.voter_squares[vote.voter] += centred * centred;
      sums.voter_products[vote.voter] +=
          centred * (all_centred - centred) / (n - 1);
    }
  });
  return sums;
}

}  // namespace voteworth

#endif  // VOTEWORTH_ANALYSIS_AGREEMENT_H_
