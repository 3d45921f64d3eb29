// One pass of the rules of softmax_rules.h over all patterns: the inner loop of
// every fit that iterates.
#ifndef VOTEWORTH_METHODS_SOFTMAX_PASS_H_
#define VOTEWORTH_METHODS_SOFTMAX_PASS_H_

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/methods/patterns.h"

namespace voteworth {

// What a pass adds up, over items and, for each vote, over options.
enum class Sum : std::uint8_t {
  // The loss -log P(gold | votes), and its gradient.
  kGradient,
  // The log-likelihood if scores are log probabilities, and the expected
  // counts: 1 for the gold, and the probabilities where there is none.
  kCounts,
};

// Turns one pattern's scores into what each of its votes adds to the sums, and
// gives its part of the total.
template <Sum kSum, typename Scores>
double settle(Scores&& scores, const Pattern& pattern) {
  // Far enough down to be nothing, and far from the slow subnormal numbers.
  constexpr double kFloor = -300;
  const bool labelled = pattern.gold != kUnlabelled;
  const double gold_score = labelled ? scores[pattern.gold] : 0;
  if (kSum == Sum::kCounts && labelled) {
    scores.setZero();
    scores[pattern.gold] = pattern.count;
    return pattern.count * gold_score;
  }
  const double top = scores.maxCoeff();
  scores = (scores - top).max(kFloor).exp();
  const double total = scores.sum();
  scores *= pattern.count / total;
  if (labelled) scores[pattern.gold] -= pattern.count;
  return pattern.count * (top + std::log(total) - gold_score);
}

// `scores` has each voter's weight and then the score for no voter being
// right. `sums` is laid out alike.
template <Sum kSum>
double answer_pass(const Patterns& patterns, const Eigen::ArrayXd& scores,
                   Eigen::ArrayXd& sums) {
  const Eigen::Index none = scores.size() - 1;
  sums.setZero(scores.size());
  Eigen::ArrayXd options(scores.size());
  double total = 0;
  for (const Pattern& pattern : patterns.list()) {
    options.head(pattern.n_options).setZero();
    options[pattern.n_options] = scores[none];
    patterns.each_choice(pattern, [&](Choice choice) {
      options[choice.option] += scores[choice.voter];
    });
    total += settle<kSum>(options.head(pattern.n_options + 1), pattern);
    patterns.each_choice(pattern, [&](Choice choice) {
      sums[choice.voter] += options[choice.option];
    });
    sums[none] += options[pattern.n_options];
  }
  return total;
}

// A width known to the compiler keeps an item's scores in registers.
template <Sum kSum, int kWidth>
double padded_table_pass(const Patterns& patterns, const Eigen::ArrayXXd& table,
                         Eigen::ArrayXXd& sums) {
  using Padded = Eigen::Array<double, kWidth, Eigen::Dynamic>;
  const Eigen::Index n_classes = table.rows();
  const Eigen::Index intercept = table.cols() - 1;
  Padded scores = Padded::Zero(kWidth, table.cols());
  scores.col(intercept).setConstant(-HUGE_VAL);
  scores.topRows(n_classes) = table;
  Padded added = Padded::Zero(kWidth, table.cols());
  double total = 0;
  for (const Pattern& pattern : patterns.list()) {
    const Choice* first = patterns.begin(pattern);
    const Choice* last = patterns.end(pattern);
    Eigen::Array<double, kWidth, 1> sum = scores.col(intercept);
    for (const Choice* vote = first; vote != last; ++vote) {
      sum += scores.col(vote->voter * n_classes + vote->option);
    }
    Eigen::Array<double, kWidth, 1> settled = sum;
    total += settle<kSum>(settled, pattern);
    sum = settled;
    for (const Choice* vote = first; vote != last; ++vote) {
      added.col(vote->voter * n_classes + vote->option) += sum;
    }
    added.col(intercept) += sum;
  }
  sums = added.topRows(n_classes);
  return total;
}

// `table` has a row for each class, and a column for each voter and answer and
// then the intercept. `sums` is laid out alike.
template <Sum kSum>
double table_pass(const Patterns& patterns, const Eigen::ArrayXXd& table,
                  Eigen::ArrayXXd& sums) {
  const Eigen::Index n_classes = table.rows();
  const auto pass = n_classes <= 2   ? padded_table_pass<kSum, 2>
                    : n_classes <= 4 ? padded_table_pass<kSum, 4>
                    : n_classes <= 10
                        ? padded_table_pass<kSum, 10>
                        : padded_table_pass<kSum, kMaxTableClasses>;
  return pass(patterns, table, sums);
}

inline Parameters answer_parameters(const Eigen::ArrayXd& scores) {
  const double* none = &scores[scores.size() - 1];
  return {{"weight", std::vector<double>(scores.data(), none)},
          {"none", {*none}}};
}

// A voter's weight is how much more its vote adds to its answer than to another
// class, on average.
inline Parameters table_parameters(const Eigen::ArrayXXd& table) {
  const Eigen::Index n_classes = table.rows();
  std::vector<double> weights(table.cols() / n_classes);
  for (std::size_t voter = 0; voter < weights.size(); ++voter) {
    const auto own = table.middleCols(voter * n_classes, n_classes).matrix();
    weights[voter] = (own.trace() - own.sum() / n_classes) / (n_classes - 1);
  }
  return {{"weight", weights},
          {"table", {table.data(), table.data() + table.size()}}};
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SOFTMAX_PASS_H_
