#include "bridge.h"
#include "core/base/plurality.h"
#include "core/base/voter_record.h"
#include "core/pairs/copies.h"
#include "core/pairs/pair_counts.h"
#include "core/pairs/pair_measures.h"
#include "core/resample/count_effects.h"
#include "core/resample/resample_pairs.h"
#include "units.h"

namespace {

// NULL stands for the plurality.
std::vector<int> as_reference(SEXP codes, const vw::Votes& votes, Run& run) {
  return Rf_isNull(codes) != 0 ? vw::plurality(votes, run.executor)
                               : as_answers(codes, votes);
}

// The counts as R holds them, whether from a panel or from a database.
class CountColumns {
 public:
  explicit CountColumns(R_xlen_t n_pairs)
      : common_(n_pairs),
        wrong_a_(n_pairs),
        wrong_b_(n_pairs),
        both_(n_pairs),
        same_(n_pairs) {}

  explicit CountColumns(const Rcpp::List& counts)
      : common_(counts["common"]),
        wrong_a_(counts["wrong_a"]),
        wrong_b_(counts["wrong_b"]),
        both_(counts["both"]),
        same_(counts["same"]) {
    vw::require(wrong_a_.size() == size() && wrong_b_.size() == size() &&
                    both_.size() == size() && same_.size() == size(),
                "the pair counts differ in length");
  }

  R_xlen_t size() const { return common_.size(); }

  vw::BasicPairCounts<double> operator()(std::size_t pair) const {
    return {common_.begin()[pair], wrong_a_.begin()[pair],
            wrong_b_.begin()[pair], both_.begin()[pair], same_.begin()[pair]};
  }

  void set(std::size_t pair, const vw::PairCounts& counts) {
    common_.begin()[pair] = counts.common;
    wrong_a_.begin()[pair] = counts.wrong_a;
    wrong_b_.begin()[pair] = counts.wrong_b;
    both_.begin()[pair] = counts.both;
    same_.begin()[pair] = counts.same;
  }

  Rcpp::List as_list() const {
    return Rcpp::List::create(
        Rcpp::Named("common") = common_, Rcpp::Named("wrong_a") = wrong_a_,
        Rcpp::Named("wrong_b") = wrong_b_, Rcpp::Named("both") = both_,
        Rcpp::Named("same") = same_);
  }

 private:
  Rcpp::NumericVector common_;
  Rcpp::NumericVector wrong_a_;
  Rcpp::NumericVector wrong_b_;
  Rcpp::NumericVector both_;
  Rcpp::NumericVector same_;
};

std::vector<double> flatten(const std::vector<vw::PairSums>& all) {
  std::vector<double> flat;
  for (const vw::PairSums& sums : all) {
    flat.insert(flat.end(), {sums.same_source, sums.n_same_source,
                             sums.cross_source, sums.n_cross_source});
  }
  return flat;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_pair_counts(const Rcpp::List& panel, SEXP reference,
                            const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const int n_voters = votes.n_voters();
  CountColumns columns(static_cast<R_xlen_t>(vw::n_pairs(n_voters)));
  vw::count_pairs(votes, as_reference(reference, votes, run), run.kernel,
                  run.executor, [&](int a, int b, const auto& counts) {
                    columns.set(vw::pair_index(a, b, n_voters), counts);
                  });
  return columns.as_list();
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_coverage(const Rcpp::List& panel, SEXP reference,
                         const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const vw::Coverage coverage =
      vw::coverage(votes, as_reference(reference, votes, run));
  return Rcpp::List::create(Rcpp::Named("n_items") = coverage.n_items,
                            Rcpp::Named("n_voters") = coverage.n_voters,
                            Rcpp::Named("most_votes") = coverage.most_votes);
}

// A measure for each pair, pooled over strata whose counts `counts_of(i)`
// gives one at a time.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_pair_values(const Rcpp::Function& counts_of,
                                     int n_strata, const std::string& name) {
  const vw::Measure measure = vw::find_measure(name);
  std::vector<vw::Terms> terms;
  for (int stratum = 1; stratum <= n_strata; ++stratum) {
    const CountColumns counts(Rcpp::List(counts_of(stratum)));
    terms.resize(counts.size());
    for (std::size_t pair = 0; pair < terms.size(); ++pair) {
      terms[pair] += vw::measure_terms(measure, counts(pair));
    }
  }
  Rcpp::NumericVector values(terms.size());
  std::transform(terms.begin(), terms.end(), values.begin(),
                 [](const vw::Terms& pair) { return or_na(pair.value()); });
  return values;
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_shared_error_weights(const Rcpp::List& counts,
                                              int n_voters) {
  const CountColumns columns(counts);
  vw::require(static_cast<std::size_t>(columns.size()) == vw::n_pairs(n_voters),
              "the pair counts don't match the voters");
  return vw::shared_error_weights(n_voters, columns);
}

// [[Rcpp::export(rng = false)]]
double core_copy_disagreement() { return vw::kReportedCopyDisagreement; }

// Four sums (see PairSums) for each measure and resample.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_resample_pairs(
    const Rcpp::List& panel, SEXP reference,
    const std::vector<std::string>& measures, bool by_class, SEXP source,
    const Rcpp::List& plan, const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const vw::Bootstrap bootstrap = as_bootstrap(plan);
  vw::PairStudy study{
      as_reference(reference, votes, run),
      as_positions(field(plan, "unit"), votes.n_items(), bootstrap.n_units),
      as_positions(source, votes.n_voters(), votes.n_voters()),
      {},
      by_class};
  for (const std::string& name : measures) {
    study.measures.push_back(vw::find_measure(name));
  }
  return flatten(
      vw::resample_pairs(votes, study, bootstrap, run.kernel, run.executor));
}

// Each labelled item's effect on those four sums, under a weighted plan.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_count_effects(const Rcpp::List& panel,
                                       const std::string& measure,
                                       bool by_class, SEXP source,
                                       const Rcpp::List& plan,
                                       const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  const std::vector<double> weight = as_item_weights(plan, votes);
  vw::require(!weight.empty(), "the labels have no weights");
  const vw::PairStudy study{
      as_answers(field(panel, "gold"), votes),
      {},
      as_positions(source, votes.n_voters(), votes.n_voters()),
      {vw::find_measure(measure)},
      by_class};
  return flatten(vw::count_effects(votes, study, weight, run.executor));
}
