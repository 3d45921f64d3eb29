// Checks the voters' scorecards and the sums behind the panel's agreement.
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/analysis/agreement.h"
#include "core/analysis/scorecard.h"
#include "panels.h"

namespace voteworth::test {
namespace {

void check_cards(const Panel& panel, const Votes& votes,
                 const std::vector<double>& values) {
  Executor executor(kThreadCounts.back());
  std::vector<int> unit(panel.n_items());
  for (int item = 0; item < panel.n_items(); ++item) unit[item] = item % 7;
  const LabelledVotes labelled(votes, panel.gold(), unit, executor);
  const auto answers = answer_cards(labelled, panel.n_answers(), executor);
  const auto scores = score_cards(labelled, values.data(), executor);
  for (int voter = 0; voter < panel.n_voters(); ++voter) {
    double n_right = 0;
    for (int item = 0; item < panel.n_items(); ++item) {
      const int gold = panel.gold()[item];
      if (gold != kNoAnswer && panel.answer(item, voter) == gold) ++n_right;
    }
    expect(answers[voter].right.y == n_right, "a plain count of right votes");
    for (const ClassCard& own : answers[voter].classes) n_right -= own.recall.y;
    expect(n_right == 0, "each right vote is in one class");
    for (const auto& own : {scores[voter].pearson, scores[voter].spearman}) {
      expect(std::isnan(own.estimate) || std::abs(own.estimate) < 1 + 1e-9,
             "a correlation is at most 1");
    }
  }
}

void check_panel(const Panel& panel) {
  std::vector<double> values(panel.n_answers());
  std::iota(values.begin(), values.end(), 0.5);
  for (const Votes& votes : panel.layouts()) {
    check_cards(panel, votes, values);
    Executor executor;
    expect(are_shares(answer_agreement(votes, executor).differing),
           "differing pairs are a share");
    const auto total = score_agreement(votes, values.data(), executor).total;
    expect(std::abs(std::accumulate(total.begin(), total.end(), 0.0)) < 1e-3,
           "centred scores add up to 0");
  }
}

}  // namespace
}  // namespace voteworth::test

int main() {
  return voteworth::test::check_panels(80, 3e4, voteworth::test::check_panel);
}
