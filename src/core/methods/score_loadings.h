// What the voters' correlations say of them, without gold: a one-factor model
// in which a family of similar voters counts about once.
#ifndef VOTEWORTH_METHODS_SCORE_LOADINGS_H_
#define VOTEWORTH_METHODS_SCORE_LOADINGS_H_

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/base/parallel.h"
#include "core/methods/score_rule.h"

namespace voteworth {

// For each pair of different voters, over the items that both scored.
struct ScoreProducts {
  Eigen::MatrixXd sum;
  Eigen::MatrixXd count;

  ScoreProducts(const std::vector<ScoreRow>& rows, int n_voters,
                Executor& executor)
      : sum(Eigen::MatrixXd::Zero(n_voters, n_voters)), count(sum) {
    std::vector<const ScoreRow*> complete;
    for (const ScoreRow& row : rows) {
      if (static_cast<int>(row.size()) == n_voters) {
        complete.push_back(&row);
        continue;
      }
      if (row.size() > 100) executor.checkpoint();
      for (auto a = row.begin(); a != row.end(); ++a) {
        for (auto b = row.begin(); b != a; ++b) {
          sum(b->voter, a->voter) += a->value * b->value;
          ++count(b->voter, a->voter);
        }
      }
    }
    add_complete(complete, executor);
    for (int a = 1; a < n_voters; ++a) {
      sum.row(a).head(a) = sum.col(a).head(a).transpose();
      count.row(a).head(a) = count.col(a).head(a).transpose();
    }
  }

  // Rows without a gap go in blocks, as matrix products.
  void add_complete(const std::vector<const ScoreRow*>& rows,
                    Executor& executor) {
    constexpr std::size_t kBlock = 128;
    for (std::size_t first = 0; first < rows.size(); first += kBlock) {
      executor.checkpoint();
      const auto size =
          static_cast<Eigen::Index>(std::min(kBlock, rows.size() - first));
      Eigen::MatrixXd block(size, sum.cols());
      for (Eigen::Index at = 0; at < size; ++at) {
        for (const Score& score : *rows[first + at]) {
          block(at, score.voter) = score.value;
        }
      }
      sum.triangularView<Eigen::Upper>() += block.transpose() * block;
    }
    count.array() += static_cast<double>(rows.size());
    sum.diagonal().setZero();
    count.diagonal().setZero();
  }

  // Lets a pair count for less the more alike its voters are.
  void discount_alike() {
    for (Eigen::Index at = 0; at < sum.size(); ++at) {
      const double correlation = sum(at) / std::max(count(at), 1.0);
      const double apart = std::max(1 - correlation * correlation, 0.0);
      sum(at) *= apart * apart * apart;
      count(at) *= apart * apart * apart;
    }
  }
};

// 1 over the number of voters like each one, itself included. Another counts
// by the fourth power of their correlation, less what chance would give.
inline Eigen::ArrayXd find_voices(const ScoreProducts& products) {
  const auto count = products.count.array().max(1);
  const auto squared = (products.sum.array() / count).square().min(1);
  return 1 / (1 + (squared - 1 / count).max(0).square().colwise().sum())
                 .transpose();
}

// The signs of the first principal component. `varies` is 1 or 0.
inline Eigen::ArrayXd first_signs(const ScoreProducts& products,
                                  const Eigen::ArrayXd& varies,
                                  const std::vector<int>& name_rank) {
  const double most = std::max(products.count.maxCoeff(), 1.0);
  // An uneven start, as an even one is blind to two opposite camps.
  Eigen::VectorXd component = varies;
  for (Eigen::Index voter = 0; voter < varies.size(); ++voter) {
    component[voter] *= 1 + 0.1 / (1 + name_rank[voter]);
  }
  for (int step = 0; step < 40; ++step) {
    component = (component + products.sum * component / most).normalized();
  }
  if (component.sum() < 0) component = -component;
  const double doubt = -0.25 * component.cwiseAbs().maxCoeff();
  return (component.array() < doubt).select(-varies, varies);
}

// Each voter's correlation with what all have in common, by least squares on
// the pairs' correlations, from the `signs` on.
inline Eigen::ArrayXd find_loadings(const ScoreProducts& products,
                                    const Eigen::ArrayXd& voice,
                                    const Eigen::ArrayXd& signs) {
  const auto over_pairs = [](const Eigen::MatrixXd& pairs,
                             const Eigen::ArrayXd& by) -> Eigen::ArrayXd {
    return (pairs * by.matrix()).array();
  };
  // Ten damped steps settle a clear factor, and stop short of choosing between
  // two unrelated camps.
  Eigen::ArrayXd loading = signs / 2;
  for (int step = 0; step < 10; ++step) {
    const Eigen::ArrayXd fitted =
        over_pairs(products.sum, voice * loading) /
        (1 + over_pairs(products.count, voice * loading.square()));
    loading = (loading + fitted.max(-1).min(1)) / 2;
  }
  // Signs and differences that sampling could explain are shrunk away.
  const Eigen::ArrayXd noise =
      1 / (1 + over_pairs(products.count, loading.square()));
  const Eigen::ArrayXd varies = signs.abs();
  const Eigen::ArrayXd doubt =
      (4 * noise.sqrt()).max(0.2 * loading.abs().maxCoeff());
  const Eigen::ArrayXd sign = (loading < -doubt).select(-varies, varies);
  loading *= sign;
  const double n_varying = std::max(varies.sum(), 1.0);
  const double mean = std::max(loading.sum() / n_varying, 0.05);
  const double spread = std::max(
      (varies * ((loading - mean).square() - 3 * noise)).sum() / n_varying,
      0.0);
  // A loading keeps its sign, which equal weights take up.
  return sign * (mean + (loading - mean) * spread / (spread + noise)).max(1e-3);
}

// The least size of each voter's loading. Voters whom the factor leaves out,
// but who agree with each other, are a second camp that may as well be right.
inline Eigen::ArrayXd second_camp(const ScoreProducts& products,
                                  const Eigen::ArrayXd& loading) {
  const double top = std::max(loading.abs().maxCoeff(), 1e-9);
  const Eigen::ArrayXd outside = (1 - 2 * loading.abs() / top).max(0);
  Eigen::ArrayXd least(loading.size());
  for (Eigen::Index voter = 0; voter < loading.size(); ++voter) {
    const Eigen::ArrayXd count = products.count.col(voter).array().max(1);
    const auto correlation = products.sum.col(voter).array() / count;
    least[voter] =
        (correlation * outside * outside[voter] - 3 / count.sqrt()).maxCoeff();
  }
  return (2 * least.max(0).sqrt()).min(top);
}

// From 0, where chance could explain all the voters' correlations, to 1.
inline double clarity(const ScoreProducts& products) {
  const auto n_pairs =
      static_cast<double>((products.sum.array() != 0).count()) / 2;
  const double chi_square =
      (products.sum.array().square() / products.count.array().max(1)).sum() / 2;
  const double by_chance = n_pairs + 3 * std::sqrt(2 * n_pairs);
  return std::clamp(chi_square / std::max(by_chance, 1.0) - 1, 0.0, 1.0);
}

// Three guesses at the weights, each with a mean size of at most 1.
struct AgreementWeights {
  // Voters who agree are good.
  Eigen::ArrayXd trusting;
  // Voters who agree closely share their errors.
  Eigen::ArrayXd wary;
  // 1, or -1 for a voter that runs against most others.
  Eigen::ArrayXd equal;
  // The variance of the common factor that all the votes leave unexplained.
  double unexplained;

  AgreementWeights(ScoreProducts products, const Eigen::ArrayXd& varies,
                   const std::vector<int>& name_rank) {
    const Eigen::ArrayXd voice = find_voices(products);
    const Eigen::ArrayXd loading = find_loadings(
        products, voice, first_signs(products, varies, name_rank));
    const Eigen::ArrayXd signs = loading.sign();
    const Eigen::ArrayXd least = second_camp(products, loading);
    const double clear = clarity(products);
    const auto weigh = [&](const Eigen::ArrayXd& own) -> Eigen::ArrayXd {
      const Eigen::ArrayXd weight =
          own.sign() * voice.sqrt() * own.abs().max(least).square();
      const double scale = varies.sum() / std::max(weight.abs().sum(), 1e-30);
      return clear * scale * weight + (1 - clear) * varies;
    };
    trusting = weigh(loading);
    equal = clear * signs + (1 - clear) * varies;
    const Eigen::ArrayXd squared = loading.square().min(0.9);
    unexplained =
        std::min(1 / (1 + (voice * squared / (1 - squared)).sum()), 0.9);
    products.discount_alike();
    wary = weigh(find_loadings(products, voice, signs));
  }

  // Without gold nothing tells which guess is right.
  Eigen::ArrayXd blend() const {
    return 0.45 * trusting + 0.25 * wary + 0.3 * equal;
  }
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_LOADINGS_H_
