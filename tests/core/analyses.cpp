// Checks the analyses of the labelled items: influence, the Condorcet curves,
// resampled totals and the covariance of slices.
#include <cmath>
#include <cstddef>
#include <vector>

#include "core/analysis/condorcet.h"
#include "core/analysis/influence.h"
#include "core/analysis/slice_covariance.h"
#include "core/resample/bootstrap.h"
#include "core/resample/count_effects.h"
#include "panels.h"

namespace voteworth::test {
namespace {

using Units = std::vector<std::vector<int>>;

// The labelled items, three to a unit.
Units labelled_units(const Panel& panel) {
  Units units;
  for (int item = 0; item < panel.n_items(); ++item) {
    if (panel.gold()[item] == kNoAnswer) continue;
    if (units.empty() || units.back().size() == 3) units.emplace_back();
    units.back().push_back(item);
  }
  return units;
}

// run(executor) must give the same shares on one thread and on many.
template <typename Run>
void expect_steady_shares(const char* claim, const Run& run) {
  Executor alone(kThreadCounts.front());
  Executor many(kThreadCounts.back());
  const std::vector<double> shares = run(alone);
  expect(are_shares(shares) && shares == run(many), claim);
}

void check_influence(const Panel& panel, const Votes& votes,
                     const Units& units) {
  Executor executor;
  const auto influence = voter_influence(votes, panel.gold(), units, executor);
  for (int voter = 0; voter < panel.n_voters(); ++voter) {
    int n_right = 0;
    for (int item = 0; item < panel.n_items(); ++item) {
      const int gold = panel.gold()[item];
      if (gold != kNoAnswer && panel.answer(item, voter) == gold) ++n_right;
    }
    expect(influence[voter].right.y == n_right, "a plain count of right votes");
  }
}

void check_resamples(Evidence evidence, const Units& units) {
  const Bootstrap bootstrap{static_cast<int>(units.size()), 6, units.size()};
  std::vector<int> items;
  for (const auto& unit : units)
    items.insert(items.end(), unit.begin(), unit.end());
  evidence.weight.resize(evidence.gold.size());
  for (const int item : items) evidence.weight[item] = 0.5 + item % 3;
  const Condorcet condorcet(evidence, items);
  Executor executor;
  const Condorcet::Curves curves = condorcet.curves(bootstrap.seed, executor);
  expect(are_shares(curves.real) && are_shares(curves.independent),
         "the Condorcet curves are accuracies");
  const PairStudy study{
      evidence.gold, {}, evidence.source, {Measure::kPhi}, true};
  for (const PairSums& effect :
       count_effects(evidence.votes, study, evidence.weight, executor)) {
    expect(std::isfinite(effect.same_source + effect.cross_source),
           "each item has a finite effect");
  }
  // Two columns in two versions, each of which adds up to 1.
  const std::vector<double> sums(4 * units.size(), 1.0 / bootstrap.n_units);
  expect_steady_shares("resampled totals are steady", [&](Executor& own) {
    return resample_totals({sums.data(), 2, 2}, bootstrap, own);
  });
}

// With two slices, the covariance is a plain sum over the units.
void check_slices(const Panel& panel) {
  const int n_units = panel.n_items() / 3 + 2;
  std::vector<double> part;
  std::vector<int> slice;
  std::vector<int> unit;
  std::vector<std::vector<double>> sums(n_units, std::vector<double>(2));
  for (int item = 0; item < panel.n_items(); ++item) {
    part.push_back(panel.gold()[item]);
    slice.push_back(item % 2);
    unit.push_back(item % n_units);
    sums[unit.back()][slice.back()] += part.back();
  }
  double product = 0;
  for (const std::vector<double>& sum : sums) product += sum[0] * sum[1];
  const auto covariance = slice_covariance(part, slice, 2, unit, n_units);
  expect(covariance[1] == product && covariance[2] == product,
         "a plain sum of the slices' products");
}

void check_panel(const Panel& panel) {
  check_slices(panel);
  const Units units = labelled_units(panel);
  if (units.empty()) return;
  for (const Votes& votes : panel.layouts()) {
    const Evidence evidence = panel.evidence(votes);
    check_influence(panel, votes, units);
    check_resamples(evidence, units);
  }
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(80, 3e4, voteworth::test::check_panel);
}
