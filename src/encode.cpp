#include "bridge.h"
#include "core/encode/cells.h"
#include "core/encode/long_table.h"

namespace {

template <typename Use>
auto with_grid(SEXP matrix, const Use& use) {
  const auto n_rows = static_cast<std::size_t>(Rf_nrows(matrix));
  const auto n_columns = static_cast<std::size_t>(Rf_ncols(matrix));
  vw::require(n_rows > 0 && n_columns > 0, "the matrix is empty");
  switch (TYPEOF(matrix)) {
    case LGLSXP:
      return use(vw::Grid<int>{LOGICAL_RO(matrix), n_rows, n_columns});
    case INTSXP:
      return use(vw::Grid<int>{INTEGER_RO(matrix), n_rows, n_columns});
    case REALSXP:
      return use(vw::Grid<double>{REAL_RO(matrix), n_rows, n_columns});
    default:
      vw::require(TYPEOF(matrix) == STRSXP, "the matrix has no usable type");
      // R keeps one copy of each string, so its address stands for it.
      return use(vw::Grid<SEXP>{STRING_PTR_RO(matrix), n_rows, n_columns});
  }
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> core_distinct_cells(SEXP matrix,
                                        const Rcpp::List& settings) {
  Run run(settings);
  const std::vector<std::size_t> found = with_grid(
      matrix, [&](auto grid) { return distinct_cells(grid, run.executor); });
  std::vector<double> positions;
  positions.reserve(found.size());
  for (const std::size_t position : found) {
    positions.push_back(static_cast<double>(position + 1));
  }
  return positions;
}

// `distinct` is the result of core_distinct_cells() for the same matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_encode_cells(SEXP matrix, const std::vector<double>& distinct,
                             const Rcpp::RawVector& codes,
                             const Rcpp::List& settings) {
  Run run(settings);
  std::vector<std::size_t> positions;
  positions.reserve(distinct.size());
  for (const double position : distinct) {
    positions.push_back(static_cast<std::size_t>(position) - 1);
  }
  Rcpp::RawVector cells(Rcpp::no_init(Rf_xlength(matrix)));
  const std::vector<int> n_votes = with_grid(matrix, [&](auto grid) {
    return encode_cells(grid, positions, {codes.begin(), codes.end()},
                        cells.begin(), run.executor);
  });
  return Rcpp::List::create(Rcpp::Named("cells") = cells,
                            Rcpp::Named("n_votes") = n_votes);
}

// `cells` go voter after voter. The `answers` end with those of `gold`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_list_scores(const Rcpp::NumericVector& cells, int n_items,
                            const Rcpp::NumericVector& gold) {
  const auto n_votes = std::count_if(cells.begin(), cells.end(),
                                     [](double x) { return !std::isnan(x); });
  vw::require(n_items > 0 && n_votes + gold.size() < INT_MAX,
              "there are too many votes");
  Rcpp::IntegerVector start(n_items + 1);
  Rcpp::IntegerVector voter(n_votes);
  Rcpp::IntegerVector answer(n_votes);
  Rcpp::NumericVector values(n_votes + gold.size());
  vw::list_scores(
      {cells.begin(), static_cast<std::size_t>(n_items),
       static_cast<std::size_t>(cells.size() / n_items)},
      {start.begin(), voter.begin(), answer.begin(), values.begin()});
  std::copy(gold.begin(), gold.end(), values.begin() + n_votes);
  return Rcpp::List::create(
      Rcpp::Named("start") = start, Rcpp::Named("voter") = voter,
      Rcpp::Named("answer") = answer, Rcpp::Named("answers") = values);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_number_values(SEXP column) {
  Rcpp::IntegerVector at(Rcpp::no_init(Rf_xlength(column)));
  std::vector<int> first;
  if (at.size() > 0) {
    first = with_grid(
        column, [&](auto grid) { return number_values(grid, at.begin()); });
  }
  return Rcpp::List::create(Rcpp::Named("at") = at,
                            Rcpp::Named("first") = first);
}

// The rest take positions from core_number_values(), which need no check.

// [[Rcpp::export(rng = false)]]
bool core_has_repeats(const Rcpp::IntegerVector& item,
                      const Rcpp::IntegerVector& voter, int n_items,
                      int n_voters) {
  return vw::has_repeats(item.begin(), voter.begin(), item.size(), n_items,
                         n_voters);
}

// `codes` gives each of the values that `at` points to a code, or NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_codes_by_owner(const std::vector<int>& codes,
                               const Rcpp::IntegerVector& at,
                               const Rcpp::IntegerVector& owner, int n_owners) {
  vw::require(at.size() == owner.size(), "some rows have no owner");
  const vw::OwnedCodes owned = vw::codes_by_owner(
      codes, NA_INTEGER, at.begin(), owner.begin(), at.size(), n_owners);
  return Rcpp::List::create(Rcpp::Named("code") = owned.code,
                            Rcpp::Named("clashes") = owned.clashes);
}
