#include "bridge.h"
#include "core/base/voter_record.h"
#include "core/base/votes_copy.h"

// `number` is what each voter is called in the list, or 0 to be left out.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_list_votes(const Rcpp::List& panel,
                           const std::vector<int>& number) {
  const vw::Votes votes = as_votes(panel);
  vw::require(static_cast<int>(number.size()) == votes.n_voters(),
              "the numbers don't match the voters");
  vw::Ballot ballot;
  // Counted first, as growing the vectors would take over twice the memory.
  R_xlen_t n_votes = 0;
  for (int item = 0; item < votes.n_items(); ++item) {
    votes.read_ballot(item, ballot);
    for (const vw::Vote& vote : ballot) {
      if (number[vote.voter] != 0) ++n_votes;
    }
  }
  Rcpp::IntegerVector items(n_votes);
  Rcpp::IntegerVector voters(n_votes);
  Rcpp::IntegerVector answers(n_votes);
  R_xlen_t row = 0;
  for (int item = 0; item < votes.n_items(); ++item) {
    votes.read_ballot(item, ballot);
    for (const vw::Vote& vote : ballot) {
      if (number[vote.voter] == 0) continue;
      items[row] = item + 1;
      voters[row] = number[vote.voter];
      answers[row++] = vote.answer;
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
