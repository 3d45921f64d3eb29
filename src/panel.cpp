#include "bridge.h"
#include "core/base/voter_record.h"
#include "core/base/votes_copy.h"

// [[Rcpp::export(rng = false)]]
Rcpp::List core_list_votes(const Rcpp::List& panel) {
  const vw::Votes votes = as_votes(panel);
  std::vector<int> items;
  std::vector<int> voters;
  std::vector<int> answers;
  vw::Ballot ballot;
  for (int item = 0; item < votes.n_items(); ++item) {
    votes.read_ballot(item, ballot);
    for (const vw::Vote& vote : ballot) {
      items.push_back(item + 1);
      voters.push_back(vote.voter + 1);
      answers.push_back(vote.answer);
    }
  }
  return Rcpp::List::create(Rcpp::Named("item") = items,
                            Rcpp::Named("voter") = voters,
                            Rcpp::Named("answer") = answers);
}

// The votes on some items, in the layout that they have.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_item_votes(const Rcpp::List& panel, SEXP items) {
  const vw::Votes votes = as_votes(panel);
  const vw::VotesCopy copy(
      votes, as_positions(items, Rf_length(items), votes.n_items()),
      vw::positions(votes.n_voters()));
  if (copy.view().is_dense()) {
    return Rcpp::List::create(Rcpp::Named("cells") = Rcpp::RawVector(
                                  copy.cells.begin(), copy.cells.end()));
  }
  return Rcpp::List::create(Rcpp::Named("start") = copy.start,
                            Rcpp::Named("voter") = copy.voter,
                            Rcpp::Named("answer") = copy.answer);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_voter_records(const Rcpp::List& panel) {
  const vw::Votes votes = as_votes(panel);
  std::vector<int> n_votes;
  std::vector<int> n_labelled;
  std::vector<int> n_right;
  std::vector<bool> varies;
  for (const vw::VoterRecord& record :
       vw::voter_records(votes, as_answers(field(panel, "gold"), votes))) {
    n_votes.push_back(record.n_votes);
    n_labelled.push_back(record.n_labelled);
    n_right.push_back(record.n_right);
    varies.push_back(record.varies);
  }
  return Rcpp::List::create(
      Rcpp::Named("n_votes") = n_votes, Rcpp::Named("n_labelled") = n_labelled,
      Rcpp::Named("n_right") = n_right, Rcpp::Named("varies") = varies);
}
