// What the voting methods may see of a panel.
#ifndef VOTEWORTH_EVIDENCE_H_
#define VOTEWORTH_EVIDENCE_H_

#include <string>

#include "bridge.h"
#include "core/analysis/cross_validation.h"
#include "core/methods/rule.h"

inline std::vector<double> as_label_weights(SEXP weights, int n_items) {
  if (Rf_isNull(weights) != 0) return {};
  vw::require(
      is_vector(weights, REALSXP, n_items) &&
          std::all_of(REAL(weights), REAL(weights) + n_items,
                      [](double x) { return x > 0 && std::isfinite(x); }),
      "the labels' weights don't match the items");
  return {REAL(weights), REAL(weights) + n_items};
}

// `panel` comes from as_evidence() in R.
inline vw::Evidence as_evidence(const Rcpp::List& panel) {
  const vw::Votes votes = as_votes(panel);
  const int n_voters = votes.n_voters();
  return {votes,
          as_answers(field(panel, "gold"), votes),
          as_positions(field(panel, "source_id"), n_voters, n_voters),
          as_positions(field(panel, "name_rank"), n_voters, n_voters),
          Rcpp::as<bool>(field(panel, "open")),
          as_label_weights(field(panel, "label_weight"), votes.n_items())};
}

// What a decision's number is called in R.
inline const char* score_name(const vw::Evidence& evidence) {
  return evidence.votes.shape().has_scores() ? "score" : "confidence";
}

inline vw::Parameters as_parameters(const Rcpp::List& stored) {
  vw::Parameters parameters;
  for (const auto& name : Rcpp::as<std::vector<std::string>>(stored.names())) {
    parameters[name] = Rcpp::as<std::vector<double>>(stored[name]);
  }
  return parameters;
}

// Defined in fit.cpp, the one file that compiles the methods and Eigen.
vw::Method method_named(const std::string& name, vw::Shape shape = {});

// `folds` has a vector for each repeat.
inline vw::Folds as_folds(const Rcpp::List& folds, const vw::Votes& votes) {
  vw::Folds repeats;
  for (SEXP repeat : folds) {
    vw::require(is_vector(repeat, INTSXP, votes.n_items()),
                "the folds don't match the items");
    repeats.push_back(Rcpp::as<std::vector<int>>(repeat));
  }
  return repeats;
}

#endif  // VOTEWORTH_EVIDENCE_H_
