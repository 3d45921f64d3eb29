// Bayesian regression of standardised gold on the voters' scores. The weights
// are a multiple of one of a few guesses, plus a departure for each voter. The
// guess, the multiple and both variances are averaged over a grid.
#ifndef VOTEWORTH_METHODS_SCORE_REGRESSION_H_
#define VOTEWORTH_METHODS_SCORE_REGRESSION_H_

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace voteworth {

struct RegressionPrior {
  // Standard deviations of the part of gold that the departures explain.
  std::vector<double> departures;
  // The log odds that gold runs against the guesses.
  double log_odds_reversed;
};

struct Regression {
  Eigen::VectorXd multiples;   // by guess
  Eigen::VectorXd departures;  // by voter
  Eigen::ArrayXd leverage;     // by item
};

class ScoreRegression {
 public:
  // A row is an item, and every column is centred. Gold and the scores that
  // the guesses give have a variance of about 1.
  ScoreRegression(const Eigen::MatrixXd& scores, const Eigen::MatrixXd& guesses,
                  const Eigen::VectorXd& gold)
      : guesses_(guesses), gold_(gold) {
    if (scores.cols() > 0) {
      const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
          scores.transpose() * scores);
      axes_ = solver.eigenvectors();
      variances_ = solver.eigenvalues().array().max(0);
    }
    rotated_ = scores * axes_;
    on_gold_ = rotated_.transpose() * gold;
    on_guesses_ = rotated_.transpose() * guesses;
  }

  Regression solve(const RegressionPrior& prior) const {
    std::vector<Cell> cells;
    for (const double departure : prior.departures) {
      for (const double noise : kNoises) add_cells(departure, noise, cells);
    }
    // Averaging over the two directions would cancel the weights, so the more
    // probable one is taken.
    std::array<double, 2> log_mass{};
    for (const int reversed : {0, 1}) {
      for (const Cell& cell : cells) {
        if (cell.reversed != reversed) continue;
        log_mass[reversed] = &cell == &cells[reversed]
                                 ? cell.log_mass
                                 : add_logs(log_mass[reversed], cell.log_mass);
      }
    }
    const int reversed = log_mass[1] + prior.log_odds_reversed > log_mass[0];
    return average(cells, reversed, log_mass[reversed]);
  }

 private:
  static constexpr std::array<double, 11> kNoises{
      0.003, 0.02, 0.08, 0.17, 0.28, 0.4, 0.52, 0.64, 0.76, 0.88, 1};
  static constexpr int kMultiples = 25;

  // A point of the grid, with the multiple integrated out.
  struct Cell {
    int reversed;
    Eigen::Index guess;
    double noise;
    double ridge;
    double log_mass;
    double multiple;
    double multiple_squared;
  };

  static double add_logs(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
  }

  double n_items() const { return static_cast<double>(gold_.size()); }

  void add_cells(double departure, double noise,
                 std::vector<Cell>& cells) const {
    const double ridge = noise * std::max(variances_.sum() / n_items(), 1.0) /
                         std::max(departure * departure, 1e-12);
    const Eigen::ArrayXd shrink = 1 / (variances_ + ridge);
    const double fixed =
        -((n_items() - 1) * std::log(noise) +
          (1 + variances_ / ridge).log().sum() +
          (gold_.squaredNorm() - (shrink * on_gold_.square()).sum()) / noise) /
        2;
    using Grid = Eigen::Array<double, kMultiples, 1>;
    const Grid size = Grid::LinSpaced(0.04, 1);
    const Grid log_prior = -((size - 0.6) / 0.25).square() / 2;
    for (Eigen::Index guess = 0; guess < guesses_.cols(); ++guess) {
      const auto own = on_guesses_.col(guess).array();
      const double cross =
          guesses_.col(guess).dot(gold_) - (shrink * own * on_gold_).sum();
      const double square =
          guesses_.col(guess).squaredNorm() - (shrink * own.square()).sum();
      for (const int reversed : {0, 1}) {
        const Grid multiple = size * (1 - 2 * reversed);
        const Grid log_mass =
            log_prior + multiple * (cross - multiple * square / 2) / noise;
        const double top = log_mass.maxCoeff();
        const Grid mass = (log_mass - top).exp();
        cells.push_back({reversed, guess, noise, ridge,
                         fixed + top + std::log(mass.sum()),
                         (mass * multiple).sum() / mass.sum(),
                         (mass * multiple.square()).sum() / mass.sum()});
      }
    }
  }

  Regression average(const std::vector<Cell>& cells, int reversed,
                     double log_total) const {
    Eigen::VectorXd multiples = Eigen::VectorXd::Zero(guesses_.cols());
    Eigen::ArrayXd departures = Eigen::ArrayXd::Zero(variances_.size());
    Eigen::VectorXd mean_shrink = departures;
    double doubt = 0;
    for (const Cell& cell : cells) {
      if (cell.reversed != reversed) continue;
      const double mass = std::exp(cell.log_mass - log_total);
      const auto shrink = mass / (variances_ + cell.ridge);
      multiples[cell.guess] += mass * cell.multiple;
      departures +=
          shrink *
          (on_gold_ - cell.multiple * on_guesses_.col(cell.guess).array());
      mean_shrink.array() += shrink;
      doubt += mass * (cell.multiple_squared - cell.multiple * cell.multiple) /
               cell.noise;
    }
    // What the multiple alone can move.
    const Eigen::ArrayXd rest =
        guesses_.col(0) -
        rotated_ * mean_shrink.cwiseProduct(on_guesses_.col(0));
    const Eigen::VectorXd leverage = rotated_.cwiseAbs2() * mean_shrink;
    return {
        multiples, axes_ * departures.matrix(),
        (leverage.array() + doubt * rest.square() + 1 / n_items()).min(0.9)};
  }

  const Eigen::MatrixXd& guesses_;
  const Eigen::VectorXd& gold_;
  // The principal axes of the scores, and the rest in their terms.
  Eigen::MatrixXd axes_;
  Eigen::ArrayXd variances_;
  Eigen::MatrixXd rotated_;
  Eigen::ArrayXd on_gold_;
  Eigen::MatrixXd on_guesses_;
};

}  // namespace voteworth

#endif  // VOTEWORTH_METHODS_SCORE_REGRESSION_H_
