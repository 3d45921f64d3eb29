// What the votes alone say about each voter.
//
// If voter j knows the answer with probability skill[j] and otherwise guesses
// on its own, two voters' agreement beyond chance (Cohen's kappa) is the
// product of their skills. Skills are fitted to that, and then trusted only as
// far as the panel bears the model out.
#ifndef VOTEWORTH_METHODS_SKILL_H_
#define VOTEWORTH_METHODS_SKILL_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/methods/class_shares.h"
#include "core/methods/rule.h"
#include "core/pairs/copies.h"

namespace voteworth {

// With two classes and this many distinct voters, skills keep half their
// spread.
constexpr double kVotersForHalfTrust = 16;

// How alike two voters are: 1 for copies, 0 for the panel's average pair.
struct Resemblance {
  int a;
  int b;
  double value;
};

struct Skills {
  std::vector<int> n_votes;
  std::vector<double> voice;  // 1 over the number of a voter's copies
  std::vector<double> skill;
  std::vector<double> lean;  // of ClassShares; empty without a class table
  std::vector<Resemblance> resemblances;  // of voters who vote together
  double trust = 0;
};

class SkillFit {
 public:
  SkillFit(const Evidence& evidence, Kernel kernel, Executor& executor)
      : n_voters_(evidence.votes.n_voters()),
        n_classes_(table_classes(evidence)),
        overlaps_(list_overlaps(evidence.votes, kernel, executor)) {
    const AnswerCounts counts(evidence.votes, n_classes_);
    result_.n_votes = counts.n_votes;
    mark_copies(overlaps_, result_.n_votes, n_classes_);
    result_.voice = voices(overlaps_, result_.n_votes);
    class_shares_ = ClassShares(counts, result_.voice);
    result_.lean = class_shares_.leans();
    measure_pairs();
    fit_skills(executor);
    if (unmark_skilled_pairs()) {
      result_.voice = voices(overlaps_, result_.n_votes);
      measure_pairs();
      fit_skills(executor);
    }
    shrink_skills();
    list_resemblances();
  }

  Skills take() { return std::move(result_); }

 private:
  static constexpr int kMaxSweeps = 30;
  static constexpr double kSettled = 1e-4;
  static constexpr double kLeastSkill = 0.01;

  struct Agreement {
    double chance;
    double kappa;
    double weight;  // 0 for copies, whose agreement shows no skill
  };

  void measure_pairs() {
    agreements_.clear();
    agreements_.reserve(overlaps_.size());
    pair_weight_ = 0;
    double sum = 0;
    for (const Overlap& pair : overlaps_) {
      const double chance = class_shares_.chance(pair.a, pair.b);
      const double observed = static_cast<double>(pair.agreed) / pair.common;
      const double kappa = (observed - chance) / (1 - chance);
      const double weight = pair.copies ? 0
                                        : pair.common * result_.voice[pair.a] *
                                              result_.voice[pair.b];
      agreements_.push_back({chance, kappa, weight});
      pair_weight_ += weight;
      sum += weight * kappa;
    }
    const double least = kLeastSkill * kLeastSkill;
    mean_kappa_ =
        std::clamp(pair_weight_ > 0 ? sum / pair_weight_ : 0, least, 1 - least);
  }

  // Least squares. All voters move at once, so their order doesn't matter,
  // and half way, so that the sweeps don't swing.
  void fit_skills(Executor& executor) {
    const double average = std::sqrt(mean_kappa_);
    std::vector<double>& skill = result_.skill;
    skill.assign(n_voters_, average);
    double moved = 1;
    for (int sweep = 0; sweep < kMaxSweeps && moved > kSettled; ++sweep) {
      executor.checkpoint();
      moved = 0;
      std::vector<double> top(n_voters_);
      std::vector<double> bottom(n_voters_);
      for (std::size_t at = 0; at < overlaps_.size(); ++at) {
        const Agreement& pair = agreements_[at];
        const auto add = [&](int voter, int other) {
          top[voter] += pair.weight * skill[other] * pair.kappa;
          bottom[voter] += pair.weight * skill[other] * skill[other];
        };
        add(overlaps_[at].a, overlaps_[at].b);
        add(overlaps_[at].b, overlaps_[at].a);
      }
      for (int voter = 0; voter < n_voters_; ++voter) {
        if (bottom[voter] == 0) continue;
        const double n = result_.n_votes[voter];
        const double aim =
            (n * top[voter] / bottom[voter] + kPriorVotes * average) /
            (n + kPriorVotes);
        const double next =
            std::clamp((skill[voter] + aim) / 2, kLeastSkill, 1 - kLeastSkill);
        moved = std::max(moved, std::abs(next - skill[voter]));
        skill[voter] = next;
      }
    }
  }

  // Two voters whom the others show to be very good are bound to agree, and
  // are no copies for that. Returns whether there were any.
  bool unmark_skilled_pairs() {
    bool any = false;
    for (std::size_t at = 0; at < overlaps_.size(); ++at) {
      Overlap& pair = overlaps_[at];
      const double expected = 1 - result_.skill[pair.a] * result_.skill[pair.b];
      const double observed = 1 - agreements_[at].kappa;
      if (pair.copies && observed > copy_disagreement(n_classes_) * expected) {
        pair.copies = false;
        any = true;
      }
    }
    return any;
  }

  // The variance that sampling the items gives a pair's kappa.
  double kappa_variance(std::size_t at, double kappa) const {
    const double room = 1 - agreements_[at].chance;
    const double agree = agreements_[at].chance + room * kappa;
    return agree * (1 - agree) / (room * room * overlaps_[at].common);
  }

  // Weak voters and skewed classes give small kappas, whose noise alone spreads
  // the skills. So this tests whether the voters' mean kappas differ. It is 0
  // up to two standard deviations of that chi-square, and soon near 1 beyond.
  double clearness(double n_distinct) const {
    std::vector<double> excess(n_voters_);
    std::vector<double> variance(n_voters_);
    for (std::size_t at = 0; at < overlaps_.size(); ++at) {
      const Agreement& pair = agreements_[at];
      const double sampling =
          pair.weight * pair.weight * kappa_variance(at, mean_kappa_);
      const auto add = [&](int voter, int other) {
        excess[voter] += pair.weight * (pair.kappa - mean_kappa_);
        // Copies share their noise.
        variance[voter] += sampling / result_.voice[other];
      };
      add(overlaps_[at].a, overlaps_[at].b);
      add(overlaps_[at].b, overlaps_[at].a);
    }
    double statistic = 0;
    for (int voter = 0; voter < n_voters_; ++voter) {
      if (variance[voter] == 0) continue;
      statistic += result_.voice[voter] * excess[voter] * excess[voter] /
                   variance[voter];
    }
    const double luck = std::max(n_distinct - 2, 1.0) *
                        (1 + 2 * std::sqrt(2 / std::max(n_distinct - 1, 1.0)));
    return statistic > luck ? 1 - std::pow(luck / statistic, 2) : 0;
  }

  // The variance of kappa that neither skill nor sampling explains, which is
  // the trace of shared errors.
  double misfit(double n_distinct) const {
    double sum = 0;
    for (std::size_t at = 0; at < overlaps_.size(); ++at) {
      const Overlap& overlap = overlaps_[at];
      const Agreement& pair = agreements_[at];
      if (pair.weight == 0) continue;
      const double fitted = result_.skill[overlap.a] * result_.skill[overlap.b];
      const double residual = pair.kappa - fitted;
      sum += pair.weight / pair_weight_ *
             (residual * residual - kappa_variance(at, fitted));
    }
    // The skills use up a degree of freedom each.
    const double inflation =
        n_distinct > 3.5 ? (n_distinct - 1) / (n_distinct - 3) : 1;
    return std::max(sum, 0.0) * inflation;
  }

  // Shared errors can also pass for skill without any misfit: most easily
  // among few voters, and among few classes, where wrong answers coincide.
  double testability(double n_distinct) const {
    const double coincide = class_shares_.coincidence();
    return n_distinct /
           (n_distinct + kVotersForHalfTrust * coincide * coincide);
  }

  void shrink_skills() {
    double total = 0;
    double mean = 0;
    double spread = 0;
    const auto counted_votes = [&](int voter) {
      return result_.voice[voter] * result_.n_votes[voter];
    };
    for (int voter = 0; voter < n_voters_; ++voter)
      total += counted_votes(voter);
    if (total == 0) return;
    for (int voter = 0; voter < n_voters_; ++voter) {
      mean += counted_votes(voter) / total * result_.skill[voter];
    }
    for (int voter = 0; voter < n_voters_; ++voter) {
      const double gap = result_.skill[voter] - mean;
      spread += counted_votes(voter) / total * gap * gap;
    }
    const double n_distinct = count_distinct(result_.voice, result_.n_votes);
    const double noise = misfit(n_distinct) / (mean * mean) + kTieTolerance;
    result_.trust = testability(n_distinct) * spread / (spread + noise) *
                    clearness(n_distinct);
    for (double& skill : result_.skill) {
      skill = mean + result_.trust * (skill - mean);
    }
  }

  void list_resemblances() {
    const std::vector<int>& n_votes = result_.n_votes;
    for (std::size_t at = 0; at < overlaps_.size(); ++at) {
      const Overlap& pair = overlaps_[at];
      if (!vote_together(pair, n_votes)) continue;
      const double shared =
          pair.common / std::sqrt(1.0 * n_votes[pair.a] * n_votes[pair.b]);
      const double excess =
          (agreements_[at].kappa - mean_kappa_) / (1 - mean_kappa_);
      result_.resemblances.push_back(
          {pair.a, pair.b, shared * std::max(excess, -1.0)});
    }
  }

  int n_voters_;
  int n_classes_;
  std::vector<Overlap> overlaps_;
  std::vector<Agreement> agreements_;  // one for each overlap
  ClassShares class_shares_;
  double pair_weight_ = 0;
  double mean_kappa_ = 0;
  Skills result_;
};

inline Skills estimate_skills(const Evidence& evidence, Kernel kernel,
                              Executor& executor) {
  return SkillFit(evidence, kernel, executor).take();
}

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SKILL_H_
