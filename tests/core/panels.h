// Seeded random panels of awkward sizes, and the harness that checks them.
#ifndef VOTEWORTH_TESTS_PANELS_H_
#define VOTEWORTH_TESTS_PANELS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "core/analysis/cross_validation.h"
#include "core/base/random.h"
#include "core/base/votes.h"
#include "core/methods/rule.h"

namespace voteworth::test {

constexpr std::array kThreadCounts{1, 2, 5};

struct Recipe {
  Shape shape;
  double fill;      // the share of cells that hold a vote
  double labelled;  // the share of items that have gold
  bool open;
};

// Holds the same votes in a plain table and in both of the core's layouts.
class Panel {
 public:
  Panel(const Recipe& recipe, std::uint64_t seed) : recipe_(recipe) {
    Random random(seed, 0);
    for (int item = 0; item < n_items(); ++item) draw_item(random);
    for (int voter = 0; voter < n_voters(); ++voter) {
      for (int item = 0; item < n_items(); ++item) {
        cells_.push_back(static_cast<std::uint8_t>(answer(item, voter)));
      }
    }
    // Spare capacity would hide an overrun from AddressSanitizer.
    cells_.shrink_to_fit();
    for (auto* list : {&start_, &voter_, &listed_}) list->shrink_to_fit();
  }

  const Recipe& recipe() const { return recipe_; }
  int n_items() const { return recipe_.shape.n_items; }
  int n_voters() const { return recipe_.shape.n_voters; }
  int n_answers() const { return recipe_.shape.n_answers; }
  std::size_t n_votes() const { return voter_.size(); }
  int answer(int item, int voter) const { return table_[item][voter]; }
  const std::vector<int>& gold() const { return gold_; }

  std::vector<Votes> layouts() const {
    std::vector<Votes> all{Votes::sparse(recipe_.shape, start_.data(),
                                         voter_.data(), listed_.data())};
    if (n_answers() <= kMaxByteAnswer) {
      all.push_back(Votes::dense(recipe_.shape, cells_.data()));
    }
    return all;
  }

  // Voters come three to a source.
  Evidence evidence(const Votes& votes) const {
    std::vector<int> source;
    std::vector<int> name_rank;
    for (int voter = 0; voter < n_voters(); ++voter) {
      source.push_back(voter / 3);
      name_rank.push_back(n_voters() - 1 - voter);
    }
    return {votes, gold_, source, name_rank, recipe_.open};
  }

  std::string describe() const {
    std::ostringstream text;
    text << n_items() << " items, " << n_voters() << " voters, " << n_answers()
         << " answers, fill " << recipe_.fill << ", labelled "
         << recipe_.labelled << (recipe_.open ? ", open" : ", closed");
    return text.str();
  }

 private:
  // Voters give the truth, a decoy that they share, or any answer. The first
  // voter never abstains on a fairly full panel, which the counter exploits.
  void draw_item(Random& random) {
    const auto any = [&] {
      return 1 + static_cast<int>(random.below(n_answers()));
    };
    const int truth = any();
    const int decoy = any();
    gold_.push_back(random.uniform() < recipe_.labelled ? truth : kNoAnswer);
    std::vector<int>& row = table_.emplace_back(n_voters(), kNoAnswer);
    for (int voter = 0; voter < n_voters(); ++voter) {
      const bool always = voter == 0 && recipe_.fill > 0.5;
      if (!always && random.uniform() >= recipe_.fill) continue;
      const double luck = random.uniform();
      row[voter] = luck < 0.5 ? truth : luck < 0.75 ? decoy : any();
      voter_.push_back(voter);
      listed_.push_back(row[voter]);
    }
    start_.push_back(static_cast<int>(voter_.size()));
  }

  Recipe recipe_;
  std::vector<std::vector<int>> table_;
  std::vector<int> gold_;
  std::vector<std::uint8_t> cells_;
  std::vector<int> start_{0};
  std::vector<int> voter_;
  std::vector<int> listed_;
};

// Sizes lie on both sides of the core's words, vectors, tiles and blocks.
inline Recipe draw_recipe(std::uint64_t seed, double max_pair_items) {
  constexpr std::array kItems{1,    2,    3,    15,   17,   63,   64,
                              65,   511,  512,  513,  1023, 1024, 1025,
                              4097, 7679, 7680, 7681, 8193, 15361};
  constexpr std::array kVoters{1, 2, 3, 4, 7, 8, 9, 17, 40, 255, 256, 257};
  constexpr std::array kAnswers{1,  2,  2,   3,   4,   5,   8,
                                32, 33, 128, 255, 256, 1500};
  constexpr std::array kFills{1.0, 1.0, 0.9, 0.4, 0.1, 0.01};
  constexpr std::array kLabelled{1.0, 0.5, 0.05, 0.0};
  Random random(seed, 1);
  const auto pick = [&](const auto& values) {
    return values[random.below(values.size())];
  };
  while (true) {
    const Shape shape{pick(kItems), pick(kVoters), pick(kAnswers)};
    if (1.0 * shape.n_items * shape.n_voters * shape.n_voters <=
        max_pair_items) {
      return {shape, pick(kFills), pick(kLabelled), random.below(3) == 0};
    }
  }
}

inline bool are_shares(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double value) {
    return 0 <= value && value <= 1 + 1e-9;
  });
}

// The labelled items alternate between two folds.
inline Folds two_folds(const Evidence& evidence) {
  Folds folds(1);
  int n_labelled = 0;
  for (const int gold : evidence.gold) {
    folds[0].push_back(gold == kNoAnswer ? kAlwaysTrain : 1 + n_labelled++ % 2);
  }
  return folds;
}

inline void expect(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("not true: " + claim);
}

// Runs check(panel) on n_panels panels, and gives the program's exit status.
template <typename Check>
int check_panels(int n_panels, double max_pair_items, const Check& check) {
  int n_failed = 0;
  for (int seed = 0; seed < n_panels; ++seed) {
    const Panel panel(draw_recipe(seed, max_pair_items), seed);
    try {
      check(panel);
    } catch (const std::exception& problem) {
      std::cerr << "Seed " << seed << " (" << panel.describe()
                << "): " << problem.what() << '\n';
      ++n_failed;
    }
  }
  std::cout << n_panels - n_failed << " of " << n_panels << " panels pass\n";
  return n_failed == 0 ? 0 : 1;
}

}  // namespace voteworth::test

#endif  // VOTEWORTH_TESTS_PANELS_H_
