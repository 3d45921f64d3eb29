#include "core/analysis/scorecard.h"

#include <vector>

#include "bridge.h"
#include "core/analysis/agreement.h"
#include "core/analysis/peers.h"

namespace {

vw::LabelledVotes as_labelled_votes(const Rcpp::List& panel, SEXP unit,
                                    vw::Executor& executor) {
  const vw::Votes votes = as_votes(panel);
  return {votes, as_answers(field(panel, "gold"), votes),
          as_positions(unit, votes.n_items(), votes.n_items()), executor};
}

void append(std::vector<double>& flat, const vw::RatioSums& sums) {
  flat.insert(flat.end(), {sums.y, sums.n, sums.yy, sums.yn, sums.nn});
}

}  // namespace

// The fields of each voter's card, and of each of its classes, as one vector.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_answer_cards(const Rcpp::List& panel, SEXP unit, bool by_class,
                             const Rcpp::List& settings) {
  Run run(settings);
  std::vector<double> voters;
  std::vector<double> classes;
  double voter = 0;
  for (const vw::AnswerCard& card : vw::answer_cards(
           as_labelled_votes(panel, unit, run.executor),
           by_class ? as_shape(panel).n_answers : 0, run.executor)) {
    ++voter;
    voters.insert(voters.end(), {card.chance, or_na(card.kappa_variance),
                                 card.recall_sum_variance});
    append(voters, card.right);
    append(voters, card.right_answered);
    for (const vw::ClassCard& own : card.classes) {
      classes.insert(classes.end(), {voter, static_cast<double>(own.answer)});
      append(classes, own.recall);
      append(classes, own.precision);
      append(classes, own.excess);
    }
  }
  return Rcpp::List::create(Rcpp::Named("voters") = voters,
                            Rcpp::Named("classes") = classes);
}

// The five sums of each figure of peer_sums(), voter after voter.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_peer_sums(const Rcpp::List& panel, SEXP unit,
                                   SEXP source, bool by_class,
                                   const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  std::vector<double> flat;
  for (const vw::RatioSums& sums : vw::peer_sums(
           votes, as_positions(unit, votes.n_items(), votes.n_items()),
           as_positions(source, votes.n_voters(), votes.n_voters()),
           by_class ? votes.n_answers() : 0, run.executor)) {
    append(flat, sums);
  }
  return flat;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_answer_agreement(const Rcpp::List& panel,
                                 const Rcpp::List& settings) {
  Run run(settings);
  const auto items = vw::answer_agreement(as_votes(panel), run.executor);
  return Rcpp::List::create(Rcpp::Named("n_votes") = items.n_votes,
                            Rcpp::Named("differing") = items.differing,
                            Rcpp::Named("alike_by_item") = items.alike_by_item,
                            Rcpp::Named("alike_by_vote") = items.alike_by_vote);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_score_agreement(const Rcpp::List& panel,
                                const Rcpp::List& settings) {
  Run run(settings);
  const vw::Votes votes = as_votes(panel);
  vw::require(votes.shape().has_scores(), "the answers are not scores");
  const auto sums =
      vw::score_agreement(votes, votes.shape().values, run.executor);
  return Rcpp::List::create(
      Rcpp::Named("n_votes") = sums.n_votes, Rcpp::Named("total") = sums.total,
      Rcpp::Named("within") = sums.within,
      Rcpp::Named("between_voters") = sums.between_voters,
      Rcpp::Named("voter_votes") = sums.voter_votes,
      Rcpp::Named("voter_squares") = sums.voter_squares,
      Rcpp::Named("voter_products") = sums.voter_products);
}
