// Dawid and Skene's (1979) model of independent voters, fitted by EM. Items
// with gold keep it as their class.
#ifndef VOTEWORTH_METHODS_DAWID_SKENE_H_
#define VOTEWORTH_METHODS_DAWID_SKENE_H_

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/methods/patterns.h"
#include "core/methods/rule.h"
#include "core/methods/softmax_pass.h"

namespace voteworth {

struct EmSettings {
  // Added to each count, so that no one vote can rule a class out.
  double smoothing = 0.01;
  int max_iterations = 100;
  // EM stops once the log-likelihood moves by less than this for each item.
  double tolerance = 1e-7;
};

// What EM starts from: the gold, or else each option's share of the votes.
inline void start_counts(const Patterns& patterns, const Pattern& pattern,
                         std::vector<double>& counts) {
  counts.assign(pattern.n_options + 1, 0);
  if (pattern.gold != kUnlabelled) {
    counts[pattern.gold] = pattern.count;
    return;
  }
  patterns.each_choice(pattern, [&](Choice choice) {
    counts[choice.option] += pattern.count / pattern.n_votes;
  });
}

// 1 for the classes that are gold, or have the most votes, on some item. EM
// would build any other around its few stray votes, and give it their items.
inline Eigen::ArrayXd leading_classes(const Patterns& patterns, int n_classes) {
  Eigen::ArrayXd leads = Eigen::ArrayXd::Zero(n_classes);
  std::vector<double> start;
  for (const Pattern& pattern : patterns.list()) {
    start_counts(patterns, pattern, start);
    const auto classes = Eigen::ArrayXd::Map(start.data(), n_classes);
    leads = leads.max((classes == classes.maxCoeff()).cast<double>());
  }
  return leads;
}

// Each voter has a confusion matrix.
class ConfusionModel {
 public:
  ConfusionModel(const Patterns& patterns, int n_voters, int n_classes)
      : patterns_(patterns),
        n_voters_(n_voters),
        n_classes_(n_classes),
        counts_(Eigen::ArrayXXd::Zero(n_classes, n_voters * n_classes + 1)) {
    const Eigen::ArrayXd leads = leading_classes(patterns, n_classes);
    std::vector<double> start;
    for (const Pattern& pattern : patterns.list()) {
      start_counts(patterns, pattern, start);
      auto classes = Eigen::ArrayXd::Map(start.data(), n_classes);
      classes *= leads;
      classes *= pattern.count / classes.sum();
      patterns.each_choice(pattern, [&](Choice choice) {
        counts_.col(choice.voter * n_classes + choice.option) += classes;
      });
      counts_.rightCols<1>() += classes;
    }
  }

  double step(double smoothing) {
    table_ = counts_ + smoothing;
    for (int voter = 0; voter < n_voters_; ++voter) {
      auto confusion = table_.middleCols(voter * n_classes_, n_classes_);
      confusion.colwise() /= confusion.rowwise().sum().eval();
    }
    table_.rightCols<1>() /= table_.rightCols<1>().sum();
    table_ = table_.log();
    return table_pass<Sum::kCounts>(patterns_, table_, counts_);
  }

  Parameters parameters() const { return table_parameters(table_); }

 private:
  const Patterns& patterns_;
  int n_voters_;
  int n_classes_;
  Eigen::ArrayXXd counts_;
  Eigen::ArrayXXd table_;
};

// Without a class table each voter has one accuracy, and spreads its errors
// evenly over n_wrong answers. As many that no voter gave could be right.
class AccuracyModel {
 public:
  AccuracyModel(const Patterns& patterns, const Evidence& evidence)
      : patterns_(patterns),
        n_voters_(evidence.votes.n_voters()),
        n_wrong_(evidence.open ? 1
                               : std::max(evidence.votes.n_answers() - 1, 1)),
        n_votes_(Eigen::ArrayXd::Zero(n_voters_)),
        hits_(Eigen::ArrayXd::Zero(n_voters_ + 1)),
        scores_(n_voters_ + 1) {
    std::vector<double> start;
    for (const Pattern& pattern : patterns.list()) {
      n_wrong_ = std::max(n_wrong_, pattern.n_options);
      start_counts(patterns, pattern, start);
      patterns.each_choice(pattern, [&](Choice choice) {
        n_votes_[choice.voter] += pattern.count;
        hits_[choice.voter] += start[choice.option];
      });
    }
  }

  double step(double smoothing) {
    const Eigen::ArrayXd total = n_votes_ + 2 * smoothing;
    const Eigen::ArrayXd right = hits_.head(n_voters_) + smoothing;
    const Eigen::ArrayXd log_wrong =
        ((total - right).max(smoothing) / total / n_wrong_).log();
    scores_.head(n_voters_) = (right / total).log() - log_wrong;
    scores_[n_voters_] = std::log(n_wrong_);
    return answer_pass<Sum::kCounts>(patterns_, scores_, hits_) +
           (n_votes_ * log_wrong).sum();
  }

  Parameters parameters() const { return answer_parameters(scores_); }

 private:
  const Patterns& patterns_;
  int n_voters_;
  int n_wrong_;
  Eigen::ArrayXd n_votes_;
  Eigen::ArrayXd hits_;
  Eigen::ArrayXd scores_;
};

template <typename Model>
Parameters run_em(Model model, int n_items, const EmSettings& settings,
                  Executor& executor) {
  double likelihood = model.step(settings.smoothing);
  int iterations = 1;
  for (double moved = HUGE_VAL; iterations < settings.max_iterations &&
                                moved >= settings.tolerance * n_items;
       ++iterations) {
    executor.checkpoint();
    const double next = model.step(settings.smoothing);
    moved = std::abs(next - likelihood);
    likelihood = next;
  }
  Parameters parameters = model.parameters();
  parameters["log_likelihood"] = {likelihood};
  parameters["iterations"] = {1.0 * iterations};
  return parameters;
}

inline Parameters dawid_skene(const Evidence& evidence,
                              const EmSettings& settings, Executor& executor) {
  const Patterns patterns(evidence, Patterns::Items::kAll);
  const int n_classes = table_classes(evidence);
  const int n_voters = evidence.votes.n_voters();
  Parameters parameters =
      n_classes > 0 ? run_em(ConfusionModel(patterns, n_voters, n_classes),
                             patterns.n_items(), settings, executor)
                    : run_em(AccuracyModel(patterns, evidence),
                             patterns.n_items(), settings, executor);
  parameters["n_labelled"] = {1.0 * patterns.n_labelled()};
  return parameters;
}

inline Parameters fit_dawid_skene(const Evidence& evidence, Kernel /*kernel*/,
                                  Executor& executor) {
  return dawid_skene(evidence, EmSettings(), executor);
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_DAWID_SKENE_H_
