// Checks the voters' scorecards and the sums behind the panel's agreement.
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "core/analysis/agreement.h"
#include "core/analysis/peers.h"
#include "core/analysis/scorecard.h"
#include "panels.h"

namespace voteworth::test {
namespace {

void check_cards(const Panel& panel, const Votes& votes) {
  Executor executor(kThreadCounts.back());
  std::vector<int> unit(panel.n_items());
  for (int item = 0; item < panel.n_items(); ++item) unit[item] = item % 7;
  const LabelledVotes labelled(votes, panel.gold(), unit, executor);
  const auto answers = answer_cards(labelled, panel.n_answers(), executor);
  std::vector<int> source(panel.n_voters());
  for (int voter = 0; voter < panel.n_voters(); ++voter)
    source[voter] = voter % 3;
  for (const RatioSums& sums :
       peer_sums(votes, unit, source, panel.n_answers(), executor)) {
    expect(0 <= sums.y && sums.y <= sums.n, "a figure among peers is a share");
  }
  for (int voter = 0; voter < panel.n_voters(); ++voter) {
    double n_right = 0;
    for (int item = 0; item < panel.n_items(); ++item) {
      const int gold = panel.gold()[item];
      if (gold != kNoAnswer && panel.answer(item, voter) == gold) ++n_right;
    }
    expect(answers[voter].right.y == n_right, "a plain count of right votes");
    for (const ClassCard& own : answers[voter].classes) n_right -= own.recall.y;
    expect(n_right == 0, "each right vote is in one class");
  }
}

void check_panel(const Panel& panel) {
  std::vector<double> values(panel.n_answers());
  std::iota(values.begin(), values.end(), 0.5);
  for (const Votes& votes : panel.layouts()) {
    check_cards(panel, votes);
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
