// Checks encoding, pluralities, pair counts and their resampling against plain
// loops, in each layout, with each kernel and on several threads.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/base/plurality.h"
#include "core/encode/cells.h"
#include "core/encode/long_table.h"
#include "core/pairs/pair_counts.h"
#include "core/resample/resample_pairs.h"
#include "panels.h"

namespace voteworth::test {
namespace {

std::vector<int> plain_plurality(const Panel& panel) {
  std::vector<int> winners(panel.n_items(), kNoAnswer);
  for (int item = 0; item < panel.n_items(); ++item) {
    std::map<int, int> counts;
    for (int voter = 0; voter < panel.n_voters(); ++voter) {
      ++counts[panel.answer(item, voter)];
    }
    int most = 0;
    for (const auto& [answer, count] : counts) {
      if (answer == kNoAnswer || count <= most) continue;
      most = count;
      winners[item] = answer;
    }
  }
  return winners;
}

// Each item counts weights[item] times.
std::vector<PairCounts> plain_counts(const Panel& panel,
                                     const std::vector<int>& reference,
                                     const std::vector<int>& weights) {
  std::vector<PairCounts> table;
  for (int a = 0; a < panel.n_voters(); ++a) {
    for (int b = a + 1; b < panel.n_voters(); ++b) {
      PairCounts& counts = table.emplace_back();
      for (int item = 0; item < panel.n_items(); ++item) {
        const int x = panel.answer(item, a);
        const int y = panel.answer(item, b);
        const int right = reference[item];
        if (x == kNoAnswer || y == kNoAnswer || right == kNoAnswer) continue;
        const auto times = [&](bool holds) {
          return holds ? weights[item] : 0;
        };
        counts.common += times(true);
        counts.wrong_a += times(x != right);
        counts.wrong_b += times(y != right);
        counts.both += times(x != right && y != right);
        counts.same += times(x != right && x == y);
      }
    }
  }
  return table;
}

bool same_counts(const PairCounts& x, const PairCounts& y) {
  return std::tie(x.common, x.wrong_a, x.wrong_b, x.both, x.same) ==
         std::tie(y.common, y.wrong_a, y.wrong_b, y.both, y.same);
}

// Calls check(votes, kernel, executor). The thread counts take turns, so that
// over the panels each meets every layout and kernel.
template <typename Check>
void for_each_path(const Panel& panel, const Check& check) {
  std::size_t turn = panel.n_votes();
  for (const Votes& votes : panel.layouts()) {
    for (const Kernel& kernel : available_kernels()) {
      Executor executor(kThreadCounts[turn++ % kThreadCounts.size()]);
      check(votes, kernel, executor);
    }
  }
}

void check_counts(const Panel& panel, const std::vector<int>& reference) {
  const std::vector<PairCounts> expected =
      plain_counts(panel, reference, std::vector<int>(panel.n_items(), 1));
  for_each_path(
      panel, [&](const Votes& votes, Kernel kernel, Executor& executor) {
        const auto counts = count_pairs(votes, reference, kernel, executor);
        expect(std::equal(counts.begin(), counts.end(), expected.begin(),
                          expected.end(), same_counts),
               std::string("plain pair counts with kernel ") + kernel.name);
      });
}

// Each measure's sum over the pairs, resample after resample.
std::vector<double> plain_sums(const Panel& panel, const PairStudy& study,
                               const Bootstrap& bootstrap) {
  std::vector<double> sums;
  std::vector<std::uint8_t> times;
  for (int resample = 0; resample < bootstrap.n_resamples; ++resample) {
    bootstrap.draw(resample, times);
    std::vector<int> weights(study.unit);
    for (int& weight : weights) weight = times[weight];
    const auto table = plain_counts(panel, study.reference, weights);
    for (const Measure measure : study.measures) {
      double& sum = sums.emplace_back();
      for (const PairCounts& counts : table) {
        const Terms terms = measure_terms(measure, counts);
        if (terms.is_defined()) sum += terms.value();
      }
    }
  }
  return sums;
}

// Centring within classes has no plain form here, so paths must just agree.
void check_resamples(const Panel& panel, bool by_class) {
  PairStudy study;
  study.reference = panel.gold();
  for (int item = 0; item < panel.n_items(); ++item) {
    study.unit.push_back(item / 2);
  }
  study.source = panel.evidence(panel.layouts()[0]).source;
  study.measures = {Measure::kAgreement, Measure::kRate, Measure::kPhi};
  study.by_class = by_class;
  const Bootstrap bootstrap{study.unit.back() + 1, 2, panel.n_votes()};
  std::vector<double> expected;
  if (!by_class) expected = plain_sums(panel, study, bootstrap);
  for_each_path(panel, [&](const Votes& votes, Kernel kernel,
                           Executor& executor) {
    std::size_t at = 0;
    for (const PairSums& sums :
         resample_pairs(votes, study, bootstrap, kernel, executor)) {
      const double sum = sums.same_source + sums.cross_source;
      if (at == expected.size()) expected.push_back(sum);
      expect(std::abs(sum - expected[at++]) < 1e-6,
             std::string("plain resampled sums with kernel ") + kernel.name);
    }
  });
}

void check_encoding(const Panel& panel, Executor& executor) {
  std::vector<double> cells;
  for (int voter = 0; voter < panel.n_voters(); ++voter) {
    for (int item = 0; item < panel.n_items(); ++item) {
      cells.push_back(panel.answer(item, voter));
    }
  }
  const Grid<double> grid{cells.data(),
                          static_cast<std::size_t>(panel.n_items()),
                          static_cast<std::size_t>(panel.n_voters())};
  const std::vector<std::size_t> distinct = distinct_cells(grid, executor);
  if (panel.n_answers() > kMaxByteAnswer) return;
  std::vector<std::uint8_t> codes(distinct.size());
  std::transform(distinct.begin(), distinct.end(), codes.begin(),
                 [&](std::size_t at) { return cells[at]; });
  std::vector<std::uint8_t> bytes(cells.size());
  encode_cells(grid, distinct, codes, bytes.data(), executor);
  expect(std::equal(bytes.begin(), bytes.end(), cells.begin()),
         "each cell has its value's code");
}

void check_long_table(const Panel& panel) {
  std::vector<int> item;
  std::vector<int> voter;
  std::vector<double> ids;
  for (int own = panel.n_voters(); own > 0; --own) {
    for (int at = 1; at <= panel.n_items(); ++at) {
      item.push_back(at);
      voter.push_back(own);
      ids.push_back(at);
    }
  }
  std::vector<int> numbers(ids.size());
  const std::vector<int> first =
      number_values(Grid<double>{ids.data(), ids.size(), 1}, numbers.data());
  expect(numbers == item, "values are numbered as they appear");
  const OwnedCodes owned = codes_by_owner(first, 0, item.data(), item.data(),
                                          item.size(), panel.n_items());
  expect(owned.code == first, "each owner has the code of its rows");
  for (const bool repeated : {false, true}) {
    expect(has_repeats(item.data(), voter.data(), item.size(), panel.n_items(),
                       panel.n_voters()) == repeated,
           "a repeated row is found");
    item.push_back(item.front());
    voter.push_back(voter.front());
  }
}

void check_panel(const Panel& panel) {
  check_long_table(panel);
  const std::vector<int> winners = plain_plurality(panel);
  for (const int n_threads : kThreadCounts) {
    Executor executor(n_threads);
    check_encoding(panel, executor);
    for (const Votes& votes : panel.layouts()) {
      votes.check(panel.n_votes());
      expect(plurality(votes, executor) == winners, "the plain plurality");
    }
  }
  check_counts(panel, winners);
  check_counts(panel, panel.gold());
  check_resamples(panel, false);
  if (panel.n_answers() <= 8) check_resamples(panel, true);
}

// Full rows are the worst case for the kernels that count in narrow lanes.
void check_full_rows(const Kernel& kernel) {
  const std::vector<Word> ones(kBlockWords, ~Word{0});
  const Word* row = ones.data();
  expect(
      kernel.count_both(row, row, kBlockWords) == kBlockItems &&
          kernel.count_same(row, row, row, row, 1, kBlockWords) == kBlockItems,
      std::string("a full block is counted by kernel ") + kernel.name);
}

}  // namespace
}  // namespace voteworth::test

int main() {
  namespace test = voteworth::test;
  const std::vector<voteworth::Kernel> kernels = voteworth::available_kernels();
  for (const auto& kernel : kernels) std::cout << kernel.name << ' ';
  return test::check_panels(150, 1.5e6, [&](const test::Panel& panel) {
    for (const auto& kernel : kernels) test::check_full_rows(kernel);
    test::check_panel(panel);
  });
}
