// The sums of each pair of voters on a panel of scores.
#ifndef VOTEWORTH_PAIRS_SCORE_PAIRS_H_
#define VOTEWORTH_PAIRS_SCORE_PAIRS_H_

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/moments.h"
#include "core/base/parallel.h"
#include "core/base/votes.h"
#include "core/pairs/correlation.h"
#include "core/pairs/pair_counts.h"

namespace voteworth {

// Each voter's scores on some items, standardised there. With remove_gold(),
// its errors: what a straight line on gold leaves of those scores.
class StandardScores {
 public:
  struct Cell {
    int voter;
    double value;
  };
  using Row = std::vector<Cell>;

  // `weight` is by item, for all sums of products, and empty if all are equal.
  StandardScores(const Votes& votes, const std::vector<int>& items,
                 std::vector<double> weight = {})
      : votes_(votes), weight_(std::move(weight)), lines_(votes.n_voters()) {
    require(votes.shape().has_scores(), "the answers are not scores");
    std::vector<Moments> moments(votes.n_voters());
    for (const int item : items) {
      votes.read_ballot(item, ballot_);
      for (const Vote& vote : ballot_) {
        moments[vote.voter].add(votes.shape().value(vote.answer));
      }
    }
    for (std::size_t voter = 0; voter < lines_.size(); ++voter) {
      const double sd = moments[voter].sd();
      lines_[voter] = {moments[voter].mean(), 0, sd > 0 ? 1 / sd : 0};
    }
  }

  // `gold` is standardised, with a value for every item of the panel. Gives
  // each voter's sums with it.
  std::vector<Products> remove_gold(const std::vector<int>& items,
                                    const std::vector<double>& gold) {
    std::vector<Products> sums(lines_.size());
    for (const int item : items) {
      for (const Cell& cell : row(item)) {
        sums[cell.voter] +=
            Products::of(cell.value, gold[item], weight_of(item));
      }
    }
    for (std::size_t voter = 0; voter < lines_.size(); ++voter) {
      const Products& own = sums[voter];
      Line& line = lines_[voter];
      if (std::isnan(own.correlation())) {
        line = {};
        continue;
      }
      line.slope = (own.n * own.xy - own.x * own.y) /
                   (own.n * own.yy - own.y * own.y) / line.scale;
      line.intercept -= line.slope * own.y / own.n;
    }
    gold_ = gold;
    return sums;
  }

  // Valid until the next call.
  const Row& row(int item) {
    votes_.read_ballot(item, ballot_);
    const double gold = gold_.empty() ? 0 : gold_[item];
    row_.clear();
    for (const Vote& vote : ballot_) {
      const Line& line = lines_[vote.voter];
      const double score = votes_.shape().value(vote.answer);
      row_.push_back({vote.voter, line.scale * (score - line.intercept -
                                                line.slope * gold)});
    }
    return row_;
  }

  // Calls visit(pair, products) for each pair of voters who scored the item.
  template <typename Visit>
  void visit_pairs(int item, const Visit& visit) {
    const Row& cells = row(item);
    const double weight = weight_of(item);
    for (auto a = cells.begin(); a != cells.end(); ++a) {
      const std::size_t next = pair_index(a->voter, a->voter + 1, n_voters());
      for (auto b = a + 1; b != cells.end(); ++b) {
        visit(next + (b->voter - a->voter - 1),
              Products::of(a->value, b->value, weight));
      }
    }
  }

  int n_voters() const { return votes_.n_voters(); }

 private:
  struct Line {
    double intercept = 0;
    double slope = 0;
    double scale = 0;
  };

  double weight_of(int item) const {
    return weight_.empty() ? 1 : weight_[item];
  }

  Votes votes_;
  std::vector<double> weight_;
  std::vector<Line> lines_;
  std::vector<double> gold_;
  Ballot ballot_;
  Row row_;
};

// 0 for an item without gold.
inline std::vector<double> standard_gold(Shape shape,
                                         const std::vector<int>& gold) {
  Moments moments;
  for (const int answer : gold) {
    if (answer != kNoAnswer) moments.add(shape.value(answer));
  }
  std::vector<double> values(gold.size());
  for (std::size_t item = 0; item < gold.size(); ++item) {
    if (gold[item] == kNoAnswer) continue;
    values[item] = moments.standardise(shape.value(gold[item]));
  }
  return values;
}

inline std::vector<Products> pair_products(StandardScores& scores,
                                           const std::vector<int>& items,
                                           Executor& executor) {
  std::vector<Products> sums(n_pairs(scores.n_voters()));
  for (const int item : items) {
    executor.checkpoint();
    scores.visit_pairs(item, [&](std::size_t pair, const Products& products) {
      sums[pair] += products;
    });
  }
  return sums;
}

}  // namespace voteworth

#endif  // VOTEWORTH_PAIRS_SCORE_PAIRS_H_
