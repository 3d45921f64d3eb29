// Views of R values for the core. Everything that the core indexes by is
// checked here, so an edited object gives an error and not a crash.
#ifndef VOTEWORTH_BRIDGE_H_
#define VOTEWORTH_BRIDGE_H_

#include <Rcpp/Lightest>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/popcount.h"
#include "core/base/votes.h"
#include "core/resample/bootstrap.h"

namespace vw = voteworth;

inline SEXP field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? SEXP(list[name]) : R_NilValue;
}

inline bool is_vector(SEXP x, int type, R_xlen_t length) {
  return TYPEOF(x) == type && Rf_xlength(x) == length;
}

inline vw::Shape as_shape(const Rcpp::List& panel) {
  return {Rf_length(field(panel, "items")), Rf_length(field(panel, "voters")),
          Rf_length(field(panel, "answers"))};
}

// The numbers behind the answers of a panel of scores; null for another panel.
inline const double* as_values(const Rcpp::List& panel) {
  SEXP scale = field(panel, "scale");
  if (!is_vector(scale, STRSXP, 1) || Rcpp::as<std::string>(scale) != "score") {
    return nullptr;
  }
  SEXP values = field(panel, "answers");
  vw::require(TYPEOF(values) == REALSXP &&
                  std::all_of(REAL(values), REAL(values) + Rf_xlength(values),
                              [](double x) { return std::isfinite(x); }),
              "a score is not a finite number");
  return REAL(values);
}

// The view lives as long as the panel.
inline vw::Votes as_votes(const Rcpp::List& panel) {
  vw::Shape shape = as_shape(panel);
  shape.values = as_values(panel);
  vw::require(shape.n_items > 0 && TYPEOF(field(panel, "votes")) == VECSXP,
              "the votes are missing");
  const Rcpp::List stored = field(panel, "votes");
  SEXP cells = field(stored, "cells");
  if (is_vector(cells, RAWSXP, R_xlen_t{shape.n_items} * shape.n_voters)) {
    const vw::Votes votes = vw::Votes::dense(shape, RAW(cells));
    votes.check(0);
    return votes;
  }
  SEXP start = field(stored, "start");
  SEXP voter = field(stored, "voter");
  SEXP answer = field(stored, "answer");
  vw::require(is_vector(start, INTSXP, R_xlen_t{shape.n_items} + 1) &&
                  TYPEOF(voter) == INTSXP &&
                  is_vector(answer, INTSXP, Rf_xlength(voter)),
              "the votes don't match the items and voters");
  const vw::Votes votes =
      vw::Votes::sparse(shape, INTEGER(start), INTEGER(voter), INTEGER(answer));
  votes.check(Rf_xlength(voter));
  return votes;
}

// One answer for each item; NA, or NULL for all, becomes kNoAnswer.
inline std::vector<int> as_answers(SEXP codes, const vw::Votes& votes) {
  std::vector<int> answers(votes.n_items(), vw::kNoAnswer);
  if (Rf_isNull(codes) != 0) return answers;
  vw::require(is_vector(codes, INTSXP, votes.n_items()),
              "the gold doesn't match the items");
  const int* code = INTEGER(codes);
  for (int& answer : answers) {
    const int next = *code++;
    if (next == NA_INTEGER) continue;
    vw::require(0 < next && next <= votes.n_answers(),
                "a gold answer is out of range");
    answer = next;
  }
  return answers;
}

// `length` positions from 1 to `limit`, as positions from 0.
inline std::vector<int> as_positions(SEXP x, int length, int limit) {
  vw::require(is_vector(x, INTSXP, length), "an index has the wrong length");
  std::vector<int> positions(INTEGER(x), INTEGER(x) + length);
  for (int& position : positions) {
    vw::require(0 < position && position <= limit, "an index is out of range");
    --position;
  }
  return positions;
}

inline vw::Bootstrap as_bootstrap(const Rcpp::List& plan) {
  const vw::Bootstrap bootstrap{Rcpp::as<int>(plan["n_units"]),
                                Rcpp::as<int>(plan["resamples"]),
                                Rcpp::as<std::uint32_t>(plan["seed"])};
  vw::require(bootstrap.n_units > 0 && bootstrap.n_resamples >= 0,
              "there is nothing to resample");
  return bootstrap;
}

inline double or_na(double value) {
  return std::isnan(value) ? NA_REAL : value;
}

inline int answer_or_na(int answer) {
  return answer == vw::kNoAnswer ? NA_INTEGER : answer;
}

// The settings that run_core() hands to every long binding.
struct Run {
  explicit Run(const Rcpp::List& settings)
      : kernel(vw::find_kernel(Rcpp::as<std::string>(settings["kernel"]))),
        executor(Rcpp::as<int>(settings["threads"]),
                 [progress =
                      Rcpp::Function(settings["progress"])](double share_done) {
                   Rcpp::checkUserInterrupt();
                   progress(share_done);
                 }) {}

  vw::Kernel kernel;
  vw::Executor executor;
};

#endif  // VOTEWORTH_BRIDGE_H_
